//! The way that one edge takes through a program: its launcher, jumps and trampolines.

use super::{Story, Subject};
use crate::analysis::IntervalId;
use crate::debug::run::Machine;
use crate::ir::{BlockId, Edge};
use crate::structure::{ItemId, Jump, JumpKind, Op, Strategy, Tree};

impl Story {
    /// From a jump of `tree`, past each trampoline, to the block that it reaches.
    pub(super) fn route_of_jump(&self, tree: &Tree, id: ItemId, jump: Jump) -> Vec<Subject> {
        if self.structure.method == Strategy::Lean {
            return self.route_of_edge(tree, jump.edge);
        }
        let is_left = |&inner: &IntervalId| {
            inner > jump.target || inner == jump.target && jump.kind == JumpKind::Break
        };
        let passed =
            tree.loops_around(id).take_while(is_left).filter(|&inner| tree.has_trampoline(inner));
        let stops = passed.map(Subject::Trampoline).chain([Subject::Block(jump.edge.to)]);
        [Subject::Item(id)].into_iter().chain(stops).collect()
    }

    /// It is empty for an edge that just falls to its target.
    pub(super) fn route_of_edge(&self, tree: &Tree, edge: Edge) -> Vec<Subject> {
        if self.structure.method == Strategy::Vkd3d {
            let own = tree.jumps().find(|(_, jump)| jump.edge == edge);
            return own.map_or(Vec::new(), |(id, jump)| self.route_of_jump(tree, id, jump));
        }
        let Some((from, index)) = self.input_edge(edge) else { return Vec::new() };
        let way =
            self.way(&Machine::new(&self.function.graph, &self.structure.program), from, index);
        if way.is_empty() {
            Vec::new()
        } else {
            self.stops(&way, self.function.graph.targets(from)[index])
        }
    }

    /// The stores, jumps and trampoline tests that run between a block and the next, by index.
    pub(super) fn way(&self, machine: &Machine, from: BlockId, edge: usize) -> Vec<usize> {
        let ops = &self.structure.program.ops;
        let mut way = ops
            .iter()
            .position(|&op| op == Op::Block(from))
            .map_or(Vec::new(), |at| machine.follow(at, edge as u32));
        way.retain(|&at| match ops[at] {
            Op::If(test) => test.reads_jump(),
            op => matches!(op, Op::Set { .. } | Op::Break | Op::Continue),
        });
        way
    }

    pub(super) fn stops(&self, way: &[usize], target: BlockId) -> Vec<Subject> {
        let items = way.iter().map(|&at| self.item_subjects(self.structure.program.sources[at])[0]);
        items.chain([Subject::Block(target)]).collect()
    }

    /// The jumps that a trampoline of vkd3d's passes on.
    pub(super) fn crossing(&self, id: IntervalId) -> impl Iterator<Item = (ItemId, Jump)> {
        self.structure.tree.jumps_inside(id).filter(move |(_, jump)| jump.target < id)
    }
}
