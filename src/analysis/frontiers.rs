//! Dominance frontiers, found when asked for. Written out, they can be quadratic in size.
//!
//! An edge leads into the frontier of `block` when `block` dominates its source, and its target
//! lies no deeper in the dominator tree than `block`. With the edges sorted by their sources'
//! places in that tree, those of the first kind are a range. A tree of least depths over the edges
//! then finds each of the second kind in logarithmic time.
//!
//! Many of them can lead to one block. The first is the one whose predecessor among the edges to
//! that block starts outside the range, which is a bound on the depth of `block` too. So a second
//! such tree finds each block of a frontier once.

use super::Dominators;
use crate::ir::{BlockId, Edge, Graph, IdVec};
use std::ops::Range;

const TAKEN: u32 = u32::MAX;

pub struct Frontiers<'a> {
    dominators: &'a Dominators,
    edges: Vec<Edge>,
    /// For each edge, the least depth of a block whose frontier it leads into.
    all: Minima,
    /// Likewise, of a block whose frontier it is the first to lead into at its target.
    first: Minima,
    taken: Vec<(usize, u32)>,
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
        let depth = |edge: &Edge| dominators.depth(edge.to) as u32;
        let shared = dominators_shared_with_last(graph, dominators, &edges);
        let first =
            Minima::new(edges.iter().zip(shared).map(|(edge, shared)| depth(edge).max(shared)));
        let all = Minima::new(edges.iter().map(depth));
        Self { dominators, edges, all, first, taken: Vec::new() }
    }

    /// The edges that lead from the blocks that `block` dominates into its frontier.
    pub fn edges_of(&self, block: BlockId) -> Vec<Edge> {
        self.find(block, &self.all).into_iter().map(|edge| self.edges[edge]).collect()
    }

    /// The frontier of `block`, in block order.
    pub fn of(&self, block: BlockId) -> Vec<BlockId> {
        let mut blocks: Vec<_> =
            self.find(block, &self.first).into_iter().map(|edge| self.edges[edge].to).collect();
        blocks.sort_unstable();
        blocks
    }

    /// Takes one edge to each block of the frontier out until [`Self::put_back`], so that an iterated
    /// frontier meets none twice. Those to blocks less than `shallowest` deep are dropped for good.
    pub fn take(&mut self, block: BlockId, shallowest: usize) -> Vec<Edge> {
        let mut kept = Vec::new();
        for edge in self.find(block, &self.first) {
            if self.dominators.depth(self.edges[edge].to) >= shallowest {
                self.taken.push((edge, self.first.get(edge)));
                kept.push(self.edges[edge]);
            }
            self.first.set(edge, TAKEN);
        }
        kept
    }

    pub fn put_back(&mut self) {
        self.taken.drain(..).for_each(|(edge, depth)| self.first.set(edge, depth));
    }

    fn find(&self, block: BlockId, depths: &Minima) -> Vec<usize> {
        let dominators = self.dominators;
        let (first, depth) = (dominators.index(block), dominators.depth(block) as u32);
        let before = |place| self.edges.partition_point(|edge| dominators.index(edge.from) < place);
        depths.at_most(depth, before(first)..before(first + dominators.dominated(block).len()))
    }
}

/// For each edge, how many blocks dominate both its source and that of the last edge to its target.
fn dominators_shared_with_last(graph: &Graph, dominators: &Dominators, edges: &[Edge]) -> Vec<u32> {
    let (mut shared, mut edges) = (Vec::with_capacity(edges.len()), edges.iter().peekable());
    // Both hold places in the preorder.
    let (mut path, mut last) = (Vec::new(), IdVec::filled(None, graph.len()));
    for (place, &block) in dominators.preorder().iter().enumerate() {
        path.truncate(dominators.depth(block));
        path.push(place);
        while let Some(edge) = edges.next_if(|edge| edge.from == block) {
            let last = last[edge.to].replace(place);
            shared.push(path.partition_point(|&above| Some(above) <= last) as u32);
        }
    }
    shared
}

/// Numbers, among which the small ones of any range are found quickly.
struct Minima {
    /// Node `n` has the least of `2n` and `2n + 1`. The numbers are the leaves.
    least: Vec<u32>,
}

impl Minima {
    fn new(numbers: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut minima = Self { least: vec![TAKEN; 2 * numbers.len().next_power_of_two()] };
        numbers.enumerate().for_each(|(index, number)| minima.set(index, number));
        minima
    }

    /// The indexes in a range whose numbers are at most `bound`, in order.
    fn at_most(&self, bound: u32, Range { start, end }: Range<usize>) -> Vec<usize> {
        let (mut found, mut todo) = (Vec::new(), vec![(1, 0, self.least.len() / 2)]);
        while let Some((node, from, count)) = todo.pop() {
            let half = count / 2;
            match half {
                _ if from >= end || from + count <= start || self.least[node] > bound => {}
                0 => found.push(from),
                _ => todo.extend([(2 * node + 1, from + half, half), (2 * node, from, half)]),
            }
        }
        found
    }

    fn get(&self, index: usize) -> u32 {
        self.least[self.least.len() / 2 + index]
    }

    fn set(&mut self, index: usize, number: u32) {
        let (mut node, mut least) = (self.least.len() / 2 + index, number);
        while node > 0 && std::mem::replace(&mut self.least[node], least) != least {
            least = least.min(self.least[node ^ 1]);
            node /= 2;
        }
    }
}
