//! The Learn menu: lessons, exercises, the course analyses, presenting and the glossary.

mod analysis;
mod exercise;
mod glossary;
mod lesson;
mod menu;
mod presenting;
mod quiz;
mod stage;
mod worked;

pub use glossary::{Glossary, with_terms};
pub use lesson::open_lesson;
pub use presenting::{Presenter, Presenting, present};

use crate::mode::Family;
use crate::state::{Action, State};
use yew::prelude::*;

pub const FAMILY: Family = Family { menu: |_| html! { <menu::LearnMenu /> }, restore, jobs: &[] };

/// A link's mode is a name and then that mode's own parts, with dots between.
fn restore(link: &str, _: &State) -> Option<Action> {
    match link.split('.').collect::<Vec<_>>()[..] {
        ["analysis", topic, step] => analysis::restore(topic, step),
        ["exercise", kind, difficulty, seed] => exercise::restore(kind, difficulty, seed),
        ["lesson", page, source] => lesson::restore(page, source),
        _ => None,
    }
}
