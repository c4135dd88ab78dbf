//! Turns geometry into shapes, for one viewport and within a budget.

use super::figure::{Drawing, Figure, Kind};
use super::lettering::{self, Font};
use super::{Emphasis, Form, Geometry, Shape};
use crate::view::layout::{Index, Point, Rect, Sight};

/// The most blocks drawn one by one, and the most boxes or lines of each kind in a sketch.
const DETAILED_BLOCKS: usize = 350;
const SKETCHED: usize = 900;
/// The most lit things that a sketch points out.
pub const BEACONS: usize = 40;
/// The scales below which names, and the smallest details, cannot be made out.
const NAME_SCALE: f64 = 0.24;
const SMALL_SCALE: f64 = 0.45;
const ORIGIN_GRID: i32 = 1 << 15;
const ARROW: i32 = 7;

/// The part of a diagram to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewport {
    /// An area in full detail.
    Whole(Rect),
    /// An area seen at a scale, in bounded time.
    Window { area: Rect, scale: f64 },
}

pub struct Pen {
    scale: f64,
    budget: usize,
    drawing: Drawing,
}

impl Pen {
    pub fn new(viewport: Viewport) -> Self {
        let snap = |value: i32| value / ORIGIN_GRID * ORIGIN_GRID;
        let (area, origin, scale, budget) = match viewport {
            Viewport::Whole(area) => (area, Point::default(), 1.0, usize::MAX),
            Viewport::Window { area, scale } => {
                let origin = Point::new(snap(area.centre().x), snap(area.centre().y));
                (area, origin, scale, DETAILED_BLOCKS)
            }
        };
        Self { scale, budget, drawing: Drawing { origin, area, figures: Vec::new() } }
    }

    /// Whether the blocks in sight are few and large enough to draw one by one.
    pub fn can_detail<T: Copy>(&self, blocks: &Index<T>) -> bool {
        self.scale >= NAME_SCALE && blocks.within(self.drawing.area).nth(self.budget).is_none()
    }

    pub fn shows(&self, rect: Rect) -> bool {
        self.drawing.area.meets(rect)
    }

    pub fn is_close(&self) -> bool {
        self.scale >= SMALL_SCALE
    }

