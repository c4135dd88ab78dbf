//! The mode that steps through one course analysis of the graph on screen.

use super::course_step::CourseStep;
use super::views::{self, SavedViews};
use crate::browser;
use crate::components::{Move, TransportControls, fault, located, panel, sentence};
use crate::input::File;
use crate::state::{Action, Destination, KeyHelp, Mode, Pane, Reducer, State, Store};
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::teach::course::Topic;
use structurizer::view::draw::Overlay;
use structurizer::write::bril::{self, Relation};
use yew::prelude::*;

/// The most blocks whose dominators or frontiers the page writes out. Those grow quadratically.
const MAX_EXPORTED: usize = 2000;

#[derive(Clone)]
pub struct CourseMode {
    topic: Topic,
    step: usize,
    is_playing: bool,
    /// There is none until the mode is on.
    course: Option<Result<CourseStep, Diagnostic>>,
    saved: SavedViews,
}

pub enum CourseMessage {
    Begin,
    /// The graph has changed.
    Again,
    Topic(Topic),
    Move(Move),
}

pub fn enter(topic: Topic, step: usize) -> Action {
    Action::Enter(Rc::new(CourseMode {
        topic,
        step,
        is_playing: false,
        course: None,
        saved: SavedViews::default(),
    }))
}

pub fn restore(topic: &str, step: &str) -> Option<Action> {
    Some(enter(Topic::named(topic)?, step.parse().ok()?))
}

impl CourseMode {
    fn course(&self) -> Option<&CourseStep> {
        self.course.as_ref()?.as_ref().ok()
    }

    fn steps(&self) -> usize {
        self.course().map_or(0, CourseStep::steps)
    }

    fn record(&mut self, state: &mut State) {
        // The first step of the main run shows the graph as read.
        state.apply(Action::Seek(0));
        self.course = state.story().map(|story| CourseStep::new(story, self.topic, self.step));
        self.step = self.course().map_or(0, |course| course.step);
    }

    fn go(&mut self, movement: Move, state: &State) {
        let is_at_end = self.step + 1 >= self.steps();
        let step = match movement {
            Move::To(step) => step,
            Move::Back => self.step.saturating_sub(1),
            Move::Forward | Move::Tick => self.step + 1,
            Move::TogglePlaying if is_at_end => 0,
            Move::TogglePlaying => self.step,
        };
        if let (Some(Ok(course)), Some(story)) = (&mut self.course, state.story()) {
            course.seek(story, step);
            self.step = course.step;
        }
        let plays = match movement {
            Move::TogglePlaying => !self.is_playing,
            other => matches!(other, Move::Tick),
        };
        self.is_playing = plays && self.step + 1 < self.steps();
    }

    fn exports(&self, store: &Store) -> Html {
        let relations: &[_] = match self.topic {
            Topic::Definition | Topic::Iteration => {
                &[("dom", Relation::Dominators), ("tree", Relation::Tree)]
            }
            Topic::Frontiers => &[("front", Relation::Frontiers)],
            _ => &[],
        };
        let button = |&(name, relation)| {
            let state = store.clone();
            let onclick = store.callback(move |_| export(&state, name, relation));
            html! { <button title="Save as Bril's course tools print it" {onclick}>{ name }{ ".json" }</button> }
        };
        relations.iter().map(button).collect()
    }
}

fn export(state: &State, name: &str, relation: Relation) -> Action {
    let Some(function) = state.story().map(|story| &story.function) else { return Action::Pass };
    if function.graph.len() > MAX_EXPORTED {
        let help = format!("the command line has no limit: `structurize FILE --emit bril-{name}`");
        let fault = Diagnostic::new("the page writes this for 2,000 blocks at most", help);
        return Action::Notify(Some(fault.into()));
    }
    let mut json = Vec::new();
    bril::write(&mut json, function, relation).expect("a vector takes all");
    browser::save(&format!("{}.{name}.json", function.name), &json);
    Action::Pass
}

/// Opens a program that has variables, for an input that has none.
fn open_program() -> Action {
    let file = File::text("sum.c", include_str!("../../examples/variables.c"));
    Action::OpenAt(
        vec![file],
        Destination { mode: Some("analysis.ssa.0".into()), ..Destination::default() },
    )
}

