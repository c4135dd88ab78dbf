//! The mode that steps through one course analysis of the graph on screen.

use super::stage::{self, Borrowed};
use super::worked::Worked;
use crate::browser;
use crate::input::File;
use crate::mode::{KeyHelp, Mode, Overlay, Reducer, panel};
use crate::shell::{Controls, Move, fault, sentence};
use crate::source::located;
use crate::state::{Action, Pane, Setting, State, Store};
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::teach::course::Topic;
use structurizer::write::bril::{self, Relation};
use yew::prelude::*;

/// The most blocks whose dominators or frontiers the page writes out. Those grow quadratically.
const MAX_EXPORTED: usize = 2000;

#[derive(Clone)]
pub struct Analysis {
    topic: Topic,
    step: usize,
    is_playing: bool,
    /// There is none until the mode is on.
    worked: Option<Result<Worked, Diagnostic>>,
    borrowed: Borrowed,
}

pub enum Change {
    Begin,
    /// The graph has changed.
    Again,
    Topic(Topic),
    Move(Move),
}

pub fn enter(topic: Topic, step: usize) -> Action {
    Action::Enter(Rc::new(Analysis {
        topic,
        step,
        is_playing: false,
        worked: None,
        borrowed: Borrowed::default(),
    }))
}

pub fn restore(topic: &str, step: &str) -> Option<Action> {
    Some(enter(Topic::named(topic)?, step.parse().ok()?))
}

impl Analysis {
    fn worked(&self) -> Option<&Worked> {
        self.worked.as_ref()?.as_ref().ok()
    }

    fn steps(&self) -> usize {
        self.worked().map_or(0, Worked::steps)
    }

    fn record(&mut self, state: &mut State) {
        // The first step of the main run shows the graph as read.
        state.apply(Action::Seek(0));
        self.worked = state.story().map(|story| Worked::new(story, self.topic, self.step));
        self.step = self.worked().map_or(0, |worked| worked.step);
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
        if let (Some(Ok(worked)), Some(story)) = (&mut self.worked, state.story()) {
            worked.seek(story, step);
            self.step = worked.step;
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
            let onclick = store.callback(move |_| {
                Action::InMode(Box::new(move |state| export(state, name, relation)))
            });
            html! { <button title="Save as Bril's course tools print it" {onclick}>{ name }{ ".json" }</button> }
        };
        relations.iter().map(button).collect()
    }
}

fn export(state: &mut State, name: &str, relation: Relation) {
    let Some(function) = state.story().map(|story| &story.function) else { return };
    if function.graph.len() > MAX_EXPORTED {
        let help = format!("the command line has no limit: `structurize FILE --emit bril-{name}`");
        let fault = Diagnostic::new("the page writes this for 2,000 blocks at most", help);
        return state.apply(Action::Notify(Some(fault.into())));
    }
    let mut json = Vec::new();
    bril::write(&mut json, function, relation).expect("a vector takes all");
    browser::save(&format!("{}.{name}.json", function.name), &json);
}

/// Opens a program that has variables, for an input that has none.
fn open_program() -> Action {
    let file = File::text("sum.c", include_str!("../../examples/variables.c"));
    Action::OpenAt(
        vec![file],
        Setting { mode: Some("analysis.ssa.0".into()), ..Setting::default() },
    )
}

impl Mode for Analysis {
    fn name(&self) -> &'static str {
        "analysis"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        let tab = |topic: Topic| {
            let done =
                if topic == self.topic { 100 * (self.step + 1) / self.steps().max(1) } else { 0 };
            html! {
                <button aria-current={(topic == self.topic).then_some("step")} title={topic.summary()}
                    style={format!("--done:{done}%")} onclick={store.callback(move |_| Self::action(Change::Topic(topic)))}>
                    { topic.title() }
                </button>
            }
        };
        let words = match (store.fault(), &self.worked) {
            (Some(problem), _) => located(&store.text, problem),
            (_, Some(Ok(worked))) => sentence(store, &worked.frame.sentence),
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
                    <Controls step={self.step} count={self.steps()} is_playing={self.is_playing}
                        has_more=false onmove={store.callback(|movement| Self::action(Change::Move(movement)))} />
                    <div class="telling" tabindex="0" data-narration="" aria-live="polite" aria-atomic="true">{ words }</div>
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
        Some(match self.worked() {
            Some(worked) => worked.panel(store, self.exports(store)),
            None => panel(self.topic.title(), self.exports(store), offer()),
        })
    }

    fn overlay(&self, _: &State) -> Option<Overlay> {
        Some(self.worked().map(|worked| worked.frame.overlay.clone()).unwrap_or_default())
    }

    /// What the main run says of a selection is about another graph: the prepared one.
    fn conceals(&self) -> bool {
        true
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        let beside = |by| Topic::ALL.get((self.topic as usize).checked_add_signed(by)?).copied();
        let change = match key {
            "ArrowLeft" => Some(Change::Move(Move::Back)),
            "ArrowRight" => Some(Change::Move(Move::Forward)),
            "Home" => Some(Change::Move(Move::To(0))),
            "End" => Some(Change::Move(Move::To(usize::MAX))),
            " " => Some(Change::Move(Move::TogglePlaying)),
            "[" => beside(-1).map(Change::Topic),
            "]" => beside(1).map(Change::Topic),
            _ => None,
        };
        change.map(Self::action).or_else(|| stage::hold_still(key))
    }

    fn keys(&self) -> KeyHelp {
        &[(&["[", "]"], "Previous or next analysis")]
    }

    fn entered(&self, _: &State) -> Action {
        Self::action(Change::Begin)
    }

    fn analysed(&self, _: &State) -> Action {
        Self::action(Change::Again)
    }

    fn left(&self, state: &mut State) {
        self.borrowed.give_back_views(state);
        self.borrowed.give_back_step(state);
    }

    fn link(&self) -> Option<String> {
        Some(format!("analysis.{}.{}", self.topic.key(), self.step))
    }
}

impl Reducer for Analysis {
    type Action = Change;

    fn reduce(&mut self, change: Change, state: &mut State) {
        match change {
            Change::Begin => {
                self.borrowed = Borrowed::from(state);
                stage::set(state, &[Pane::Source, Pane::Graph], 0);
            }
            Change::Again if self.step + 1 == self.steps() => self.step = usize::MAX,
            Change::Again => {}
            Change::Topic(topic) => (self.topic, self.step) = (topic, 0),
            Change::Move(movement) => return self.go(movement, state),
        }
        self.is_playing = false;
        self.record(state);
    }
}
