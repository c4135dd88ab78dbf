//! Shortest paths that keep away from one block: the evidence for and against dominance.

use crate::ir::{BlockId, Graph, IdVec};

pub struct Paths {
    /// The start leads to itself.
    previous: IdVec<BlockId, Option<BlockId>>,
}

impl Paths {
    pub fn from(graph: &Graph, start: BlockId, avoided: Option<BlockId>) -> Self {
        let mut previous = IdVec::filled(None, graph.len());
        let mut todo = std::collections::VecDeque::from([(start, start)]);
        while let Some((from, block)) = todo.pop_front() {
            if Some(block) != avoided && previous[block].is_none() {
                previous[block] = Some(from);
                todo.extend(graph.targets(block).iter().map(|&to| (block, to)));
            }
        }
        Self { previous }
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.previous[block].is_some()
    }

    /// The blocks from the start to `end`, or none if no such path keeps away.
    pub fn to(&self, end: BlockId) -> Vec<BlockId> {
        let before = |&block: &BlockId| self.previous[block].filter(|&from| from != block);
        let last = self.reaches(end).then_some(end);
        let mut path: Vec<_> = std::iter::successors(last, before).collect();
        path.reverse();
        path
    }
}
