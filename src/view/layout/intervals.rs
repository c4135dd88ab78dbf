//! Lays out the block order as a column, with intervals as bars on its left and edges on its right.
//!
//! An interval's bar stands outside those of the intervals it holds, and so do its edges.

use super::{Index, Point, Rect, Size};
use crate::ir::{BlockId, Edge, IdVec};
use crate::program::Label;
use crate::strategy::{Chart, Interval, Structure};
use serde::{Deserialize, Serialize};

const ROW: i32 = 27;
const BLOCK_HEIGHT: i32 = 22;
const DIGIT: i32 = 7;
const LANE: i32 = 7;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IntervalsLayout {
    block_width: i32,
    /// The room for positions, between the bars and the blocks.
    gutter: i32,
    bar_spacing: i32,
    /// How deep the intervals inside each one nest.
    heights: IdVec<Label, i32>,
    /// The lane of each interval's back edge, and that of its forward edges.
    lanes: IdVec<Label, [i32; 2]>,
    pub bounds: Rect,
    pub block_index: Index<BlockId>,
    pub bar_index: Index<Label>,
    /// The edges that need an interval, with that interval.
    pub edge_index: Index<(Edge, Label)>,
}

impl IntervalsLayout {
    pub fn new(structure: &Structure, chart: &Chart, block_width: i32) -> Self {
        let Chart { order, intervals } = chart;
        let digits = |count: usize| count.saturating_sub(1).max(1).ilog10() as i32 + 1;
        let edges = edges(structure, chart);
        let (heights, lanes) = nest(chart, &edges);
        let mut layout = Self {
            block_width,
            gutter: DIGIT * digits(order.blocks().len()) + 10,
            bar_spacing: DIGIT * digits(intervals.len()) + 22,
            heights,
            lanes,
            bounds: Rect::default(),
            block_index: Index::new([].into_iter()),
            bar_index: Index::new([].into_iter()),
            edge_index: Index::new([].into_iter()),
        };
        let blocks = order.blocks().iter().zip(0..);
        layout.block_index = Index::new(blocks.map(|(&block, at)| (block, layout.block(at))));
        layout.bar_index = Index::new(intervals.iter().map(|(id, &all)| (id, layout.bar(id, all))));
        let edge_box = |(edge, id)| ((edge, id), Rect::through(&layout.arc(chart, edge, id)));
        layout.edge_index = Index::new(edges.into_iter().map(edge_box));
        let gutter = Rect::at(Point::new(-layout.gutter, 0));
        let all =
            [layout.block_index.bounds(), layout.bar_index.bounds(), layout.edge_index.bounds()];
        layout.bounds = Rect::around(all.into_iter().flatten().chain([gutter, layout.waiting(0)]));
        layout
    }

    pub fn block(&self, position: u32) -> Rect {
        Rect::new(0, position as i32 * ROW, Size::new(self.block_width, BLOCK_HEIGHT))
    }

    /// The place of a block that waits beside a position.
    pub fn waiting(&self, position: u32) -> Rect {
        Rect::new(self.block_width + 18, position as i32 * ROW, self.block(0).size())
    }

    /// The box of an interval's bar and label, given as far as it has grown.
    pub fn bar(&self, id: Label, interval: Interval) -> Rect {
        let right = -self.gutter - self.heights[id] * self.bar_spacing;
        let (top, bottom) = (self.block(interval.begin).top, self.block(interval.end - 1).bottom);
        Rect { left: right - self.bar_spacing + 3, top, right, bottom }
    }

    /// The corners of an edge that breaks out of an interval or continues it.
    pub fn arc(&self, chart: &Chart, edge: Edge, id: Label) -> [Point; 4] {
        let [from, to] = [edge.from, edge.to].map(|block| chart.order.position(block));
        let x = self.block_width + 12 + self.lanes[id][usize::from(to > from)] * LANE;
        let (start, end) = (self.block(from).centre().y + 4, self.block(to).centre().y - 4);
        [(self.block_width, start), (x, start), (x, end), (self.block_width, end)]
            .map(|(x, y)| Point::new(x, y))
    }
}

/// The interval that an edge of the prepared graph needs, if it does not just fall through.
pub fn needed_by(structure: &Structure, chart: &Chart, edge: Edge) -> Option<Label> {
    let (Structure { prepared, loops, .. }, Chart { order, intervals }) = (structure, chart);
    if !loops.reaches(edge.from) || !prepared.graph.targets(edge.from).contains(&edge.to) {
        return None;
    }
    let [from, to] = [edge.from, edge.to].map(|block| order.position(block));
    if to <= from {
        loops.headed_by(edge.to).and_then(|natural| structure.label_of(natural))
    } else {
        intervals.ending_at(to).filter(|&id| to > from + 1 && intervals[id].begin <= from)
    }
}

fn edges(structure: &Structure, chart: &Chart) -> Vec<(Edge, Label)> {
    let edges = structure.prepared.graph.edges();
    let mut edges: Vec<_> =
        edges.filter_map(|edge| Some((edge, needed_by(structure, chart, edge)?))).collect();
    edges.dedup();
    edges
}

/// Each interval's height, and its lanes for back edges and for forward ones.
fn nest(
    Chart { order, intervals }: &Chart,
    edges: &[(Edge, Label)],
) -> (IdVec<Label, i32>, IdVec<Label, [i32; 2]>) {
    let mut uses = IdVec::filled([0; 2], intervals.len());
    for &(edge, id) in edges {
        uses[id][usize::from(order.position(edge.to) > order.position(edge.from))] = 1;
    }
    let mut heights = IdVec::filled(0, intervals.len());
    let mut lanes = IdVec::filled([0; 2], intervals.len());
    let mut outermost: Vec<Label> = Vec::new();
    for (id, interval) in intervals.iter().rev() {
        let mut inside = 0;
        while let Some(inner) = outermost.pop_if(|inner| intervals[*inner].begin < interval.end) {
            heights[id] = heights[id].max(heights[inner] + 1);
            inside = inside.max(lanes[inner][1]);
        }
        let [back, forward] = uses[id];
        lanes[id] = [inside + back, inside + back + forward];
        outermost.push(id);
    }
    (heights, lanes)
}
