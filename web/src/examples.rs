//! Small graphs and programs that each show one idea.

use crate::input::File;
use crate::state::{Action, Destination, StagePosition};
use structurizer::strategy::{Irreducible, Strategy};
use structurizer::trace::Stage;

pub struct Example {
    pub title: &'static str,
    pub idea: &'static str,
    /// The name of the stage that shows the idea, where the example opens.
    stage: &'static str,
    /// The one that it opens under, if it is not for any.
    strategy: Option<Strategy>,
    name: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($name:literal, $strategy:ident / $stage:ident, $title:literal, $idea:literal) => {
        Example { strategy: Some(Strategy::$strategy), ..example!($name, $stage, $title, $idea) }
    };
    ($name:literal, $stage:ident, $title:literal, $idea:literal) => {
        Example {
            title: $title,
            idea: $idea,
            stage: stringify!($stage),
            strategy: None,
            name: $name,
            text: include_str!(concat!("../examples/", $name)),
        }
    };
}

pub const SEARCH: Example =
    example!("search.cfg", Trampolines, "Leaving two loops", "A far jump needs a trampoline");

pub const GROUPS: [(&str, &[Example]); 6] = [
    (
        "Analyses",
        &[
            example!(
                "dominators.cfg",
                Dominators,
                "Dominators",
                "Who stands on every path to a join"
            ),
            example!("while.cfg", Loops, "While loop", "A back edge closes a natural loop"),
            example!("order.cfg", Order, "Block order", "A loop's exit waits for its body"),
        ],
    ),
    (
        "Structure",
        &[
            example!("if-else.cfg", Optimise, "If and else", "Synthetic loops come, and go again"),
            example!(
                "short-circuit.cfg",
                Intervals,
                "Short circuit",
                "A synthetic loop that has to stay"
            ),
            example!("switch.cfg", Prepare, "Switch", "Cases become a ladder of branches"),
        ],
    ),
    (
        "Far jumps",
        &[
            SEARCH,
            example!(
                "continue-outer.cfg",
                Launchers,
                "Continuing an outer loop",
                "The selector says continue, not break"
            ),
            example!(
                "three-deep.cfg",
                Trampolines,
                "Three loops deep",
                "One jump, passed on twice"
            ),
            example!(
                "guarded-loop.cfg",
                Trampolines,
                "Guarded do-while",
                "A trampoline in plain code"
            ),
        ],
    ),
    (
        "Source code",
        &[
            example!("raymarch.hlsl", Lower, "Ray marcher", "HLSL that returns from two loops"),
            example!("goto.c", Prepare, "Goto", "C that jumps into a loop"),
            example!("copies.hlsl", Copies, "Copying a struct", "Index paths, then registers"),
        ],
    ),
    (
        "Graphs that vkd3d refuses",
        &[
            example!("two-latches.cfg", Prepare, "Two latches", "They are merged into one"),
            example!(
                "irreducible.cfg",
                Prepare,
                "Irreducible cycle",
                "A dispatcher becomes its header"
            ),
            example!("unreachable.cfg", Prepare, "Unreachable block", "It is set aside"),
        ],
    ),
    (
        "Each strategy at its best",
        &[
            example!(
                "vkd3d.cfg",
                Vkd3d / Optimise,
                "vkd3d: a loop with a break",
                "Its rewrites leave nothing extra"
            ),
            example!(
                "lean.cfg",
                Lean / Build,
                "lean: guarded loops",
                "No overhead, where vkd3d has 8"
            ),
            example!(
                "ramsey.cfg",
                Ramsey / Merges,
                "ramsey: goto fail",
                "Cleanup code needs no selector"
            ),
            example!(
                "relooper.cfg",
                Relooper / Reloop,
                "relooper: a coroutine",
                "Two entries, and no repair"
            ),
            example!(
                "bahmann.cfg",
                Bahmann / Tails,
                "bahmann: a deep return",
                "Predicates, and no trampoline"
            ),
            example!(
                "bohm-jacopini.cfg",
                BohmJacopini / Cases,
                "bohm-jacopini: a scanner",
                "A state machine has no shape to lose"
            ),
        ],
    ),
];

impl Example {
    fn place(&self) -> StagePosition {
        Stage::named(self.stage).map_or(StagePosition::End, |stage| StagePosition::At(stage, 0))
    }

    pub fn open(&self) -> Action {
        let destination = Destination {
            place: self.place(),
            strategy: self.strategy,
            irreducible: self.strategy.map(|_| Irreducible::default()),
            ..Destination::default()
        };
        Action::OpenAt(vec![File::text(self.name, self.text)], destination)
    }
}

/// Opens the example that greets a visitor.
pub fn first() -> Action {
    let destination = Destination { place: SEARCH.place(), ..Destination::default() };
    Action::Restore(File::text(SEARCH.name, SEARCH.text), destination)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::State;
    use crate::state::tests::answer;

    #[test]
    fn every_example_has_something_to_show_at_its_stage() {
        for example in GROUPS.iter().flat_map(|(_, examples)| *examples) {
            let mut state = State::default();
            state.apply(example.open());
            answer(&mut state, example.text);
            let (story, moment) = state.story().zip(state.moment.as_ref()).unwrap();
            assert!(
                moment.stage().name() == example.stage && !story.is_quiet(moment.step),
                "{}",
                example.title
            );
        }
    }
}
