//! The state at one step, rebuilt from the events up to it in time linear in the function's size.

use super::{Event, Story};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Id, IdVec, ValueId};
use crate::program::{Crossings, Label, Op, Program, StatementId};
use crate::strategy::{ChartState, Edit, Frame, Interval, Shown};
use crate::trace::{Sentence, Stage, StageKind, Subject};
use crate::transform::prepare::{Change, Origin};

/// What is known once a step is done.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The step's number, from 0.
    pub step: usize,
    /// What was decided, and why.
    pub sentence: Sentence,
    /// What the step is about, the main subject first.
    pub focus: Vec<Subject>,
    /// What its reason rests on, such as a loop's blocks or a block's incoming edges.
    pub witnesses: Vec<Subject>,
    /// The program, once there is one. While it is being written, not all of it [is shown](Self::shows).
    pub program: Option<Program>,
    #[doc(hidden)]
    pub event: Event,
    #[doc(hidden)]
    pub chart: ChartState,
    /// What the step changes in the program, if that is worth showing side by side.
    #[doc(hidden)]
    pub edit: Option<Edit>,
    /// The launchers and trampolines that are marked so far.
    #[doc(hidden)]
    pub crossings: Crossings,
    /// The undominated values so far.
    pub(crate) moved: Vec<ValueId>,
    stage: Stage,
    shown: Shown,
    /// The blocks whose ladder, dispatcher or new latch is made.
    is_prepared: IdVec<BlockId, bool>,
    /// The number of blocks of the input, with the copies made so far.
    copies_end: usize,
    has_dominator: IdVec<BlockId, bool>,
    has_loop: IdVec<LoopId, bool>,
}

impl Story {
    /// The state after `step`, or after the last one if it is past the end.
    pub fn moment(&self, step: usize) -> Moment {
        let step = step.min(self.last_step());
        let (structure, stage) = (&self.structure, self.stage_at(step));
        let blocks = structure.prepared.graph.len();
        // What a strategy has no stage for is shown as soon as the graph is prepared.
        let is_given = |skipped| {
            stage.kind() > StageKind::Input && structure.method.stages().all(|own| own != skipped)
        };
        let mut is_prepared = IdVec::filled(false, blocks);
        let mut has_dominator = IdVec::filled(is_given(Stage::Dominators), blocks);
        let mut has_loop = IdVec::filled(is_given(Stage::Loops), structure.loops.len());
        let (mut own, mut trampolines, mut launchers, mut moved) = (0, 0, 0, Vec::new());
        let mut copies_end = self.function.graph.len();
        for &event in &self.events[..=step] {
            match event {
                Event::Prepared(
                    Change::Ladder { switch: block }
                    | Change::Dispatcher { header: block }
                    | Change::MergedLatches { latch: block },
                ) => is_prepared[block] = true,
                Event::Prepared(Change::Split { first, count, .. }) => {
                    copies_end = first.index() + count as usize;
                }
                Event::Dominator(block) => has_dominator[block] = true,
                Event::BackEdge(edge) => {
                    structure.loops.headed_by(edge.to).inspect(|&id| has_loop[id] = true);
                }
                Event::Own(_) => own += 1,
                Event::Trampoline(_) => trampolines += 1,
                Event::Launcher(_) => launchers += 1,
                Event::Undominated(found) => moved.push(found.value),
                _ => {}
            }
        }
        let frame = match stage {
            Stage::Own(..) => self.recording.ask(|steps| steps.replay(self.context(), own)),
            _ if stage.kind() < StageKind::Planning => {
                Frame::planning(ChartState::empty(&self.chart))
            }
            _ => Frame::of(self.context(), structure.labelled.clone()),
        };
        let (sentence, mut witnesses) = self.narrate(step, &frame);
        if let (Some(edit), Some(program)) = (&frame.edit, &frame.program) {
            witnesses.extend(still_there(&edit.touched, program));
        }
        Moment {
            step,
            sentence,
            focus: self.subjects(step),
            witnesses,
            program: frame.program,
            event: self.events[step],
            chart: frame.chart,
            edit: frame.edit,
            crossings: structure.crossings.first(trampolines, launchers),
            moved,
            stage,
            shown: frame.shown,
            is_prepared,
            copies_end,
            has_dominator,
            has_loop,
        }
    }
}

fn still_there(statements: &[StatementId], program: &Program) -> impl Iterator<Item = Subject> {
    let positions = statements.iter().filter_map(|&statement| program.position(statement));
    let positions = positions.filter(|&at| !matches!(program.ops[at], Op::Else | Op::End));
    positions.map(|at| Subject::of_op(program, at))
}

impl Moment {
    /// The stage that the step is in.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Whether a statement of the [program](Self::program) has been written yet.
    pub fn shows(&self, statement: StatementId) -> bool {
        self.shown.as_ref().is_none_or(|is_shown| is_shown[statement])
    }
}

#[doc(hidden)]
impl Moment {
    /// Whether a block of the prepared graph exists yet.
    pub fn has_block(&self, story: &Story, block: BlockId) -> bool {
        let prepared = &story.structure.prepared;
        let cause = match prepared.origins[block] {
            Origin::Rung { switch, .. } => switch,
            Origin::Dispatch { header, .. } => header,
            Origin::Store { .. } => prepared.dispatcher_after(block),
            Origin::Input | Origin::Latch { .. } => block,
        };
        if prepared.is_invented(block) {
            self.is_prepared[cause]
        } else {
            block.index() < self.copies_end
        }
    }

    /// Whether a block has its place in the dominator tree yet.
    pub fn has_dominator(&self, block: BlockId) -> bool {
        self.has_dominator[block]
    }

    /// Whether a natural loop has been found yet.
    pub fn has_loop(&self, id: LoopId) -> bool {
        self.has_loop[id]
    }

    /// An interval as far as it has grown, if it exists yet.
    pub fn interval(&self, story: &Story, label: Label) -> Option<Interval> {
        self.chart.begins[label].map(|begin| Interval { begin, ..story.chart.intervals[label] })
    }

    /// Whether the program can be shown lowered yet.
    pub fn can_lower(&self, story: &Story) -> bool {
        self.step + 1 >= story.steps_of(Stage::Lower).start
    }
}
