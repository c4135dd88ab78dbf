//! What a drawing is made of.

use super::{Emphasis, Shape};
use crate::layout::{Point, Rect};
use crate::steps::Subject;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// Shapes are measured from here, which keeps their numbers small in a huge layout.
    pub origin: Point,
    /// The part of the sheet that it shows.
    pub area: Rect,
    /// From back to front.
    pub figures: Vec<Figure>,
}

/// The shapes that stand for one thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub(super) kind: Kind,
    /// What a click on it selects.
    pub subject: Option<Subject>,
    pub emphasis: Emphasis,
    /// A block's full name.
    pub name: Option<String>,
    pub(super) classes: Vec<&'static str>,
    pub shapes: Vec<Shape>,
}

/// In the order in which they are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Holds the place of something that a later step finds.
    Ghost,
    Region,
    Sketch,
    Bar,
    Edge,
    Block,
    Badge,
    Code,
}

impl Figure {
    pub(super) fn new(kind: Kind) -> Self {
        let (classes, shapes) = (Vec::new(), Vec::new());
        Self { kind, subject: None, emphasis: Emphasis::Plain, name: None, classes, shapes }
    }

    pub(super) fn class_if(&mut self, class: &'static str, applies: bool) {
        self.classes.extend(applies.then_some(class));
    }

    /// Its shapes, less those that are only there to be pointed at.
    pub fn visible_shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().filter(|shape| shape.class != "reach")
    }

    /// Its classes, separated by spaces.
    pub fn class(&self) -> String {
        let kind = match self.kind {
            Kind::Ghost => "ghost",
            Kind::Region => "region",
            Kind::Sketch => "sketch",
            Kind::Bar => "bar",
            Kind::Edge => "edge",
            Kind::Block => "node",
            Kind::Badge => "badge",
            Kind::Code => "code",
        };
        let all = [kind].into_iter().chain(self.classes.iter().copied());
        all.chain(self.emphasis.class()).collect::<Vec<_>>().join(" ")
    }
}
