//! Which edge leads soonest from each block to a goal.

use crate::ir::{BlockId, Graph, IdVec};
use std::collections::VecDeque;

#[derive(Clone, Debug)]
pub struct NextEdges(IdVec<BlockId, Option<u32>>);

impl NextEdges {
    pub fn to(graph: &Graph, goals: impl IntoIterator<Item = BlockId>) -> Self {
        let predecessors = graph.predecessors();
        let mut edges = IdVec::filled(None, graph.len());
        let goals = Vec::from_iter(goals);
        let mut todo = VecDeque::from(goals.clone());
        while let Some(to) = todo.pop_front() {
            for &from in &predecessors[to] {
                if edges[from].is_none() {
                    let edge = graph.targets(from).iter().position(|&target| target == to);
                    edges[from] = edge.map(|edge| edge as u32);
                    todo.push_back(from);
                }
            }
        }
        goals.into_iter().for_each(|goal| _ = edges[goal].get_or_insert(0));
        Self(edges)
    }

    pub fn to_return(graph: &Graph) -> Self {
        Self::to(graph, graph.blocks().filter(|&block| graph.targets(block).is_empty()))
    }

    /// An index into the block's targets, or none if no path leads to a goal. At a goal it starts
    /// the shortest way to a goal again, or else is 0.
    pub fn edge(&self, block: BlockId) -> Option<u32> {
        self.0[block]
    }
}
