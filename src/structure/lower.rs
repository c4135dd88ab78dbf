//! Spells launchers and trampolines out, so that every jump reaches only its innermost loop.

use super::{Condition, EdgeSet, Item, ItemId, Jump, JumpKind, Op, Program, Selector, Test, Tree};
use crate::analysis::IntervalId;
use crate::ir::{Id, Lists};
use crate::transform::prepare::{Origin, Prepared};

impl JumpKind {
    /// What a launcher stores for this kind of jump to a loop.
    pub fn code(self, target: IntervalId) -> u32 {
        2 * target.index() as u32 + u32::from(self == Self::Continue)
    }
}

pub fn lower(tree: &Tree, prepared: &Prepared, edge_sets: Lists<EdgeSet, u32>) -> Program {
    let mut program = Program { edge_sets, ..Program::with_capacity(tree.id_count() * 9 / 8) };
    let mut open = Vec::new();
    for (source, &item) in tree.items() {
        match item {
            Item::Block(block) if prepared.is_input(block) => {
                program.push(Op::Block(block), source)
            }
            Item::Block(block) => {
                if let Origin::Store { index, .. } = prepared.origins[block] {
                    program.push(Op::Set { selector: Selector::ENTRY, value: index }, source);
                }
            }
            Item::Jump(jump) => lower_jump(&mut program, jump, open[open.len() - 1], source),
            Item::Store(edge) => {
                program
                    .push(Op::Set { selector: Selector::JUMP, value: Item::stored(edge) }, source);
            }
            Item::Return => program.push(Op::Return, source),
            Item::Loop(id) => {
                open.push(id);
                program.push(Op::Loop(id), source);
            }
            Item::EndLoop { id, has_trampoline, .. } => {
                open.pop();
                program.push(Op::EndLoop, source);
                if has_trampoline {
                    lower_trampoline(&mut program, id, open[open.len() - 1], source);
                }
            }
            Item::If(test) => program.push(Op::If(test), source),
            Item::Else if tree.is_empty_else(source) => {}
            Item::Else => program.push(Op::Else, source),
            Item::EndIf { .. } => program.push(Op::EndIf, source),
            Item::End => {}
        }
    }
    program
}

fn lower_jump(program: &mut Program, jump: Jump, innermost: IntervalId, source: ItemId) {
    if jump.has_launcher {
        let value = jump.kind.code(jump.target);
        program.push(Op::Set { selector: Selector::JUMP, value }, source);
    }
    let stays = jump.kind == JumpKind::Continue && jump.target == innermost;
    let op = if stays { Op::Continue } else { Op::Break };
    match jump.test {
        Some(test) => push_conditional(program, test, op, source),
        None => program.push(op, source),
    }
}

fn lower_trampoline(program: &mut Program, crossed: IntervalId, outer: IntervalId, source: ItemId) {
    let holds = |value| Condition::Equals { selector: Selector::JUMP, value };
    let continues = Test { condition: holds(JumpKind::Continue.code(outer)), is_negated: false };
    let goes_further = Test { condition: holds(JumpKind::Break.code(crossed)), is_negated: true };
    push_conditional(program, continues, Op::Continue, source);
    push_conditional(program, goes_further, Op::Break, source);
}

fn push_conditional(program: &mut Program, test: Test, op: Op, source: ItemId) {
    program.ops.extend([Op::If(test), op, Op::EndIf]);
    program.sources.extend([source; 3]);
}
