//! The words for dominators, loops, the order and intervals.

use super::Narration;
use crate::analysis::{LoopId, Service};
use crate::ir::{BlockId, Edge};
use crate::steps::sentence::{code, say};
use crate::steps::{Story, Subject};
use crate::structure::Structure;

impl Story {
    pub(in crate::steps) fn dominator(&self, block: BlockId) -> Narration {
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
        let mut edges = self.edges_to(block);
        edges.retain(|&edge| !loops.is_back_edge(edge));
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

    pub(in crate::steps) fn back_edge(&self, natural: LoopId) -> Narration {
        let (names, edge) = (self.names(), self.structure.back_edge(natural));
        let mut blocks = self.structure.loops.blocks(natural).to_vec();
        blocks.sort_by_key(|&block| self.structure.order.position(block));
        let sentence = if edge.from == edge.to {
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
                " is a back edge. Its loop is the header and all that reach the latch without passing it: ",
                &blocks[..],
                "."
            )
        };
        (sentence, blocks.into_iter().map(Subject::Block).collect())
    }

    pub(super) fn placed(&self, block: BlockId) -> Narration {
        let Structure { prepared, loops, order, .. } = &self.structure;
        let (names, position) = (self.names(), order.position(block));
        let ready = order.ready(&prepared.graph, position as usize);
        let later =
            &ready[ready.iter().position(|&other| other == block).map_or(0, |index| index + 1)..];
        let reason = match loops.around(block) {
            _ if position == 0 => say!(names, "it is the entry"),
            Some(open) if !later.is_empty() => say!(
                names,
                later,
                " became ready later, but must wait until the loop of ",
                loops[open].header,
                " is complete"
            ),
            _ if ready.len() == 1 => {
                say!(names, "it is the only ready block, with all its forward predecessors placed")
            }
            _ => say!(names, "of the ready blocks ", &ready[..], " it arrived last"),
        };
        let opens = loops.headed_by(block).map(|_| " It opens a loop.");
        let closed = loops
            .innermost(block)
            .filter(|&id| order.position(loops[id].header) + loops[id].size == position + 1);
        let closes =
            closed.map(|id| say!(names, " That completes the loop of ", loops[id].header, "."));
        let sentence =
            say!(names, block, " takes position ", position, ": ", reason, ".", opens, closes);
        (sentence, ready.into_iter().map(Subject::Block).collect())
    }

    pub(super) fn natural_interval(&self, natural: LoopId) -> Narration {
        let Structure { loops, order, intervals, .. } = &self.structure;
        let (names, id) = (self.names(), intervals.of_loop(natural));
        let (interval, header) = (intervals[id], loops[natural].header);
        let after =
            order.at(interval.end).map_or(say!(names, "the end"), |block| say!(names, block));
        let sentence = say!(
            names,
            "The loop of ",
            header,
            format!(
                " gives the natural interval [{}, {}), which is ",
                interval.begin, interval.end
            ),
            id,
            ": ",
            code("continue"),
            " goes to ",
            header,
            " and ",
            code("break"),
            " to ",
            after,
            "."
        );
        (sentence, loops.blocks(natural).iter().copied().map(Subject::Block).collect())
    }

    pub(super) fn skip(&self, edge: Edge, service: Service) -> Narration {
        let Structure { order, intervals, .. } = &self.structure;
        let (names, id) = (self.names(), self.interval_for(edge));
        let (source, end) = (order.position(edge.from), order.position(edge.to));
        let skipped = &order.blocks()[source as usize + 1..end as usize];
        let need = say!(
            names,
            edge,
            " skips ",
            skipped,
            ", so it must break out of a loop that ends at ",
            edge.to,
            ". "
        );
        let (begin, outcome) = match service {
            Service::Served => {
                return (say!(names, need, "There is one around it already."), Vec::new());
            }
            Service::Created { begin } => {
                (begin, say!(names, "None holds it, so synthetic ", id, " is created as "))
            }
            Service::Grown { begin } => {
                (begin, say!(names, "Synthetic ", id, " does, and grows to "))
            }
        };
        let cut = intervals
            .iter()
            .find(|(_, other)| other.begin == begin && other.end < end)
            .filter(|_| begin < source);
        let reason = cut.map(|(inner, _)| say!(names, ", starting early to hold all of ", inner));
        let sentence = say!(names, need, outcome, format!("[{begin}, {end})"), reason, ".");
        (sentence, cut.map(|(inner, _)| Subject::Loop(inner)).into_iter().collect())
    }
}
