//! Small graphs that each show one idea.

use crate::input::File;
use crate::state::{Action, Place, Setting};
use structurizer::steps::Stage;

pub struct Example {
    pub title: &'static str,
    pub idea: &'static str,
    /// The stage that shows the idea, where the example opens.
    pub stage: Stage,
    name: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($name:literal, $stage:ident, $title:literal, $idea:literal) => {
        Example {
            title: $title,
            idea: $idea,
            stage: Stage::$stage,
            name: concat!($name, ".cfg"),
            text: include_str!(concat!("../examples/", $name, ".cfg")),
        }
    };
}

const SEARCH: Example =
    example!("search", Trampolines, "Leaving two loops", "A far jump needs a trampoline");

pub const GROUPS: [(&str, &[Example]); 4] = [
    (
        "Analyses",
        &[
            example!("dominators", Dominators, "Dominators", "Who stands on every path to a join"),
            example!("while", Loops, "While loop", "A back edge closes a natural loop"),
            example!("order", Order, "Block order", "A loop's exit waits for its body"),
        ],
    ),
    (
        "Structure",
        &[
            example!("if-else", Optimise, "If and else", "Synthetic loops come, and go again"),
            example!(
                "short-circuit",
                Intervals,
                "Short circuit",
                "A synthetic loop that has to stay"
            ),
            example!("switch", Prepare, "Switch", "Cases become a ladder of branches"),
        ],
    ),
    (
        "Far jumps",
        &[
            SEARCH,
            example!(
                "continue-outer",
                Launchers,
                "Continuing an outer loop",
                "The selector says continue, not break"
            ),
            example!("three-deep", Trampolines, "Three loops deep", "One jump, passed on twice"),
            example!("guarded-loop", Trampolines, "Guarded do-while", "A trampoline in plain code"),
        ],
    ),
    (
        "Graphs that vkd3d refuses",
        &[
            example!("two-latches", Prepare, "Two latches", "They are merged into one"),
            example!(
                "irreducible",
                Prepare,
                "Irreducible cycle",
                "A dispatcher becomes its header"
            ),
            example!("unreachable", Prepare, "Unreachable block", "It is set aside"),
        ],
    ),
];

impl Example {
    pub fn open(&self) -> Action {
        let setting = Setting { place: Place::At(self.stage, 0), ..Setting::default() };
        Action::OpenAt(vec![File::text(self.name, self.text)], setting)
    }
}

/// Opens the example that greets a visitor.
pub fn first() -> Action {
    let setting = Setting { place: Place::At(SEARCH.stage, 0), ..Setting::default() };
    Action::Restore(File::text(SEARCH.name, SEARCH.text), setting)
}
