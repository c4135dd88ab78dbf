//! What a strategy has to provide.

use super::{Chart, ChartState, Names, Options, Strategy, Structure};
use crate::analysis::{Dominators, Loops};
use crate::ir::{Graph, IdVec};
use crate::program::{Label, Program, StatementId};
use crate::trace::{Narration, Observer, Stage, Subject};
use crate::transform::prepare::Prepared;

/// A strategy. A value of the type is what one run keeps, besides its events, to replay them.
pub(crate) trait Method: Sized {
    /// One decision. It holds only what was decided, as its reason is derived when it is shown.
    type Event: Copy;

    const ABOUT: About;

    /// Structurizes any graph that has an entry, and reports each decision as it is made. It
    /// begins with [`Options::start`].
    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Self::Event>,
    ) -> Result<(Draft, Self), Deferral>;

    /// One of its own stages. Events must meet those in the order of [`About::stages`].
    fn stage(event: Self::Event) -> Stage;

    /// Whether the step changes nothing, so that a reader may skip it.
    fn is_quiet(_: Self::Event) -> bool {
        false
    }

    /// Why one of its stages has no step. `None` gives the usual words.
    fn idle(stage: Stage) -> Option<&'static str>;

    /// Its own view, once that is complete.
    fn chart(&self, structure: &Structure) -> Chart {
        Chart::of(&structure.labelled, structure.prepared.graph.len())
    }

    /// The number of statement ids given out, those of statements that were dropped included.
    fn statement_count(&self) -> usize;

    /// What a step is about, the main subject first. It must be cheap, as all steps are searched.
    fn subjects(&self, run: Context, event: Self::Event) -> Vec<Subject>;

    /// The state once the first `done` of the run's events have happened.
    fn replay(&self, run: Context, events: &[Self::Event], done: usize) -> Frame;

    /// The words for the last event of those that `frame` has replayed.
    fn narrate(&self, run: Context, event: Self::Event, frame: &Frame) -> Narration;

    /// Why a label or a statement exists, if there is more to say than the program shows.
    fn explain(&self, run: Context, events: &[Self::Event], subject: Subject) -> Option<Narration>;
}

pub(crate) struct About {
    pub name: &'static str,
    pub summary: &'static str,
    /// Its own and the shared ones that it uses, from `Prepare` to `Launchers`.
    pub stages: &'static [Stage],
}

/// A strategy's result, before it is lowered.
pub(crate) struct Draft {
    pub prepared: Prepared,
    /// Those of the prepared graph.
    pub loops: Loops,
    /// It has each reachable block of the prepared graph once.
    pub program: Program,
}

/// The strategy's own program has this much overhead, and another's has less.
pub(crate) struct Deferral {
    pub to: Strategy,
    pub overhead: usize,
}

/// The results of a run, for its words.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub names: Names<'a>,
    pub structure: &'a Structure,
    /// Those of the prepared graph.
    pub dominators: &'a Dominators,
    pub chart: &'a Chart,
}

/// Which statements are written so far. `None` if all are.
pub(crate) type Shown = Option<IdVec<StatementId, bool>>;

/// A strategy's state between two steps.
pub(crate) struct Frame {
    pub chart: ChartState,
    /// It is whole and right at every step, though only a part of it may be `shown`.
    pub program: Option<Program>,
    pub shown: Shown,
    /// What the last event changed in the program, if that is worth showing side by side.
    pub edit: Option<Edit>,
}

/// A change to a program.
#[derive(Clone, Debug)]
pub struct Edit {
    /// The program without the change.
    pub before: Program,
    /// The statements that it adds, removes, moves or depends on.
    pub touched: Vec<StatementId>,
    /// Others that an excerpt must reach.
    pub context: Vec<StatementId>,
    /// The label whose number of jumps matters to it.
    pub label: Option<Label>,
}

impl Frame {
    /// With no program yet.
    pub fn planning(chart: ChartState) -> Self {
        Self { chart, program: None, shown: None, edit: None }
    }

    /// With the chart complete.
    pub fn of(run: Context, program: Program) -> Self {
        Self { program: Some(program), ..Self::planning(ChartState::complete(run.chart)) }
    }
}

/// A [`Method`] with its events, which are asked for by number.
pub(crate) trait Steps {
    fn count(&self) -> usize;
    fn stage(&self, event: usize) -> Stage;
    fn is_quiet(&self, event: usize) -> bool;
    fn idle(&self, stage: Stage) -> Option<&'static str>;
    fn chart(&self, structure: &Structure) -> Chart;
    fn statement_count(&self) -> usize;
    fn subjects(&self, run: Context, event: usize) -> Vec<Subject>;
    fn replay(&self, run: Context, done: usize) -> Frame;
    fn narrate(&self, run: Context, event: usize, frame: &Frame) -> Narration;
    fn explain(&self, run: Context, subject: Subject) -> Option<Narration>;
}

impl<M: Method> Steps for (&M, &[M::Event]) {
    fn count(&self) -> usize {
        self.1.len()
    }

    fn stage(&self, event: usize) -> Stage {
        M::stage(self.1[event])
    }

    fn is_quiet(&self, event: usize) -> bool {
        M::is_quiet(self.1[event])
    }

    fn idle(&self, stage: Stage) -> Option<&'static str> {
        M::idle(stage)
    }

    fn chart(&self, structure: &Structure) -> Chart {
        self.0.chart(structure)
    }

    fn statement_count(&self) -> usize {
        self.0.statement_count()
    }

    fn subjects(&self, run: Context, event: usize) -> Vec<Subject> {
        self.0.subjects(run, self.1[event])
    }

    fn replay(&self, run: Context, done: usize) -> Frame {
        self.0.replay(run, self.1, done)
    }

    fn narrate(&self, run: Context, event: usize, frame: &Frame) -> Narration {
        self.0.narrate(run, self.1[event], frame)
    }

    fn explain(&self, run: Context, subject: Subject) -> Option<Narration> {
        self.0.explain(run, self.1, subject)
    }
}
