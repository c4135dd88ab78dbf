//! The mode in which the page asks before it shows: a round of questions on one graph.

mod view;

use super::quiz::{AnswerOutcome, Attempt, Quiz};
use super::views::{self, SavedViews};
use crate::input::File;
use crate::state::{Action, Destination, KeyHelp, Mode, Pane, Reducer, State, Store};
use std::rc::Rc;
use structurizer::strategy::Strategy;
use structurizer::teach::exercise::{Difficulty, Kind, Question, round};
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use yew::Html;

/// All that it takes to set the same round again.
#[derive(Clone, Copy, Default)]
pub struct RoundOptions {
    pub only: Option<Kind>,
    /// Of a random graph. Without it, the questions are on the graph on screen.
    pub difficulty: Option<Difficulty>,
    pub seed: u32,
}

impl RoundOptions {
    pub fn start(self) -> Action {
        let Some(difficulty) = self.difficulty else { return self.enter() };
        let name = format!("{}-{}.cfg", difficulty.name(), self.seed);
        let destination = Destination {
            mode: Some(self.link()),
            strategy: Some(Strategy::Vkd3d),
            ..Destination::default()
        };
        Action::OpenAt(vec![File::text(&name, &difficulty.graph(self.seed.into()))], destination)
    }

    fn enter(self) -> Action {
        Action::Enter(Rc::new(Exercise { options: self, ..Exercise::default() }))
    }

    fn link(self) -> String {
        let (only, difficulty) =
            (self.only.map_or("all", Kind::key), self.difficulty.map_or("own", Difficulty::name));
        format!("exercise.{only}.{difficulty}.{}", self.seed)
    }
}

pub fn restore(only: &str, difficulty: &str, seed: &str) -> Option<Action> {
    let difficulty = Difficulty::ALL.into_iter().find(|known| known.name() == difficulty);
    Some(RoundOptions { only: Kind::named(only), difficulty, seed: seed.parse().ok()? }.enter())
}

#[derive(Clone, Default)]
struct Exercise {
    options: RoundOptions,
    questions: Vec<Question>,
    /// One for each question that is behind.
    outcomes: Vec<AnswerOutcome>,
    /// There is none once the round is over.
    quiz: Option<Quiz>,
    saved: SavedViews,
}

enum ExerciseMessage {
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
            views::set(state, &[Pane::Graph, Pane::Structure], usize::MAX);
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
            "ArrowRight" => Some(Self::action(ExerciseMessage::Onwards)),
            "Enter" if state.selection.is_none() && self.quiz.as_ref()?.awaits_check() => {
                Some(Self::action(ExerciseMessage::Onwards))
            }
            _ => Quiz::swallow_stepping(key),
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
        Some(Self::action(ExerciseMessage::Attempt(self.quiz.as_ref()?.pick(subject)?)))
    }

    fn entered(&self, _: &State) -> Action {
        Self::action(ExerciseMessage::Begin)
    }

    fn analysed(&self, state: &State) -> Action {
        if self.saved.has_same_input(state) {
            Self::action(ExerciseMessage::Again)
        } else {
            Action::Leave
        }
    }

    fn left(&self, state: &mut State) {
        self.saved.restore_views(state);
        self.saved.restore_step(state);
    }

    fn link(&self) -> Option<String> {
        Some(self.options.link())
    }
}

impl Reducer for Exercise {
    type Message = ExerciseMessage;

    fn reduce(&mut self, message: ExerciseMessage, state: &mut State) {
        match (message, &mut self.quiz) {
            (ExerciseMessage::Begin, _) => {
                self.saved = SavedViews::from(state);
                self.reduce(ExerciseMessage::Again, state);
            }
            (ExerciseMessage::Again, _) => {
                let RoundOptions { only, seed, .. } = self.options;
                self.questions =
                    state.story().map_or(Vec::new(), |story| round(story, only, seed.into()));
                self.outcomes.clear();
                self.ask(state);
            }
            (ExerciseMessage::Attempt(attempt), Some(quiz)) => quiz.attempt(attempt, state),
            (ExerciseMessage::Onwards, Some(quiz)) => match quiz.onwards() {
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
