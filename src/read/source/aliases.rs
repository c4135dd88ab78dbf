//! Blocks have no scopes, so a local that shares its name with something else gets another.

use super::Reader;
use super::tokens::Kind;
use foldhash::{HashMap, HashSet};
use std::ops::Range;

/// The names in one function. They are gathered only once a new one is needed.
pub struct Names<'a> {
    body: Range<usize>,
    taken: Option<HashSet<&'a str>>,
    counts: HashMap<&'a str, usize>,
}

impl Names<'_> {
    pub fn of(body: Range<usize>) -> Self {
        Self { body, taken: None, counts: HashMap::default() }
    }
}

impl<'a> Reader<'a> {
    /// The first of `x`, `x_2`, `x_3` and so on that means nothing yet.
    pub fn fresh_name(&self, stem: &'a str, names: &mut Names<'a>) -> String {
        let taken = names.taken.get_or_insert_with(|| {
            let words = names.body.clone().filter(|&at| self.tokens.kind(at) == Kind::Name);
            let locals = self.body.locals.values().iter().map(|local| local.name);
            words.map(|at| self.tokens.text(at)).chain(locals).collect()
        });
        let count = names.counts.entry(stem).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { stem.into() } else { format!("{stem}_{count}") };
            if !taken.contains(&*name) {
                return name;
            }
        }
    }

    /// Locals that never live at the same time, as do the counters of two loops, may share a name.
    pub fn tell_locals_apart(&mut self, names: &mut Names<'a>) {
        let outsiders: HashSet<_> =
            self.body.outsiders.iter().map(|&at| self.tokens.text(at)).collect();
        // For each name: the greatest depth of the locals that keep it, and whether one is static.
        let mut keepers = HashMap::<&str, (usize, bool)>::default();
        for id in self.body.locals.ids() {
            let local = &self.body.locals[id];
            let (name, keeper) = (local.name, keepers.get(local.name).copied());
            // A `goto` can lead back to an inner scope that came before the declaration.
            let overlaps = |(depth, is_static)| {
                is_static || local.is_static || local.depth < depth && !self.body.labels.is_empty()
            };
            let is_clear = !local.hides_local && !outsiders.contains(name);
            if local.is_parameter || is_clear && !keeper.is_some_and(overlaps) {
                let depth = local.depth.max(keeper.map_or(0, |keeper| keeper.0));
                keepers.insert(name, (depth, local.is_static));
            } else {
                self.body.locals[id].alias = Some(self.fresh_name(name, names));
            }
        }
    }
}
