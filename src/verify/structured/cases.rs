//! The rules for a case that falls through to another.

use super::{ConstructId, Constructs, Rule, Violation};
use crate::ir::{BlockId, Edge};
use foldhash::HashMap;

impl Constructs<'_> {
    /// `falls` has each edge from one case to another, with the case that it leaves.
    pub(super) fn check_falls(&self, falls: &[(ConstructId, Edge)], found: &mut Vec<Violation>) {
        let (mut out_of, mut into) = (HashMap::default(), HashMap::default());
        for &(case, edge) in falls {
            let (switch, case) = (self[case].header, self[case].start);
            let first = out_of.entry(case).or_insert(edge).to;
            if first != edge.to {
                found.push(Rule::CaseFallsToSeveral.at(switch).on(edge).with(first));
            }
            let first = *into.entry(edge.to).or_insert(case);
            if first != case {
                found.push(Rule::CaseFallenIntoTwice.at(switch).on(edge).with(first));
            }
        }
        let mut switches: Vec<_> = falls.iter().map(|&(case, _)| self[case].header).collect();
        switches.sort_unstable();
        switches.dedup();
        switches.into_iter().for_each(|switch| self.check_order(switch, &mut out_of, found));
    }

    fn check_order(
        &self,
        switch: BlockId,
        out_of: &mut HashMap<BlockId, Edge>,
        found: &mut Vec<Violation>,
    ) {
        let [default, cases @ ..] = self.graph.targets(switch) else { return };
        // A default that has no place in the list passes on what falls into it.
        let is_unlisted = !cases.contains(default);
        for (index, case) in cases.iter().enumerate() {
            let (next, Some(&edge)) = (cases.get(index + 1), out_of.get(case)) else { continue };
            let due =
                if is_unlisted && edge.to == *default { out_of.get(default) } else { Some(&edge) };
            if next != Some(case) && due.is_some_and(|due| next != Some(&due.to)) {
                found.push(Rule::CaseOutOfOrder.at(switch).on(edge).with(*case));
                out_of.remove(case);
            }
        }
    }
}
