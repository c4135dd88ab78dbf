//! Lays out any control-flow graph so that it reads like code, in near-linear time.
//!
//! 1. [`rows`] gives each block a row, and [`stems`] picks a spanning tree.
//! 2. [`sides`] decides which way each branch goes, so that few edges cross.
//! 3. [`strips`] lists what stands upright (blocks, long edges, loop walls) from left to right.
//! 4. [`columns`] lines strips up and gives each its x.
//! 5. [`channels`] plans the level runs between rows, and [`tracks`] stacks them.
//! 6. [`routes`] joins it all up.

mod channels;
mod columns;
mod forks;
mod max_cut;
mod parity;
mod range_sums;
mod routes;
mod rows;
mod sides;
mod stems;
mod strip_set;
mod strips;
mod ties;
mod tracks;

use super::{Index, Point, Rect, Size};
use crate::analysis::Loops;
use crate::ir::{BlockId, Diagnostic, Edge, Graph, IdVec, Lists, id};
use serde::{Deserialize, Serialize};

id!(RouteId);

/// A drawing takes up to 4 kB of memory for each edge.
const MAX_EDGES: usize = 500_000;

/// The line drawn for an edge.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Route {
    pub edge: Edge,
    id: RouteId,
}

/// The area that holds a loop's blocks and no others.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Region {
    pub header: BlockId,
    pub rect: Rect,
    /// The number of regions around this one.
    pub depth: u32,
    /// The middle of the line that its back edges climb.
    pub climb: Point,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphLayout {
    pub blocks: IdVec<BlockId, Rect>,
    /// One per distinct edge, sorted by edge.
    routes: Vec<Route>,
    points: Lists<RouteId, Point>,
    /// Sorted by header.
    regions: Vec<Region>,
    pub block_index: Index<BlockId>,
    pub route_index: Index<Route>,
    pub region_index: Index<Region>,
}

impl GraphLayout {
    /// Refuses a graph that is too large to draw.
    pub fn check(graph: &Graph) -> Result<(), Diagnostic> {
        if graph.target_count() <= MAX_EDGES {
            return Ok(());
        }
        let message = "this function has more than 500,000 edges, which is the limit for a drawing";
        Err(Diagnostic::new(message, "write it as text instead"))
    }

    /// Widths must be even, so that a block has a middle.
    pub fn new(graph: &Graph, sizes: &IdVec<BlockId, Size>) -> Self {
        let loops = Loops::find(graph);
        let rows = rows::Rows::assign(graph, &loops);
        let weights = sides::Weights::of(graph);
        let branches = sides::choose(&loops, &rows, &weights);
        let strips = strips::Strips::arrange(graph, &loops, &rows, &branches, sizes);
        let xs = columns::place(&loops, &rows, &strips, &weights);
        let channels = channels::Channels::plan(graph, &loops, &rows, &strips, &xs);
        let plan = routes::Plan::new(&loops, &rows, &strips, &xs, &channels, sizes);

        let mut ways: Vec<_> = plan.ways().collect();
        ways.sort_by_key(|&(edge, _)| edge);
        let (mut points, mut line) = (Lists::default(), Vec::new());
        let route = |(edge, way)| {
            plan.trace(way, &mut line);
            Route { edge, id: points.push(line.iter().copied()) }
        };
        let routes: Vec<Route> = ways.into_iter().map(route).collect();
        let mut regions = plan.regions();
        regions.sort_by_key(|region| region.header);
        let blocks = plan.into_blocks();
        let route_box = |&route: &Route| (route, Rect::through(&points[route.id]));
        Self {
            block_index: Index::new(blocks.iter().map(|(block, &rect)| (block, rect))),
            route_index: Index::new(routes.iter().map(route_box)),
            region_index: Index::new(regions.iter().map(|&region| (region, region.rect))),
            blocks,
            routes,
            points,
            regions,
        }
    }

    pub fn bounds(&self) -> Rect {
        let all =
            [self.block_index.bounds(), self.route_index.bounds(), self.region_index.bounds()];
        Rect::around(all.into_iter().flatten())
    }

    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    pub fn route(&self, edge: Edge) -> Option<Route> {
        let found = self.routes.binary_search_by_key(&edge, |route| route.edge);
        found.ok().map(|index| self.routes[index])
    }

    pub fn routes_from(&self, block: BlockId) -> &[Route] {
        let rest = &self.routes[self.routes.partition_point(|route| route.edge.from < block)..];
        &rest[..rest.iter().take_while(|route| route.edge.from == block).count()]
    }

    /// A route's corners, from the source's border to the target's.
    pub fn points(&self, route: Route) -> &[Point] {
        &self.points[route.id]
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn region(&self, header: BlockId) -> Option<Region> {
        let found = self.regions.binary_search_by_key(&header, |region| region.header);
        found.ok().map(|index| self.regions[index])
    }
}
