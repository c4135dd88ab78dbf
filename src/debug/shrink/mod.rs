//! Reduces a graph while some property holds, by delta debugging.
//!
//! It tries to take out half of the blocks or edges, then ever shorter runs of them, and stops when
//! no single one can go. Blocks keep their order, on which vkd3d's ties depend.

mod cuts;
mod property;

pub use property::Property;

use crate::ir::{BlockId, Graph};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;
use std::ops::Range;

/// A part of some larger graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shrunk {
    pub graph: Graph,
    /// For each block, the one of the larger graph that it was.
    pub origins: Vec<BlockId>,
}

/// Gets a candidate, and the smallest graph so far. An error stops the search.
pub type Judge<'a, E> = dyn FnMut(&Graph, &Shrunk) -> Result<bool, E> + 'a;

/// `judge` must accept `graph`. It is asked about no graph twice.
pub fn shrink<E>(graph: &Graph, judge: &mut Judge<E>) -> Result<Shrunk, E> {
    shrink_with_origins(graph, &mut |candidate, best| judge(&candidate.graph, best))
}

type JudgeOfParts<'a, E> = dyn FnMut(&Shrunk, &Shrunk) -> Result<bool, E> + 'a;

/// The same, for a judge that must know which blocks a candidate has kept.
pub(crate) fn shrink_with_origins<E>(
    graph: &Graph,
    judge: &mut JudgeOfParts<E>,
) -> Result<Shrunk, E> {
    let best = Shrunk { graph: graph.clone(), origins: graph.blocks().collect() };
    let mut search = Search { best, judge, refused: HashSet::default(), is_backward: true };
    search.offer(search.best.reachable())?;
    let mut size = graph.len().div_ceil(2);
    loop {
        let has_shrunk = search.sweep(size, Graph::len, Search::cut_blocks)?
            | search.sweep(size, Graph::target_count, Search::cut_edges)?;
        if size == 1 && !has_shrunk {
            return Ok(search.best);
        }
        // One cut may allow the next on either side, and such a chain takes one sweep along it.
        search.is_backward ^= size == 1;
        size = size.min(search.best.graph.len()).div_ceil(if has_shrunk { 2 } else { 4 });
    }
}

struct Search<'a, 'b, E> {
    best: Shrunk,
    judge: &'a mut JudgeOfParts<'b, E>,
    /// The hashes of the graphs that the judge refused.
    refused: HashSet<u64>,
    is_backward: bool,
}

impl<E> Search<'_, '_, E> {
    /// Tries to cut each run of `size` things. Returns whether any went.
    fn sweep(
        &mut self,
        size: usize,
        count: fn(&Graph) -> usize,
        cut: fn(&mut Self, Range<usize>) -> Result<bool, E>,
    ) -> Result<bool, E> {
        let (mut passed, mut has_shrunk) = (0, false);
        while let Some(left @ 1..) = count(&self.best.graph).checked_sub(passed) {
            let start = if self.is_backward { left.saturating_sub(size) } else { passed };
            if cut(self, start..start + size.min(left))? {
                has_shrunk = true;
            } else {
                passed += size;
            }
        }
        Ok(has_shrunk)
    }

    fn cut_blocks(&mut self, blocks: Range<usize>) -> Result<bool, E> {
        let widest = self.best.graph.blocks().skip(blocks.start).take(blocks.len());
        let widest = widest.map(|block| self.best.graph.targets(block).len()).max().unwrap_or(0);
        let ways = if blocks.len() == 1 { widest } else { widest.min(2) };
        for way in [None].into_iter().chain((0..ways).map(Some)) {
            if let Some(candidate) = self.best.without_blocks(blocks.clone(), way)
                && self.offer_either(candidate, blocks.len())?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cut_edges(&mut self, edges: Range<usize>) -> Result<bool, E> {
        self.offer_either(self.best.without_edges(edges.clone()), edges.len())
    }

    /// Offers what the entry still reaches and then, as the property may need the rest, all of it.
    fn offer_either(&mut self, candidate: Shrunk, cut: usize) -> Result<bool, E> {
        let has_dead_blocks = || self.best.reachable().graph.len() < self.best.graph.len();
        let tries_all = cut == 1 || has_dead_blocks();
        Ok(self.offer(candidate.reachable())? || tries_all && self.offer(candidate)?)
    }

    fn offer(&mut self, candidate: Shrunk) -> Result<bool, E> {
        let hash = self.refused.hasher().hash_one(&candidate.graph);
        if candidate.graph == self.best.graph || self.refused.contains(&hash) {
            return Ok(false);
        }
        let is_accepted = (self.judge)(&candidate, &self.best)?;
        if is_accepted {
            self.best = candidate;
        } else {
            self.refused.insert(hash);
        }
        Ok(is_accepted)
    }
}
