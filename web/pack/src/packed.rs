//! Packs a module with LZMA, which leaves a quarter less than gzip and needs no help from the host.

use anyhow::{Result, anyhow};
use lzma_rust2::{LzmaOptions, LzmaWriter, Write};

/// `web/unpack` reads the result.
pub fn pack(module: &[u8]) -> Result<Vec<u8>> {
    let preset = LzmaOptions::with_preset(9);
    let options = LzmaOptions { lc: 4, lp: 0, pb: 0, nice_len: 273, dict_size: 4 << 20, ..preset };
    let write = || {
        let size = Some(module.len() as u64);
        let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, size)?;
        writer.write_all(module)?;
        writer.finish()
    };
    write().map_err(|error| anyhow!("cannot pack a module: {error:?}"))
}
