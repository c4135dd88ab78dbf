//! The state of a presentation, and what the speaker can tell it.

use super::{Action, Direction, Pane, State, Views};

#[derive(Clone, Copy, PartialEq)]
pub struct Presenting {
    /// The views from before, unless a mode had arranged them.
    before: Option<Views>,
    /// The speaker has chosen the views, which otherwise follow the stage.
    pub is_pinned: bool,
    pub is_blank: bool,
}

impl Presenting {
    /// Where there is no room for all panes, the earlier ones stay.
    pub const PRIORITY: [Pane; 5] =
        [Pane::Structure, Pane::Graph, Pane::Dominators, Pane::Intervals, Pane::Source];
}

#[derive(Clone, Copy)]
pub enum PresenterCommand {
    Go(Direction),
    Blank,
    Toggle(Pane),
    Follow,
    Stop,
    /// A clicker's "start" button sends F5, which must not reload the page.
    Nothing,
}

impl State {
    pub(super) fn start_presenting(&mut self) {
        let before = self.mode.is_none().then_some(self.views);
        self.presenting.get_or_insert(Presenting { before, is_pinned: false, is_blank: false });
    }

    pub(super) fn present(&mut self, command: PresenterCommand) {
        let Some(presenting) = &mut self.presenting else { return };
        // The first key after a blank screen only brings the picture back.
        if std::mem::take(&mut presenting.is_blank) && !matches!(command, PresenterCommand::Stop) {
            return;
        }
        match command {
            PresenterCommand::Go(direction) => {
                let key = ["ArrowLeft", "ArrowRight"][direction as usize];
                let taken = self.mode.as_ref().and_then(|mode| mode.key(key, self));
                self.apply(taken.unwrap_or(Action::Step(direction)));
            }
            PresenterCommand::Blank => presenting.is_blank = true,
            PresenterCommand::Toggle(pane) => {
                presenting.is_pinned = true;
                self.views = self.views.toggled(pane);
                if self.views.shown().count() > 2 {
                    let mut others = [Pane::Graph].into_iter().chain(Presenting::PRIORITY);
                    let partner = others.find(|&it| it != pane && self.views.shows(it));
                    self.views = self.views.with_panes(&[pane, partner.unwrap_or(pane)]);
                }
            }
            PresenterCommand::Follow => presenting.is_pinned = false,
            PresenterCommand::Stop => {
                let before = self.presenting.take().and_then(|it| it.before);
                if self.mode.is_none() {
                    self.views = before.unwrap_or(self.views.reset_to(&Pane::ALL));
                }
            }
            PresenterCommand::Nothing => {}
        }
    }
}
