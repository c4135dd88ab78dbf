//! Runs a lowered program for one lane, a statement at a time.

mod narrate;
mod random;
mod search;
mod walk;

pub use narrate::{Stored, statements};
pub use random::RandomEdges;
pub use walk::{End, Machine, Stop, Walk};
