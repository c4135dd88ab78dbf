//! Finds what lies in a rectangle without looking at the rest: a packed tree of bounding boxes.

use super::Rect;
use serde::{Deserialize, Serialize};

const FAN_OUT: usize = 4;
/// Boxes that start nearer to each other than this may be packed in any order.
const CELL: i32 = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Index<T> {
    items: Vec<T>,
    /// The items' own boxes, then those around every [`FAN_OUT`] of the level before.
    levels: Vec<Vec<Rect>>,
}

/// What a rectangle holds, in as much detail as a budget allows.
pub enum Sight<T> {
    Items(Vec<T>),
    /// Boxes around neighbouring items, of which there are too many.
    Crowds(Vec<Rect>),
}

impl<T: Copy> Index<T> {
    pub fn new(entries: impl Iterator<Item = (T, Rect)>) -> Self {
        let (items, rects): (Vec<_>, Vec<_>) = entries.unzip();
        let order = packing_order(&rects);
        let items = order.iter().map(|&at| items[at as usize]).collect();
        let boxes = order.iter().map(|&at| rects[at as usize]).collect();
        let levels = std::iter::successors(Some(boxes), |level: &Vec<Rect>| {
            let groups = level.chunks(FAN_OUT).map(|group| Rect::around(group.iter().copied()));
            (level.len() > 1).then(|| groups.collect())
        });
        Self { items, levels: levels.collect() }
    }

    /// The box around everything.
    pub fn bounds(&self) -> Option<Rect> {
        self.levels.last()?.first().copied()
    }

    /// The items whose boxes meet `area`, small ones first.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = T> {
        let mut next = self.bounds().map(|_| (self.levels.len() - 1, 0));
        std::iter::from_fn(move || {
            loop {
                let (level, node) = next?;
                let meets = self.levels[level][node].meets(area);
                if meets && level > 0 {
                    next = Some((level - 1, node * FAN_OUT));
                    continue;
                }
                next = self.after(level, node);
                if meets {
                    return Some(self.items[node]);
                }
            }
        })
    }

    /// The next sibling of a node, or of its nearest ancestor that has one.
    #[inline]
    fn after(&self, mut level: usize, mut node: usize) -> Option<(usize, usize)> {
        while node + 1 == self.levels.get(level)?.len() || (node + 1).is_multiple_of(FAN_OUT) {
            (level, node) = (level + 1, node / FAN_OUT);
        }
        Some((level, node + 1))
    }

    /// At most `budget` items or crowds that cover everything in `area`.
    pub fn look(&self, area: Rect, budget: usize) -> Sight<T> {
        let mut nodes = Vec::from_iter(self.bounds().filter(|all| all.meets(area)).map(|_| 0));
        for level in (1..self.levels.len()).rev() {
            let children = nodes.iter().flat_map(|&node| self.below(level, node));
            let finer: Vec<_> =
                children.filter(|&child| self.levels[level - 1][child].meets(area)).collect();
            if finer.len() > budget {
                return Sight::Crowds(nodes.iter().map(|&node| self.levels[level][node]).collect());
            }
            nodes = finer;
        }
        Sight::Items(nodes.iter().map(|&node| self.items[node]).collect())
    }

    fn below(&self, level: usize, node: usize) -> std::ops::Range<usize> {
        node * FAN_OUT..((node + 1) * FAN_OUT).min(self.levels[level - 1].len())
    }
}

/// Groups boxes of like size, from the top down, so that a long one hides no short ones.
///
/// Comparing would take a third of a layout's time, so this sorts by digits.
fn packing_order(rects: &[Rect]) -> Vec<u32> {
    let all = Rect::around(rects.iter().copied());
    let [x_bits, y_bits] = [all.width(), all.height()].map(|side| (side / CELL + 1).ilog2() + 1);
    let key = |rect: &Rect| {
        let size = ((rect.width() + rect.height()) / 1024 + 1).ilog2();
        let [x, y] = [rect.left - all.left, rect.top - all.top].map(|at| (at / CELL) as u64);
        (u64::from(size) << y_bits | y) << x_bits | x
    };
    let mut keyed = Vec::from_iter(rects.iter().map(key).zip(0u32..));
    let mut spare = keyed.clone();
    for shift in (0..x_bits + y_bits + 5).step_by(8) {
        let digit = |key: u64| usize::from((key >> shift) as u8);
        let (mut starts, mut total) = ([0; 256], 0);
        keyed.iter().for_each(|&(key, _)| starts[digit(key)] += 1);
        starts.iter_mut().for_each(|start| total += std::mem::replace(start, total));
        for &entry in &keyed {
            spare[starts[digit(entry.0)]] = entry;
            starts[digit(entry.0)] += 1;
        }
        std::mem::swap(&mut keyed, &mut spare);
    }
    keyed.into_iter().map(|(_, at)| at).collect()
}
