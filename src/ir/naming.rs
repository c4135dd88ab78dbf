//! Links the names that a reader met to the values that they stand for.

use super::{BlockId, Function, Phi, PhiSource, Text, Use, Value, Values};
use foldhash::{HashMap, HashMapExt, HashSet};
use std::borrow::Cow;
use std::collections::hash_map::Entry;

/// Names in input order. A name may be used before it is defined.
#[derive(Default)]
pub struct Naming<'a> {
    pub parameters: Vec<Text>,
    pub definitions: Vec<Value>,
    pub uses: Vec<Text>,
    /// The phi's index in `definitions`, the operand, and the block that it comes from.
    pub phi_sources: Vec<(usize, Text, Cow<'a, str>)>,
}

impl Naming<'_> {
    pub fn link(self, function: &Function, block: impl Fn(&str) -> Option<BlockId>) -> Values {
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
            values.phis.push(Phi { value, sources });
        }
        values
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
