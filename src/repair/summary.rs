//! What a repair did to a function, in words.

use super::mend::Remedy;
use crate::debug::waves::{Operation, OperationKind, Reason, ambiguities, operations};
use crate::ir::{BlockId, Function};
use crate::story::Story;
use crate::strategy::Strategy;
use crate::trace::Sentence;
use crate::trace::sentence::{code, count, say};
use crate::verify::structured::{Constructs, Edit, Merge};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

/// What was done to one function. The blocks that it names are the input's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The function's name.
    pub function: String,
    /// What changed.
    pub sentence: Sentence,
    /// One sentence for each wave operation whose lanes the input left open.
    pub chosen_lanes: Vec<Sentence>,
}

impl Change {
    pub(super) fn new(remedy: &Remedy, before: &Function, after: &Function) -> Self {
        let (sentence, chosen) = match remedy {
            Remedy::Edited(None) => {
                (say!(before, "Each merge instruction now stands just before its branch."), vec![])
            }
            &Remedy::Edited(Some(edit)) => (edited(edit, before), chosen_by_edit(edit, before)),
            Remedy::Structurized(loops) => {
                let kept: HashSet<_> = loops.iter().map(|declared| declared.header).collect();
                (structurized(before, after), left_open(before, |header| kept.contains(&header)))
            }
        };
        let tell = |operation: Operation| {
            let rest =
                " runs with the lanes that the repair chose, since no valid merge says which.";
            say!(before, code(operation.name), " in ", operation.block, rest)
        };
        Self {
            function: before.name.clone(),
            sentence,
            chosen_lanes: chosen.into_iter().map(tell).collect(),
        }
    }
}

fn edited(Edit { header, merge }: Edit, function: &Function) -> Sentence {
    let old = Merge::all_of(function)[header];
    match (old.map(|it| it.describe(function)), merge.map(|it| it.describe(function))) {
        (Some(old), Some(new)) => {
            say!(function, header, " now has ", new, ", in place of ", old, ".")
        }
        (None, new) => say!(function, header, " now has ", new, "."),
        (old, None) => say!(function, header, " no longer has ", old, "."),
    }
}

fn structurized(before: &Function, after: &Function) -> Sentence {
    let sizes = |function: &Function| {
        let headers = function.blocks.values().iter().filter(|block| block.merge_target.is_some());
        let lines = function.instructions.items().iter().map(|it| function.text(it.text));
        let phis = lines.filter(|line| line.contains("= OpPhi ")).count();
        let (blocks, merges) =
            (count(function.graph.len(), "block"), count(headers.count(), "merge"));
        format!("{blocks}, {merges} and {}", count(phis, "phi"))
    };
    let (old, new) = (sizes(before), sizes(after));
    say!(
        before,
        format!(
            "No one merge could mend it, so it is structurized: it had {old}, and now has {new}."
        )
    )
}

/// Only a new end for a loop changes lanes.
fn chosen_by_edit(edit: Edit, function: &Function) -> Vec<Operation> {
    let loop_end =
        |merge: Option<Merge>| merge.filter(|it| it.continue_target.is_some()).map(|it| it.block);
    if loop_end(Merge::all_of(function)[edit.header]) == loop_end(edit.merge) {
        return Vec::new();
    }
    let mut chosen = left_open(function, |header| header != edit.header);
    if function.blocks[edit.header].continue_target.is_some() {
        let (old, named) =
            (Constructs::of(function), HashSet::from_iter(chosen.iter().map(|it| it.block)));
        let new = old.edited(edit);
        let has_moved = |&block: &BlockId| old.loop_header(block) != new.loop_header(block);
        let moved =
            function.graph.blocks().filter(has_moved).filter(|block| !named.contains(block));
        let moved = operations(function, &Vec::from_iter(moved));
        chosen.extend(moved.into_iter().filter(|operation| operation.kind == OperationKind::Wave));
    }
    chosen
}

/// The operations whose lanes are open, if only the loops that `is_kept` count as declared.
fn left_open(function: &Function, is_kept: impl Fn(BlockId) -> bool) -> Vec<Operation> {
    let mut found = operations(function, &Vec::from_iter(function.graph.blocks()));
    if found.is_empty() {
        return found;
    }
    let mut function = function.clone();
    for header in function.graph.blocks().filter(|&header| !is_kept(header)) {
        function.blocks[header].continue_target = None;
    }
    let ambiguities = ambiguities(&Story::record(function, Strategy::Lean));
    found.retain(|operation| match ambiguities[operation.block].map(|it| it.reason) {
        // A derivative needs its whole quad to leave a loop at once, so it is the same either way.
        Some(Reason::OnTheWayOut) => operation.kind == OperationKind::Wave,
        reason => matches!(reason, Some(Reason::SharedHeader | Reason::SeveralEntries)),
    });
    found
}
