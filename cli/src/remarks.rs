//! What a user should know of functions that were read without error.

use crate::console;
use indexmap::IndexMap;
use std::collections::HashSet;
use structurizer::analysis::Loops;
use structurizer::debug::waves::{doubts, operations};
use structurizer::write::diagnostic::Reporter;
use structurizer::{BlockId, Function, Story, Strategy};

/// The most blocks that a warning names.
const NAMED: usize = 8;

/// Prints the notes and warnings of some functions of one file.
pub fn report(functions: &[Function], strategy: Strategy, reporter: &Reporter) {
    notes(functions, reporter);
    for function in functions {
        let loops = Loops::find(&function.graph);
        unreachable_blocks(function, &loops, reporter);
        if !loops.is_empty() || !loops.is_reducible() {
            lanes_in_doubt(function, strategy, reporter);
        }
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

/// A misspelt name leaves a block that nothing leads to.
fn unreachable_blocks(function: &Function, loops: &Loops, reporter: &Reporter) {
    let mut lost = Vec::from_iter(function.graph.blocks().filter(|&block| !loops.reaches(block)));
    if !lost.is_empty() {
        // SPIR-V demands these of every construct, even where no path gets there.
        let blocks = function.blocks.values().iter();
        let declared = blocks.flat_map(|block| [block.merge_target, block.continue_target]);
        let declared = HashSet::<BlockId>::from_iter(declared.flatten());
        lost.retain(|block| !declared.contains(block));
    }
    let Some(&first) = lost.first() else { return };
    let names = Vec::from_iter(lost.iter().map(|&block| function.block_name(block)));
    let message = format!(
        "in `{}`: {} {} unreachable from the entry `{}`, and left out of the program.",
        function.name,
        listed(&names),
        if names.len() == 1 { "is" } else { "are" },
        function.block_name(BlockId::ENTRY),
    );
    console::show(&reporter.warning(function.blocks[first].span, &message));
}

fn lanes_in_doubt(function: &Function, strategy: Strategy, reporter: &Reporter) {
    let found = operations(function, &Vec::from_iter(function.graph.blocks()));
    // Most functions have none, and are spared the recording.
    if found.is_empty() {
        return;
    }
    let story = Story::record(function.clone(), strategy);
    let doubts = doubts(&story);
    for in_block in found.chunk_by(|a, b| a.block == b.block) {
        let block = in_block[0].block;
        let Some(doubt) = doubts[block] else { continue };
        let mut names = Vec::from_iter(in_block.iter().map(|operation| &*operation.name));
        names.dedup();
        let message = format!(
            "in `{}`: which lanes of a wave run {} together is in doubt. {}",
            function.name,
            listed(&names),
            story.tell_doubt(block, doubt)
        );
        console::show(&reporter.warning(function.blocks[block].span, &message));
    }
}

fn listed(names: &[&str]) -> String {
    let shown = Vec::from_iter(names.iter().take(NAMED).map(|name| format!("`{name}`"))).join(", ");
    if names.len() > NAMED { format!("{shown} and {} more", names.len() - NAMED) } else { shown }
}
