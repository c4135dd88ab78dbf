//! How components reach the state.

use super::{Action, State};
use std::ops::Deref;
use std::rc::Rc;
use yew::prelude::*;

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.apply(action);
        state.update_overlay();
        state.update_light();
        state.version += 1;
        state.into()
    }
}

/// The state as of this render, and the way to change it.
#[derive(Clone)]
pub struct Store {
    handle: UseReducerHandle<State>,
    version: u64,
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

impl Store {
    pub fn new(handle: UseReducerHandle<State>) -> Self {
        Self { version: handle.version, handle }
    }

    pub fn dispatch(&self, action: Action) {
        self.handle.dispatch(action);
    }

    pub fn callback<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let dispatcher = self.handle.dispatcher();
        Callback::from(move |value| dispatcher.dispatch(action(value)))
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.handle
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        self.version == other.version
    }
}

/// A shared value that equals only itself, for props and memos that must not compare big things.
pub struct Same<T>(pub Rc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
