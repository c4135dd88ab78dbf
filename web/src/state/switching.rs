//! What stays when the same function is analysed again, as under another strategy.

use super::{Destination, FoldScope, State};
use crate::input::Choice;
use structurizer::story::Story;
use structurizer::view::listing::{RowOptions, carry_folds};

impl State {
    /// The input's revision, and the function that is chosen in it.
    pub(super) fn chosen(&self) -> (u32, Choice) {
        (self.input.revision, self.choice)
    }

    /// The story, unless it is of another text or function than the one that is chosen.
    pub fn story_of_text(&self) -> Option<&Story> {
        self.story().filter(|_| self.analysed == Some(self.chosen()))
    }

    /// A destination in `new`, with what stands there for the selection and the folds on screen.
    pub(super) fn carried_over(&self, destination: &Destination, new: &Story) -> Destination {
        let mut destination = destination.clone();
        let Some(old) = self.story_of_text() else { return destination };
        let selection = self.selection.filter(|_| destination.problem.is_none());
        destination.selection = selection.and_then(|subject| old.counterpart(subject, new));
        destination.graph_folds = (self.fold_scope != FoldScope::Overview)
            .then(|| (self.fold_scope, self.graph.folds.stretches_in(old, new)));
        if !self.program_folds.is_empty() {
            let rows = |story: &Story| story.moment(usize::MAX).rows(story, RowOptions::default());
            destination.program_folds = carry_folds(&self.program_folds, &rows(old), &rows(new));
        }
        destination
    }
}
