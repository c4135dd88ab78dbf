//! Disassembles SPIR-V by rspirv's grammar.
//!
//! rspirv's own parser stops at any opcode or enumerant newer than itself. Here those are printed
//! as numbers, since the graph does not depend on them.

use super::enumerants;
use super::names::Names;
use crate::ir::Diagnostic;
use crate::read::text::{corrupt_line, push_number};
use foldhash::HashMap;
use rspirv::grammar::{self, OperandKind as Kind, OperandQuantifier};
use rspirv::spirv::{MAGIC_NUMBER, Op};
use std::fmt::Write;
use std::sync::LazyLock;

const HEADER_WORDS: usize = 5;
/// It ends a block, and is newer than the grammar.
const ABORT_KHR: u32 = 5121;
/// Opcodes line up after this, as in `spirv-dis`.
const MARGIN: &str = "               ";

static GRAMMAR: LazyLock<HashMap<u32, &grammar::Instruction>> = LazyLock::new(|| {
    grammar::INSTRUCTION_TABLE.iter().map(|entry| (entry.opcode as u32, entry)).collect()
});

pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

pub fn disassemble(bytes: &[u8]) -> Result<String, Diagnostic> {
    let word = if bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) {
        u32::from_le_bytes
    } else {
        u32::from_be_bytes
    };
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(word).collect();
    let Some((header, mut rest)) =
        words.split_at_checked(HEADER_WORDS).filter(|(_, rest)| !rest.is_empty())
    else {
        return Err(Diagnostic::new(
            "this SPIR-V file is cut short after its header",
            "compile or copy it again",
        ));
    };
    let mut instructions = Vec::new();
    while let Some((&[first, ref operands @ ..], after)) =
        rest.first().and_then(|first| rest.split_at_checked(*first as usize >> 16))
    {
        instructions.push((first & 0xffff, operands));
        rest = after;
    }
    let [_, major, minor, _] = header[1].to_be_bytes();
    // Room for most modules' text, so that it is not copied as it grows.
    let mut text = String::with_capacity(3 * bytes.len());
    _ = write!(text, "; SPIR-V\n; Version: {major}.{minor}\n; Bound: {}\n", header[3]);
    let switches = instructions.iter().filter(|&&(opcode, _)| opcode == Op::Switch as u32);
    let mut printer = Printer {
        text,
        names: Names::new(&instructions),
        types: switches.filter_map(|(_, operands)| Some((*operands.first()?, 0))).collect(),
    };
    instructions.iter().for_each(|&(opcode, operands)| printer.instruction(opcode, operands));
    if rest.iter().any(|&word| word != 0) || !bytes.len().is_multiple_of(4) && rest.is_empty() {
        let at = 4 * (words.len() - rest.len());
        printer.text += &corrupt_line(&format!(
            "the instruction at byte {at} has a length that does not fit the file"
        ));
    }
    Ok(printer.text)
}

struct Printer {
    text: String,
    names: Names,
    /// The type of each value that a switch tests, which tells how to read its cases.
    types: HashMap<u32, u32>,
}

impl Printer {
    fn instruction(&mut self, opcode: u32, operands: &[u32]) {
        let Some(&entry) = GRAMMAR.get(&opcode) else {
            if opcode == ABORT_KHR {
                self.text.extend([MARGIN, "OpAbortKHR"]);
                self.ids(operands);
            } else {
                _ = write!(self.text, "{MARGIN}OpUnknown{opcode}");
                self.literals(operands);
            }
            return self.text.push('\n');
        };
        let result = entry.operands.iter().position(|operand| operand.kind == Kind::IdResult);
        match result.and_then(|place| operands.get(place)) {
            Some(&id) => {
                self.text += MARGIN.get(self.names.width(id) + " = ".len()..).unwrap_or_default();
                self.names.write(id, &mut self.text);
                self.text += " = ";
            }
            None => self.text += MARGIN,
        }
        if let (Some(1), &[kind, id, ..]) = (result, operands)
            && let Some(tested) = self.types.get_mut(&id)
        {
            *tested = kind;
        }
        self.text.extend(["Op", entry.opname]);
        let mut rest = operands;
        for operand in entry.operands {
            while !rest.is_empty() {
                rest = &rest
                    [self.operand(operand.kind, rest, entry.opcode, operands).min(rest.len())..];
                if operand.quantifier != OperandQuantifier::ZeroOrMore {
                    break;
                }
            }
        }
        self.literals(rest);
        self.text.push('\n');
    }

