//! Strongly connected components, by Gabow's path-based search.

use crate::ir::BlockId;
use foldhash::HashMap;

/// The strongly connected components of `blocks` that have more than one block. Edges to other
/// blocks do not count. A component comes after those that it leads to.
pub fn cyclic_components<'a>(
    blocks: &'a [BlockId],
    neighbours: impl Fn(BlockId) -> &'a [BlockId],
) -> Vec<Vec<BlockId>> {
    // The blocks that were met and have no component yet, and where each candidate begins in them.
    let (mut open, mut starts, mut components) = (Vec::new(), Vec::new(), Vec::new());
    // Each block without a component, with its place in `open` once it is met.
    let mut places: HashMap<_, Option<usize>> = blocks.iter().map(|&it| (it, None)).collect();
    let mut path = vec![(None, blocks.iter())];
    while let Some((own, rest)) = path.last_mut() {
        if let Some(&next) = rest.next() {
            match places.get_mut(&next) {
                Some(Some(place)) => while starts.pop_if(|start| start > place).is_some() {},
                Some(place) => {
                    path.push((Some(*place.insert(open.len())), neighbours(next).iter()));
                    starts.push(open.len());
                    open.push(next);
                }
                None => {}
            }
            continue;
        }
        if let Some(start) = starts.pop_if(|start| Some(*start) == *own) {
            components.extend((open.len() > start + 1).then(|| open[start..].to_vec()));
            open.drain(start..).for_each(|block| _ = places.remove(&block));
        }
        path.pop();
    }
    components
}
