//! Instructions as words, and which of their words are ids.

use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rspirv::spirv::{MemoryAccess, Op};
use std::ops::Range;
use std::sync::LazyLock;

/// The most words of one instruction.
pub(super) const MAX_WORDS: usize = u16::MAX as usize;

/// The operands of each opcode.
static OPERANDS: LazyLock<Vec<&[LogicalOperand]>> = LazyLock::new(|| {
    let mut operands = Vec::new();
    for entry in INSTRUCTION_TABLE.iter() {
        operands.resize(operands.len().max(entry.opcode as usize + 1), &[][..]);
        operands[entry.opcode as usize] = entry.operands;
    }
    operands
});

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    /// The index of its first word in the module.
    pub at: usize,
    pub words: &'a [u32],
}

/// What an operand's word is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// An id that the instruction reads.
    Use,
    /// A literal, the result or its type.
    Other,
    /// The grammar does not say.
    Unknown,
}

impl<'a> Instruction<'a> {
    pub fn at(words: &'a [u32], at: usize) -> Self {
        Self { at, words: &words[at..][..words[at] as usize >> 16] }
    }

    pub fn all(words: &'a [u32], range: Range<usize>) -> impl Iterator<Item = Self> + Clone {
        let from = move |at| (at < range.end).then(|| Self::at(words, at));
        std::iter::successors(from(range.start), move |last| from(last.end()))
    }

    pub fn opcode(self) -> u32 {
        self.words[0] & 0xffff
    }

    /// None for one that is newer than the grammar.
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.opcode())
    }

    pub fn is(self, op: Op) -> bool {
        self.opcode() == op as u32
    }

    pub fn is_line(self) -> bool {
        self.is(Op::Line) || self.is(Op::NoLine)
    }

    pub fn is_merge(self) -> bool {
        self.is(Op::SelectionMerge) || self.is(Op::LoopMerge)
    }

    pub fn operands(self) -> &'a [u32] {
        &self.words[1..]
    }

    pub fn end(self) -> usize {
        self.at + self.words.len()
    }

    /// Fills `kinds` with one entry for each of the operands' words. It is not for an `OpSwitch`.
    pub fn classify(self, kinds: &mut Vec<Word>) {
        let operands = self.operands();
        kinds.clear();
        for operand in self.op().map_or(&[][..], |op| OPERANDS[op as usize]) {
            while let rest @ [first, ..] = &operands[kinds.len().min(operands.len())..] {
                let (others, uses) = match operand.kind {
                    Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => (0, 1),
                    Kind::PairIdRefIdRef => (0, 2),
                    Kind::LiteralString => {
                        (rest.iter().take_while(|&&it| it >> 24 != 0).count() + 1, 0)
                    }
                    Kind::ImageOperands | Kind::TensorAddressingOperands | Kind::TensorOperands => {
                        (1, rest.len() - 1)
                    }
                    // What a mask brings with it is an alignment, or an id from outside the function.
                    Kind::MemoryAccess => {
                        let bare = MemoryAccess::VOLATILE
                            | MemoryAccess::NONTEMPORAL
                            | MemoryAccess::NON_PRIVATE_POINTER;
                        let known = MemoryAccess::from_bits_truncate(*first);
                        (1 + known.difference(bare).iter().count(), 0)
                    }
                    _ => (1, 0),
                };
                kinds.resize(kinds.len() + others, Word::Other);
                kinds.resize(kinds.len() + uses, Word::Use);
                if operand.quantifier != OperandQuantifier::ZeroOrMore {
                    break;
                }
            }
        }
        kinds.resize(operands.len(), Word::Unknown);
    }
}

/// Which operand is the result, if there is one.
pub(super) fn result_index(op: Op) -> Option<usize> {
    OPERANDS[op as usize].iter().take(2).position(|operand| operand.kind == Kind::IdResult)
}

/// Appends an instruction, and gives its length in words, which may be past [`MAX_WORDS`].
pub(super) fn push(out: &mut Vec<u32>, op: Op, operands: impl IntoIterator<Item = u32>) -> usize {
    let start = out.len();
    out.push(op as u32);
    out.extend(operands);
    let length = out.len() - start;
    out[start] |= (length as u32) << 16;
    length
}
