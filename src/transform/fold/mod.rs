//! Folds values into their uses, so that instructions read as expressions.
//!
//! - A constant stands wherever it is used. So does the name of a variable, and a part of anything
//!   that cannot change.
//! - Any other value folds into its only use, in its own block. It never moves across a write that
//!   could change it: a store, a call, or a phi's copy.
//! - A short path such as `a[i].x` is repeated at each use, under the same rules.
//! - A value keeps its name if the source gave it one, or if its expression would be too wide.
//!
//! Each pass visits each statement once, and no expression grows past a fixed size.

mod block;
mod copies;
mod memory;
mod shape;

pub(crate) use copies::Placement;

use crate::analysis::Dominators;
use crate::ir::expression::{Body, Expression, Kind, Statement};
use crate::ir::{BlockId, Function, IdVec, ValueId};
use crate::program::Program;
use block::Folder;
use memory::Memory;

/// What stands in for each value that has lost its name.
type Replacements<'a> = IdVec<ValueId, Option<Expression<'a>>>;

/// Folds a function's body to be listed as `program`. It says where the copies that each block
/// still has belong, and these then run one after another.
pub(crate) fn fold(
    body: &mut Body,
    function: &Function,
    program: &Program,
) -> IdVec<BlockId, Placement> {
    let dominators = Dominators::find(&function.graph);
    let order = dominators.preorder();
    for (id, block) in function.graph.blocks().zip(body.blocks.values_mut()) {
        if !dominators.reaches(id) {
            *block = Default::default();
        }
    }
    inline_constants(body, order);
    remove_absorbed(body, function, order);
    let tests = copies::tests(function, program);
    let placements = copies::place(body, function, &dominators, &tests);
    let (memory, uses) = (Memory::new(body, order), count_uses(body));
    let mut folder = Folder::new(memory, uses, &body.source_names);
    for &block in order {
        let is_tested_once = tests[block] && placements[block] != Placement::Guarded;
        folder.fold(&mut body.blocks[block], placements[block], is_tested_once);
    }
    placements
}

fn inline_constants(body: &mut Body, order: &[BlockId]) {
    let mut constants: Replacements = IdVec::filled(None, body.source_names.len());
    for &block in order {
        for statement in &mut body.blocks[block].statements {
            substitute(statement, &constants);
            if let Some(value) = statement.defined()
                && shape::is_constant(&statement.value, &body.slots)
            {
                constants[value] = Some(statement.value.clone());
            }
        }
    }
    // Phis, and in Bril any instruction, may use what a later block defines.
    for block in body.blocks.values_mut() {
        block.all_mut().for_each(|statement| substitute(statement, &constants));
    }
}

/// Removes the definitions whose uses all say for themselves what they stand for, and the results
/// of calls that nothing reads. What the input computes in vain stays.
fn remove_absorbed(body: &mut Body, function: &Function, order: &[BlockId]) {
    let mut uses = count_uses(body);
    let mut had_use = IdVec::<ValueId, _>::filled(false, uses.len());
    function.values.uses.iter().for_each(|used| had_use[used.value] = true);
    for &block in order.iter().rev() {
        let block = &mut body.blocks[block];
        let mut is_absorbed = vec![false; block.statements.len()];
        for (index, statement) in block.statements.iter_mut().enumerate().rev() {
            let Some(value) = statement.defined().filter(|&it| uses[it] == 0) else { continue };
            if shape::writes(&statement.value) {
                statement.target = None;
            } else if had_use[value] || statement.is_declaration {
                is_absorbed[index] = true;
                statement.each_use(&mut |operand| uses[operand] -= 1);
            }
        }
        block::remove(block, |index| is_absorbed[index]);
    }
}

fn count_uses(body: &Body) -> IdVec<ValueId, u32> {
    let mut uses = IdVec::filled(0, body.source_names.len());
    let statements = body.blocks.values().iter().flat_map(|block| block.all());
    statements.for_each(|statement| statement.each_use(&mut |value| uses[value] += 1));
    uses
}

/// Replaces the values that a statement reads.
fn substitute<'a>(statement: &mut Statement<'a>, replacements: &Replacements<'a>) {
    let place = statement
        .target
        .as_mut()
        .filter(|target| !matches!(target.kind, Kind::Value(_) | Kind::Call(..)));
    place
        .into_iter()
        .chain([&mut statement.value])
        .for_each(|part| _ = replace(part, replacements));
}

/// Says whether anything changed.
fn replace<'a>(expression: &mut Expression<'a>, replacements: &Replacements<'a>) -> bool {
    if let Some(replacement) = expression.value().and_then(|value| replacements[value].as_ref()) {
        *expression = replacement.clone();
        return true;
    }
    let changes = expression.operands.iter_mut().map(|operand| replace(operand, replacements));
    let is_changed = changes.filter(|&is_changed| is_changed).count() > 0;
    if is_changed {
        let Expression { kind, operands } = std::mem::replace(expression, Kind::Index.into());
        *expression = Expression::new(kind, operands);
    }
    is_changed
}
