//! Lays out the dominator tree: row by row, with subtrees pushed together until they touch.
//!
//! Two contours merge in time proportional to the shorter, so the whole takes near-linear time.
//! A tree that would be too wide to read that way becomes an indented outline.

use super::{Index, Point, Rect, Size};
use crate::analysis::Dominators;
use crate::ir::{BlockId, IdVec};
use serde::{Deserialize, Serialize};

const GAP: i32 = 10;
/// Below a row in which no block has several children.
const CHAIN_DROP: i32 = 9;
const FORK_DROP: i32 = 16;
/// A child with more blocks than this stands below its siblings' subtrees rather than beside them.
/// Beside a long trunk, they would be pushed far out by all that hangs from it lower down.
const LONG_TRUNK: usize = 48;
/// A tree that is wider than this, in blocks of its mean width, is drawn as an outline.
const WIDEST: i32 = 14;
const INDENT: i32 = 20;
/// From a block's left side to the line down to its children.
const STEM: i32 = 9;
const ROW_GAP: i32 = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TreeLayout {
    /// Unreachable blocks have no place.
    pub blocks: IdVec<BlockId, Option<Rect>>,
    pub block_index: Index<BlockId>,
    /// Each block but the root, by the line from its parent.
    pub line_index: Index<BlockId>,
    is_outline: bool,
}

impl TreeLayout {
    pub fn new(dominators: &Dominators, widths: &IdVec<BlockId, i32>, height: i32) -> Self {
        let spread = spread(dominators, widths, height);
        let placed = || spread.values().iter().flatten().copied();
        let total: i64 = placed().map(|rect| i64::from(rect.width() + GAP)).sum();
        let mean = (total / dominators.preorder().len() as i64) as i32;
        let is_outline = Rect::around(placed()).width() > WIDEST * mean;
        let blocks = if is_outline { outline(dominators, widths, height) } else { spread };
        let boxes = dominators.preorder().iter().filter_map(|&it| Some((it, blocks[it]?)));
        let lines = boxes.clone().filter_map(|(block, rect)| {
            let above = blocks[dominators.parent(block)?]?;
            Some((block, Rect::through(&line(above, rect, is_outline))))
        });
        let (block_index, line_index) = (Index::new(boxes), Index::new(lines));
        Self { blocks, block_index, line_index, is_outline }
    }

    /// The corners of the line from a block's parent down to it. The root has none.
    pub fn line(&self, dominators: &Dominators, block: BlockId) -> Vec<Point> {
        let above = dominators.parent(block).and_then(|parent| self.blocks[parent]);
        let ends = above.zip(self.blocks[block]);
        ends.map_or(Vec::new(), |(parent, child)| line(parent, child, self.is_outline))
    }
}

type Places = IdVec<BlockId, Option<Rect>>;

/// Each block stands over its children.
fn spread(dominators: &Dominators, widths: &IdVec<BlockId, i32>, height: i32) -> Places {
    let (offsets, mut rows) = arrange(dominators, widths);
    let mut drops = Vec::new();
    for &block in dominators.preorder() {
        rows[block] += dominators.parent(block).map_or(0, |parent| rows[parent] + 1);
        drops.resize(drops.len().max(rows[block] + 1), CHAIN_DROP);
        if dominators.children(block).len() > 1 {
            drops[rows[block]] = FORK_DROP;
        }
    }
    let (mut tops, mut next_top) = (drops, 0);
    tops.iter_mut().for_each(|top| next_top += height + std::mem::replace(top, next_top));
    let mut blocks = Places::filled(None, widths.len());
    for &block in dominators.preorder() {
        let above = dominators.parent(block).and_then(|parent| blocks[parent]);
        let x = above.map_or(0, |above| above.centre().x + offsets[block]);
        let size = Size::new(widths[block], height);
        blocks[block] = Some(Rect::new(x - widths[block] / 2, tops[rows[block]], size));
    }
    blocks
}

