//! The words for the order and the intervals.

use super::Narrator;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};
use crate::strategy::vkd3d::intervals::{Service, serving};
use crate::strategy::{Chart, Structure};
use crate::trace::sentence::{code, say};
use crate::trace::{Narration, Subject};

impl Narrator<'_> {
    pub(super) fn placed(&self, block: BlockId) -> Narration {
        let (Structure { prepared, loops, .. }, order) =
            (self.run.structure, &self.run.chart.order);
        let (names, position) = (self.run.names, order.position(block));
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
        let (loops, Chart { order, intervals }) = (&self.run.structure.loops, self.run.chart);
        let (names, id) = (
            self.run.names,
            self.run.structure.label_of(natural).expect("each loop has an interval"),
        );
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
        let Chart { order, intervals } = self.run.chart;
        let (names, id) = (self.run.names, serving(self.run.chart, edge));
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
        (sentence, cut.map(|(inner, _)| Subject::Label(inner)).into_iter().collect())
    }
}
