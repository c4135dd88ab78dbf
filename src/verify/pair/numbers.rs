//! Sets of integers, as intervals.

use crate::ir::{Id, id};
use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// Closed intervals in order, with a gap between any two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numbers(Vec<(u64, u64)>);

/// How an integer compares with another. The other four relations are the opposites of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `<`
    Less {
        /// Whether the top bit is a sign.
        is_signed: bool,
    },
    /// `>`
    Greater {
        /// Whether the top bit is a sign.
        is_signed: bool,
    },
}

impl Comparison {
    /// The same with its operands exchanged.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Equal => self,
            Self::Less { is_signed } => Self::Greater { is_signed },
            Self::Greater { is_signed } => Self::Less { is_signed },
        }
    }

    /// The numbers of some bits that compare so with `bound`, or that do not.
    pub(crate) fn solutions(self, bound: u64, bits: u32, is_negated: bool) -> Numbers {
        let all = Numbers::of_bits(bits);
        let holding = match self {
            Self::Equal => Numbers::only(bound),
            Self::Less { is_signed } | Self::Greater { is_signed } => {
                // Adding half of the range turns the signed order into the unsigned one.
                let bias = u64::from(is_signed) << (bits - 1);
                let up_to = Numbers(vec![(0, bound ^ bias)]);
                let biased = match self {
                    Self::Less { .. } => up_to.minus(&Numbers::only(bound ^ bias)),
                    _ => all.minus(&up_to),
                };
                biased.lowered_by(bias, bits)
            }
        };
        if is_negated { all.minus(&holding) } else { holding }
    }
}

impl Numbers {
    pub(crate) fn only(number: u64) -> Self {
        Self(vec![(number, number)])
    }

    /// The largest number of some bits, from 1 to 64.
    pub(crate) fn mask(bits: u32) -> u64 {
        u64::MAX >> (64 - bits)
    }

    pub(crate) fn of_bits(bits: u32) -> Self {
        Self(vec![(0, Self::mask(bits))])
    }

    pub(crate) fn listed(numbers: impl IntoIterator<Item = u64>) -> Self {
        Self::covering(numbers.into_iter().map(|number| (number, number)).collect())
    }

    fn covering(mut intervals: Vec<(u64, u64)>) -> Self {
        intervals.sort_unstable();
        intervals.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self(intervals)
    }

    /// Each number less `amount`, wrapping at some bits.
    pub(crate) fn lowered_by(&self, amount: u64, bits: u32) -> Self {
        let mask = Self::mask(bits);
        let lowered = self.0.iter().flat_map(|&(low, high)| {
            let [low, high] = [low, high].map(|end| end.wrapping_sub(amount) & mask);
            if low <= high { vec![(low, high)] } else { vec![(low, mask), (0, high)] }
        });
        Self::covering(lowered.collect())
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::covering([&self.0[..], &other.0].concat())
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let overlaps = self.0.iter().flat_map(|&(low, high)| {
            let rest = &other.0[other.0.partition_point(|&(_, end)| end < low)..];
            let met = rest.iter().take_while(move |&&(start, _)| start <= high);
            met.map(move |&(start, end)| (start.max(low), end.min(high)))
        });
        Self(overlaps.collect())
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        let starts = [Some(0)].into_iter().chain(other.0.iter().map(|it| it.1.checked_add(1)));
        let ends = other.0.iter().map(|it| it.0.checked_sub(1)).chain([Some(u64::MAX)]);
        let gaps = starts.zip(ends).filter_map(|(start, end)| start.zip(end));
        self.intersection(&Self(gaps.collect()))
    }

    pub(crate) fn contains(&self, number: u64) -> bool {
        let next = self.0.get(self.0.partition_point(|&(_, end)| end < number));
        next.is_some_and(|&(start, _)| start <= number)
    }

    /// The least and the greatest.
    pub(crate) fn bounds(&self) -> Option<(u64, u64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn interval_count(&self) -> usize {
        self.0.len()
    }
}

id!(
    /// A set among some [`Sets`].
    SetId
);

/// Gives each distinct set an id, so that values are small and compare at once.
pub(super) struct Sets(IndexSet<Numbers, RandomState>);

impl Sets {
    pub fn new() -> Self {
        Self(IndexSet::from_iter([Numbers::of_bits(64)]))
    }

    /// The set of all numbers.
    pub fn all() -> SetId {
        SetId::new(0)
    }

    pub fn id(&mut self, numbers: Numbers) -> SetId {
        SetId::new(self.0.insert_full(numbers).0)
    }

    pub fn union(&mut self, left: SetId, right: SetId) -> SetId {
        if left == right { left } else { self.id(self[left].union(&self[right])) }
    }

    pub fn intersection(&mut self, left: SetId, right: SetId) -> SetId {
        match (left, right) {
            _ if left == right || right == Self::all() => left,
            _ => self.id(self[left].intersection(&self[right])),
        }
    }

    pub fn minus(&mut self, left: SetId, right: SetId) -> SetId {
        self.id(self[left].minus(&self[right]))
    }
}

impl std::ops::Index<SetId> for Sets {
    type Output = Numbers;

    fn index(&self, id: SetId) -> &Numbers {
        &self.0[id.index()]
    }
}

#[test]
fn solutions_are_those_of_arithmetic() {
    let signed = |number: u64| (number as i8) << 4 >> 4;
    for (bound, number, offset) in (0..4096).map(|all| (all >> 8, all >> 4 & 15, all & 15)) {
        let sum = (number + offset) & 15;
        for (comparison, holds) in [
            (Comparison::Equal, sum == bound),
            (Comparison::Less { is_signed: false }, sum < bound),
            (Comparison::Greater { is_signed: false }, sum > bound),
            (Comparison::Less { is_signed: true }, signed(sum) < signed(bound)),
            (Comparison::Greater { is_signed: true }, signed(sum) > signed(bound)),
        ] {
            for is_negated in [false, true] {
                let solutions = comparison.solutions(bound, 4, is_negated).lowered_by(offset, 4);
                assert_eq!(solutions.contains(number), holds != is_negated);
            }
        }
    }
}
