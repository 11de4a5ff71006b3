//! Results as read-only C structs. Old programs have the offsets of these fields compiled in, so a field is only ever
//! added at the end of its struct, and no struct holds another, or an array of them, by value.

#![allow(non_camel_case_types, reason = "these are the header's names")]

mod installation;
mod location;
mod programs;
mod review;
mod solids;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::ffi::c_char;

use serde::de::DeserializeOwned;

use crate::outcome::Outcome;
use crate::{c_string, guard};

/// What a number reads as if it is not known.
const UNKNOWN: f64 = f64::NAN;

/// Owns all that a result's structs point to.
#[derive(Default)]
pub(crate) struct Store {
    /// Each is a `Vec`, whose items stay in place when it moves.
    owned: Vec<Box<dyn Any>>,
    /// The answers given so far, by their type.
    roots: BTreeMap<TypeId, *const ()>,
}

// SAFETY: it holds only plain data, and pointers into that data.
unsafe impl Send for Store {}

impl Store {
    fn array<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        if items.is_empty() {
            return std::ptr::null();
        }
        let start = items.as_ptr();
        self.owned.push(Box::new(items));
        start
    }

    fn text(&mut self, text: impl AsRef<str>) -> *const c_char {
        match text.as_ref() {
            "" => c"".as_ptr(),
            text => self.array(c_string(text).into_bytes_with_nul()).cast(),
        }
    }

    fn optional_text(&mut self, text: Option<String>) -> *const c_char {
        self.text(text.unwrap_or_default())
    }

    fn texts(&mut self, texts: Vec<String>) -> *const *const c_char {
        let pointers = texts.into_iter().map(|text| self.text(text)).collect();
        self.array(pointers)
    }

    fn records<T, C: 'static>(&mut self, items: Vec<T>, convert: impl Fn(&mut Self, T) -> C) -> *const *const C {
        let records: Vec<C> = items.into_iter().map(|item| convert(self, item)).collect();
        let (count, first) = (records.len(), self.array(records));
        self.array((0..count).map(|index| first.wrapping_add(index)).collect())
    }
}

/// The struct that `convert` makes of a result's JSON, or null if that is no `T`. It is made at the first call, so
/// hosts that read the JSON pay nothing. `result` is null or alive.
unsafe fn read<T: DeserializeOwned, C: 'static>(result: *const Outcome, convert: fn(&mut Store, T) -> C) -> *const C {
    // SAFETY: the caller's promise.
    let Some(result) = (unsafe { result.as_ref() }) else { return std::ptr::null() };
    let root = guard(|| {
        let (mut store, key) = (result.records.lock(), TypeId::of::<C>());
        if !store.roots.contains_key(&key) {
            let record = serde_json::from_slice(result.json.as_bytes()).map(|parsed| convert(&mut store, parsed));
            let root = store.array(Vec::from_iter(record));
            store.roots.insert(key, root.cast());
        }
        store.roots[&key].cast()
    });
    root.unwrap_or_default()
}
