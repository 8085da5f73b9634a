//! The `oddlot` program.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

fn main() {
    oddlot::main()
}

/// Wraps the system's allocator, so that running out of memory prints an error message instead of
/// aborting.
struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

// SAFETY: every call goes to `System` unchanged, and its answer comes back unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { out_of_memory() } else { memory }
}

#[cold]
fn out_of_memory() -> ! {
    let message = "error: out of memory; the store holds what was last saved\nhelp: work on less \
                   data at a time, or allow the program more memory\n";
    let _ = std::io::stderr().write_all(message.as_bytes());
    std::process::exit(1)
}
