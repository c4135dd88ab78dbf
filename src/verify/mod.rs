//! Judges a program against its graph, with none of the passes' logic.

mod equivalence;
mod selectors;
pub mod structured;

pub use equivalence::{BUDGET, Difference, Fault, Verdict, check};
