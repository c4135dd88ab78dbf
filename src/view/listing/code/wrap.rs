//! Lays code out as nested rows, and breaks the lines that are too long.

use super::{Code, Token};
use crate::view::listing::{Line, Row, Rows};
use std::ops::Range;

/// However deep a line is, it has room for this many characters.
const MIN_ROOM: usize = 32;
/// The columns that each level of nesting takes, and that a line's later rows are indented by.
const INDENT: usize = 2;
const HANGING: usize = 4;
/// A view shifts deeper lines to the left, so they lose no more room.
const MAX_DEPTH: u32 = 16;

/// The part of a line that one row shows.
#[derive(Clone, Debug)]
pub struct Piece {
    /// An index into [`Code::lines`].
    pub line: usize,
    /// Whether the row above shows an earlier part of the line.
    pub is_continued: bool,
    pub(super) tokens: Range<usize>,
}

/// Rows, and the piece of code that each shows.
#[derive(Clone, Debug)]
pub struct CodeRows {
    pub rows: Vec<Row>,
    pub pieces: Vec<Piece>,
}

impl Code {
    /// A line that is wider than `columns` is broken between arguments or before an operator, as
    /// far out in its expression as fits.
    pub fn rows(&self, columns: usize) -> CodeRows {
        let (mut rows, mut pieces) = (Rows::new(None), Vec::with_capacity(self.lines.len()));
        for (index, line) in self.lines.iter().enumerate() {
            let (mut row, mut rest) = (line.row, line.tokens.clone());
            while !rest.is_empty() {
                let is_continued = rest.start > line.tokens.start;
                let indent = INDENT * rows.nest(row).depth.min(MAX_DEPTH) as usize
                    + HANGING * usize::from(is_continued);
                let room = columns.saturating_sub(indent).max(MIN_ROOM);
                let end = rest.start + fitting(&self.tokens[rest.clone()], room);
                pieces.push(Piece { line: index, is_continued, tokens: rest.start..end });
                (row.line, rest.start) = (Line::Code, end);
            }
        }
        CodeRows { rows: rows.finish(), pieces }
    }
}

/// How many of the tokens go in a row with room for so many characters.
fn fitting(tokens: &[Token], room: usize) -> usize {
    let width_to = |end: u32| (end - tokens[0].span.start) as usize;
    let Some(overflow) = tokens.iter().position(|token| width_to(token.span.end) > room) else {
        return tokens.len();
    };
    let breaks = (1..tokens.len()).filter_map(|at| Some((tokens[at].break_nesting?, at)));
    let fitting = breaks.clone().take_while(|&(_, at)| at <= overflow);
    // A break near the start would leave nearly as much for the next row.
    let cost = |&(nesting, at): &(u8, usize)| {
        (width_to(tokens[at].span.start) < room / 3, nesting, usize::MAX - at)
    };
    fitting.min_by_key(cost).or_else(|| breaks.clone().next()).map_or(tokens.len(), |(_, at)| at)
}
