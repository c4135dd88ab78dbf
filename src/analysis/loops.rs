//! The loop forest, one loop per header, by Tarjan's method.
//!
//! In a reducible graph an edge is a back edge exactly when a depth-first walk finds its target
//! still open, so no dominators are needed. Inner loops are found first and collapse into their
//! headers, so that no block is walked twice. In an irreducible graph a cycle's header is the entry
//! that the walk met first, and its other entries are ignored.

use super::DepthFirst;
use crate::ir::{BlockId, Edge, Graph, IdVec, Lists, id};

id!(
    /// A natural loop. Inner loops have lower ids than those around them.
    LoopId
);

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// The number of loops around this one.
    pub depth: u32,
    /// The number of its blocks, those of inner loops included.
    pub size: u32,
    start: u32,
}

/// What the passes ask of a block, kept together so that one fetch from memory answers them.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Member {
    innermost: Option<LoopId>,
    /// Its place in [`Loops::grouped`], from 1. An unreachable block has 0.
    place: u32,
    /// The size of the loop that it heads, or 0.
    heads: u32,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Loops {
    loops: IdVec<LoopId, Loop>,
    latches: Lists<LoopId, BlockId>,
    members: IdVec<BlockId, Member>,
    /// The reachable blocks, with each loop's together and its header first.
    grouped: Vec<BlockId>,
    is_reducible: bool,
}

impl Loops {
    pub fn find(graph: &Graph) -> Self {
        Self::find_holding(graph, |_| &[])
    }

    /// The same loops with the same ids, but each also holds the blocks that `held` gives for its
    /// header, and all that lie on the way to them. The header must dominate those.
    pub(crate) fn find_holding<'a>(graph: &Graph, held: impl Fn(BlockId) -> &'a [BlockId]) -> Self {
        let walk = DepthFirst::walk(graph);
        let predecessors = graph.predecessors();
        let mut found = Self {
            loops: IdVec::default(),
            latches: Lists::default(),
            members: IdVec::filled(Member::default(), graph.len()),
            grouped: walk.preorder().to_vec(),
            is_reducible: true,
        };
        let mut collapsed_into: IdVec<BlockId, BlockId> = graph.blocks().collect();
        let mut todo = Vec::new();
        for &header in walk.preorder().iter().rev() {
            todo.extend(
                predecessors[header].iter().filter(|&&from| walk.is_ancestor(header, from)),
            );
            if todo.is_empty() {
                continue;
            }
            todo.dedup();
            let id = found.latches.push(todo.iter().copied());
            let mut size = 1;
            todo.extend(held(header));
            while let Some(block) = todo.pop() {
                let block = representative(&mut collapsed_into, block);
                if block == header {
                    continue;
                }
                if !walk.is_ancestor(header, block) {
                    found.is_reducible &= !walk.reaches(block);
                    continue;
                }
                collapsed_into[block] = header;
                size += found.adopt(block, id);
                todo.extend(&predecessors[block]);
            }
            found.members[header] = Member { innermost: Some(id), place: 0, heads: size };
            found.loops.push(Loop { header, parent: None, depth: 0, size, start: 0 });
        }
        found.group(walk.preorder());
        found
    }

    /// Puts a block, or the loop that it heads, into `parent`, and counts the blocks added.
    fn adopt(&mut self, block: BlockId, parent: LoopId) -> u32 {
        if let Some(inner) = self.members[block].innermost {
            self.loops[inner].parent = Some(parent);
            return self.loops[inner].size;
        }
        self.members[block].innermost = Some(parent);
        1
    }

    fn group(&mut self, preorder: &[BlockId]) {
        let mut next_inside = IdVec::<LoopId, u32>::filled(0, self.loops.len());
        let mut next_outside = 0;
        for &block in preorder {
            let (home, headed) = (self.around(block), self.headed_by(block));
            let next = home.map_or(&mut next_outside, |home| &mut next_inside[home]);
            let place = *next;
            *next += headed.map_or(1, |id| self.loops[id].size);
            if let Some(id) = headed {
                self.loops[id].start = place;
                self.loops[id].depth = home.map_or(0, |home| self.loops[home].depth + 1);
                next_inside[id] = place + 1;
            }
            self.members[block].place = place + 1;
            self.grouped[place as usize] = block;
        }
    }

    pub fn len(&self) -> usize {
        self.loops.len()
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Inner loops first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop)> {
        self.loops.iter()
    }

    /// Whether every cycle has a single entry.
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// The blocks that the entry reaches, with each loop's together.
    pub fn reachable(&self) -> &[BlockId] {
        &self.grouped
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.members[block].place != 0
    }

    /// The innermost loop that holds a block. For a header, that is its own.
    #[inline]
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.members[block].innermost
    }

    #[inline]
    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost(block).filter(|_| self.members[block].heads != 0)
    }

    /// The innermost loop that holds a block and is not headed by it.
    #[inline]
    pub fn around(&self, block: BlockId) -> Option<LoopId> {
        self.headed_by(block).map_or(self.members[block].innermost, |id| self.loops[id].parent)
    }

    /// The sources of a loop's back edges, in block order.
    pub fn latches(&self, id: LoopId) -> &[BlockId] {
        &self.latches[id]
    }

    /// A loop's blocks, the header first.
    pub fn blocks(&self, id: LoopId) -> &[BlockId] {
        &self.grouped[self.loops[id].start as usize..][..self.loops[id].size as usize]
    }

    #[inline]
    pub fn holds(&self, id: LoopId, block: BlockId) -> bool {
        let Loop { start, size, .. } = self.loops[id];
        self.members[block].place.wrapping_sub(start + 1) < size
    }

    /// For each block, the number of reachable blocks that have a forward edge to it.
    pub fn forward_source_counts(&self, graph: &Graph) -> IdVec<BlockId, u32> {
        let mut counts = IdVec::filled(0, graph.len());
        let mut last_source = IdVec::filled(None, graph.len());
        for &from in self.reachable() {
            for &to in
                graph.targets(from).iter().filter(|&&to| !self.is_back_edge(Edge { from, to }))
            {
                counts[to] += u32::from(last_source[to].replace(from) != Some(from));
            }
        }
        counts
    }

    #[inline]
    pub fn is_back_edge(&self, edge: Edge) -> bool {
        let (from, to) = (self.members[edge.from], self.members[edge.to]);
        from.place.wrapping_sub(to.place) < to.heads
    }
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id]
    }
}

/// The header of the outermost loop found so far around `block`, or the block itself.
fn representative(collapsed_into: &mut IdVec<BlockId, BlockId>, mut block: BlockId) -> BlockId {
    while collapsed_into[block] != block {
        collapsed_into[block] = collapsed_into[collapsed_into[block]];
        block = collapsed_into[block];
    }
    block
}
