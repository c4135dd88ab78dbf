//! A growing tree that is searched upwards in logarithmic time, by Myers's skew-binary shortcuts.

use crate::ir::{Id, IdVec};

#[derive(Clone, Copy)]
struct Node<I> {
    parent: I,
    shortcut: I,
    depth: u32,
}

pub struct Ancestors<I>(IdVec<I, Node<I>>);

impl<I: Id> Ancestors<I> {
    pub fn new(root: I, count: usize) -> Self {
        Self(IdVec::filled(Node { parent: root, shortcut: root, depth: 0 }, count))
    }

    /// `parent` must be the root, or attached already.
    #[inline]
    pub fn attach(&mut self, child: I, parent: I) {
        let above = self.0[parent];
        let middle = self.0[above.shortcut];
        let is_even = above.depth - middle.depth == middle.depth - self.0[middle.shortcut].depth;
        let shortcut = if is_even { middle.shortcut } else { parent };
        self.0[child] = Node { parent, shortcut, depth: above.depth + 1 };
    }

    /// The root is its own.
    pub fn parent(&self, child: I) -> I {
        self.0[child].parent
    }

    /// The highest ancestor of `node` of which something `holds`, or else `node`. Where it holds of
    /// one, it must hold of those below.
    pub fn highest(&self, mut node: I, holds: impl Fn(I) -> bool) -> I {
        while let Node { parent, shortcut, depth: 1.. } = self.0[node]
            && holds(parent)
        {
            node = if holds(shortcut) { shortcut } else { parent };
        }
        node
    }

    /// The nearest ancestor that two nodes share. A node counts as its own.
    pub fn common(&self, mut a: I, mut b: I) -> I {
        let nodes = &self.0;
        if nodes[a].depth < nodes[b].depth {
            (a, b) = (b, a);
        }
        while nodes[a].depth > nodes[b].depth {
            let Node { parent, shortcut, .. } = nodes[a];
            a = if nodes[shortcut].depth >= nodes[b].depth { shortcut } else { parent };
        }
        while a != b {
            let (first, second) = (nodes[a], nodes[b]);
            let overshoots = first.shortcut == second.shortcut;
            (a, b) = if overshoots {
                (first.parent, second.parent)
            } else {
                (first.shortcut, second.shortcut)
            };
        }
        a
    }
}
