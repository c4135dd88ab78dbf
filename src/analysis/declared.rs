//! The loops that SPIR-V and source code declare, and the blocks that those hold.
//!
//! A block that leads only to a `break` or a `return` is no part of the natural loop. Yet its author
//! wrote it inside, so lanes that reach it in different rounds must not run it together.

use super::ancestors::Ancestors;
use super::{LoopId, Loops, reverse_postorder};
use crate::ir::{BlockId, Function, Graph, Id, IdVec};
use foldhash::HashMap;

/// A loop as its input declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DeclaredLoop {
    /// The block that each round starts with.
    pub header: BlockId,
    /// Where it ends.
    pub end: LoopEnd,
}

/// Where a declared loop ends. Up to there, it holds each block that only its blocks lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LoopEnd {
    /// Control leaves it for this block, as in SPIR-V.
    Merge(BlockId),
    /// Its blocks stand together in the input, and this is the last, as in source code.
    Last(BlockId),
}

impl DeclaredLoop {
    /// All that a function declares.
    pub fn all(function: &Function) -> Vec<Self> {
        let declared = function.blocks.iter().filter_map(|(header, block)| {
            let merge = block.continue_target.and(block.merge_target).map(LoopEnd::Merge);
            Some(Self { header, end: block.last_in_loop.map(LoopEnd::Last).or(merge)? })
        });
        declared.collect()
    }

    fn excludes(self, block: BlockId) -> bool {
        match self.end {
            LoopEnd::Merge(merge) => block == merge,
            LoopEnd::Last(last) => !(self.header..=last).contains(&block),
        }
    }
}

/// Each block that is declared inside a natural loop, with the innermost such loop that it does not
/// head. A block comes after the headers around it.
///
/// `graph` may have more blocks than the input, and `original` gives the input's block for each.
pub fn declared_members(
    graph: &Graph,
    loops: &Loops,
    declared: &[DeclaredLoop],
    original: impl Fn(BlockId) -> Option<BlockId>,
) -> Vec<(BlockId, LoopId)> {
    if declared.is_empty() || loops.is_empty() {
        return Vec::new();
    }
    let by_header: HashMap<_, _> = declared.iter().map(|it| (it.header, it)).collect();
    let declaration = |id: LoopId| by_header.get(&original(loops[id].header)?);
    // The tree of declared loops, whose root stands for being in none.
    let outside = LoopId::new(loops.len());
    let mut nesting = Ancestors::new(outside, loops.len() + 1);
    let (mut homes, mut members) = (IdVec::filled(None, graph.len()), Vec::new());
    for block in reverse_postorder(graph) {
        let mut home = homes[block].unwrap_or(outside);
        if let Some(own) = original(block) {
            while home != outside && declaration(home).is_some_and(|it| it.excludes(own)) {
                home = nesting.parent(home);
            }
            members.extend((home != outside).then_some((block, home)));
        }
        if let Some(id) = loops.headed_by(block).filter(|&id| declaration(id).is_some()) {
            nesting.attach(id, home);
            home = id;
        }
        for &to in graph.targets(block) {
            homes[to] = Some(homes[to].map_or(home, |other| nesting.common(home, other)));
        }
    }
    members
}
