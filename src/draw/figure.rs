//! What a drawing is made of.

use super::{Emphasis, Form, Shape};
use crate::layout::{Point, Rect};
use crate::steps::Subject;
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// Shapes are measured from here, which keeps their numbers small in a huge layout.
    pub origin: Point,
    /// The part of the sheet that it shows.
    pub area: Rect,
    /// From back to front.
    pub figures: Vec<Figure>,
}

impl Drawing {
    /// The nearest figure that can be selected, within `slack` of a point of the sheet.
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

    /// The same picture in fewer shapes, as a browser pays for each: unlit lines of one look are one.
    #[must_use]
    pub fn merged(&self) -> Self {
        let mut figures: Vec<Figure> = Vec::new();
        // Where each look's figure is.
        let mut looks: Vec<usize> = Vec::new();
        for figure in &self.figures {
            if !figure.is_backdrop() {
                figures.push(figure.clone());
                continue;
            }
            let empty = || Figure { subject: None, shapes: Vec::new(), ..figure.clone() };
            let is_alike = |&&at: &&usize| {
                (figures[at].kind, &figures[at].classes) == (figure.kind, &figure.classes)
            };
            let look = looks.iter().find(is_alike).copied().unwrap_or_else(|| {
                looks.push(figures.len());
                figures.push(empty());
                figures.len() - 1
            });
            for shape in &figure.shapes {
                let twin = figures[look].shapes.iter_mut().find(|twin| twin.class == shape.class);
                match (&shape.form, twin.map(|twin| &mut twin.form)) {
                    (Form::Outlines(own), Some(Form::Outlines(all))) => all.extend_from_slice(own),
                    (Form::Outlines(_), _) => figures[look].shapes.push(shape.clone()),
                    (Form::Text(..), _) => {
                        figures.push(Figure { shapes: vec![shape.clone()], ..empty() })
                    }
                }
            }
        }
        Self { figures, ..*self }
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
        let is_label = matches!(self.shapes[..], [Shape { form: Form::Text(..), .. }]);
        let above = match self.kind {
            Kind::Edge if self.is_backdrop() => usize::from(is_label),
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
