//! What a tool lays over the views, in place of the step's own subjects.

use super::figure::{Figure, Kind};
use super::lettering::Font;
use super::pen::Pen;
use super::{Scene, Sheet};
use crate::layout::{Point, Rect};
use crate::steps::Subject;
use foldhash::HashMap;

/// A *statement* is a row of the program as shown that is not
/// [inside a block](crate::listing::Line::is_inside_block), counted from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    /// The main subject first. The views keep it in sight.
    pub focus: Vec<Subject>,
    pub witnesses: Vec<Subject>,
    /// A few characters on a block wherever it is drawn, and on any subject's first row.
    pub badges: HashMap<Subject, String>,
    /// The one statement in focus, where the subject's rows would be too many.
    pub statement: Option<usize>,
    pub statement_badges: HashMap<usize, String>,
}

/// Draws the badges of the blocks in sight, each over its block's upper right corner.
pub fn draw_badges(scene: Scene, sheet: Sheet, pen: &mut Pen) {
    for node in pen.sees(sheet.blocks()) {
        let block = if let Sheet::Graph(sheet) = sheet { sheet.head(node).0 } else { node };
        let subject = Subject::Block(block);
        let Some(text) = scene.light.badge(subject) else { continue };
        let Some(rect) = sheet.locate(scene.story, subject) else { continue };
        let half = Font::Small.width(text) / 2 + 4;
        let at = Point::new(rect.right + half - 10, rect.top);
        let shapes = vec![
            pen.rect("pill", Rect::at(at).grown(half, 7), 7),
            pen.text("remark", Font::Small, at, text),
        ];
        pen.add(Figure { shapes, ..scene.figure(Kind::Badge, subject) });
    }
}
