//! What each view shows at a step, as a flat list of classed shapes.
//!
//! [`Diagrams`] holds a run's geometry, which never changes between steps. A [`Scene`] adds the
//! moment and what is lit, and draws the part that is in sight. [`STYLE`] gives the classes a look.

mod cases;
mod constructs;
mod diagrams;
mod exporter;
mod figure;
mod graph;
mod intervals;
mod lettering;
mod light;
mod overlay;
mod pen;
mod shape;
mod structure;
mod tree;

pub use diagrams::{Diagram, Diagrams, GraphDiagram, GraphOptions, overview};
pub use exporter::{Exporter, View};
pub use figure::{Drawing, Figure};
pub use light::{Emphasis, Light};
pub use overlay::Overlay;
pub use pen::Viewport;
pub use shape::{Form, Geometry, PathData, Shape, corner_radius};
pub use structure::structure;

use crate::ir::BlockId;
use crate::story::{Moment, Story};
use crate::trace::Subject;
use figure::Kind;
use pen::Pen;

/// The style sheet for a [`Drawing`] inside an element of class `drawing`.
pub const STYLE: &str = include_str!("style.css");

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub story: &'a Story,
    pub moment: &'a Moment,
    pub light: &'a Light,
}

impl Scene<'_> {
    pub fn draw(self, diagram: Diagram, viewport: Viewport) -> Drawing {
        let mut pen = Pen::new(viewport);
        if !pen.can_detail(diagram.blocks()) {
            diagram.sketch(self.story, &mut pen);
            let places = self.light.brightest().filter_map(|it| diagram.locate(self.story, it));
            places.take(pen::BEACONS).for_each(|place| pen.beacon(place));
            return pen.finish();
        }
        match diagram {
            Diagram::Graph(diagram) => graph::draw(self, diagram, &mut pen),
            Diagram::Tree(layout) => tree::draw(self, layout, &mut pen),
            Diagram::Intervals(layout) => intervals::draw(self, layout, &mut pen),
        }
        overlay::draw_badges(self, diagram, &mut pen);
        pen.finish()
    }

    /// An empty figure for a subject, lit as that subject is.
    fn figure(self, kind: Kind, subject: Subject) -> Figure {
        Figure { subject: Some(subject), emphasis: self.light.on(subject), ..Figure::new(kind) }
    }

    /// An empty figure for a block, with what every view says about it.
    fn block(self, block: BlockId) -> Figure {
        let mut figure = self.figure(Kind::Block, Subject::Block(block));
        figure.name = Some(self.story.names().block(block).into());
        figure.class_if("invented", self.story.structure.prepared.is_invented(block));
        figure.classes.extend(self.light.classes(block));
        figure.class_if("copy", self.story.structure.prepared.is_copy(block));
        figure
    }
}
