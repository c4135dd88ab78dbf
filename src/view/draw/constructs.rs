//! Draws the constructs that a SPIR-V function declares, over its graph.
//!
//! The layout follows the branches and knows nothing of merges, which may be wrong. So a construct
//! is one box if that holds no other block, and is otherwise cut into boxes that hold none.

use super::figure::{Figure, Kind};
use super::lettering::short_name;
use super::pen::Pen;
use super::{Emphasis, GraphDiagram, Scene};
use crate::ir::{BlockId, Edge, IdVec};
use crate::story::Story;
use crate::trace::Subject;
use crate::verify::structured::{ConstructId, ConstructKind, Constructs};
use crate::view::layout::{GraphLayout, Index, Point, Rect};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Constructs inside more than so many are not drawn, since none could be told from the next.
const MOST_AROUND: usize = 12;
/// The most blocks that are looked at, over all the boxes that are tried.
const BUDGET: usize = 500_000;
/// The room between a box and its blocks, by the levels of constructs that it holds.
const PADDINGS: [i32; 3] = [4, 7, 10];
/// How far to the right of the blocks a continue edge and a merge edge run.
const REACHES: [i32; 2] = [12, 18];

/// What a function declares, as far as the drawing needs it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Declared {
    /// A few words for each header, merge block and continue target.
    roles: BTreeMap<BlockId, Vec<String>>,
    constructs: IdVec<ConstructId, (ConstructKind, Option<ConstructId>)>,
    /// The innermost construct of each block that is not too deep to draw.
    homes: IdVec<BlockId, Option<ConstructId>>,
}

/// A box of a construct.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    kind: ConstructKind,
    rect: Rect,
}

impl Declared {
    pub fn of(story: &Story) -> Self {
        let (function, prepared) = (&story.function, &story.structure.prepared);
        if !function.needs_structure {
            return Self::default();
        }
        let (all, mut declared) = (Constructs::of(function), Self::default());
        // For each construct, the innermost that is drawn of it and those around it, and its level.
        let mut drawn = IdVec::<ConstructId, (ConstructId, usize)>::default();
        for (id, construct) in all.iter() {
            declared.constructs.push((construct.kind, construct.parent));
            drawn.push(match construct.parent.map(|parent| drawn[parent]) {
                Some(deepest @ (_, MOST_AROUND)) => deepest,
                outer => (id, outer.map_or(0, |(_, level)| level + 1)),
            });
        }
        let home = |block| Some(drawn[all.innermost(prepared.original(block)?)?].0);
        declared.homes = prepared.graph.blocks().map(home).collect();
        let mut add = |block, role| declared.roles.entry(block).or_default().push(role);
        for (header, block) in function.blocks.iter() {
            let name = short_name(function.block_name(header));
            block.merge_target.inspect(|&merge| add(merge, format!("merge of {name}")));
            block.continue_target.inspect(|&next| add(next, format!("continue of {name}")));
        }
        for (_, construct) in all.iter() {
            if !matches!(construct.kind, ConstructKind::Case | ConstructKind::Continue) {
                add(construct.header, construct.kind.name().into());
            }
        }
        // A block may be named by any number of headers, though validly by one.
        declared.roles.values_mut().for_each(|roles| roles.truncate(3));
        declared
    }

    pub fn roles(&self, block: BlockId) -> &[String] {
        self.roles.get(&block).map_or(&[], Vec::as_slice)
    }

    /// `head` gives the block that a node of the layout starts with.
    pub fn pieces(&self, layout: &GraphLayout, head: impl Fn(BlockId) -> BlockId) -> Index<Piece> {
        let mut members =
            IdVec::<ConstructId, Vec<BlockId>>::filled(Vec::new(), self.constructs.len());
        let mut heights = IdVec::<ConstructId, usize>::filled(0, self.constructs.len());
        for node in layout.blocks.ids() {
            let home = self.homes.get(head(node)).copied().flatten();
            for (height, id) in std::iter::successors(home, |&id| self.constructs[id].1).enumerate()
            {
                members[id].push(node);
                heights[id] = heights[id].max(height);
            }
        }
        let (mut pieces, mut budget) = (Vec::new(), BUDGET);
        for (id, &(kind, _)) in self.constructs.iter() {
            let padding = PADDINGS[heights[id].min(PADDINGS.len() - 1)];
            let boxes = boxes(layout, &members[id], &mut budget).into_iter();
            pieces.extend(boxes.map(|rect| Piece { kind, rect: rect.grown(padding, padding) }));
        }
        Index::new(pieces.into_iter().map(|piece| (piece, piece.rect)))
    }
}

