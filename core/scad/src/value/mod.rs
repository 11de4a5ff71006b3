//! The values that expressions give.

pub mod operators;
pub mod print;
mod range;

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;
use smol_str::SmolStr;

pub use range::Range;

thread_local! {
    /// Bytes held by this thread's lists and strings. Values never leave the evaluation that made them.
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
}

pub fn live_bytes() -> usize {
    LIVE_BYTES.get()
}

/// Every payload is one integer or pointer. The compiler then keeps a value in two registers, where
/// an `f64` or a `bool` would send it through memory on every return.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Undef,
    Bool(Truth),
    Number(Float),
    String(Rc<Text>),
    List(Rc<List>),
    Range(Rc<Range>),
    /// An index into the interpreter's closures.
    Function(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Truth(u64);

/// The bits of an `f64`.
#[derive(Clone, Copy)]
pub struct Float(u64);

impl Float {
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// Most lists are points, which then need no second allocation.
pub type Items = SmallVec<Value, 3>;

pub struct List {
    items: Items,
    /// Elements at all depths, a shared list once for each time it appears: the cost of walking this one.
    weight: u32,
    depth: u32,
}

impl List {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.items.len() * size_of::<Value>()
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn extend(&mut self, items: Items) {
        let from = self.items.len();
        LIVE_BYTES.set(LIVE_BYTES.get() + items.len() * size_of::<Value>());
        self.items.extend(items);
        self.measure(from);
    }

    fn measure(&mut self, from: usize) {
        let mut weight = self.weight as usize;
        for item in &self.items[from..] {
            weight += item.weight();
            if let Value::List(inner) = item {
                self.depth = self.depth.max(inner.depth + 1);
            }
        }
        self.weight = weight.try_into().unwrap_or(u32::MAX);
    }
}

impl Drop for List {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.bytes());
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

pub struct Text {
    text: SmolStr,
    pub char_count: usize,
}

impl Text {
    pub fn char_at(&self, index: usize) -> Option<char> {
        if self.char_count == self.len() {
            self.as_bytes().get(index).map(|&byte| byte.into())
        } else {
            self.chars().nth(index)
        }
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - size_of::<Self>() - self.len());
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Value {
    pub fn is_true(&self) -> bool {
        match self {
            Self::Undef => false,
            Self::Bool(value) => value.0 != 0,
            Self::Number(number) => number.get() != 0.0,
            Self::String(text) => !text.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Range(_) | Self::Function(_) => true,
        }
    }

    pub fn is_undef(&self) -> bool {
        matches!(self, Self::Undef)
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number.get()) } else { None }
    }

    pub fn finite(&self) -> Option<f64> {
        self.number().filter(|number| number.is_finite())
    }

    pub fn number_or_zero(&self) -> f64 {
        self.number().unwrap_or(0.0)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn list(&self) -> Option<&[Value]> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// A list's elements; nothing for any other value.
    pub fn items(&self) -> &[Value] {
        self.list().unwrap_or_default()
    }

    /// The elements of a list of exactly `N` numbers.
    pub fn numbers<const N: usize>(&self) -> Option<[f64; N]> {
        let items: &[Value; N] = self.items().try_into().ok()?;
        items.iter().all(|item| item.number().is_some()).then(|| items.each_ref().map(Value::number_or_zero))
    }

    /// Roughly the work of comparing, printing or computing with the whole value.
    pub fn weight(&self) -> usize {
        match self {
            Self::List(list) => list.weight as usize,
            Self::String(text) => 1 + text.len() / 16,
            _ => 1,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Undef => "undef",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Range(_) => "a range",
            Self::Function(_) => "a function",
        }
    }
}

impl From<Items> for Value {
    fn from(items: Items) -> Self {
        let mut list = List { items, weight: 1, depth: 1 };
        list.measure(0);
        LIVE_BYTES.set(LIVE_BYTES.get() + list.bytes());
        Self::List(Rc::new(list))
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(T::into).collect::<Items>().into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        LIVE_BYTES.set(LIVE_BYTES.get() + size_of::<Text>() + text.len());
        Self::String(Rc::new(Text { text: SmolStr::new(text), char_count: text.chars().count() }))
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        Self::from(&*character.encode_utf8(&mut [0; 4]))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(Float(number.to_bits()))
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(Truth(value.into()))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::from(count as f64)
    }
}

/// A number as a position in a list: fractions are cut off, even those of -0.5.
pub fn to_index(number: f64) -> Option<usize> {
    (number > -1.0).then_some(number as usize)
}
