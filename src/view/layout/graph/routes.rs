//! Gives rows and tracks their y, and joins strips and hops into lines.

use super::Region;
use super::channels::{Channels, HopId};
use super::rows::{Link, LinkId, RowId, Rows};
use super::strips::{StripId, Strips, WALL_GAP};
use super::tracks::Tracks;
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Edge, Id, IdVec};
use crate::view::layout::{Point, Rect, Size};

/// Below a row, with room for the labels of a branch.
const STUB: i32 = 15;
const TRACK_SPACING: i32 = 7;
/// Above a row, with room for a corner and an arrowhead.
const APPROACH: i32 = 15;
/// A channel without tracks.
const STRAIGHT: i32 = 22;
/// How far from the middle of its side a block is met, where two lines meet it there.
const SIDE_PORT: i32 = 6;

/// How an edge is drawn.
#[derive(Clone, Copy)]
pub enum Way {
    Link(LinkId),
    Back(BlockId, LoopId),
    Spin(BlockId),
}

/// Where the parts of a row and of the channel below it begin.
#[derive(Clone, Copy, Default)]
struct Heights {
    top: i32,
    back_tracks: i32,
    /// The bottom of the row or of its last back track.
    floor: i32,
    forward_tracks: i32,
}

pub struct Plan<'a> {
    loops: &'a Loops,
    rows: &'a Rows,
    strips: &'a Strips,
    xs: &'a IdVec<StripId, i32>,
    channels: &'a Channels,
    heights: IdVec<RowId, Heights>,
    /// For each loop, how many regions end in its last row, itself and those inside it.
    closing: IdVec<LoopId, i32>,
    blocks: IdVec<BlockId, Rect>,
}

impl<'a> Plan<'a> {
    pub fn new(
        loops: &'a Loops,
        rows: &'a Rows,
        strips: &'a Strips,
        xs: &'a IdVec<StripId, i32>,
        channels: &'a Channels,
        sizes: &IdVec<BlockId, Size>,
    ) -> Self {
        let mut closing = IdVec::filled(1, loops.len());
        for (id, natural) in loops.iter() {
            if let Some(parent) = natural.parent.filter(|&p| rows.bottoms[p] == rows.bottoms[id]) {
                closing[parent] = closing[parent].max(closing[id] + 1);
            }
        }
        let heights = heights(loops, rows, channels, &closing, sizes);
        let rect = |(block, &size): (BlockId, &Size)| {
            let top = heights[RowId::new(rows.of[block] as usize)].top;
            Rect::new(xs[strips.of_block[block]] - size.width / 2, top, size)
        };
        let blocks = sizes.iter().map(rect).collect();
        Self { loops, rows, strips, xs, channels, heights, closing, blocks }
    }

    pub fn into_blocks(self) -> IdVec<BlockId, Rect> {
        self.blocks
    }

    /// Every distinct edge.
    pub fn ways(&self) -> impl Iterator<Item = (Edge, Way)> {
        let links = self.rows.links.iter().map(|(id, link)| (link.edge(), Way::Link(id)));
        let backs = self.loops.iter().flat_map(|(id, natural)| {
            let back = move |&from| (Edge { from, to: natural.header }, Way::Back(from, id));
            self.loops.latches(id).iter().map(back)
        });
        let spins = self.rows.spins.ids().filter(|&block| self.rows.spins[block]);
        links.chain(backs).chain(spins.map(|from| (Edge { from, to: from }, Way::Spin(from))))
    }

    /// Replaces the contents of `line` by a way's corners.
    pub fn trace(&self, way: Way, line: &mut Vec<Point>) {
        line.clear();
        match way {
            Way::Link(link) => self.trace_link(link, line),
            Way::Back(latch, id) => self.trace_back(latch, id, line),
            Way::Spin(block) => {
                let Rect { right, top, .. } = self.blocks[block];
                let corners = [(-8, 0), (-8, -9), (8, -9), (8, 6), (0, 6)];
                line.extend(corners.iter().rev().map(|&(x, y)| Point::new(right + x, top + y)));
            }
        }
    }

    fn trace_link(&self, link: LinkId, line: &mut Vec<Point>) {
        let Link { upper, lower, climbs } = self.rows.links[link];
        let (upper, lower) = (self.blocks[upper], self.blocks[lower]);
        let lane = self.strips.lanes[link];
        if let Some(hop) = self.channels.leaving[link] {
            line.push(Point::new(self.channels.hops[hop].top_x, upper.bottom));
            self.hop(hop, |heights| heights.forward_tracks, line);
        } else if let Some(lane) = lane {
            let turn = Point::new(self.xs[lane], upper.centre().y);
            line.extend([upper.clamp(turn), turn]);
        }
        if let Some(hop) = lane.and_then(|lane| self.channels.landing[lane]) {
            self.hop(hop, |heights| heights.forward_tracks, line);
        }
        line.extend(line.last().map(|last| Point::new(last.x, lower.top)));
        if climbs {
            line.reverse();
        }
    }

