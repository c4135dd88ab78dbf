//! Compare with a log: vkd3d's own results beside ours, at the step where they part.

mod report;
mod view;

pub use report::{CompareAll, LogWatcher};

use crate::state::{Action, LogReport, Mode, Reducer, State, Store};
use structurizer::debug::compare::Difference;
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
}

impl Compare {
    fn difference<'a>(&self, state: &'a State) -> Option<(Stage, &'a Difference)> {
        let mut differences = LogReport::of_function(state)?.differences();
        differences.find(|&(stage, _)| self.stage.is_none_or(|chosen| chosen == stage))
    }
}

impl Reducer for Compare {
    type Message = Option<Stage>;

    fn reduce(&mut self, stage: Option<Stage>, state: &mut State) {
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
        let is_vkd3d = state.strategy == Strategy::Vkd3d;
        if is_vkd3d { Self::action(None) } else { Action::Strategy(Strategy::Vkd3d) }
    }

    fn analysed(&self, state: &State) -> Action {
        if state.strategy == Strategy::Vkd3d { Self::action(None) } else { Action::Leave }
    }

    fn link(&self) -> Option<String> {
        Some(self.name().into())
    }
}
