//! Sets booleans so that the ties between them are worth nearly as much as they can be.
//!
//! That is a maximum cut, which is NP-hard, so this is an approximate bucket elimination. From the
//! last variable to the first, each is taken to follow its strongest tie, and hands its other ties on
//! to that partner. Then, from the first to the last, each goes with the weight of its ties. This is
//! exact if all ties can hold at once, or if no variable is left with more than two partners.

use super::parity::Parities;
use crate::ir::{Id, IdVec};
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub struct Tie<I> {
    later: I,
    earlier: I,
    worth: i64,
}

impl<I: Id> Tie<I> {
    /// `worth` is gained if the two are equal. If it is negative, they had better differ.
    pub fn new(a: I, b: I, worth: i64) -> Self {
        Self { later: a.max(b), earlier: a.min(b), worth }
    }
}

/// Variables that no tie joins stay free of each other. Each heeds at most `patience` partners.
pub fn solve<I: Id>(count: usize, ties: Vec<Tie<I>>, patience: usize) -> Parities<I> {
    let mut buckets: IdVec<I, Vec<Tie<I>>> = IdVec::filled(Vec::new(), count);
    ties.into_iter().for_each(|tie| buckets[tie.later].push(tie));
    for id in I::all(count).rev() {
        let mut own = std::mem::take(&mut buckets[id]);
        add_up(&mut own);
        own.truncate(patience);
        let Some((strongest, others)) = own.split_first() else { continue };
        for other in others {
            let worth = other.worth * strongest.worth.signum();
            let tie = Tie::new(strongest.earlier, other.earlier, worth);
            buckets[tie.later].push(tie);
        }
        buckets[id] = own;
    }

    let mut values = Parities::new(count);
    for (id, own) in buckets.iter().filter(|(_, own)| !own.is_empty()) {
        let mut vote =
            |tie: &Tie<I>| if values.differs(tie.earlier) { tie.worth } else { -tie.worth };
        // In a draw, the strongest tie decides.
        let value = (own.iter().map(&mut vote).sum(), vote(&own[0])) > (0, 0);
        for tie in own {
            let differ = value != values.differs(tie.earlier);
            values.tie(id, tie.earlier, differ);
        }
    }
    values
}

/// Leaves one tie for each partner that matters, the strongest first.
fn add_up<I: Id>(ties: &mut Vec<Tie<I>>) {
    ties.sort_unstable_by_key(|tie| tie.earlier);
    ties.dedup_by(|tie, first| {
        let is_parallel = tie.earlier == first.earlier;
        first.worth += if is_parallel { tie.worth } else { 0 };
        is_parallel
    });
    ties.retain(|tie| tie.worth != 0);
    ties.sort_unstable_by_key(|tie| (Reverse(tie.worth.abs()), tie.earlier));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::BlockId;

    /// A ring leaves each variable two partners at most, and a tie or two must often break.
    #[test]
    fn it_finds_the_best_values_for_a_ring() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in (3..9).cycle().take(200) {
            let tie = |at| {
                Tie::new(BlockId::new(at % count), BlockId::new((at + 1) % count), rng.i64(-5..=5))
            };
            let ties = Vec::from_iter((0..2 * count).map(tie));
            let worth = |bits: u32| -> i64 {
                let bit = |id: BlockId| bits >> id.index() & 1;
                ties.iter().filter(|it| bit(it.later) == bit(it.earlier)).map(|it| it.worth).sum()
            };
            let mut values = solve(count, ties.clone(), 2);
            let bits = BlockId::all(count).map(|id| u32::from(values.differs(id)) << id.index());
            assert_eq!(Some(worth(bits.sum())), (0..1 << count).map(worth).max());
        }
    }
}
