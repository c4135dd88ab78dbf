//! Several latches of one header jump to one new latch.

use super::{Change, Origin, Prepared};
use crate::analysis::Loops;
use crate::ir::{Edge, IdVec};

/// Returns whether the graph changed.
pub fn merge(prepared: &mut Prepared, loops: &Loops) -> bool {
    let mut shared = loops.iter().rev().filter(|&(id, _)| loops.latches(id).len() > 1).peekable();
    if shared.peek().is_none() {
        return false;
    }
    let mut new_latches = IdVec::filled(None, prepared.graph.len());
    for (_, natural) in shared {
        let header = natural.header;
        let latch = prepared.invent(Origin::Latch { header }, &[header]);
        new_latches[header] = Some(latch);
        prepared.repairs.merged_latches += 1;
        prepared.changes.push(Change::MergedLatches { latch });
    }
    for &from in loops.reachable() {
        for to in prepared.graph.targets_mut(from) {
            if loops.is_back_edge(Edge { from, to: *to }) {
                *to = new_latches[*to].unwrap_or(*to);
            }
        }
    }
    true
}
