//! What the SPIR-V and the WGSL shader have in common.
//!
//! `main` holds the lowered program's control flow and no other. Each block is one call of
//! `visit`, which records the block and returns the edge that it takes. When a lane's choices run
//! out it takes the shortest way to a return, so no input can hang the GPU.
//!
//! A lane counts its steps in an atomic of its own. Mesa 22.3's software driver goes on counting a
//! plain variable for lanes that have left a loop.

use crate::analysis::NextEdges;
use crate::ir::{BlockId, Diagnostic, Graph};
use crate::program::{DepthLimit, Op, Program, Selector};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The workgroup's size. Step `s` of lane `l` has the slot `s * LANES + l` in both buffers.
pub const LANES: u32 = 32;

pub(super) struct Shader<'a> {
    graph: &'a Graph,
    pub program: &'a Program,
    to_return: NextEdges,
}

impl<'a> Shader<'a> {
    pub fn new(graph: &'a Graph, program: &'a Program) -> Self {
        Self { graph, program, to_return: NextEdges::to_return(graph) }
    }

    /// What a block passes to `visit`: its number, its count of edges and its way out.
    /// A block with no way out passes that count again, which is no edge.
    pub fn arguments(&self, block: BlockId) -> [u32; 3] {
        let edges = self.graph.targets(block).len().max(1) as u32;
        [block.number(), edges, self.to_return.edge(block).unwrap_or(edges)]
    }

    /// Whether no path leads from the block to a return.
    pub fn is_trapped(&self, block: BlockId) -> bool {
        self.to_return.edge(block).is_none()
    }

    pub fn selectors(&self) -> BTreeSet<Selector> {
        let mut selectors = BTreeSet::new();
        for op in self.program.ops.iter() {
            if let Op::Set(selector, _) = *op {
                selectors.insert(selector);
            }
        }
        selectors
    }

    /// Refuses a program that nests deeper than its language allows.
    pub fn check_depth(&self, limit: DepthLimit) -> Result<(), Diagnostic> {
        // Such a block's test for the end of the choices is one more `if`.
        let has_own_if = |op: Op| op.runs().is_some_and(|block| self.is_trapped(block));
        if limit.first_excess_with(self.program, has_own_if).is_none() {
            return Ok(());
        }
        let depth = self.program.counts().depth;
        let depth = depth + usize::from(limit.first_excess(self.program).is_none());
        let message = format!(
            "the shader would nest {depth} deep, past the limit of {}",
            limit.describe(depth)
        );
        Err(Diagnostic::new(message, "try another strategy, or shrink the graph"))
    }
}

/// A set of edges as runs of consecutive ones.
pub(super) fn runs(edges: &[u32]) -> impl Iterator<Item = RangeInclusive<u32>> {
    edges.chunk_by(|edge, next| edge + 1 == *next).map(|run| run[0]..=run[run.len() - 1])
}
