//! Turns geometry into shapes, for one viewport and within a budget.

use super::Emphasis;
use super::figure::{Drawing, Figure, Form, Kind, Shape};
use super::lettering::{self, Font};
use crate::layout::{Index, Point, Rect, Sight};
use std::fmt::Write;

/// The most blocks drawn one by one, and the most boxes or lines of each kind in a sketch.
const DETAILED_BLOCKS: usize = 350;
const SKETCHED: usize = 900;
/// The most lit things that a sketch points out.
pub const BEACONS: usize = 40;
/// The scales below which names, and the smallest details, cannot be made out.
const NAME_SCALE: f64 = 0.24;
const SMALL_SCALE: f64 = 0.45;
const ORIGIN_GRID: i32 = 1 << 15;
const CORNER: i32 = 6;
const ARROW: i32 = 7;

/// The part of a sheet to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewport {
    /// Everything, in full detail.
    Whole,
    /// An area seen at a scale, in bounded time.
    Window { area: Rect, scale: f64 },
}

pub struct Pen {
    area: Rect,
    scale: f64,
    budget: usize,
    drawing: Drawing,
}

impl Pen {
    pub fn new(viewport: Viewport) -> Self {
        let Viewport::Window { area, scale } = viewport else {
            let area = Rect::default().grown(i32::MAX / 2, i32::MAX / 2);
            return Self { area, scale: 1.0, budget: usize::MAX, drawing: Drawing::default() };
        };
        let snap = |value: i32| value / ORIGIN_GRID * ORIGIN_GRID;
        let origin = Point::new(snap(area.centre().x), snap(area.centre().y));
        let drawing = Drawing { origin, figures: Vec::new() };
        Self { area, scale, budget: DETAILED_BLOCKS, drawing }
    }

    /// Whether the blocks in sight are few and large enough to draw one by one.
    pub fn can_detail<T: Copy>(&self, blocks: &Index<T>) -> bool {
        self.scale >= NAME_SCALE && blocks.within(self.area).nth(self.budget).is_none()
    }

    pub fn is_close(&self) -> bool {
        self.scale >= SMALL_SCALE
    }

    /// The items in sight. A crowd of long lines is cut short.
    pub fn sees<'a, T: Copy>(&self, index: &'a Index<T>) -> impl Iterator<Item = T> + use<'a, T> {
        index.within(self.area).take(self.budget.saturating_mul(2))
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
        let rects = match index.look(self.area, SKETCHED) {
            Sight::Items(items) => items.into_iter().map(rect).collect(),
            Sight::Crowds(rects) => rects,
        };
        let mut data = String::new();
        for rect in rects {
            let (corner, size) = (self.local(Point::new(rect.left, rect.top)), rect.size());
            let (Point { x, y }, width, height) = (corner, size.width, size.height);
            _ = write!(data, "M{x} {y}h{width}v{height}h-{width}z");
        }
        self.add_sketch(class, data);
    }

    /// The same for lines, which are left out when there are too many to tell apart.
    pub fn sketch_lines<T: Copy, Line: AsRef<[Point]>>(
        &mut self,
        index: &Index<T>,
        line: impl Fn(T) -> Line,
    ) {
        let Sight::Items(items) = index.look(self.area, SKETCHED) else { return };
        let mut data = String::new();
        for item in items {
            self.trace(&mut data, line(item).as_ref(), 0);
        }
        self.add_sketch("lines", data);
    }

    fn add_sketch(&mut self, class: &'static str, data: String) {
        self.add(Figure { shapes: vec![path(class, data)], ..Figure::new(Kind::Sketch) });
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
        let [near, far] = [(rect.left, rect.top), (rect.right, rect.bottom)]
            .map(|(x, y)| self.local(self.clip(Point::new(x, y))));
        let r = radius.min((far.x - near.x) / 2).min((far.y - near.y) / 2);
        let (x, y, w, h) = (near.x + r, near.y, far.x - near.x - 2 * r, far.y - near.y - 2 * r);
        let arc = format!("a{r} {r} 0 0 1");
        let data = format!(
            "M{x} {y}h{w}{arc} {r} {r}v{h}{arc} -{r} {r}h-{w}{arc} -{r} -{r}v-{h}{arc} {r} -{r}z"
        );
        path(class, data)
    }

    /// A line along the axes, with rounded corners.
    pub fn line(&self, class: &'static str, points: &[Point]) -> Shape {
        let mut data = String::new();
        self.trace(&mut data, points, CORNER);
        path(class, data)
    }

    /// A line with an arrowhead, and a wider one that is easy to point at.
    pub fn arrow(&self, points: &[Point]) -> Vec<Shape> {
        let [.., before, tip] = *points else { return Vec::new() };
        if !self.is_close() {
            return vec![self.line("wire", points)];
        }
        let mut shaft = points.to_vec();
        shaft[points.len() - 1] = towards(tip, before, ARROW - 1);
        let wire = self.line("wire", &shaft);
        let (base, Point { x, y }) = (self.local(towards(tip, before, ARROW)), self.local(tip));
        let (dx, dy) = (4 * (base.y - y).signum(), 4 * (base.x - x).signum());
        let head = format!("M{x} {y}L{} {}l{} {}z", base.x + dx, base.y + dy, -2 * dx, -2 * dy);
        vec![Shape { class: "reach", ..wire.clone() }, wire, path("head", head)]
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

    fn trace(&self, data: &mut String, points: &[Point], radius: i32) {
        let point = |index: usize| self.local(self.clip(points[index]));
        let Point { x, y } = point(0);
        _ = write!(data, "M{x} {y}");
        for index in 1..points.len() {
            let corner = point(index);
            if radius == 0 || index + 1 == points.len() {
                _ = write!(data, "L{} {}", corner.x, corner.y);
                continue;
            }
            let (before, after) = (point(index - 1), point(index + 1));
            let radius = radius.min(corner.distance(before) / 2).min(corner.distance(after) / 2);
            let (from, to) = (towards(corner, before, radius), towards(corner, after, radius));
            _ = write!(data, "L{} {}Q{} {} {} {}", from.x, from.y, corner.x, corner.y, to.x, to.y);
        }
    }

    /// Keeps a far corner just out of sight, as a browser pays for every dash of a long line.
    fn clip(&self, point: Point) -> Point {
        self.area.grown(2048, 2048).clamp(point)
    }

    fn local(&self, point: Point) -> Point {
        point.moved(-self.drawing.origin.x, -self.drawing.origin.y)
    }
}

fn path(class: &'static str, data: String) -> Shape {
    Shape { class, form: Form::Path(data) }
}

/// The point at `distance` from `from`, along the axis that leads to `to`.
pub fn towards(from: Point, to: Point, distance: i32) -> Point {
    from.moved((to.x - from.x).signum() * distance, (to.y - from.y).signum() * distance)
}
