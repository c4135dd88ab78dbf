//! What the readers share in putting a function into the checker's form.

use super::form::{
    Action, Instruction, Interner, Jump, Key, Operand, Phi, Register, Routine, Work,
};
use super::numbers::Comparison;
use crate::ir::{BlockId, Diagnostic, Function, Span};
use foldhash::HashMap;
use std::rc::Rc;

pub(crate) struct Writer<'a> {
    pub keys: &'a mut Interner<Key>,
    pub routine: Routine,
    /// Where the instruction at hand stands.
    pub block: BlockId,
    pub span: Span,
    blocks: HashMap<&'a str, BlockId>,
}

/// A comparison of two integers, or its opposite.
#[derive(Clone, Copy)]
pub(crate) struct Relation {
    pub comparison: Comparison,
    pub is_negated: bool,
}

impl Relation {
    /// By its name in LLVM, such as `sle`.
    pub fn named(name: &str) -> Option<Self> {
        let (is_signed, order) = (name.starts_with('s'), name.strip_prefix(['s', 'u']));
        let (comparison, is_negated) = match (name, order) {
            ("eq" | "ne", _) => (Comparison::Equal, name == "ne"),
            (_, Some(order @ ("lt" | "ge"))) => (Comparison::Less { is_signed }, order == "ge"),
            (_, Some(order @ ("gt" | "le"))) => (Comparison::Greater { is_signed }, order == "le"),
            _ => return None,
        };
        Some(Self { comparison, is_negated })
    }
}

impl<'a> Writer<'a> {
    pub fn new(function: &'a Rc<Function>, keys: &'a mut Interner<Key>) -> Self {
        let blocks = function.graph.blocks().map(|it| (function.block_name(it), it)).collect();
        let (routine, span) = (Routine::new(function.clone()), Span::default());
        let mut writer = Self { keys, routine, block: BlockId::ENTRY, span, blocks };
        for (index, &parameter) in function.parameters.iter().enumerate() {
            writer.input(function.text(parameter), &format!("parameter {index}"));
        }
        writer
    }

    /// Makes a block the one that is written to.
    pub fn begin(&mut self, block: BlockId) {
        let Routine { function, blocks, .. } = &mut self.routine;
        let count = function.instructions[block].len() - function.values.phis_of(block).len();
        blocks[block].instructions.reserve_exact(count);
        self.block = block;
    }

    pub fn register(&mut self, name: &str) -> Register {
        self.routine.registers.id(name)
    }

    pub fn read(&mut self, name: &str) -> Operand {
        Operand::Register(self.register(name))
    }

    /// A value that is unknown but fixed. `identity` tells which of the other side's it is.
    pub fn input(&mut self, name: &str, identity: &str) -> Operand {
        let register = self.register(name);
        self.routine.inputs.insert(register, self.keys.id(identity));
        Operand::Register(register)
    }

    pub fn push(&mut self, action: Action) {
        self.routine.blocks[self.block].instructions.push(Instruction { action, span: self.span });
    }

    /// Makes work, but does not push it.
    pub fn work(
        &mut self,
        result: Option<Register>,
        operation: &str,
        operands: Vec<Operand>,
    ) -> Work {
        Work::new(result, self.keys.id(operation), operands)
    }

    /// Takes the names of the blocks that the values come from.
    pub fn phi(
        &mut self,
        result: Register,
        sources: &[(impl AsRef<str>, Operand)],
    ) -> Result<(), Diagnostic> {
        let source = |(name, value): &(_, Operand)| {
            let name = AsRef::<str>::as_ref(name);
            let block = self.blocks.get(name).ok_or_else(|| {
                let message = format!("there is no block `{name}` in this function");
                Diagnostic::new(message, "define it, or correct the name").at(self.span)
            });
            Ok((*block?, *value))
        };
        let sources = sources.iter().map(source).collect::<Result<_, Diagnostic>>()?;
        let body = &mut self.routine.blocks[self.block];
        if !body.instructions.is_empty() {
            let help = "move it to the top of its block";
            return Err(Diagnostic::new("this phi follows another instruction", help).at(self.span));
        }
        body.phis.push(Phi { result, sources, span: self.span });
        Ok(())
    }

    /// With a constant it is bookkeeping. Otherwise it is work, of which the opposite is the same
    /// work and a negation, since a structurizer may turn the one into the other.
    pub fn compare(
        &mut self,
        result: Register,
        relation: Relation,
        bits: u32,
        operands: [Operand; 2],
    ) {
        let (of, comparison, bound) = match operands {
            [of, Operand::Number(bound)] => (of, relation.comparison, bound),
            [Operand::Number(bound), of] => (of, relation.comparison.mirrored(), bound),
            _ => {
                let operation = format!("{:?} of {bits} bits", relation.comparison);
                let work = self.work(Some(result), &operation, operands.into());
                self.push(Action::Work(work));
                return self.negate_if(relation.is_negated, result);
            }
        };
        let among = comparison.solutions(bound, bits, relation.is_negated);
        self.push(Action::Test { result, of, bits, among });
    }

    pub fn negate_if(&mut self, is_negated: bool, register: Register) {
        if is_negated {
            self.push(Action::not(register, Operand::Register(register)));
        }
    }

    pub fn end(&mut self, jump: Jump) {
        self.routine.blocks[self.block].jump = jump;
    }

    /// Says why this function cannot be judged.
    pub fn doubt(&mut self, reason: String) {
        self.routine.doubt.get_or_insert(reason);
    }
}
