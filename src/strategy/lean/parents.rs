//! Each block's parent: its immediate dominator, or the header of the outermost loop that holds
//! the dominator and not the block.
//!
//! With the blocks in order, that is the nearest common ancestor of the block's sources, where a
//! source inside such a loop counts as its header. Skew-binary shortcuts find it in logarithmic time.

use crate::analysis::{LoopId, Loops, Order};
use crate::ir::{BlockId, Graph, IdVec};

#[derive(Clone, Copy)]
struct Node {
    parent: BlockId,
    shortcut: BlockId,
    depth: u32,
}

pub fn parents(graph: &Graph, loops: &Loops, order: &Order) -> IdVec<BlockId, Option<BlockId>> {
    let root = Node { parent: BlockId::ENTRY, shortcut: BlockId::ENTRY, depth: 0 };
    let (mut nodes, mut parents) =
        (IdVec::filled(root, graph.len()), IdVec::filled(None, graph.len()));
    let level = |id: Option<LoopId>| id.map_or(0, |id| loops[id].depth as usize + 1);
    let mut open_headers = Vec::new();
    for (&block, position) in order.blocks().iter().zip(0..) {
        if let Some(parent) = parents[block] {
            let above: Node = nodes[parent];
            let (middle, top) = (nodes[above.shortcut], nodes[nodes[above.shortcut].shortcut]);
            let is_even = above.depth - middle.depth == middle.depth - top.depth;
            let shortcut = if is_even { middle.shortcut } else { parent };
            nodes[block] = Node { parent, shortcut, depth: above.depth + 1 };
        }
        open_headers.truncate(level(loops.around(block)));
        open_headers.extend(loops.headed_by(block).map(|_| block));
        for &to in graph.targets(block).iter().filter(|&&to| order.position(to) > position) {
            let source = open_headers.get(level(loops.around(to))).copied().unwrap_or(block);
            parents[to] =
                Some(parents[to].map_or(source, |other| common_ancestor(&nodes, source, other)));
        }
    }
    parents
}

fn common_ancestor(nodes: &IdVec<BlockId, Node>, mut a: BlockId, mut b: BlockId) -> BlockId {
    if nodes[a].depth < nodes[b].depth {
        (a, b) = (b, a);
    }
    while nodes[a].depth > nodes[b].depth {
        let Node { parent, shortcut, .. } = nodes[a];
        a = if nodes[shortcut].depth >= nodes[b].depth { shortcut } else { parent };
    }
    while a != b {
        let (first, second) = (nodes[a], nodes[b]);
        let overshoots = first.shortcut == second.shortcut;
        (a, b) = if overshoots {
            (first.parent, second.parent)
        } else {
            (first.shortcut, second.shortcut)
        };
    }
    a
}
