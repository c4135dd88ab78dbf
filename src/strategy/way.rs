//! Follows one edge through a program, from its source to the next block.

use super::Names;
use crate::ir::{BlockId, Edge};
use crate::program::{ControlFlow, Lane, Op, Operand, Selector};

/// What runs between two blocks.
pub(crate) struct Way {
    /// The indices of the stores, the jumps and the tests of selectors.
    pub ops: Vec<usize>,
    /// The block that it gets to.
    pub to: BlockId,
}

impl Way {
    /// `edge` is one of the graph as read or as prepared. In a lowered program, which has no
    /// invented block, it must be the former.
    pub fn of(names: Names, flow: &ControlFlow, edge: Edge) -> Option<Self> {
        let (ops, prepared) = (&flow.program.ops, &names.structure.prepared);
        let mut at = ops.iter().position(|op| op.block() == Some(edge.from))?;
        // Whatever a launcher stored earlier must not matter, so a reset is as good as that.
        let mut lane = Lane::default();
        lane.set(Selector::JUMP, 0);
        let is_prepared = prepared.graph.targets(edge.from).contains(&edge.to);
        match prepared.choice(edge) {
            Some((Operand::Selector(selector), value)) => lane.set(selector, value),
            Some((Operand::Edge(_), index)) => lane.edge = index,
            None if is_prepared => {}
            None => {
                let targets = names.function.graph.targets(prepared.original(edge.from)?);
                lane.edge = targets.iter().position(|&to| to == edge.to)? as u32;
            }
        }
        let mut way = Vec::new();
        // The program is right, so no way passes an op more often than a dispatcher can make it.
        for _ in 0..2 * ops.len() {
            at = flow.step(at, &mut lane);
            match *ops.get(at)? {
                Op::Invented(to) if to != edge.to => {}
                Op::Set(..) | Op::Break(_) | Op::Continue(_) => way.push(at),
                op if matches!(op.operand(), Some(Operand::Selector(_))) => way.push(at),
                op => {
                    if let Some(to) = op.block() {
                        return Some(Self { ops: way, to });
                    }
                }
            }
        }
        None
    }
}
