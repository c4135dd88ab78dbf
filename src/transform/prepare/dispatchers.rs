//! A cycle with several entries gets one new header, which tests a selector.
//!
//! Such a cycle always runs between the subtrees of siblings in the dominator tree. So the search
//! looks only at a graph of siblings, in which natural loops, however deep, cost nothing. Each level
//! of cycles within cycles is searched again without its entries.

use super::{Origin, Prepared};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Edge, Graph, Id, IdVec, Lists};
use crate::steps::{Event, Observer};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

pub fn add(prepared: &mut Prepared, observer: &mut impl Observer) {
    let dominators = Dominators::find(&prepared.graph);
    let mut dispatch_of = IdVec::filled(None, prepared.graph.len());
    for entries in entries_of_cycles(&prepared.graph, &dominators) {
        let header = add_ladder(prepared, &entries);
        for (index, &entry) in entries.iter().enumerate() {
            dispatch_of[entry] = Some((header, index as u32));
        }
        prepared.repairs.dispatchers += 1;
        observer.record(Event::Dispatcher { header });
    }
    let mut last_store = IdVec::filled(None, dispatch_of.len());
    for from in dispatch_of.ids().filter(|&block| dominators.reaches(block)) {
        for slot in 0..prepared.graph.targets(from).len() {
            let entry = prepared.graph.targets(from)[slot];
            let Some((header, index)) = dispatch_of[entry] else { continue };
            let store = match last_store[entry] {
                Some((source, store)) if source == from => store,
                _ => prepared.invent(Origin::Store { from, entry, index }, &[header]),
            };
            last_store[entry] = Some((from, store));
            prepared.graph.targets_mut(from)[slot] = store;
        }
    }
}

/// Adds the branches that choose between `entries`, and returns the first.
fn add_ladder(prepared: &mut Prepared, entries: &[BlockId]) -> BlockId {
    let header = prepared.origins.next_id();
    for (index, pair) in entries.windows(2).enumerate() {
        let is_last = index + 2 == entries.len();
        let next = if is_last { pair[1] } else { BlockId::new(header.index() + index + 1) };
        prepared.invent(Origin::Dispatch { header, index: index as u32 }, &[pair[0], next]);
    }
    header
}

/// The entries of each cycle that has several, outer cycles first.
fn entries_of_cycles(graph: &Graph, dominators: &Dominators) -> Vec<Vec<BlockId>> {
    let between_siblings = graph.edges().filter_map(|Edge { from, to }| {
        let parent = dominators.parent(to)?;
        let enters = dominators.reaches(from) && !dominators.dominates(to, from);
        enters.then(|| {
            (to, if from == parent { from } else { dominators.child_towards(parent, from) })
        })
    });
    let sources = Lists::grouped(graph.len(), between_siblings);
    let mut region = Region { sources, nodes: IdVec::filled(None, graph.len()) };
    let mut cycles = region.cycles(dominators.preorder());
    let mut found = Vec::new();
    while let Some(cycle) = cycles.pop() {
        let (mut entries, inside) = region.split_off_entries(&cycle);
        entries.sort_unstable();
        found.push(entries);
        cycles.extend(region.cycles(&inside));
    }
    found
}

/// Answers questions about one set of blocks at a time, in time that depends on that set alone.
struct Region {
    sources: Lists<BlockId, BlockId>,
    nodes: IdVec<BlockId, Option<NodeIndex>>,
}

impl Region {
    fn within<T>(&mut self, blocks: &[BlockId], ask: impl FnOnce(&Self) -> T) -> T {
        for (index, &block) in blocks.iter().enumerate() {
            self.nodes[block] = Some(NodeIndex::new(index));
        }
        let answer = ask(self);
        blocks.iter().for_each(|&block| self.nodes[block] = None);
        answer
    }

    fn cycles(&mut self, blocks: &[BlockId]) -> Vec<Vec<BlockId>> {
        self.within(blocks, |region| {
            let mut graph = DiGraph::with_capacity(blocks.len(), 2 * blocks.len());
            blocks.iter().for_each(|&block| _ = graph.add_node(block));
            for to in graph.node_indices() {
                for from in region.sources[graph[to]].iter().filter_map(|&from| region.nodes[from])
                {
                    graph.add_edge(from, to, ());
                }
            }
            let cycles = kosaraju_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1);
            cycles.map(|nodes| nodes.into_iter().map(|node| graph[node]).collect()).collect()
        })
    }

    fn split_off_entries(&mut self, cycle: &[BlockId]) -> (Vec<BlockId>, Vec<BlockId>) {
        self.within(cycle, |region| {
            let is_outside = |&from: &BlockId| region.nodes[from].is_none();
            cycle.iter().partition(|&&block| region.sources[block].iter().any(is_outside))
        })
    }
}
