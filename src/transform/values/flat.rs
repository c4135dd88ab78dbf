//! A lowered program as a graph again, which is how a validator or a driver sees it.
//!
//! It knows nothing of selectors' values, so it has paths that no run takes.

use super::{Undominated, User};
use crate::ir::{BlockId, Exit, Function, Graph, Id, IdVec};
use crate::structure::{Op, Program};
use std::collections::VecDeque;

pub struct Flat<'a> {
    program: &'a Program,
    /// One node per op, and one for the end.
    pub(super) graph: Graph,
    /// The node of each input block that the program has.
    pub(super) nodes: IdVec<BlockId, Option<BlockId>>,
}

/// A way from the entry to a use that misses the definition.
#[derive(Clone, Debug)]
pub struct Detour {
    /// The input's blocks on it, the user last.
    pub blocks: Vec<BlockId>,
    /// Its first stretch that is no edge of the input: both ends, and the ops between.
    pub new_stretch: Option<(BlockId, BlockId, Vec<usize>)>,
}

impl<'a> Flat<'a> {
    pub fn new(function: &Function, program: &'a Program) -> Self {
        let (ops, links) = (&program.ops, program.links());
        let mut graph = Graph::with_capacity(ops.len() + 1, 2 * ops.len());
        let mut nodes = IdVec::filled(None, function.graph.len());
        for (at, &op) in ops.iter().enumerate() {
            let targets: &[usize] = match op {
                Op::If(_) => &[at + 1, links[at] + 1],
                Op::Else | Op::Break | Op::Continue | Op::EndLoop => &[links[at] + 1],
                Op::Return => &[],
                _ => &[at + 1],
            };
            let node = graph
                .push(Exit::with_targets(targets.len()), targets.iter().copied().map(BlockId::new));
            if let Op::Block(block) = op {
                nodes[block] = Some(node);
            }
        }
        graph.push(Exit::Return, []);
        Self { program, graph, nodes }
    }

    /// The shortest one, if the use can be reached.
    pub fn detour(&self, function: &Function, found: Undominated) -> Option<Detour> {
        let (goal, user) = match found.user {
            User::Block(block) | User::Copy(block) => (self.nodes[block]?, block),
            User::Test { block, op } => (BlockId::new(op as usize), block),
        };
        let path = self.path(goal, self.nodes[function.values.definitions[found.value].block])?;
        let block_at = |(index, &op): (usize, &usize)| match self.program.ops[op] {
            Op::Block(block) => Some((index, block)),
            _ => (index + 1 == path.len()).then_some((index, user)),
        };
        let stops: Vec<_> = path.iter().enumerate().filter_map(block_at).collect();
        let is_old =
            |[(_, from), (end, to)]: [(usize, BlockId); 2]| match self.program.ops[path[end]] {
                Op::Block(_) => function.graph.targets(from).contains(&to),
                _ => from == to,
            };
        let new = stops.windows(2).find(|pair| !is_old([pair[0], pair[1]]));
        Some(Detour {
            blocks: stops.iter().map(|stop| stop.1).collect(),
            new_stretch: new
                .map(|pair| (pair[0].1, pair[1].1, path[pair[0].0 + 1..pair[1].0].to_vec())),
        })
    }

    /// The ops on a shortest path from the entry to `goal` that does not pass `avoided`.
    fn path(&self, goal: BlockId, avoided: Option<BlockId>) -> Option<Vec<usize>> {
        let mut parents = IdVec::filled(None, self.graph.len());
        let mut queue = VecDeque::from([BlockId::ENTRY]);
        while let node = queue.pop_front()?
            && node != goal
        {
            for &next in self.graph.targets(node).iter().filter(|_| Some(node) != avoided) {
                if next != BlockId::ENTRY && parents[next].is_none() {
                    parents[next] = Some(node);
                    queue.push_back(next);
                }
            }
        }
        let mut path: Vec<_> =
            std::iter::successors(Some(goal), |&node| parents[node]).map(Id::index).collect();
        path.reverse();
        Some(path)
    }
}
