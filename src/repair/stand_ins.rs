//! Known instructions that take the place of newer ones while a repair is checked.
//!
//! The checker cannot tell what an unknown instruction reads or defines, so it proves nothing of a
//! module that has one. A repair keeps such an instruction's words, though. So one stand-in serves
//! for both modules, and the checker holds it to the same place and the same values.

use super::grammar::{self, Instruction};
use super::words::{HEADER_WORDS, Words};
use crate::analysis::Dominators;
use foldhash::HashMap;
use rspirv::spirv::Op;

/// The input and the output as the checker is to see them, unless the grammar knows all of them.
pub(super) fn substitute(module: &Words, output: &[u32]) -> Option<[Vec<u8>; 2]> {
    let all = Instruction::all(&module.words, HEADER_WORDS..module.words.len());
    let unknown: Vec<_> = all.filter(|instruction| instruction.op().is_none()).collect();
    if unknown.is_empty() {
        return None;
    }
    let mut stand_ins: HashMap<_, _> =
        unknown.iter().map(|&it| (it.words, global(module, it))).collect();
    for body in &module.bodies {
        let dominators = Dominators::find(&body.graph);
        for (block, place) in body.blocks.iter() {
            let inside = Instruction::all(&module.words, place.label_at..place.end);
            for instruction in inside.filter(|instruction| instruction.op().is_none()) {
                let is_read = |&id: &u32| {
                    let is_earlier = module.definition(id).is_some_and(|it| it.at < instruction.at);
                    let is_above = |home| dominators.dominates(home, block);
                    is_earlier
                        && module.type_of(id).is_ok()
                        && module.home(id, &body.range).is_some_and(is_above)
                };
                let read = instruction.operands().iter().copied().filter(is_read);
                let mut words = local(module, instruction, read);
                if instruction.at == place.terminator_at {
                    grammar::push(&mut words, Op::Kill, []);
                }
                stand_ins.insert(instruction.words, words);
            }
        }
    }
    Some([&module.words[..], output].map(|words| {
        let all = Instruction::all(words, HEADER_WORDS..words.len());
        let all = all.flat_map(|it| stand_ins.get(it.words).map_or(it.words, Vec::as_slice));
        module.to_bytes(&Vec::from_iter(words[..HEADER_WORDS].iter().chain(all).copied()))
    }))
}

/// Which operand an instruction was taken to define.
fn result_index(module: &Words, instruction: Instruction) -> Option<usize> {
    let is_own = |&id: &u32| module.definition(id).is_some_and(|it| it.at == instruction.at);
    instruction.operands().iter().take(2).position(is_own)
}

fn global(module: &Words, instruction: Instruction) -> Vec<u32> {
    let (mut words, operands) = (Vec::new(), instruction.operands());
    match result_index(module, instruction) {
        Some(0) => _ = grammar::push(&mut words, Op::TypeOpaque, [operands[0], 0]),
        Some(_) => _ = grammar::push(&mut words, Op::SpecConstantComposite, operands[..2].to_vec()),
        None => {}
    }
    words
}

fn local(module: &Words, instruction: Instruction, read: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut words = Vec::new();
    if result_index(module, instruction).is_some() {
        let result = instruction.operands()[..2].iter().copied();
        grammar::push(&mut words, Op::CompositeConstruct, result.chain(read));
    } else {
        grammar::push(&mut words, Op::EmitVertex, []);
        read.for_each(|id| _ = grammar::push(&mut words, Op::EmitStreamVertex, [id]));
    }
    words
}
