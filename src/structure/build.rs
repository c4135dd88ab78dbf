//! Writes the blocks in order, with a `loop` for each interval and a jump for each edge.

use super::{Condition, Item, Jump, JumpKind, Selector, Test, Tree};
use crate::analysis::{IntervalId, Intervals, Order};
use crate::ir::{BlockId, Edge};
use crate::steps::{Event, Observer};
use crate::transform::prepare::{Origin, Prepared};

pub fn build(
    prepared: &Prepared,
    order: &Order,
    intervals: &Intervals,
    observer: &mut impl Observer,
) -> Tree {
    let graph = &prepared.graph;
    // Leaves room for the three brackets that a conditional jump may gain.
    let capacity = 2 * (graph.len() + graph.target_count() + intervals.len());
    let mut tree = Tree::with_capacity(capacity, intervals.len());
    let mut unopened = intervals.iter().peekable();
    let mut open = Vec::with_capacity(intervals.len());
    for (&block, position) in order.blocks().iter().zip(0..) {
        while let Some((id, interval)) = unopened.next_if(|(_, next)| next.begin == position) {
            open.push((id, tree.push(Item::Loop(id)), interval.end));
        }
        observer.record(Event::Written { item: tree.push(Item::Block(block)) });
        let jump_to = |to| jump_for(Edge { from: block, to }, order, intervals);
        let mut write = |to, jump: Option<Jump>, test| {
            observer.record(match jump {
                Some(jump) => Event::Jumped { item: tree.push(Item::Jump(Jump { test, ..jump })) },
                None => Event::FellThrough { edge: Edge { from: block, to } },
            });
        };
        match *graph.targets(block) {
            [] => _ = tree.push(Item::Return),
            [yes, no] if yes != no => {
                let mut edges = [(yes, jump_to(yes)), (no, jump_to(no))];
                let innermost = open.last().map(|&(id, ..)| id);
                let is_negated = edges[0].1.is_none_or(|jump| continues(jump, innermost));
                if is_negated {
                    edges.reverse();
                }
                let test = Test { condition: branch_condition(prepared, block), is_negated };
                write(edges[0].0, edges[0].1, Some(test));
                write(edges[1].0, edges[1].1, None);
            }
            [to, ..] => write(to, jump_to(to), None),
        }
        while let Some((id, opener, _)) = open.pop_if(|&mut (.., end)| end == position + 1) {
            tree.push(Item::EndLoop { id, opener, has_trampoline: false });
        }
    }
    tree
}

/// The jump that an edge becomes, unless it falls through.
#[inline]
fn jump_for(edge: Edge, order: &Order, intervals: &Intervals) -> Option<Jump> {
    let (from, to) = (order.position(edge.from), order.position(edge.to));
    let (kind, target) = if to <= from {
        (JumpKind::Continue, intervals.beginning_at(to, from))
    } else {
        (JumpKind::Break, intervals.ending_at(to)?)
    };
    Some(Jump { kind, target, edge, test: None, has_launcher: false })
}

fn continues(jump: Jump, id: Option<IntervalId>) -> bool {
    jump.kind == JumpKind::Continue && Some(jump.target) == id
}

/// What holds when a two-way block takes its true edge.
pub(super) fn branch_condition(prepared: &Prepared, block: BlockId) -> Condition {
    match prepared.origins[block] {
        Origin::Rung { switch, case } => Condition::Took { block: switch, edge: case + 1 },
        Origin::Dispatch { index, .. } => {
            Condition::Equals { selector: Selector::ENTRY, value: index }
        }
        _ => Condition::Took { block, edge: 0 },
    }
}
