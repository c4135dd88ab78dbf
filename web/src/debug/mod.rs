//! The Debug menu's modes.

mod check;
mod compare;
mod parts;
mod run;
mod shrink;
mod waves;

pub use check::PairChecker;
pub use compare::LogWatcher;

use crate::browser;
use crate::state::{Action, Dispatcher, Mode, ModeGroup, State, use_dispatcher};
use crate::widgets::{Menu, menu_item};
use crate::worker::handler;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use yew::prelude::*;

pub const MODES: ModeGroup = ModeGroup {
    restore,
    open: |_, _| None,
    jobs: &[
        handler::<check::CheckJob>(),
        handler::<compare::CompareAll>(),
        handler::<shrink::ShrinkJob>(),
    ],
};

/// Each mode's name, its title and the question that it answers.
const MENU: [[&str; 3]; 5] = [
    ["run", "Run", "What happens on this path?"],
    ["waves", "Waves", "Which lanes run this together?"],
    ["compare", "Compare with a log", "Where did my compiler go wrong?"],
    ["check", "Check two files", "Is this structurizer's output right?"],
    ["shrink", "Shrink", "What is the smallest case?"],
];

#[component]
pub fn DebugMenu() -> Html {
    let dispatcher = use_dispatcher();
    let item = |[name, title, question]: [&'static str; 3]| {
        menu_item(title, question, entrance(&dispatcher, name))
    };
    html! { <Menu label="Debug">{ for MENU.map(item) }</Menu> }
}

/// The focus follows into the mode, so that Space and Enter no longer press the button left behind.
pub fn entrance(dispatcher: &Dispatcher, name: &'static str) -> Callback<MouseEvent> {
    dispatcher.callback(move |_| {
        let focus = || {
            _ = browser::document()
                .query_selector(".band-body")
                .map(|it| it.inspect(browser::focus))
        };
        Timeout::new(0, focus).forget();
        Action::EnterLinked(name.into())
    })
}

/// A link is a mode's name and then numbers, with a dot before each.
fn restore(link: &str, state: &State) -> Option<Action> {
    let mut parts = link.split('.');
    let name = parts.next()?;
    let numbers: Vec<u32> = parts.map_while(|part| part.parse().ok()).collect();
    let story = || Some(state.analysis.as_ref()?.story.value.clone());
    let mode: Rc<dyn Mode> = match name {
        "run" => Rc::new(run::Run::new(story()?, &numbers)),
        "waves" => Rc::new(waves::Waves::new(story()?, &numbers)),
        "compare" => Rc::new(compare::Compare::new(&numbers)),
        "check" => Rc::new(check::Check::new(state.opened, numbers.first().copied())),
        "shrink" => Rc::new(shrink::Shrink::new(story()?)),
        _ => return None,
    };
    Some(Action::Enter(mode))
}

fn link(name: &str, numbers: &[u32]) -> String {
    numbers.iter().fold(name.into(), |link, number| link + "." + &number.to_string())
}
