//! Seeded choices that come to an end.

use super::Compass;
use crate::ir::{BlockId, Graph};
use fastrand::Rng;

/// Picks at random for a while, and then heads for a return.
#[derive(Clone)]
pub struct Dice<'a> {
    graph: &'a Graph,
    exits: &'a Compass,
    rng: Rng,
    rolls_left: usize,
}

impl<'a> Dice<'a> {
    /// Each `stream` of a seed has rolls of its own.
    pub fn new(graph: &'a Graph, exits: &'a Compass, seed: u32, stream: u32) -> Self {
        let rng = Rng::with_seed(u64::from(seed) << 32 | u64::from(stream)).fork();
        Self { graph, exits, rng, rolls_left: 24 + 2 * graph.len() }
    }

    /// None once the rolls are spent, if no path leads from the block to a return.
    pub fn pick(&mut self, block: BlockId) -> Option<u32> {
        let Some(left) = self.rolls_left.checked_sub(1) else { return self.exits.edge(block) };
        self.rolls_left = left;
        Some(self.rng.u32(..self.graph.targets(block).len().max(1) as u32))
    }
}
