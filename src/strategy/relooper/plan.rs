//! Which blocks each shape holds, for all shapes at once.
//!
//! The entries of a cycle that has several are treated as one *node*, which comes after the blocks
//! and leads to each of them. That makes the graph reducible, so it has a loop forest, and the blocks
//! that only one entry reaches are those under it in the dominator tree.

use crate::analysis::{Dominators, Loops, Order, parents};
use crate::ir::{BlockId, Edge, Exit, Graph, IdVec, Lists};
use crate::transform::prepare::entries_of_cycles;
use std::borrow::Cow;

pub struct Plan<'a> {
    pub graph: Cow<'a, Graph>,
    pub loops: Cow<'a, Loops>,
    /// The node that an edge to each block leads to.
    pub nodes: IdVec<BlockId, BlockId>,
    /// The nodes that each one dominates, but a loop's exits under its header.
    pub children: Lists<BlockId, BlockId>,
    /// For each node, the number of branches that lead forward to it.
    pub branches: IdVec<BlockId, u32>,
}

impl<'a> Plan<'a> {
    pub fn new(input: &'a Graph, loops: &'a Loops) -> Self {
        let (mut graph, mut loops) = (Cow::Borrowed(input), Cow::Borrowed(loops));
        let mut nodes: IdVec<_, _> = input.blocks().collect();
        if !loops.is_reducible() {
            let graph = graph.to_mut();
            for entries in entries_of_cycles(input, &Dominators::find(input)) {
                let node = graph.push(Exit::Switch, entries.iter().copied());
                entries.into_iter().for_each(|entry| nodes[entry] = node);
            }
            for block in input.blocks() {
                graph.targets_mut(block).iter_mut().for_each(|to| *to = nodes[*to]);
            }
            loops = Cow::Owned(Loops::find(graph));
        }
        let order = Order::find(&graph, &loops);
        let parents = parents(&graph, &loops, &order);
        let under_parents = order.blocks().iter().filter_map(|&node| Some((parents[node]?, node)));
        let children = Lists::grouped(graph.len(), under_parents);
        let (mut branches, successors) = (IdVec::filled(0, graph.len()), input.successors());
        for from in input.blocks().filter(|&block| loops.reaches(block)) {
            for to in successors[from].iter().map(|&to| nodes[to]) {
                branches[to] += u32::from(!loops.is_back_edge(Edge { from, to }));
            }
        }
        Self { graph, loops, nodes, children, branches }
    }

    /// The entries that a node stands for, if it is no block.
    pub fn several_entries(&self, node: BlockId) -> Option<&[BlockId]> {
        self.nodes.get(node).is_none().then(|| self.graph.targets(node))
    }
}
