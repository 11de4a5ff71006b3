//! Everything that the library and the engine need from the operating system beyond the portable standard library.
//! `unix` and `windows` have the same items, which are documented in `unix`.

mod names;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use names::{NAMES, Names};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