    /// Prints the operand that `words` starts with, and gives its length.
    fn operand(&mut self, kind: Kind, words: &[u32], opcode: Op, all: &[u32]) -> usize {
        let (word, after) = (words[0], &words[1..]);
        match kind {
            Kind::IdResult => {}
            Kind::IdResultType
            | Kind::IdRef
            | Kind::IdScope
            | Kind::IdMemorySemantics
            | Kind::PairIdRefIdRef => self.ids(&[word]),
            Kind::LiteralInteger => self.literals(&[word]),
            Kind::LiteralString => return self.string(words),
            Kind::LiteralContextDependentNumber => return self.number(all[0], words),
            Kind::PairLiteralIntegerIdRef => {
                let length =
                    self.number(self.types.get(&all[0]).copied().unwrap_or_default(), words);
                self.ids(words.get(length..=length).unwrap_or_default());
                return length + 1;
            }
            Kind::LiteralExtInstInteger if opcode == Op::ExtInst => {
                match self.names.extended(all[2], word) {
                    Some(name) => self.text.extend([" ", name]),
                    None => self.literals(&[word]),
                }
            }
            _ => {
                _ = write!(self.text, " {}", enumerants::name(kind, word));
                return 1 + self.parameters(kind, word, after, opcode);
            }
        }
        1
    }

    /// Prints the operands that an enumerant brings with it, and gives their length.
    fn parameters(&mut self, kind: Kind, word: u32, after: &[u32], opcode: Op) -> usize {
        match (kind, word, after) {
            (Kind::LiteralSpecConstantOpInteger, ..) => {
                // Indexes into a composite follow its ids.
                let count = match Op::from_u32(word) {
                    Some(Op::CompositeExtract) => 1,
                    Some(Op::CompositeInsert | Op::VectorShuffle) => 2,
                    _ => after.len(),
                };
                self.ids(&after[..count.min(after.len())]);
                count
            }
            _ if kind == Kind::ImageOperands
                || matches!(opcode, Op::DecorateId | Op::ExecutionModeId) =>
            {
                self.ids(after);
                after.len()
            }
            (Kind::MemoryAccess, ..) => {
                let aligned = usize::from(word & enumerants::ALIGNED != 0).min(after.len());
                let scopes = (word & enumerants::WITH_SCOPE).count_ones() as usize;
                let end = after.len().min(aligned + scopes);
                self.literals(&after[..aligned]);
                self.ids(&after[aligned..end]);
                end
            }
            (Kind::Decoration, enumerants::BUILT_IN, [built_in]) => {
                _ = write!(self.text, " {}", enumerants::name(Kind::BuiltIn, *built_in));
                1
            }
            (Kind::Decoration, _, [_, ..]) if enumerants::STRING_DECORATIONS.contains(&word) => {
                self.string(after)
            }
            _ => 0,
        }
    }

    fn ids(&mut self, ids: &[u32]) {
        for &id in ids {
            self.text.push(' ');
            self.names.write(id, &mut self.text);
        }
    }

    fn literals(&mut self, words: &[u32]) {
        for &word in words {
            self.text.push(' ');
            push_number(&mut self.text, word);
        }
    }

    fn number(&mut self, kind: u32, words: &[u32]) -> usize {
        let (text, length) = self.names.number(kind, words);
        self.text.extend([" ", &text]);
        length
    }

    fn string(&mut self, words: &[u32]) -> usize {
        let (string, length) = super::names::string(words);
        _ = write!(self.text, " \"{}\"", string.replace('\\', "\\\\").replace('"', "\\\""));
        length
    }
}
