//! Packs a module with LZMA, which leaves a quarter less than gzip and needs no help from the host.

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;

/// `web/unpack.js` reads the result, and relies on these options.
pub fn pack(module: &[u8]) -> Result<Vec<u8>> {
    let preset = LzmaOptions::with_preset(9);
    let options = LzmaOptions { lc: 4, lp: 0, pb: 0, nice_len: 273, dict_size: 4 << 20, ..preset };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(module.len() as u64))?;
    writer.write_all(module)?;
    Ok(writer.finish()?)
}
