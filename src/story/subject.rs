//! What each step is about.

use super::{Event, Story};
use crate::ir::{Edge, Graph, Id};
use crate::trace::Subject;
use crate::transform::prepare::Change;

#[doc(hidden)]
impl Story {
    /// The main subject comes first. It replays nothing, so any step is cheap.
    pub fn subjects(&self, step: usize) -> Vec<Subject> {
        use Subject::Block;
        let (structure, values) = (&self.structure, &self.ssa_names().function.values);
        match self.events[step] {
            Event::Idle | Event::Read | Event::Deferred { .. } | Event::Lowered => Vec::new(),
            Event::Split { copy, .. } | Event::Offsets { copy } => {
                vec![Block(self.function.aggregates.copies[copy].block)]
            }
            Event::Phi { value } => vec![Block(values.definitions[value].block)],
            Event::Hazard(hazard) => self.hazard_subjects(hazard),
            Event::Prepared(Change::Split { header, first, .. }) => {
                vec![Block(first), Block(header)]
            }
            Event::Prepared(Change::SplittingStopped) => Vec::new(),
            Event::Prepared(Change::Unreachable) => self.unreachable().map(Block).collect(),
            Event::Prepared(
                Change::Ladder { switch: block }
                | Change::Dispatcher { header: block }
                | Change::MergedLatches { latch: block },
            ) => vec![Block(block)],
            Event::Dominator(block) => {
                [block].into_iter().chain(self.dominators.parent(block)).map(Block).collect()
            }
            Event::BackEdge(edge) => {
                let label =
                    structure.loops.headed_by(edge.to).and_then(|id| structure.label_of(id));
                let own = [Subject::Edge(edge)].into_iter().chain(label.map(Subject::Label));
                own.chain([Block(edge.to), Block(edge.from)]).collect()
            }
            Event::Own(index) => {
                self.recording.ask(|steps| steps.subjects(self.context(), index as usize))
            }
            Event::Trampoline(trampoline) => {
                let own = [Subject::Trampoline, Subject::Label].map(|of| of(trampoline.crossed));
                let jump = Subject::all_of_op(&structure.labelled, trampoline.jump as usize);
                own.into_iter().chain(jump.into_iter().take(2)).collect()
            }
            Event::Launcher(launcher) => {
                match &Subject::all_of_op(&structure.labelled, launcher.jump as usize)[..] {
                    &[end] => vec![end, Subject::Label(launcher.innermost)],
                    jump => jump.to_vec(),
                }
            }
            Event::Undominated(found) => {
                vec![Block(values.definitions[found.value].block), Block(found.user.block())]
            }
        }
    }

    /// Whether a step is about a subject. A step about an edge touches both its ends.
    pub fn touches(&self, step: usize, subject: Subject) -> bool {
        self.subjects(step).into_iter().any(|own| match (own, subject) {
            (Subject::Edge(edge), Subject::Block(block)) => edge.from == block || edge.to == block,
            _ => own == subject,
        })
    }

    /// Whether a subject, which may come from a link or another run, is one of this run.
    pub fn has(&self, subject: Subject) -> bool {
        let prepared = &self.structure.prepared.graph;
        let has_edge = |graph: &Graph, edge: Edge| {
            edge.from.index() < graph.len() && graph.targets(edge.from).contains(&edge.to)
        };
        match subject {
            Subject::Block(block) => block.index() < prepared.len(),
            Subject::Edge(edge) => has_edge(prepared, edge) || has_edge(&self.function.graph, edge),
            Subject::Label(label) => label.index() < self.chart.intervals.len(),
            Subject::Trampoline(label) => self.structure.crossings.has_trampoline(label),
            Subject::Statement(id) => {
                id.index() < self.recording.ask(|steps| steps.statement_count())
            }
        }
    }
}