impl Mode for CourseMode {
    fn name(&self) -> &'static str {
        "analysis"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        let tab = |topic: Topic| {
            let done =
                if topic == self.topic { 100 * (self.step + 1) / self.steps().max(1) } else { 0 };
            html! {
                <button aria-current={(topic == self.topic).then_some("step")} title={topic.summary()}
                    style={format!("--done:{done}%")} onclick={store.callback(move |_| Self::action(CourseMessage::Topic(topic)))}>
                    { topic.title() }
                </button>
            }
        };
        let words = match (store.fault(), &self.course) {
            (Some(problem), _) => located(&store.text, problem),
            (_, Some(Ok(course))) => sentence(&course.frame.sentence),
            (_, Some(Err(problem))) => fault("", problem),
            (_, None) => Html::default(),
        };
        Some(html! {
            <>
                <nav class="stages" aria-label="Course analyses">
                    <span class="aside">{ "Not part of the structurizer" }</span>
                    { for Topic::ALL.map(tab) }
                </nav>
                <div class="stepper">
                    <TransportControls step={self.step} count={self.steps()} is_playing={self.is_playing}
                        has_more=false onmove={store.callback(|movement| Self::action(CourseMessage::Move(movement)))} />
                    <div class="narration" tabindex="0" data-narration="" aria-live="polite" aria-atomic="true">{ words }</div>
                </div>
            </>
        })
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        let offer = || {
            html! {
                <div class="placeholder">
                    if self.topic == Topic::Ssa {
                        <p>{ "SSA form is about variables, and this input has none to rename." }</p>
                        <button class="outlined" onclick={store.callback(|_| open_program())}>{ "Open a small program" }</button>
                    }
                </div>
            }
        };
        Some(match self.course() {
            Some(course) => course.panel(store, self.exports(store)),
            None => panel(self.topic.title(), self.exports(store), offer()),
        })
    }

    fn overlay(&self, _: &State) -> Option<Overlay> {
        Some(self.course().map(|course| course.frame.overlay.clone()).unwrap_or_default())
    }

    /// What the main run says of a selection is about another graph: the prepared one.
    fn conceals(&self) -> bool {
        true
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        let beside = |by| Topic::ALL.get((self.topic as usize).checked_add_signed(by)?).copied();
        let message = match key {
            "ArrowLeft" => Some(CourseMessage::Move(Move::Back)),
            "ArrowRight" => Some(CourseMessage::Move(Move::Forward)),
            "Home" => Some(CourseMessage::Move(Move::To(0))),
            "End" => Some(CourseMessage::Move(Move::To(usize::MAX))),
            " " => Some(CourseMessage::Move(Move::TogglePlaying)),
            "[" => beside(-1).map(CourseMessage::Topic),
            "]" => beside(1).map(CourseMessage::Topic),
            _ => None,
        };
        message.map(Self::action).or_else(|| views::swallow_stepping(key))
    }

    fn keys(&self) -> KeyHelp {
        &[(&["[", "]"], "Previous or next analysis")]
    }

    fn entered(&self, _: &State) -> Action {
        Self::action(CourseMessage::Begin)
    }

    fn analysed(&self, _: &State) -> Action {
        Self::action(CourseMessage::Again)
    }

    fn left(&self, state: &mut State) {
        self.saved.restore_views(state);
        self.saved.restore_step(state);
    }

    fn link(&self) -> Option<String> {
        Some(format!("analysis.{}.{}", self.topic.key(), self.step))
    }
}

impl Reducer for CourseMode {
    type Message = CourseMessage;

    fn reduce(&mut self, message: CourseMessage, state: &mut State) {
        match message {
            CourseMessage::Begin => {
                self.saved = SavedViews::from(state);
                views::set(state, &[Pane::Source, Pane::Graph], 0);
            }
            CourseMessage::Again if self.step + 1 == self.steps() => self.step = usize::MAX,
            CourseMessage::Again => {}
            CourseMessage::Topic(topic) => (self.topic, self.step) = (topic, 0),
            CourseMessage::Move(movement) => return self.go(movement, state),
        }
        self.is_playing = false;
        self.record(state);
    }
}
