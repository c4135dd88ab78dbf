#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
// A layer has helpers that only the layers above it call.
#![cfg_attr(not(all(feature = "debug", feature = "teach")), allow(dead_code, unused_imports))]

pub mod ir;
pub mod program;
#[cfg(feature = "read")]
pub mod read;
#[cfg(feature = "debug")]
pub mod repair;
pub mod story;
pub mod strategy;
pub mod verify;

// These are internal. They are public only for the page, the command line and the tests.
#[doc(hidden)]
pub mod analysis;
#[cfg(feature = "debug")]
#[doc(hidden)]
pub mod debug;
#[cfg(any(feature = "debug", feature = "teach"))]
#[doc(hidden)]
pub mod generate;
#[cfg(feature = "teach")]
#[doc(hidden)]
pub mod teach;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod transform;
#[cfg(feature = "draw")]
#[doc(hidden)]
pub mod view;
#[cfg(feature = "draw")]
#[doc(hidden)]
pub mod write;

pub use ir::{BlockId, Diagnostic, Exit, Function, Graph, Id, Module};
pub use program::{Op, Program};
#[cfg(feature = "read")]
pub use read::Source;
pub use story::Story;
pub use strategy::{Irreducible, Options, Strategy, Structure, structurize};
#[doc(inline)]
pub use trace::{Observer, Phrase, Sentence, Stage, StageKind, Subject};
pub use verify::{Verdict, check};

/// Reads a file in any supported format, told by content. On success it has a function.
#[cfg(feature = "read")]
pub fn parse(bytes: &[u8]) -> Result<Module, Diagnostic> {
    Source::decode(bytes)?.parse()
}
