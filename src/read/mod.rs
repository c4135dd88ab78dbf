//! Bytes to functions. Each format has one reader, and the content says which.

mod cfg;

use crate::ir::{Diagnostic, Module};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Cfg,
}

impl Format {
    /// The format's name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cfg => "graph notation",
        }
    }
}

/// A file as text, which is what every span refers to. A binary file is disassembled.
pub struct Source<'a> {
    pub format: Format,
    pub text: Cow<'a, str>,
}

impl<'a> Source<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        check_size(bytes.len() as u64)?;
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        Ok(Self { format: Format::Cfg, text })
    }

    /// Reads the functions. On success there is at least one, and each has a block.
    pub fn parse(&self) -> Result<Module, Diagnostic> {
        match self.format {
            Format::Cfg => cfg::read(&self.text),
        }
    }
}

/// Refuses a file past [`MAX_INPUT`], so that a caller need not load it first.
pub fn check_size(bytes: u64) -> Result<(), Diagnostic> {
    if bytes > MAX_INPUT as u64 {
        let help = "cut it down to the functions that you need";
        return Err(Diagnostic::new("the input is larger than 256 MB, which is the limit", help));
    }
    Ok(())
}
