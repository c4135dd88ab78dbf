//! Bytes to functions. Each format has one reader, and the content says which.

mod cfg;
mod detect;
mod log;
mod text;

use crate::ir::{Diagnostic, Function, Module};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Cfg,
    Log,
}

impl Format {
    /// The format's name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cfg => "graph notation",
            Self::Log => "vkd3d log",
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
        Ok(Self { format: detect::text_format(&text), text })
    }

    /// Reads the functions. On success there is at least one, and each has a block.
    pub fn parse(&self) -> Result<Module, Diagnostic> {
        let mut module = match self.format {
            Format::Cfg => cfg::read(&self.text),
            Format::Log => log::read(&self.text),
        }?;
        if module.functions.is_empty() {
            let message = format!("this {} holds no function with a body", self.format.name());
            let none = Diagnostic::new(message, "open a file that defines one");
            return Err(module.problems.into_iter().next().unwrap_or(none));
        }
        tell_apart(&mut module.functions);
        Ok(module)
    }
}

/// Numbers the functions whose name is taken, so that a name picks one.
fn tell_apart(functions: &mut [Function]) {
    let mut counts = HashMap::<String, usize>::default();
    for function in functions {
        while let Some(count) = counts.get_mut(&function.name) {
            *count += 1;
            function.name = format!("{}.{count}", function.name);
        }
        counts.insert(function.name.clone(), 1);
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
