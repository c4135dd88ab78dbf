//! Runs a lowered program for one lane, a statement at a time.

mod compass;
mod dice;
mod lane;
mod search;
mod telling;
mod walk;

pub use compass::Compass;
pub use dice::Dice;
pub use lane::Lane;
pub use telling::{Stored, statements};
pub use walk::{End, Machine, Stop, Walk};
