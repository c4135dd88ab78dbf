//! When the state calls a mode's hooks.

use super::{Action, Mode, State};
use crate::input::TextFile;
use std::any::Any;
use std::rc::Rc;
use structurizer::trace::Subject;

impl State {
    /// The mode that is on, if it is an `M`.
    pub fn mode<M: Mode>(&self) -> Option<&M> {
        (self.mode.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn is_concealed(&self) -> bool {
        self.mode.as_ref().is_some_and(|mode| mode.conceals())
    }

    /// The graph that the mode has made and shows, if any.
    pub fn mode_result(&self) -> Option<TextFile> {
        self.mode.as_ref()?.result()
    }

    /// What the mode that is on makes of a click on a subject, if it wants it.
    pub fn mode_pick(&self, subject: Option<Subject>) -> Option<Action> {
        self.mode.as_ref()?.pick(subject?, self)
    }

    pub(super) fn enter(&mut self, mode: Rc<dyn Mode>) {
        self.leave();
        (self.mode, self.playing) = (Some(mode.clone()), false);
        self.settle_arrangement();
        self.apply(mode.entered(self));
    }

    pub(super) fn leave(&mut self) {
        self.mode.take().inspect(|mode| mode.left(self));
    }

    /// The action that enters the mode that a link describes.
    pub(super) fn entering(&self, link: &str) -> Option<Action> {
        self.mode_groups.iter().find_map(|group| (group.restore)(link, self))
    }

    /// Tells the mode of a new analysis, or enters the one that its link names.
    pub(super) fn resume_mode(&mut self, linked: Option<&str>) {
        let action = match linked {
            Some(text) => self.entering(text),
            None => self.mode.as_ref().map(|mode| mode.analysed(self)),
        };
        self.apply(action.unwrap_or(Action::Leave));
    }

    /// Keeps the overlay that there is if it is equal, so that the views need not draw again.
    pub(super) fn update_overlay(&mut self) {
        let mode = self.mode.as_ref().filter(|_| self.moment.is_some());
        let overlay = mode.and_then(|mode| mode.overlay(self));
        let overlay = overlay.or_else(|| self.is_concealed().then(Default::default));
        if overlay.as_ref() != self.overlay.as_deref() {
            self.overlay = overlay.map(Rc::new);
        }
    }
}
