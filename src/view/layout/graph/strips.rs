//! Everything that stands upright, in one left-to-right order that holds in every row.
//!
//! A long edge is a single strip, however many rows it passes, and neighbouring edges to one block
//! share theirs. One sweep down the rows finds which strips ever stand side by side.

use super::forks::Branch;
use super::rows::{LinkId, RowId, Rows};
use super::strip_set::StripSet;
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Exit, Graph, Id, IdVec, Lists, id};
use crate::view::layout::Size;
use foldhash::HashSet;
use std::iter::successors;

/// Between a loop's wall and what stands inside or outside it.
pub const WALL_GAP: i32 = 9;
const LANE_GAP: i32 = 11;
/// Beside a block, with room for an arrowhead or a label.
const BLOCK_GAP: i32 = 18;

id!(
    /// Lower ids stand further left.
    StripId
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Block(BlockId),
    Lane(LinkId),
    Climb(LoopId),
    Wall,
}

#[derive(Clone, Copy)]
pub struct Strip {
    pub kind: Kind,
    pub top: u32,
    pub bottom: u32,
    pub half_width: i32,
    /// The block that it hangs from, and so should stay near.
    pub source: Option<BlockId>,
}

pub struct Strips {
    pub all: IdVec<StripId, Strip>,
    pub of_block: IdVec<BlockId, StripId>,
    pub of_loop: IdVec<LoopId, StripId>,
    /// The lane of each long link, which may be another link's.
    pub lanes: IdVec<LinkId, Option<StripId>>,
    /// The links that leave their block by its side rather than its bottom.
    pub sideways: IdVec<LinkId, bool>,
    /// The latches that stand next to the climb of a loop, and so reach it by their side.
    pub beside_climb: HashSet<(BlockId, LoopId)>,
    /// Pairs that stand side by side, the left one first.
    pub neighbours: Vec<(StripId, StripId)>,
    /// For each strip's top and bottom, the nearest strip on its left that runs on past that end.
    pub bays: IdVec<StripId, [Option<StripId>; 2]>,
}

/// What is left to do on the walk that numbers the strips.
enum Task {
    Visit(BlockId),
    Put(Strip),
}

impl Strips {
    pub fn arrange(
        graph: &Graph,
        loops: &Loops,
        rows: &Rows,
        branches: &Lists<BlockId, Branch>,
        sizes: &IdVec<BlockId, Size>,
    ) -> Self {
        let mut strips = Self {
            all: IdVec::with_capacity(2 * graph.len()),
            of_block: IdVec::filled(StripId::new(0), graph.len()),
            of_loop: IdVec::filled(StripId::new(0), loops.len()),
            lanes: IdVec::filled(None, rows.links.len()),
            sideways: IdVec::filled(false, rows.links.len()),
            beside_climb: HashSet::default(),
            neighbours: Vec::with_capacity(2 * graph.len()),
            bays: IdVec::default(),
        };
        let mut todo: Vec<Task> = rows.roots().rev().map(Task::Visit).collect();
        while let Some(task) = todo.pop() {
            match task {
                Task::Put(strip) => strips.put(strip),
                Task::Visit(block) => {
                    if let Some(link) = side_exit(graph, rows, block, &branches[block]) {
                        strips.sideways[link] = true;
                    }
                    let start = todo.len();
                    strips.visit(loops, rows, block, &branches[block], sizes[block], &mut todo);
                    todo[start..].reverse();
                }
            }
        }
        strips.sweep(loops, rows);
        strips
    }

    fn put(&mut self, strip: Strip) {
        let id = self.all.push(strip);
        match strip.kind {
            Kind::Block(block) => self.of_block[block] = id,
            Kind::Lane(link) => self.lanes[link] = Some(id),
            Kind::Climb(natural) => self.of_loop[natural] = id,
            Kind::Wall => {}
        }
    }

    /// Lists a block and all that hangs from it, from left to right.
    fn visit(
        &self,
        loops: &Loops,
        rows: &Rows,
        block: BlockId,
        branches: &[Branch],
        size: Size,
        tasks: &mut Vec<Task>,
    ) {
        let row = rows.of[block];
        let line = |kind, top, bottom| {
            Task::Put(Strip { kind, top, bottom, half_width: 0, source: Some(block) })
        };
        let wall = || loops.headed_by(block).map(|id| line(Kind::Wall, row, rows.bottoms[id]));
        let source = rows.stems[block].map(|link| rows.links[link].upper);
        let half_width = size.width / 2;
        let mut own =
            Some(Strip { kind: Kind::Block(block), top: row, bottom: row, half_width, source });
        tasks.extend(wall());
        for (index, &branch) in branches.iter().enumerate() {
            let is_beside = !matches!(branch, Branch::Link(link) if !self.sideways[link]);
            if index > 0 || !is_beside {
                tasks.extend(own.take().map(Task::Put));
            }
            match branch {
                Branch::Climb(id) => {
                    let bottom = loops.latches(id).iter().map(|&latch| rows.of[latch]).max();
                    tasks.push(line(Kind::Climb(id), row, bottom.unwrap_or(row)));
                }
                Branch::Link(link) => {
                    let lower = rows.links[link].lower;
                    if rows.is_long(link) {
                        let top = row + u32::from(!is_beside);
                        tasks.push(line(Kind::Lane(link), top, rows.of[lower] - 1));
                    }
                    tasks.extend(rows.is_stem(link).then_some(Task::Visit(lower)));
                }
            }
        }
        tasks.extend(own.map(Task::Put).into_iter().chain(wall()));
    }

