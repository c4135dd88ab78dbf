//! The small module that carries the page's own, packed with LZMA, in a custom section.
//!
//! That is a quarter less to download than gzip gives, and needs no help from the host.
//! `web/start.js` copies the section to [`room`] and calls [`unpack`].

#![expect(unsafe_code, reason = "an export has to keep its name")]

use lzma_rust2::LzmaReader;
use std::cell::RefCell;
use std::io::Read;

thread_local! {
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where to put so many packed bytes.
#[unsafe(no_mangle)]
pub extern "C" fn room(length: usize) -> *mut u8 {
    BYTES.set(vec![0; length]);
    BYTES.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

/// Where the module lies, whose `length` the packed bytes state. Null if they are damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack(length: usize) -> *const u8 {
    let (packed, module) = (BYTES.take(), vec![0; length].leak());
    let reader = LzmaReader::new_mem_limit(&packed[..], u32::MAX, None);
    match reader.and_then(|mut reader| reader.read_exact(module)) {
        Ok(()) => module.as_ptr(),
        Err(_) => std::ptr::null(),
    }
}
