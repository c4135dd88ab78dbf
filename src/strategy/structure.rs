//! What every strategy's run results in.

use super::{Draft, Options, Strategy, structurize};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Edge, Function, IdVec};
use crate::program::{Counts, Crossings, Label, LabelKind, Program};
use crate::transform::prepare::Prepared;

/// A graph's program, as its strategy wrote it and as lowered for a GPU.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Structure {
    /// Whose passes made it. Lean takes vkd3d's result in the rare case that it is the better one.
    pub method: Strategy,
    /// The graph with the blocks that the strategy added to it.
    pub prepared: Prepared,
    /// The natural loops of that graph.
    pub loops: Loops,
    /// The program as written, which may have labelled blocks and jumps to any label around.
    pub labelled: Program,
    /// The launchers and trampolines that it needs.
    pub crossings: Crossings,
    /// The lowered program.
    pub program: Program,
    loop_labels: IdVec<LoopId, Option<Label>>,
}

impl Structure {
    /// Structurizes a function's graph, with regard for the loops that it declares.
    pub fn of(function: &Function, options: impl Into<Options>) -> Self {
        structurize(&function.graph, options.into().for_function(function), &mut ())
    }

    pub(crate) fn lower(
        Draft { prepared, loops, program: labelled }: Draft,
        method: Strategy,
    ) -> Self {
        let crossings = Crossings::find(&labelled);
        let program = labelled.lower_with(&crossings);
        let mut loop_labels = IdVec::filled(None, loops.len());
        for (label, &kind) in labelled.labels().iter() {
            if let LabelKind::Natural { header } = kind {
                loops.headed_by(header).inspect(|&id| loop_labels[id] = Some(label));
            }
        }
        Self { method, prepared, loops, labelled, crossings, program, loop_labels }
    }

    /// Those of the lowered program.
    pub fn counts(&self) -> Counts {
        self.program.counts()
    }

    /// The loop of the program that a natural loop became, if it became one.
    pub fn label_of(&self, id: LoopId) -> Option<Label> {
        self.loop_labels[id]
    }

    /// The natural loop that a label stands for, if it does.
    pub fn loop_of(&self, label: Label) -> Option<LoopId> {
        let LabelKind::Natural { header } = self.labelled.labels()[label] else { return None };
        self.loops.headed_by(header)
    }

    /// The prepared graph's back edges in vkd3d's order: by latch, then by the latch's targets.
    pub fn back_edges(&self) -> Vec<Edge> {
        let loops = self.loops.iter().map(|(id, natural)| (self.loops.latches(id), natural.header));
        let edges =
            loops.flat_map(|(latches, to)| latches.iter().map(move |&from| Edge { from, to }));
        let mut edges: Vec<_> = edges.collect();
        edges.sort_by_cached_key(|&Edge { from, to }| {
            (from, self.prepared.graph.targets(from).iter().position(|&target| target == to))
        });
        edges
    }

    /// The edges of the prepared graph that lead to a block from reachable ones, each once.
    pub fn edges_to(&self, to: BlockId) -> Vec<Edge> {
        let graph = &self.prepared.graph;
        let leads = |&from: &BlockId| self.loops.reaches(from) && graph.targets(from).contains(&to);
        graph.blocks().filter(leads).map(|from| Edge { from, to }).collect()
    }

    /// Those of them that are no back edges.
    pub fn forward_edges_to(&self, to: BlockId) -> Vec<Edge> {
        let mut edges = self.edges_to(to);
        edges.retain(|&edge| !self.loops.is_back_edge(edge));
        edges
    }
}
