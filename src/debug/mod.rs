//! The debugging tools: list findings, run a path, watch a wave, compare with a log, shrink a graph.

pub mod compare;
pub mod costs;
pub mod findings;
pub mod judge;
pub mod run;
pub mod shrink;
pub mod waves;
