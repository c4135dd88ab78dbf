//! Post-dominators: the dominators of the reversed graph, from one exit behind every return.
//!
//! A cycle that nothing leaves gets a pretended edge to that exit, so that every block has a path.

use super::depth_first::reverse_postorder;
use super::frame::left_out;
use super::{Course, Frame, Row};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Edge, Exit, Graph, Id, IdVec, Lists};
use crate::strategy::Names;
use crate::trace::sentence::say;
use crate::trace::{Sentence, Subject};

const EXIT: &str = "(exit)";

#[derive(Clone, Copy)]
enum Event {
    Started,
    /// The block lies in a cycle that nothing leaves, and gets an edge to the exit.
    Endless(BlockId),
    Found(BlockId),
    Done,
}

pub struct Backwards {
    returns: Vec<BlockId>,
    endless: Vec<BlockId>,
    /// Over nodes: the exit comes first, so a block's node is one higher.
    tree: Dominators,
    events: Vec<Event>,
}

fn node(block: BlockId) -> BlockId {
    BlockId::new(block.index() + 1)
}

/// The block of a node, unless that is the exit.
fn block(node: BlockId) -> Option<BlockId> {
    node.index().checked_sub(1).map(BlockId::new)
}

impl Backwards {
    pub fn record(graph: &Graph) -> Self {
        let order = reverse_postorder(graph);
        let edges =
            order.iter().flat_map(|&from| graph.targets(from).iter().map(move |&to| (to, from)));
        let predecessors = Lists::grouped(graph.len(), edges);
        let returns: Vec<_> =
            order.iter().copied().filter(|&it| graph.targets(it).is_empty()).collect();
        // The last of these leads to no other. Going back from it drops those that lead on.
        let mut endless = roots(&predecessors, &returns, order.iter().rev().copied().collect());
        endless.reverse();
        let endless = roots(&predecessors, &returns, endless);
        let mut reversed = Graph::default();
        reversed.push(Exit::Switch, returns.iter().chain(&endless).copied().map(node));
        for block in graph.blocks() {
            reversed.push(Exit::Switch, predecessors[block].iter().copied().map(node));
        }
        let tree = Dominators::find(&reversed);
        let mut events = vec![Event::Started];
        events.extend(endless.iter().copied().map(Event::Endless));
        events.extend(reverse_postorder(&reversed).into_iter().filter_map(block).map(Event::Found));
        events.push(Event::Done);
        Self { returns, endless, tree, events }
    }

    fn parent(&self, of: BlockId) -> Option<BlockId> {
        block(self.tree.parent(node(of))?)
    }

    fn found(&self, names: Names, from: BlockId, frame: &mut Frame) -> Sentence {
        let targets = names.function.graph.successors()[from].to_vec();
        frame.witness_edges(&Vec::from_iter(targets.iter().map(|&to| Edge { from, to })));
        frame.witness_blocks(self.parent(from).as_slice());
        let reason = match (&targets[..], self.parent(from)) {
            ([], _) => say!(names, " returns, so the exit"),
            _ if self.endless.contains(&from) => {
                say!(names, " has its pretended edge, so the exit")
            }
            (&[only], _) => say!(names, " always goes on to ", only, ", so that"),
            (several, Some(parent)) => say!(
                names,
                " goes on to one of ",
                several,
                ". The first block that all paths from there to the exit share is ",
                parent,
                ", so that"
            ),
            (several, None) => say!(
                names,
                " goes on to one of ",
                several,
                ". No block lies on all paths from there to the exit, so the exit itself"
            ),
        };
        say!(names, from, reason, " is its immediate post-dominator.")
    }
}

/// The candidates that, in turn, have no path to a return or to one picked before.
fn roots(
    predecessors: &Lists<BlockId, BlockId>,
    returns: &[BlockId],
    mut candidates: Vec<BlockId>,
) -> Vec<BlockId> {
    let mut has_path = IdVec::<BlockId, _>::filled(false, predecessors.len());
    let mut claim = |root: &BlockId| {
        let (is_new, mut todo) = (!has_path[*root], vec![*root]);
        while let Some(block) = todo.pop() {
            if !std::mem::replace(&mut has_path[block], true) {
                todo.extend(&predecessors[block]);
            }
        }
        is_new
    };
    returns.iter().for_each(|block| _ = claim(block));
    candidates.retain(claim);
    candidates
}

impl Course for Backwards {
    fn steps(&self) -> usize {
        self.events.len()
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        let (Event::Endless(block) | Event::Found(block)) = self.events[step] else { return None };
        Some(Subject::Block(block))
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let mut frame = Frame::new("those that have an edge to the exit");
        frame.focus(self.subject(step));
        frame.sentence = match self.events[step] {
            Event::Started => {
                frame.witness_blocks(&self.returns);
                let exit = match &self.returns[..] {
                    [] => say!(names, "Here no block returns, so the exit has no edge yet."),
                    &[only] => say!(names, "The exit stands behind ", only, ", which returns."),
                    several => {
                        say!(names, several, " return, so one exit is imagined behind them all.")
                    }
                };
                say!(
                    names,
                    "One block post-dominates another if every path from the other to the exit passes through it: dominance, with the edges reversed. ",
                    exit,
                    left_out(names)
                )
            }
            Event::Endless(block) => say!(
                names,
                block,
                " lies in a cycle that nothing leaves. With no path to the exit, the definition would hold of any block at all, so it gets a pretended edge to the exit."
            ),
            Event::Found(block) => self.found(names, block, &mut frame),
            Event::Done => say!(
                names,
                "That is the post-dominator tree, with the exit as its root. A branch's immediate post-dominator is the first place at which its ways are sure to meet again, so a GPU can bring its lanes back together there."
            ),
        };
        let mut is_found = IdVec::<BlockId, _>::filled(false, names.function.graph.len());
        for &event in &self.events[..=step] {
            match event {
                Event::Started => self
                    .returns
                    .iter()
                    .for_each(|&it| frame.badge(Subject::Block(it), "exit".into())),
                Event::Endless(block) => frame.badge(Subject::Block(block), "exit".into()),
                Event::Found(block) => is_found[block] = true,
                Event::Done => {}
            }
        }
        let mut nodes = self.tree.preorder().to_vec();
        nodes.retain(|&node| block(node).is_none_or(|block| is_found[block]));
        let current = nodes.iter().position(|&it| {
            block(it).is_some_and(|it| Some(Subject::Block(it)) == self.subject(step))
        });
        frame.table(&["Post-dominator tree", "Immediate"], nodes.len(), current, &mut |index| {
            let Some(block) = block(nodes[index]) else {
                return Row::default().with(EXIT, false).with("–", false);
            };
            let parent = self.parent(block).map_or(EXIT.into(), |parent| names.block(parent));
            Row { depth: self.tree.depth(node(block)), ..Row::of_block(names, block) }
                .with(&parent, current == Some(index))
        });
        frame
    }
}
