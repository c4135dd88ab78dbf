//! What the blocks and branches of a prepared graph become in a program.

use super::{Origin, Prepared};
use crate::ir::{BlockId, Edge};
use crate::program::{
    Builder, Condition, Op, Operand, Provenance, Purpose, Selector, StatementId, Test,
};

impl Prepared {
    /// Writes any block as one statement.
    #[inline]
    pub(crate) fn write_block(&self, out: &mut Builder, block: BlockId, statement: StatementId) {
        if self.is_input(block) {
            return out.push_from(Op::Block(block), statement);
        }
        if self.is_copy(block) {
            return out.push_from(Op::Copy { block, of: self.uncopied(block) }, statement);
        }
        out.push_from(Op::Invented(block), statement);
        if let Origin::Store { index, .. } = self.origins[block] {
            let from = Provenance { statement, purpose: Some(Purpose::Block(block)) };
            out.push_from(Op::Set(Selector::ENTRY, index), from);
        }
    }

    /// What holds when a two-way block takes its first edge.
    #[inline]
    pub(crate) fn branch_condition(&self, block: BlockId) -> Condition {
        match self.origins[block] {
            Origin::Rung { switch, case } => Condition::Took(self.uncopied(switch), case + 1),
            Origin::Dispatch { index, .. } => Condition::Equals(Selector::ENTRY, index),
            _ => Condition::Took(self.uncopied(block), 0),
        }
    }

    /// What holds when a two-way block takes an edge. `None` if there is no such edge.
    pub(crate) fn test_for(&self, edge: Edge) -> Option<Test> {
        let way = self.graph.targets(edge.from).iter().position(|&to| to == edge.to)?;
        Some(Test { condition: self.branch_condition(edge.from), is_negated: way == 1 })
    }

    /// An operand, and a value of it with which control takes an edge. `None` if there is no such edge.
    pub(crate) fn choice(&self, Edge { from, to }: Edge) -> Option<(Operand, u32)> {
        let way = self.graph.targets(from).iter().position(|&target| target == to)? as u32;
        let value = match (self.origins[from], way) {
            (Origin::Rung { case, .. }, 0) => case + 1,
            // The default passes every rung.
            (Origin::Rung { .. }, _) => 0,
            (Origin::Dispatch { index, .. }, _) => index + way,
            _ => way,
        };
        Some((self.branch_condition(from).operand(), value))
    }
}
