//! Changes to a function around structurizing: repairs, SSA form, values and aggregate copies.

pub mod aggregates;
pub mod prepare;
pub mod ssa;
pub mod values;
