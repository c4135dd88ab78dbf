//! The depth-first walk that defines back edges.

use crate::ir::{BlockId, Graph, IdVec};

/// When a walk of every block, reachable or not, is done with each.
pub(super) struct Postorder {
    numbers: IdVec<BlockId, u32>,
    pub blocks: Vec<BlockId>,
}

impl Postorder {
    /// Starts at the entry, then at the blocks that nothing leads to, then at any that are left.
    pub fn walk(graph: &Graph) -> Self {
        let mut is_target = IdVec::filled(false, graph.len());
        graph.edges().for_each(|edge| is_target[edge.to] = true);
        let sources = graph.blocks().filter(|&block| !is_target[block]);
        let mut is_met = IdVec::filled(false, graph.len());
        let mut numbers = IdVec::filled(0, graph.len());
        let (mut blocks, mut path) = (Vec::with_capacity(graph.len()), Vec::new());
        for root in [BlockId::ENTRY].into_iter().chain(sources).chain(graph.blocks()) {
            if !std::mem::replace(&mut is_met[root], true) {
                path.push((root, graph.targets(root).iter()));
            }
            while let Some((block, targets)) = path.last_mut() {
                if let Some(&target) = targets.find(|&&target| !is_met[target]) {
                    is_met[target] = true;
                    path.push((target, graph.targets(target).iter()));
                } else {
                    numbers[*block] = blocks.len() as u32;
                    blocks.push(*block);
                    path.pop();
                }
            }
        }
        Self { numbers, blocks }
    }

    /// Whether an edge leads to an ancestor, which alone is not done before the edge's source.
    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.numbers[to] >= self.numbers[from]
    }
}
