//! A lowered program as a graph again, which is how a validator or a driver sees it.
//!
//! It knows nothing of selectors' values, so it has paths that no run takes.

use super::Undominated;
use crate::ir::{BlockId, Exit, Function, Graph, Id, IdVec, Lists};
use crate::program::{ControlFlow, Program};
use std::collections::VecDeque;

pub struct Flat<'a> {
    program: &'a Program,
    /// One node per op, and one for the end.
    pub(super) graph: Graph,
    /// The nodes that run each input block. A block with copies has several.
    nodes: Lists<BlockId, BlockId>,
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
        let (ops, flow) = (&program.ops, ControlFlow::new(program));
        let mut graph = Graph::with_capacity(ops.len() + 1, 2 * ops.len());
        for at in 0..ops.len() {
            let targets = flow.successors(at).map(BlockId::new);
            graph.push(Exit::with_targets(targets.clone().count()), targets);
        }
        graph.push(Exit::Return, []);
        let runs =
            ops.iter().enumerate().filter_map(|(at, op)| Some((op.runs()?, BlockId::new(at))));
        Self { program, graph, nodes: Lists::grouped(function.graph.len(), runs) }
    }

    /// The node that runs a block, unless none or several do.
    pub(super) fn only_node(&self, block: BlockId) -> Option<BlockId> {
        if let [node] = self.nodes[block] { Some(node) } else { None }
    }

    /// The shortest one, if there is one and the definition is not in a block with copies.
    pub fn detour(&self, function: &Function, found: Undominated) -> Option<Detour> {
        let home = &self.nodes[function.values.definitions[found.value].block];
        let goal = Some(BlockId::new(found.op as usize)).filter(|_| home.len() < 2)?;
        let path = self.path(goal, home.first().copied())?;
        let block_at = |(index, &op): (usize, &usize)| {
            let user = (index + 1 == path.len()).then_some(found.user.block());
            Some((index, self.program.ops[op].runs().or(user)?))
        };
        let stops: Vec<_> = path.iter().enumerate().filter_map(block_at).collect();
        let is_old = |[(_, from), (end, to)]: [(usize, BlockId); 2]| match self.program.ops
            [path[end]]
            .runs()
        {
            Some(_) => function.graph.targets(from).contains(&to),
            None => from == to,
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
