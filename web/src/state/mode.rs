//! Modes: tools that take over the ordinary views for a while. At most one is on.
//!
//! A mode is a value that implements [`Mode`], whose hooks all have defaults, and [`Reducer`] if
//! it takes messages. It lives in the folder of a [`ModeGroup`].
//!
//! - Start it with `Action::Enter(Rc::new(Run::new(story)))`. Escape, its close button and
//!   `Action::Leave` end it.
//! - Change it with `Run::action(RunMessage::Restart)`, and read it with `state.mode::<Run>()`.
//! - Steer the views from [`Reducer::reduce`], with `state.apply`: `Action::Seek`, `Lower`,
//!   `Select`, `Arrange`, `OpenAt`, `Strategy`.
//! - Do long work in a [`Job`](crate::worker::Job) that the group lists. A component of the mode
//!   runs it with [`use_job`](crate::worker::use_job) and shows
//!   [`progress`](crate::widgets::progress). The job gets the function as read, with its log, from
//!   [`Files::function`](crate::worker::Files::function).
//! - Style it in a sheet of its own in `web/styles`, under `[data-mode="NAME"]`.

use super::{Action, Destination, Pane, State, Store};
use crate::input::{File, TextFile};
use crate::worker::Handler;
use std::any::Any;
use std::rc::Rc;
use structurizer::ir::{Diagnostic, Span};
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use yew::Html;

/// Keys as `KeyboardEvent.key` names them, with what they do.
pub type KeyHelp = &'static [(&'static [&'static str], &'static str)];

pub trait Mode: Any {
    /// One lower-case word, which the page carries in `data-mode`.
    fn name(&self) -> &'static str;

    /// Replaces the stage bar and the stepper, which it may include. The close button is added.
    fn band(&self, _: &Store) -> Option<Html> {
        None
    }

    /// Replaces the dominator tree and the intervals. `components::panel` gives it a pane's frame.
    fn panel(&self, _: &Store) -> Option<Html> {
        None
    }

    /// Replaces all the panes.
    fn workspace(&self, _: &Store) -> Option<Html> {
        None
    }

    /// Replaces a pane's heading.
    fn title(&self, _: Pane, _: &State) -> Option<&'static str> {
        None
    }

    /// It is about the finished program, so the selection offers no step to go back to.
    fn shows_result(&self) -> bool {
        false
    }

    /// What the views light in place of the step's subjects. It is asked after every action.
    fn overlay(&self, _: &State) -> Option<Overlay> {
        None
    }

    /// The place in the text to show, in place of that of the step or the overlay.
    fn span(&self, _: &State) -> Option<Span> {
        None
    }

    /// More lines of the text to light, counted from 0.
    fn lit_lines(&self) -> &[usize] {
        &[]
    }

    /// Hides whatever explains the step or the selection, so that a question can come first.
    fn conceals(&self) -> bool {
        false
    }

    /// Takes a key before the page does. `Action::Pass` swallows it.
    fn key(&self, _key: &str, _: &State) -> Option<Action> {
        None
    }

    /// The keys that [`Self::key`] takes, for the help sheet.
    fn keys(&self) -> KeyHelp {
        &[]
    }

    /// Takes a click on a thing, or Enter on the selection. A click that is not taken selects.
    fn pick(&self, _: Subject, _: &State) -> Option<Action> {
        None
    }

    /// What to do as soon as it is on.
    fn entered(&self, _: &State) -> Action {
        Action::Pass
    }

    /// What to do, before anything is drawn, once an edit, a file or a strategy has brought a new
    /// story. Ids from the old one mean nothing in it.
    fn analysed(&self, _: &State) -> Action {
        Action::Leave
    }

    /// Undoes what should not outlast it.
    fn left(&self, _: &mut State) {}

    /// A graph that it has made and shows. Export, Share and the address give that, and nothing
    /// of the input.
    fn result(&self) -> Option<TextFile> {
        None
    }

    /// The file that the text on screen is part of, with any edits, to save in place of the text.
    fn document(&self, _: &State) -> Option<TextFile> {
        None
    }

    /// What a link keeps of it, starting with its name. [`ModeGroup::restore`] reads that.
    fn link(&self) -> Option<String> {
        None
    }

    /// Keys of a link that it sets, or with no value removes.
    fn link_keys(&self) -> Vec<(&'static str, Option<String>)> {
        Vec::new()
    }
}

/// A mode that takes messages. It is cloned for each, so it shares whatever is big.
pub trait Reducer: Mode + Clone {
    type Message: 'static;

    /// Meanwhile `state` still holds the mode as it was. It may be told to leave, or enter another.
    fn reduce(&mut self, message: Self::Message, state: &mut State);

    /// Wraps a message for the store. It is dropped if another mode is on by then.
    fn action(message: Self::Message) -> Action {
        Action::Send(ModeMessage(Box::new(MessageFor::<Self>(message))))
    }
}

/// One [`Reducer::Message`], for a mode whose type the state need not know.
pub struct ModeMessage(Box<dyn Deliver>);

impl ModeMessage {
    pub(super) fn deliver(self, state: &mut State) {
        self.0.deliver(state);
    }
}

trait Deliver {
    fn deliver(self: Box<Self>, state: &mut State);
}

struct MessageFor<M: Reducer>(M::Message);

impl<M: Reducer> Deliver for MessageFor<M> {
    fn deliver(self: Box<Self>, state: &mut State) {
        let Some((old, mut new)) = state.mode.clone().zip(state.mode::<M>().cloned()) else {
            return;
        };
        new.reduce(self.0, state);
        if state.mode.as_ref().is_some_and(|mode| Rc::ptr_eq(mode, &old)) {
            state.mode = Some(Rc::new(new));
        }
    }
}

/// An input, and where to go in it.
pub type Opening = (File, Destination);

type OpenDocument = fn(&str, Option<&str>) -> Option<Result<Opening, Diagnostic>>;

/// What a folder of modes adds to the page. `app` lists them all.
pub struct ModeGroup {
    /// Enters the mode that [`Mode::link`] described, if it is one of the group's, once the link's
    /// input is analysed. Anyone can write a link, so no part of the text is to be trusted.
    pub restore: fn(&str, &State) -> Option<Action>,
    /// What to open in place of a text that is a file of the group's own, such as a lesson.
    /// After a reload it also gets what [`Mode::link`] gave before.
    pub open: OpenDocument,
    /// Made with [`handler`](crate::worker::handler).
    pub jobs: &'static [Handler],
}
