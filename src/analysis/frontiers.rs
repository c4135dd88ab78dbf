//! Dominance frontiers, found when asked for. Written out, they can be quadratic in size.
//!
//! An edge leads into the frontier of `block` when `block` dominates its source, and its target
//! lies no deeper in the dominator tree than `block`. With the edges sorted by their sources'
//! places in that tree, those of the first kind are a range. A tree of least depths over the edges
//! then finds each of the second kind in logarithmic time.

use super::Dominators;
use crate::ir::{BlockId, Edge, Graph};

const TAKEN: u32 = u32::MAX;

pub struct Frontiers<'a> {
    dominators: &'a Dominators,
    edges: Vec<Edge>,
    /// Node `n` has the children `2n` and `2n + 1`. The leaves hold the depths of the edges' targets.
    least: Vec<u32>,
    taken: Vec<usize>,
}

impl<'a> Frontiers<'a> {
    pub fn new(graph: &Graph, dominators: &'a Dominators) -> Self {
        let mut edges = Vec::new();
        for &from in dominators.preorder() {
            let joins =
                graph.targets(from).iter().filter(|&&to| dominators.parent(to) != Some(from));
            edges.extend(joins.map(|&to| Edge { from, to }));
        }
        edges.dedup();
        let least = vec![TAKEN; 2 * edges.len().next_power_of_two()];
        let taken = (0..edges.len()).collect();
        let mut frontiers = Self { dominators, edges, least, taken };
        frontiers.put_back();
        frontiers
    }

    /// The edges that lead from the blocks that `block` dominates into its frontier.
    pub fn edges_of(&self, block: BlockId) -> Vec<Edge> {
        self.find(block).into_iter().map(|edge| self.edges[edge]).collect()
    }

    /// The frontier of `block`, in block order.
    pub fn of(&self, block: BlockId) -> Vec<BlockId> {
        let mut blocks: Vec<_> = self.edges_of(block).iter().map(|edge| edge.to).collect();
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }

    /// Takes [`Self::edges_of`] out until [`Self::put_back`], so that an iterated frontier meets
    /// none twice. Those to blocks less than `shallowest` deep are dropped for good.
    pub fn take(&mut self, block: BlockId, shallowest: usize) -> Vec<Edge> {
        let mut found = self.find(block);
        found.iter().for_each(|&edge| self.set(edge, TAKEN));
        found.retain(|&edge| self.dominators.depth(self.edges[edge].to) >= shallowest);
        self.taken.extend(&found);
        found.into_iter().map(|edge| self.edges[edge]).collect()
    }

    pub fn put_back(&mut self) {
        while let Some(edge) = self.taken.pop() {
            self.set(edge, self.dominators.depth(self.edges[edge].to) as u32);
        }
    }

    fn find(&self, block: BlockId) -> Vec<usize> {
        let (dominators, leaves) = (self.dominators, self.least.len() / 2);
        let (first, depth) = (dominators.index(block), dominators.depth(block) as u32);
        let before = |place| self.edges.partition_point(|edge| dominators.index(edge.from) < place);
        let (start, end) = (before(first), before(first + dominators.dominated(block).len()));
        let (mut found, mut todo) = (Vec::new(), vec![(1, 0, leaves)]);
        while let Some((node, from, count)) = todo.pop() {
            let half = count / 2;
            match half {
                _ if from >= end || from + count <= start || self.least[node] > depth => {}
                0 => found.push(from),
                _ => todo.extend([(2 * node + 1, from + half, half), (2 * node, from, half)]),
            }
        }
        found
    }

    fn set(&mut self, edge: usize, depth: u32) {
        let (mut node, mut least) = (self.least.len() / 2 + edge, depth);
        while node > 0 && std::mem::replace(&mut self.least[node], least) != least {
            least = least.min(self.least[node ^ 1]);
            node /= 2;
        }
    }
}
