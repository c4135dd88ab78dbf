//! Two strategies side by side. The ordinary views show the right one's run, and a panel the left's.

mod band;
mod panel;
mod table;

use crate::state::{Action, Mode, ModeGroup, Pane, Reducer, State, Store, Views};
use crate::worker::handler;
use panel::{LeftPanel, Record};
use std::rc::Rc;
use structurizer::story::{Fate, Story};
use structurizer::strategy::Strategy;
use structurizer::trace::{Stage, Subject};
use structurizer::view::draw::Overlay;
use table::Measure;
use yew::prelude::*;

const NAME: &str = "versus";

pub const MODES: ModeGroup = ModeGroup {
    open: |_, _| None,
    restore: Versus::restore,
    jobs: &[handler::<Record>(), handler::<Measure>()],
};

/// Puts the strategy on screen beside vkd3d, or vkd3d beside lean.
pub fn side_by_side() -> Action {
    Action::EnterLinked(NAME.into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

#[derive(Clone)]
struct Versus {
    /// What to show again afterwards.
    views: Views,
    home: Strategy,
    /// The input that it is of, as [`State::opened`] counts them.
    opened: u32,
    /// By [`Side`]. They are never the same.
    strategies: [Strategy; 2],
    left: Option<Rc<Story>>,
    /// What was picked on the left, and the selection that it gave on the right.
    picked: Option<(Subject, Option<Subject>)>,
    /// For a picked trampoline.
    fate: Option<Rc<Fate>>,
}

enum VersusMessage {
    /// The right story is new, so the left is yet to come.
    Restart,
    Choose(Side, Strategy),
    Heard(Rc<Story>),
    Pick(Option<Subject>),
}

impl Versus {
    /// A link has the left strategy and the one to return to, or neither.
    fn restore(link: &str, state: &State) -> Option<Action> {
        let mut parts = link.split('.');
        parts.next().filter(|&name| name == NAME)?;
        let mut strategy = || parts.next().and_then(Strategy::named);
        let (left, home) = (strategy().unwrap_or_default(), strategy());
        if home.is_none() && state.mode::<Self>().is_some() {
            return Some(Action::Pass);
        }
        let mut others = [state.strategy].into_iter().chain(Strategy::ALL);
        Some(Action::Enter(Rc::new(Self {
            views: state.views,
            home: home.unwrap_or(state.strategy),
            opened: state.opened,
            strategies: [left, others.find(|&other| other != left)?],
            left: None,
            picked: None,
            fate: None,
        })))
    }

    /// Choosing the other side's strategy swaps the two.
    fn choose(&mut self, side: Side, strategy: Strategy) {
        let before = self.strategies;
        if before[1 - side as usize] == strategy {
            self.strategies.reverse();
        }
        self.strategies[side as usize] = strategy;
        if self.strategies != before {
            (self.left, self.picked) = (None, None);
        }
    }

    /// The pick on the left, unless something else has been selected since.
    fn picked(&self, state: &State) -> Option<Subject> {
        self.picked.filter(|&(_, given)| given == state.selection).map(|(own, _)| own)
    }

    /// What is selected on the left: the pick, or what stands for the page's selection.
    fn selection(&self, state: &State) -> Option<Subject> {
        let left = self.left.as_ref()?;
        let linked = || state.story()?.counterpart(state.selection?, left);
        self.picked(state).or_else(linked).filter(|&subject| left.has(subject))
    }

    fn fate(&self, state: &State) -> Option<&Fate> {
        self.picked(state).and(self.fate.as_deref())
    }
}

impl Mode for Versus {
    fn name(&self) -> &'static str {
        NAME
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(band::view(self, store))
    }

    fn panel(&self, _: &Store) -> Option<Html> {
        Some(html! { <LeftPanel /> })
    }

    fn title(&self, pane: Pane, state: &State) -> Option<&'static str> {
        state.story().filter(|_| pane == Pane::Structure).map(|story| story.strategy.name())
    }

    fn overlay(&self, state: &State) -> Option<Overlay> {
        let route = &self.fate(state)?.route;
        Some(Overlay {
            focus: route.iter().copied().chain(state.selection).collect(),
            ..Overlay::default()
        })
    }

    fn shows_result(&self) -> bool {
        true
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        let stepping =
            ["ArrowLeft", "ArrowRight", "Home", "End", "PageUp", "PageDown", " ", "[", "]"];
        stepping.contains(&key).then_some(Action::Pass)
    }

    fn entered(&self, state: &State) -> Action {
        match self.strategies[1] {
            right if right == state.strategy => Self::action(VersusMessage::Restart),
            right => Action::Strategy(right),
        }
    }

    fn analysed(&self, _: &State) -> Action {
        Self::action(VersusMessage::Restart)
    }

    fn left(&self, state: &mut State) {
        state.apply(Action::Arrange(self.views));
        // What has been opened since, or is about to be, brings a strategy of its own.
        if state.strategy != self.home && state.opened == self.opened && !state.is_opening() {
            state.apply(Action::Strategy(self.home));
        }
    }

    fn link(&self) -> Option<String> {
        Some([NAME, self.strategies[0].name(), self.home.name()].join("."))
    }
}

impl Reducer for Versus {
    type Message = VersusMessage;

    fn reduce(&mut self, message: VersusMessage, state: &mut State) {
        match message {
            VersusMessage::Restart => {
                self.choose(Side::Right, state.strategy);
                (self.left, self.picked, self.opened) = (None, None, state.opened);
                if !state.views.shows(Pane::Structure) {
                    state.apply(Action::TogglePane(Pane::Structure));
                }
                // The later steps light a value's path, which this mode has no sentence for.
                let lowering = state.story().map(|story| story.steps_of(Stage::Lower).start);
                state.apply(lowering.map_or(Action::Pass, Action::Seek));
            }
            VersusMessage::Choose(side, strategy) => {
                self.choose(side, strategy);
                if self.strategies[1] != state.strategy {
                    state.apply(Action::Strategy(self.strategies[1]));
                }
            }
            VersusMessage::Heard(story) => {
                self.left = Some(story).filter(|story| story.strategy == self.strategies[0]);
            }
            VersusMessage::Pick(subject) => {
                let Some((left, right)) = self.left.as_ref().zip(state.story()) else { return };
                self.fate = match subject {
                    Some(Subject::Trampoline(id)) => left.fates(&[id], right).pop().map(Rc::new),
                    _ => None,
                };
                let subject = subject.filter(|&subject| left.has(subject));
                state.apply(Action::Select(
                    subject.and_then(|subject| left.counterpart(subject, right)),
                ));
                self.picked = subject.map(|subject| (subject, state.selection));
            }
        }
    }
}
