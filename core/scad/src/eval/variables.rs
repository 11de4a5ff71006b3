//! Where variables live: ordinary ones in nested frames, special (`$`) ones in a table with an undo log.
//!
//! Frames refer to each other by number and belong to one pool, so a closure that holds its own frame
//! makes no cycle to leak.

use std::mem;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scope::{Body, Scope};
use crate::name::Symbol;
use crate::value::Value;

/// Up to this many, scanning a frame's variables beats hashing.
const SCANNED_VARIABLES: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct FrameId(u32);

impl FrameId {
    /// The outermost frame, which holds `PI`.
    pub const PREDEFINED: Self = Self(0);
}

#[derive(Default)]
pub struct Frame<'p> {
    pub parent: FrameId,
    /// A Bloom filter of the names in `slots`.
    names: u64,
    slots: Vec<(Symbol, Value)>,
    /// The variables that `slots` has no room for.
    overflow: FxHashMap<Symbol, Value>,
    /// A closure may still need this frame, so it is never released.
    pinned: bool,
    /// The functions and modules defined here.
    pub scope: Option<Rc<Scope<'p>>>,
    /// In a module's frame, the children of its call and the frame they run in.
    pub children: Option<(Body<'p>, FrameId)>,
}

impl Frame<'_> {
    #[inline]
    fn get(&self, name: Symbol) -> Option<&Value> {
        if self.names & name.bit() == 0 {
            return None;
        }
        match self.slots.iter().find(|slot| slot.0 == name) {
            Some(slot) => Some(&slot.1),
            None => self.overflow.get(&name),
        }
    }
}

pub struct Variables<'p> {
    frames: Vec<Frame<'p>>,
    released: Vec<FrameId>,
    pinned_bytes: usize,
    specials: FxHashMap<Symbol, Value>,
    hidden_specials: Vec<(Symbol, Option<Value>)>,
    /// A Bloom filter of the names that have ever held a function, which spares most calls a search.
    function_names: u64,
}

impl<'p> Variables<'p> {
    pub fn new() -> Self {
        Self {
            frames: vec![Frame { pinned: true, ..Frame::default() }],
            released: Vec::new(),
            pinned_bytes: 0,
            specials: FxHashMap::with_capacity_and_hasher(14, Default::default()),
            hidden_specials: Vec::with_capacity(32),
            function_names: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.frames) + size_of_val(&*self.hidden_specials) + self.pinned_bytes
    }

    #[inline]
    pub fn frame(&mut self, id: FrameId) -> &mut Frame<'p> {
        &mut self.frames[id.0 as usize]
    }

    #[inline]
    pub fn open(&mut self, parent: FrameId) -> FrameId {
        let id = self.released.pop().unwrap_or_else(|| {
            self.frames.push(Frame::default());
            FrameId(self.frames.len() as u32 - 1)
        });
        self.frame(id).parent = parent;
        id
    }

    /// Gives a frame back to the pool, and returns its parent.
    #[inline]
    pub fn release(&mut self, id: FrameId) -> FrameId {
        let frame = &mut self.frames[id.0 as usize];
        if !frame.pinned {
            (frame.names, frame.scope, frame.children) = (0, None, None);
            frame.slots.clear();
            frame.overflow.clear();
            self.released.push(id);
        }
        frame.parent
    }

    /// Keeps a frame and those around it until the evaluation ends.
    pub fn pin(&mut self, mut id: FrameId) {
        while !mem::replace(&mut self.frame(id).pinned, true) {
            let frame = self.frame(id);
            let room = frame.slots.capacity() + frame.overflow.capacity();
            id = frame.parent;
            self.pinned_bytes += room * size_of::<(Symbol, Value)>();
        }
    }

    /// The first thing that `look` finds in `id` or the frames around it.
    #[inline]
    pub fn find<'v, T>(&'v self, mut id: FrameId, look: impl Fn(&'v Frame<'p>, FrameId) -> Option<T>) -> Option<T> {
        loop {
            let frame = &self.frames[id.0 as usize];
            match look(frame, id) {
                None if id != FrameId::PREDEFINED => id = frame.parent,
                found => return found,
            }
        }
    }

    #[inline]
    pub fn get(&self, id: FrameId, name: Symbol) -> Option<&Value> {
        if name.is_special() { self.special(name) } else { self.find(id, |frame, _| frame.get(name)) }
    }

    pub fn special(&self, name: Symbol) -> Option<&Value> {
        self.specials.get(&name)
    }

    #[inline]
    pub fn may_hold_function(&self, name: Symbol) -> bool {
        self.function_names & name.bit() != 0
    }

    /// Whether this very frame has the ordinary variable `name`.
    #[inline]
    pub fn has(&self, id: FrameId, name: Symbol) -> bool {
        self.frames[id.0 as usize].get(name).is_some()
    }

    /// A special variable keeps its value until `restore`, whatever the frame.
    #[inline]
    pub fn set(&mut self, id: FrameId, name: Symbol, value: Value) {
        if let Value::Function(_) = value {
            self.function_names |= name.bit();
        }
        if name.is_special() {
            return self.set_special(name, value);
        }
        let frame = self.frame(id);
        if frame.names & name.bit() != 0
            && let Some(slot) = frame.slots.iter_mut().find(|slot| slot.0 == name)
        {
            slot.1 = value;
        } else if frame.slots.len() < SCANNED_VARIABLES {
            frame.slots.push((name, value));
        } else {
            frame.overflow.insert(name, value);
        }
        frame.names |= name.bit();
    }

    pub fn set_special(&mut self, name: Symbol, value: Value) {
        self.hidden_specials.push((name, self.specials.insert(name, value)));
    }

    /// The present state of the special variables, to `restore` later.
    #[inline]
    pub fn mark(&self) -> usize {
        self.hidden_specials.len()
    }

    /// The special variables set since `mark`.
    pub fn specials_since(&self, mark: usize) -> impl Iterator<Item = Symbol> {
        self.hidden_specials[mark..].iter().map(|hidden| hidden.0)
    }

    #[inline]
    pub fn restore(&mut self, mark: usize) {
        if self.hidden_specials.len() > mark {
            self.unhide(mark);
        }
    }

    fn unhide(&mut self, mark: usize) {
        for (name, hidden) in self.hidden_specials.drain(mark..).rev() {
            match hidden {
                Some(value) => self.specials.insert(name, value),
                None => self.specials.remove(&name),
            };
        }
    }
}
