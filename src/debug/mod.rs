//! The debugging tools: run a path, watch a wave, compare with a log, shrink a graph.

pub mod compare;
pub mod run;
pub mod shrink;
pub mod waves;
