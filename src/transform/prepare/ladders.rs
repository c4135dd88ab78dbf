//! Each switch becomes a ladder of two-way branches, one rung per case.

use super::{Change, Origin, Prepared, Repairs};
use crate::ir::{BlockId, Exit, Graph, Id, IdVec};

pub fn lower_switches(input: &Graph) -> Prepared {
    // Room for every rung: a switch has more targets than it needs new blocks.
    let capacity = input.len() + input.target_count();
    let mut graph = Graph::with_capacity(capacity, 2 * input.target_count());
    let mut origins = IdVec::with_capacity(capacity);
    let (mut later_rungs, mut changes) = (Vec::new(), Vec::new());
    for block in input.blocks() {
        let mut origin = Origin::Input;
        match (input.exit(block), input.targets(block)) {
            (Exit::Switch, &[default, ref cases @ ..]) => {
                let first_new = input.len() + later_rungs.len();
                let mut rungs = cases.iter().enumerate().map(|(case, &target)| {
                    let is_last = case + 1 == cases.len();
                    let next = if is_last { default } else { BlockId::new(first_new + case) };
                    (Origin::Rung { switch: block, case: case as u32 }, [target, next])
                });
                match rungs.next() {
                    Some((first, targets)) => {
                        origin = first;
                        graph.push(Exit::Branch, targets)
                    }
                    None => graph.push(Exit::Jump, [default]),
                };
                later_rungs.extend(rungs);
                changes.push(Change::Ladder { switch: block });
            }
            (exit, targets) => _ = graph.push(exit, targets.iter().copied()),
        }
        origins.push(origin);
    }
    let mut prepared = Prepared {
        graph,
        origins,
        changes,
        repairs: Repairs::default(),
        input_blocks: input.len(),
    };
    for (origin, targets) in later_rungs {
        prepared.invent(origin, &targets);
    }
    prepared
}
