//! Where control goes from each op of a program, and which selectors may still be read there.

use crate::ir::{Id, Lists, id};
use crate::structure::{Condition, Op, Program, Selector, Test};

id!(OpId);

/// Brackets and breaks that only pass control forwards are skipped. Repeating a loop is not.
pub struct Flow {
    pub entry: usize,
    /// The op after each; for an `If`, the first of its then arm and of its else arm.
    pub next: Vec<[usize; 2]>,
    /// Whether the op is a jump with no loop around it.
    pub is_stray: Vec<bool>,
    /// By selector, then op.
    live: Vec<Vec<bool>>,
}

impl Flow {
    pub fn new(program: &Program) -> Self {
        let (ops, links) = (&program.ops, program.links());
        let is_jump = |index: usize| matches!(ops[index], Op::Break | Op::Continue);
        let is_stray: Vec<_> = (0..ops.len()).map(|at| is_jump(at) && links[at] == at).collect();
        let mut landing: Vec<_> = (0..=ops.len()).collect();
        for (at, op) in ops.iter().enumerate().rev() {
            landing[at] = match op {
                Op::Loop(_) | Op::EndIf => landing[at + 1],
                Op::Else | Op::Break if !is_stray[at] => landing[links[at] + 1],
                _ => at,
            };
        }
        let next = ops.iter().enumerate().map(|(at, op)| match op {
            Op::If(_) => [landing[at + 1], landing[links[at] + 1]],
            Op::Else | Op::Break | Op::Continue | Op::EndLoop => [landing[links[at] + 1]; 2],
            Op::Return => [ops.len(); 2],
            _ => [landing[at + 1]; 2],
        });
        let mut flow = Self { entry: landing[0], next: next.collect(), is_stray, live: Vec::new() };
        flow.find_live_selectors(ops);
        flow
    }

    pub fn is_live(&self, selector: Selector, at: usize) -> bool {
        self.live.get(selector.0 as usize).is_some_and(|live| live[at])
    }

    fn find_live_selectors(&mut self, ops: &[Op]) {
        let arrows = self.next.iter().enumerate();
        let arrows = arrows.flat_map(|(from, next)| next.map(|to| (OpId::new(to), from)));
        let sources = Lists::grouped(ops.len() + 1, arrows);
        for (read_at, op) in ops.iter().enumerate() {
            let Op::If(Test { condition: Condition::Equals { selector, .. }, .. }) = *op else {
                continue;
            };
            let index = selector.0 as usize;
            if self.live.len() <= index {
                self.live.resize(index + 1, vec![false; ops.len()]);
            }
            let mut todo = vec![read_at];
            while let Some(at) = todo.pop() {
                let overwrites =
                    matches!(ops[at], Op::Set { selector: set, .. } if set == selector);
                if !overwrites && !std::mem::replace(&mut self.live[index][at], true) {
                    todo.extend(&sources[OpId::new(at)]);
                }
            }
        }
    }
}
