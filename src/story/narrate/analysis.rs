//! The words for dominators and loops.

use crate::ir::{BlockId, Edge};
use crate::story::Story;
use crate::trace::sentence::say;
use crate::trace::{Narration, Subject};

impl Story {
    pub(super) fn dominator(&self, block: BlockId) -> Narration {
        let (names, loops) = (self.names(), &self.structure.loops);
        let Some(parent) = self.dominators.parent(block) else {
            let sentence = say!(
                names,
                "A block dominates another when every path to that one passes through it. All paths start at ",
                block,
                ", so it dominates every block and is the root of the tree."
            );
            return (sentence, Vec::new());
        };
        let edges = self.structure.forward_edges_to(block);
        let sources: Vec<_> = edges.iter().map(|edge| edge.from).collect();
        let first = if loops.headed_by(block).is_some() {
            " is first reached from "
        } else {
            " is reached from "
        };
        let sentence = if sources.len() == 1 {
            say!(names, block, first, parent, " alone, so that is its immediate dominator.")
        } else {
            say!(
                names,
                block,
                first,
                &sources[..],
                ". The last block that all those paths share is ",
                parent,
                ", so that is its immediate dominator."
            )
        };
        (
            sentence,
            edges
                .into_iter()
                .map(Subject::Edge)
                .chain(sources.into_iter().map(Subject::Block))
                .collect(),
        )
    }

    pub(super) fn back_edge(&self, edge: Edge) -> Narration {
        let (names, loops) = (self.names(), &self.structure.loops);
        let natural = loops.headed_by(edge.to).expect("a back edge leads to a header");
        let latch =
            if loops.latches(natural).len() > 1 { "any of its latches" } else { "the latch" };
        let mut blocks = loops.blocks(natural).to_vec();
        blocks.sort_by_key(|&block| self.chart.order.position(block));
        let sentence = if blocks.len() == 1 {
            say!(
                names,
                "Every block dominates itself, so ",
                edge,
                " is a back edge, and its loop is that block alone."
            )
        } else {
            say!(
                names,
                edge.to,
                " dominates ",
                edge.from,
                ", so ",
                edge,
                format!(
                    " is a back edge. Its loop is the header and all that reach {latch} without passing it: "
                ),
                &blocks[..],
                "."
            )
        };
        let line =
            self.structure.label_of(natural).and_then(|it| names.source_line(Subject::Label(it)));
        let place =
            line.map(|line| format!(" It is the loop on {}.", self.function.describe_line(line)));
        (say!(names, sentence, place), blocks.into_iter().map(Subject::Block).collect())
    }
}
