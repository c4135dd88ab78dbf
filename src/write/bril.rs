//! Dominators, their tree and their frontiers, in the JSON that Bril's course tools print.
//!
//! Like those tools, it puts a fresh block in front of an entry that has predecessors.

use crate::analysis::{Dominators, Frontiers};
use crate::ir::{BlockId, Function};
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Each block with those that dominate it.
    Dominators,
    /// Each block with those that it immediately dominates.
    Tree,
    Frontiers,
}

/// One object, with its keys and lists sorted by name. An unreachable block's list is empty.
pub fn write(out: &mut dyn Write, function: &Function, relation: Relation) -> io::Result<()> {
    let (graph, fresh) = (&function.graph, fresh_entry(function));
    let dominators = Dominators::find(graph);
    let frontiers = Frontiers::new(graph, &dominators);
    let name = |block| function.block_name(block);
    let mut keys: Vec<_> = graph.blocks().map(|block| (name(block), Some(block))).collect();
    keys.extend(fresh.as_deref().map(|fresh| (fresh, None)));
    keys.sort_unstable();
    for (index, (key, block)) in keys.into_iter().enumerate() {
        let mut list: Vec<&str> = match (relation, block) {
            (_, Some(block)) if !dominators.reaches(block) => Vec::new(),
            (Relation::Dominators, _) => {
                let above = std::iter::successors(block, |&below| dominators.parent(below));
                above.map(name).chain(fresh.as_deref()).collect()
            }
            (Relation::Tree, Some(block)) => {
                dominators.children(block).iter().map(|&it| name(it)).collect()
            }
            (Relation::Tree, None) => vec![name(BlockId::ENTRY)],
            (Relation::Frontiers, Some(block)) => {
                frontiers.of(block).into_iter().map(name).collect()
            }
            (Relation::Frontiers, None) => Vec::new(),
        };
        list.sort_unstable();
        quoted(out, if index == 0 { "{\n  " } else { ",\n  " }, key)?;
        for (index, name) in list.iter().enumerate() {
            quoted(out, if index == 0 { ": [\n    " } else { ",\n    " }, name)?;
        }
        out.write_all(if list.is_empty() { b": []" } else { b"\n  ]" })?;
    }
    out.write_all(b"\n}\n")
}

fn quoted(out: &mut dyn Write, before: &str, name: &str) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, name)?)
}

/// The first of `entry1`, `entry2` and so on that is free, if one is needed.
fn fresh_entry(function: &Function) -> Option<String> {
    function.graph.edges().find(|edge| edge.to == BlockId::ENTRY)?;
    let names = function.graph.blocks().map(|block| function.block_name(block));
    let taken: foldhash::HashSet<_> = names.collect();
    (1..).map(|number| format!("entry{number}")).find(|name| !taken.contains(name.as_str()))
}
