//! What a user should know of functions that were read without error.

use crate::console;
use indexmap::IndexMap;
use structurizer::analysis::Loops;
use structurizer::debug::waves::{ambiguities, operations};
use structurizer::write::diagnostic::Reporter;
use structurizer::{Function, Story, Strategy};

/// The most names that a message lists.
const NAMED: usize = 8;

/// Prints the notes and warnings of some functions of one file.
pub fn report(functions: &[Function], strategy: Strategy, reporter: &Reporter) {
    notes(functions, reporter);
    for function in functions {
        ambiguous_lanes(function, strategy, reporter);
    }
}

/// A note that several functions share is printed once.
pub fn notes(functions: &[Function], reporter: &Reporter) {
    let mut owners = IndexMap::<&str, Vec<&str>>::new();
    for function in functions {
        for note in &function.notes {
            owners.entry(note).or_default().push(&function.name);
        }
    }
    for (note, names) in owners {
        let is_of_all = names.len() == functions.len();
        let whose = if is_of_all { String::new() } else { format!("in {}: ", listed(&names)) };
        console::show(&reporter.note(&format!("{whose}{note}")));
    }
}

fn ambiguous_lanes(function: &Function, strategy: Strategy, reporter: &Reporter) {
    // Only a loop leaves lanes ambiguous. The cheap tests come first, and spare most functions the rest.
    let is_acyclic = |loops: Loops| loops.is_empty() && loops.is_reducible();
    let has_text = !function.instructions.items().is_empty()
        || function.blocks.values().iter().any(|block| block.condition.is_some());
    if !has_text || is_acyclic(Loops::find(&function.graph)) {
        return;
    }
    let found = operations(function, &Vec::from_iter(function.graph.blocks()));
    if found.is_empty() {
        return;
    }
    let story = Story::record(function.clone(), strategy);
    let ambiguities = ambiguities(&story);
    for in_block in found.chunk_by(|a, b| a.block == b.block) {
        let block = in_block[0].block;
        let Some(ambiguity) = ambiguities[block] else { continue };
        let mut names = Vec::from_iter(in_block.iter().map(|operation| &*operation.name));
        names.dedup();
        let message = format!(
            "in `{}`: which lanes of a wave run {} together is ambiguous. {}",
            function.name,
            listed(&names),
            story.tell_ambiguity(block, ambiguity)
        );
        console::show(&reporter.warning(function.blocks[block].span, &message));
    }
}

fn listed(names: &[&str]) -> String {
    let shown = Vec::from_iter(names.iter().take(NAMED).map(|name| format!("`{name}`"))).join(", ");
    if names.len() > NAMED { format!("{shown} and {} more", names.len() - NAMED) } else { shown }
}
