//! Lets petgraph's algorithms walk a [`Graph`].

use super::{BlockId, Edge, Graph, Id, IdVec};
use petgraph::visit::{GraphBase, IntoNeighbors, VisitMap, Visitable};

impl GraphBase for Graph {
    type NodeId = BlockId;
    type EdgeId = Edge;
}

impl<'a> IntoNeighbors for &'a Graph {
    type Neighbors = std::iter::Copied<std::slice::Iter<'a, BlockId>>;

    fn neighbors(self, block: BlockId) -> Self::Neighbors {
        self.targets(block).iter().copied()
    }
}

impl Visitable for Graph {
    type Map = IdVec<BlockId, bool>;

    fn visit_map(&self) -> Self::Map {
        IdVec::filled(false, self.len())
    }

    fn reset_map(&self, map: &mut Self::Map) {
        *map = self.visit_map();
    }
}

impl<I: Id> VisitMap<I> for IdVec<I, bool> {
    fn visit(&mut self, id: I) -> bool {
        !std::mem::replace(&mut self[id], true)
    }

    fn is_visited(&self, id: &I) -> bool {
        self[*id]
    }

    fn unvisit(&mut self, id: I) -> bool {
        std::mem::replace(&mut self[id], false)
    }
}
