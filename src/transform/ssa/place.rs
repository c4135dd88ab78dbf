//! Places each variable's phis on the iterated dominance frontier of its assignments.
//!
//! A variable is dead outside its [scope](Ssa::scopes), so no phi goes there. Without that, each
//! counter in a nest of loops would get a phi in every header around it.

use super::{Definition, Ssa, check_size, places};
use crate::analysis::{Dominators, Frontiers};
use crate::ir::{BlockId, Diagnostic, Function, IdVec, Lists, VariableId};

pub fn phis(function: &Function) -> Result<Ssa, Diagnostic> {
    let dominators = Dominators::find(&function.graph);
    let Survey { assigned_in, scopes, crosses_blocks } = survey(function, &dominators);
    let mut frontiers = Frontiers::new(&function.graph, &dominators);
    let mut definitions = IdVec::default();
    let mut latest_phi = IdVec::<BlockId, _>::filled(None, function.graph.len());
    let shallowest =
        |variable: VariableId| scopes[variable].map_or(0, |it| dominators.depth(it) + 1);
    let mut assigned: Vec<_> = scopes.ids().filter(|&it| !assigned_in[it].is_empty()).collect();
    // In this order, an edge that leaves one variable's scope is of no use to those after it.
    assigned.sort_by_key(|&variable| shallowest(variable));
    for &variable in assigned.iter().filter(|&&variable| crosses_blocks[variable]) {
        let mut todo = std::collections::VecDeque::from(assigned_in[variable].to_vec());
        while let Some(cause) = todo.pop_front() {
            for edge in frontiers.take(cause, shallowest(variable)) {
                if latest_phi[edge.to].replace(variable) != Some(variable) {
                    let (block, cause) = (edge.to, Some(cause));
                    definitions.push(Definition { variable, block, cause, version: None });
                    todo.push_back(block);
                }
            }
        }
        frontiers.put_back();
        check_size(function, definitions.len())?;
    }
    let homes: Vec<_> = definitions.iter().map(|(id, phi)| (phi.block, id)).collect();
    Ok(Ssa {
        placed: Lists::grouped(function.graph.len(), homes.iter().copied()),
        sources: Lists::default(),
        held: vec![None; function.variables.accesses.len()],
        dominators,
        definitions,
        assigned,
        assigned_in,
        scopes,
        crosses_blocks,
    })
}

/// What the fields of [`Ssa`] with these names hold.
struct Survey {
    assigned_in: Lists<VariableId, BlockId>,
    scopes: IdVec<VariableId, Option<BlockId>>,
    crosses_blocks: IdVec<VariableId, bool>,
}

fn survey(function: &Function, dominators: &Dominators) -> Survey {
    let count = function.variables.declared.len();
    let mut is_met = IdVec::<VariableId, _>::filled(false, count);
    let mut crosses_blocks = is_met.clone();
    let mut scopes = IdVec::<VariableId, _>::filled(None, count);
    let (mut latest, mut assignments) = (scopes.clone(), Vec::new());
    for &block in dominators.preorder() {
        for access in places(function, block).map(|place| function.variables.accesses[place]) {
            let (variable, scope) = (access.variable, &mut scopes[access.variable]);
            if !std::mem::replace(&mut is_met[variable], true) && access.is_assignment {
                *scope = Some(block);
            }
            scope.take_if(|&mut scope| !dominators.dominates(scope, block));
            crosses_blocks[variable] |= !access.is_assignment && latest[variable] != Some(block);
            if access.is_assignment && latest[variable].replace(block) != Some(block) {
                assignments.push((variable, block));
            }
        }
    }
    Survey {
        assigned_in: Lists::grouped(count, assignments.iter().copied()),
        scopes,
        crosses_blocks,
    }
}
