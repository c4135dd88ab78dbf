//! Which part of a diagram is in sight. Nothing here touches the DOM.

use structurizer::view::draw::Viewport;
use structurizer::view::layout::{Point, Rect};

/// A point or a size in the pane's pixels.
pub type Pair = [f64; 2];

const MAX_SCALE: f64 = 4.0;
/// A small drawing fills its pane only up to this scale.
const MAX_FIT: f64 = 1.5;
/// A drawing that would fit only below this scale starts at its top instead.
const MIN_READABLE: f64 = 0.6;
const READABLE: f64 = 0.85;
/// The pixels kept around a fitted drawing, and around a place that is brought into sight.
const PADDING: f64 = 6.0;
const CONTEXT: f64 = 36.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the diagram in the middle of the pane.
    pub centre: Pair,
    pub scale: f64,
    pub size: Pair,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: [0.0; 2], scale: 1.0, size: [0.0; 2] }
    }
}

pub fn pair(point: Point) -> Pair {
    [point.x, point.y].map(f64::from)
}

/// A rectangle's two ends along each axis.
fn spans(rect: Rect) -> [Pair; 2] {
    [[rect.left, rect.right], [rect.top, rect.bottom]].map(|span| span.map(f64::from))
}

fn each(axis: impl Fn(usize) -> f64) -> Pair {
    [axis(0), axis(1)]
}

impl Camera {
    /// The scale at which `bounds` would fill each axis.
    fn filling(self, bounds: Rect) -> Pair {
        let spans = spans(bounds);
        each(|it| (self.size[it] - 2.0 * PADDING).max(1.0) / (spans[it][1] - spans[it][0]).max(1.0))
    }

    pub fn fitting(self, bounds: Rect) -> Self {
        let [across, down] = self.filling(bounds);
        Self { centre: pair(bounds.centre()), scale: across.min(down).min(MAX_FIT), ..self }
    }

    /// All of `bounds` if it can be read that way, and otherwise what lies around `entry`.
    pub fn home(self, bounds: Rect, entry: Rect) -> Self {
        let fitted = self.fitting(bounds);
        if fitted.scale >= MIN_READABLE {
            return fitted;
        }
        let scale = self.filling(bounds)[0].clamp(MIN_READABLE + 0.1, READABLE);
        Self { centre: pair(entry.centre()), scale, ..self }.filled_by(bounds)
    }

    /// Shows no more of the void around `bounds` than it must.
    pub fn filled_by(self, bounds: Rect) -> Self {
        let centre = each(|axis| {
            let ([low, high], half) =
                (spans(bounds)[axis], self.half()[axis] - PADDING / self.scale);
            let middle = low.midpoint(high);
            self.centre[axis].clamp((low + half).min(middle), (high - half).max(middle))
        });
        Self { centre, ..self }
    }

    /// Keeps some of `bounds` in sight.
    pub fn tethered(self, bounds: Rect) -> Self {
        let centre = each(|axis| {
            let ([low, high], slack) = (spans(bounds)[axis], self.half()[axis] * 0.6);
            self.centre[axis].clamp(low - slack, high + slack)
        });
        Self { centre, ..self }
    }

    /// Half of what is in sight, in the diagram's units.
    fn half(self) -> Pair {
        self.size.map(|size| size / 2.0 / self.scale)
    }

    /// The point of the diagram under a point of the pane.
    pub fn under(self, at: Pair) -> Pair {
        each(|axis| self.centre[axis] + at[axis] / self.scale - self.half()[axis])
    }

    /// The point of the pane over a point of the diagram.
    pub fn over(self, point: Pair) -> Pair {
        each(|axis| (point[axis] - self.centre[axis]) * self.scale + self.size[axis] / 2.0)
    }

    pub fn sight(self) -> Rect {
        let [[left, top], [right, bottom]] =
            [[0.0; 2], self.size].map(|corner| self.under(corner).map(|value| value as i32));
        Rect { left, top, right, bottom }
    }

    /// Moves what is shown by some pixels.
    pub fn panned(self, by: Pair) -> Self {
        Self { centre: each(|axis| self.centre[axis] - by[axis] / self.scale), ..self }
    }

    /// Zooms around a point of the pane, but not far out past all of `bounds`.
    pub fn zoomed(self, factor: f64, at: Pair, bounds: Rect) -> Self {
        let least = (self.fitting(bounds).scale * 0.7).min(self.scale);
        let zoomed = Self { scale: (self.scale * factor).clamp(least, MAX_SCALE), ..self };
        let drift = zoomed.over(self.under(at));
        zoomed.panned(each(|axis| at[axis] - drift[axis]))
    }

