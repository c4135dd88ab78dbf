//! The wave operations whose lanes change, out of all those whose lanes the graph leaves open.

use super::{Finding, Kind, Severity};
use crate::analysis::{LoopId, Loops};
use crate::debug::waves::{
    Ambiguity, Operation, OperationKind, Reason, ambiguities, is_declared, is_vote, operations,
    ways_out,
};
use crate::ir::{BlockId, Function, IdVec};
use crate::story::{Event, Story};
use crate::strategy::Strategy;
use crate::trace::sentence::{Code, say};
use crate::trace::{Sentence, Subject};
use std::ops::Deref;

/// Only a loop of the program can change lanes, and only a function with text has operations.
pub(super) fn may_change(function: &Function, strategy: Strategy) -> bool {
    let has_text = !function.instructions.items().is_empty()
        || function.blocks.values().iter().any(|block| block.condition.is_some());
    let has_cycle = |loops: Loops| !loops.is_empty() || !loops.is_reducible();
    has_text && (strategy == Strategy::BohmJacopini || has_cycle(Loops::find(&function.graph)))
}

/// One for each loop and reason, at the first operation that it concerns.
pub(super) fn find(function: &Function, story: &impl Deref<Target = Story>) -> Vec<Finding> {
    let operations = operations(function, &Vec::from_iter(function.graph.blocks()));
    if operations.is_empty() {
        return Vec::new();
    }
    let (lanes, ambiguities) = (Lanes::new(story, &operations), ambiguities(story));
    let concerned = operations.iter().filter_map(|operation| {
        let ambiguity = ambiguities[operation.block]?;
        Some((ambiguity, lanes.severity(operation, ambiguity)?, operation))
    });
    let mut concerned: Vec<_> = concerned.collect();
    concerned.sort_by_key(|&(ambiguity, severity, _)| (ambiguity, severity));
    let groups = concerned.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let findings = groups.map(|group| {
        let operations: Vec<_> = group.iter().map(|&(.., operation)| operation).collect();
        lanes.finding(group[0].0, group[0].1, &operations)
    });
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|finding| finding.block);
    findings
}

struct Lanes<'a> {
    story: &'a Story,
    picks_lanes: IdVec<BlockId, bool>,
    /// The step that finds each loop.
    steps: IdVec<LoopId, Option<usize>>,
    is_side_exit: IdVec<BlockId, bool>,
    /// The loop that all lanes have left at once, if a block lies behind such an exit.
    left_at_once: IdVec<BlockId, Option<LoopId>>,
}

impl<'a> Lanes<'a> {
    fn new(story: &'a Story, operations: &[Operation]) -> Self {
        let loops = &story.structure.loops;
        let mut steps = IdVec::filled(None, loops.len());
        for (step, event) in story.events().iter().enumerate() {
            if let Event::BackEdge(edge) = event {
                loops.headed_by(edge.to).inspect(|&id| steps[id] = Some(step));
            }
        }
        let is_side_exit =
            ways_out(story).values().iter().map(|way| way.is_some_and(|way| way.1)).collect();
        let picks_lanes = picks_lanes(&story.function, operations);
        Self { story, picks_lanes, steps, is_side_exit, left_at_once: left_at_once(story) }
    }

    /// None if the lanes cannot change, or if nothing suggests that the other reading is meant.
    fn severity(&self, operation: &Operation, ambiguity: Ambiguity) -> Option<Severity> {
        let (block, is_wave) = (operation.block, operation.kind == OperationKind::Wave);
        let natural = self.story.structure.loop_of(ambiguity.label);
        // What follows a loop's main exit was written after the loop, unless a wave operation
        // picks the lanes that leave, as in a waterfall.
        let was_inside = || {
            let exit = self.story.dominators.parent(block);
            let is_picked = exit.and_then(|exit| self.picks_lanes.get(exit)) == Some(&true);
            self.is_side_exit[block] || is_picked
        };
        match ambiguity.reason {
            Reason::MovedOut | Reason::OnTheWayOut | Reason::KeptIn
                if self.left_at_once[block] == natural =>
            {
                None
            }
            Reason::MovedOut if is_wave => Some(Severity::Warning),
            // A derivative is defined only if its quad leaves the loop together, and then it has
            // the same neighbours in both places.
            Reason::MovedOut => Some(Severity::Note),
            Reason::OnTheWayOut => (is_wave && was_inside()).then_some(Severity::Warning),
            Reason::KeptIn => {
                let is_known = natural.is_some_and(|natural| is_declared(self.story, natural));
                (is_known || !was_inside()).then_some(Severity::Warning)
            }
            Reason::HeldIn => is_wave.then_some(Severity::Note),
            Reason::SharedHeader | Reason::SeveralEntries | Reason::Scattered => {
                Some(Severity::Warning)
            }
        }
    }

