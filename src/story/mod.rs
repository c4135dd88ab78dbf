//! A run as a sequence of steps: what was decided, what was known by then, and why.
//!
//! A strategy replays and narrates its own stages. The stages that strategies share are told here.

mod branch;
#[doc(hidden)]
mod event;
mod explain;
mod lines;
mod moment;
mod narrate;
mod record;
mod route;
mod subject;
mod versus;

#[doc(hidden)]
pub use event::Event;
#[doc(hidden)]
pub use explain::Explanation;
pub use moment::Moment;
#[doc(hidden)]
pub use versus::{Fate, Need};

use crate::analysis::Dominators;
use crate::ir::{BlockId, Function};
use crate::strategy::{
    Chart, Context, Irreducible, Names, Options, Recording, Strategy, Structure,
};
use crate::trace::{Stage, StageKind};
use std::ops::Range;

/// One function's results, and the steps that led to them. [`Story::moment`] gives the state between.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Story {
    /// The function as read.
    pub function: Function,
    /// The function in SSA form, unless it was read so.
    pub ssa: Option<Function>,
    /// The strategy that was asked for.
    pub strategy: Strategy,
    /// The repair that was asked for.
    pub irreducible: Irreducible,
    /// The result.
    pub structure: Structure,
    /// Those of the prepared graph.
    #[doc(hidden)]
    pub dominators: Dominators,
    /// The strategy's own view, as it is at the last step.
    #[doc(hidden)]
    pub chart: Chart,
    recording: Recording,
    /// One per step.
    events: Vec<Event>,
    /// For each of the method's stages, the step after its last.
    stage_ends: Vec<usize>,
}

impl Story {
    /// What it was recorded with, to do the same for another function.
    pub fn options(&self) -> Options {
        Options { irreducible: self.irreducible, ..self.strategy.into() }
    }

    /// The number of steps, which is 2 at least.
    pub fn step_count(&self) -> usize {
        self.events.len()
    }

    /// The step at which all is known.
    pub fn last_step(&self) -> usize {
        self.events.len() - 1
    }

    /// The stages that this run goes through. It leaves out those for what its input cannot hold.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.stage_ranges().filter(|(_, steps)| !steps.is_empty()).map(|(stage, _)| stage)
    }

    /// The stage that a step is in.
    pub fn stage_at(&self, step: usize) -> Stage {
        let found = self.stage_ranges().find(|(_, steps)| step < steps.end);
        found.map_or(Stage::Temporaries, |(stage, _)| stage)
    }

    /// This strategy's stage of the same name, or else its first that works on the same thing.
    pub fn nearest_stage(&self, stage: Stage) -> Stage {
        let method = self.structure.method;
        let alike = || method.stages().find(|own| own.kind() >= stage.kind());
        method.stage_named(stage.name()).or_else(alike).unwrap_or(Stage::Lower)
    }

    /// The steps of a stage, which for another strategy's are those of the [nearest](Self::nearest_stage).
    pub fn steps_of(&self, stage: Stage) -> Range<usize> {
        let stage = self.nearest_stage(stage);
        self.stage_ranges()
            .find(|(own, _)| *own == stage)
            .map(|(_, steps)| steps)
            .unwrap_or_default()
    }

    /// Whether a step changes nothing, so that a reader may skip it.
    pub fn is_quiet(&self, step: usize) -> bool {
        match self.events[step] {
            Event::Idle => true,
            Event::Own(index) => self.recording.ask(|steps| steps.is_quiet(index as usize)),
            _ => false,
        }
    }

    fn stage_ranges(&self) -> impl Iterator<Item = (Stage, Range<usize>)> {
        let starts = [0].into_iter().chain(self.stage_ends.iter().copied());
        let ranges = starts.zip(&self.stage_ends).map(|(start, &end)| start..end);
        self.structure.method.stages().zip(ranges)
    }
}

#[doc(hidden)]
impl Story {
    /// One per step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The first step of the first stage that works on something.
    pub fn first_step_on(&self, kind: StageKind) -> usize {
        let found = self.stage_ranges().find(|(stage, _)| stage.kind() >= kind);
        found.map_or(self.last_step(), |(_, steps)| steps.start)
    }

    pub fn names(&self) -> Names<'_> {
        Names { function: &self.function, structure: &self.structure }
    }

    /// The names in SSA form, which the value passes speak of.
    pub fn ssa_names(&self) -> Names<'_> {
        Names { function: self.ssa.as_ref().unwrap_or(&self.function), ..self.names() }
    }

    /// The same run with the SSA form as its function, so that its rows show the value passes.
    pub fn in_ssa(&self) -> Option<Self> {
        let function = self.ssa.clone()?;
        Some(Self { function, ssa: None, ..self.clone() })
    }

    /// The input's blocks that no path reaches.
    pub fn unreachable(&self) -> impl Iterator<Item = BlockId> {
        self.function.graph.blocks().filter(|&block| !self.structure.loops.reaches(block))
    }

    fn context(&self) -> Context<'_> {
        let Self { structure, dominators, chart, .. } = self;
        Context { names: self.names(), structure, dominators, chart }
    }
}
