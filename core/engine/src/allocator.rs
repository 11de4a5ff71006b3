//! mimalloc, with an exit status that tells the library when the system has refused memory.

use std::alloc::{GlobalAlloc, Layout};

use cadreview_protocol::wire::EXIT_OUT_OF_MEMORY;
use mimalloc::MiMalloc;

use crate::platform;

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

struct ExitWhenFull;

fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { platform::exit(EXIT_OUT_OF_MEMORY) } else { block }
}

// SAFETY: every call goes to mimalloc unchanged.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
