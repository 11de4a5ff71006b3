//! libcadreview: the C ABI. It links no geometry, and runs every job in the engine process.

mod context;
mod engine;
mod job;
mod outcome;
mod records;
mod request;

use std::ffi::{CString, c_char};

use cadreview_platform as platform;

/// Changes only when a program built against an older header would break.
pub const ABI_VERSION: u32 = 1;

/// The CADREVIEW_ABI_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn cadreview_abi_version() -> u32 {
    ABI_VERSION
}

/// The release, such as "1.2.3". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn cadreview_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// `handle` is null, or came from [`into_handle`] and is not used again.
unsafe fn free_handle<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: the caller's promise.
        let value = unsafe { Box::from_raw(handle) };
        guard(|| drop(value));
    }
}

/// Keeps a panic from reaching the host.
fn guard<T>(call: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).ok()
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
