//! Removes the empty nodes and merge instructions that a valid function can do without.
//!
//! Each rule looks at a node's neighbours only, and keeps the graph valid. None moves a block of the
//! input into or out of a loop.

use super::routes::Routes;
use super::skeleton::{Construct, ConstructId, Kind, Skeleton};
use super::{Flow, Heading, Hop, Node};
use crate::ir::{BlockId, Edge, Exit, Graph, Id, IdVec, Lists};
use crate::verify::structured::Merge;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
struct Links {
    sources: BTreeSet<Node>,
    targets: BTreeSet<Node>,
    origin: Option<BlockId>,
    /// The construct that it is the header of.
    heads: Option<ConstructId>,
    /// The construct that it is the merge block or the continue target of.
    ends: Option<ConstructId>,
}

struct Tidy {
    nodes: IdVec<Node, Links>,
    constructs: IdVec<ConstructId, Construct>,
}

pub(super) fn tidy(skeleton: Skeleton, routes: Routes) -> Flow {
    let nodes = IdVec::filled(Links::default(), skeleton.node_count());
    let mut graph = Tidy { nodes, constructs: skeleton.constructs };
    routes.edges().for_each(|edge| graph.link(edge));
    for (block, arrival) in routes.arrivals.iter() {
        arrival.inspect(|&hop| graph.nodes[routes.hops[hop].node].origin = Some(block));
    }
    graph.constructs.ids().for_each(|id| graph.declare(id));
    graph.nodes.ids().for_each(|node| graph.bypass_if_idle(node));
    graph.constructs.ids().rev().for_each(|id| graph.shorten(id));
    graph.constructs.ids().rev().for_each(|id| graph.share_outer_merge(id));
    graph.nodes.ids().for_each(|node| graph.bypass_if_idle(node));
    graph.nodes.ids().for_each(|node| graph.join_with_source(node));
    graph.nodes.ids().for_each(|node| graph.hand_over_to_target(node));
    graph.finish(routes)
}

fn only(nodes: &BTreeSet<Node>) -> Option<Node> {
    nodes.first().copied().filter(|_| nodes.len() == 1)
}

impl Tidy {
    fn link(&mut self, Edge { from, to }: Edge) {
        self.nodes[from].targets.insert(to);
        self.nodes[to].sources.insert(from);
    }

    fn declare(&mut self, id: ConstructId) {
        let Construct { header, merge, continue_target, is_dropped, .. } = self.constructs[id];
        if is_dropped || self.nodes[header].targets.is_empty() {
            return self.constructs[id].is_dropped = true;
        }
        (self.nodes[header].heads, self.nodes[merge].ends) = (Some(id), Some(id));
        if let Some(from) = continue_target {
            self.nodes[from].ends = Some(id);
            self.link(Edge { from, to: header });
        }
    }

    fn undeclare(&mut self, id: ConstructId) {
        let Construct { header, merge, .. } = self.constructs[id];
        self.constructs[id].is_dropped = true;
        (self.nodes[header].heads, self.nodes[merge].ends) = (None, None);
        self.bypass_if_idle(merge);
        self.bypass_if_idle(header);
    }

    /// Links each of a node's sources to each of its targets, in its place.
    fn remove(&mut self, node: Node) {
        let Links { sources, targets, .. } = std::mem::take(&mut self.nodes[node]);
        sources.iter().for_each(|&from| _ = self.nodes[from].targets.remove(&node));
        for &to in &targets {
            self.nodes[to].sources.remove(&node);
            sources.iter().for_each(|&from| self.link(Edge { from, to }));
        }
    }

    /// An empty node that only jumps goes, unless it is a switch's case or comes before a first loop.
    fn bypass_if_idle(&mut self, node: Node) {
        let Links { sources, targets, origin: None, heads: None, ends: None } = &self.nodes[node]
        else {
            return;
        };
        let Some(target) = only(targets).map(|target| &self.nodes[target]) else { return };
        let switch = only(sources).and_then(|source| self.nodes[source].heads);
        let switch = switch.filter(|&id| self.constructs[id].kind == Kind::Switch);
        let is_case = switch.is_some() && target.ends.is_some() && target.ends != switch;
        if !(is_case || sources.is_empty() && target.sources.len() > 1) {
            self.remove(node);
        }
    }

    /// A branch with a `break` or a `continue` needs no merge, and where only one arm goes on, that
    /// arm can be the merge.
    fn shorten(&mut self, id: ConstructId) {
        let Construct { kind, header, merge, is_dropped, .. } = self.constructs[id];
        let (arms, falls) = (&self.nodes[header].targets, &self.nodes[merge].sources);
        let jumps = |&arm: &Node| self.nodes[arm].ends.is_some_and(|other| other != id);
        let arm = match (kind, falls.len()) {
            _ if is_dropped || kind == Kind::Loop => return,
            (Kind::If, _) if arms.len() == 1 || arms.iter().any(jumps) => {
                return self.undeclare(id);
            }
            _ if only(arms) == Some(merge) => return self.undeclare(id),
            (_, 0) if arms.len() > 1 => arms.last(),
            (Kind::If, 1) => falls.first().and_then(|from| arms.range(..=from).next_back()),
            _ => None,
        };
        if let Some(&arm) = arm {
            (self.nodes[merge].ends, self.nodes[arm].ends) = (None, Some(id));
            self.constructs[id].merge = arm;
            self.bypass_if_idle(merge);
        }
    }

