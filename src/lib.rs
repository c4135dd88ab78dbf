#![doc = include_str!("../docs/library.md")]

pub mod aggregates;
pub mod analysis;
pub mod compare;
pub mod course;
pub mod draw;
pub mod exercise;
pub mod generate;
pub mod ir;
pub mod layout;
pub mod lesson;
pub mod listing;
pub mod prepare;
pub mod read;
pub mod run;
pub mod shrink;
#[doc(hidden)]
pub mod sort;
pub mod ssa;
pub mod steps;
pub mod structure;
pub mod values;
pub mod verify;
pub mod waves;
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
