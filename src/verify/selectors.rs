//! Which selectors may still be read at each op. The others need not tell two states apart.

use crate::ir::{Id, Lists, id};
use crate::program::{ControlFlow, Op, Operand, Selector};
use foldhash::HashMap;

id!(OpId);

/// By selector, then op.
pub struct LiveSelectors(HashMap<Selector, Vec<bool>>);

impl LiveSelectors {
    pub fn find(flow: &ControlFlow) -> Self {
        let ops = &flow.program.ops;
        let arrows =
            (0..ops.len()).flat_map(|at| flow.successors(at).map(move |to| (OpId::new(to), at)));
        let sources = Lists::grouped(ops.len() + 1, arrows);
        let mut all = HashMap::<_, Vec<_>>::default();
        for (read_at, op) in ops.iter().enumerate() {
            let Some(Operand::Selector(selector)) = op.operand() else { continue };
            let is_live = all.entry(selector).or_insert_with(|| vec![false; ops.len()]);
            let mut todo = vec![read_at];
            while let Some(at) = todo.pop() {
                let overwrites = matches!(ops[at], Op::Set(set, _) if set == selector);
                if !overwrites && !std::mem::replace(&mut is_live[at], true) {
                    todo.extend(&sources[OpId::new(at)]);
                }
            }
        }
        Self(all)
    }

    pub fn is_live(&self, selector: Selector, at: usize) -> bool {
        self.0.get(&selector).is_some_and(|is_live| is_live[at])
    }
}
