//! A strategy's own view: its blocks in a column, beside the range that each label spans.

use crate::analysis::Order;
use crate::ir::{BlockId, Edge, Id, IdVec};
use crate::program::{Label, LabelKind, Op, Program};
use foldhash::HashSet;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Chart {
    pub order: Order,
    pub intervals: Intervals,
}

/// `continue` goes to position `begin`, and `break` to position `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Interval {
    pub begin: u32,
    pub end: u32,
    pub kind: LabelKind,
}

/// One for each label, by `begin` ascending and then `end` descending, so outer ones come first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Intervals {
    sorted: IdVec<Label, Interval>,
    /// The outermost interval that ends at each position.
    ending: Vec<Option<Label>>,
}

/// How much of a [`Chart`] is known at a step.
#[derive(Clone, Debug)]
pub struct ChartState {
    /// By position.
    pub is_placed: Vec<bool>,
    /// While blocks are placed from a list: those that wait in it, earliest arrival first.
    pub ready: Option<Vec<BlockId>>,
    /// Where each interval begins so far, if it exists yet.
    pub begins: IdVec<Label, Option<u32>>,
    /// The forward edges that have been given their interval. `None` if all have.
    pub served: Option<HashSet<Edge>>,
}

impl Chart {
    /// That of a program whose labels each hold a block, and open in order.
    pub(crate) fn of(program: &Program, graph_size: usize) -> Self {
        let unopened = |&kind| Interval { begin: 0, end: 0, kind };
        let mut intervals: IdVec<_, _> = program.labels().values().iter().map(unopened).collect();
        let (mut blocks, mut open) = (Vec::new(), Vec::new());
        for &op in program.ops.iter() {
            blocks.extend(op.block());
            if op.is_opener() {
                open.push((op.label(), blocks.len() as u32));
            } else if let Some((Some(label), begin)) = open.pop_if(|_| op == Op::End) {
                intervals[label] = Interval { begin, end: blocks.len() as u32, ..intervals[label] };
            }
        }
        let intervals = Intervals::new(intervals, blocks.len());
        Self { order: Order::new(blocks, graph_size), intervals }
    }

    /// The blocks that a label's interval holds.
    pub fn blocks_in(&self, Interval { begin, end, .. }: Interval) -> &[BlockId] {
        &self.order.blocks()[begin as usize..end as usize]
    }
}

impl Intervals {
    pub(crate) fn new(sorted: IdVec<Label, Interval>, positions: usize) -> Self {
        let mut ending = vec![None; positions + 1];
        for (label, interval) in sorted.iter().rev() {
            ending[interval.end as usize] = Some(label);
        }
        Self { sorted, ending }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Label, &Interval)> {
        self.sorted.iter()
    }

    /// The outermost interval that ends at a position.
    #[inline]
    pub fn ending_at(&self, end: u32) -> Option<Label> {
        self.ending[end as usize]
    }

    /// The innermost interval that begins at `begin` and holds `position`. There must be one.
    pub(crate) fn innermost_from(&self, begin: u32, position: u32) -> Label {
        let precedes =
            |other: &Interval| other.begin < begin || other.begin == begin && other.end > position;
        Label::new(self.sorted.values().partition_point(precedes) - 1)
    }

    /// All that begin at a position, the outermost first.
    pub(crate) fn beginning_at(&self, begin: u32) -> impl Iterator<Item = Label> + use<> {
        let before = |limit| self.sorted.values().partition_point(|other| other.begin < limit);
        (before(begin)..before(begin + 1)).map(Label::new)
    }
}

impl std::ops::Index<Label> for Intervals {
    type Output = Interval;

    fn index(&self, label: Label) -> &Interval {
        &self.sorted[label]
    }
}

impl ChartState {
    pub(crate) fn empty(chart: &Chart) -> Self {
        let is_placed = vec![false; chart.order.blocks().len()];
        let begins = IdVec::filled(None, chart.intervals.len());
        Self { is_placed, ready: None, begins, served: None }
    }

    pub(crate) fn complete(chart: &Chart) -> Self {
        let is_placed = vec![true; chart.order.blocks().len()];
        let begins = chart.intervals.iter().map(|(_, interval)| Some(interval.begin)).collect();
        Self { is_placed, ready: None, begins, served: None }
    }

    pub(crate) fn place(&mut self, chart: &Chart, block: BlockId) {
        self.is_placed[chart.order.position(block) as usize] = true;
    }

    /// Shows an interval at its full size.
    pub(crate) fn open(&mut self, chart: &Chart, label: Label) {
        self.begins[label] = Some(chart.intervals[label].begin);
    }
}
