//! Which function or global variable of AFTER is which of BEFORE.

use super::form::{Global, GlobalId, Key, Side};
use crate::ir::IdVec;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::cmp::Reverse;

/// A one-to-one pairing. Any would be sound, so the first that the code suggests is kept.
pub struct Partners<'a> {
    globals: &'a IdVec<GlobalId, Global>,
    partners: IdVec<GlobalId, Option<GlobalId>>,
    /// In the order in which they were made.
    pairs: Vec<[GlobalId; 2]>,
    /// BEFORE's functions that [`Self::nth_or_leftover`] has yet to look at, the first last.
    leftovers: Vec<GlobalId>,
    /// AFTER's likewise, for each shape of which both sides have as many functions.
    candidates: HashMap<Key, Vec<GlobalId>>,
}

impl<'a> Partners<'a> {
    /// Pairs those that have no rival.
    pub fn new(globals: &'a IdVec<GlobalId, Global>) -> Self {
        let partners = IdVec::filled(None, globals.len());
        let (pairs, leftovers, candidates) = Default::default();
        let mut this = Self { globals, partners, pairs, leftovers, candidates };
        for [before, after] in this.unpaired_by_shape(|_| true).into_values() {
            if let ([before], [after]) = (&before[..], &after[..]) {
                this.pair(*before, *after);
            }
        }
        for (shape, [before, mut after]) in this.unpaired_by_shape(|it| it.routine.is_some()) {
            if before.len() == after.len() {
                after.reverse();
                this.candidates.insert(shape, after);
                this.leftovers.extend(before);
            }
        }
        this.leftovers.sort_unstable_by_key(|&id| Reverse(id));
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
        while index == self.pairs.len() {
            let is_free = |&id: &GlobalId| self.partners[id].is_none();
            let before = std::iter::from_fn(|| self.leftovers.pop()).find(is_free)?;
            let candidates = self.candidates.get_mut(&self.globals[before].shape)?;
            if let Some(after) = std::iter::from_fn(|| candidates.pop()).find(is_free) {
                self.pair(before, after);
            }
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
    ) -> IndexMap<Key, [Vec<GlobalId>; 2], RandomState> {
        let mut shapes = IndexMap::<Key, [Vec<_>; 2], RandomState>::default();
        for (id, global) in self.globals.iter().filter(|&(id, _)| self.partners[id].is_none()) {
            if is_wanted(global) {
                shapes.entry(global.shape).or_default()[global.side].push(id);
            }
        }
        shapes
    }
}
