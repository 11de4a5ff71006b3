//! The table of built-in functions, and those too small for a file of their own.

use std::cmp::Ordering;
use std::fmt::Write;
use std::slice;
use std::sync::LazyLock;

use cadreview_geometry::{Span, Vec3, degrees};
use rustc_hash::FxHashMap;

use super::arguments::read_vector;
use super::{Arguments, files, random, search};
use crate::eval::{Interpreter, LongRange, Run};
use crate::limits;
use crate::name::Symbol;
use crate::value::{Items, Value, operators, to_index};

/// Gives `None` when its arguments make no sense, which is a warning and `undef`.
type Counted = fn(&mut Interpreter, &[Value], Span) -> Run<Option<Value>>;

pub enum Builtin {
    /// Unlike the other tests, it does not warn of an unknown variable.
    IsUndef,
    Test(fn(&Value) -> bool),
    Math(fn(f64) -> f64),
    /// Takes the same time whatever the size of its arguments.
    Quick(fn(&[Value]) -> Option<Value>),
    /// Accounts for its own work.
    Counted(Counted),
    /// The others ignore the names of their arguments.
    Named(fn(&mut Interpreter, &Arguments) -> Run<Value>),
}

const VERSION: [f64; 3] = [2021.0, 1.0, 0.0];

static FUNCTIONS: LazyLock<FxHashMap<Symbol, Builtin>> = LazyLock::new(|| {
    use Builtin::{Counted, IsUndef, Math, Named, Quick, Test};
    let functions = [
        ("is_undef", IsUndef),
        ("is_bool", Test(|it| matches!(it, Value::Bool(_)))),
        ("is_num", Test(|it| it.number().is_some_and(|number| !number.is_nan()))),
        ("is_string", Test(|it| it.text().is_some())),
        ("is_list", Test(|it| it.list().is_some())),
        ("is_function", Test(|it| matches!(it, Value::Function(_)))),
        ("abs", Math(f64::abs)),
        ("sign", Math(|x| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)))),
        ("round", Math(f64::round)),
        ("ceil", Math(f64::ceil)),
        ("floor", Math(f64::floor)),
        ("sqrt", Math(f64::sqrt)),
        ("exp", Math(f64::exp)),
        ("ln", Math(f64::ln)),
        ("sin", Math(degrees::sin)),
        ("cos", Math(degrees::cos)),
        ("tan", Math(degrees::tan)),
        ("asin", Math(|x| degrees::inverse(x, f64::asin, degrees::sin))),
        ("acos", Math(|x| degrees::inverse(x, f64::acos, degrees::cos))),
        ("atan", Math(|x| degrees::inverse(x, f64::atan, degrees::tan))),
        ("atan2", Quick(|values| of_two(values, degrees::atan2))),
        ("pow", Quick(|values| of_two(values, f64::powf))),
        ("log", Quick(log)),
        ("len", Quick(len)),
        ("ord", Quick(ord)),
        ("cross", Quick(cross)),
        ("version", Quick(|_| Some(Value::from_iter(VERSION)))),
        ("version_num", Quick(version_num)),
        ("min", Counted(|it, values, at| extreme(it, values, at, Ordering::Less))),
        ("max", Counted(|it, values, at| extreme(it, values, at, Ordering::Greater))),
        ("norm", Counted(norm)),
        ("concat", Counted(concat)),
        ("str", Counted(str)),
        ("chr", Counted(chr)),
        ("parent_module", Counted(parent_module)),
        ("rands", Counted(random::rands)),
        ("search", Counted(search::search)),
        ("lookup", Counted(search::lookup)),
        ("dxf_dim", Named(files::dxf_dim)),
        ("dxf_cross", Named(files::dxf_cross)),
    ];
    functions.into_iter().map(|(name, function)| (Symbol::of(name), function)).collect()
});

#[inline]
pub fn function(name: Symbol) -> Option<&'static Builtin> {
    FUNCTIONS.get(&name)
}

fn of_two(values: &[Value], apply: fn(f64, f64) -> f64) -> Option<Value> {
    let [Value::Number(first), Value::Number(second)] = values else { return None };
    Some(apply(first.get(), second.get()).into())
}

