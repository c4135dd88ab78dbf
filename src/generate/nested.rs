//! Graphs of random nested statements, as a compiler leaves them once jumps are threaded.
//!
//! They are built back to front: each method is given what follows and returns its own entry.
//! A statement has at most [`LARGEST_STATEMENT`] blocks, which bounds the recursion.

use super::{Targets, between, graph_of, relisted};
use crate::analysis::DepthFirst;
use crate::ir::Graph;
use fastrand::Rng;

const LARGEST_STATEMENT: usize = 120;

struct Builder {
    rng: Rng,
    has_jumps: bool,
    targets: Targets,
    /// The blocks that are complete, last first.
    listed: Vec<usize>,
    /// Where a `break`, `continue` or `return` may go, the nearest last.
    escapes: Vec<usize>,
}

pub fn generate(size: usize, has_jumps: bool, rng: Rng) -> Graph {
    // Block 0 is the entry.
    let mut builder = Builder {
        rng,
        has_jumps,
        targets: vec![Vec::new()],
        listed: Vec::new(),
        escapes: Vec::new(),
    };
    let exit = builder.add(Vec::new());
    // In a big function, early returns would wrap everything in one loop.
    builder.escapes.extend((size < 400).then_some(exit));
    let first = builder.sequence(size - 2, exit);
    builder.define(0, vec![first]);
    let graph = graph_of(&builder.targets);
    let walk = DepthFirst::walk(&graph);
    let order = builder.listed.into_iter().rev().map(crate::ir::Id::new);
    relisted(&graph, &order.filter(|&block| walk.reaches(block)).collect::<Vec<_>>())
}

impl Builder {
    fn reserve(&mut self) -> usize {
        self.targets.push(Vec::new());
        self.targets.len() - 1
    }

    fn define(&mut self, block: usize, targets: Vec<usize>) -> usize {
        self.targets[block] = targets;
        self.listed.push(block);
        block
    }

    fn add(&mut self, targets: Vec<usize>) -> usize {
        let block = self.reserve();
        self.define(block, targets)
    }

    fn condition(&mut self, yes: usize, no: usize) -> usize {
        let mut entry = self.add(vec![yes, no]);
        while self.has_jumps && self.rng.f64() < 0.2 {
            let targets = if self.rng.f64() < 0.6 { vec![entry, no] } else { vec![yes, entry] };
            entry = self.add(targets);
        }
        entry
    }

    fn sequence(&mut self, size: usize, mut after: usize) -> usize {
        let end = self.listed.len() + size;
        while self.listed.len() < end {
            let share = between(&mut self.rng, 1, LARGEST_STATEMENT.min(end - self.listed.len()));
            after = self.statement(share, after);
        }
        after
    }

    fn sequence_escaping_to(&mut self, escapes: &[usize], size: usize, after: usize) -> usize {
        self.escapes.extend(escapes);
        let entry = self.sequence(size, after);
        self.escapes.truncate(self.escapes.len() - escapes.len());
        entry
    }

    fn statement(&mut self, size: usize, after: usize) -> usize {
        let roll = self.rng.f64() * if self.has_jumps { 1.0 } else { 0.86 };
        let can_escape = self.has_jumps && !self.escapes.is_empty();
        let inside = size - 1;
        match roll {
            _ if size == 1 && (roll < 0.55 || !can_escape) => self.add(vec![after]),
            _ if size <= 2 && can_escape => self.escape(size == 2, after),
            ..0.35 => {
                let then = self.sequence(inside, after);
                self.condition(then, after)
            }
            ..0.62 => {
                let otherwise = self.sequence(inside / 2, after);
                let then = self.sequence(inside - inside / 2, after);
                self.condition(then, otherwise)
            }
            ..0.86 => self.repetition(roll < 0.78, inside, after),
            // An inlined call, which may return early.
            ..0.93 => self.sequence_escaping_to(&[after], size, after),
            _ => self.switch(inside, after),
        }
    }

    fn escape(&mut self, does_work: bool, after: usize) -> usize {
        let last = self.escapes.len() - 1;
        let farthest = if self.rng.f64() < 0.75 { last.saturating_sub(1) } else { 0 };
        let target = self.escapes[between(&mut self.rng, farthest, last)];
        let then = if does_work { self.add(vec![target]) } else { target };
        self.condition(then, after)
    }

    fn repetition(&mut self, tests_last: bool, size: usize, after: usize) -> usize {
        let header = self.reserve();
        let latch = self.add(if tests_last { vec![header, after] } else { vec![header] });
        let body = self.sequence_escaping_to(&[after, latch], size - 1, latch);
        self.define(header, if tests_last { vec![body] } else { vec![body, after] })
    }

    fn switch(&mut self, size: usize, after: usize) -> usize {
        let count = between(&mut self.rng, 2, 5);
        let mut targets = vec![after];
        for _ in 0..count {
            let follows = if self.rng.f64() < 0.15 { targets[targets.len() - 1] } else { after };
            targets.push(self.sequence((size / count).max(1), follows));
        }
        targets[1..].reverse();
        self.add(targets)
    }
}
