//! Depth-first walks from the entry.

use crate::ir::{BlockId, Graph, IdVec};

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The place in preorder, from 1. An unreachable block has 0.
    number: u32,
    /// The highest number below this block in the walk's tree.
    last: u32,
    parent: Option<BlockId>,
}

/// The walk that takes targets in order.
pub struct DepthFirst {
    visits: IdVec<BlockId, Visit>,
    preorder: Vec<BlockId>,
}

impl DepthFirst {
    pub fn walk(graph: &Graph) -> Self {
        let mut visits = IdVec::filled(Visit::default(), graph.len());
        let mut preorder = Vec::with_capacity(graph.len());
        let mut path = Vec::with_capacity(graph.len());
        visits[BlockId::ENTRY].number = 1;
        preorder.push(BlockId::ENTRY);
        path.push((BlockId::ENTRY, graph.targets(BlockId::ENTRY).iter()));
        while let Some((block, targets)) = path.last_mut() {
            if let Some(&target) = targets.find(|&&target| visits[target].number == 0) {
                preorder.push(target);
                visits[target] =
                    Visit { number: preorder.len() as u32, last: 0, parent: Some(*block) };
                path.push((target, graph.targets(target).iter()));
            } else {
                visits[*block].last = preorder.len() as u32;
                path.pop();
            }
        }
        Self { visits, preorder }
    }

    /// The reachable blocks, in the order first met.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// A reachable block's index in [`Self::preorder`].
    pub fn index(&self, block: BlockId) -> usize {
        self.visits[block].number as usize - 1
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.visits[block].number != 0
    }

    /// The block from which the walk first came to this one.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.visits[block].parent
    }

    /// Whether the walk met `block` while at or below `ancestor`, which must be reachable.
    #[inline]
    pub fn is_ancestor(&self, ancestor: BlockId, block: BlockId) -> bool {
        let Visit { number, last, .. } = self.visits[ancestor];
        (number..=last).contains(&self.visits[block].number)
    }
}

/// The reachable blocks, in an order in which only an edge that closes a cycle leads backwards.
/// The walk takes the last target first, so that a block's first target comes first here.
pub fn reverse_postorder(graph: &Graph) -> Vec<BlockId> {
    let (mut is_met, mut order) = (IdVec::filled(false, graph.len()), Vec::new());
    let mut path = vec![(BlockId::ENTRY, graph.targets(BlockId::ENTRY).iter())];
    is_met[BlockId::ENTRY] = true;
    while let Some((block, targets)) = path.last_mut() {
        if let Some(&target) = targets.rfind(|&&target| !is_met[target]) {
            is_met[target] = true;
            path.push((target, graph.targets(target).iter()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}
