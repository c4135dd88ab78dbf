//! Gives each strip its x.
//!
//! Strips that follow each other are lined up into columns, and the columns are packed together.
//! This is done once leaning left and once leaning right. The mean of the two keeps every spacing,
//! keeps the main road straight, and centres a fork over arms of like weight.

use super::rows::{LinkId, RowId, Rows};
use super::sides::Weights;
use super::strip_set::StripSet;
use super::strips::{Kind, Strip, StripId, Strips};
use crate::analysis::Loops;
use crate::ir::{BlockId, Id, IdVec, Lists};

pub fn place(
    loops: &Loops,
    rows: &Rows,
    strips: &Strips,
    weights: &Weights,
) -> IdVec<StripId, i32> {
    let wishes = wishes(loops, rows, strips, weights);
    // From the top down, and a block before the lines that start beside it.
    let turn = |id: StripId| {
        let Strip { top, kind, .. } = strips.all[id];
        (RowId::new(2 * top as usize + usize::from(!matches!(kind, Kind::Block(_)))), id)
    };
    let downwards = Lists::grouped(2 * rows.count, StripId::all(strips.all.len()).map(turn));
    let [left, right] =
        [1, -1].map(|lean| pack(strips, downwards.items(), &line_up(strips, &wishes, lean), lean));
    let mean = |id| (left[id] - right[id]).div_euclid(2);
    let entry = mean(strips.of_block[BlockId::ENTRY]);
    strips.all.ids().map(|id| mean(id) - entry).collect()
}

/// One strip would like to run straight on into another.
#[derive(Clone, Copy)]
struct Wish {
    upper: StripId,
    lower: StripId,
    /// Among the upper strip's wishes, the lowest rank goes first.
    rank: usize,
}

/// The wishes between each row and the next.
fn wishes(loops: &Loops, rows: &Rows, strips: &Strips, weights: &Weights) -> Lists<RowId, Wish> {
    let mut wishes = Vec::with_capacity(2 * rows.links.len());
    let mut wish = |upper: StripId, lower: StripId, rank| {
        let is_clear = strips.bays[upper][1] == strips.bays[lower][0];
        if is_clear && strips.all[upper].bottom + 1 == strips.all[lower].top {
            let row = RowId::new(strips.all[upper].bottom as usize);
            wishes.push((row, Wish { upper, lower, rank }));
        }
    };
    let mut links = Vec::new();
    for (block, &upper) in strips.of_block.iter() {
        let lower = |link: LinkId| strips.of_block[rows.links[link].lower];
        links.clear();
        links.extend(&rows.below[block]);
        links.sort_by_key(|&link| strips.lanes[link].unwrap_or(lower(link)));
        for (index, &link) in links.iter().enumerate() {
            let rank = match links[..] {
                [a, b] => usize::from(weights.outweighs(rows, if link == a { b } else { a }, link)),
                _ => (2 * index + 1).abs_diff(links.len()),
            };
            let Some(lane) = strips.lanes[link] else {
                wish(upper, lower(link), rank);
                continue;
            };
            wish(upper, lane, rank);
            wish(lane, lower(link), 0);
            // What follows a loop goes on where the loop's last block ends.
            let latch = loops.innermost(block).and_then(|id| loops.latches(id).last());
            if let Some(&latch) = latch.filter(|&&latch| rows.below[latch].is_empty()) {
                wish(strips.of_block[latch], lower(link), 0);
            }
        }
    }
    Lists::grouped(rows.count, wishes.into_iter())
}

/// Each strip's column, named by its top strip. The oldest columns get their wishes first.
fn line_up(strips: &Strips, wishes: &Lists<RowId, Wish>, lean: i32) -> IdVec<StripId, StripId> {
    let mut columns: IdVec<StripId, StripId> = strips.all.ids().collect();
    let (mut queue, mut granted) = (Vec::<Wish>::new(), StripSet::new(columns.len()));
    let mut continuations = columns.clone();
    let along = |id: StripId| lean * id.index() as i32;
    for row in RowId::all(wishes.len()) {
        queue.extend(&wishes[row]);
        queue.sort_by_key(|wish| {
            let head = strips.all[columns[wish.upper]];
            let is_line = !matches!(head.kind, Kind::Block(_));
            (is_line, head.top, wish.rank, along(wish.upper), along(wish.lower))
        });
        for Wish { upper, lower, .. } in queue.drain(..) {
            if !granted.contains(upper)
                && granted.left_of(upper).is_none_or(|other| continuations[other] < lower)
                && granted.right_of(upper).is_none_or(|other| continuations[other] > lower)
            {
                granted.set(upper, true);
                (continuations[upper], columns[lower]) = (lower, columns[upper]);
            }
        }
        wishes[row].iter().for_each(|wish| granted.set(wish.upper, false));
    }
    columns
}

/// Packs the columns towards one side, and gives each strip's distance from that side.
fn pack(
    strips: &Strips,
    downwards: &[StripId],
    columns: &IdVec<StripId, StripId>,
    lean: i32,
) -> IdVec<StripId, i32> {
    let count = columns.len();
    let pairs = strips.neighbours.iter().map(|&(left, right)| {
        let (near, far) = if lean > 0 { (left, right) } else { (right, left) };
        (columns[near], (columns[far], strips.spacing(left, right)))
    });
    let beyond = Lists::grouped(count, pairs);
    let order = near_to_far(&beyond);
    let source = |id: StripId| strips.all[id].source.map(|block| columns[strips.of_block[block]]);

    let mut packed = IdVec::filled(0, count);
    for &id in &order {
        beyond[id].iter().for_each(|&(far, gap)| packed[far] = packed[far].max(packed[id] + gap));
    }
    // Packing strands what hangs on the near side. Draw that back, with all that hangs from it.
    let mut drawn = packed.clone();
    for &id in downwards.iter().filter(|&&id| columns[id] == id) {
        if let Some(source) = source(id) {
            drawn[id] = drawn[source] + (packed[id] - packed[source]).max(0);
        }
    }
    for &id in order.iter().rev() {
        beyond[id].iter().for_each(|&(far, gap)| drawn[id] = drawn[id].min(drawn[far] - gap));
    }
    // Take up the slack that this leaves on the far side.
    for &id in &order {
        let near_source = source(id).map_or(drawn[id], |source| drawn[id].min(drawn[source]));
        drawn[id] = packed[id].max(near_source);
        beyond[id].iter().for_each(|&(far, gap)| packed[far] = packed[far].max(drawn[id] + gap));
    }
    columns.values().iter().map(|&column| drawn[column]).collect()
}

/// Sorts the columns so that each comes before those beyond it.
fn near_to_far(beyond: &Lists<StripId, (StripId, i32)>) -> Vec<StripId> {
    let mut waiting = IdVec::filled(0u32, beyond.len());
    beyond.items().iter().for_each(|&(far, _)| waiting[far] += 1);
    let mut order: Vec<StripId> = waiting.ids().filter(|&id| waiting[id] == 0).collect();
    let mut next = 0;
    while let Some(&id) = order.get(next) {
        for &(far, _) in &beyond[id] {
            waiting[far] -= 1;
            order.extend((waiting[far] == 0).then_some(far));
        }
        next += 1;
    }
    debug_assert_eq!(order.len(), beyond.len(), "columns never cross");
    order
}
