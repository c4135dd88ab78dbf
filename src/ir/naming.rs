//! Links the names that a reader met to the values and variables that they stand for.

use super::{
    Access, BlockId, Function, Phi, PhiSource, Text, Use, Value, Values, Variable, Variables,
};
use foldhash::{HashMap, HashMapExt, HashSet};
use std::borrow::Cow;
use std::collections::hash_map::Entry;

/// Names in input order. A name may be used before it is defined.
#[derive(Default)]
pub struct Naming<'a> {
    pub allows_reassignment: bool,
    pub parameters: Vec<Text>,
    pub definitions: Vec<Value>,
    pub uses: Vec<Text>,
    /// The phi's index in `definitions`, the operand, and the block that it comes from.
    pub phi_sources: Vec<(usize, Text, Cow<'a, str>)>,
}

impl Naming<'_> {
    pub fn link(&self, function: &Function, block: impl Fn(&str) -> Option<BlockId>) -> Values {
        let sole = self.sole_definitions(function);
        let mut values = Values::default();
        let mut is_value = vec![false; self.definitions.len()];
        sole.values().flatten().for_each(|&index| is_value[index] = true);
        let ids: Vec<_> = (self.definitions.iter().zip(is_value))
            .map(|(&value, is_value)| is_value.then(|| values.definitions.push(value)))
            .collect();
        let link = |&at| Some(Use { value: ids[(*sole.get(function.text(at))?)?]?, at });
        values.uses = self.uses.iter().filter_map(link).collect();
        let edges = function.graph.edges().filter(|_| !self.phi_sources.is_empty());
        let edges: HashSet<_> = edges.map(|edge| (edge.from, edge.to)).collect();
        for sources in self.phi_sources.chunk_by(|a, b| a.0 == b.0) {
            let Some(value) = ids[sources[0].0] else { continue };
            let sources = sources.iter().filter_map(|(_, operand, from)| {
                Some(PhiSource { from: block(from)?, operand: *operand })
            });
            let mut sources: Vec<_> = sources.collect();
            sources.sort_by_key(|source| source.from);
            sources.dedup_by_key(|source| source.from);
            sources
                .retain(|source| edges.contains(&(source.from, values.definitions[value].block)));
            values.phis.push(Phi { value, sources, initial: None });
        }
        values
    }

    /// Whether some definitions made no value. A function with phis is left as its author meant it.
    pub fn is_reassigned(&self, values: &Values) -> bool {
        self.allows_reassignment
            && self.phi_sources.is_empty()
            && values.definitions.len() < self.definitions.len()
    }

    pub fn variables(&self, function: &Function) -> Variables {
        let (mut variables, mut ids) = (Variables::default(), HashMap::new());
        let mut declare = |name, is_parameter| {
            let variable = || variables.declared.push(Variable { name, is_parameter });
            *ids.entry(function.text(name)).or_insert_with(variable)
        };
        self.parameters.iter().for_each(|&name| _ = declare(name, true));
        let assignments = self.definitions.iter().map(|&Value { name: at, .. }| Access {
            variable: declare(at, false),
            at,
            is_assignment: true,
        });
        let mut assignments = Vec::from_iter(assignments).into_iter().peekable();
        for &at in &self.uses {
            let Some(&variable) = ids.get(function.text(at)) else { continue };
            let earlier = std::iter::from_fn(|| assignments.next_if(|next| next.at.is_before(at)));
            variables.accesses.extend(earlier);
            variables.accesses.push(Access { variable, at, is_assignment: false });
        }
        variables.accesses.extend(assignments);
        variables
    }

    /// Each defined name, with the index of its definition if it has just one.
    fn sole_definitions<'f>(&self, function: &'f Function) -> HashMap<&'f str, Option<usize>> {
        let mut sole = HashMap::with_capacity(self.definitions.len());
        sole.extend(self.parameters.iter().map(|&name| (function.text(name), None)));
        for (index, value) in self.definitions.iter().enumerate() {
            match sole.entry(function.text(value.name)) {
                Entry::Vacant(entry) => _ = entry.insert(Some(index)),
                Entry::Occupied(mut entry) => _ = entry.insert(None),
            }
        }
        sole
    }
}
