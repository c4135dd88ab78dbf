//! The few forms that all drawings are made of.

use crate::view::layout::{Point, Rect};
use std::fmt;

/// The radius of a line's corners.
const CORNER: i32 = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub class: &'static str,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Outlines(Vec<Geometry>),
    /// One line of text, by a point on its baseline.
    Text(Point, String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// With the radius of its corners.
    Box(Rect, i32),
    /// Runs along the axes, and rounds its corners.
    Line(Vec<Point>),
    Triangle([Point; 3]),
}

impl Shape {
    pub(super) fn is_text(&self) -> bool {
        matches!(self.form, Form::Text(..))
    }
}

impl Form {
    /// How far a point is from it. Text counts as its first or middle character.
    pub(super) fn distance(&self, point: Point) -> i32 {
        let to = |rect: Rect| rect.clamp(point).distance(point);
        let to_outline = |outline: &Geometry| match outline {
            Geometry::Box(rect, _) => Some(to(*rect)),
            Geometry::Line(points) => points.windows(2).map(Rect::through).map(to).min(),
            Geometry::Triangle(points) => Some(to(Rect::through(points))),
        };
        match self {
            Self::Outlines(outlines) => {
                outlines.iter().filter_map(to_outline).min().unwrap_or(i32::MAX)
            }
            Self::Text(at, _) => to(Rect::at(at.moved(0, -4)).grown(4, 4)),
        }
    }
}

/// Outlines as the `d` of an SVG path.
pub struct PathData<'a>(pub &'a [Geometry]);

impl fmt::Display for PathData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|outline| match *outline {
            Geometry::Box(rect, radius) => trace_box(f, rect, radius),
            Geometry::Line(ref points) => trace_line(f, points),
            Geometry::Triangle([a, b, c]) => {
                write!(f, "M{} {}L{} {} {} {}z", a.x, a.y, b.x, b.y, c.x, c.y)
            }
        })
    }
}

fn trace_box(f: &mut fmt::Formatter, rect: Rect, r: i32) -> fmt::Result {
    let (w, h) = (rect.width() - 2 * r, rect.height() - 2 * r);
    write!(f, "M{} {}h{w}", rect.left + r, rect.top)?;
    if r == 0 {
        return write!(f, "v{h}h-{w}z");
    }
    let arc = format!("a{r} {r} 0 0 1");
    write!(f, "{arc} {r} {r}v{h}{arc} -{r} {r}h-{w}{arc} -{r} -{r}v-{h}{arc} {r} -{r}z")
}

fn trace_line(f: &mut fmt::Formatter, points: &[Point]) -> fmt::Result {
    let (first, last) = (points[0], points[points.len() - 1]);
    write!(f, "M{} {}", first.x, first.y)?;
    for bend in points.windows(3) {
        let (corner, radius) = (bend[1], corner_radius(bend));
        let (from, to) = (corner.towards(bend[0], radius), corner.towards(bend[2], radius));
        write!(f, "L{} {}Q{} {} {} {}", from.x, from.y, corner.x, corner.y, to.x, to.y)?;
    }
    write!(f, "L{} {}", last.x, last.y)
}

/// The radius at the middle one of three points, which leaves room for the next corners.
pub fn corner_radius(bend: &[Point]) -> i32 {
    CORNER.min(bend[1].distance(bend[0]) / 2).min(bend[1].distance(bend[2]) / 2)
}
