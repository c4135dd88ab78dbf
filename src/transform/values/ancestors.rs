//! Searches up the dominator tree in logarithmic time, by Myers's skew-binary jump pointers.

use crate::analysis::Dominators;
use crate::ir::{BlockId, Graph, IdVec};

/// For each block, one of its dominators.
pub struct Ancestors(IdVec<BlockId, BlockId>);

impl Ancestors {
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let mut jumps = IdVec::filled(BlockId::ENTRY, graph.len());
        for &block in dominators.preorder() {
            let Some(parent) = dominators.parent(block) else { continue };
            let length = |from| dominators.depth(from) - dominators.depth(jumps[from]);
            let are_alike = length(parent) == length(jumps[parent]);
            jumps[block] = if are_alike { jumps[jumps[parent]] } else { parent };
        }
        Self(jumps)
    }

    /// The highest dominator of `block` of which something `holds`, or else `block`. Where it holds
    /// of one, it must hold of those below.
    pub fn highest(
        &self,
        dominators: &Dominators,
        mut block: BlockId,
        holds: impl Fn(BlockId) -> bool,
    ) -> BlockId {
        while let Some(parent) = dominators.parent(block).filter(|&parent| holds(parent)) {
            block = if holds(self.0[block]) { self.0[block] } else { parent };
        }
        block
    }
}