    fn sweep(&mut self, loops: &Loops, rows: &Rows) {
        let by_row = |row: fn(Strip) -> u32| {
            let ids = StripId::all(self.all.len());
            Lists::grouped(rows.count, ids.map(|id| (RowId::new(row(self.all[id]) as usize), id)))
        };
        let (starting, ending) = (by_row(|strip| strip.top), by_row(|strip| strip.bottom));
        let latched: HashSet<_> = LoopId::all(loops.len())
            .flat_map(|id| loops.latches(id).iter().map(move |&latch| (latch, id)))
            .collect();
        self.bays = IdVec::filled([None; 2], self.all.len());
        let mut open = StripSet::new(self.all.len());
        for row in RowId::all(rows.count) {
            starting[row].iter().for_each(|&id| self.bays[id][0] = open.left_of(id));
            starting[row].iter().for_each(|&id| open.set(id, true));
            self.bundle(rows, &starting[row], &mut open);
            for &id in starting[row].iter().filter(|&&id| open.contains(id)) {
                let is_old = |&other: &StripId| self.all[other].top < self.all[id].top;
                self.neighbours.extend(open.left_of(id).map(|left| (left, id)));
                let right = open.right_of(id).filter(is_old);
                self.neighbours.extend(right.map(|right| (id, right)));
                let Kind::Block(block) = self.all[id].kind else { continue };
                for other in self.beside(id, &open) {
                    if let Kind::Climb(natural) = self.all[other].kind {
                        self.beside_climb.extend(latched.get(&(block, natural)));
                    }
                }
            }
            ending[row].iter().for_each(|&id| open.set(id, false));
            ending[row].iter().for_each(|&id| self.bays[id][1] = open.left_of(id));
        }
    }

    /// Lets each new lane join a neighbour that leads to the same block.
    fn bundle(&mut self, rows: &Rows, new: &[StripId], open: &mut StripSet) {
        let target = |strip: Strip| match strip.kind {
            Kind::Lane(link) if !rows.links[link].climbs => Some((link, rows.links[link].lower)),
            _ => None,
        };
        let mut joins = Vec::new();
        for &id in new {
            let Some((link, lower)) = target(self.all[id]) else { continue };
            let partner = self.beside(id, open).find_map(|other| {
                target(self.all[other]).filter(|&(_, other_lower)| other_lower == lower)
            });
            if let Some((partner, _)) = partner {
                open.set(id, false);
                joins.push((link, partner));
            }
        }
        joins.into_iter().rev().for_each(|(link, partner)| self.lanes[link] = self.lanes[partner]);
    }

    /// A strip's two neighbours, looking through a few walls.
    fn beside(&self, id: StripId, open: &StripSet) -> impl Iterator<Item = StripId> + use<> {
        let is_solid = |&other: &StripId| self.all[other].kind != Kind::Wall;
        let look = |next: fn(&StripSet, StripId) -> Option<StripId>| {
            successors(next(open, id), |&id| next(open, id)).take(8).find(is_solid)
        };
        look(StripSet::left_of).into_iter().chain(look(StripSet::right_of))
    }

    /// The least distance between the middles of two neighbours.
    pub fn spacing(&self, left: StripId, right: StripId) -> i32 {
        let (left, right) = (self.all[left], self.all[right]);
        let gap = match (left.kind, right.kind) {
            (Kind::Wall, _) | (_, Kind::Wall) => WALL_GAP + 3,
            (Kind::Block(_), _) | (_, Kind::Block(_)) => BLOCK_GAP,
            _ => LANE_GAP,
        };
        left.half_width + gap + right.half_width
    }
}

/// The longer link of a two-way branch, if nothing stands between it and the block's side.
fn side_exit(graph: &Graph, rows: &Rows, block: BlockId, branches: &[Branch]) -> Option<LinkId> {
    let [a, b] = rows.below[block] else { return None };
    let link = std::cmp::max_by_key(a, b, |&link| rows.of[rows.links[link].lower]);
    let is_outermost = [branches.first(), branches.last()].contains(&Some(&Branch::Link(link)));
    let is_plain = graph.exit(block) == Exit::Branch && !rows.links[link].climbs;
    (is_plain && is_outermost && rows.is_long(link) && !rows.spins[block]).then_some(link)
}
