//! The dominator tree, with each loop's exits hung under its header.

use super::ancestors::Ancestors;
use super::{LoopId, Loops, Order};
use crate::ir::{BlockId, Graph, IdVec};

/// Each block's immediate dominator, or the header of the outermost loop that holds the dominator
/// and not the block. The graph must be reducible.
///
/// With the blocks in order, that is the nearest common ancestor of the block's sources, where a
/// source inside such a loop counts as its header.
pub fn parents(graph: &Graph, loops: &Loops, order: &Order) -> IdVec<BlockId, Option<BlockId>> {
    let mut ancestors = Ancestors::new(BlockId::ENTRY, graph.len());
    let mut parents = IdVec::filled(None, graph.len());
    let level = |id: Option<LoopId>| id.map_or(0, |id| loops[id].depth as usize + 1);
    let mut open_headers = Vec::new();
    for (&block, position) in order.blocks().iter().zip(0..) {
        if let Some(parent) = parents[block] {
            ancestors.attach(block, parent);
        }
        open_headers.truncate(level(loops.around(block)));
        open_headers.extend(loops.headed_by(block).map(|_| block));
        for &to in graph.targets(block).iter().filter(|&&to| order.position(to) > position) {
            let source = open_headers.get(level(loops.around(to))).copied().unwrap_or(block);
            parents[to] = Some(parents[to].map_or(source, |other| ancestors.common(source, other)));
        }
    }
    parents
}
