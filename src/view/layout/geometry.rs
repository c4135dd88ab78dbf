//! Points and rectangles.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    #[must_use]
    pub fn moved(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    /// The point at `distance` from this one, along the axis that leads to `goal`.
    #[must_use]
    pub fn towards(self, goal: Self, distance: i32) -> Self {
        self.moved((goal.x - self.x).signum() * distance, (goal.y - self.y).signum() * distance)
    }

    /// The distance along the axes.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }
}

/// A rectangle, its border included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub const fn new(left: i32, top: i32, size: Size) -> Self {
        Self { left, top, right: left + size.width, bottom: top + size.height }
    }

    pub fn at(point: Point) -> Self {
        Self::new(point.x, point.y, Size::default())
    }

    /// The smallest rectangle around some others, or an empty one at the origin.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().reduce(Self::union).unwrap_or_default()
    }

    pub fn through(points: &[Point]) -> Self {
        Self::around(points.iter().copied().map(Self::at))
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn size(self) -> Size {
        Size::new(self.width(), self.height())
    }

    pub fn centre(self) -> Point {
        Point::new(self.left + self.width() / 2, self.top + self.height() / 2)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[must_use]
    pub fn moved(self, x: i32, y: i32) -> Self {
        Self::new(self.left + x, self.top + y, self.size())
    }

    #[must_use]
    pub fn grown(self, x: i32, y: i32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - x, top: top - y, right: right + x, bottom: bottom + y }
    }

    pub fn meets(self, other: Self) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }

    pub fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The point of this rectangle that is nearest to `point`.
    pub fn clamp(self, point: Point) -> Point {
        Point::new(point.x.clamp(self.left, self.right), point.y.clamp(self.top, self.bottom))
    }
}
