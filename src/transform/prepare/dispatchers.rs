//! A cycle with several entries gets one new header, which tests a selector.

use super::cycles::entries_of_cycles;
use super::{Change, Origin, Prepared};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Id, IdVec};

pub fn add(prepared: &mut Prepared) {
    let dominators = Dominators::find(&prepared.graph);
    let mut dispatch_of = IdVec::filled(None, prepared.graph.len());
    for entries in entries_of_cycles(&prepared.graph, &dominators) {
        let header = add_ladder(prepared, &entries);
        for (index, &entry) in entries.iter().enumerate() {
            dispatch_of[entry] = Some((header, index as u32));
        }
        prepared.repairs.dispatchers += 1;
        prepared.changes.push(Change::Dispatcher { header });
    }
    let mut last_store = IdVec::filled(None, dispatch_of.len());
    for from in dispatch_of.ids().filter(|&block| dominators.reaches(block)) {
        for slot in 0..prepared.graph.targets(from).len() {
            let entry = prepared.graph.targets(from)[slot];
            let Some((header, index)) = dispatch_of[entry] else { continue };
            let store = match last_store[entry] {
                Some((source, store)) if source == from => store,
                _ => prepared.invent(Origin::Store { from, entry, index }, &[header]),
            };
            last_store[entry] = Some((from, store));
            prepared.graph.targets_mut(from)[slot] = store;
        }
    }
}

/// Adds the branches that choose between `entries`, and returns the first.
fn add_ladder(prepared: &mut Prepared, entries: &[BlockId]) -> BlockId {
    let header = prepared.origins.next_id();
    for (index, pair) in entries.windows(2).enumerate() {
        let is_last = index + 2 == entries.len();
        let next = if is_last { pair[1] } else { BlockId::new(header.index() + index + 1) };
        prepared.invent(Origin::Dispatch { header, index: index as u32 }, &[pair[0], next]);
    }
    header
}
