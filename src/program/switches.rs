//! Writes switches as `if`s, for a form that has none or that limits their width.

use super::{Builder, Condition, ControlFlow, Op, Operand, Program};
use std::borrow::Cow;
use std::ops::Range;

/// What is left to write of a switch that is being replaced.
enum Pending {
    /// The `if`s that tell these cases apart, by their numbers.
    Cases(Range<usize>),
    Op(Op),
}

struct Replaced<'a> {
    operand: Operand,
    cases: Vec<&'a [u32]>,
    /// The next comes last.
    pending: Vec<Pending>,
}

impl Program {
    /// The same program, in which no switch lists more than `most` values.
    pub fn with_switches_up_to(&self, most: usize) -> Cow<'_, Self> {
        if !self.ops.iter().any(|op| matches!(op, Op::Switch(_))) {
            return Cow::Borrowed(self);
        }
        let (flow, mut out) = (ControlFlow::new(self), self.rebuild());
        let mut open: Vec<Option<Replaced>> = Vec::new();
        for (at, &op) in self.ops.iter().enumerate() {
            if let (Op::Case(_) | Op::End, Some(Some(switch))) = (op, open.last_mut()) {
                switch.advance(&mut out);
            } else if let Some(switch) = Replaced::new(&flow, at, most) {
                open.push(Some(switch));
            } else {
                out.push_from(op, self.provenance[at]);
                open.extend(op.is_opener().then_some(None));
            }
            open.truncate(open.len() - usize::from(op == Op::End));
        }
        Cow::Owned(out.finish_trusted())
    }
}

impl<'a> Replaced<'a> {
    fn new(flow: &ControlFlow<'a>, at: usize, most: usize) -> Option<Self> {
        let (program, Op::Switch(operand)) = (flow.program, flow.program.ops[at]) else {
            return None;
        };
        let values = |case| match program.ops[case] {
            Op::Case(set) => program.set(set),
            _ => unreachable!("not a case"),
        };
        let cases: Vec<_> = flow.cases(at).map(values).collect();
        let width: usize = cases.iter().map(|values| values.len().max(1)).sum();
        (width > most).then(|| Self {
            operand,
            pending: vec![Pending::Cases(0..cases.len())],
            cases,
        })
    }

    /// Writes the brackets up to the body of the next case, or up to the switch's end.
    fn advance(&mut self, out: &mut Builder) {
        while let Some(pending) = self.pending.pop() {
            let Range { start, end } = match pending {
                Pending::Cases(cases) if cases.len() == 1 => return,
                Pending::Cases(cases) => cases,
                Pending::Op(op) => {
                    out.push(op);
                    continue;
                }
            };
            // A test of edges takes a set, so it can halve the cases. A selector's takes one value.
            let (middle, condition) = match self.operand {
                Operand::Selector(selector) => {
                    (start + 1, Condition::Equals(selector, self.cases[start][0]))
                }
                Operand::Edge(block) => {
                    let middle = start.midpoint(end);
                    let edges = out.set(self.cases[start..middle].concat());
                    (middle, Condition::TookAny(block, edges))
                }
            };
            out.push(Op::If(condition.into()));
            let (first, second) = (Pending::Cases(start..middle), Pending::Cases(middle..end));
            self.pending.extend([Pending::Op(Op::End), second, Pending::Op(Op::Else), first]);
        }
    }
}
