//! A function's new control flow: its own blocks, and as few empty ones as will make it valid.
//!
//! Only the nesting of lean's program is kept. Each `if`, `switch` and loop of it gives empty nodes
//! for its header, its arms and its merge (`skeleton`). Each edge of the input then takes a *route*
//! through those nodes, and skips what a `break` or a `continue` can skip (`routes`). Last, each
//! empty node goes that the rules of structured control flow do not need (`tidy`).
//!
//! A route is a list of [`Hop`]s. All routes to one block that meet go on together, so they form a
//! tree. A test needs no selector, only a truth value for each route that passes it.

mod routes;
mod skeleton;
mod tidy;

use crate::ir::{BlockId, Diagnostic, Graph, IdVec, Lists, id};
use crate::program::Program;
use crate::verify::structured::Merges;

id!(
    /// A [`Hop`].
    HopId
);

/// A block of the new graph. A plain [`BlockId`] is one of the input.
pub(super) type Node = BlockId;

/// Control at one node, on its way to one block of the input.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub node: Node,
    pub target: BlockId,
    /// None once it has arrived.
    pub next: Option<HopId>,
}

/// What a node's merge instruction stands for.
#[derive(Clone, Copy, Default)]
pub(super) struct Heading {
    /// Whether it ends in an `OpSwitch`. With one successor, that is only there to be left early.
    pub is_switch: bool,
    /// The block of the input whose branch it takes, or whose loop it starts.
    pub author: Option<BlockId>,
}

pub(super) struct Flow {
    /// In the order of the output. Successors are distinct, and sorted.
    pub graph: Graph,
    pub merges: Merges,
    pub headings: IdVec<Node, Heading>,
    /// The block that each node is, unless it is a new one.
    pub origins: IdVec<Node, Option<BlockId>>,
    pub hops: IdVec<HopId, Hop>,
    /// The hop that ends the routes to each reachable block.
    pub arrivals: IdVec<BlockId, Option<HopId>>,
    /// The hops that go on from each node.
    pub leaving: Lists<Node, HopId>,
    /// The hops that lead to each.
    pub feeders: Lists<HopId, HopId>,
}

impl Flow {
    /// `program` is the lowered program of `input`.
    pub fn new(input: &Graph, program: &Program) -> Result<Self, Diagnostic> {
        let mut skeleton = skeleton::Skeleton::new(input, program);
        let mut routes = routes::Routes::find(input, &skeleton)?;
        // A loop that runs once may lose its last `break` to the loop around it.
        routes.thread(&skeleton.jumps(false));
        skeleton.drop_unused_wraps(routes.edges());
        routes.thread(&skeleton.jumps(true));
        Ok(tidy::tidy(skeleton, routes))
    }

    /// The node of a block, if that can be reached.
    pub fn node_of(&self, block: BlockId) -> Option<Node> {
        Some(self.hops[self.arrivals[block]?].node)
    }

    /// The node that a hop which has not arrived goes to.
    pub fn after(&self, hop: HopId) -> Node {
        self.hops[self.hops[hop].next.expect("it has not arrived")].node
    }
}
