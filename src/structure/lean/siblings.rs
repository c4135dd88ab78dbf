//! Orders the blocks under one parent so that those which meet again stand together.
//!
//! A case that stands between two others and passes their meeting block would need a selector.
//! Placing each sibling only when a later one needs it, from the last backwards, avoids that.

use super::outline::Outline;
use crate::ir::{BlockId, IdVec, Lists};

/// With fewer siblings, every order in which edges go forward is as good as the others.
const FEWEST: usize = 4;

/// Returns whether any parent had enough children to regroup.
pub fn regroup(outline: &mut Outline) -> bool {
    let is_crowded = |&block: &BlockId| outline.children[block].len() >= FEWEST;
    let parents: Vec<_> = outline.blocks.iter().copied().filter(is_crowded).collect();
    if parents.is_empty() {
        return false;
    }
    let mut is_needed = IdVec::filled(false, outline.graph.len());
    let needs = needs(outline);
    needs.items().iter().for_each(|&earlier| is_needed[earlier] = true);
    let mut is_seen = IdVec::filled(false, outline.graph.len());
    let mut todo = Vec::new();
    for parent in parents {
        let siblings = &mut outline.children[parent];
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
fn needs(outline: &Outline) -> Lists<BlockId, BlockId> {
    // For each parent, the child that the walk is under.
    let mut current = IdVec::filled(None, outline.graph.len());
    let mut pairs = Vec::new();
    for &from in &outline.blocks[1..] {
        outline.places[from].parent.inspect(|&parent| current[parent] = Some(from));
        for &to in outline.graph.targets(from) {
            let place = &outline.places[to];
            if let Some(parent) = place.parent
                && outline.children[parent].len() >= FEWEST
                && let Some(sibling) = current[parent]
                && sibling != to
                && outline.places[sibling].is_exit == place.is_exit
            {
                pairs.push((to, sibling));
            }
        }
    }
    Lists::grouped(outline.graph.len(), pairs.iter().copied())
}
