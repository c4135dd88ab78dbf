//! The mode in which the page asks before it shows: a round of questions on one graph.

mod score;
mod view;

use super::quiz::{Attempt, Quiz};
use super::views::{self, SavedViews};
use crate::input::File;
use crate::state::{Action, Destination, Direction, KeyHelp, Mode, Pane, Reducer, State, Store};
use score::Score;
use std::rc::Rc;
use structurizer::ir::Diagnostic;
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
            strategy: self.only.and_then(Kind::strategy),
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

fn parse_seed(text: &str) -> Result<u32, Diagnostic> {
    text.trim().parse().map_err(|_| {
        Diagnostic::new("this is no seed", "write a whole number from 0 to 4294967295")
    })
}

pub fn restore(only: &str, difficulty: &str, seed: &str) -> Option<Action> {
    let difficulty = Difficulty::ALL.into_iter().find(|known| known.name() == difficulty);
    Some(match parse_seed(seed) {
        Ok(seed) => RoundOptions { only: Kind::named(only), difficulty, seed }.enter(),
        Err(fault) => {
            let fault = Diagnostic { message: "this link's exercise has no seed".into(), ..fault };
            Action::Sequence(vec![Action::Leave, Action::Notify(Some(fault.into()))])
        }
    })
}

#[derive(Clone, Default)]
struct Exercise {
    options: RoundOptions,
    questions: Vec<Question>,
    score: Score,
    /// The index of the question on screen. Those that have an outcome are only looked back on.
    current: usize,
    /// There is none once the round is over.
    quiz: Option<Quiz>,
    saved: SavedViews,
}

enum ExerciseMessage {
    Begin,
    /// The graph or the strategy has changed.
    Again,
    StartOver,
    Attempt(Attempt),
    Go(Direction),
}

impl Exercise {
    fn ask(&mut self, index: usize, state: &mut State) {
        self.current = index.min(self.questions.len());
        self.quiz = self.questions.get(index).and_then(|&question| Quiz::ask(question, state));
        match &mut self.quiz {
            Some(quiz) if index < self.score.outcomes.len() => quiz.attempt(Attempt::Show, state),
            Some(quiz) => quiz.has_erred = self.score.has_erred,
            None => views::set(state, &[Pane::Graph, Pane::Structure], usize::MAX),
        }
    }

    fn attempt(&mut self, attempt: Attempt, state: &mut State) {
        let Some(quiz) = &mut self.quiz else { return };
        quiz.attempt(attempt, state);
        if self.current == self.score.outcomes.len() {
            self.score.note(quiz);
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
            "ArrowLeft" | "PageUp" => Some(Self::action(ExerciseMessage::Go(Direction::Back))),
            "ArrowRight" | "PageDown" => {
                Some(Self::action(ExerciseMessage::Go(Direction::Forward)))
            }
            "Enter" if state.selection.is_none() && self.quiz.as_ref()?.awaits_check() => {
                Some(Self::action(ExerciseMessage::Attempt(Attempt::Check)))
            }
            "Escape" if state.selection.is_some() => Some(Action::Select(None)),
            _ => Quiz::swallow_stepping(key),
        }
    }

    fn keys(&self) -> KeyHelp {
        &[
            (&["Tab", " "], "Go to a choice, and pick it"),
            (&["Enter"], "Pick the selection, or else check"),
            (&["ArrowRight"], "Check, or show the answer, then go on"),
            (&["ArrowLeft"], "Look back at the previous question"),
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
        match message {
            ExerciseMessage::Begin => {
                self.saved = SavedViews::from(state);
                self.reduce(ExerciseMessage::Again, state);
            }
            ExerciseMessage::Again => {
                let RoundOptions { only, seed, .. } = self.options;
                self.questions =
                    state.story().map_or(Vec::new(), |story| round(story, only, seed.into()));
                self.score = Score::resume(self.options, state, self.questions.len());
                self.ask(self.score.outcomes.len(), state);
            }
            ExerciseMessage::StartOver => {
                self.score.clear();
                self.ask(0, state);
            }
            ExerciseMessage::Attempt(attempt) => self.attempt(attempt, state),
            ExerciseMessage::Go(Direction::Back) if self.current == 0 => {}
            ExerciseMessage::Go(Direction::Back) => self.ask(self.current - 1, state),
            ExerciseMessage::Go(Direction::Forward) => {
                match self.quiz.as_ref().map(Quiz::onwards) {
                    Some(Some(attempt)) => self.attempt(attempt, state),
                    Some(None) => self.ask(self.current + 1, state),
                    None => {}
                }
            }
        }
    }
}
