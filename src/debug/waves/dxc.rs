//! DXC keeps a wave operation inside its loop by writing the `break` after it as a branch on a
//! constant. The false edge is never taken, and leads back into the loop.

use crate::ir::{BlockId, Exit, Function, Graph, Text};

/// Whether a block ends in such a branch: its condition compares a load of `dx.break.cond`.
pub(super) fn is_dxc_break(function: &Function, block: BlockId) -> bool {
    let source = |text: Text| {
        let value = function.values.definitions[function.values.uses_in(text).first()?.value];
        Some(function.instructions[value.block][value.instruction as usize].text)
    };
    let condition = function.blocks.get(block).and_then(|block| block.condition);
    let mut sources = std::iter::successors(condition, |&text| source(text)).take(3);
    sources.any(|text| function.text(text).contains("@dx.break"))
        && function.graph.exit(block) == Exit::Branch
}

/// The function's graph, as read or as prepared, less the edges that are never taken.
pub fn without_dxc_edges(function: &Function, graph: &Graph) -> Graph {
    let mut folded = Graph::with_capacity(graph.len(), graph.target_count());
    for block in graph.blocks() {
        let targets = graph.targets(block).iter().copied();
        if is_dxc_break(function, block) {
            folded.push(Exit::Jump, targets.take(1));
        } else {
            folded.push(graph.exit(block), targets);
        }
    }
    folded
}