fn log(values: &[Value]) -> Option<Value> {
    match values {
        [Value::Number(number)] => Some(number.get().log(10.0).into()),
        _ => of_two(values, |base, number| number.log(base)),
    }
}

fn len(values: &[Value]) -> Option<Value> {
    match values {
        [Value::List(list)] => Some(list.len().into()),
        [Value::String(text)] => Some(text.char_count.into()),
        _ => None,
    }
}

fn ord(values: &[Value]) -> Option<Value> {
    let [Value::String(text)] = values else { return None };
    Some(text.chars().next().map_or(Value::Undef, |first| (first as usize).into()))
}

fn cross(values: &[Value]) -> Option<Value> {
    let [left, right] = values else { return None };
    if let ([a, b], [c, d]) = (left.items(), right.items()) {
        return Some((a.number_or_zero() * d.number_or_zero() - b.number_or_zero() * c.number_or_zero()).into());
    }
    let vector = |value: &Value| value.numbers().map(Vec3::from).filter(|it| it.iter().all(|x| x.is_finite()));
    Some(vector(left)?.cross(&vector(right)?).iter().copied().collect())
}

fn version_num(values: &[Value]) -> Option<Value> {
    let mut version = VERSION;
    let is_valid = values.first().is_none_or(|given| read_vector(given, &mut version, 0.0));
    is_valid.then(|| (version[0] * 10_000.0 + version[1] * 100.0 + version[2]).into())
}

fn extreme(interpreter: &mut Interpreter, values: &[Value], at: Span, better: Ordering) -> Run<Option<Value>> {
    let candidates = match values {
        [list @ Value::List(items)] => interpreter.spend(list.weight(), at).map(|()| &items[..])?,
        _ if values.iter().all(|value| value.number().is_some()) => values,
        _ => &[],
    };
    Ok(candidates
        .iter()
        .reduce(|best, next| if operators::compare(next, best) == Some(better) { next } else { best })
        .cloned())
}

fn norm(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let [Value::List(vector)] = values else { return Ok(None) };
    interpreter.spend(vector.len(), at)?;
    Ok(vector.iter().try_fold(0.0, |sum, item| item.number().map(|x| sum + x * x)).map(|sum: f64| sum.sqrt().into()))
}

fn concat(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let parts = || values.iter().map(|value| value.list().unwrap_or(slice::from_ref(value)));
    let length = parts().map(<[Value]>::len).sum();
    interpreter.spend(length, at)?;
    let mut items = Items::with_capacity(length);
    parts().for_each(|part| items.extend(part.iter().cloned()));
    Ok(Some(items.into()))
}

fn str(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let text = interpreter.print(at, |printer| values.iter().try_for_each(|value| printer.bare(value)))?;
    Ok(Some(text.as_str().into()))
}

fn chr(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let mut codes = Vec::new();
    let mut waiting: Vec<_> = values.iter().rev().collect();
    while let Some(value) = waiting.pop() {
        match value {
            Value::Number(code) => codes.push(code.get()),
            Value::Range(range) => codes.extend(interpreter.range_values(**range, LongRange::InStatement, at)?),
            _ => waiting.extend(value.items().iter().rev()),
        }
        let held = codes.len() + waiting.len();
        interpreter.spend(if held > limits::ELEMENTS { held } else { 1 }, at)?;
    }
    let mut characters = codes.iter().filter_map(|&code| char::from_u32(code as u32)).filter(|&it| it != '\0');
    let text = interpreter.print(at, |printer| characters.try_for_each(|it| printer.write_char(it)))?;
    Ok(Some(text.as_str().into()))
}

fn parent_module(interpreter: &mut Interpreter, values: &[Value], _: Span) -> Run<Option<Value>> {
    interpreter.effects += 1;
    let levels_up = match values {
        [] => Some(1),
        [Value::Number(levels)] => to_index(levels.get()),
        _ => None,
    };
    Ok(levels_up.and_then(|levels| interpreter.module_stack.iter().rev().nth(levels)).map(|name| Value::from(&***name)))
}
