//! Finds the loops that are tail-controlled as they are.

use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Edge, Graph, IdVec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Tail {
    /// One block has the only repetition arc and the only exit arc, which this is.
    Own(Edge),
    /// The loop has no exit, so it needs no test.
    Endless,
    /// Its arcs set `r`, and lead to a new tail that tests it.
    Added,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tails(pub IdVec<LoopId, Tail>);

impl Tails {
    pub fn find(graph: &Graph, loops: &Loops) -> Self {
        // An edge counts for the loop that it starts in and against the one that it ends in. Summed
        // over a loop and those inside it, that leaves its exits.
        let mut exits = IdVec::<LoopId, i32>::filled(0, loops.len());
        for edge in graph.edges().filter(|edge| loops.reaches(edge.from)) {
            loops.innermost(edge.from).inspect(|&id| exits[id] += 1);
            landing(loops, edge).inspect(|&id| exits[id] -= 1);
        }
        let tails = loops.iter().map(|(id, natural)| {
            natural.parent.inspect(|&parent| exits[parent] += exits[id]);
            match (exits[id], loops.latches(id)) {
                (0, _) => Tail::Endless,
                (1, &[from]) if loops.innermost(from) == Some(id) => {
                    own_exit(graph, from, natural.header)
                        .filter(|it| !loops.holds(id, it.to))
                        .map_or(Tail::Added, Tail::Own)
                }
                _ => Tail::Added,
            }
        });
        Self(tails.collect())
    }
}

/// The innermost loop that holds both ends of an edge.
pub fn landing(loops: &Loops, edge: Edge) -> Option<LoopId> {
    if loops.is_back_edge(edge) { loops.headed_by(edge.to) } else { loops.around(edge.to) }
}

/// The other edge of a two-way latch.
fn own_exit(graph: &Graph, from: BlockId, header: BlockId) -> Option<Edge> {
    let &[first, second] = graph.targets(from) else { return None };
    Some(Edge { from, to: if first == header { second } else { first } })
}
