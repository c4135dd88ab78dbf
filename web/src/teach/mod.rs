//! The Learn menu: lessons, exercises, the course analyses and presenting.

mod analysis;
mod course_step;
mod exercise;
mod greeting;
mod lesson;
mod menu;
mod presenting;
mod quiz;
mod views;

pub use greeting::Greeting;
pub use menu::LearnMenu;
pub use presenting::{Presenter, present};

use crate::state::{Action, ModeGroup, State};

pub const MODES: ModeGroup = ModeGroup { restore, open: lesson::open_lesson, jobs: &[] };

/// A link's mode is a name and then that mode's own parts, with dots between.
fn restore(link: &str, _: &State) -> Option<Action> {
    match link.split('.').collect::<Vec<_>>()[..] {
        ["analysis", topic, step] => analysis::restore(topic, step),
        ["exercise", kind, difficulty, seed] => exercise::restore(kind, difficulty, seed),
        ["lesson", page, source] => lesson::restore(page, source),
        _ => None,
    }
}
