//! The program for a projector, where nobody scrolls: all of it at once, in columns.
//!
//! If it would not be legible so, whatever holds nothing that the words name is folded. If that is
//! not enough either, there is no spread, and the list scrolls to the main subject as ever.

use super::ROW;
use super::boxes::RowsInSight;
use super::folding::UnfoldedRows;
use crate::browser::ResizeListener;
use std::ops::Range;
use std::rc::Rc;
use structurizer::story::Story;
use structurizer::view::listing::{Line, Row};
use web_sys::Element;
use yew::prelude::*;

/// The size of the type before the spread is scaled, as the style sheet has it.
const FONT: f64 = 16.0;
/// The smallest type, in the screen's pixels.
const LEGIBLE: f64 = 12.0;
/// Type of this size is not worth another column.
const COMFORTABLE: f64 = 13.0;
/// The largest type, in the pane's own pixels.
const LARGEST: f64 = 15.0;
const MAX_COLUMNS: usize = 4;
/// No screen has room for more.
const MAX_ROWS: usize = 400;
/// The characters that a row needs beside its words, for a glyph, a badge and the boxes' borders.
const MARGIN: usize = 6;
/// The most characters that an instruction and a trampoline's description have room for.
const INSTRUCTION: usize = 44;
const DESCRIPTION: usize = 16;

/// The size of an element in its own pixels, and how far the page is zoomed there.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Room {
    pub width: f64,
    height: f64,
    zoom: f64,
}

/// Follows the element, while `is_wanted`.
#[hook]
pub fn use_room(node: &NodeRef, is_wanted: bool) -> Option<Room> {
    let room = use_state_eq(|| None);
    use_effect_with((node.clone(), is_wanted), {
        let room = room.setter();
        move |(node, is_wanted)| {
            let listener = node.cast::<Element>().filter(|_| *is_wanted).map(|element| {
                ResizeListener::new(&element.clone(), move || {
                    let [width, height] =
                        [element.client_width(), element.client_height()].map(f64::from);
                    let zoom = element.get_bounding_client_rect().width() / width;
                    room.set((width > 0.0).then_some(Room { width, height, zoom }));
                })
            });
            move || drop(listener)
        }
    });
    room.filter(|_| is_wanted)
}

pub struct Spread {
    pub visible: Rc<UnfoldedRows>,
    /// The positions in each column, and the width that they need.
    columns: Vec<(Range<usize>, f64)>,
    scale: f64,
}

impl Spread {
    pub fn new(
        story: &Story,
        rows: &Rc<Vec<Row>>,
        has_copies: bool,
        room: Room,
        is_named: impl Fn(usize, &Row) -> bool,
    ) -> Option<Self> {
        let whole = Rc::new(UnfoldedRows::new(rows.clone(), &Default::default(), has_copies));
        Self::fitting(story, &whole, room).or_else(|| {
            let mut is_open: Vec<_> =
                rows.iter().enumerate().map(|(index, row)| is_named(index, row)).collect();
            for (index, row) in rows.iter().enumerate().rev() {
                if let Some(parent) = row.parent.filter(|_| is_open[index]) {
                    is_open[parent as usize] = true;
                }
            }
            is_open.contains(&true).then_some(())?;
            let closed =
                rows.iter().zip(is_open).filter(|(row, is_open)| !is_open && row.closer.is_some());
            let folds = closed.map(|(row, _)| row.statement).collect();
            Self::fitting(story, &UnfoldedRows::new(rows.clone(), &folds, has_copies).into(), room)
        })
    }

    /// In the fewest columns that give comfortable type, or else in those that give the largest.
    fn fitting(story: &Story, visible: &Rc<UnfoldedRows>, room: Room) -> Option<Self> {
        if !(1..=MAX_ROWS).contains(&visible.len()) {
            return None;
        }
        let spreads =
            (1..=MAX_COLUMNS).rev().map(|count| Self::in_columns(story, visible, room, count));
        let worth = |spread: &Self| (spread.scale * FONT * room.zoom).min(COMFORTABLE);
        let best = spreads.max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        (worth(&best) >= LEGIBLE).then_some(best)
    }

    fn in_columns(story: &Story, visible: &Rc<UnfoldedRows>, room: Room, count: usize) -> Self {
        let length = visible.len().div_ceil(count);
        let column = |start: usize| {
            let slice = RowsInSight::new(visible, start..visible.len().min(start + length));
            let widths = slice.positions.clone().map(|position| width(story, &slice, position));
            (slice.positions.clone(), widths.fold(0.0, f64::max))
        };
        let columns: Vec<_> = (0..visible.len()).step_by(length).map(column).collect();
        let across = room.width / columns.iter().map(|(_, width)| width).sum::<f64>();
        let down = room.height / ((length as f64 + 0.5) * f64::from(ROW));
        Self { visible: visible.clone(), columns, scale: across.min(down).min(LARGEST / FONT) }
    }

    /// `rows` draws those at some positions.
    pub fn view(&self, rows: impl Fn(Range<usize>) -> Html) -> Html {
        let column = |(positions, width): &(Range<usize>, f64)| {
            html! { <div style={format!("flex-grow:{width}")}>{ rows(positions.clone()) }</div> }
        };
        html! {
            <div class="spread" role="group" aria-label="Program" tabindex="0"
                style={format!("--row:{ROW}px;zoom:{}", self.scale)}>
                { for self.columns.iter().map(column) }
            </div>
        }
    }
}

fn width(story: &Story, slice: &RowsInSight, position: usize) -> f64 {
    let row = slice.visible.at(position);
    let characters = match (row.line, story.names().line(row.line).chars().count()) {
        (Line::Trampoline(_), _) => DESCRIPTION,
        (line, all) if line.is_inside_block() => all.min(INSTRUCTION),
        // A fold says how many lines it hides.
        (_, all) if slice.visible.folded_under(position) > 0 => all + MARGIN,
        (_, all) => all,
    };
    // Monospaced fonts are 0.6 em wide.
    f64::from(slice.left(row)) + (characters + MARGIN) as f64 * 0.6 * FONT
}
