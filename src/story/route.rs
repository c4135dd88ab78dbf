//! The way that one edge takes through a program: its launcher, jumps and trampolines.

use super::Story;
use crate::ir::Edge;
use crate::program::{ControlFlow, Crossings, JumpKind, Label, Program};
use crate::strategy::Way;
use crate::trace::Subject;

impl Story {
    /// Its stops, with the block that it reaches last. It is empty for an edge that just falls there.
    pub(super) fn route(
        &self,
        program: &Program,
        crossings: &Crossings,
        edge: Edge,
    ) -> Vec<Subject> {
        let way = Way::of(self.names(), &ControlFlow::new(program), edge);
        let Some(Way { ops, to }) = way.filter(|way| !way.ops.is_empty()) else {
            return Vec::new();
        };
        let mut stops = Vec::new();
        for at in ops {
            stops.push(Subject::of_op(program, at));
            if !crossings.trampolines().is_empty() {
                let passed = labels_left(program, at).filter(|&it| crossings.has_trampoline(it));
                stops.extend(passed.map(Subject::Trampoline));
            }
        }
        stops.push(Subject::Block(to));
        stops.dedup();
        stops
    }

    /// The indices of the jumps that a trampoline passes on, in the labelled program.
    pub(super) fn jumps_across(&self, flow: &ControlFlow, label: Label) -> Vec<usize> {
        let ops = &flow.program.ops;
        let Some(opener) = ops.iter().position(|op| op.label() == Some(label)) else {
            return Vec::new();
        };
        let crosses = |&at: &usize| ops[at].jump().is_some() && flow.partner(at) < opener;
        (opener..flow.end(opener)).filter(crosses).collect()
    }
}

/// The labels that the op at an index leaves if it is a jump, innermost first.
fn labels_left(program: &Program, at: usize) -> impl Iterator<Item = Label> {
    program.ops[at].jump().into_iter().flat_map(move |(kind, target)| {
        let crossed = program.labels_around(at).take_while(move |&label| label != target);
        crossed.chain((kind == JumpKind::Break).then_some(target))
    })
}
