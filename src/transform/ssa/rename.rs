//! Walks the dominator tree with the latest definition of each variable, then numbers them.

use super::{Definition, DefinitionId, Held, Source, Ssa, check_size, places};
use crate::ir::{Diagnostic, Function, IdVec, Lists, VariableId};
use foldhash::{HashMap, HashSet};

/// What each variable holds in the course of the walk: from each step on, up to its next entry.
struct History(IdVec<VariableId, Vec<(usize, Held)>>);

impl History {
    fn latest(&self, variable: VariableId) -> Held {
        self.0[variable].last()?.1
    }

    /// Gives what it held before.
    fn replace(&mut self, variable: VariableId, step: usize, held: Held) -> Held {
        let before = self.latest(variable);
        self.0[variable].push((step, held));
        before
    }

    fn after(&self, variable: VariableId, step: usize) -> Held {
        let changes = &self.0[variable];
        changes[..changes.partition_point(|change| change.0 <= step)].last()?.1
    }
}

impl Ssa {
    pub(super) fn rename(&mut self, function: &Function) -> Result<(), Diagnostic> {
        let (graph, variables) = (&function.graph, &function.variables);
        let mut history = History(IdVec::filled(Vec::new(), variables.declared.len()));
        // The definitions in force, oldest first, each with the one that it hides.
        let mut in_force: Vec<(DefinitionId, Held)> = Vec::new();
        let (mut walked, mut mentioned) = (Vec::new(), Vec::new());
        // Nothing dominates an unreachable block, so each of those starts afresh.
        let unreachable = graph.blocks().filter(|&block| !self.dominators.reaches(block));
        for (step, block) in
            self.dominators.preorder().iter().copied().chain(unreachable).enumerate()
        {
            let is_over = |(id, _): &mut (DefinitionId, Held)| {
                !self.dominators.dominates(self.definitions[*id].block, block)
            };
            while let Some((id, hidden)) = in_force.pop_if(is_over) {
                history.replace(self.definitions[id].variable, step, hidden);
            }
            for &phi in &self.placed[block] {
                in_force
                    .push((phi, history.replace(self.definitions[phi].variable, step, Some(phi))));
                walked.push(phi);
            }
            for place in places(function, block) {
                let variable = variables.accesses[place].variable;
                if variables.accesses[place].is_assignment {
                    let definition = Definition { variable, block, cause: None, version: None };
                    let id = self.definitions.push(definition);
                    in_force.push((id, history.replace(variable, step, Some(id))));
                    walked.push(id);
                }
                self.held[place] = history.latest(variable);
                mentioned.extend(self.held[place]);
            }
        }
        let is_needed = self.fill_needed(function, &history, mentioned)?;
        walked.retain(|&id| is_needed[id]);
        self.number(function, &walked);
        let phis = self.placed.items().iter().filter(|&&phi| is_needed[phi]);
        self.placed =
            Lists::grouped(graph.len(), phis.map(|&phi| (self.definitions[phi].block, phi)));
        Ok(())
    }

    /// Finds the definitions in `todo` and those that reach them through phis, and gives those phis
    /// their sources. A phi that is not needed costs nothing, however many edges meet at it.
    fn fill_needed(
        &mut self,
        function: &Function,
        history: &History,
        mut todo: Vec<DefinitionId>,
    ) -> Result<IdVec<DefinitionId, bool>, Diagnostic> {
        let (predecessors, mut sources) = (function.graph.predecessors(), Vec::new());
        let mut is_needed = IdVec::filled(false, self.definitions.len());
        while let Some(id) = todo.pop() {
            let Definition { variable, block, cause, .. } = self.definitions[id];
            if std::mem::replace(&mut is_needed[id], true) || cause.is_none() {
                continue;
            }
            let distinct = predecessors[block].chunk_by(|a, b| a == b).map(|same| same[0]);
            for from in distinct.filter(|&from| self.dominators.reaches(from)) {
                let held = history.after(variable, self.dominators.index(from));
                sources.push((id, Source { from, held }));
                todo.extend(held);
            }
            check_size(function, sources.len())?;
        }
        self.sources = Lists::grouped(self.definitions.len(), sources.iter().copied());
        Ok(is_needed)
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