    fn trace_back(&self, latch: BlockId, id: LoopId, line: &mut Vec<Point>) {
        let (x, header) = (self.xs[self.strips.of_loop[id]], self.loops[id].header);
        // A latch that heads a loop too may be left and entered on the same side.
        let shift = |block: BlockId| {
            let is_both = self.strips.beside_climb.contains(&(block, id))
                && self.loops.headed_by(block).is_some();
            if is_both { SIDE_PORT } else { 0 }
        };
        if let Some(&hop) = self.channels.returning.get(&(latch, id)) {
            line.push(Point::new(self.channels.hops[hop].top_x, self.blocks[latch].bottom));
            self.hop(hop, |heights| heights.back_tracks, line);
        } else {
            let turn = Point::new(x, self.blocks[latch].centre().y + shift(latch));
            line.extend([self.blocks[latch].clamp(turn), turn]);
        }
        let turn = Point::new(x, self.blocks[header].centre().y - shift(header));
        line.extend([turn, self.blocks[header].clamp(turn)]);
    }

    fn hop(&self, hop: HopId, first_track: fn(Heights) -> i32, line: &mut Vec<Point>) {
        let hop = self.channels.hops[hop];
        if hop.top_x != hop.bottom_x {
            let y = first_track(self.heights[hop.row]) + hop.track as i32 * TRACK_SPACING;
            line.extend([Point::new(hop.top_x, y), Point::new(hop.bottom_x, y)]);
        }
    }

    pub fn regions(&self) -> Vec<Region> {
        let climb_x = |id: LoopId| self.xs[self.strips.of_loop[id]];
        let mut contents: IdVec<LoopId, Rect> = (self.loops.iter())
            .map(|(id, natural)| Rect::at(Point::new(climb_x(id), self.blocks[natural.header].top)))
            .collect();
        for (block, &rect) in self.blocks.iter() {
            if let Some(id) = self.loops.innermost(block) {
                contents[id] = contents[id].union(rect);
            }
        }
        let mut regions = Vec::with_capacity(self.loops.len());
        for (id, natural) in self.loops.iter() {
            let floor = self.heights[RowId::new(self.rows.bottoms[id] as usize)].floor;
            let bottom = floor + self.closing[id] * WALL_GAP;
            let rect = Rect { bottom, ..contents[id].grown(WALL_GAP, WALL_GAP) };
            if let Some(parent) = natural.parent {
                contents[parent] = contents[parent].union(rect);
            }
            let latches = self.loops.latches(id).iter().map(|&latch| self.blocks[latch]);
            let y = Rect::around(latches.chain([self.blocks[natural.header]])).centre().y;
            let climb = Point::new(climb_x(id), y);
            regions.push(Region { header: natural.header, rect, depth: natural.depth, climb });
        }
        regions
    }
}

fn heights(
    loops: &Loops,
    rows: &Rows,
    channels: &Channels,
    closing: &IdVec<LoopId, i32>,
    sizes: &IdVec<BlockId, Size>,
) -> IdVec<RowId, Heights> {
    let (mut tallest, mut closed) = (vec![0; rows.count], vec![0; rows.count]);
    let mut opens = vec![false; rows.count + 1];
    for (block, &row) in rows.of.iter() {
        tallest[row as usize] = sizes[block].height.max(tallest[row as usize]);
        opens[row as usize] |= loops.headed_by(block).is_some();
    }
    for (id, &row) in rows.bottoms.iter() {
        closed[row as usize] = closing[id].max(closed[row as usize]);
    }
    let mut next_top = 0;
    let row_heights = |(row, tracks): (RowId, &Tracks)| {
        let (top, row) = (next_top, row.index());
        let bottom = top + tallest[row];
        let after = |first: i32, count: u32| first + (count as i32 - 1) * TRACK_SPACING;
        let floor = if tracks.back > 0 { after(bottom + STUB, tracks.back) } else { bottom };
        let walls = floor + closed[row] * WALL_GAP;
        let forward_tracks = (bottom + STUB).max(walls + WALL_GAP);
        next_top = match tracks.forward {
            0 => (bottom + STRAIGHT).max(walls + APPROACH),
            count => after(forward_tracks, count) + APPROACH,
        } + if opens[row + 1] { 4 } else { 0 };
        Heights { top, back_tracks: bottom + STUB, floor, forward_tracks }
    };
    channels.tracks.iter().map(row_heights).collect()
}
