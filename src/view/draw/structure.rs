//! Draws the program as nested boxes of code, for export. The page lists the same rows as HTML.

use super::figure::Kind;
use super::lettering::{self, Font};
use super::overlay::badge;
use super::pen::Pen;
use super::{Drawing, Emphasis, Figure, Scene, Viewport};
use crate::view::layout::{Point, Rect};
use crate::view::listing::{FoldedRows, Line, MAX_INDENT, Mark, Row, Style, unfolded};
use std::ops::Range;

const ROW: i32 = 22;
const INDENT: i32 = 20;
const PADDING: i32 = 8;

/// Draws the rows at the indices that are `shown`, in the boxes of all loops around them.
pub fn structure(scene: Scene, rows: &[Row], shown: Range<usize>) -> Drawing {
    draw(scene, rows, &Vec::from_iter(shown), &FoldedRows::default())
}

/// Draws all the rows that are not folded away.
pub(super) fn folded_structure(scene: Scene, rows: &[Row], folds: &FoldedRows) -> Drawing {
    draw(scene, rows, &Vec::from_iter(unfolded(rows, folds)), folds)
}

fn draw(scene: Scene, rows: &[Row], shown: &[usize], folds: &FoldedRows) -> Drawing {
    let mut pen = Pen::new(Viewport::Whole(Rect::default().grown(i32::MAX / 2, i32::MAX / 2)));
    let is_folded = |row: &Row| row.closer.is_some() && folds.contains(&row.statement);
    let statements = Vec::from_iter((0..rows.len()).filter(|&it| !rows[it].line.is_inside_block()));
    let ends = shown.iter().zip(0..).map(|(&index, position)| {
        let (row, light, y) = (&rows[index], scene.light, position * ROW + ROW / 2);
        let statement = statements.binary_search(&index).ok();
        let emphasis = match (light.statement, light.on(row.subject)) {
            (Some(_), _) if statement == light.statement => Emphasis::Focus,
            (Some(_), Emphasis::Focus) => Emphasis::Plain,
            (_, emphasis) => emphasis,
        };
        let closer = row.closer.filter(|_| is_folded(row)).map(|it| rows[it as usize].line);
        let right = code(scene, row, closer, emphasis, y, &mut pen);
        let is_first = !row.line.closes() && (index == 0 || rows[index - 1].subject != row.subject);
        let own = statement.and_then(|it| light.statement_badges.get(&it)).map(String::as_str);
        own.or(light.badge(row.subject).filter(|_| is_first)).map_or(right, |text| {
            let at = Point::new(right + 12 + Font::Small.width(text) / 2, y);
            badge(scene, row.subject, text, at, &mut pen)
        })
    });
    let deepest = shown.iter().map(|&index| rows[index].depth.min(MAX_INDENT)).max();
    let width = ends.max().unwrap_or(0) + PADDING + 4 * deepest.unwrap_or(0) as i32;
    // The boxes of an excerpt run on past its ends.
    let position = |index: usize| shown.partition_point(|&it| it < index) as i32;
    let around =
        std::iter::successors(shown.first().copied(), |&it| Some(rows[it].parent? as usize));
    let openers = around.skip(1).map(|it| (it, -2)).chain(shown.iter().copied().zip(0..));
    for (row, top) in openers.map(|(index, top)| (&rows[index], top)) {
        // Boxes that are indented no further would only darken the rows.
        let label = row.line.label().filter(|_| row.depth <= MAX_INDENT);
        let (Some(label), Some(closer)) = (label, row.closer) else { continue };
        let last = if is_folded(row) { top } else { position(closer as usize) };
        let (left, right) = (indent(row) - PADDING, width - 4 * row.depth as i32);
        let rect = Rect { left, top: top * ROW + 1, right, bottom: (last + 1) * ROW - 1 };
        let mut figure = scene.figure(Kind::Region, row.subject);
        figure.class_if("synthetic", scene.story.structure.loop_of(label).is_none());
        figure.shapes.push(pen.rect("tint", rect, 6));
        pen.add(figure);
    }
    let area = Rect { left: -PADDING, top: 0, right: width, bottom: shown.len() as i32 * ROW };
    Drawing { area: area.grown(PADDING, PADDING), ..pen.finish() }
}

fn indent(row: &Row) -> i32 {
    let is_inside_block = row.line.is_inside_block();
    (row.depth.min(MAX_INDENT) as i32 + i32::from(is_inside_block)) * INDENT
}

/// Draws one row, and gives the x at which it ends. `closer` is what ends it, if it is folded.
fn code(
    scene: Scene,
    row: &Row,
    closer: Option<Line>,
    emphasis: Emphasis,
    y: i32,
    pen: &mut Pen,
) -> i32 {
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
    let gap = closer.map(|it| ("aside", if it == Line::End { " … }" } else { " …" }.into()));
    let mut figure = Figure { emphasis, ..scene.figure(Kind::Code, row.subject) };
    let (left, mut column) = (indent(row), 0);
    for (class, text) in words.chain(gap).chain(note) {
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
