//! Runs a lowered program, for one lane or for a wave of them.

mod compass;

pub use compass::Compass;