/// Covers `members`, which are sorted, and no other node.
fn boxes(layout: &GraphLayout, members: &[BlockId], budget: &mut usize) -> Vec<Rect> {
    let mut boxes = Vec::new();
    let mut todo = vec![Vec::from_iter(members.iter().map(|&node| layout.blocks[node]))];
    while let Some(rects) = todo.pop() {
        *budget = budget.saturating_sub(rects.len());
        if rects.is_empty() || *budget == 0 {
            continue;
        }
        let whole = Rect::around(rects.iter().copied());
        let mut inside = layout.block_index.within(whole);
        let Some(stranger) = inside.find(|node| members.binary_search(node).is_err()) else {
            boxes.push(whole);
            continue;
        };
        let (stranger, mut sides) = (layout.blocks[stranger], [const { Vec::new() }; 4]);
        for rect in rects {
            let is_past = [
                rect.bottom < stranger.top,
                rect.top > stranger.bottom,
                rect.right < stranger.left,
            ];
            sides[is_past.iter().position(|&it| it).unwrap_or(3)].push(rect);
        }
        todo.extend(sides);
    }
    boxes
}

pub(super) fn draw_regions(pieces: &Index<Piece>, pen: &mut Pen) {
    for Piece { kind, rect } in pen.sees(pieces) {
        let class = match kind {
            ConstructKind::Selection | ConstructKind::Switch => "selection-construct",
            ConstructKind::Case => "case-construct",
            ConstructKind::Loop => "loop-construct",
            ConstructKind::Continue => "continue-construct",
        };
        let shapes = vec![pen.rect("extent", rect, 8)];
        pen.add(Figure { shapes, classes: vec![class], ..Figure::new(Kind::Region) });
    }
}

/// A merge or continue edge shows if it is on a witness path, or if both its ends are in focus.
pub(super) fn draw_lit_edges(scene: Scene, diagram: &GraphDiagram, pen: &mut Pen) {
    let (function, layout) = (&scene.story.function, &diagram.layout);
    let is_in_focus = |block| scene.light.on(Subject::Block(block)) >= Emphasis::Focus;
    for node in pen.sees(&layout.block_index).filter(|_| function.needs_structure) {
        let (from, start) = (diagram.head(node).0, layout.blocks[node]);
        let Some(header) = function.blocks.get(from) else { continue };
        for (to, reach) in [header.continue_target, header.merge_target].into_iter().zip(REACHES) {
            let Some((to, end)) = to.and_then(|to| Some((to, layout.blocks[diagram.node(to)?])))
            else {
                continue;
            };
            let emphasis = scene.light.on(Subject::Edge(Edge { from, to })).max(Emphasis::Related);
            let is_lit = emphasis > Emphasis::Related || is_in_focus(from) && is_in_focus(to);
            if is_lit && start != end && !function.graph.targets(from).contains(&to) {
                let between = pen.sees(&layout.block_index).map(|it| layout.blocks[it]);
                let between = between.filter(|it| it.meets(start.union(end))).chain([end]);
                let right = Rect::around(between).right + reach;
                let (top, bottom) = (start.centre().y, end.centre().y);
                let corners =
                    [(start.right, top), (right, top), (right, bottom), (end.right, bottom)];
                let shapes = pen.arrow(&corners.map(|(x, y)| Point::new(x, y)));
                pen.add(Figure {
                    shapes,
                    emphasis,
                    classes: vec!["declared"],
                    ..Figure::new(Kind::Edge)
                });
            }
        }
    }
}
