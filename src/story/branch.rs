//! The branch of the input that decides whether an edge is taken.

use super::Story;
use crate::ir::{BlockId, Edge, Id};
use crate::trace::Sentence;
use crate::trace::sentence::{code, say};

impl Story {
    /// The edge of the input that an edge stands for or, if its source has no choice, the nearest
    /// edge before it that always leads there.
    pub(super) fn deciding_edge(&self, edge: Edge) -> Option<Edge> {
        let graph = &self.function.graph;
        let predecessors = graph.predecessors();
        let before = |edge: &Edge| match predecessors[edge.from] {
            [from] if edge.from != BlockId::ENTRY => Some(Edge { from, to: edge.from }),
            _ => None,
        };
        let is_choice = |edge: &Edge| graph.targets(edge.from).iter().any(|&to| to != edge.to);
        let is_input = |edge: &Edge| {
            edge.from.index() < graph.len() && graph.targets(edge.from).contains(&edge.to)
        };
        let own = Some(edge).filter(is_input).or_else(|| self.input_edge(edge).filter(is_input));
        std::iter::successors(own, before).take(graph.len()).find(is_choice)
    }

    /// "when `x < 1`", if the input names the condition under which an edge is taken.
    pub(super) fn when_taken(&self, edge: Edge) -> Option<Sentence> {
        let (names, deciding) = (self.names(), self.deciding_edge(edge)?);
        let place = (deciding.from != edge.from).then(|| say!(names, " holds in ", deciding.from));
        Some(say!(names, "when ", code(names.edge_test(deciding)?), place))
    }
}
