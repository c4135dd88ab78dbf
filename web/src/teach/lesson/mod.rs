//! The mode that takes a reader through a lesson, a page at a time.

mod catalogue;
mod rules;
mod view;

pub use catalogue::{BUILT_IN, LoadedLesson, open_lesson};

use super::course_step::CourseStep;
use super::exercise::RoundOptions;
use super::quiz::{Attempt, Quiz};
use super::views::{self, SavedViews};
use crate::input::TextFile;
use crate::state::{Action, Direction, KeyHelp, Mode, Pane, Reducer, State, Store};
use std::rc::Rc;
use structurizer::ir::{Diagnostic, Span};
use structurizer::teach::exercise::Difficulty;
use structurizer::teach::lesson::{Page, Setting};
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use yew::Html;

pub fn restore(page: &str, source: &str) -> Option<Action> {
    Some(match LoadedLesson::named(source) {
        Ok(loaded) => {
            let page = page.parse::<usize>().ok()?.min(loaded.lesson.pages.len() - 1);
            let (setting, unmet, course, quiz, saved) = Default::default();
            Action::Enter(Rc::new(LessonMode {
                loaded: loaded.into(),
                page,
                step: 0,
                arriving: Direction::Forward,
                setting,
                unmet,
                course,
                quiz,
                saved,
            }))
        }
        Err(fault) => Action::Sequence(vec![Action::Leave, Action::Notify(Some(fault.into()))]),
    })
}

/// Whether a lesson is on a page that shows the source.
pub fn shows_source(state: &State) -> bool {
    let lesson = state.mode::<LessonMode>().filter(|lesson| lesson.quiz.is_none());
    lesson.is_some_and(|lesson| lesson.page().shows[Pane::Source as usize])
}

#[derive(Clone)]
struct LessonMode {
    loaded: Rc<LoadedLesson>,
    page: usize,
    /// The way by which the reader came to the page.
    arriving: Direction,
    /// The page as it applies to the run on screen, if there is one of the page's strategy.
    setting: Option<Rc<Setting>>,
    /// What the page expects of the lesson's own graph, and does not get.
    unmet: Option<Diagnostic>,
    /// One of the setting's.
    step: usize,
    course: Option<CourseStep>,
    quiz: Option<Quiz>,
    saved: SavedViews,
}

enum LessonMessage {
    Begin,
    /// The graph or the strategy has changed.
    Again,
    Turn(usize),
    Step(Direction),
    Attempt(Attempt),
}

impl LessonMode {
    fn page(&self) -> &Page {
        &self.loaded.lesson.pages[self.page]
    }

    /// Turns to a page, at the first or last of its steps.
    fn turn(&mut self, page: usize, arriving: Direction, state: &mut State) {
        (self.page, self.arriving) = (page, arriving);
        self.unmet = self.loaded.lesson.check(self.page()).err();
        let [.., lowered, instructions] = self.page().shows;
        let panes: Vec<_> =
            Pane::ALL.into_iter().filter(|&pane| self.page().shows[pane as usize]).collect();
        let mut views = state.views.reset_to(&panes);
        // Source code lists its statements unless it is told otherwise.
        let is_source = state.story().is_some_and(|story| story.function.is_source);
        (views.lowered, views.instructions) = (lowered, instructions && !is_source);
        state.apply(Action::Arrange(views));
        if state.options() != self.page().options() {
            state.apply(self.choose_options());
        }
        self.settle(state);
    }

    /// Chooses the strategy and the repair that the page is about.
    fn choose_options(&self) -> Action {
        let page = self.page();
        Action::Sequence(vec![Action::Strategy(page.strategy), Action::Repair(page.irreducible)])
    }

    /// Finds what the page names in the graph on screen.
    fn settle(&mut self, state: &mut State) {
        (self.setting, self.course, self.quiz) = (None, None, None);
        let Some(story) = state.story().filter(|it| it.options() == self.page().options()) else {
            return;
        };
        let setting = Rc::new(self.page().setting(story, &state.text.string));
        let step = match self.arriving {
            Direction::Back => *setting.steps.end(),
            Direction::Forward => *setting.steps.start(),
        };
        self.course = setting.topic.and_then(|topic| CourseStep::new(story, topic, step).ok());
        self.setting = Some(setting.clone());
        self.seek(step, state);
        state.apply(Action::Select(setting.select));
        self.quiz = setting.ask.and_then(|question| Quiz::ask(question, state));
    }

    fn seek(&mut self, step: usize, state: &mut State) {
        self.step = step;
        if let Some((course, story)) = self.course.as_mut().zip(state.story()) {
            course.seek(story, step);
        }
        state.apply(Action::Seek(if self.course.is_some() { 0 } else { step }));
    }

    /// The page's next step that way, if it has one.
    fn step_beyond(&self, direction: Direction) -> Option<usize> {
        let step = direction.beyond(self.step, usize::MAX).next()?;
        (self.quiz.is_none() && self.setting.as_ref()?.steps.contains(&step)).then_some(step)
    }

    fn page_beyond(&self, direction: Direction) -> Option<usize> {
        direction.beyond(self.page, self.loaded.lesson.pages.len()).next()
    }

    /// Makes the edit that the page suggests next, unless the reader has made another.
    fn edit(&self, state: &State) -> Option<Action> {
        let edited = self.loaded.lesson.edited(self.page(), &state.text.string)?;
        Some(Action::Edit(edited.into()))
    }

    /// What follows the last page, and its button's label.
    fn sequel(&self) -> (&'static str, Action) {
        match self.loaded.number.map(|number| number + 1) {
            Some(next) if BUILT_IN.contains(&next) => {
                ("Next lesson", LoadedLesson::own(next).open(0))
            }
            Some(_) => {
                let difficulty = Some(Difficulty::Easy);
                ("Try the exercises", RoundOptions { only: None, difficulty, seed: 1 }.start())
            }
            None => ("Finish", Action::Leave),
        }
    }

