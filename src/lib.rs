#![doc = include_str!("../docs/library.md")]

pub mod analysis;
pub mod debug;
pub mod generate;
pub mod ir;
pub mod program;
pub mod read;
pub mod story;
pub mod strategy;
pub mod teach;
pub mod trace;
pub mod transform;
pub mod verify;
pub mod view;
pub mod write;

pub use ir::{BlockId, Diagnostic, Exit, Function, Graph, Id, Module};
pub use program::{Op, Program};
pub use read::Source;
pub use story::Story;
pub use strategy::{Irreducible, Options, Strategy, Structure, structurize};
pub use trace::Stage;
pub use verify::{Verdict, check};

/// Reads a file in any supported format, told by content. On success it has a function.
pub fn parse(bytes: &[u8]) -> Result<Module, Diagnostic> {
    Source::decode(bytes)?.parse()
}
