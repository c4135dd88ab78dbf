//! Undoes the packing of `web/pack`. A module of its own, since it runs before any other can.

use lzma_rust2::{LzmaReader, Read};
use wasm_bindgen::prelude::*;

/// Gives a module's bytes. A development build's are not packed.
#[wasm_bindgen]
pub fn unpack(packed: Vec<u8>) -> Vec<u8> {
    if packed.starts_with(b"\0asm") {
        return packed;
    }
    decompress(&packed).expect_throw("A module is cut short or corrupt.")
}

fn decompress(packed: &[u8]) -> Option<Vec<u8>> {
    let mut reader = LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?;
    let (mut module, mut part) = (Vec::new(), [0; 1 << 16]);
    loop {
        match reader.read(&mut part).ok()? {
            0 => return Some(module),
            count => module.extend_from_slice(&part[..count]),
        }
    }
}
