//! Compare with a log: vkd3d's own results beside ours, at the step where they part.

mod report;
mod view;

pub use report::{CompareAll, LogWatcher};

use crate::state::{Action, LogReport, Mode, Reducer, State, Store};
use structurizer::debug::compare::{Difference, STAGES};
use structurizer::ir::Span;
use structurizer::strategy::Strategy;
use structurizer::trace::Stage;
use yew::Html;

#[derive(Clone, Default)]
pub struct Compare {
    /// The stage that the user chose. Until then, the first that differs is shown.
    stage: Option<Stage>,
    /// The step that it last went to.
    step: usize,
    /// A link has said where to be, so the report that is on its way moves nothing.
    is_placed: bool,
}

impl Compare {
    /// `linked` is the chosen stage, counted from 1, and the step that it went to.
    pub fn new(linked: &[u32]) -> Self {
        let &[stage, step] = linked else { return Self::default() };
        let stage = STAGES.get((stage as usize).wrapping_sub(1)).copied();
        Self { stage, step: step as usize, is_placed: true }
    }

    fn difference<'a>(&self, state: &'a State) -> Option<(Stage, &'a Difference)> {
        let mut differences = LogReport::of_function(state)?.differences();
        differences.find(|&(stage, _)| self.stage.is_none_or(|chosen| chosen == stage))
    }
}

impl Reducer for Compare {
    type Message = Option<Stage>;

    fn reduce(&mut self, stage: Option<Stage>, state: &mut State) {
        if std::mem::take(&mut self.is_placed) && stage.is_none() {
            return;
        }
        self.stage = stage;
        let Some(story) = state.story().filter(|story| story.strategy == Strategy::Vkd3d) else {
            return;
        };
        let step = match self.difference(state) {
            Some((stage, difference)) => Some(difference.step(stage, story)),
            None => {
                let stage = stage.or_else(|| LogReport::of_function(state)?.stops_at());
                stage.map(|stage| story.steps_of(stage).end - 1)
            }
        };
        // The log shows the program marked.
        for action in
            [Action::Select(None), Action::Lower(false)].into_iter().chain(step.map(Action::Seek))
        {
            state.apply(action);
        }
        self.step = state.step;
    }
}

impl Mode for Compare {
    fn name(&self) -> &'static str {
        "compare"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(view::band(self, store))
    }

    /// The line that differs or refuses, until the user steps away.
    fn span(&self, state: &State) -> Option<Span> {
        let refusal = || Some(LogReport::of_function(state)?.refusal.as_ref()?.span);
        let span = self.difference(state).map(|(_, difference)| difference.span).or_else(refusal);
        span.filter(|_| state.step == self.step)
    }

    fn entered(&self, state: &State) -> Action {
        match state.strategy {
            Strategy::Vkd3d if self.is_placed => Action::Pass,
            Strategy::Vkd3d => Self::action(None),
            _ => Action::Strategy(Strategy::Vkd3d),
        }
    }

    fn analysed(&self, state: &State) -> Action {
        if state.strategy == Strategy::Vkd3d { Self::action(None) } else { Action::Leave }
    }

    fn link(&self) -> Option<String> {
        let stage = STAGES.iter().position(|&stage| Some(stage) == self.stage);
        Some(super::link(self.name(), &[stage.map_or(0, |it| it as u32 + 1), self.step as u32]))
    }
}