/// Each block has a row, and stands to the right of its parent. But a child that holds most of
/// what follows comes last and straight below, so the indentation grows only logarithmically.
fn outline(dominators: &Dominators, widths: &IdVec<BlockId, i32>, height: i32) -> Places {
    let size = |block| dominators.dominated(block).len();
    let (mut blocks, mut todo, mut top) =
        (Places::filled(None, widths.len()), vec![(BlockId::ENTRY, 0)], 0);
    while let Some((block, left)) = todo.pop() {
        blocks[block] = Some(Rect::new(left, top, Size::new(widths[block], height)));
        top += height + ROW_GAP;
        let children = dominators.children(block);
        let trunk = children.iter().find(|&&child| 2 * size(child) >= size(block));
        todo.extend(trunk.map(|&trunk| (trunk, left)));
        let beside = children.iter().rev().filter(|&child| Some(child) != trunk);
        todo.extend(beside.map(|&child| (child, left + INDENT)));
    }
    blocks
}

fn line(parent: Rect, child: Rect, is_outline: bool) -> Vec<Point> {
    if is_outline {
        let (from, y) = (Point::new(parent.left + STEM, parent.bottom), child.centre().y);
        return match child.left == parent.left {
            true => vec![from, Point::new(from.x, child.top)],
            false => vec![from, Point::new(from.x, y), Point::new(child.left, y)],
        };
    }
    let from = Point::new(parent.centre().x, parent.bottom);
    let to = Point::new(child.centre().x, child.top);
    let y = from.y + FORK_DROP / 2;
    if from.x == to.x {
        vec![from, to]
    } else {
        vec![from, Point::new(from.x, y), Point::new(to.x, y), to]
    }
}

/// How far a forest extends to the left and right at each depth.
#[derive(Clone, Default)]
struct Contour {
    /// The deepest row first, and less `shift`.
    rows: Vec<[i32; 2]>,
    shift: i32,
}

impl Contour {
    /// Moves `next` up against this contour's right side, and takes it in. Gives the move.
    fn append(&mut self, mut next: Self) -> i32 {
        let shared = self.rows.iter().rev().zip(next.rows.iter().rev());
        let overlap = shared.map(|(left, right)| left[1] - right[0]).max();
        let moved = overlap.map_or(0, |overlap| overlap + self.shift - next.shift + GAP);
        next.shift += moved;
        let side = if next.rows.len() > self.rows.len() {
            std::mem::swap(self, &mut next);
            0
        } else {
            1
        };
        for (row, short) in self.rows.iter_mut().rev().zip(next.rows.iter().rev()) {
            row[side] = short[side] + next.shift - self.shift;
        }
        moved
    }
}

/// Each block's x from its parent's, and the number of rows between the two.
fn arrange(
    dominators: &Dominators,
    widths: &IdVec<BlockId, i32>,
) -> (IdVec<BlockId, i32>, IdVec<BlockId, usize>) {
    let (mut offsets, mut skipped) =
        (IdVec::filled(0, widths.len()), IdVec::filled(0, widths.len()));
    let mut contours: Vec<Contour> = Vec::new();
    for &block in dominators.preorder().iter().rev() {
        let children = dominators.children(block);
        // A block stands over the child that holds most of what follows, so that the trunk is straight.
        let size = |block| dominators.dominated(block).len();
        let trunk = children.iter().find(|&&child| 3 * size(child) > 2 * (size(block) - 1));
        let own = contours.len() - children.len();
        let with_children = children.iter().zip(contours[own..].iter().rev());
        let beside = with_children.filter(|&(child, _)| Some(child) != trunk);
        let deepest = beside.map(|(_, contour)| contour.rows.len()).max().unwrap_or(0);
        let mut contour = Contour::default();
        for (&child, mut next) in children.iter().zip(contours.drain(own..).rev()) {
            if Some(&child) == trunk && size(child) > LONG_TRUNK {
                skipped[child] = deepest;
                next.rows.resize(next.rows.len() + deepest, [-next.shift; 2]);
            }
            offsets[child] = contour.append(next);
        }
        let x = match (trunk, children) {
            (Some(&trunk), _) => offsets[trunk],
            (None, &[_, middle, _]) => offsets[middle],
            (None, &[first, .., last]) => offsets[first].midpoint(offsets[last]),
            _ => 0,
        };
        children.iter().for_each(|&child| offsets[child] -= x);
        contour.shift -= x;
        contour.rows.push([-widths[block] / 2, widths[block] / 2].map(|x| x - contour.shift));
        contours.push(contour);
    }
    (offsets, skipped)
}
