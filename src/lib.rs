#![doc = include_str!("../docs/library.md")]

pub mod analysis;
pub mod debug;
pub mod generate;
pub mod ir;
pub mod read;
pub mod steps;
pub mod structure;
pub mod teach;
pub mod transform;
pub mod verify;
pub mod view;
pub mod write;

pub use ir::{BlockId, Diagnostic, Exit, Function, Graph, Id, Module};
pub use read::Source;
pub use steps::{Stage, Story};
pub use structure::{Op, Program, Strategy, Structure, structurize};
pub use verify::{Verdict, check};

/// Reads a file in any supported format, told by content. On success it has a function.
pub fn parse(bytes: &[u8]) -> Result<Module, Diagnostic> {
    Source::decode(bytes)?.parse()
}
