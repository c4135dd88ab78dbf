//! Walks the dominator tree with the latest definition of each variable, then numbers them.

use super::{Definition, DefinitionId, Held, Source, Ssa, places};
use crate::ir::{BlockId, Function, IdVec, Lists, VariableId};
use foldhash::{HashMap, HashSet};

impl Ssa {
    pub(super) fn rename(&mut self, function: &Function) {
        let (graph, variables) = (&function.graph, &function.variables);
        let (phi_count, successors) = (self.definitions.len(), graph.successors());
        let mut latest = IdVec::<VariableId, Held>::filled(None, variables.declared.len());
        // The definitions in force, oldest first, each with the one that it hides.
        let mut in_force: Vec<(DefinitionId, Held)> = Vec::new();
        let (mut walked, mut sources, mut mentioned) = (Vec::new(), Vec::new(), Vec::new());
        // Nothing dominates an unreachable block, so each of those starts afresh.
        let unreachable = graph.blocks().filter(|&block| !self.dominators.reaches(block));
        for block in self.dominators.preorder().iter().copied().chain(unreachable) {
            let is_over = |(id, _): &mut (DefinitionId, Held)| {
                !self.dominators.dominates(self.definitions[*id].block, block)
            };
            while let Some((id, hidden)) = in_force.pop_if(is_over) {
                latest[self.definitions[id].variable] = hidden;
            }
            for &phi in &self.placed[block] {
                in_force.push((phi, latest[self.definitions[phi].variable].replace(phi)));
                walked.push(phi);
            }
            for place in places(function, block) {
                let variable = variables.accesses[place].variable;
                if variables.accesses[place].is_assignment {
                    let definition = Definition { variable, block, cause: None, version: None };
                    let id = self.definitions.push(definition);
                    in_force.push((id, latest[variable].replace(id)));
                    walked.push(id);
                }
                self.held[place] = latest[variable];
                mentioned.extend(latest[variable]);
            }
            for &to in successors[block].iter().filter(|_| self.dominators.reaches(block)) {
                let source =
                    |phi| Source { from: block, held: latest[self.definitions[phi].variable] };
                sources.extend(self.placed[to].iter().map(|&phi| (phi, source(phi))));
            }
        }
        self.sources = in_block_order(&sources, graph.len(), phi_count);
        let is_needed = self.needed(mentioned);
        walked.retain(|&id| is_needed[id]);
        self.number(function, &walked);
    }

    /// The definitions in `todo`, and those that reach them through phis.
    fn needed(&self, mut todo: Vec<DefinitionId>) -> IdVec<DefinitionId, bool> {
        let mut is_needed = IdVec::filled(false, self.definitions.len());
        while let Some(id) = todo.pop() {
            if !std::mem::replace(&mut is_needed[id], true) && self.definitions[id].cause.is_some()
            {
                todo.extend(self.sources[id].iter().filter_map(|source| source.held));
            }
        }
        is_needed
    }

    fn number(&mut self, function: &Function, order: &[DefinitionId]) {
        let declared = &function.variables.declared;
        // A parameter keeps its name, which in Bril may look like a version of another.
        let parameters = declared.values().iter().filter(|variable| variable.is_parameter);
        let names =
            parameters.filter_map(|parameter| function.text(parameter.name).rsplit_once('.'));
        let taken: HashSet<(&str, u32)> =
            names.filter_map(|(name, version)| Some((name, version.parse().ok()?))).collect();
        let mut counts = HashMap::<&str, u32>::default();
        for &id in order {
            let name = function.text(declared[self.definitions[id].variable].name);
            let count = counts.entry(name).or_default();
            *count += 1;
            while taken.contains(&(name, *count)) {
                *count += 1;
            }
            self.definitions[id].version = Some(*count);
        }
    }
}

fn in_block_order(
    sources: &[(DefinitionId, Source)],
    blocks: usize,
    phis: usize,
) -> Lists<DefinitionId, Source> {
    let by_block = Lists::<BlockId, _>::grouped(blocks, sources.iter().map(|&it| (it.1.from, it)));
    Lists::grouped(phis, by_block.items().iter().copied())
}
