//! Judges a program against its graph, with none of the passes' logic.

mod equivalence;
#[cfg(feature = "read")]
pub mod pair;
mod selectors;
#[cfg(feature = "read")]
pub mod structured;

pub use equivalence::{BUDGET, Difference, Fault, Verdict, check};
