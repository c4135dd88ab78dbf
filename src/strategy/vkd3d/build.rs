//! Writes the blocks in order, with a `loop` for each interval and a jump for each edge.

use super::Event;
use super::tree::{Item, Jump, Tree};
use crate::analysis::Order;
use crate::ir::Edge;
use crate::program::{JumpKind, Label, Test};
use crate::strategy::{Chart, Intervals};
use crate::trace::Observer;
use crate::transform::prepare::Prepared;

pub fn build(
    prepared: &Prepared,
    Chart { order, intervals }: &Chart,
    observer: &mut impl Observer<Event>,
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
        observer.record(Event::Written(tree.push(Item::Block(block))));
        let jump_to = |to| jump_for(Edge { from: block, to }, order, intervals);
        let mut write = |to, jump: Option<Jump>, test| {
            observer.record(match jump {
                Some(jump) => Event::Jumped(tree.push(Item::Jump(Jump { test, ..jump }))),
                None => Event::FellThrough(Edge { from: block, to }),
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
                let test = Test { condition: prepared.branch_condition(block), is_negated };
                write(edges[0].0, edges[0].1, Some(test));
                write(edges[1].0, edges[1].1, None);
            }
            [to, ..] => write(to, jump_to(to), None),
        }
        while let Some((id, opener, _)) = open.pop_if(|&mut (.., end)| end == position + 1) {
            tree.push(Item::EndLoop { id, opener });
        }
    }
    tree
}

/// The jump that an edge becomes, unless it falls through.
#[inline]
fn jump_for(edge: Edge, order: &Order, intervals: &Intervals) -> Option<Jump> {
    let (from, to) = (order.position(edge.from), order.position(edge.to));
    let (kind, target) = if to <= from {
        (JumpKind::Continue, intervals.innermost_from(to, from))
    } else {
        (JumpKind::Break, intervals.ending_at(to)?)
    };
    Some(Jump { kind, target, edge, test: None })
}

fn continues(jump: Jump, id: Option<Label>) -> bool {
    jump.kind == JumpKind::Continue && Some(jump.target) == id
}
