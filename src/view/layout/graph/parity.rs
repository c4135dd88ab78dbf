//! Booleans tied together as equal or opposite: a union-find that tracks parity.

use crate::ir::{Id, IdVec};

pub struct Parities<I> {
    /// A variable's parent, and whether the two differ.
    parents: IdVec<I, (I, bool)>,
}

impl<I: Id> Parities<I> {
    pub fn new(count: usize) -> Self {
        Self { parents: I::all(count).map(|id| (id, false)).collect() }
    }

    /// Ties two variables. If they are tied already, the earlier tie stands.
    pub fn tie(&mut self, a: I, b: I, differ: bool) {
        let ((a, a_differs), (b, b_differs)) = (self.root(a), self.root(b));
        if a != b {
            self.parents[a.max(b)] = (a.min(b), differ ^ a_differs ^ b_differs);
        }
    }

    /// Whether a variable differs from the lowest one that it is tied to.
    pub fn differs(&mut self, id: I) -> bool {
        self.root(id).1
    }

    fn root(&mut self, mut id: I) -> (I, bool) {
        let mut differs = false;
        while self.parents[id].0 != id {
            let (parent, step) = self.parents[id];
            let (grandparent, next_step) = self.parents[parent];
            self.parents[id] = (grandparent, step ^ next_step);
            differs ^= step ^ next_step;
            id = grandparent;
        }
        (id, differs)
    }
}