    /// The items in sight. A crowd of long lines is cut short.
    pub fn sees<'a, T: Copy>(&self, index: &'a Index<T>) -> impl Iterator<Item = T> + use<'a, T> {
        index.within(self.drawing.area).take(self.budget.saturating_mul(2))
    }

    /// Grows a drawing of a whole area, so that nothing of `rect` is cut off.
    pub fn make_room(&mut self, rect: Rect) {
        if self.budget == usize::MAX {
            self.drawing.area = self.drawing.area.union(rect.grown(2, 2));
        }
    }

    pub fn add(&mut self, figure: Figure) {
        self.drawing.figures.push(figure);
    }

    /// Lets the rest recede if anything is lit, and puts lit lines over those they share a way with.
    pub fn finish(mut self) -> Drawing {
        let figures = &mut self.drawing.figures;
        if figures.iter().any(|figure| figure.emphasis > Emphasis::Plain) {
            let rest = figures.iter_mut().filter(|figure| figure.emphasis == Emphasis::Plain);
            rest.for_each(|figure| figure.emphasis = Emphasis::Receded);
        }
        figures.sort_by_key(|it| (it.kind, (it.kind == Kind::Edge).then_some(it.emphasis)));
        self.drawing
    }

    /// Draws all that is in sight of an index as one shape.
    pub fn sketch_boxes<T: Copy>(
        &mut self,
        class: &'static str,
        index: &Index<T>,
        rect: impl Fn(T) -> Rect,
    ) {
        let rects = match index.look(self.drawing.area, SKETCHED) {
            Sight::Items(items) => items.into_iter().map(rect).collect(),
            Sight::Crowds(rects) => rects,
        };
        let outlines = rects.into_iter().map(|rect| self.outline_box(rect, 0));
        self.add_sketch(class, outlines.collect());
    }

    /// The same for lines, which are left out when there are too many to tell apart.
    pub fn sketch_lines<T: Copy, Line: AsRef<[Point]>>(
        &mut self,
        index: &Index<T>,
        line: impl Fn(T) -> Line,
    ) {
        let Sight::Items(items) = index.look(self.drawing.area, SKETCHED) else { return };
        let outlines = items.into_iter().map(|item| self.outline_line(line(item).as_ref()));
        self.add_sketch("lines", outlines.collect());
    }

    fn add_sketch(&mut self, class: &'static str, outlines: Vec<Geometry>) {
        let shapes = vec![Shape { class, form: Form::Outlines(outlines) }];
        self.add(Figure { shapes, ..Figure::new(Kind::Sketch) });
    }

    /// Points out a place in a sketch, however far away it is seen from.
    pub fn beacon(&mut self, place: Rect) {
        let reach = (3.0 / self.scale) as i32;
        let shapes = vec![self.rect("beacon", place.grown(reach, reach), 0)];
        self.add(Figure { shapes, ..Figure::new(Kind::Sketch) });
    }

    pub fn ghost(&mut self, shape: Shape) {
        self.add(Figure { shapes: vec![shape], ..Figure::new(Kind::Ghost) });
    }

    pub fn rect(&self, class: &'static str, rect: Rect, radius: i32) -> Shape {
        outlined(class, self.outline_box(rect, radius))
    }

    /// A line along the axes, with rounded corners.
    pub fn line(&self, class: &'static str, points: &[Point]) -> Shape {
        outlined(class, self.outline_line(points))
    }

    /// A line with an arrowhead.
    pub fn arrow(&self, points: &[Point]) -> Vec<Shape> {
        let [.., before, tip] = *points else { return Vec::new() };
        if !self.is_close() {
            return vec![self.line("wire", points)];
        }
        let mut shaft = points.to_vec();
        shaft[points.len() - 1] = tip.towards(before, ARROW - 1);
        let wire = self.line("wire", &shaft);
        let (base, tip) = (self.local(tip.towards(before, ARROW)), self.local(tip));
        let (x, y) = (4 * (base.y - tip.y).signum(), 4 * (base.x - tip.x).signum());
        let head = Geometry::Triangle([tip, base.moved(x, y), base.moved(-x, -y)]);
        vec![wire, outlined("head", head)]
    }

    /// Text whose capitals are centred on `at`'s height.
    pub fn text(&self, class: &'static str, font: Font, at: Point, text: &str) -> Shape {
        let baseline = self.local(at).moved(0, (font as i32 * 3 + 2) / 8);
        Shape { class, form: Form::Text(baseline, text.into()) }
    }

    /// A block with its name, as the views other than the graph show it.
    pub fn chip(&mut self, mut figure: Figure, rect: Rect) {
        let name = lettering::short_name(figure.name.as_deref().unwrap_or_default());
        let label = self.text("chip", Font::Chip, rect.centre(), &name);
        figure.shapes.extend([self.rect("plate", rect, 5), label]);
        self.add(figure);
    }

    fn outline_box(&self, rect: Rect, radius: i32) -> Geometry {
        let corners = [Point::new(rect.left, rect.top), Point::new(rect.right, rect.bottom)];
        let rect = Rect::through(&corners.map(|corner| self.local(self.clip(corner))));
        Geometry::Box(rect, radius.min(rect.width() / 2).min(rect.height() / 2))
    }

    fn outline_line(&self, points: &[Point]) -> Geometry {
        Geometry::Line(points.iter().map(|&point| self.local(self.clip(point))).collect())
    }

    /// Keeps a far corner just out of sight, as a browser pays for every dash of a long line.
    fn clip(&self, point: Point) -> Point {
        self.drawing.area.grown(2048, 2048).clamp(point)
    }

    fn local(&self, point: Point) -> Point {
        point.moved(-self.drawing.origin.x, -self.drawing.origin.y)
    }
}

fn outlined(class: &'static str, outline: Geometry) -> Shape {
    Shape { class, form: Form::Outlines(vec![outline]) }
}
