//! A function's blocks, as ranges of the module's words and as a graph.

use super::grammar::{self, Instruction};
use super::words::{Words, damaged};
use crate::ir::{BlockId, Diagnostic, Exit, Graph, IdVec};
use crate::verify::structured::{Merge, Merges};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::Op;
use std::ops::Range;

/// Places in the module's words.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub label: u32,
    /// The end of the block before. Debug lines may stand between that and the label.
    pub start: usize,
    pub label_at: usize,
    pub merge_at: Option<usize>,
    /// Whether there are several merge instructions, or one that the branch does not follow.
    pub has_stray_merge: bool,
    pub terminator_at: usize,
    pub end: usize,
}

pub(super) struct Body {
    /// From `OpFunction` to `OpFunctionEnd`.
    pub range: Range<usize>,
    pub blocks: IdVec<BlockId, Block>,
    pub graph: Graph,
    pub merges: Merges,
}

impl Block {
    /// What lies between the label and the terminator.
    pub fn inside(self, words: &[u32]) -> impl Iterator<Item = Instruction<'_>> + Clone {
        Instruction::all(words, self.label_at..self.terminator_at).skip(1)
    }
}

impl Body {
    /// Gives nothing for a function that is only declared.
    pub fn read(module: &Words, range: Range<usize>) -> Result<Option<Self>, Diagnostic> {
        let blocks = split(&module.words, range.clone())?;
        let (graph, merges) =
            (Graph::with_capacity(blocks.len(), 2 * blocks.len()), IdVec::default());
        let mut body = Self { range, blocks, graph, merges };
        let mut targets = Vec::new();
        for block in body.blocks.ids() {
            let Block { label, merge_at, terminator_at, .. } = body.blocks[block];
            let incomplete = || damaged(format_args!("the block %{label} has an incomplete end"));
            let merge = merge_at.map(|at| module.instruction(at));
            let merge = match merge.map(|merge| (merge.is(Op::LoopMerge), merge.operands())) {
                None => None,
                Some((false, &[block, _, ..])) => Some((block, None)),
                Some((true, &[block, next, _, ..])) => Some((block, Some(next))),
                Some(_) => return Err(incomplete()),
            };
            let labelled = |label| body.labelled(module, label);
            let merge = merge.map(|(block, next)| -> Result<_, Diagnostic> {
                Ok(Merge {
                    block: labelled(block)?,
                    continue_target: next.map(labelled).transpose()?,
                })
            });
            let (merge, terminator) = (merge.transpose()?, module.instruction(terminator_at));
            let (exit, labels, step) = match (terminator.op(), terminator.operands()) {
                (Some(Op::Branch), labels @ [_]) => (Exit::Jump, labels, 1),
                (Some(Op::BranchConditional), all @ [_, _, _, ..]) => (Exit::Branch, &all[1..3], 1),
                (Some(Op::Switch), &[selector, ref labels @ ..]) => {
                    let step = 1 + literal_words(module, selector);
                    (labels.len() % step == 1).then_some(()).ok_or_else(incomplete)?;
                    (Exit::Switch, labels, step)
                }
                (Some(Op::Branch | Op::BranchConditional | Op::Switch), _) => {
                    return Err(incomplete());
                }
                _ => (Exit::Return, &[][..], 1),
            };
            for &label in labels.iter().step_by(step) {
                targets.push(labelled(label)?);
            }
            body.graph.push(exit, targets.drain(..));
            body.merges.push(merge);
        }
        Ok((!body.blocks.is_empty()).then_some(body))
    }

    pub fn labelled(&self, module: &Words, label: u32) -> Result<BlockId, Diagnostic> {
        let home = module.home(label, &self.range);
        home.filter(|&block| self.blocks[block].label == label).ok_or_else(|| {
            damaged(format_args!("%{label} is no block of the function that names it"))
        })
    }

    /// The first operand of a block's branch or switch.
    pub fn tested(&self, module: &Words, block: BlockId) -> u32 {
        module.instruction(self.blocks[block].terminator_at).operands()[0]
    }

    /// The literal and the target of each case of a switch.
    pub fn cases<'a>(
        &'a self,
        module: &'a Words,
        switch: BlockId,
    ) -> impl Iterator<Item = (&'a [u32], BlockId)> + Clone {
        let operands = module.instruction(self.blocks[switch].terminator_at).operands();
        let length = literal_words(module, operands[0]);
        let literals = operands[2..].chunks(length + 1).map(move |case| &case[..length]);
        literals.zip(self.graph.targets(switch)[1..].iter().copied())
    }

    /// Appends a merge instruction, with the hints of `author`'s if that is of the same kind.
    pub fn push_merge(
        &self,
        module: &Words,
        out: &mut Vec<u32>,
        labels: &[u32],
        author: Option<BlockId>,
    ) {
        let op = if labels.len() == 1 { Op::SelectionMerge } else { Op::LoopMerge };
        let old = author.and_then(|author| self.blocks[author].merge_at);
        let old = old.map(|at| module.instruction(at)).filter(|old| old.is(op));
        let hints = old.map_or(&[0][..], |old| &old.operands()[labels.len()..]);
        grammar::push(out, op, labels.iter().chain(hints).copied());
    }
}

/// How many words a constant takes that is of a selector's type.
fn literal_words(module: &Words, selector: u32) -> usize {
    let kind = module.type_of(selector).ok().and_then(|kind| module.definition(kind));
    if kind.is_some_and(|kind| kind.operands().get(1) == Some(&64)) { 2 } else { 1 }
}

fn split(words: &[u32], range: Range<usize>) -> Result<IdVec<BlockId, Block>, Diagnostic> {
    let mut blocks = IdVec::<BlockId, Block>::default();
    let (mut open, mut last) = (None::<Block>, Instruction::at(words, range.start));
    for instruction in Instruction::all(words, range) {
        let op = instruction.op();
        let is_border = matches!(op, Some(Op::Label | Op::FunctionEnd));
        if let Some(mut block) = open.take_if(|_| is_border || op.is_some_and(is_block_terminator))
        {
            // An instruction that is newer than the grammar may end a block too.
            let terminator = if is_border { last } else { instruction };
            if is_border && last.op().is_some() {
                return Err(damaged(format_args!(
                    "the block %{} does not end in a jump",
                    block.label
                )));
            }
            let merge = block.merge_at.map(|at| Instruction::at(words, at));
            block.has_stray_merge |= merge.is_some_and(|merge| merge.end() != terminator.at);
            blocks.push(Block { terminator_at: terminator.at, end: terminator.end(), ..block });
        }
        match (op, instruction.operands(), &mut open) {
            (Some(Op::Label), &[label], _) => {
                let at = instruction.at;
                open = Some(Block {
                    label,
                    start: blocks.values().last().map_or(at, |before| before.end),
                    label_at: at,
                    merge_at: None,
                    has_stray_merge: false,
                    terminator_at: at,
                    end: at,
                });
            }
            (Some(Op::Label), ..) => return Err(damaged("an OpLabel has the wrong length")),
            (_, _, Some(block)) if instruction.is_merge() => {
                block.has_stray_merge |= block.merge_at.replace(instruction.at).is_some();
            }
            _ => {}
        }
        last = if instruction.is_line() { last } else { instruction };
    }
    Ok(blocks)
}
