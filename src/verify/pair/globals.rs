//! Which function or global variable of AFTER is which of BEFORE.

use super::form::{Global, GlobalId, Key, Side};
use crate::ir::IdVec;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

/// A one-to-one pairing. Any would be sound, so the first that the code suggests is kept.
pub struct Partners<'a> {
    globals: &'a IdVec<GlobalId, Global>,
    partners: IdVec<GlobalId, Option<GlobalId>>,
    /// In the order in which they were made.
    pairs: Vec<[GlobalId; 2]>,
}

impl<'a> Partners<'a> {
    /// Pairs those that have no rival.
    pub fn new(globals: &'a IdVec<GlobalId, Global>) -> Self {
        let partners = IdVec::filled(None, globals.len());
        let mut this = Self { globals, partners, pairs: Vec::new() };
        for [before, after] in this.unpaired_by_shape(|_| true) {
            if let ([before], [after]) = (&before[..], &after[..]) {
                this.pair(*before, *after);
            }
        }
        this
    }

    /// Makes partners of two, and says whether they can be.
    pub fn pair(&mut self, before: GlobalId, after: GlobalId) -> bool {
        let is_free = self.partners[before].is_none() && self.partners[after].is_none();
        if is_free && self.globals[before].shape == self.globals[after].shape {
            (self.partners[before], self.partners[after]) = (Some(after), Some(before));
            self.pairs.push([before, after]);
        }
        before == self.in_before(after)
    }

    /// BEFORE's id for a global, if it has one by now.
    pub fn in_before(&self, id: GlobalId) -> GlobalId {
        self.partners[id].filter(|_| self.globals[id].side == Side::After).unwrap_or(id)
    }

    /// A pair by its index. At the end of the list, functions that nothing calls are paired in order.
    pub fn nth_or_leftover(&mut self, index: usize) -> Option<[GlobalId; 2]> {
        if index == self.pairs.len() {
            let mut shapes = self.unpaired_by_shape(|global| global.routine.is_some());
            let [before, after] = shapes.find(|[before, after]| before.len() == after.len())?;
            self.pair(before[0], after[0]);
        }
        self.pairs.get(index).copied()
    }

    pub fn unpaired(&self) -> impl Iterator<Item = &Global> {
        self.globals.iter().filter(|&(id, _)| self.partners[id].is_none()).map(|(_, it)| it)
    }

    pub fn name(&self, id: GlobalId) -> &str {
        &self.globals[id].name
    }

    fn unpaired_by_shape(
        &self,
        is_wanted: fn(&Global) -> bool,
    ) -> impl Iterator<Item = [Vec<GlobalId>; 2]> + use<> {
        let mut shapes = IndexMap::<Key, [Vec<_>; 2], RandomState>::default();
        for (id, global) in self.globals.iter().filter(|&(id, _)| self.partners[id].is_none()) {
            if is_wanted(global) {
                shapes.entry(global.shape).or_default()[global.side].push(id);
            }
        }
        shapes.into_values()
    }
}
