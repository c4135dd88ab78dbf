//! The blocks whose lanes depend on structure that the graph does not record, or goes against.
//!
//! Lanes run a block together when they are in the same round of each loop around it. So what
//! matters is which loops a block is in, and programs that differ in that can have one graph.

use super::dxc::{is_dxc_break, without_dxc_edges};
use super::reconvergence::{added_loops, foreign_loops, scattered};
use crate::analysis::{DeclaredLoop, LoopId, Loops, declared_members};
use crate::ir::{BlockId, IdVec, Lists};
use crate::program::Label;
use crate::story::Story;
use crate::strategy::Strategy;
use crate::transform::prepare::{Change, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ambiguity {
    /// The loop of the program that it is about.
    pub label: Label,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// Only the loop leads to the block, so it may have stood inside, before a `break`.
    OnTheWayOut,
    /// The input declares that it stands inside, but the program has it outside.
    MovedOut,
    /// It lies in the loop only thanks to an edge that DXC adds and that is never taken.
    HeldIn,
    /// The loop has several back edges, so it may have been nested loops with one header.
    SharedHeader,
    /// The cycle has several entries, and is a loop only thanks to a selector or to copies.
    SeveralEntries,
    /// The program has it inside, though the graph does not and the input does not declare so.
    KeptIn,
    /// The loop runs one block in each round, and paths of several lengths lead to this one.
    Scattered,
}

type Ambiguities = IdVec<BlockId, Option<Ambiguity>>;

/// By block of the prepared graph. The surest reason wins.
pub fn ambiguities(story: &Story) -> Ambiguities {
    let mut ambiguities = IdVec::filled(None, story.structure.prepared.graph.len());
    let finders = [strays, moved_out, held_in, on_the_way_out, in_repaired_loops];
    for (block, ambiguity) in finders.into_iter().flat_map(|find| find(story)) {
        ambiguities[block].get_or_insert(ambiguity);
    }
    ambiguities
}

impl Ambiguity {
    fn of_natural(story: &Story, natural: LoopId, reason: Reason) -> Option<Self> {
        Some(Self { label: story.structure.label_of(natural)?, reason })
    }
}

/// The blocks that the program has in a loop of which the graph does not have them.
fn strays(story: &Story) -> Vec<(BlockId, Ambiguity)> {
    let structure = &story.structure;
    let kept = foreign_loops(structure, &DeclaredLoop::all(&story.function));
    let added = match structure.method {
        Strategy::BohmJacopini => (scattered(structure), Reason::Scattered),
        _ => (added_loops(structure), Reason::SeveralEntries),
    };
    let kinds = [added, (kept, Reason::KeptIn)];
    let strays = kinds.iter().flat_map(|&(ref labels, reason)| {
        labels
            .iter()
            .filter_map(move |(block, &it)| Some((block, Ambiguity { label: it?, reason })))
    });
    strays.collect()
}

/// Whether the input says where a loop ends, as SPIR-V and source code do.
pub(crate) fn is_declared(story: &Story, natural: LoopId) -> bool {
    let header = story.structure.prepared.uncopied(story.structure.loops[natural].header);
    story
        .function
        .blocks
        .get(header)
        .is_some_and(|it| it.continue_target.or(it.last_in_loop).is_some())
}

fn moved_out(story: &Story) -> Vec<(BlockId, Ambiguity)> {
    let (structure, chart) = (&story.structure, &story.chart);
    let (prepared, loops) = (&structure.prepared, &structure.loops);
    let declared = DeclaredLoop::all(&story.function);
    let members = declared_members(&prepared.graph, loops, &declared, |it| prepared.original(it));
    // The declared loop that each block has left, alone or with a loop around it.
    let mut left = IdVec::filled(None, prepared.graph.len());
    let moved = members.into_iter().filter_map(|(block, home)| {
        let interval = chart.intervals[structure.label_of(home)?];
        let stays = (interval.begin..interval.end).contains(&chart.order.position(block));
        left[block] = if stays { left[loops[home].header] } else { Some(home) };
        Some((block, Ambiguity::of_natural(story, left[block]?, Reason::MovedOut)?))
    });
    moved.collect()
}

fn held_in(story: &Story) -> Vec<(BlockId, Ambiguity)> {
    let (loops, function) = (&story.structure.loops, &story.function);
    let without = Loops::find(&without_dxc_edges(function, &story.structure.prepared.graph));
    let held = function.graph.blocks().filter_map(|block| {
        let natural = loops.innermost(block)?;
        let stays =
            without.headed_by(loops[natural].header).is_none_or(|id| without.holds(id, block));
        Some((block, Ambiguity::of_natural(story, natural, Reason::HeldIn).filter(|_| !stays)?))
    });
    held.collect()
}

fn on_the_way_out(story: &Story) -> Vec<(BlockId, Ambiguity)> {
    let ways = ways_out(story);
    let ambiguous = ways.iter().filter_map(|(block, &way)| {
        Some((block, Ambiguity::of_natural(story, way?.0, Reason::OnTheWayOut)?))
    });
    ambiguous.collect()
}

/// For each block, the loop that alone leads to it, and whether it does so by a side exit.
///
/// Any exit that only its loop leads to could have stood inside, with all that it dominates. But
/// one exit is most likely the code after the loop, so of that only the first block is ambiguous.
pub(crate) fn ways_out(story: &Story) -> IdVec<BlockId, Option<(LoopId, bool)>> {
    let (graph, loops) = (&story.structure.prepared.graph, &story.structure.loops);
    let (dominators, predecessors) = (&story.dominators, graph.predecessors());
    let edges = graph.edges().filter_map(|edge| Some((loops.innermost(edge.from)?, edge)));
    let edges: Vec<_> = edges.filter(|&(id, edge)| !loops.holds(id, edge.to)).collect();
    let exits = Lists::grouped(loops.len(), edges.iter().copied());
    let mut arms = IdVec::filled(None, graph.len());
    for (natural, _) in loops.iter().filter(|&(id, _)| !is_declared(story, id)) {
        let is_private = |to: BlockId| {
            let is_inside = |&from: &BlockId| {
                loops.holds(natural, from) || !loops.reaches(from) || dominators.dominates(to, from)
            };
            !loops.headed_by(to).is_some_and(|outer| loops.holds(outer, loops[natural].header))
                && predecessors[to].iter().all(is_inside)
        };
        let mut targets: Vec<_> = exits[natural]
            .iter()
            .map(|edge| (edge.to, is_dxc_break(&story.function, edge.from)))
            .collect();
        targets.dedup();
        let weigh = |&(to, is_break): &(BlockId, bool)| {
            (to, (is_break || !is_private(to), dominators.dominated(to).len()))
        };
        let weighed: Vec<_> = targets.iter().map(weigh).collect();
        let main = weighed.iter().max_by_key(|(_, weight)| weight).map(|&(to, _)| to);
        for (to, _) in weighed.into_iter().filter(|(_, (is_after, _))| !is_after) {
            if Some(to) != main || loops.headed_by(to).is_none() {
                arms[to] = Some((natural, Some(to) != main));
            }
        }
    }
    for &block in dominators.preorder() {
        let above = dominators.parent(block).and_then(|parent| arms[parent]);
        arms[block] = above.filter(|&(_, is_side_exit)| is_side_exit).or(arms[block]);
    }
    arms
}

fn in_repaired_loops(story: &Story) -> Vec<(BlockId, Ambiguity)> {
    let (prepared, loops) = (&story.structure.prepared, &story.structure.loops);
    let mut ambiguities = IdVec::filled(None, loops.len());
    let mut is_split = IdVec::filled(false, prepared.graph.len());
    for change in &prepared.changes {
        if let Change::Split { header, .. } = *change {
            is_split[header] = true;
        }
    }
    for (natural, own) in loops.iter().rev() {
        let latches = loops.latches(natural);
        let has_new_latch = matches!(prepared.origins[latches[0]], Origin::Latch { .. });
        let has_dispatcher = matches!(prepared.origins[own.header], Origin::Dispatch { .. });
        let reason = if has_dispatcher || is_split[own.header] {
            Some(Reason::SeveralEntries)
        } else {
            let is_shared = has_new_latch || latches.len() > 1;
            (is_shared && !is_declared(story, natural)).then_some(Reason::SharedHeader)
        };
        let inherited = own.parent.and_then(|parent| ambiguities[parent]);
        let own = reason.and_then(|reason| Ambiguity::of_natural(story, natural, reason));
        ambiguities[natural] = own.or(inherited);
    }
    let around = |block| ambiguities[loops.innermost(block)?];
    // A copy may stand before the loop that its original is in.
    let of = |block| around(block).or_else(|| around(prepared.uncopied(block)));
    prepared.graph.blocks().filter_map(|block| Some((block, of(block)?))).collect()
}
