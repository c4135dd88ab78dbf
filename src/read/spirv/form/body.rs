//! Sorts one function's instructions into bookkeeping and work.

use super::operands;
use super::outline::{Meaning, Outline, integer};
use crate::ir::{BlockId, Diagnostic, Function, Id, Span};
use crate::read::spirv::text::Instruction;
use crate::read::text::{push_number, quote};
use crate::verify::pair::form::{
    Action, Interner, Jump, Key, Operand, Register, Routine, Work, WorkKind,
};
use crate::verify::pair::{Relation, Writer};
use foldhash::HashSet;
use std::rc::Rc;

/// With LLVM's names for them.
const RELATIONS: [(&str, &str); 12] = [
    ("OpIEqual", "eq"),
    ("OpINotEqual", "ne"),
    ("OpLogicalEqual", "eq"),
    ("OpLogicalNotEqual", "ne"),
    ("OpULessThan", "ult"),
    ("OpULessThanEqual", "ule"),
    ("OpUGreaterThan", "ugt"),
    ("OpUGreaterThanEqual", "uge"),
    ("OpSLessThan", "slt"),
    ("OpSLessThanEqual", "sle"),
    ("OpSGreaterThan", "sgt"),
    ("OpSGreaterThanEqual", "sge"),
];

pub fn routine(
    function: &Rc<Function>,
    body: &[Instruction],
    outline: &Outline,
    keys: &mut Interner<Key>,
) -> Result<Routine, Diagnostic> {
    let inside = body
        .iter()
        .skip_while(|it| it.opcode != "OpLabel")
        .take_while(|it| it.opcode != "OpFunctionEnd");
    let code = Vec::from_iter(inside.filter(|it| !outline.is_remark(it)));
    let mut reader =
        Reader { outline, writer: Writer::new(function, keys), variables: variables(&code) };
    for (block, index) in
        code.chunk_by(|_, next| next.opcode != "OpLabel").zip(0..function.graph.len())
    {
        reader.writer.begin(BlockId::new(index));
        for instruction in &block[1..] {
            reader.writer.span = Span::of(instruction.text, outline.text);
            reader.instruction(instruction)?;
        }
    }
    // What an unknown instruction defines cannot be seen.
    if reader.writer.routine.doubt.is_none() {
        reader.writer.routine.check_ssa(false)?;
    }
    Ok(reader.writer.routine)
}

/// Those that are only loaded and stored, and not as volatile.
fn variables<'a>(code: &[&Instruction<'a>]) -> HashSet<&'a str> {
    let mut variables =
        HashSet::from_iter(code.iter().filter(|it| it.opcode == "OpVariable").map(|it| it.result));
    for instruction in code {
        if variables.is_empty() {
            break;
        }
        let pointer = match instruction.opcode {
            _ if instruction.operands.contains("Volatile") => None,
            "OpLoad" => Some(1),
            "OpStore" => Some(0),
            _ => None,
        };
        let others = operands(instruction).enumerate().filter(|&(index, _)| Some(index) != pointer);
        others.for_each(|(_, id)| _ = variables.remove(id));
    }
    variables
}

struct Reader<'a> {
    outline: &'a Outline<'a>,
    writer: Writer<'a>,
    variables: HashSet<&'a str>,
}