    fn finding(&self, ambiguity: Ambiguity, severity: Severity, all: &[&Operation]) -> Finding {
        let (story, first) = (self.story, all[0]);
        let sentence = tell(story, ambiguity, all);
        let mut finding =
            Finding::new(Kind::Wave, severity, sentence).at(&story.function, first.block);
        finding.subjects.extend(all.iter().map(|operation| Subject::Block(operation.block)));
        finding.subjects.dedup();
        finding.subjects.push(Subject::Label(ambiguity.label));
        let step = story.structure.loop_of(ambiguity.label).and_then(|natural| self.steps[natural]);
        Finding { span: Some(first.span), step, ..finding }
    }
}

/// Whether each block's branch depends on a wave operation of the same round.
fn picks_lanes(function: &Function, operations: &[Operation]) -> IdVec<BlockId, bool> {
    let values = &function.values;
    let mut depends = IdVec::filled(false, values.definitions.len());
    let mut picks = IdVec::filled(false, function.graph.len());
    for operation in operations.iter().filter(|it| it.kind == OperationKind::Wave) {
        values.defined_in(operation.text).for_each(|value| depends[value] = true);
        picks[operation.block] |=
            function.blocks[operation.block].condition == Some(operation.text);
    }
    for (value, home) in values.definitions.iter() {
        let text = function.instructions[home.block][home.instruction as usize].text;
        depends[value] |= values.uses_in(text).iter().any(|used| depends[used.value]);
    }
    for (id, block) in function.blocks.iter() {
        let tested = block.condition.map_or(&[][..], |text| values.uses_in(text));
        picks[id] |= tested.iter().any(|used| depends[used.value]);
    }
    picks
}

/// A vote of the whole wave that every round passes sends all lanes out in the same round.
fn left_at_once(story: &Story) -> IdVec<BlockId, Option<LoopId>> {
    let (graph, loops) = (&story.structure.prepared.graph, &story.structure.loops);
    let (dominators, predecessors) = (&story.dominators, graph.predecessors());
    let mut left = IdVec::filled(None, graph.len());
    for &block in dominators.preorder() {
        let Some(parent) = dominators.parent(block) else { continue };
        let is_exit = |&id: &LoopId| !loops.holds(id, block);
        let is_unanimous = |&id: &LoopId| {
            predecessors[block] == [parent]
                && loops.latches(id).iter().all(|&latch| dominators.dominates(parent, latch))
                && is_vote(&story.function, parent)
        };
        left[block] = match loops.innermost(parent).filter(is_exit) {
            Some(id) => Some(id).filter(is_unanimous),
            None => left[parent],
        };
    }
    left
}

fn tell(story: &Story, ambiguity: Ambiguity, operations: &[&Operation]) -> Sentence {
    let (names, id) = (story.names(), ambiguity.label);
    let mut called: Vec<_> = operations.iter().map(|operation| &*operation.name).collect();
    called.sort_unstable();
    called.dedup();
    let called: Vec<_> = called.into_iter().map(Code).collect();
    let (verb, it) = if called.len() == 1 { ("s", "it") } else { ("", "them") };
    let (before, after) = match ambiguity.reason {
        Reason::MovedOut => (
            format!(" move{verb} out of "),
            format!(", so the lanes of a wave that left in different rounds run {it} together."),
        ),
        Reason::OnTheWayOut => (
            format!(" end{verb} up after "),
            format!(
                ", so a wave runs {it} once, though code before a break gives the same graph and \
                 runs once per round."
            ),
        ),
        Reason::HeldIn => (
            format!(" belong{verb} to "),
            " only by an edge that DXC adds and no lane of a wave takes.".into(),
        ),
        Reason::SharedHeader => (
            format!(" lie{verb} in "),
            ", whose several back edges may be nested loops that group a wave's lanes otherwise."
                .into(),
        ),
        Reason::KeptIn => (
            format!(" end{verb} up inside "),
            format!(", so the lanes of a wave that leave in different rounds run {it} apart."),
        ),
        Reason::Scattered => (
            format!(" lie{verb} in "),
            format!(
                ", which runs one block per round, so only the lanes of a wave whose paths are \
                 equally long run {it} together."
            ),
        ),
        Reason::SeveralEntries => (
            format!(" lie{verb} in "),
            ", which has several entries, so the graph does not say where a wave's lanes meet."
                .into(),
        ),
    };
    say!(names, &called[..], before, id, after)
}
