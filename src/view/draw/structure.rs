//! Draws the program as nested boxes of code, for export. The page lists the same rows as HTML.

use super::figure::Kind;
use super::lettering::{self, Font};
use super::pen::Pen;
use super::{Drawing, Scene, Viewport};
use crate::view::layout::{Point, Rect};
use crate::view::listing::{Line, MAX_INDENT, Mark, Row, Style};
use std::ops::Range;

const ROW: i32 = 22;
const INDENT: i32 = 20;
const PADDING: i32 = 8;

/// Draws the rows that are `shown`, in the boxes of all loops around them.
pub fn structure(scene: Scene, rows: &[Row], shown: Range<usize>) -> Drawing {
    let mut pen = Pen::new(Viewport::Whole(Rect::default().grown(i32::MAX / 2, i32::MAX / 2)));
    let ends = shown.clone().map(|index| code(scene, &rows[index], index as i32, &mut pen));
    let deepest = rows[shown.clone()].iter().map(|row| row.depth.min(MAX_INDENT)).max();
    let width = ends.max().unwrap_or(0) + PADDING + 4 * deepest.unwrap_or(0) as i32;
    for (row, index) in rows[..shown.end].iter().zip(0..) {
        let (Some(label), Some(closer)) = (row.line.label(), row.closer) else { continue };
        // Boxes that are indented no further would only darken the rows.
        if (closer as usize) < shown.start || row.depth > MAX_INDENT {
            continue;
        }
        let right = width - 4 * row.depth as i32;
        let bottom = (closer as i32 + 1) * ROW - 1;
        let rect = Rect { left: indent(row) - PADDING, top: index * ROW + 1, right, bottom };
        let mut figure = scene.figure(Kind::Region, row.subject);
        figure.class_if("synthetic", scene.story.structure.loop_of(label).is_none());
        figure.shapes.push(pen.rect("tint", rect, 6));
        pen.add(figure);
    }
    let [top, bottom] = [shown.start, shown.end].map(|index| index as i32 * ROW);
    let area = Rect { left: -PADDING, top, right: width, bottom }.grown(PADDING, PADDING);
    Drawing { area, ..pen.finish() }
}

fn indent(row: &Row) -> i32 {
    let is_inside_block = row.line.is_inside_block();
    (row.depth.min(MAX_INDENT) as i32 + i32::from(is_inside_block)) * INDENT
}

/// Draws one row, and gives the x at which it ends.
fn code(scene: Scene, row: &Row, index: i32, pen: &mut Pen) -> i32 {
    let tokens = scene.story.names().tokens(row.line);
    let words = tokens.iter().map(|token| (class(token.style), token.text.to_string()));
    let note = match (row.mark, row.line) {
        (Some(mark @ Mark::Launcher), _) => Some((mark.name(), lettering::LAUNCHER)),
        (Some(mark @ Mark::Trampoline), _) => Some((mark.name(), lettering::TRAMPOLINE)),
        (None, Line::Loop(label)) => {
            Some(lettering::of_label(scene.story.chart.intervals[label].kind))
        }
        _ => None,
    };
    let note = note.map(|(name, glyph)| (name, format!("  {glyph} {name}")));
    let (left, y) = (indent(row), index * ROW + ROW / 2);
    let (mut figure, mut column) = (scene.figure(Kind::Code, row.subject), 0);
    for (class, text) in words.chain(note) {
        let spaces = text.len() - text.trim_start_matches(' ').len();
        let at = Point::new(left + Font::Chip.advance(column + spaces), y);
        figure.shapes.push(pen.text(class, Font::Chip, at, text.trim_matches(' ')));
        column += lettering::columns(&text);
    }
    let right = left + Font::Chip.advance(column);
    let band = Rect { left, top: y, right, bottom: y }.grown(4, ROW / 2 - 2);
    figure.shapes.insert(0, pen.rect("band", band, 4));
    pen.add(figure);
    right
}

fn class(style: Style) -> &'static str {
    match style {
        Style::Keyword => "keyword",
        Style::Block | Style::Code => "word",
        Style::Invented | Style::Punctuation | Style::Comment => "aside",
        Style::Natural => "natural",
        Style::Synthetic => "synthetic",
    }
}
