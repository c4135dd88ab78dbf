//! Dominators straight from the definition: a block dominates those that are lost without it.

use super::depth_first::reverse_postorder;
use super::frame::{in_full, left_out, listed};
use super::{Course, Frame, Row};
use crate::analysis::Paths;
use crate::ir::{BlockId, Graph, IdVec};
use crate::strategy::Names;
use crate::trace::Subject;
use crate::trace::sentence::say;

#[derive(Clone, Copy)]
enum Event {
    Started,
    Removed(BlockId),
    /// Of the block's dominators, the nearest is picked.
    Nearest(BlockId),
    Done,
}

pub struct Removals {
    /// In this order a block's dominators come before it, the nearest last.
    order: Vec<BlockId>,
    events: Vec<Event>,
}

impl Removals {
    pub fn record(graph: &Graph) -> Self {
        let order = reverse_postorder(graph);
        let mut events = vec![Event::Started];
        events.extend(order.iter().copied().map(Event::Removed));
        events.extend(order[1..].iter().copied().map(Event::Nearest));
        events.push(Event::Done);
        Self { order, events }
    }

    /// The reachable blocks that no path reaches without `removed`, which is the first.
    fn lost_without(&self, graph: &Graph, removed: BlockId) -> Vec<BlockId> {
        let paths = Paths::from(graph, BlockId::ENTRY, Some(removed));
        self.order.iter().copied().filter(|&block| !paths.reaches(block)).collect()
    }
}

impl Course for Removals {
    fn steps(&self) -> usize {
        self.events.len()
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        let (Event::Removed(block) | Event::Nearest(block)) = self.events[step] else {
            return None;
        };
        Some(Subject::Block(block))
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let (graph, event) = (&names.function.graph, self.events[step]);
        let mut frame = Frame::new("");
        let mut dominators = IdVec::<BlockId, Vec<BlockId>>::filled(Vec::new(), graph.len());
        let (mut nearest, mut lost) = (IdVec::filled(None, graph.len()), Vec::new());
        for &event in &self.events[..=step] {
            lost.clear();
            match event {
                Event::Removed(removed) => {
                    lost = self.lost_without(graph, removed);
                    lost.iter().for_each(|&block| dominators[block].push(removed));
                }
                Event::Nearest(block) => {
                    nearest[block] = dominators[block].iter().nth_back(1).copied()
                }
                Event::Started | Event::Done => {}
            }
        }
        frame.focus(self.subject(step));
        frame.sentence = match event {
            Event::Started => say!(
                names,
                "One block dominates another if every path from the entry to the other passes through it. So there is a plain test: take a block out of the graph, and see which blocks can no longer be reached.",
                left_out(names)
            ),
            Event::Removed(block) => {
                frame.witness_blocks(&lost[1..]);
                frame.badge(Subject::Block(block), "out".into());
                lost[1..].iter().for_each(|&it| frame.badge(Subject::Block(it), "lost".into()));
                match &lost[1..] {
                    _ if block == BlockId::ENTRY => say!(
                        names,
                        "Every path starts at ",
                        block,
                        ". Without it nothing can be reached, so it dominates every block, itself included."
                    ),
                    [] => say!(
                        names,
                        "Without ",
                        block,
                        ", every other block can still be reached. So it dominates only itself."
                    ),
                    others => say!(
                        names,
                        "Without ",
                        block,
                        ", no path from the entry reaches ",
                        in_full(others),
                        ". So it dominates ",
                        if others.len() == 1 { "that block" } else { "those blocks" },
                        ", and itself."
                    ),
                }
            }
            Event::Nearest(block) => {
                let others = &dominators[block][..dominators[block].len() - 1];
                frame.witness_blocks(others);
                let which = match others {
                    [_] => say!(names, " alone. So that"),
                    _ => say!(
                        names,
                        ". Every path meets them in that order, so the last, ",
                        nearest[block],
                        ","
                    ),
                };
                say!(
                    names,
                    "Apart from itself, ",
                    block,
                    " is dominated by ",
                    in_full(others),
                    which,
                    " is its immediate dominator."
                )
            }
            Event::Done => say!(
                names,
                "Hang each block under its immediate dominator, and you have the dominator tree: a block's dominators are then itself and all above it. This took one search of the graph per block, so compilers use faster methods."
            ),
        };
        let current =
            self.order.iter().position(|&it| Some(Subject::Block(it)) == self.subject(step));
        frame.table(
            &["Block", "Dominated by", "Immediate"],
            self.order.len(),
            current,
            &mut |index| {
                let block = self.order[index];
                let found =
                    if step == 0 { String::new() } else { listed(names, &dominators[block]) };
                Row::of_block(names, block).with(&found, lost.contains(&block)).with(
                    &nearest[block].map(|it| names.block(it)).unwrap_or_default(),
                    current == Some(index),
                )
            },
        );
        frame
    }
}