impl Reader<'_> {
    fn instruction(&mut self, instruction: &Instruction) -> Result<(), Diagnostic> {
        let words = Vec::from_iter(operands(instruction));
        let result =
            (!instruction.result.is_empty()).then(|| self.writer.register(instruction.result));
        match (instruction.opcode, result, &words[..]) {
            ("OpSelectionMerge" | "OpLoopMerge", ..) => {}
            ("OpUnreachable", ..) => self.writer.end(Jump::Unreachable),
            ("OpBranch", ..) => self.writer.end(Jump::Always),
            ("OpBranchConditional", _, [condition, ..]) => {
                let condition = self.operand(condition);
                self.writer.end(Jump::branch(condition));
            }
            ("OpSwitch", _, [tested, _, cases @ ..]) => {
                let values = |bits| {
                    cases.iter().step_by(2).map(|it| integer(it, bits)).collect::<Option<Vec<_>>>()
                };
                let on = self.operand(tested);
                match self
                    .bits_of(tested)
                    .and_then(|bits| Some(Jump::switch(on, bits, values(bits)?)))
                {
                    Some(jump) => self.writer.end(jump),
                    None => self
                        .writer
                        .doubt(format!("the cases of {} cannot be read", quote(instruction.text))),
                }
            }
            ("OpPhi", Some(result), [_, sources @ ..]) => {
                let sources = sources
                    .chunks_exact(2)
                    .map(|two| (two[1].trim_start_matches('%'), self.operand(two[0])));
                let sources = Vec::from_iter(sources);
                self.writer.phi(result, &sources)?;
            }
            _ if self.bookkeeping(instruction, result, &words).is_some() => {}
            _ => self.work(instruction, result, &words),
        }
        Ok(())
    }

    /// Gives nothing, and writes nothing, for any other instruction.
    fn bookkeeping(
        &mut self,
        instruction: &Instruction,
        result: Option<Register>,
        words: &[&str],
    ) -> Option<()> {
        let is_decorated =
            || !self.outline.decorations(instruction.result, &mut Vec::new()).is_empty();
        let action = match (instruction.opcode, words) {
            ("OpUndef", _) => Action::Copy(result?, Operand::Undefined),
            ("OpVariable", [_, _, initial @ ..]) if self.variables.contains(instruction.result) => {
                Action::Copy(
                    result?,
                    initial.first().map_or(Operand::Undefined, |id| self.operand(id)),
                )
            }
            ("OpLoad", [_, from, ..]) if self.variables.contains(from) => {
                Action::Copy(result?, self.writer.read(from))
            }
            ("OpStore", [to, value, ..]) if self.variables.contains(to) => {
                Action::Copy(self.writer.register(to), self.operand(value))
            }
            ("OpCopyObject", [_, value]) if !is_decorated() => {
                Action::Copy(result?, self.operand(value))
            }
            ("OpLogicalNot", [_, value]) if self.bits_of(value).is_some() => {
                Action::not(result?, self.operand(value))
            }
            (opcode, &[_, left, right]) => {
                let relation = Relation::named(RELATIONS.iter().find(|it| it.0 == opcode)?.1)?;
                let (bits, values) =
                    (self.bits_of(left)?, [left, right].map(|id| self.operand(id)));
                self.writer.compare(result?, relation, bits, values);
                return Some(());
            }
            _ => return None,
        };
        self.writer.push(action);
        Some(())
    }

    fn work(&mut self, instruction: &Instruction, result: Option<Register>, words: &[&str]) {
        let (mut operation, mut doubts) =
            (String::with_capacity(64) + instruction.opcode, Vec::new());
        let mut values = Vec::with_capacity(words.len().saturating_sub(result.iter().len()));
        for word in words {
            let definition = self.outline.definition(word);
            match definition.and_then(|it| it.meaning) {
                Some((key, Meaning::Structure)) => {
                    operation += " #";
                    push_number(&mut operation, key.index());
                }
                None if !word.starts_with('%') => operation.extend([" ", word]),
                meaning => {
                    values.push(self.operand_meaning(word, meaning));
                    operation += " _";
                    push_number(
                        &mut operation,
                        definition.and_then(|it| it.kind).map_or(0, Id::index),
                    );
                }
            }
        }
        operation += &self.outline.decorations(instruction.result, &mut doubts);
        if instruction.opcode.starts_with("OpUnknown") {
            doubts.push(format!("{} is newer than our grammar", quote(instruction.opcode)));
        }
        doubts.into_iter().for_each(|doubt| self.writer.doubt(doubt));
        let kind = self.work_kind(instruction.opcode, words).unwrap_or(WorkKind::Plain);
        let work = Work { kind, ..self.writer.work(result, &operation, values) };
        self.writer.push(Action::Work(work));
    }

    fn work_kind(&self, opcode: &str, words: &[&str]) -> Option<WorkKind> {
        let (kind, first) = (*words.first()?, *words.get(1)?);
        let is_address = match opcode {
            "OpSampledImage" | "OpImage" | "OpImageTexelPointer" | "OpCopyObject" => true,
            "OpLoad" => {
                self.outline.storage_class(first) == Some("UniformConstant") && words.len() == 2
            }
            _ => opcode.contains("AccessChain"),
        };
        let choice = match opcode {
            _ if is_address && self.outline.is_handle(kind) => return Some(WorkKind::Address),
            "OpLogicalAnd" => WorkKind::And,
            "OpLogicalOr" => WorkKind::Or,
            "OpSelect" => WorkKind::Select,
            _ => return None,
        };
        (self.bits_of(first) == Some(1)).then_some(choice)
    }

    fn bits_of(&self, id: &str) -> Option<u32> {
        self.outline.bits(self.outline.type_of(id)?)
    }

    fn operand(&mut self, id: &str) -> Operand {
        self.operand_meaning(id, self.outline.meaning(id))
    }

    fn operand_meaning(&mut self, id: &str, meaning: Option<(Key, Meaning)>) -> Operand {
        match meaning {
            Some((_, Meaning::Value(operand))) => operand,
            Some((key, Meaning::Input)) => self.writer.input(id, &format!("#{}", key.index())),
            Some((key, Meaning::Structure)) => Operand::Constant(key),
            None => self.writer.read(id),
        }
    }
}
