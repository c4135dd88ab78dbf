//! The part of an visible that is drawn, and the boxes behind its rows.

use super::ROW;
use super::folding::UnfoldedRows;
use crate::components::LegendEntry;
use std::ops::Range;
use structurizer::story::Story;
use structurizer::view::listing::Row;
use yew::prelude::*;

/// Room at the left for a route, in pixels.
const GUTTER: u32 = 22;
const INDENT: u32 = 14;
/// Each level's box ends so much further from the right, up to the room that rows leave there.
const RIGHT_INDENT: u32 = 3;
const RIGHT_ROOM: u32 = 30;
/// The most levels of nesting that are indented without holding any drawn row of their own.
const OUTER_LEVELS: u32 = 6;

pub struct RowsInSight<'a> {
    pub visible: &'a UnfoldedRows,
    pub positions: Range<usize>,
    /// The depth that has no indentation. Deep in a program, the outer levels are left out.
    pub base: u32,
}

impl<'a> RowsInSight<'a> {
    pub fn new(visible: &'a UnfoldedRows, positions: Range<usize>) -> Self {
        let least = positions.clone().map(|position| visible.at(position).depth).min();
        Self { visible, positions, base: least.unwrap_or(0) / OUTER_LEVELS * OUTER_LEVELS }
    }

    pub fn left(&self, row: &Row) -> u32 {
        GUTTER + row.depth.saturating_sub(self.base) * INDENT
    }

    /// The top of a row. One that is not drawn lies just beyond those that are.
    pub fn top(&self, position: usize) -> i32 {
        let rows = position as i64 - self.positions.start as i64;
        rows.clamp(-1, self.positions.len() as i64) as i32 * ROW as i32
    }

    /// A box for each loop and arm that holds a drawn row, outermost first.
    pub fn boxes(&self, story: &Story, classes: impl Fn(&Row) -> Classes) -> Html {
        let visible = self.visible;
        let drawn = self.positions.clone().map(|position| visible.index(position));
        // A closing bracket stands outside its own box, so the row before it is the one to ask.
        let before = self.positions.start.checked_sub(1).map(|position| visible.index(position));
        let outer = before
            .into_iter()
            .flat_map(|index| std::iter::once(index).chain(visible.around(index)));
        let mut openers: Vec<_> =
            outer.take_while(|&index| visible.rows[index].depth >= self.base).collect();
        openers.reverse();
        let boxes = openers.into_iter().chain(drawn).filter_map(|index| {
            let row = &visible.rows[index];
            let [first, last] =
                [index, row.closer? as usize].map(|index| self.top(visible.position(index)));
            let class = match row.line.label() {
                Some(id) => {
                    classes!("loop", LegendEntry::of_loop(story, id).class, classes(row))
                }
                None => classes!("arm"),
            };
            let style = format!(
                "top:{first}px;height:{}px;left:{}px;right:{}px",
                last - first + ROW as i32,
                self.left(row),
                6 + (row.depth.saturating_sub(self.base) * RIGHT_INDENT).min(RIGHT_ROOM)
            );
            Some(html! { <div class={classes!("box", class)} {style} /> })
        });
        html! { <div>{ for boxes }</div> }
    }
}
