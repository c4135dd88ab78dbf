//! The Debug menu's modes, and the alerts that lead to them.

mod alerts;
mod compare;
mod parts;
mod run;
mod shrink;
mod waves;

pub use alerts::Alerts;
pub use compare::Report;

use crate::browser;
use crate::mode::{Family, Mode};
use crate::state::{Action, State, Store};
use crate::widgets::{Menu, menu_item};
use crate::worker::handler;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use yew::prelude::*;

pub const FAMILY: Family = Family {
    menu,
    restore,
    jobs: &[handler::<compare::CompareAll>(), handler::<shrink::Reduce>()],
};

/// Each mode's name, its title and the question that it answers.
const MODES: [[&str; 3]; 4] = [
    ["run", "Run", "What happens on this path?"],
    ["waves", "Waves", "Which lanes run this together?"],
    ["compare", "Compare with a log", "Where did my compiler go wrong?"],
    ["shrink", "Shrink", "What is the smallest case?"],
];

fn menu(store: &Store) -> Html {
    let item = |[name, title, question]: [&'static str; 3]| {
        menu_item(title, question, entrance(store, name))
    };
    html! { <Menu label="Debug">{ for MODES.map(item) }</Menu> }
}

/// The focus follows into the mode, so that Space and Enter no longer press the button left behind.
fn entrance(store: &Store, name: &'static str) -> Callback<MouseEvent> {
    store.callback(move |_| {
        let focus = || {
            _ = browser::document()
                .query_selector(".band .telling")
                .map(|it| it.inspect(browser::focus))
        };
        Timeout::new(0, focus).forget();
        enter(name.into())
    })
}

/// Enters the mode that a link describes.
fn enter(link: String) -> Action {
    Action::InMode(Box::new(move |state| {
        state.apply(restore(&link, state).unwrap_or(Action::Pass))
    }))
}

/// A link is a mode's name and then numbers, with a dot before each.
fn restore(link: &str, state: &State) -> Option<Action> {
    let mut parts = link.split('.');
    let name = parts.next()?;
    let numbers: Vec<u32> = parts.map_while(|part| part.parse().ok()).collect();
    let story = || Some(state.analysis.as_ref()?.story.clone());
    let mode: Rc<dyn Mode> = match name {
        "run" => Rc::new(run::Run::new(story()?, &numbers)),
        "waves" => Rc::new(waves::Waves::new(story()?, &numbers)),
        "compare" => Rc::new(compare::Compare::default()),
        "shrink" => Rc::new(shrink::Shrink::new(story()?)),
        _ => return None,
    };
    Some(Action::Enter(mode))
}

fn link(name: &str, numbers: &[u32]) -> String {
    numbers.iter().fold(name.into(), |link, number| link + "." + &number.to_string())
}
