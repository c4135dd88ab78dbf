//! Whether a program lets lanes meet where its graph says.
//!
//! By the graph, lanes run a block together when they are in the same round of each natural loop
//! around it. In a program they do when they are in the same round of each loop that it has written
//! around the block. So it is enough to compare those loops, and that covers every choice of edges.

use crate::analysis::{DeclaredLoop, Loops, declared_members};
use crate::ir::{BlockId, Function, IdVec};
use crate::program::{ControlFlow, Label, LabelKind, Op};
use crate::strategy::{Strategy, Structure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reconvergence {
    /// Every block stands in just its natural loops.
    AsTheGraphSays,
    /// Some stand in another loop too, but only where the input declares so.
    AsDeclared,
    /// So many stand in a loop that they have left, and run once for each round.
    KeptInLoops(usize),
    /// Lanes meet only after equally many blocks, and paths of several lengths lead to so many.
    ByChance(usize),
    /// The graph is irreducible, so it does not say.
    Unsaid,
}

impl Reconvergence {
    pub fn of(function: &Function, structure: &Structure) -> Self {
        let count = |labels: IdVec<BlockId, Option<Label>>| {
            function.graph.blocks().filter(|&block| labels[block].is_some()).count()
        };
        if !Loops::find(&function.graph).is_reducible() {
            return Self::Unsaid;
        }
        let undeclared = || count(foreign_loops(structure, &DeclaredLoop::all(function)));
        match (count(scattered(structure)), count(foreign_loops(structure, &[]))) {
            (0, 0) => Self::AsTheGraphSays,
            (0, _) if undeclared() == 0 => Self::AsDeclared,
            (0, kept) => Self::KeptInLoops(kept),
            (scattered, _) => Self::ByChance(scattered),
        }
    }
}

/// For each block, the innermost loop around it that can repeat and `is_wanted`. That gets a loop and
/// a block right inside it. A loop further in is judged by its header.
fn innermost_loops(
    structure: &Structure,
    is_wanted: impl Fn(Label, BlockId) -> bool,
) -> IdVec<BlockId, Option<Label>> {
    let (program, mut found) =
        (&structure.labelled, IdVec::filled(None, structure.prepared.graph.len()));
    let repeats = ControlFlow::new(program).repeating_loops();
    // For each open construct, the innermost loop, and the innermost wanted one around that.
    let mut open = vec![(None, None)];
    for &op in program.ops.iter() {
        let (around, beyond) = open[open.len() - 1];
        let judge = |block| around.filter(|&label| is_wanted(label, block)).or(beyond);
        op.block().inspect(|&block| found[block] = judge(block));
        match op.label().filter(|&label| repeats[label]).map(|it| (it, program.labels()[it])) {
            Some((label, LabelKind::Natural { header })) => open.push((Some(label), judge(header))),
            Some((label, _)) => open.push((Some(label), beyond)),
            None if op.is_opener() => open.push((around, beyond)),
            None => open.truncate(open.len() - usize::from(op == Op::End)),
        }
    }
    found
}

/// For each block, the innermost loop around it that can repeat, but is none of the graph's.
pub(super) fn added_loops(structure: &Structure) -> IdVec<BlockId, Option<Label>> {
    innermost_loops(structure, |label, _| structure.loop_of(label).is_none())
}

/// For each block, the innermost natural loop that the program has around it, though the graph
/// does not and it is not declared there.
pub(super) fn foreign_loops(
    structure: &Structure,
    declared: &[DeclaredLoop],
) -> IdVec<BlockId, Option<Label>> {
    let (prepared, loops) = (&structure.prepared, &structure.loops);
    let mut homes = IdVec::filled(None, prepared.graph.len());
    for (block, home) in
        declared_members(&prepared.graph, loops, declared, |it| prepared.original(it))
    {
        homes[block] = Some(home);
    }
    innermost_loops(structure, |label, block| {
        structure
            .loop_of(label)
            .is_some_and(|id| !loops.holds(id, block) && homes[block] != Some(id))
    })
}

/// Under the folk theorem, its one loop for each block that paths of several lengths lead to.
pub(super) fn scattered(structure: &Structure) -> IdVec<BlockId, Option<Label>> {
    let graph = &structure.prepared.graph;
    let mut scattered = IdVec::filled(None, graph.len());
    if structure.method != Strategy::BohmJacopini {
        return scattered;
    }
    let label = structure.labelled.ops.iter().find_map(|op| op.label());
    // A length of `None` stands for several. Each block is passed on twice at most.
    let (mut lengths, mut todo) =
        (IdVec::filled(None, graph.len()), vec![(BlockId::ENTRY, Some(0))]);
    while let Some((block, length)) = todo.pop() {
        let length = length.filter(|_| lengths[block].is_none_or(|known| known == length));
        if lengths[block].replace(length) != Some(length) {
            scattered[block] = label.filter(|_| length.is_none());
            todo.extend(graph.targets(block).iter().map(|&to| (to, length.map(|it: u32| it + 1))));
        }
    }
    scattered
}
