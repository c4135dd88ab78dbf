//! Takes each edge of the input through the skeleton.

use super::skeleton::{Jumps, START, Skeleton, first, second};
use super::{Hop, HopId, Node};
use crate::ir::{BlockId, Diagnostic, Edge, Graph, Id, IdVec, Lists};
use crate::program::{Lane, Op, Selector};
use crate::repair::rejected;
use foldhash::HashMap;

/// A cycle with many entries needs hops by the square of their number, and so do its phis.
const MAX_HOPS: usize = 2_000_000;
const MAX_HOPS_PER_EDGE: usize = 16;

pub(super) struct Routes {
    pub hops: IdVec<HopId, Hop>,
    pub arrivals: IdVec<BlockId, Option<HopId>>,
    /// Whether some route still takes each hop.
    pub is_taken: IdVec<HopId, bool>,
    /// The first hop of each route.
    departures: Vec<HopId>,
    /// All other hops, by node and target.
    passing: HashMap<(Node, BlockId), HopId>,
    /// How far each hop gets before it arrives or takes a back edge.
    reaches: IdVec<HopId, Node>,
}

impl Routes {
    pub fn find(input: &Graph, skeleton: &Skeleton) -> Result<Self, Diagnostic> {
        let mut routes = Self {
            hops: IdVec::default(),
            arrivals: IdVec::default(),
            is_taken: IdVec::default(),
            departures: Vec::new(),
            passing: HashMap::default(),
            reaches: IdVec::default(),
        };
        for target in input.blocks() {
            let arrival = skeleton.node_of(target).map(|node| {
                routes.reaches.push(node);
                let arrival = routes.hops.push(Hop { node, target, next: None });
                routes.passing.insert((node, target), arrival);
                arrival
            });
            routes.arrivals.push(arrival);
        }
        routes.add(START, BlockId::ENTRY, Walk::new(skeleton, 0, 0))?;
        let mut last_source = IdVec::filled(None, input.len());
        for from in input.blocks() {
            let (Some(at), Some(node)) = (skeleton.ops[from], skeleton.node_of(from)) else {
                continue;
            };
            // A continue target has left all that the program nests around it in its loop.
            let ends = skeleton.latches.get(&from);
            let ends = ends.map(|&end| [first(skeleton.flow.partner(end)), second(end)]);
            for (&to, edge) in input.targets(from).iter().zip(0..) {
                if last_source[to].replace(from) != Some(from) {
                    let walk = Walk::new(skeleton, at + 1, edge);
                    let walk =
                        walk.skip_while(|node| ends.is_some_and(|ends| !ends.contains(node)));
                    routes.add(node, to, walk)?;
                }
            }
            if routes.hops.len() > MAX_HOPS + MAX_HOPS_PER_EDGE * input.target_count() {
                let message = "this function is too tangled to repair: its jumps would have to pass \
                               millions of tests";
                return Err(Diagnostic::new(message, "split it into smaller functions"));
            }
        }
        Ok(routes)
    }

    /// Follows `walk` until it meets a route to the same target.
    fn add(
        &mut self,
        source: Node,
        target: BlockId,
        mut walk: impl Iterator<Item = Node>,
    ) -> Result<(), Diagnostic> {
        let lost = || rejected("would lose an edge".into());
        let departure = self.hops.push(Hop { node: source, target, next: None });
        let mut last = departure;
        let met = loop {
            let (node, new) = (walk.next().ok_or_else(lost)?, self.hops.next_id());
            let next = *self.passing.entry((node, target)).or_insert(new);
            self.hops[last].next = Some(next);
            if next != new {
                break (next < departure).then_some(next).ok_or_else(lost)?;
            }
            last = self.hops.push(Hop { node, target, next: None });
        };
        self.departures.push(departure);
        let added = (departure.index()..self.hops.len()).map(HopId::new);
        added.clone().for_each(|_| _ = self.reaches.push(source));
        added.rev().fold(met, |next, hop| {
            let (here, there) = (self.hops[hop].node, self.hops[next].node);
            self.reaches[hop] = if there < here { here } else { self.reaches[next] };
            hop
        });
        Ok(())
    }

