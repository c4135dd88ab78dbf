//! The strategies side by side. The ordinary views show lean's run, and a panel shows vkd3d's.

mod counts;
mod panel;

use crate::mode::{Family, Mode, Overlay, Reducer};
use crate::state::{Action, Pane, State, Store, Views};
use crate::worker::handler;
use panel::{Panel, Rival};
use std::rc::Rc;
use structurizer::debug::run::Machine;
use structurizer::steps::{Fate, Stage, Story, Subject};
use structurizer::structure::Strategy;
use yew::prelude::*;

const NAME: &str = "versus";

pub const FAMILY: Family = Family {
    menu,
    restore: |text, state| (text == NAME).then(|| Versus::enter(state)),
    jobs: &[handler::<Rival>()],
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

enum Change {
    /// Lean's story is new, so vkd3d's is yet to come.
    Restart,
    Heard(Rc<Story>),
    Pick(Option<Subject>),
}

fn menu(store: &Store) -> Html {
    let is_on = store.mode::<Versus>().is_some();
    let state = store.clone();
    let onclick =
        store.callback(move |_| if is_on { Action::Leave } else { Versus::enter(&state) });
    html! {
        <button class="toggle" title="Show both strategies side by side" aria-pressed={is_on.to_string()} {onclick}>
            { "Both" }
        </button>
    }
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
        Some(html! { <Panel /> })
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
            Self::action(Change::Restart)
        } else {
            Action::Strategy(Strategy::Lean)
        }
    }

    fn analysed(&self, state: &State) -> Action {
        if state.strategy == Strategy::Lean { Self::action(Change::Restart) } else { Action::Leave }
    }

    fn left(&self, state: &mut State) {
        state.apply(Action::Arrange(self.views));
    }

    fn link(&self) -> Option<String> {
        Some(NAME.into())
    }
}

impl Reducer for Versus {
    type Action = Change;

    fn reduce(&mut self, change: Change, state: &mut State) {
        match change {
            Change::Restart => {
                (self.vkd3d, self.picked) = (None, None);
                if !state.views.shows(Pane::Structure) {
                    state.apply(Action::TogglePane(Pane::Structure));
                }
                // The later steps light a value's path, which this mode has no sentence for.
                state.apply(Action::SeekStage(Stage::Lower));
            }
            Change::Heard(story) => self.vkd3d = Some(story),
            Change::Pick(subject) => {
                let Some((vkd3d, lean)) = self.vkd3d.as_ref().zip(state.story()) else { return };
                self.fate = match subject {
                    Some(Subject::Trampoline(id)) => {
                        Some(vkd3d.fate(id, lean, &machine(lean)).into())
                    }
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

fn machine(story: &Story) -> Machine<'_> {
    Machine::new(&story.function.graph, &story.structure.program)
}
