//! Finds what lies in a rectangle without looking at the rest: a packed tree of bounding boxes.

use super::Rect;
use crate::sort::Sort as _;
use serde::{Deserialize, Serialize};

const FAN_OUT: usize = 4;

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
    /// Groups items of like size, from the top down, so that a long one hides no short ones.
    pub fn new(entries: impl Iterator<Item = (T, Rect)>) -> Self {
        let mut entries: Vec<_> = entries.collect();
        entries.order_by_cached(|(_, rect)| {
            (((rect.width() + rect.height()) / 1024 + 1).ilog2(), rect.top, rect.left)
        });
        let (items, boxes) = entries.into_iter().unzip();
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
        let mut todo = Vec::from_iter(self.bounds().map(|_| (self.levels.len() - 1, 0)));
        std::iter::from_fn(move || {
            loop {
                match todo.pop()? {
                    (level, node) if !self.levels[level][node].meets(area) => {}
                    (0, node) => return Some(self.items[node]),
                    (level, node) => {
                        todo.extend(self.below(level, node).rev().map(|child| (level - 1, child)));
                    }
                }
            }
        })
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
