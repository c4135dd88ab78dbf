//! The ways to make a graph smaller. A block that loses all its targets returns.

use super::Shrunk;
use crate::analysis::DepthFirst;
use crate::ir::{BlockId, Exit, Graph, Id, IdVec};
use std::ops::Range;

impl Shrunk {
    /// The part that the entry reaches.
    pub(super) fn reachable(&self) -> Self {
        let walk = DepthFirst::walk(&self.graph);
        let kept: Vec<_> = self.graph.blocks().filter(|&block| walk.reaches(block)).collect();
        self.keeping(&kept, &mut Some)
    }

    /// Edges are counted through all blocks' targets in order.
    pub(super) fn without_edges(&self, edges: Range<usize>) -> Self {
        let mut indices = 0..;
        let mut keep = |to| indices.next().filter(|index| !edges.contains(index)).map(|_| to);
        self.keeping(&Vec::from_iter(self.graph.blocks()), &mut keep)
    }

    /// An edge into these blocks goes with them or, given a `way`, leads on through that target of
    /// each. None if no block is left.
    pub(super) fn without_blocks(&self, blocks: Range<usize>, way: Option<usize>) -> Option<Self> {
        let is_cut = |block: BlockId| blocks.contains(&block.index());
        // Where each cut block leads, once that is known. A cycle among them leads nowhere.
        let mut ends = IdVec::<BlockId, Option<Option<BlockId>>>::filled(None, self.graph.len());
        let mut passed = Vec::new();
        let mut follow = |from: BlockId| {
            let mut end = Some(from);
            while let Some(block) = end.filter(|&block| is_cut(block)) {
                let targets = self.graph.targets(block);
                let next = way.and_then(|way| targets.get(way).or(targets.last()).copied());
                end = ends[block].unwrap_or_else(|| {
                    passed.push(block);
                    next
                });
                ends[block].get_or_insert(None);
            }
            passed.drain(..).for_each(|block| ends[block] = Some(end));
            end
        };
        let mut kept: Vec<_> = self.graph.blocks().filter(|&block| !is_cut(block)).collect();
        let entry = follow(BlockId::ENTRY).or(kept.first().copied())?;
        let place = kept.iter().position(|&block| block == entry)?;
        kept[..=place].rotate_right(1);
        Some(self.keeping(&kept, &mut follow))
    }

    /// `retarget` gets each target of the kept blocks in turn, and gives a kept block or none.
    fn keeping(
        &self,
        kept: &[BlockId],
        retarget: &mut dyn FnMut(BlockId) -> Option<BlockId>,
    ) -> Self {
        let mut places = IdVec::filled(BlockId::ENTRY, self.graph.len());
        kept.iter().enumerate().for_each(|(place, &block)| places[block] = BlockId::new(place));
        let mut graph = Graph::with_capacity(kept.len(), self.graph.target_count());
        let mut targets = Vec::new();
        for &block in kept {
            let before = self.graph.targets(block);
            targets.extend(before.iter().filter_map(|&to| Some(places[retarget(to)?])));
            let is_whole = targets.len() == before.len();
            let exit =
                if is_whole { self.graph.exit(block) } else { Exit::with_targets(targets.len()) };
            graph.push(exit, targets.drain(..));
        }
        Self { graph, origins: kept.iter().map(|block| self.origins[block.index()]).collect() }
    }
}
