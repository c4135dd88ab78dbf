//! A set of strips that finds any strip's nearest neighbours in a few steps.

use super::strips::StripId;
use crate::ir::Id;

/// A bit for each strip, then levels with a bit for each word below that is not zero.
pub struct StripSet(Vec<Vec<u64>>);

impl StripSet {
    pub fn new(strips: usize) -> Self {
        let words = |&bits: &usize| (bits > 1).then(|| bits.div_ceil(64));
        let counts = std::iter::successors(Some(strips.div_ceil(64)), words);
        Self(counts.map(|count| vec![0; count]).collect())
    }

    pub fn contains(&self, id: StripId) -> bool {
        self.0[0][id.index() / 64] >> (id.index() % 64) & 1 == 1
    }

    pub fn set(&mut self, id: StripId, is_member: bool) {
        let (mut index, mut is_set) = (id.index(), is_member);
        for level in &mut self.0 {
            let (word, bit) = (&mut level[index / 64], index % 64);
            *word = *word & !(1 << bit) | u64::from(is_set) << bit;
            (index, is_set) = (index / 64, *word != 0);
        }
    }

    pub fn left_of(&self, id: StripId) -> Option<StripId> {
        self.nearest(id, |bit| !(u64::MAX << bit), u64::ilog2)
    }

    pub fn right_of(&self, id: StripId) -> Option<StripId> {
        self.nearest(id, |bit| u64::MAX << bit << 1, u64::trailing_zeros)
    }

    /// `beyond` masks the bits on one side of a bit, and `first` picks the nearest of those.
    #[inline]
    fn nearest(
        &self,
        id: StripId,
        beyond: impl Fn(usize) -> u64,
        first: impl Fn(u64) -> u32,
    ) -> Option<StripId> {
        let mut index = id.index();
        for (height, level) in self.0.iter().enumerate() {
            let word = level[index / 64] & beyond(index % 64);
            index /= 64;
            if word != 0 {
                let down = |index: usize, word| index * 64 + first(word) as usize;
                let below = self.0[..height].iter().rev();
                let found = below.fold(down(index, word), |index, level| down(index, level[index]));
                return Some(StripId::new(found));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn it_agrees_with_an_ordered_set() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, 64, 65, 4097, 300_000] {
            let (mut open, mut expected) = (StripSet::new(count), BTreeSet::new());
            for _ in 0..300 {
                let id = StripId::new(rng.usize(..count));
                let right = expected.range(StripId::new(id.index() + 1)..).next().copied();
                assert_eq!(open.left_of(id), expected.range(..id).next_back().copied());
                assert_eq!((open.right_of(id), open.contains(id)), (right, expected.contains(&id)));
                let (changed, is_member) =
                    right.filter(|_| rng.u8(..3) == 0).map_or((id, true), |it| (it, false));
                open.set(changed, is_member);
                expected.remove(&changed);
                expected.extend(is_member.then_some(changed));
            }
        }
    }
}
