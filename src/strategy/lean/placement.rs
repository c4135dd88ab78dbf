//! Where each block goes: under its immediate dominator, but after any loop that it is not in.

use super::siblings;
use crate::analysis::{LoopId, Loops, Order, parents};
use crate::ir::{BlockId, Edge, Graph, IdVec, Lists};
use crate::transform::prepare::{Origin, Prepared};

/// Orders the places that control can be headed for: blocks, and the ends of loop bodies.
///
/// The high half is the position. Bodies that end there come before its block, inner ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Goal(u64);

impl Goal {
    pub const NEVER: Self = Self::block_at(u32::MAX);

    pub const fn block_at(position: u32) -> Self {
        Self((position as u64) << 32 | u32::MAX as u64)
    }

    pub fn position(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn is_block(self) -> bool {
        self.0 as u32 == u32::MAX
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub parent: Option<BlockId>,
    pub position: u32,
    /// The position after the last block under this one.
    pub end: u32,
    /// Whether the parent heads a loop that this block follows.
    pub is_exit: bool,
    /// Where a forward edge to it leads. A new latch is empty, so that is the end of its loop.
    pub goal: Goal,
}

pub struct Placement<'a> {
    pub prepared: &'a Prepared,
    pub graph: &'a Graph,
    pub loops: &'a Loops,
    /// The reachable blocks, each followed by those under it.
    pub blocks: Vec<BlockId>,
    pub nodes: IdVec<BlockId, Node>,
    /// In order: those inside the parent's loop, then its exits.
    pub children: Lists<BlockId, BlockId>,
    /// For each block, the positions of the sources of its edges, in order and once per target.
    pub sources: Lists<BlockId, u32>,
    /// For each position, the number of edges from the blocks before it, less those to them.
    surplus: Vec<i32>,
}

impl<'a> Placement<'a> {
    pub fn new(prepared: &'a Prepared, loops: &'a Loops, order: &Order) -> Self {
        let graph = &prepared.graph;
        let alone = |(block, &parent): (_, &Option<BlockId>)| {
            let left = parent
                .and_then(|parent| loops.headed_by(parent))
                .filter(|&id| !loops.holds(id, block));
            Node { parent, position: 0, end: 1, is_exit: left.is_some(), goal: Goal::NEVER }
        };
        let mut nodes: IdVec<_, _> = parents(graph, loops, order).iter().map(alone).collect();
        let links = order.blocks()[1..].iter();
        let children =
            Lists::grouped(graph.len(), links.clone().map(|&child| (parent(&nodes, child), child)));
        for &child in links.rev() {
            let (parent, size) = (parent(&nodes, child), nodes[child].end);
            nodes[parent].end += size;
        }
        let blocks = order.blocks().to_vec();
        let (sources, surplus) = (Lists::default(), Vec::new());
        let mut placement =
            Self { prepared, graph, loops, blocks, nodes, children, sources, surplus };
        placement.lay_out(order);
        if siblings::regroup(&mut placement) {
            placement.lay_out(order);
        }
        placement.index_edges();
        placement
    }

    /// Gives the blocks their positions, keeping the size of each one's range.
    fn lay_out(&mut self, order: &Order) {
        for &block in order.blocks() {
            let position = self.nodes[block].position;
            self.blocks[position as usize] = block;
            self.nodes[block].goal = match self.loops.innermost(block) {
                Some(id) if self.is_new_latch(block) => self.end_of_body(id),
                _ => Goal::block_at(position),
            };
            let mut next = position + 1;
            for &child in &self.children[block] {
                let node = &mut self.nodes[child];
                (node.position, node.end) = (next, next + (node.end - node.position));
                next = node.end;
            }
        }
    }

    fn index_edges(&mut self) {
        let mut edges = Vec::with_capacity(self.graph.target_count());
        for (&from, position) in self.blocks.iter().zip(0..) {
            edges.extend(self.graph.targets(from).iter().map(|&to| (to, position)));
        }
        self.sources = Lists::grouped(self.graph.len(), edges.iter().copied());
        let mut surplus = 0;
        let sums = self.blocks.iter().map(|&block| {
            surplus += self.graph.targets(block).len() as i32 - self.sources[block].len() as i32;
            surplus
        });
        self.surplus = [0].into_iter().chain(sums).collect();
    }

    pub fn parent(&self, child: BlockId) -> BlockId {
        parent(&self.nodes, child)
    }

    pub fn previous_sibling(&self, block: BlockId) -> Option<BlockId> {
        let (siblings, own) =
            (&self.children[self.nodes[block].parent?], self.nodes[block].position);
        siblings[..siblings.partition_point(|&other| self.nodes[other].position < own)]
            .last()
            .copied()
    }

    pub fn is_new_latch(&self, block: BlockId) -> bool {
        matches!(self.prepared.origins[block], Origin::Latch { .. })
    }

    #[inline]
    pub fn goal(&self, Edge { from, to }: Edge) -> Goal {
        let node = &self.nodes[to];
        if node.position > self.nodes[from].position {
            return node.goal;
        }
        self.end_of_body(self.loops.innermost(to).expect("a back edge leads to a header"))
    }

    pub fn end_of_body(&self, id: LoopId) -> Goal {
        let natural = &self.loops[id];
        let end = self.nodes[natural.header].position + natural.size;
        Goal(Goal::block_at(end).0 - 1 - u64::from(natural.depth))
    }

    /// The number of edges to a block from the positions `begin..end`.
    pub fn edges_to(&self, block: BlockId, begin: u32, end: u32) -> u32 {
        let before = |limit| self.sources[block].partition_point(|&source| source < limit) as u32;
        before(end) - before(begin)
    }

    /// The number of edges that leave the positions from `first` to `end`, which lie under `first`.
    pub fn edges_leaving(&self, first: BlockId, end: u32) -> u32 {
        let begin = self.nodes[first].position;
        let entering = self.sources[first].len() as u32 - self.edges_to(first, begin, end);
        entering.wrapping_add_signed(self.surplus[end as usize] - self.surplus[begin as usize])
    }
}

fn parent(nodes: &IdVec<BlockId, Node>, child: BlockId) -> BlockId {
    nodes[child].parent.expect("only the entry has no parent")
}