    /// An `if` with one arm, at the end of another, can branch to the merge of that.
    fn share_outer_merge(&mut self, id: ConstructId) {
        let Construct { kind, header, merge, is_dropped, .. } = self.constructs[id];
        let Links { sources, targets, origin, heads, .. } = &self.nodes[merge];
        let outer = only(targets).and_then(|target| self.nodes[target].ends);
        if !is_dropped
            && kind == Kind::If
            && (origin.is_none() && heads.is_none() && sources.contains(&header))
            && outer.is_some_and(|outer| self.constructs[outer].kind == Kind::If)
        {
            self.undeclare(id);
        }
    }

    /// The only block that leads to an empty node can branch in its place.
    fn join_with_source(&mut self, node: Node) {
        let Links { ref sources, origin: None, heads, ends: None, .. } = self.nodes[node] else {
            return;
        };
        let Some(source) = only(sources).filter(|&it| self.nodes[it].targets.len() == 1) else {
            return;
        };
        match (self.nodes[source].heads, heads) {
            (None, Some(id)) => self.move_header(id, source),
            (None, None) => {}
            (Some(id), None) if self.constructs[id].kind == Kind::Loop => {}
            _ => return,
        }
        self.remove(node);
    }

    /// The only block that an empty merge or loop header leads to can take its part.
    fn hand_over_to_target(&mut self, node: Node) {
        let Links { ref targets, origin: None, heads, ends, .. } = self.nodes[node] else { return };
        let Some(target) = only(targets).filter(|&target| target > node) else { return };
        let next = &self.nodes[target];
        let is_only_way_in = next.sources.range(..target).eq([&node]);
        let can_head = |id: ConstructId| {
            let is_free = next.heads.is_none() && !next.targets.is_empty();
            self.constructs[id].kind == Kind::Loop && is_free
        };
        let is_continue_target =
            heads.is_some_and(|id| self.constructs[id].continue_target == Some(target));
        if heads.or(ends).is_none()
            || !is_only_way_in
            || !heads.is_none_or(can_head)
            || next.ends.is_some() && !is_continue_target
        {
            return;
        }
        heads.inspect(|&id| self.move_header(id, target));
        ends.inspect(|&id| self.constructs[id].merge = target);
        self.nodes[target].ends = ends;
        self.remove(node);
    }

    fn move_header(&mut self, id: ConstructId, to: Node) {
        (self.constructs[id].header, self.nodes[to].heads) = (to, Some(id));
    }

    /// Numbers the nodes that are left, and takes the others out of the routes.
    fn finish(self, Routes { mut hops, arrivals, is_taken, .. }: Routes) -> Flow {
        let is_left =
            |it: &Links| it.origin.is_some() || it.ends.is_some() || !it.targets.is_empty();
        let left: Vec<_> = self.nodes.iter().filter(|(_, links)| is_left(links)).collect();
        let mut numbers = IdVec::filled(None, self.nodes.len());
        left.iter().enumerate().for_each(|(at, &(node, _))| numbers[node] = Some(Node::new(at)));
        let number = |node: Node| numbers[node].expect("a node that is named is left");
        let mut graph = Graph::with_capacity(left.len(), 2 * left.len());
        let (mut merges, mut headings) = (IdVec::default(), IdVec::default());
        for (_, links) in &left {
            let construct = links.heads.map(|id| self.constructs[id]);
            let heading = construct.map_or_else(Heading::default, |construct| Heading {
                is_switch: construct.kind == Kind::Switch,
                author: construct.author,
            });
            let exit = if heading.is_switch {
                Exit::Switch
            } else {
                Exit::with_targets(links.targets.len())
            };
            graph.push(exit, links.targets.iter().copied().map(number));
            headings.push(heading);
            merges.push(construct.map(|construct| Merge {
                block: number(construct.merge),
                continue_target: construct.continue_target.map(number),
            }));
        }
        let kept = hops.ids().filter(|&hop| is_taken[hop] && numbers[hops[hop].node].is_some());
        let kept: Vec<_> = kept.collect();
        let mut skipped = Vec::new();
        for &hop in &kept {
            let mut next = hops[hop].next;
            while let Some(gone) = next.filter(|&next| numbers[hops[next].node].is_none()) {
                skipped.push(gone);
                next = hops[gone].next;
            }
            skipped.drain(..).chain([hop]).for_each(|hop| hops[hop].next = next);
        }
        kept.iter().for_each(|&hop| hops[hop].node = number(hops[hop].node));
        let going_on = kept.iter().filter_map(|&id| {
            let Hop { node, next, .. } = hops[id];
            Some((id, node, next?))
        });
        Flow {
            leaving: Lists::grouped(left.len(), going_on.clone().map(|(id, node, _)| (node, id))),
            feeders: Lists::grouped(hops.len(), going_on.map(|(id, _, next)| (next, id))),
            origins: left.iter().map(|(_, links)| links.origin).collect(),
            graph,
            merges,
            headings,
            hops,
            arrivals,
        }
    }
}
