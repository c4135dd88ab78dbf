//! The mode in which the page asks before it shows: a round of questions on one graph.

mod view;

use super::quiz::{Attempt, Outcome, Quiz};
use super::stage::{self, Borrowed};
use crate::input::File;
use crate::mode::{KeyHelp, Mode, Overlay, Reducer};
use crate::state::{Action, Pane, Setting, State, Store};
use std::rc::Rc;
use structurizer::steps::Subject;
use structurizer::structure::Strategy;
use structurizer::teach::exercise::{Difficulty, Kind, Question, round};
use yew::Html;

/// All that it takes to set the same round again.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    pub only: Option<Kind>,
    /// Of a random graph. Without it, the questions are on the graph on screen.
    pub difficulty: Option<Difficulty>,
    pub seed: u32,
}

impl Plan {
    pub fn start(self) -> Action {
        let Some(difficulty) = self.difficulty else { return self.enter() };
        let name = format!("{}-{}.cfg", difficulty.name(), self.seed);
        let setting = Setting {
            mode: Some(self.link()),
            strategy: Some(Strategy::Vkd3d),
            ..Setting::default()
        };
        Action::OpenAt(vec![File::text(&name, &difficulty.graph(self.seed.into()))], setting)
    }

    fn enter(self) -> Action {
        Action::Enter(Rc::new(Exercise { plan: self, ..Exercise::default() }))
    }

    fn link(self) -> String {
        let (only, difficulty) =
            (self.only.map_or("all", Kind::key), self.difficulty.map_or("own", Difficulty::name));
        format!("exercise.{only}.{difficulty}.{}", self.seed)
    }
}

pub fn restore(only: &str, difficulty: &str, seed: &str) -> Option<Action> {
    let difficulty = Difficulty::ALL.into_iter().find(|known| known.name() == difficulty);
    Some(Plan { only: Kind::named(only), difficulty, seed: seed.parse().ok()? }.enter())
}

#[derive(Clone, Default)]
struct Exercise {
    plan: Plan,
    questions: Vec<Question>,
    /// One for each question that is behind.
    outcomes: Vec<Outcome>,
    /// There is none once the round is over.
    quiz: Option<Quiz>,
    borrowed: Borrowed,
}

enum Change {
    Begin,
    Again,
    Attempt(Attempt),
    Onwards,
}

impl Exercise {
    fn ask(&mut self, state: &mut State) {
        let question = self.questions.get(self.outcomes.len());
        self.quiz = question.and_then(|&question| Quiz::ask(question, state));
        if self.quiz.is_none() {
            stage::set(state, &[Pane::Graph, Pane::Structure], usize::MAX);
        }
    }
}

impl Mode for Exercise {
    fn name(&self) -> &'static str {
        "exercise"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(view::band(self, store))
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        Some(view::panel(self, store))
    }

    fn overlay(&self, _: &State) -> Option<Overlay> {
        self.quiz.as_ref().map(Quiz::overlay)
    }

    fn conceals(&self) -> bool {
        self.quiz.is_some()
    }

    fn key(&self, key: &str, state: &State) -> Option<Action> {
        match key {
            "ArrowRight" => Some(Self::action(Change::Onwards)),
            "Enter" if state.selection.is_none() && self.quiz.as_ref()?.awaits_check() => {
                Some(Self::action(Change::Onwards))
            }
            _ => Quiz::hold_still(key),
        }
    }

    fn keys(&self) -> KeyHelp {
        &[
            (&["Tab", " "], "Go to a choice, and pick it"),
            (&["Enter"], "Pick the selection, or else check"),
            (&["ArrowRight"], "Check, or show the answer, then go on"),
        ]
    }

    fn pick(&self, subject: Subject, _: &State) -> Option<Action> {
        Some(Self::action(Change::Attempt(self.quiz.as_ref()?.pick(subject)?)))
    }

    fn entered(&self, _: &State) -> Action {
        Self::action(Change::Begin)
    }

    fn analysed(&self, state: &State) -> Action {
        if self.borrowed.has_same_input(state) {
            Self::action(Change::Again)
        } else {
            Action::Leave
        }
    }

    fn left(&self, state: &mut State) {
        self.borrowed.give_back_views(state);
        self.borrowed.give_back_step(state);
    }

    fn link(&self) -> Option<String> {
        Some(self.plan.link())
    }
}

impl Reducer for Exercise {
    type Action = Change;

    fn reduce(&mut self, change: Change, state: &mut State) {
        match (change, &mut self.quiz) {
            (Change::Begin, _) => {
                self.borrowed = Borrowed::from(state);
                self.reduce(Change::Again, state);
            }
            (Change::Again, _) => {
                let Plan { only, seed, .. } = self.plan;
                self.questions =
                    state.story().map_or(Vec::new(), |story| round(story, only, seed.into()));
                self.outcomes.clear();
                self.ask(state);
            }
            (Change::Attempt(attempt), Some(quiz)) => quiz.attempt(attempt, state),
            (Change::Onwards, Some(quiz)) => match quiz.onwards() {
                Some(attempt) => quiz.attempt(attempt, state),
                None => {
                    self.outcomes.extend(quiz.outcome);
                    self.ask(state);
                }
            },
            (_, None) => {}
        }
    }
}
