//! Rewrites a program so that every jump reaches only its innermost loop, as a GPU requires.
//!
//! The scheme is vkd3d's. A far jump stores its kind and target in a selector and breaks out of the
//! innermost loop. A trampoline after each loop that it crosses reads the selector and jumps on.

use super::{
    Builder, Condition, ControlFlow, Crossings, JumpKind, Label, LabelKind, Op, Operand, Program,
    Provenance, Purpose, Selector, Test,
};
use crate::ir::Id;

impl JumpKind {
    /// What a launcher stores for this kind of jump to a label.
    pub fn code(self, target: Label) -> u32 {
        2 * target.index() as u32 + u32::from(self == Self::Continue)
    }
}

impl Program {
    /// The same program for a GPU: with no labelled block, and no jump past the innermost loop.
    pub fn lower(&self) -> Self {
        self.lower_with(&Crossings::find(self))
    }

    pub(crate) fn lower_with(&self, crossings: &Crossings) -> Self {
        let (mut labels, mut has_blocks) = (self.labels.clone(), false);
        for kind in labels.values_mut().iter_mut().filter(|kind| **kind == LabelKind::Block) {
            (*kind, has_blocks) = (LabelKind::Synthetic, true);
        }
        let added = crossings.launchers().len() + 6 * crossings.trampolines().len();
        let mut lowering = Lowering {
            program: self,
            crossings,
            out: Builder::with_tables(labels, self.sets.clone(), self.ops.len() + added),
            selector: if added > 0 { self.unused_selector() } else { Selector::JUMP },
            is_reached: if has_blocks { ControlFlow::new(self).reachable() } else { Vec::new() },
            loops: Vec::new(),
        };
        let mut at = 0;
        while at < self.ops.len() {
            at += lowering.op(at);
        }
        lowering.out.finish_trusted()
    }

    /// The usual one for launchers, unless the program has a use of its own for that.
    fn unused_selector(&self) -> Selector {
        let used = self.ops.iter().filter_map(|op| match (*op, op.operand()) {
            (Op::Set(selector, _), _) | (_, Some(Operand::Selector(selector))) => Some(selector),
            _ => None,
        });
        let used: foldhash::HashSet<_> = used.collect();
        let mut candidates = (Selector::JUMP.0..).map(Selector);
        candidates.find(|selector| !used.contains(selector)).expect("there are more than ops")
    }
}

struct Lowering<'a> {
    program: &'a Program,
    crossings: &'a Crossings,
    out: Builder,
    selector: Selector,
    /// By op. It is needed only at the ends of labelled blocks.
    is_reached: Vec<bool>,
    /// Those that are open, each with the number of `if`s and `switch`es that are open inside it.
    loops: Vec<(Label, u32)>,
}

impl Lowering<'_> {
    /// Lowers the statement at an index, and returns how many ops it has.
    #[inline(always)]
    fn op(&mut self, at: usize) -> usize {
        let (ops, from) = (&self.program.ops, self.program.provenance[at]);
        match (ops[at], self.loops.last_mut()) {
            (Op::If(test), _) if self.program.is_conditional_jump(at) => {
                // As in vkd3d, the launcher comes before the test.
                let jump = self.launch(ops[at + 1], from);
                self.out.push_conditional(test, jump, from);
                return 3;
            }
            (jump @ (Op::Break(_) | Op::Continue(_)), _) => self.jump(jump, from),
            (Op::Invented(_), _) => {}
            (Op::Else, _) if matches!(ops[at + 1], Op::End) => {}
            (Op::Loop(label) | Op::Labelled(label), _) => {
                self.loops.push((label, 0));
                self.out.push_from(Op::Loop(label), from);
            }
            (Op::End, Some(&mut (label, 0))) => self.close(label, at),
            (op, innermost) => {
                match (op, innermost) {
                    (Op::If(_) | Op::Switch(_), Some((_, selections))) => *selections += 1,
                    (Op::End, Some((_, selections))) => *selections -= 1,
                    _ => {}
                }
                self.out.push_from(op, from);
            }
        }
        1
    }

    #[inline]
    fn jump(&mut self, jump: Op, from: Provenance) {
        let jump = self.launch(jump, from);
        self.out.push_from(jump, from);
    }

    /// Writes a jump's launcher if it needs one, and returns the jump to take after that.
    #[inline]
    fn launch(&mut self, jump: Op, from: Provenance) -> Op {
        let (innermost, _) = self.loops[self.loops.len() - 1];
        if let Some((kind, target)) = jump.jump()
            && self.crossings.has_trampoline(innermost)
        {
            self.out.push_from(Op::Set(self.selector, kind.code(target)), from);
        }
        match jump {
            Op::Continue(target) if target == innermost => jump,
            _ => Op::Break(innermost),
        }
    }

    fn close(&mut self, label: Label, at: usize) {
        let (labels, from) = (&self.program.labels, self.program.provenance[at]);
        if labels[label] == LabelKind::Block && self.is_reached[at] {
            self.jump(Op::Break(label), from);
        }
        self.loops.pop();
        self.out.push_from(Op::End, from);
        if !self.crossings.has_trampoline(label) {
            return;
        }
        let (outer, _) = self.loops[self.loops.len() - 1];
        let from = Provenance { purpose: Some(Purpose::Trampoline(label)), ..from };
        let holds = |code| Test::from(Condition::Equals(self.selector, code));
        if labels[outer] != LabelKind::Block {
            let continues = holds(JumpKind::Continue.code(outer));
            self.out.push_conditional(continues, Op::Continue(outer), from);
        }
        self.out.push_conditional(!holds(JumpKind::Break.code(label)), Op::Break(outer), from);
    }
}
