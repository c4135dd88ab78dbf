//! The strategies side by side. The ordinary views show lean's run, and a panel shows vkd3d's.

mod counts;
mod panel;

use crate::state::{Action, Mode, ModeGroup, Pane, Reducer, State, Store, Views, use_dispatcher};
use crate::widgets::menu_item;
use crate::worker::handler;
use panel::{RecordVkd3d, Vkd3dPanel};
use std::rc::Rc;
use structurizer::story::{Fate, Story};
use structurizer::strategy::Strategy;
use structurizer::trace::{Stage, Subject};
use structurizer::view::draw::Overlay;
use yew::prelude::*;

const NAME: &str = "versus";

pub const MODES: ModeGroup = ModeGroup {
    open: |_, _| None,
    restore: |text, state| (text == NAME).then(|| Versus::enter(state)),
    jobs: &[handler::<RecordVkd3d>()],
};

#[derive(Clone)]
struct Versus {
    /// What to show again afterwards.
    views: Views,
    vkd3d: Option<Rc<Story>>,
    /// What was picked in vkd3d's program, and the selection that it gave in lean's.
    picked: Option<(Subject, Option<Subject>)>,
    /// For a picked trampoline.
    fate: Option<Rc<Fate>>,
}

enum VersusMessage {
    /// Lean's story is new, so vkd3d's is yet to come.
    Restart,
    Heard(Rc<Story>),
    Pick(Option<Subject>),
}

#[component]
pub fn BothItem() -> Html {
    let onclick = use_dispatcher().callback(|_| Action::EnterLinked(NAME.into()));
    menu_item("Both", "vkd3d's program and lean's, side by side", onclick)
}

impl Versus {
    fn enter(state: &State) -> Action {
        let views = state.views;
        Action::Enter(Rc::new(Self { views, vkd3d: None, picked: None, fate: None }))
    }

    /// The pick in vkd3d's program, unless something else has been selected since.
    fn picked(&self, state: &State) -> Option<Subject> {
        self.picked.filter(|&(_, given)| given == state.selection).map(|(own, _)| own)
    }

    /// What is selected in vkd3d's program: the pick, or what stands for lean's selection.
    fn selection(&self, state: &State) -> Option<Subject> {
        let linked = || state.story()?.counterpart(state.selection?, self.vkd3d.as_ref()?);
        self.picked(state).or_else(linked)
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
        Some(counts::band(self, store))
    }

    fn panel(&self, _: &Store) -> Option<Html> {
        Some(html! { <Vkd3dPanel /> })
    }

    fn overlay(&self, state: &State) -> Option<Overlay> {
        let route = &self.fate(state)?.route;
        Some(Overlay {
            focus: route.iter().copied().chain(state.selection).collect(),
            ..Overlay::default()
        })
    }

    /// Both programs are shown finished, so there are no steps to take.
    fn key(&self, key: &str, _: &State) -> Option<Action> {
        matches!(key, "ArrowLeft" | "ArrowRight" | "Home" | "End" | "PageUp" | "PageDown" | " ")
            .then_some(Action::Pass)
    }

    fn entered(&self, state: &State) -> Action {
        if state.strategy == Strategy::Lean {
            Self::action(VersusMessage::Restart)
        } else {
            Action::Strategy(Strategy::Lean)
        }
    }

    fn analysed(&self, state: &State) -> Action {
        if state.strategy == Strategy::Lean {
            Self::action(VersusMessage::Restart)
        } else {
            Action::Leave
        }
    }

    fn left(&self, state: &mut State) {
        state.apply(Action::Arrange(self.views));
    }

    fn link(&self) -> Option<String> {
        Some(NAME.into())
    }
}

impl Reducer for Versus {
    type Message = VersusMessage;

    fn reduce(&mut self, message: VersusMessage, state: &mut State) {
        match message {
            VersusMessage::Restart => {
                (self.vkd3d, self.picked) = (None, None);
                if !state.views.shows(Pane::Structure) {
                    state.apply(Action::TogglePane(Pane::Structure));
                }
                // The later steps light a value's path, which this mode has no sentence for.
                state.apply(Action::SeekStage(Stage::Lower));
            }
            VersusMessage::Heard(story) => self.vkd3d = Some(story),
            VersusMessage::Pick(subject) => {
                let Some((vkd3d, lean)) = self.vkd3d.as_ref().zip(state.story()) else { return };
                self.fate = match subject {
                    Some(Subject::Trampoline(id)) => vkd3d.fates(&[id], lean).pop().map(Rc::new),
                    _ => None,
                };
                let subject = subject.filter(|&subject| vkd3d.has(subject));
                state.apply(Action::Select(
                    subject.and_then(|subject| vkd3d.counterpart(subject, lean)),
                ));
                self.picked = subject.map(|subject| (subject, state.selection));
            }
        }
    }
}
