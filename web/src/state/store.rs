//! How components reach the state.
//!
//! The only context is the [`Dispatcher`], which never changes. A component names what it shows
//! with [`use_selector`], and is drawn again only by an action that changes that.

use super::{Action, Mode, State};
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::{Rc, Weak};
use yew::prelude::*;

/// Hears of every action, for as long as its component holds it.
type Subscriber = RefCell<Callback<Store>>;

/// Owns the state, and is the way to change it.
#[derive(Clone, PartialEq)]
pub struct Dispatcher {
    state: ByAddress<RefCell<Rc<State>>>,
    subscribers: ByAddress<RefCell<Vec<Weak<Subscriber>>>>,
}

impl Dispatcher {
    pub fn new(state: State) -> Self {
        Self {
            state: ByAddress(RefCell::new(state.into()).into()),
            subscribers: ByAddress(Rc::default()),
        }
    }

    /// The state as it is now, for an event handler. Nothing is drawn again when it changes.
    pub fn current(&self) -> Store {
        Store { state: ByAddress(self.state.borrow().clone()), dispatcher: self.clone() }
    }

    pub fn dispatch(&self, action: Action) {
        let mut state = State::clone(&self.current());
        state.apply(action);
        state.update_overlay();
        state.update_light();
        self.state.replace(state.into());
        self.subscribers.borrow_mut().retain(|subscriber| subscriber.strong_count() > 0);
        let subscribers = self.subscribers.borrow().clone();
        for subscriber in subscribers.iter().filter_map(Weak::upgrade) {
            subscriber.borrow().emit(self.current());
        }
    }

    pub fn callback<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let dispatcher = self.clone();
        Callback::from(move |value| dispatcher.dispatch(action(value)))
    }

    pub(super) fn subscribe(&self) -> Rc<Subscriber> {
        let subscriber = Rc::default();
        self.subscribers.borrow_mut().push(Rc::downgrade(&subscriber));
        subscriber
    }
}

/// The whole state at one time, with the way to change it.
#[derive(Clone, PartialEq)]
pub struct Store {
    state: ByAddress<State>,
    dispatcher: Dispatcher,
}

impl Store {
    pub fn dispatch(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    pub fn callback<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        self.dispatcher.callback(action)
    }

    /// What `select` gives now, and a subscriber's callback that calls `changed` once that differs.
    pub(super) fn watch<T: Clone + PartialEq + 'static>(
        &self,
        select: impl Fn(&Self) -> T + 'static,
        changed: impl Fn() + 'static,
    ) -> (T, Callback<Self>) {
        let selected = select(self);
        let shown = selected.clone();
        let check = move |store| {
            if select(&store) != shown {
                changed();
            }
        };
        (selected, check.into())
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

#[hook]
pub fn use_dispatcher() -> Dispatcher {
    use_context().expect("the app provides the dispatcher")
}

/// The part of the state that a component shows. `select` runs after every action, so it is cheap.
#[hook]
pub fn use_selector<T, F>(select: F) -> T
where
    T: Clone + PartialEq + 'static,
    F: Fn(&Store) -> T + 'static,
{
    let (dispatcher, redraw) = (use_dispatcher(), use_force_update());
    let subscriber = use_memo((), |()| dispatcher.subscribe());
    let (selected, check) = dispatcher.current().watch(select, move || redraw.force_update());
    subscriber.replace(check);
    selected
}

/// All of the state, for what follows every action: the address, or an open menu or dialog.
#[hook]
pub fn use_store() -> Store {
    use_selector(Store::clone)
}

/// The mode that is on, if any. Its views may show any part of the state.
#[hook]
pub fn use_mode() -> Option<(Rc<dyn Mode>, Store)> {
    let store = use_selector(|store| store.mode.is_some().then(|| store.clone()));
    store.and_then(|store| Some((store.mode.clone()?, store)))
}

/// A shared value that equals only itself, for props and memos that must not compare big things.
pub struct ByAddress<T>(pub Rc<T>);

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
