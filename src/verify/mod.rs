//! Judges a lowered program against its graph, with none of the passes' logic.

mod equivalence;
mod flow;

pub use equivalence::{BUDGET, Difference, Fault, Verdict, check};
