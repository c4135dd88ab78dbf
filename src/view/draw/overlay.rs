//! What a tool lays over the views, in place of the step's own subjects.

use super::figure::{Figure, Kind};
use super::intervals::mark;
use super::lettering::{self, Font};
use super::pen::Pen;
use super::{Diagram, Scene};
use crate::ir::BlockId;
use crate::trace::Subject;
use crate::view::layout::{Point, Rect};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// A *statement* is a row of the program as shown that is not
/// [inside a block](crate::view::listing::Line::is_inside_block), counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    /// The main subject first. The views keep it in sight.
    pub focus: Vec<Subject>,
    pub witnesses: Vec<Subject>,
    /// A few characters on a block wherever it is drawn, on an edge of the graph, and on any subject's first row.
    pub badges: HashMap<Subject, String>,
    /// More classes of the style sheet for a block, of which `launcher` and `trampoline` bring their
    /// glyphs. They are for the screen, and are not exported.
    #[serde(skip)]
    pub classes: HashMap<BlockId, Vec<&'static str>>,
    /// The one statement in focus, where the subject's rows would be too many.
    pub statement: Option<usize>,
    pub statement_badges: HashMap<usize, String>,
}

/// Draws the badges in sight: a block's over its upper right corner, and an edge's on its longest
/// stretch.
pub fn draw_badges(scene: Scene, diagram: Diagram, pen: &mut Pen) {
    if let Diagram::Graph(diagram) = diagram {
        for route in pen.sees(&diagram.layout.route_index) {
            let subject = Subject::Edge(diagram.original(route.edge));
            let Some(text) = scene.light.badge(subject) else { continue };
            let length =
                |pair: &&[Point]| (pair[0].x - pair[1].x).abs() + (pair[0].y - pair[1].y).abs();
            let Some(longest) = diagram.layout.points(route).windows(2).max_by_key(length) else {
                continue;
            };
            badge(scene, subject, text, Rect::through(longest).centre(), pen);
        }
    }
    let mut badges = Vec::new();
    for node in pen.sees(diagram.blocks()) {
        let block = if let Diagram::Graph(diagram) = diagram { diagram.head(node).0 } else { node };
        let subject = Subject::Block(block);
        draw_marks(scene, diagram, block, pen);
        let Some(text) = scene.light.badge(subject) else { continue };
        let Some(rect) = diagram.locate(scene.story, subject) else { continue };
        let at = Point::new(rect.right + Font::Small.width(text) / 2 - 6, rect.top - 3);
        badges.push((at, subject, text));
    }
    // One that would lie on its left neighbour stands above it.
    badges.sort_by_key(|(at, ..)| (at.y, at.x));
    let mut taken = None;
    for (at, subject, text) in badges {
        let left = at.x - Font::Small.width(text) / 2 - 4;
        if taken.is_some_and(|(y, right)| y == at.y && left < right) {
            badge(scene, subject, text, at.moved(0, -15), pen);
        } else {
            taken = Some((at.y, badge(scene, subject, text, at, pen)));
        }
    }
}

/// A block that has the class of a mark wears its glyph, on the upper right corner.
fn draw_marks(scene: Scene, diagram: Diagram, block: BlockId, pen: &mut Pen) {
    let marks = [("trampoline", lettering::TRAMPOLINE), ("launcher", lettering::LAUNCHER)];
    let own = marks.into_iter().filter(|(class, _)| scene.light.classes(block).contains(class));
    for (place, (class, glyph)) in (0..).zip(own) {
        let subject = Subject::Block(block);
        let Some(rect) = diagram.locate(scene.story, subject) else { return };
        let at = Point::new(rect.right - 2 - 14 * place, rect.top);
        mark(scene.figure(Kind::Badge, subject), class, glyph, at, pen);
    }
}

/// Draws a badge around a point, and gives the x at which it ends.
pub(super) fn badge(scene: Scene, subject: Subject, text: &str, at: Point, pen: &mut Pen) -> i32 {
    let pill = Rect::at(at).grown(Font::Small.width(text) / 2 + 4, 7);
    pen.make_room(pill);
    let shapes = vec![pen.rect("pill", pill, 7), pen.text("remark", Font::Small, at, text)];
    pen.add(Figure { shapes, ..scene.figure(Kind::Badge, subject) });
    pill.right
}
