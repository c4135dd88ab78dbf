//! Packs the page's module inside the small one of `web/unpack`.

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;
use wasm_encoder::{CustomSection, Section};

/// `web/start.js` looks for a section of this name.
const SECTION: &str = "packed";

pub fn pack(module: &[u8], mut unpacker: Vec<u8>) -> Result<Vec<u8>> {
    let length = module.len() as u64;
    // WebAssembly has no alignment for LZMA to exploit, and the browser allocates the dictionary.
    let options =
        LzmaOptions { pb: 0, nice_len: 273, dict_size: 4 << 20, ..LzmaOptions::with_preset(9) };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(length))?;
    writer.write_all(module)?;
    CustomSection { name: SECTION.into(), data: writer.finish()?.into() }.append_to(&mut unpacker);
    Ok(unpacker)
}
