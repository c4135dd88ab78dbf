//! Decides where the copies for phis stand, and in which order.

use crate::analysis::{Dominators, Loops};
use crate::ir::expression::{BlockBody, Body, Expression, Kind, Slot, Statement, Storage};
use crate::ir::{BlockId, Exit, Function, IdVec, Lists, ValueId};
use crate::program::{Op, Operand, Program};
use foldhash::{HashMap, HashSet};

/// Past this, a loop's phis are taken to be live at all its exits, which keeps the pass linear.
const MAX_LIVENESS_STEPS: usize = 128;

/// Where a block's copies stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// At its end, whichever edge it takes. No other edge needs what they overwrite.
    AtEnd,
    /// In the arms of the `if` that follows it.
    InArms,
    /// At its end, each edge's under a test of its own.
    Guarded,
}

/// For each block, whether the program tests it just once each time it runs, and right away.
pub fn tests(function: &Function, program: &Program) -> IdVec<BlockId, bool> {
    // How many more runs than tests each block has, and whether a test stands apart from it.
    let mut counts = IdVec::filled((0, false), function.graph.len());
    let mut just_run = None;
    for op in program.ops.iter().filter(|op| !matches!(op, Op::Set(..) | Op::Invented(_))) {
        if let Some(Operand::Edge(block)) = op.operand() {
            counts[block] = (counts[block].0 - 1, counts[block].1 || just_run != Some(block));
        }
        just_run = op.runs().inspect(|&block| counts[block].0 += 1);
    }
    counts.values().iter().map(|&count| count == (0, false)).collect()
}

pub fn place(
    body: &mut Body,
    function: &Function,
    dominators: &Dominators,
    is_tested_once: &IdVec<BlockId, bool>,
) -> IdVec<BlockId, Placement> {
    let graph = &function.graph;
    if function.values.phis.is_empty() {
        return IdVec::filled(Placement::AtEnd, graph.len());
    }
    let loops = Loops::find(graph);
    let (predecessors, users) = (graph.predecessors(), users_outside_loop(body, function, &loops));
    let placements = graph.blocks().map(|id| {
        let (block, targets) = (&mut body.blocks[id], graph.targets(id));
        let back_targets =
            block.copies.iter().map(|it| it.target).filter(|&it| dominators.dominates(it, id));
        // A phi is live only where its block dominates.
        let are_dead_elsewhere = back_targets.clone().all(|header| {
            let natural = loops.headed_by(header).filter(|_| loops.is_reducible());
            natural.is_some_and(|natural| {
                let is_inside = |block| loops.holds(natural, block);
                let live = blocks_before(&users[header], &predecessors, is_inside);
                let is_dead =
                    |to| !is_inside(to) && live.as_ref().is_some_and(|it| !it.contains(&to));
                targets.iter().all(|&to| to == header || is_dead(to))
            })
        });
        let (is_latch, is_test_overwritten) =
            (back_targets.count() > 0, is_test_overwritten(block));
        let has_arms = is_tested_once[id] && graph.exit(id) == Exit::Branch;
        let placement = match () {
            () if block.copies.is_empty() || targets.iter().all(|&to| to == targets[0]) => {
                Placement::AtEnd
            }
            // A latch's copies come before its test, so that it can end a `do`.
            () if are_dead_elsewhere && (!has_arms || is_latch && !is_test_overwritten) => {
                Placement::AtEnd
            }
            () if has_arms => Placement::InArms,
            () => Placement::Guarded,
        };
        if let Some(test) =
            block.test.as_mut().filter(|_| is_test_overwritten && placement != Placement::InArms)
        {
            let saved = Kind::Slot(
                body.slots.push(Slot { name: "tested".into(), storage: Storage::Local }),
            );
            let value = std::mem::replace(&mut test.value, saved.clone().into());
            block.statements.push(Statement::new(Some(saved.into()), value));
        }
        placement
    });
    placements.collect()
}

/// For each header, the blocks outside its loop that read one of its phis.
fn users_outside_loop(body: &Body, function: &Function, loops: &Loops) -> Lists<BlockId, BlockId> {
    let mut pairs = Vec::new();
    for (user, block) in body.blocks.iter() {
        let mut note = |value: ValueId| {
            let home = function.values.definitions[value].block;
            let is_outside = loops.headed_by(home).is_some_and(|it| !loops.holds(it, user));
            if is_outside && function.values.phi(value).is_some() {
                pairs.push((home, user));
            }
        };
        block.all().for_each(|statement| statement.each_use(&mut note));
    }
    Lists::grouped(function.graph.len(), pairs.into_iter())
}

/// The blocks that lead to some users without entering a loop, unless they are too many to list.
fn blocks_before(
    users: &[BlockId],
    predecessors: &Lists<BlockId, BlockId>,
    is_inside: impl Fn(BlockId) -> bool,
) -> Option<HashSet<BlockId>> {
    let (mut found, mut todo) = (HashSet::default(), vec![users]);
    let mut steps = 0..MAX_LIVENESS_STEPS;
    while let Some(blocks) = todo.pop() {
        for &block in blocks {
            steps.next()?;
            if !is_inside(block) && found.insert(block) {
                todo.push(&predecessors[block]);
            }
        }
    }
    Some(found)
}

fn is_test_overwritten(block: &BlockBody) -> bool {
    let mut is_overwritten = false;
    let copies = block.copies.iter().flat_map(|copies| &copies.statements);
    let mut note =
        |value| is_overwritten |= copies.clone().any(|copy| copy.defined() == Some(value));
    block.test.iter().for_each(|test| test.each_use(&mut note));
    is_overwritten
}

/// Orders copies that run at once so that they can run in turn. Those that wait for each other in a
/// cycle become one assignment of a tuple.
pub fn in_sequence(mut copies: Vec<Statement>) -> Vec<Statement> {
    copies.retain(|copy| copy.target.as_ref() != Some(&copy.value));
    if copies.len() < 2 {
        return copies;
    }
    let indexes: HashMap<_, _> = copies.iter().map(Statement::defined).zip(0..).collect();
    let overwriters = |(index, copy): (usize, &Statement)| {
        let mut found = HashSet::default();
        copy.each_use(&mut |value| {
            found.extend(indexes.get(&Some(value)).filter(|&&it| it != index))
        });
        let mut found: Vec<usize> = found.into_iter().collect();
        found.sort_unstable();
        found
    };
    // For each copy, those that must wait for it, and how many it waits for.
    let later: Vec<_> = copies.iter().enumerate().map(overwriters).collect();
    let mut waits = vec![0; copies.len()];
    later.iter().flatten().for_each(|&index| waits[index] += 1);
    let mut ready: Vec<_> = (0..copies.len()).rev().filter(|&index| waits[index] == 0).collect();
    let (mut left, mut ordered) = (Vec::from_iter(copies.into_iter().map(Some)), Vec::new());
    while let Some(index) = ready.pop() {
        ordered.extend(left[index].take());
        for &next in &later[index] {
            waits[next] -= 1;
            ready.extend((waits[next] == 0).then_some(next));
        }
    }
    let cycles = left.into_iter().flatten().filter_map(|copy| Some((copy.target?, copy.value)));
    let (targets, values): (Vec<_>, Vec<_>) = cycles.unzip();
    if !targets.is_empty() {
        ordered.push(Statement::new(
            Some(Expression::pure("", targets)),
            Expression::pure("", values),
        ));
    }
    ordered
}
