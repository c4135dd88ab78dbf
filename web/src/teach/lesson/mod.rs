//! The mode that takes a reader through a lesson, a page at a time.

mod shelf;
mod view;

pub use shelf::{Book, SHELF, open_lesson};

use super::quiz::{Attempt, Quiz};
use super::stage::{self, Borrowed};
use super::worked::Worked;
use crate::mode::{KeyHelp, Mode, Overlay, Reducer};
use crate::state::{Action, Direction, Pane, State, Store};
use std::rc::Rc;
use structurizer::steps::Subject;
use structurizer::teach::lesson::{Page, Setting};
use yew::Html;

pub fn restore(page: &str, source: &str) -> Option<Action> {
    Some(match Book::named(source) {
        Ok(book) => {
            let page = page.parse::<usize>().ok()?.min(book.lesson.pages.len() - 1);
            let (setting, worked, quiz, borrowed) = Default::default();
            Action::Enter(Rc::new(Reading {
                book: book.into(),
                page,
                step: 0,
                setting,
                worked,
                quiz,
                borrowed,
            }))
        }
        Err(fault) => Action::InMode(Box::new(|state| {
            state.apply(Action::Leave);
            state.apply(Action::Notify(Some(fault.into())));
        })),
    })
}

#[derive(Clone)]
struct Reading {
    book: Rc<Book>,
    page: usize,
    /// The page as it applies to the graph on screen, if there is one.
    setting: Option<Rc<Setting>>,
    /// One of the setting's.
    step: usize,
    worked: Option<Worked>,
    quiz: Option<Quiz>,
    borrowed: Borrowed,
}

enum Change {
    Begin,
    /// The graph has changed.
    Again,
    Turn(usize),
    Step(Direction),
    Attempt(Attempt),
}

impl Reading {
    fn page(&self) -> &Page {
        &self.book.lesson.pages[self.page]
    }

    /// Turns to a page, at the first or last of its steps.
    fn turn(&mut self, page: usize, arriving: Direction, state: &mut State) {
        self.page = page;
        let [.., lowered, instructions] = self.page().shows;
        let panes: Vec<_> =
            Pane::ALL.into_iter().filter(|&pane| self.page().shows[pane as usize]).collect();
        let mut views = stage::showing(state, &panes);
        // Source code lists its statements unless it is told otherwise.
        let is_source = state.story().is_some_and(|story| story.function.is_source);
        (views.lowered, views.instructions) = (lowered, instructions && !is_source);
        state.apply(Action::Arrange(views));
        self.settle(arriving, state);
    }

    /// Finds what the page names in the graph on screen.
    fn settle(&mut self, arriving: Direction, state: &mut State) {
        let Some(story) = state.story() else { return };
        let setting = Rc::new(self.page().setting(story));
        let step =
            *if arriving == Direction::Back { setting.steps.end() } else { setting.steps.start() };
        self.worked = setting.topic.and_then(|topic| Worked::new(story, topic, step).ok());
        self.setting = Some(setting.clone());
        self.seek(step, state);
        state.apply(Action::Select(setting.select));
        self.quiz = setting.ask.and_then(|question| Quiz::ask(question, state));
    }

    fn seek(&mut self, step: usize, state: &mut State) {
        self.step = step;
        if let Some((worked, story)) = self.worked.as_mut().zip(state.story()) {
            worked.seek(story, step);
        }
        state.apply(Action::Seek(if self.worked.is_some() { 0 } else { step }));
    }

    /// The page's next step that way, if it has one.
    fn step_beyond(&self, direction: Direction) -> Option<usize> {
        let step = direction.beyond(self.step, usize::MAX).next()?;
        (self.quiz.is_none() && self.setting.as_ref()?.steps.contains(&step)).then_some(step)
    }

    fn page_beyond(&self, direction: Direction) -> Option<usize> {
        direction.beyond(self.page, self.book.lesson.pages.len()).next()
    }

    /// Whether the page goes through several steps, and so shows their own words too.
    fn walks(&self) -> bool {
        self.quiz.is_none()
            && self.setting.as_ref().is_some_and(|it| it.steps.start() < it.steps.end())
    }
}

impl Mode for Reading {
    fn name(&self) -> &'static str {
        "lesson"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(view::band(self, store))
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        view::panel(self, store)
    }

    fn overlay(&self, _: &State) -> Option<Overlay> {
        let point = self.setting.as_ref().map_or(&[][..], |setting| &setting.point);
        match (&self.quiz, &self.worked) {
            (Some(quiz), _) => Some(quiz.overlay()),
            (_, Some(worked)) if point.is_empty() => Some(worked.frame.overlay.clone()),
            (_, Some(worked)) => {
                Some(Overlay { focus: point.into(), ..worked.frame.overlay.clone() })
            }
            // The step's own subjects would be a riddle without the step's own words.
            _ if point.is_empty() && (self.walks() || self.setting.as_ref()?.select.is_some()) => {
                None
            }
            _ => Some(Overlay { focus: point.into(), ..Overlay::default() }),
        }
    }

    fn conceals(&self) -> bool {
        self.quiz.is_some() || self.worked.is_some()
    }

    fn key(&self, key: &str, state: &State) -> Option<Action> {
        let change = match key {
            "Enter"
                if state.selection.is_none()
                    && self.quiz.as_ref().is_some_and(Quiz::awaits_check) =>
            {
                Some(Change::Attempt(Attempt::Check))
            }
            "ArrowLeft" | "PageUp" => Some(Change::Step(Direction::Back)),
            "ArrowRight" | "PageDown" | " " => Some(Change::Step(Direction::Forward)),
            "[" => self.page_beyond(Direction::Back).map(Change::Turn),
            "]" => self.page_beyond(Direction::Forward).map(Change::Turn),
            "Home" => Some(Change::Turn(0)),
            "End" => Some(Change::Turn(self.book.lesson.pages.len() - 1)),
            _ => None,
        };
        let hold_still = if self.quiz.is_some() { Quiz::hold_still } else { stage::hold_still };
        change.map(Self::action).or_else(|| hold_still(key))
    }

    fn keys(&self) -> KeyHelp {
        &[
            (&["ArrowLeft", "ArrowRight"], "Back or onwards"),
            (&["[", "]"], "Previous or next page"),
            (&["Home", "End"], "First or last page"),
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
    }

    fn link(&self) -> Option<String> {
        Some(self.book.link(self.page))
    }
}

impl Reducer for Reading {
    type Action = Change;

    fn reduce(&mut self, change: Change, state: &mut State) {
        let onwards = self.quiz.as_ref().and_then(Quiz::onwards);
        match (change, onwards) {
            (Change::Begin, _) => {
                self.borrowed = Borrowed::from(state);
                self.turn(self.page, Direction::Forward, state);
            }
            (Change::Again, _) => self.settle(Direction::Forward, state),
            (Change::Turn(page), _) => self.turn(page, Direction::Forward, state),
            (Change::Attempt(attempt), _) | (Change::Step(Direction::Forward), Some(attempt)) => {
                self.quiz.iter_mut().for_each(|quiz| quiz.attempt(attempt, state));
            }
            (Change::Step(direction), _) => {
                match (self.step_beyond(direction), self.page_beyond(direction)) {
                    (Some(step), _) => self.seek(step, state),
                    (None, Some(page)) => self.turn(page, direction, state),
                    (None, None) => {}
                }
            }
        }
    }
}
