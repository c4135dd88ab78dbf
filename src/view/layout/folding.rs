//! A smaller graph in which some groups of blocks are single blocks.

use crate::ir::{BlockId, Edge, Exit, Graph, IdVec};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Folding {
    /// Its blocks are called nodes here.
    pub graph: Graph,
    /// The node that shows each block.
    pub nodes: IdVec<BlockId, BlockId>,
    /// Each node's first block, and the number of others that it hides.
    pub heads: IdVec<BlockId, (BlockId, u32)>,
    /// Each edge into or out of a fold, with an edge that it stands for. Sorted.
    borders: Vec<(Edge, Edge)>,
}

impl Folding {
    /// Shows each block as a part of another, which is shown as itself. The entry must be.
    pub fn new(graph: &Graph, shown_by: &IdVec<BlockId, BlockId>) -> Self {
        let (mut heads, mut nodes) = (IdVec::default(), shown_by.clone());
        for block in graph.blocks().filter(|&block| shown_by[block] == block) {
            nodes[block] = heads.push((block, 0));
        }
        for block in graph.blocks().filter(|&block| shown_by[block] != block) {
            nodes[block] = nodes[shown_by[block]];
            heads[nodes[block]].1 += 1;
        }
        let mut folding = Self { graph: Graph::default(), nodes, heads, borders: Vec::new() };
        folding.connect(graph);
        folding
    }

    fn connect(&mut self, graph: &Graph) {
        self.borders = graph.edges().map(|edge| (self.shown(edge), edge)).collect();
        let is_fold = |node: BlockId| self.heads[node].1 > 0;
        self.borders.retain(|&(Edge { from, to }, _)| from != to && (is_fold(from) || is_fold(to)));
        self.borders.sort_unstable();
        self.borders.dedup_by_key(|(shown, _)| *shown);
        let mut borders = &self.borders[..];
        for (node, &(head, hidden)) in self.heads.iter() {
            let own;
            (own, borders) = borders.split_at(borders.partition_point(|(own, _)| own.from == node));
            if hidden == 0 {
                let targets = graph.targets(head).iter().map(|&to| self.nodes[to]);
                self.graph.push(graph.exit(head), targets);
            } else {
                let targets = own.iter().map(|(shown, _)| shown.to);
                self.graph.push(Exit::with_targets(own.len()), targets);
            }
        }
    }

    /// The edge between nodes that shows an edge between blocks.
    pub fn shown(&self, edge: Edge) -> Edge {
        Edge { from: self.nodes[edge.from], to: self.nodes[edge.to] }
    }

    /// An edge between blocks that an edge between nodes stands for.
    pub fn original(&self, shown: Edge) -> Edge {
        match self.borders.binary_search_by_key(&shown, |&(shown, _)| shown) {
            Ok(index) => self.borders[index].1,
            Err(_) => Edge { from: self.heads[shown.from].0, to: self.heads[shown.to].0 },
        }
    }
}
