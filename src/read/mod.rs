//! Bytes to functions. Each format has one reader, and the content says which.

mod bitcode;
mod branches;
mod bril;
mod cfg;
mod detect;
mod dot;
mod foreign;
mod llvm;
mod log;
pub(crate) mod meaning;
mod pair;
mod pasted;
mod preprocessing;
mod program;
mod slips;
mod source;
mod sources;
mod spirv;
mod text;

pub(crate) use foreign::{LESSON_MAGIC, is_lesson};
pub(crate) use pair::{check_modules, whole};
pub(crate) use spirv::{is_spirv, opcode as spirv_opcode};

use crate::ir::{Diagnostic, Function, Module};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

pub use pair::{Refusal, check_pair, check_programs, check_sources, could_be_pair};
pub use preprocessing::{Define, Dependencies, Header, Include, Parsed};

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 256 << 20;

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// Our own graph notation.
    Cfg,
    /// A trace log of vkd3d.
    Log,
    /// Graphviz DOT.
    Dot,
    /// DXIL, or other LLVM bitcode.
    Dxil,
    /// LLVM assembly.
    Llvm,
    /// Binary SPIR-V.
    Spirv,
    /// SPIR-V assembly.
    SpirvText,
    /// Bril as text.
    Bril,
    /// Bril as JSON.
    BrilJson,
    /// The notation of dxil-spirv's structurizer tests.
    Branches,
    /// HLSL, GLSL or C.
    Code,
}

impl Format {
    /// The format's name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cfg => "graph notation",
            Self::Log => "vkd3d log",
            Self::Dot => "Graphviz DOT",
            Self::Dxil => "DXIL",
            Self::Llvm => "LLVM text",
            Self::Spirv => "SPIR-V",
            Self::SpirvText => "SPIR-V assembly",
            Self::Bril => "Bril",
            Self::BrilJson => "Bril JSON",
            Self::Branches => "dxil-spirv test notation",
            Self::Code => "source code",
        }
    }

    /// Whether the source text is a disassembly rather than the file itself.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Dxil | Self::Spirv)
    }
}

/// A file as text, which is what every span refers to. A binary file is disassembled.
pub struct Source<'a> {
    /// What it was told to be.
    pub format: Format,
    /// The text, with anything that pasting added taken out.
    pub text: Cow<'a, str>,
}

impl<'a> Source<'a> {
    /// Text is UTF-8, unless a byte-order mark says UTF-16. It loses any colour codes, no-break
    /// spaces, timestamps and line numbers.
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        check_size(bytes.len() as u64)?;
        if spirv::is_spirv(bytes) {
            return Ok(Self { format: Format::Spirv, text: spirv::disassemble(bytes)?.into() });
        }
        let is_binary = detect::is_binary(bytes);
        if bitcode::is_wrapped_or_bare(bytes) && (is_binary || str::from_utf8(bytes).is_err()) {
            return Ok(Self { format: Format::Dxil, text: bitcode::disassemble(bytes)?.into() });
        }
        foreign::by_magic_number(bytes).map_or(Ok(()), Err)?;
        let text = text::decode(bytes);
        // A structured program's numbered blocks would pass for line numbers.
        let text = if program::is_program(&text) { text } else { pasted::restore(text) };
        match detect::text_format(&text) {
            // Other programs may write anything at all into a log.
            format if is_binary && format != Format::Log => Err(foreign::binary(bytes)),
            format => Ok(Self { format, text }),
        }
    }

    /// The same, for text that is decoded already.
    pub fn of_text(text: &'a str) -> Result<Self, Diagnostic> {
        Self::decode(text.as_bytes())
    }

    /// Reads the functions. On success there is at least one, and each has a block. Source code is
    /// read with no macro set and no header found.
    pub fn parse(&self) -> Result<Module, Diagnostic> {
        self.parse_with(&[], |_| None).module
    }

    /// The same, with macros set as by a compiler's `-D`, and with `find` to look for each
    /// `#include`. Only source code has a use for either.
    pub fn parse_with(
        &self,
        defines: &[Define],
        mut find: impl FnMut(Include) -> Option<Header>,
    ) -> Parsed {
        let Parsed { module, dependencies } = self.read(defines, &mut find);
        let module = module.and_then(|module| self.finish(module, &dependencies));
        // Text of no known format ends up with the reader of one that people type.
        let is_typed = matches!(self.format, Format::Cfg | Format::Code | Format::Bril);
        let is_mostly_read =
            module.as_ref().is_ok_and(|it| it.problems.len() <= it.functions.len());
        let foreign = (is_typed && !is_mostly_read).then(|| foreign::text(&self.text)).flatten();
        let module = foreign.map_or(module, Err);
        Parsed { module, dependencies }
    }

    fn read(&self, defines: &[Define], find: &mut dyn FnMut(Include) -> Option<Header>) -> Parsed {
        let text = &*self.text;
        let module = match self.format {
            Format::Cfg => cfg::read(text),
            Format::Log => log::read(text),
            Format::Dot => dot::read(text),
            Format::Dxil | Format::Llvm => llvm::read(text),
            Format::Spirv | Format::SpirvText => spirv::read(text),
            Format::Bril => bril::text::read(text),
            Format::BrilJson => bril::json::read(text),
            Format::Branches => branches::read(text),
            Format::Code => return source::read(text, defines, find),
        };
        Parsed { module, dependencies: Dependencies::default() }
    }

    fn finish(
        &self,
        mut module: Module,
        dependencies: &Dependencies,
    ) -> Result<Module, Diagnostic> {
        module.problems.iter_mut().for_each(|problem| dependencies.explain(problem));
        if module.functions.is_empty() {
            let cause = module.problems.into_iter().next().or_else(|| dependencies.no_function());
            return Err(cause.unwrap_or_else(|| {
                let format = self.format.name();
                let message = format!("this file of {format} holds no function with a body");
                Diagnostic::new(message, "open a file that defines one")
            }));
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
