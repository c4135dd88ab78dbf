#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

pub mod ir;
pub mod program;
pub mod read;
pub mod repair;
pub mod story;
pub mod strategy;
pub mod verify;

// These are internal. They are public only for the page, the command line and the tests.
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod debug;
#[doc(hidden)]
pub mod generate;
#[doc(hidden)]
pub mod teach;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod transform;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod write;

pub use ir::{BlockId, Diagnostic, Exit, Function, Graph, Id, Module};
pub use program::{Op, Program};
pub use read::Source;
pub use story::Story;
pub use strategy::{Irreducible, Options, Strategy, Structure, structurize};
#[doc(inline)]
pub use trace::{Observer, Phrase, Sentence, Stage, StageKind, Subject};
pub use verify::{Verdict, check};

/// Reads a file in any supported format, told by content. On success it has a function.
pub fn parse(bytes: &[u8]) -> Result<Module, Diagnostic> {
    Source::decode(bytes)?.parse()
}
