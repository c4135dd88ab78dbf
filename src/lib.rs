//! Turns control-flow graphs into nested `if`s and `loop`s, and explains each step.

pub mod analysis;
pub mod compare;
pub mod course;
pub mod draw;
pub mod generate;
pub mod ir;
pub mod layout;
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
