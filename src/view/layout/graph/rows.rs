//! Gives each block the highest row that is below its sources, and below the loops that they leave.

use super::stems;
use crate::analysis::{DepthFirst, LoopId, Loops};
use crate::ir::{BlockId, Edge, Graph, Id, IdVec, Lists, id};

id!(LinkId);
id!(RowId);

/// An edge other than a back edge, seen from top to bottom.
#[derive(Clone, Copy)]
pub struct Link {
    pub upper: BlockId,
    pub lower: BlockId,
    /// The edge runs upwards, which only happens in irreducible or unreachable code.
    pub climbs: bool,
}

impl Link {
    pub fn edge(self) -> Edge {
        let Self { upper, lower, climbs } = self;
        if climbs { Edge { from: lower, to: upper } } else { Edge { from: upper, to: lower } }
    }
}

pub struct Rows {
    pub of: IdVec<BlockId, u32>,
    pub count: usize,
    /// The last row of each loop.
    pub bottoms: IdVec<LoopId, u32>,
    /// Each block's place in an order where links lead forwards and a loop's blocks are together.
    pub places: IdVec<BlockId, u32>,
    pub links: IdVec<LinkId, Link>,
    pub above: Lists<BlockId, LinkId>,
    pub below: Lists<BlockId, LinkId>,
    /// The link that a block hangs from. These form a forest, in which a loop hangs from its header.
    pub stems: IdVec<BlockId, Option<LinkId>>,
    /// Unreachable blocks that jump to themselves, and so have neither a link nor a loop for it.
    pub spins: IdVec<BlockId, bool>,
}

impl Rows {
    pub fn assign(graph: &Graph, loops: &Loops) -> Self {
        let order = order(graph, loops);
        let mut places = IdVec::filled(0, graph.len());
        order.iter().zip(0..).for_each(|(&block, place)| places[block] = place);
        let successors = graph.successors();
        let mut links = IdVec::with_capacity(graph.target_count());
        let mut spins = IdVec::filled(false, graph.len());
        for from in graph.blocks() {
            for &to in successors[from].iter().filter(|&&to| !loops.is_back_edge(Edge { from, to }))
            {
                if from == to {
                    spins[from] = true;
                    continue;
                }
                let climbs = places[to] < places[from];
                let (upper, lower) = if climbs { (to, from) } else { (from, to) };
                links.push(Link { upper, lower, climbs });
            }
        }
        let ids = LinkId::all(links.len());
        let mut rows = Self {
            of: IdVec::filled(0, graph.len()),
            count: 0,
            bottoms: IdVec::filled(0, loops.len()),
            above: Lists::grouped(graph.len(), ids.clone().map(|id| (links[id].lower, id))),
            below: Lists::grouped(graph.len(), ids.map(|id| (links[id].upper, id))),
            stems: IdVec::default(),
            places,
            links,
            spins,
        };
        rows.descend(loops, &order);
        rows.stems = stems::pick(loops, &rows, &order);
        rows
    }

    fn descend(&mut self, loops: &Loops, order: &[BlockId]) {
        let mut shortcuts: IdVec<LoopId, LoopId> = LoopId::all(loops.len()).collect();
        for (place, &block) in order.iter().enumerate() {
            let mut row = 0;
            for &link in &self.above[block] {
                let upper = self.links[link].upper;
                let left = loops.innermost(upper).filter(|&id| !loops.holds(id, block));
                let bottom =
                    left.map(|id| self.bottoms[outermost_left(loops, &mut shortcuts, id, block)]);
                row = row.max(bottom.unwrap_or(self.of[upper]) + 1);
            }
            self.of[block] = row;
            self.count = self.count.max(row as usize + 1);
            let Some(mut id) = loops.innermost(block) else { continue };
            self.bottoms[id] = self.bottoms[id].max(row);
            let finishes = |id| order.get(place + 1).is_none_or(|&next| !loops.holds(id, next));
            while let Some(parent) = loops[id].parent.filter(|_| finishes(id)) {
                self.bottoms[parent] = self.bottoms[parent].max(self.bottoms[id]);
                id = parent;
            }
        }
    }

    /// Whether a link passes a row without stopping.
    pub fn is_long(&self, link: LinkId) -> bool {
        let Link { upper, lower, .. } = self.links[link];
        self.of[lower] > self.of[upper] + 1
    }

    pub fn is_stem(&self, link: LinkId) -> bool {
        self.stems[self.links[link].lower] == Some(link)
    }

    /// The blocks that hang from nothing, the entry first.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.stems.iter().filter(|(_, stem)| stem.is_none()).map(|(block, _)| block)
    }
}

/// The outermost loop around `inner` that does not hold `block`.
///
/// Blocks come in order, so a loop once left stays left, and `shortcuts` can remember the climb.
fn outermost_left(
    loops: &Loops,
    shortcuts: &mut IdVec<LoopId, LoopId>,
    mut inner: LoopId,
    block: BlockId,
) -> LoopId {
    while let Some(parent) = loops[shortcuts[inner]].parent.filter(|&id| !loops.holds(id, block)) {
        shortcuts[inner] = shortcuts[parent];
        inner = shortcuts[parent];
    }
    shortcuts[inner]
}

/// Reverse postorder, with each loop's blocks moved up to its header.
fn order(graph: &Graph, loops: &Loops) -> Vec<BlockId> {
    let walk = DepthFirst::walk(graph);
    let (mut postorder, mut path) = (Vec::with_capacity(graph.len()), Vec::new());
    for &block in walk.preorder() {
        while let Some(done) = path.pop_if(|top| Some(*top) != walk.parent(block)) {
            postorder.push(done);
        }
        path.push(block);
    }
    postorder.extend(path.iter().rev());
    let inside = postorder.iter().filter_map(|&block| Some((loops.around(block)?, block)));
    let members = Lists::grouped(loops.len(), inside);
    let mut todo = postorder;
    todo.retain(|&block| loops.around(block).is_none());
    let mut order = Vec::with_capacity(graph.len());
    while let Some(block) = todo.pop() {
        order.push(block);
        todo.extend(loops.headed_by(block).map_or(&[][..], |id| &members[id]));
    }
    // Unreachable blocks stand above their targets, unless that would move the entry from the top.
    let dead = graph.blocks().filter(|&block| !loops.reaches(block));
    let meets_entry = dead.clone().any(|block| graph.targets(block).contains(&BlockId::ENTRY));
    let start = if meets_entry { order.len() } else { 0 };
    order.splice(start..start, dead);
    order
}
