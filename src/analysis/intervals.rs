//! The loops of the program, as nested ranges of positions in the block order.
//!
//! A forward edge that skips a position becomes a `break`, so it needs an interval that holds its
//! source and ends at its target. vkd3d grows intervals edge by edge, rescanning all of them each
//! time, and arrives at the smallest ones that nest. Taking the edges by target position gives the
//! same ones in a single sweep: an interval is final once the sweep has passed its end, and only
//! the outermost of those behind the sweep can force a new one to grow.

use super::{LoopId, Loops, Order};
use crate::ir::{BlockId, Edge, Graph, Id, IdVec, Lists, id};
use crate::steps::{Event, Observer};
use serde::{Deserialize, Serialize};

id!(
    /// An interval, and the `loop` made from it. Its index is that loop's number.
    IntervalId
);

/// `continue` goes to position `begin`, and `break` to position `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interval {
    pub begin: u32,
    pub end: u32,
    /// The natural loop that it spans. A synthetic interval has none.
    pub natural: Option<LoopId>,
}

/// How an edge that skips a position gets its interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Service {
    /// An interval that ends at the target holds the source already.
    Served,
    /// A synthetic interval is created, and begins at this position for now.
    Created { begin: u32 },
    /// The synthetic interval that ends at the target now begins at this position.
    Grown { begin: u32 },
}

/// Sorted by `begin` ascending, then `end` descending, so outer intervals come first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intervals {
    sorted: IdVec<IntervalId, Interval>,
    /// The outermost interval that ends at each position.
    ending: Vec<Option<IntervalId>>,
    of_loops: IdVec<LoopId, IntervalId>,
}

impl Intervals {
    pub fn find(graph: &Graph, loops: &Loops, order: &Order, observer: &mut impl Observer) -> Self {
        let mut all = Vec::with_capacity(order.blocks().len());
        let mut natural_begins = vec![u32::MAX; order.blocks().len() + 1];
        for (id, natural) in loops.iter().rev() {
            let begin = order.position(natural.header);
            let end = begin + natural.size;
            all.push(Interval { begin, end, natural: Some(id) });
            natural_begins[end as usize] = natural_begins[end as usize].min(begin);
            observer.record(Event::NaturalInterval { natural: id });
        }
        let skips = skipping_edges(graph, loops, order);
        // The outermost intervals that the sweep has passed, in order.
        let mut passed: Vec<(u32, u32)> = Vec::new();
        for (&to, end) in order.blocks().iter().zip(0..) {
            let natural_begin = natural_begins[end as usize];
            let mut begin = natural_begin.min(end);
            for from in skips[to].chunk_by(|a, b| a == b).map(|repeats| repeats[0]) {
                let source = order.position(from);
                let service = if source >= begin {
                    Service::Served
                } else {
                    let is_new = begin == natural_begin.min(end);
                    begin = enclose(&mut passed, source);
                    if is_new { Service::Created { begin } } else { Service::Grown { begin } }
                };
                observer.record(Event::Skip { edge: Edge { from, to }, service });
            }
            if begin < natural_begin.min(end) {
                all.push(Interval { begin, end, natural: None });
            }
            if begin < end {
                enclose(&mut passed, begin);
                passed.push((begin, end));
            }
        }
        all.sort_by_key(|interval| u64::from(interval.begin) << 32 | u64::from(!interval.end));
        Self::new(all.into(), loops, order)
    }

    pub(crate) fn new(sorted: IdVec<IntervalId, Interval>, loops: &Loops, order: &Order) -> Self {
        let mut ending = vec![None; order.blocks().len() + 1];
        let mut of_loops = IdVec::filled(IntervalId::new(0), loops.len());
        for (id, interval) in sorted.iter().rev() {
            if let Some(natural) = interval.natural {
                of_loops[natural] = id;
            }
            ending[interval.end as usize] = Some(id);
        }
        Self { sorted, ending, of_loops }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (IntervalId, &Interval)> {
        self.sorted.iter()
    }

    /// The outermost interval that ends at a position.
    #[inline]
    pub fn ending_at(&self, end: u32) -> Option<IntervalId> {
        self.ending[end as usize]
    }

    /// The innermost interval that begins at `begin` and holds `position`. There must be one.
    pub fn beginning_at(&self, begin: u32, position: u32) -> IntervalId {
        let precedes =
            |other: &Interval| other.begin < begin || other.begin == begin && other.end > position;
        IntervalId::new(self.sorted.values().partition_point(precedes) - 1)
    }

    /// The interval that spans a natural loop.
    pub fn of_loop(&self, id: LoopId) -> IntervalId {
        self.of_loops[id]
    }
}

impl std::ops::Index<IntervalId> for Intervals {
    type Output = Interval;

    fn index(&self, id: IntervalId) -> &Interval {
        &self.sorted[id]
    }
}

/// For each block, the sources whose edges to it skip a position, in block order.
fn skipping_edges(graph: &Graph, loops: &Loops, order: &Order) -> Lists<BlockId, BlockId> {
    let mut skips = Vec::with_capacity(graph.target_count());
    for from in graph.blocks().filter(|&block| loops.reaches(block)) {
        let next = order.position(from) + 1;
        skips.extend(
            graph
                .targets(from)
                .iter()
                .filter(|&&to| order.position(to) > next)
                .map(|&to| (to, from)),
        );
    }
    Lists::grouped(graph.len(), skips.iter().copied())
}

/// Where an interval must begin to hold `position` and cut none of `passed`. Drops those it holds.
fn enclose(passed: &mut Vec<(u32, u32)>, position: u32) -> u32 {
    let mut begin = position;
    while let Some((inner_begin, _)) = passed.pop_if(|&mut (_, end)| end > position) {
        begin = begin.min(inner_begin);
    }
    begin
}
