//! The place of an error.

use std::ffi::c_char;

use cadreview_task::Location;
use serde::Deserialize;

use super::{Store, read};
use crate::outcome::Outcome;

/// A place in a program.
#[repr(C)]
pub struct cadreview_location {
    pub file: *const c_char,
    pub line: usize,
    pub column: usize,
    /// The text of that line.
    pub source: *const c_char,
}

/// The JSON of an error that has a place.
#[derive(Deserialize)]
struct Located {
    error: Location,
}

fn location(store: &mut Store, located: Located) -> cadreview_location {
    let Location { file, line, column, source } = located.error;
    cadreview_location { file: store.text(file), line, column, source: store.text(source) }
}

/// The error's place in a program, or null if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_location(result: *const Outcome) -> *const cadreview_location {
    // SAFETY: the header's rules.
    unsafe { read(result, location) }
}
