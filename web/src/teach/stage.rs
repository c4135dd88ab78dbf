//! How these modes borrow the views, and give them back.

use crate::state::{Action, Pane, Place, State, Views};

/// What was on screen when a mode began.
#[derive(Clone, Copy, Default)]
pub struct Borrowed {
    views: Views,
    place: Place,
    opened: u32,
}

impl Borrowed {
    pub fn from(state: &State) -> Self {
        // A link into a mode holds the mode's views, not ones that the user chose.
        let views = if state.restored { showing(state, &Pane::ALL) } else { state.views };
        Self { views, place: state.place(), opened: state.opened }
    }

    /// Whether the input is still the same one, though perhaps edited.
    pub fn has_same_input(&self, state: &State) -> bool {
        self.opened == state.opened
    }

    pub fn give_back_views(&self, state: &mut State) {
        if self.has_same_input(state) || !state.restored {
            state.apply(Action::Arrange(self.views));
        }
    }

    pub fn give_back_step(&self, state: &mut State) {
        if let Some(story) = state.story().filter(|_| self.has_same_input(state)) {
            state.apply(Action::Seek(self.place.step(story)));
        }
    }
}

pub fn showing(state: &State, panes: &[Pane]) -> Views {
    let mut views = Views::showing(panes.iter().copied());
    views.embedded = state.views.embedded;
    views
}

/// Shows only these panes, at a step of the main run, with nothing selected.
pub fn set(state: &mut State, panes: &[Pane], step: usize) {
    state.apply(Action::Arrange(showing(state, panes)));
    state.apply(Action::Select(None));
    state.apply(Action::Seek(step));
}

/// Swallows the page's keys that would move the main run from under a mode.
pub fn hold_still(key: &str) -> Option<Action> {
    let moves = [
        "ArrowLeft",
        "ArrowRight",
        "Home",
        "End",
        "[",
        "]",
        ",",
        ".",
        " ",
        "t",
        "T",
        "l",
        "L",
        "w",
    ];
    moves.contains(&key).then_some(Action::Pass)
}
