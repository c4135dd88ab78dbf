//! Seeded choices that come to an end.

use crate::analysis::NextEdges;
use crate::ir::{BlockId, Graph};
use fastrand::Rng;

/// Picks at random for a while, and then heads for a return.
#[derive(Clone)]
pub struct RandomEdges<'a> {
    graph: &'a Graph,
    exits: &'a NextEdges,
    rng: Rng,
    random_left: usize,
}

impl<'a> RandomEdges<'a> {
    /// Each `stream` of a seed has choices of its own.
    pub fn new(graph: &'a Graph, exits: &'a NextEdges, seed: u32, stream: u32) -> Self {
        let rng = Rng::with_seed(u64::from(seed) << 32 | u64::from(stream)).fork();
        Self { graph, exits, rng, random_left: 24 + 2 * graph.len() }
    }

    /// None once the random choices are spent, if no path leads from the block to a return.
    pub fn pick(&mut self, block: BlockId) -> Option<u32> {
        let Some(left) = self.random_left.checked_sub(1) else { return self.exits.edge(block) };
        self.random_left = left;
        Some(self.rng.u32(..self.graph.targets(block).len().max(1) as u32))
    }
}
