//! Changes to a function around structurizing: repairs, SSA form, values and aggregate copies.

pub mod aggregates;
#[cfg(feature = "draw")]
pub(crate) mod fold;
pub mod prepare;
pub mod ssa;
pub mod values;
