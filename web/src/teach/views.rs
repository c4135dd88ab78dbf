//! How these modes arrange the views, and restore them afterwards.

use crate::state::{Action, Pane, StagePosition, State, Views};

/// What was on screen when a mode began.
#[derive(Clone, Copy, Default)]
pub struct SavedViews {
    views: Views,
    place: StagePosition,
    opened: u32,
}

impl SavedViews {
    pub fn from(state: &State) -> Self {
        // A link into a mode holds the mode's views, not ones that the user chose.
        let views = if state.restored { state.views.reset_to(&Pane::ALL) } else { state.views };
        Self { views, place: state.place(), opened: state.opened }
    }

    /// Whether the input is still the same one, though perhaps edited.
    pub fn has_same_input(&self, state: &State) -> bool {
        self.opened == state.opened
    }

    pub fn restore_views(&self, state: &mut State) {
        if self.has_same_input(state) || !state.restored {
            state.apply(Action::Arrange(self.views));
        }
    }

    pub fn restore_step(&self, state: &mut State) {
        if let Some(story) = state.story().filter(|_| self.has_same_input(state)) {
            state.apply(Action::Seek(self.place.step(story)));
        }
    }
}

/// Shows only these panes, at a step of the main run, with nothing selected.
pub fn set(state: &mut State, panes: &[Pane], step: usize) {
    state.apply(Action::Arrange(state.views.reset_to(panes)));
    state.apply(Action::Select(None));
    state.apply(Action::Seek(step));
}

/// Swallows the page's keys that would move the main run from under a mode.
pub fn swallow_stepping(key: &str) -> Option<Action> {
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
