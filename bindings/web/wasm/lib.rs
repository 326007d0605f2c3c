//! The C interface, with the little that JavaScript needs beside it: memory for arguments, and the cause of a panic.

// Naming the crate links it, which exports its functions.
extern crate topple_c;

use std::alloc::{Layout, alloc, dealloc};

#[link(wasm_import_module = "topple")]
unsafe extern "C" {
    fn report_panic(text: *const u8, size: usize);
}

/// No type of the interface needs more alignment than its 64-bit ids.
fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<u64>()).ok()
}

/// Has panics reported to JavaScript, since the trap that follows one carries no message.
#[unsafe(no_mangle)]
pub extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        unsafe { report_panic(text.as_ptr(), text.len()) }
    }));
}

/// Returns null if there is no room.
#[unsafe(no_mangle)]
pub extern "C" fn allocate(size: usize) -> *mut u8 {
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// # Safety
///
/// `allocate` must have returned this block for this size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deallocate(block: *mut u8, size: usize) {
    let layout = layout(size).expect("no block has this size");
    unsafe { dealloc(block, layout) }
}
