//! Finds the values whose definition does not dominate a use in the lowered program.

use super::{Flat, edges_with_copies};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Function, Id, IdVec, Text, ValueId};
use crate::program::{Op, Operand, Program};

/// What reads a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum User {
    /// An instruction of the block.
    Block(BlockId),
    /// A copy on an edge from the block.
    Copy(BlockId),
    /// A test of the block's condition. A ladder's rungs may stand far from their switch.
    Test(BlockId),
}

impl User {
    pub fn block(self) -> BlockId {
        let (Self::Block(block) | Self::Copy(block) | Self::Test(block)) = self;
        block
    }
}

/// A value that needs a temporary, with its first use that shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Undominated {
    pub value: ValueId,
    pub user: User,
    /// The index of the op that has the use.
    pub op: u32,
}

/// A value that a block and its copies each define needs one for any use outside that block.
///
/// In the order of the definitions. Phis have their temporaries already, so none is among them.
pub fn undominated(function: &Function, program: &Program) -> Vec<Undominated> {
    let values = &function.values;
    if values.uses.is_empty() {
        return Vec::new();
    }
    let flat = Flat::new(function, program);
    let dominators = Dominators::find(&flat.graph);
    let mut users = IdVec::<ValueId, _>::filled(None, values.definitions.len());
    for (at, &op) in
        program.ops.iter().enumerate().filter(|&(at, _)| dominators.reaches(BlockId::new(at)))
    {
        each_read(function, op, |text, user, instructions_before| {
            for used in values.uses_in(text) {
                let definition = values.definitions[used.value];
                let is_dominated = if op.runs() == Some(definition.block) {
                    (definition.instruction as usize) < instructions_before
                } else {
                    let node = flat.only_node(definition.block);
                    node.is_some_and(|node| dominators.dominates(node, BlockId::new(at)))
                };
                if !is_dominated && values.phi(used.value).is_none() {
                    let value = used.value;
                    users[value].get_or_insert(Undominated { value, user, op: at as u32 });
                }
            }
        });
    }
    users.values().iter().flatten().copied().collect()
}

/// Visits each text that an op reads, with how many of its block's instructions come before.
fn each_read(function: &Function, op: Op, mut read: impl FnMut(Text, User, usize)) {
    match (op.runs(), op.operand()) {
        (Some(block), _) => {
            let instructions = &function.instructions[block];
            for (index, instruction) in function.instructions_but_phis(block) {
                read(instruction.text, User::Block(block), index);
            }
            for edge in edges_with_copies(function, block) {
                let guard = function.blocks[block].condition.filter(|_| edge.is_guarded);
                let texts = edge.copies(function).map(|copy| copy.source).chain(guard);
                texts.for_each(|text| read(text, User::Copy(block), instructions.len()));
            }
        }
        (_, Some(Operand::Edge(block))) => {
            let condition = function.blocks[block].condition;
            condition.into_iter().for_each(|text| read(text, User::Test(block), 0));
        }
        _ => {}
    }
}
