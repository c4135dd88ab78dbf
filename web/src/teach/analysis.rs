//! The mode that steps through one course analysis of the graph on screen.

use super::course_step::CourseStep;
use super::views::{self, SavedViews};
use crate::browser;
use crate::components::{Cursor, Move, fault, located, panel, sentence};
use crate::input::File;
use crate::state::{Action, Destination, KeyHelp, Mode, Pane, Reducer, State, Store};
use crate::widgets::{Tab, TabBar};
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
    cursor: Cursor,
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
        cursor: Cursor { now: step, is_playing: false },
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
        self.course =
            state.story().map(|story| CourseStep::new(story, self.topic, self.cursor.now));
        self.cursor =
            Cursor { now: self.course().map_or(0, |course| course.step), is_playing: false };
    }

    fn go(&mut self, movement: Move, state: &State) {
        self.cursor.go(movement, self.steps().saturating_sub(1));
        if let (Some(Ok(course)), Some(story)) = (&mut self.course, state.story()) {
            course.seek(story, self.cursor.now);
        }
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
            html! { <button title="As Bril's course tools print it" {onclick}>{ "Save " }{ name }{ ".json" }</button> }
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
        let done = 100 * (self.cursor.now + 1) / self.steps().max(1);
        let tab = |topic: Topic| Tab {
            name: topic.title().into(),
            tooltip: Some(topic.summary().into()),
            is_current: topic == self.topic,
            percent_done: if topic == self.topic { done } else { 0 },
            onclick: store.callback(move |_| Self::action(CourseMessage::Topic(topic))),
        };
        let words = match (store.fault(), &self.course) {
            (Some(problem), _) => located(&store.text, problem),
            (_, Some(Ok(course))) => sentence(&course.frame.sentence),
            (_, Some(Err(problem))) => fault("", problem),
            (_, None) => Html::default(),
        };
        let onmove = store.callback(|movement| Self::action(CourseMessage::Move(movement)));
        Some(html! {
            <>
                <TabBar label="Course analyses" aside="Not part of the structurizer" tabs={Vec::from(Topic::ALL.map(tab))} />
                { self.cursor.view(self.steps(), false, onmove, words) }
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
            "[" => beside(-1).map(CourseMessage::Topic),
            "]" => beside(1).map(CourseMessage::Topic),
            _ => Move::of_key(key).map(CourseMessage::Move),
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
        Some(format!("analysis.{}.{}", self.topic.key(), self.cursor.now))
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
            CourseMessage::Again if self.cursor.now + 1 == self.steps() => {
                self.cursor.now = usize::MAX
            }
            CourseMessage::Again => {}
            CourseMessage::Topic(topic) => (self.topic, self.cursor.now) = (topic, 0),
            CourseMessage::Move(movement) => return self.go(movement, state),
        }
        self.record(state);
    }
}