    fn can_go(&self, direction: Direction) -> bool {
        let is_asking = self.quiz.as_ref().is_some_and(|quiz| quiz.outcome.is_none());
        (is_asking && direction == Direction::Forward)
            || self.step_beyond(direction).or(self.page_beyond(direction)).is_some()
    }

    /// Whether the page goes through several steps, and so shows their own words too.
    fn walks(&self) -> bool {
        self.quiz.is_none()
            && self.setting.as_ref().is_some_and(|it| it.steps.start() < it.steps.end())
    }
}

impl Mode for LessonMode {
    fn name(&self) -> &'static str {
        "lesson"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(view::band(self, store))
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        view::panel(self, store)
    }

    fn overlay(&self, state: &State) -> Option<Overlay> {
        let Setting { point, select, .. } = &**self.setting.as_ref()?;
        match (&self.quiz, &self.course) {
            (Some(quiz), _) => Some(quiz.overlay()),
            (_, Some(course)) if point.is_empty() => Some(course.frame.overlay.clone()),
            (_, Some(course)) => {
                Some(Overlay { focus: point.clone(), ..course.frame.overlay.clone() })
            }
            _ if point.is_empty() && self.page().shows_rules() => Some(rules::overlay(state)),
            // The step's own subjects would be a riddle without the step's own words.
            _ if point.is_empty() && (self.walks() || select.is_some()) => None,
            _ => Some(Overlay { focus: point.clone(), ..Overlay::default() }),
        }
    }

    fn span(&self, state: &State) -> Option<Span> {
        let first = self.lit_lines().first().filter(|&&line| line < state.text.line_count());
        first.map(|&line| state.text.line(line).into())
    }

    fn lit_lines(&self) -> &[usize] {
        self.setting.as_ref().map_or(&[], |setting| &setting.lines)
    }

    fn conceals(&self) -> bool {
        self.quiz.is_some() || self.course.is_some()
    }

    fn key(&self, key: &str, state: &State) -> Option<Action> {
        let message = match key {
            "Escape" if state.selection.is_some() => return Some(Action::Select(None)),
            // A clicker cannot reach the button.
            "ArrowRight" if state.presenting.is_some() && !self.can_go(Direction::Forward) => {
                return Some(self.edit(state).unwrap_or_else(|| self.sequel().1));
            }
            "Enter"
                if state.selection.is_none()
                    && self.quiz.as_ref().is_some_and(Quiz::awaits_check) =>
            {
                Some(LessonMessage::Attempt(Attempt::Check))
            }
            "ArrowLeft" | "PageUp" => Some(LessonMessage::Step(Direction::Back)),
            "ArrowRight" | "PageDown" | " " => Some(LessonMessage::Step(Direction::Forward)),
            "[" => self.page_beyond(Direction::Back).map(LessonMessage::Turn),
            "]" => self.page_beyond(Direction::Forward).map(LessonMessage::Turn),
            "Home" => Some(LessonMessage::Turn(0)),
            "End" => Some(LessonMessage::Turn(self.loaded.lesson.pages.len() - 1)),
            _ => None,
        };
        let swallow_stepping =
            if self.quiz.is_some() { Quiz::swallow_stepping } else { views::swallow_stepping };
        message.map(Self::action).or_else(|| swallow_stepping(key))
    }

    fn keys(&self) -> KeyHelp {
        &[
            (&["ArrowLeft", "ArrowRight"], "Back or onwards"),
            (&["[", "]"], "Previous or next page"),
            (&["Home", "End"], "First or last page"),
        ]
    }

    fn pick(&self, subject: Subject, _: &State) -> Option<Action> {
        Some(Self::action(LessonMessage::Attempt(self.quiz.as_ref()?.pick(subject)?)))
    }

    fn entered(&self, _: &State) -> Action {
        Self::action(LessonMessage::Begin)
    }

    fn analysed(&self, state: &State) -> Action {
        if self.saved.has_same_input(state) {
            Self::action(LessonMessage::Again)
        } else {
            Action::Leave
        }
    }

    fn left(&self, state: &mut State) {
        self.saved.restore_views(state);
    }

    fn document(&self, state: &State) -> Option<TextFile> {
        Some(self.loaded.file_with(&state.text.string))
    }

    fn link(&self) -> Option<String> {
        Some(self.loaded.link(self.page))
    }
}

impl Reducer for LessonMode {
    type Message = LessonMessage;

    fn reduce(&mut self, message: LessonMessage, state: &mut State) {
        let onwards = self.quiz.as_ref().and_then(Quiz::onwards);
        match (message, onwards) {
            (LessonMessage::Begin, _) => {
                self.saved = SavedViews::from(state);
                self.turn(self.page, Direction::Forward, state);
            }
            (LessonMessage::Again, _) => self.settle(state),
            // The page's run is on its way, and with it the steps that the reader must not skip.
            (LessonMessage::Step(_), _) if self.setting.is_none() && state.request.is_some() => {}
            (LessonMessage::Turn(page), _) => self.turn(page, Direction::Forward, state),
            (LessonMessage::Attempt(attempt), _)
            | (LessonMessage::Step(Direction::Forward), Some(attempt)) => {
                self.quiz.iter_mut().for_each(|quiz| quiz.attempt(attempt, state));
            }
            (LessonMessage::Step(direction), _) => {
                match (self.step_beyond(direction), self.page_beyond(direction)) {
                    (Some(step), _) => self.seek(step, state),
                    (None, Some(page)) => self.turn(page, direction, state),
                    (None, None) => {}
                }
            }
        }
    }
}
