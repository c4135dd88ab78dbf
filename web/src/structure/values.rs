//! The instructions that a step of a value stage is about.

use structurizer::ir::{BlockId, Function, ValueId};
use structurizer::story::{Event, Story};
use structurizer::strategy::Names;
use structurizer::transform::values::{self, Copy, Hazard, Undominated, User};
use structurizer::view::listing::Line;
use yew::prelude::*;

/// The most lines in a part.
const SHOWN: usize = 40;

/// A line of code, and whether the step is about it.
type CodeLines = Vec<(String, bool)>;

pub fn view(story: &Story, event: Event) -> Option<Html> {
    let names = story.ssa_names();
    let parts = match event {
        Event::Phi { value } => phi(names, value),
        Event::Hazard(hazard) => copies(names, hazard),
        Event::Undominated(found) => undominated(names, found),
        _ => return None,
    };
    let part = |(title, lines): (String, CodeLines)| {
        let first = lines.iter().position(|line| line.1).unwrap_or(0).saturating_sub(SHOWN / 2);
        let lines = lines.into_iter().skip(first).take(SHOWN);
        html! {
            <>
                <h3>{ title }</h3>
                { for lines.map(|(text, is_lit)| html! { <p class={is_lit.then_some("focus")}>{ text }</p> }) }
            </>
        }
    };
    Some(
        html! { <div class="values" role="group" aria-label="Values" tabindex="0">{ for parts.map(part) }</div> },
    )
}

fn definition(function: &Function, value: ValueId) -> String {
    let home = function.values.definitions[value];
    function.text(function.instructions[home.block][home.instruction as usize].text).into()
}

fn assignment(function: &Function, copy: Copy) -> String {
    let source = values::rewritten(function, copy.source);
    format!("{} = {source}", values::temporary(function, copy.phi))
}

fn phi(names: Names, value: ValueId) -> [(String, CodeLines); 2] {
    let function = names.function;
    let block = function.values.definitions[value].block;
    let phis = function.values.phis_of(block).iter();
    let phis = phis.map(|phi| (definition(function, phi.value), phi.value == value));
    let sources = function.values.phi(value).map_or(&[][..], |phi| &phi.sources);
    let copies = sources.iter().map(|source| {
        let copy = assignment(function, Copy { phi: value, source: source.operand });
        (format!("{} → {}:  {copy}", names.block(source.from), names.block(block)), false)
    });
    [
        (format!("The phis of {}", names.block(block)), phis.collect()),
        ("Its copies, one on each edge".into(), copies.collect()),
    ]
}

/// What follows a block, as vkd3d writes it and as it is written here.
fn copies(names: Names, hazard: Hazard) -> [(String, CodeLines); 2] {
    let function = names.function;
    let block = match hazard {
        Hazard::Overwritten { block, .. } | Hazard::Tested { block, .. } => block,
        Hazard::Lost { exit, .. } => exit.from,
    };
    let edges = || values::edges_with_copies(function, block);
    let mut theirs: Vec<_> = edges().flat_map(|edge| edge.copies(function)).collect();
    theirs.sort_by_key(|copy| copy.phi);
    theirs.dedup_by_key(|copy| copy.phi);
    let theirs = theirs.iter().map(|&copy| (assignment(function, copy), copy.phi == hazard.phi()));
    let ours = values::saved(function, block).map(Line::Save).chain(edges().map(Line::Copies));
    [
        (format!("vkd3d 1.17: in turn, before {} branches", names.block(block)), theirs.collect()),
        (
            "Here: all at once, on their own edge".into(),
            ours.map(|line| (names.line(line), false)).collect(),
        ),
    ]
}

fn undominated(
    names: Names,
    Undominated { value, user, .. }: Undominated,
) -> [(String, CodeLines); 2] {
    let function = names.function;
    let title = |what: &str, block: BlockId| format!("{what} {}", names.block(block));
    let reads = |text| function.values.uses_in(text).iter().any(|used| used.value == value);
    let used: Option<String> = match user {
        User::Block(block) => function.instructions[block]
            .iter()
            .find(|line| reads(line.text) && !function.values.is_phi(line.text))
            .map(|line| function.text(line.text).into()),
        User::Copy(block) => values::edges_with_copies(function, block)
            .flat_map(|edge| edge.copies(function))
            .find(|copy| reads(copy.source))
            .map(|copy| definition(function, copy.phi)),
        User::Test(block) => {
            function.blocks[block].condition.map(|text| format!("if ({})", function.text(text)))
        }
    };
    let home = function.values.definitions[value].block;
    [
        (title("Defined in", home), vec![(definition(function, value), false)]),
        (title("Needed by", user.block()), vec![(used.unwrap_or_default(), false)]),
    ]
}
