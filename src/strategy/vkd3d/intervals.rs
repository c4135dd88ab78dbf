//! The loops of the program, as nested ranges of positions in the block order.
//!
//! A forward edge that skips a position becomes a `break`, so it needs an interval that holds its
//! source and ends at its target. vkd3d grows intervals edge by edge, rescanning all of them each
//! time, and arrives at the smallest ones that nest. Taking the edges by target position gives the
//! same ones in a single sweep: an interval is final once the sweep has passed its end, and only
//! the outermost of those behind the sweep can force a new one to grow.

use super::Event;
use crate::analysis::{Loops, Order};
use crate::ir::{BlockId, Edge, Graph, Lists};
use crate::program::{Label, LabelKind};
use crate::strategy::{Chart, Interval, Intervals};
use crate::trace::Observer;

/// How an edge that skips a position gets its interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Service {
    /// An interval that ends at the target holds the source already.
    Served,
    /// A synthetic interval is created, and begins at this position for now.
    Created { begin: u32 },
    /// The synthetic interval that ends at the target now begins at this position.
    Grown { begin: u32 },
}

pub fn find(
    graph: &Graph,
    loops: &Loops,
    order: &Order,
    observer: &mut impl Observer<Event>,
) -> Intervals {
    let mut all = Vec::with_capacity(order.blocks().len());
    let mut natural_begins = vec![u32::MAX; order.blocks().len() + 1];
    for (id, natural) in loops.iter().rev() {
        let begin = order.position(natural.header);
        let end = begin + natural.size;
        all.push(Interval { begin, end, kind: LabelKind::Natural { header: natural.header } });
        natural_begins[end as usize] = natural_begins[end as usize].min(begin);
        observer.record(Event::NaturalInterval(id));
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
            observer.record(Event::Skip(Edge { from, to }, service));
        }
        if begin < natural_begin.min(end) {
            all.push(Interval { begin, end, kind: LabelKind::Synthetic });
        }
        if begin < end {
            enclose(&mut passed, begin);
            passed.push((begin, end));
        }
    }
    all.sort_by_key(|interval| u64::from(interval.begin) << 32 | u64::from(!interval.end));
    Intervals::new(all.into(), order.blocks().len())
}

/// The interval that an edge which skips a position breaks out of.
pub fn serving(chart: &Chart, edge: Edge) -> Label {
    let end = chart.order.position(edge.to);
    chart.intervals.ending_at(end).expect("a skipping edge has an interval")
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
