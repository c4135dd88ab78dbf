//! Modes: tools that borrow the ordinary views for a while. At most one is on.
//!
//! A mode is a value that implements [`Mode`], whose hooks all have defaults, and [`Reducer`] if
//! it has actions of its own. It lives in the folder of a [`Family`].
//!
//! - Start it with `Action::Enter(Rc::new(Run::new(story)))`. Escape, its close button and
//!   `Action::Leave` end it.
//! - Change it with `Run::action(Move::Forward)`, and read it with `state.mode::<Run>()`.
//! - Steer the views from [`Reducer::reduce`], with `state.apply`: `Action::Seek`, `Lower`,
//!   `Select`, `Arrange`, `OpenAt`, `Strategy`.
//! - Do long work in a [`Job`](crate::worker::Job) that the family lists. A component of the mode
//!   runs it with [`use_job`](crate::worker::use_job) and shows
//!   [`progress`](crate::widgets::progress). The job gets the function as read, with its log, from
//!   [`Files::function`](crate::worker::Files::function).
//! - Style it in a sheet of its own in `web/styles`, under `[data-mode="NAME"]`.

mod frame;

pub use frame::{Band, panel};
pub use structurizer::view::draw::Overlay;

use crate::state::{Action, State, Store};
use crate::worker::Handler;
use crate::{debug, teach, versus};
use std::any::Any;
use std::rc::Rc;
use structurizer::ir::Span;
use structurizer::steps::Subject;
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

    /// Replaces the dominator tree and the intervals. [`panel`] gives it a pane's frame.
    fn panel(&self, _: &Store) -> Option<Html> {
        None
    }

    /// What the views light in place of the step's subjects. It is asked after every action.
    fn overlay(&self, _: &State) -> Option<Overlay> {
        None
    }

    /// The place in the text to show, in place of that of the step or the overlay.
    fn span(&self, _: &State) -> Option<Span> {
        None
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

    /// What a link keeps of it, starting with its name. [`Family::restore`] reads that.
    fn link(&self) -> Option<String> {
        None
    }
}

/// A mode that has actions of its own. It is cloned for each, so it shares whatever is big.
pub trait Reducer: Mode + Clone {
    type Action: 'static;

    /// Meanwhile `state` still holds the mode as it was. It may be told to leave, or enter another.
    fn reduce(&mut self, action: Self::Action, state: &mut State);

    /// Wraps an action for the store. It does nothing if another mode is on by then.
    fn action(action: Self::Action) -> Action {
        Action::InMode(Box::new(move |state| {
            let Some((old, mut new)) = state.mode.clone().zip(state.mode::<Self>().cloned()) else {
                return;
            };
            new.reduce(action, state);
            if state.mode.as_ref().is_some_and(|mode| Rc::ptr_eq(mode, &old)) {
                state.mode = Some(Rc::new(new));
            }
        }))
    }
}

/// What a folder of modes adds to the page.
pub struct Family {
    /// Its control in the top bar.
    pub menu: fn(&Store) -> Html,
    /// Enters the mode that [`Mode::link`] described, if it is one of the family's, once the link's
    /// input is analysed. Anyone can write a link, so no part of the text is to be trusted.
    pub restore: fn(&str, &State) -> Option<Action>,
    /// Made with [`handler`](crate::worker::handler).
    pub jobs: &'static [Handler],
}

pub const FAMILIES: [Family; 3] = [versus::FAMILY, teach::FAMILY, debug::FAMILY];
