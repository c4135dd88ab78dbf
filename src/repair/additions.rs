//! What a repair adds outside the functions: ids, types, constants and decorations.

use super::grammar::{self, Instruction};
use super::words::{BOUND, HEADER_WORDS, Words};
use foldhash::HashMap;
use rspirv::spirv::{Decoration, Op};

pub(super) struct Additions<'a> {
    module: &'a Words,
    pub bound: u32,
    pub decorations: Vec<u32>,
    pub globals: Vec<u32>,
    /// The id of each type and constant, old or new, by its opcode and its other operands.
    known: HashMap<(Op, Vec<u32>), u32>,
}

impl<'a> Additions<'a> {
    pub fn new(module: &'a Words) -> Self {
        let mut known = HashMap::default();
        for instruction in Instruction::all(&module.words, HEADER_WORDS..module.globals_end) {
            let (op, at) = match instruction.op() {
                Some(op @ (Op::TypeBool | Op::TypeInt)) => (op, 0),
                Some(op @ (Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::Undef)) => {
                    (op, 1)
                }
                _ => continue,
            };
            let mut operands = instruction.operands().to_vec();
            if at < operands.len() {
                let id = operands.remove(at);
                known.entry((op, operands)).or_insert(id);
            }
        }
        Self { module, bound: module.words[BOUND], decorations: vec![], globals: vec![], known }
    }

    pub fn id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    /// A type or a constant, which is declared if the module lacks it.
    fn global(&mut self, op: Op, operands: Vec<u32>) -> u32 {
        let key = (op, operands);
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let (id, mut operands) = (self.id(), key.1.clone());
        operands.insert(grammar::result_index(op).unwrap_or(0), id);
        grammar::push(&mut self.globals, op, operands);
        self.known.insert(key, id);
        id
    }

    pub fn bool_type(&mut self) -> u32 {
        self.global(Op::TypeBool, Vec::new())
    }

    pub fn truth(&mut self, value: bool) -> u32 {
        let kind = self.bool_type();
        self.global(if value { Op::ConstantTrue } else { Op::ConstantFalse }, vec![kind])
    }

    pub fn undef(&mut self, kind: u32) -> u32 {
        self.global(Op::Undef, vec![kind])
    }

    pub fn constant(&mut self, kind: u32, literal: &[u32]) -> u32 {
        self.global(Op::Constant, [&[kind], literal].concat())
    }

    /// The 0 of a 32-bit integer type, which is the signed one if the module has that.
    pub fn zero(&mut self) -> u32 {
        let is_signed = self.known.contains_key(&(Op::TypeInt, vec![32, 1]));
        let kind = self.global(Op::TypeInt, vec![32, u32::from(is_signed)]);
        self.constant(kind, &[0])
    }

    pub fn copy_decorations(&mut self, from: u32, to: u32) {
        for decoration in self.module.decorations(from) {
            if decoration.is(Op::GroupDecorate) {
                grammar::push(&mut self.decorations, Op::GroupDecorate, [decoration.words[1], to]);
            } else {
                self.decorations.extend([decoration.words[0], to]);
                self.decorations.extend(&decoration.words[2..]);
            }
        }
    }

    pub fn mark_non_uniform(&mut self, id: u32) {
        grammar::push(&mut self.decorations, Op::Decorate, [id, Decoration::NonUniform as u32]);
    }
}
