//! The things that a step is about, and that a user can select.

use crate::ir::{BlockId, Edge};
use crate::program::{Label, Op, Operand, Program, Purpose, StatementId};

/// Something that the views show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Subject {
    /// A block of the prepared graph.
    Block(BlockId),
    /// An edge of the graph, as read or as prepared.
    Edge(Edge),
    /// A loop or a labelled block, which is one subject with its interval and its natural loop.
    Label(Label),
    /// A jump with its launcher, a store, an `if`, a `switch` or a `return`.
    Statement(StatementId),
    /// The trampoline after a loop.
    Trampoline(Label),
}

impl Subject {
    /// What the op at an index stands for. An `Else` or an `End` is best asked of its opener.
    pub fn of_op(program: &Program, at: usize) -> Self {
        let (op, from) = (program.ops[at], program.provenance(at));
        match from.purpose {
            Some(Purpose::Trampoline(label)) => Self::Trampoline(label),
            Some(Purpose::Block(block)) => Self::Block(block),
            _ => (op.block().map(Self::Block))
                .or(op.label().map(Self::Label))
                .unwrap_or(Self::Statement(from.statement)),
        }
    }

    /// The same, followed by what stands for the op in the other views.
    pub fn all_of_op(program: &Program, at: usize) -> Vec<Self> {
        let op = program.ops[at + usize::from(program.is_conditional_jump(at))];
        let other = match (op, op.operand()) {
            (Op::Break(target) | Op::Continue(target), _) => Some(Self::Label(target)),
            (_, Some(Operand::Edge(block))) => Some(Self::Block(block)),
            _ => None,
        };
        let edge = program.provenance(at).edge().map(Self::Edge);
        [Self::of_op(program, at)].into_iter().chain(edge).chain(other).collect()
    }
}
