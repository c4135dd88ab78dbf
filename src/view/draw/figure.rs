//! What a drawing is made of.

use super::{Emphasis, Form, Shape};
use crate::trace::Subject;
use crate::view::layout::{Point, Rect};
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// Shapes are measured from here, which keeps their numbers small in a huge layout.
    pub origin: Point,
    /// The part of the diagram that it shows.
    pub area: Rect,
    /// From back to front.
    pub figures: Vec<Figure>,
}

impl Drawing {
    /// The nearest figure that can be selected, within `slack` of a point of the diagram.
    pub fn figure_at(&self, point: Point, slack: i32) -> Option<&Figure> {
        let point = point.moved(-self.origin.x, -self.origin.y);
        let nearness = |figure: &Figure| {
            let distance = figure.shapes.iter().map(|shape| shape.form.distance(point)).min()?;
            let is_near = distance <= slack && figure.subject.is_some();
            is_near.then_some((figure.kind == Kind::Region, distance))
        };
        let near = self.figures.iter().rev().filter_map(|it| Some((nearness(it)?, it)));
        near.min_by_key(|&(nearness, _)| nearness).map(|(_, figure)| figure)
    }

    /// The same picture in fewer figures and shapes, as a browser pays for each: the unlit lines
    /// of one look are one figure, and their labels another.
    #[must_use]
    pub fn merged(&self) -> Self {
        let (backdrop, rest): (Vec<_>, Vec<_>) =
            self.figures.iter().partition(|it| it.is_backdrop());
        let mut looks: Vec<Figure> = Vec::new();
        for figure in backdrop {
            for shape in &figure.shapes {
                let is_alike = |look: &Figure| {
                    (look.kind, &look.classes, look.is_label())
                        == (figure.kind, &figure.classes, shape.is_text())
                };
                match looks.iter_mut().find(|look| is_alike(look)) {
                    Some(look) => look.absorb(shape),
                    None => looks.push(Figure {
                        subject: None,
                        shapes: vec![shape.clone()],
                        ..figure.clone()
                    }),
                }
            }
        }
        Self { figures: looks.into_iter().chain(rest.into_iter().cloned()).collect(), ..*self }
    }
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
    /// `trampoline` or `launcher`, if it is a block that a tool has marked so.
    pub fn mark(&self) -> Option<&'static str> {
        let mut marks = ["trampoline", "launcher"].into_iter().filter(|_| self.name.is_some());
        marks.find(|mark| self.classes.contains(mark))
    }

    pub const LAYERS: usize = 12;

    pub(super) fn new(kind: Kind) -> Self {
        let (classes, shapes) = (Vec::new(), Vec::new());
        Self { kind, subject: None, emphasis: Emphasis::Plain, name: None, classes, shapes }
    }

    pub(super) fn class_if(&mut self, class: &'static str, applies: bool) {
        self.classes.extend(applies.then_some(class));
    }

    /// Higher layers are painted later. Within one, figures are alike and their order is of no account.
    pub fn layer(&self) -> usize {
        let above = match self.kind {
            Kind::Edge if self.is_backdrop() => usize::from(self.is_label()),
            Kind::Edge => self.emphasis as usize,
            kind if kind > Kind::Edge => Emphasis::Selected as usize,
            _ => 0,
        };
        self.kind as usize + above
    }

    /// Stays the same from step to step, so that a figure can keep its elements.
    pub fn key(&self) -> u64 {
        FixedState::default().hash_one((self.subject, self.shapes.first()))
    }

    fn is_label(&self) -> bool {
        self.shapes.first().is_some_and(Shape::is_text)
    }

    fn absorb(&mut self, shape: &Shape) {
        let twin = self.shapes.iter_mut().find(|twin| twin.class == shape.class);
        match (&shape.form, twin.map(|twin| &mut twin.form)) {
            (Form::Outlines(own), Some(Form::Outlines(all))) => all.extend_from_slice(own),
            _ => self.shapes.push(shape.clone()),
        }
    }

    /// Whether it is a line, or holds a line's place, and is not lit.
    fn is_backdrop(&self) -> bool {
        matches!(self.kind, Kind::Edge | Kind::Ghost) && self.emphasis <= Emphasis::Plain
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