    /// Lets each node jump, if all that passes it is headed for where a jump leads.
    pub fn thread(&mut self, jumps: &IdVec<Node, Jumps>) {
        let going_on = self.hops.iter().filter(|(_, hop)| hop.next.is_some());
        let going_on: Vec<_> = going_on.map(|(id, hop)| (hop.node, id)).collect();
        let leaving = Lists::grouped(jumps.len(), going_on.iter().copied());
        self.is_taken = IdVec::filled(false, self.hops.len());
        self.departures.iter().for_each(|&hop| self.is_taken[hop] = true);
        // No jump skips a back edge, and the sweep below is past its header when it gets there.
        for &Hop { node, next, .. } in self.hops.values() {
            next.filter(|&next| self.hops[next].node < node)
                .inspect(|&it| self.is_taken[it] = true);
        }
        let mut taken = Vec::new();
        for (node, &Jumps { loop_merge, continue_target, switch_merge }) in jumps.iter() {
            taken.clear();
            taken.extend(leaving[node].iter().copied().filter(|&hop| self.is_taken[hop]));
            let hop_at = |end: Node, hop: HopId| self.passing.get(&(end, self.hops[hop].target));
            let all_pass = |&end: &Node| {
                let is_round = Some(end) == continue_target;
                let passes = |reach| reach == end || reach > end && !is_round;
                taken.iter().all(|&hop| passes(self.reaches[hop]) && hop_at(end, hop).is_some())
            };
            let end =
                [loop_merge, continue_target, switch_merge].into_iter().flatten().find(all_pass);
            for &hop in &taken {
                let Hop { target, next, .. } = &mut self.hops[hop];
                *next = end.map(|end| self.passing[&(end, *target)]).or(*next);
                next.inspect(|&next| self.is_taken[next] = true);
            }
        }
    }

    /// The edge between nodes that each hop takes.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let taken = self.hops.iter().filter(|&(id, _)| self.is_taken[id]);
        taken.filter_map(|(_, hop)| Some(Edge { from: hop.node, to: self.hops[hop.next?].node }))
    }
}

/// The nodes that control passes from one op on, up to and with the next block.
///
/// Lean sees to it that control which stores nothing is tested as if it had just passed a reset.
struct Walk<'a> {
    skeleton: &'a Skeleton<'a>,
    at: Option<usize>,
    lane: Lane,
    ahead: std::iter::Flatten<std::array::IntoIter<Option<Node>, 3>>,
}

impl<'a> Walk<'a> {
    fn new(skeleton: &'a Skeleton, at: usize, edge: u32) -> Self {
        let mut lane = Lane::default();
        lane.edge = edge;
        lane.set(Selector::JUMP, 0);
        let ahead = [None; 3].into_iter().flatten();
        Self { skeleton, at: Some(at), lane, ahead }
    }

    fn step(&mut self) -> Option<[Option<Node>; 3]> {
        let (flow, at) = (&self.skeleton.flow, self.at.take()?);
        let (ops, op) = (&flow.program.ops, *flow.program.ops.get(at)?);
        if let Some(block) = op.runs() {
            return Some([self.skeleton.node_of(block), None, None]);
        }
        let next = flow.step(at, &mut self.lane);
        // Control that goes elsewhere than the next op lands just after a bracket.
        let (here, bracket) = (Some(first(at)), next - 1);
        let after_bracket = Some(second(bracket));
        self.at = Some(next);
        Some(match op {
            Op::If(_) if ops[bracket] == Op::End => [here, Some(first(bracket)), after_bracket],
            Op::If(_) | Op::Switch(_) => [here, after_bracket, None],
            Op::Loop(_) => [here, None, None],
            Op::Continue(_) | Op::End if bracket < at => {
                [Some(first(flow.end(at))), Some(first(bracket)), None]
            }
            Op::Break(_) if self.skeleton.switch_breaks.contains_key(&at) => {
                self.at = self.skeleton.switch_breaks.get(&at).copied();
                [None; 3]
            }
            Op::Break(_) => [here.filter(|_| bracket == at + 1), after_bracket, None],
            Op::Else | Op::Case(_) | Op::End => [after_bracket, None, None],
            _ => [None; 3],
        })
    }
}

impl Iterator for Walk<'_> {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        loop {
            if let Some(node) = self.ahead.next() {
                return Some(node);
            }
            self.ahead = self.step()?.into_iter().flatten();
        }
    }
}
