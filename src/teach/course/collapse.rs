//! Hecht and Ullman's test: a graph is reducible if T1 and T2 collapse it into one node.

use super::depth_first::reverse_postorder;
use super::frame::{in_full, left_out, listed};
use super::{Course, Frame, Row};
use crate::ir::{BlockId, Edge, Graph, IdVec};
use crate::strategy::Names;
use crate::trace::sentence::{count, say};
use crate::trace::{Sentence, Subject};

#[derive(Clone, Copy)]
enum Event {
    Started,
    /// T1 removes a node's edge to itself.
    Unlooped(BlockId),
    /// T2 merges a node into its only predecessor.
    Merged {
        node: BlockId,
        into: BlockId,
    },
    Done,
}

/// A graph in the course of collapsing. A node is named by its first block.
struct Collapsed {
    /// The node that holds each block.
    homes: IdVec<BlockId, BlockId>,
    /// The edges between blocks that no rule has used up.
    edges: Vec<Edge>,
}

impl Collapsed {
    fn new(graph: &Graph, order: &[BlockId]) -> Self {
        let successors = graph.successors();
        let edges = order
            .iter()
            .flat_map(|&from| successors[from].iter().map(move |&to| Edge { from, to }));
        Self { homes: graph.blocks().collect(), edges: edges.collect() }
    }

    /// The rule that applies to the last node in `order`, so that inner parts go first.
    fn next(&self, order: &[BlockId]) -> Option<Event> {
        let mut sources = IdVec::<BlockId, Option<BlockId>>::filled(None, self.homes.len());
        let mut is_join = IdVec::<BlockId, bool>::filled(false, self.homes.len());
        for &Edge { from, to } in &self.edges {
            let from = self.homes[from];
            if from == to {
                return Some(Event::Unlooped(to));
            }
            is_join[to] |= sources[to].replace(from).is_some_and(|other| other != from);
        }
        // The entry has a predecessor that is not in the graph: the caller.
        let mut nodes = order[1..].iter().rev().copied().filter(|&node| !is_join[node]);
        nodes.find_map(|node| Some(Event::Merged { node, into: sources[node]? }))
    }

    /// Gives back the edges that the event uses up.
    fn apply(&mut self, event: Event) -> Vec<Edge> {
        let (from, to) = match event {
            Event::Unlooped(node) => (node, node),
            Event::Merged { node, into } => (into, node),
            Event::Started | Event::Done => return Vec::new(),
        };
        let is_used = |edge: &mut Edge| self.homes[edge.from] == from && edge.to == to;
        let used = self.edges.extract_if(.., is_used).collect();
        self.homes
            .values_mut()
            .iter_mut()
            .filter(|home| **home == to)
            .for_each(|home| *home = from);
        used
    }
}

pub struct Collapse {
    order: Vec<BlockId>,
    events: Vec<Event>,
}

impl Collapse {
    pub fn record(graph: &Graph) -> Self {
        let order = reverse_postorder(graph);
        let (mut collapsed, mut events) = (Collapsed::new(graph, &order), vec![Event::Started]);
        while let Some(event) = collapsed.next(&order) {
            collapsed.apply(event);
            events.push(event);
        }
        events.push(Event::Done);
        Self { order, events }
    }

    fn those(&self, is_wanted: &dyn Fn(BlockId) -> bool) -> Vec<BlockId> {
        self.order.iter().copied().filter(|&block| is_wanted(block)).collect()
    }
}

fn narrate(names: Names, event: Event, used: &[Edge], nodes: &[BlockId]) -> Sentence {
    match event {
        Event::Started => say!(
            names,
            "A graph is reducible if each of its cycles has one entry. Two rules test that. T1 removes an edge from a node to itself. T2 merges a node that has only one predecessor into that predecessor. Each block starts as a node.",
            left_out(names)
        ),
        Event::Unlooped(node) => say!(
            names,
            "T1: the node ",
            node,
            " now leads to itself, by ",
            used,
            ". That was a loop with a single entry, and the edge goes."
        ),
        Event::Merged { node, into } => say!(
            names,
            "T2: the node ",
            node,
            " is entered only from the node ",
            into,
            format!(", so it merges into that. That leaves {}.", count(nodes.len(), "node"))
        ),
        Event::Done if nodes.len() == 1 => {
            say!(
                names,
                "One node is left, so the graph is reducible. Any other order of the rules would have ended the same way."
            )
        }
        Event::Done => say!(
            names,
            "No rule applies, yet ",
            in_full(&nodes[1..]),
            " are left, each with several predecessors. So the graph is irreducible: among them is a cycle that can be entered in more than one place."
        ),
    }
}

impl Course for Collapse {
    fn steps(&self) -> usize {
        self.events.len()
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        let (Event::Unlooped(node) | Event::Merged { node, .. }) = self.events[step] else {
            return None;
        };
        Some(Subject::Block(node))
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let (event, mut frame) =
            (self.events[step], Frame::new("the node that has taken a block in"));
        let mut collapsed = Collapsed::new(&names.function.graph, &self.order);
        let used = self.events[..=step].iter().fold(Vec::new(), |_, &event| collapsed.apply(event));
        let Collapsed { homes, edges } = &collapsed;
        let nodes = self.those(&|block| homes[block] == block);
        let changed = used.first().map(|edge| homes[edge.to]);
        frame.sentence = narrate(names, event, &used, &nodes);
        frame.focus(self.subject(step));
        frame.overlay.focus.extend(used.iter().copied().map(Subject::Edge));
        frame.witness_blocks(&self.those(&|block| Some(homes[block]) == changed));
        if matches!(event, Event::Done) {
            frame.overlay.focus.extend(nodes[1..].iter().copied().map(Subject::Block));
            frame.witness_edges(edges);
        }
        for block in self.those(&|block| homes[block] != block) {
            frame.badge(Subject::Block(block), format!("in {}", names.block(homes[block])));
        }
        let current = nodes.iter().position(|&node| Some(node) == changed);
        frame.table(&["Node", "Holds", "Entered from"], nodes.len(), current, &mut |index| {
            let node = nodes[index];
            let sources: Vec<_> =
                edges.iter().filter(|edge| edge.to == node).map(|edge| homes[edge.from]).collect();
            let is_merge = matches!(event, Event::Merged { .. });
            Row::of_block(names, node)
                .with(
                    &listed(names, &self.those(&|block| homes[block] == node)),
                    current == Some(index) && is_merge,
                )
                .with(
                    &listed(names, &self.those(&|block| sources.contains(&block))),
                    current == Some(index) && !is_merge,
                )
        });
        frame
    }
}
