//! Judges a program against its graph, with none of the passes' logic.

mod equivalence;
pub mod pair;
mod selectors;
pub mod structured;

pub use equivalence::{BUDGET, Difference, Fault, Verdict, check};
