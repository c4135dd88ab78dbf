//! Drops the jumps to where control would fall anyway, and the labelled blocks that then have no use.

use super::{ControlFlow, Op, Program};
use crate::ir::IdVec;

impl Program {
    /// The same program without them. `dropped` hears the index of each jump and of each
    /// `Labelled`, from the end backwards, as one dropped jump can make an earlier one needless.
    pub(crate) fn without_tail_jumps(&self, mut dropped: impl FnMut(usize)) -> Self {
        let (ops, flow) = (&self.ops, ControlFlow::new(self));
        // For each op, the first from there on that does something, or that goes back up.
        let mut landings: Vec<_> = (0..=ops.len()).collect();
        let mut is_kept = vec![true; ops.len()];
        let mut is_target = IdVec::filled(false, self.labels.len());
        for (at, &op) in ops.iter().enumerate().rev() {
            let (next, below) = (flow.successor(at, None), landings[at + 1]);
            is_kept[at] = match op {
                Op::Break(_) => landings[next] != below,
                Op::Continue(_) => flow.end(at) != below,
                Op::Labelled(label) => is_target[label],
                _ => true,
            };
            if !is_kept[at] {
                dropped(at);
                landings[at] = below;
                op.label().inspect(|_| is_kept[flow.end(at)] = false);
            } else if let Some((_, target)) = op.jump() {
                is_target[target] = true;
            } else if matches!(op, Op::Else | Op::Case(_) | Op::End) && next > at {
                landings[at] = landings[next];
            }
        }
        self.with_only(|at| is_kept[at])
    }

    /// The ops that `is_kept`, which must make a program. An `if` with an empty then arm is inverted.
    pub(crate) fn with_only(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut out = self.rebuild();
        let mut kept = (0..self.ops.len()).filter(|&at| is_kept(at)).peekable();
        while let Some(at) = kept.next() {
            let op = match self.ops[at] {
                Op::If(test) if kept.next_if(|&next| self.ops[next] == Op::Else).is_some() => {
                    Op::If(!test)
                }
                op => op,
            };
            out.push_from(op, self.provenance[at]);
        }
        out.finish_trusted()
    }
}
