//! Tells quickly how far up a function control can still get from a block.

use crate::analysis::reverse_postorder;
use crate::ir::{BlockId, Graph, IdVec};

/// Blocks are ranked in reverse postorder, so only an edge that closes a cycle leads to a lower rank.
pub struct BackReach {
    /// An unreachable block has none.
    ranks: IdVec<BlockId, Option<usize>>,
    /// For each rank, the nearest lower one that an edge enters from it or from above.
    returns: Vec<Option<usize>>,
}

impl BackReach {
    pub fn new(graph: &Graph) -> Self {
        let order = reverse_postorder(graph);
        let mut ranks = IdVec::filled(None, graph.len());
        order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = Some(rank));
        let mut last_source = vec![0; order.len()];
        for (from, to) in graph.edges().filter_map(|edge| ranks[edge.from].zip(ranks[edge.to])) {
            last_source[to] = last_source[to].max(from);
        }
        let mut open = Vec::<usize>::new();
        let nearest = |rank| {
            while open.pop_if(|lower| last_source[*lower] < rank).is_some() {}
            let nearest = open.last().copied();
            open.push(rank);
            nearest
        };
        Self { ranks, returns: (0..order.len()).map(nearest).collect() }
    }

    pub fn rank(&self, block: BlockId) -> Option<usize> {
        self.ranks[block]
    }

    /// A rank below which no path from `block` gets while it stays above that of `top`.
    pub fn floor(&self, block: BlockId, top: BlockId) -> Option<usize> {
        let rank = self.ranks[block]?;
        Some(if self.returns[rank] > self.ranks[top] { self.ranks[top]? } else { rank })
    }
}