    /// Brings the first of `places` into sight, with those of the others that fit beside it.
    pub fn showing(self, places: &[Rect], bounds: Rect) -> Self {
        let fits = |rect| self.filling(rect).iter().all(|&scale| scale * 0.9 >= self.scale);
        let add = |all: Rect, place| Some(all.union(place)).filter(|&it| fits(it)).unwrap_or(all);
        let Some(wanted) = places.iter().copied().reduce(add) else { return self };
        if self.sight().holds(wanted) {
            return self;
        }
        let is_near = self.sight().meets(wanted.grown(60, 60));
        let centre = each(|axis| {
            let ([low, high], half) = (spans(wanted)[axis], self.half()[axis]);
            let (middle, reach) = (low.midpoint(high), half - CONTEXT / self.scale);
            let nearest =
                self.centre[axis].clamp((high - reach).min(middle), (low + reach).max(middle));
            if is_near || nearest == self.centre[axis] { nearest } else { middle }
        });
        Self { centre, ..self }.filled_by(bounds)
    }

    /// Zooms out until all of `places` are in sight, as far as that leaves them legible.
    pub fn framing(self, places: &[Rect], bounds: Rect) -> Self {
        let Some(all) = places.iter().copied().reduce(Rect::union) else { return self };
        let scale = (self.fitting(all).scale * 0.89).max(MIN_READABLE).min(self.scale);
        Self { scale, ..self }.showing(places, bounds)
    }

    /// Part of the way to `goal`, from 0 to 1.
    pub fn towards(self, goal: Self, part: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * part;
        let centre = each(|axis| mix(self.centre[axis], goal.centre[axis]));
        Self { centre, scale: 1.0 / mix(1.0 / self.scale, 1.0 / goal.scale), ..goal }
    }

    /// What to draw: what is in sight, rounded outwards so that a small move changes nothing.
    pub fn viewport(self) -> Viewport {
        // Two bits of the mantissa give four scales for each doubling.
        let scale = f64::from_bits(self.scale.to_bits() >> 50 << 50);
        let tile = ((32.0 / scale) as u32).next_power_of_two() as i32;
        let down = |value: i32| value.div_euclid(tile).saturating_mul(tile);
        let up = |value: i32| down(value).saturating_add(tile);
        let Rect { left, top, right, bottom } = self.sight();
        let area = Rect { left: down(left), top: down(top), right: up(right), bottom: up(bottom) };
        Viewport::Window { area: area.grown(12, 12), scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use structurizer::view::layout::Size;

    const PANE: Camera = Camera { centre: [0.0; 2], scale: 1.0, size: [400.0, 600.0] };
    const TALL: Rect = Rect::new(-150, 0, Size::new(300, 90_000));

    fn block(top: i32) -> Rect {
        Rect::new(-30, top, Size::new(60, 28))
    }

    #[test]
    fn home_fits_a_small_diagram_and_stays_readable_on_a_tall_one() {
        let small = Rect::new(-150, 0, Size::new(300, 800));
        assert!(PANE.home(small, block(0)).sight().holds(small));
        let home = PANE.home(TALL, block(0));
        assert!(home.scale >= MIN_READABLE && home.sight().holds(block(0)));
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let at = [37.0, 410.0];
        let (before, after) = (PANE.under(at), PANE.zoomed(1.7, at, TALL).under(at));
        assert!((before[0] - after[0]).hypot(before[1] - after[1]) < 1e-9);
    }

    #[test]
    fn framing_zooms_out_for_what_lies_apart_but_stays_legible() {
        let near = [block(5000), block(5700)];
        assert!(PANE.framing(&near, TALL).sight().holds(near[0].union(near[1])));
        let far = PANE.framing(&[block(5000), block(9000)], TALL);
        assert!(far.scale >= MIN_READABLE && far.sight().holds(block(5000)));
    }

    #[test]
    fn showing_moves_only_for_what_is_out_of_sight() {
        let home = PANE.home(TALL, block(0));
        assert_eq!(home.showing(&[block(100)], TALL), home);
        let moved = home.showing(&[block(50_000), block(0), block(50_300)], TALL);
        assert!(moved.sight().holds(block(50_000).union(block(50_300))));
    }
}
