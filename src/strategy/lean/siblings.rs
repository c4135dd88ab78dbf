//! Orders the blocks under one parent so that those which meet again stand together.
//!
//! A case that stands between two others and passes their meeting block would need a selector.
//! Placing each sibling only when a later one needs it, from the last backwards, avoids that.

use super::placement::Placement;
use crate::ir::{BlockId, IdVec, Lists};

/// With fewer siblings, every order in which edges go forward is as good as the others.
const FEWEST: usize = 4;

/// Returns whether any parent had enough children to regroup.
pub fn regroup(placement: &mut Placement) -> bool {
    let is_crowded = |&block: &BlockId| placement.children[block].len() >= FEWEST;
    let parents: Vec<_> = placement.blocks.iter().copied().filter(is_crowded).collect();
    if parents.is_empty() {
        return false;
    }
    let mut is_needed = IdVec::filled(false, placement.graph.len());
    let needs = needs(placement);
    needs.items().iter().for_each(|&earlier| is_needed[earlier] = true);
    let mut is_seen = IdVec::filled(false, placement.graph.len());
    let mut todo = Vec::new();
    for parent in parents {
        let siblings = &mut placement.children[parent];
        todo.extend(
            siblings.iter().rev().filter(|&&last| !is_needed[last]).map(|&last| (last, false)),
        );
        let mut placed = siblings.iter_mut();
        while let Some((block, is_ready)) = todo.pop() {
            if is_ready {
                *placed.next().expect("each is placed once") = block;
            } else if !std::mem::replace(&mut is_seen[block], true) {
                todo.push((block, true));
                todo.extend(needs[block].iter().rev().map(|&earlier| (earlier, false)));
            }
        }
    }
    true
}

/// For each block with many siblings, those that lead to it from the same side of their loop's end.
fn needs(placement: &Placement) -> Lists<BlockId, BlockId> {
    // For each parent, the child that the walk is under.
    let mut current = IdVec::filled(None, placement.graph.len());
    let mut pairs = Vec::new();
    for &from in &placement.blocks[1..] {
        placement.nodes[from].parent.inspect(|&parent| current[parent] = Some(from));
        for &to in placement.graph.targets(from) {
            let node = &placement.nodes[to];
            if let Some(parent) = node.parent
                && placement.children[parent].len() >= FEWEST
                && let Some(sibling) = current[parent]
                && sibling != to
                && placement.nodes[sibling].is_exit == node.is_exit
            {
                pairs.push((to, sibling));
            }
        }
    }
    Lists::grouped(placement.graph.len(), pairs.iter().copied())
}
