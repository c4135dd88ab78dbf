//! Each switch becomes a ladder of two-way branches, one rung per case.

use super::{Change, Origin, Prepared};
use crate::ir::{BlockId, Exit, Graph, Id};

pub fn lower_switches(prepared: &mut Prepared) {
    let input = &prepared.graph;
    if input.blocks().all(|block| input.exit(block) != Exit::Switch) {
        return;
    }
    // Room for every rung: a switch has more targets than it needs new blocks.
    let capacity = input.len() + input.target_count();
    let mut graph = Graph::with_capacity(capacity, 2 * input.target_count());
    let mut later_rungs = Vec::new();
    for block in input.blocks() {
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
                        prepared.origins[block] = first;
                        graph.push(Exit::Branch, targets)
                    }
                    None => graph.push(Exit::Jump, [default]),
                };
                later_rungs.extend(rungs);
                prepared.changes.push(Change::Ladder { switch: block });
            }
            (exit, targets) => _ = graph.push(exit, targets.iter().copied()),
        }
    }
    prepared.graph = graph;
    for (origin, targets) in later_rungs {
        prepared.invent(origin, &targets);
    }
}
