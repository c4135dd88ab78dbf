//! Tells taps, drags and pinches apart, for a mouse and for fingers alike.

use super::camera::Pair;

/// A press that strays less than this is a tap.
const SLOP: f64 = 5.0;

#[derive(Default)]
pub struct Pointers {
    down: Vec<(i32, Pair)>,
    has_moved: bool,
}

/// A drag and a pinch in one.
#[derive(Debug, PartialEq)]
pub struct Motion {
    pub by: Pair,
    pub factor: f64,
    pub around: Pair,
}

fn distance(a: Pair, b: Pair) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

impl Pointers {
    pub fn press(&mut self, id: i32, at: Pair) {
        self.down.retain(|&(other, _)| other != id);
        self.has_moved = !self.down.is_empty();
        self.down.push((id, at));
    }

    pub fn drag(&mut self, id: i32, to: Pair) -> Option<Motion> {
        let index = self.down.iter().position(|&(other, _)| other == id)?;
        let from = self.down[index].1;
        self.has_moved |= distance(from, to) >= SLOP;
        if !self.has_moved {
            return None;
        }
        self.down[index].1 = to;
        let share = self.down.len() as f64;
        let by = [0, 1].map(|axis| (to[axis] - from[axis]) / share);
        let [(_, a), (_, b)] = self.down[..] else {
            return Some(Motion { by, factor: 1.0, around: to });
        };
        let other = if index == 0 { b } else { a };
        let factor = distance(to, other).max(1.0) / distance(from, other).max(1.0);
        Some(Motion { by, factor, around: [0, 1].map(|axis| a[axis].midpoint(b[axis])) })
    }

    /// Whether the press was a tap.
    pub fn release(&mut self, id: i32) -> bool {
        let count = self.down.len();
        self.down.retain(|&(other, _)| other != id);
        self.down.len() < count && !self.has_moved
    }

    pub fn is_dragging(&self) -> bool {
        self.has_moved && !self.down.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shaky_press_is_a_tap_and_a_drag_is_not() {
        let mut pointers = Pointers::default();
        pointers.press(1, [10.0, 10.0]);
        assert_eq!(pointers.drag(1, [12.0, 11.0]), None);
        assert!(pointers.release(1));
        pointers.press(1, [10.0, 10.0]);
        assert_eq!(pointers.drag(1, [30.0, 10.0]).map(|motion| motion.by), Some([20.0, 0.0]));
        assert!(!pointers.release(1));
    }

    #[test]
    fn two_fingers_zoom_around_their_middle() {
        let mut pointers = Pointers::default();
        pointers.press(1, [0.0, 0.0]);
        pointers.press(2, [100.0, 0.0]);
        let expected = Motion { by: [50.0, 0.0], factor: 2.0, around: [100.0, 0.0] };
        assert_eq!(pointers.drag(2, [200.0, 0.0]), Some(expected));
    }
}
