//! Which stretches of the block order are shown as one node each.
//!
//! The order keeps each loop together, and a region between its branch and its join. So loops,
//! `if` regions, arms and straight runs are all stretches of it, and so is any sequence of those.

use crate::ir::{BlockId, Edge, Id, IdVec};
use crate::story::Story;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

/// A function with more blocks than this opens folded.
const LARGE: usize = 60;
/// The most nodes that one fold opens into.
const PARTS: usize = 12;
/// The most blocks of a neighbourhood, and the most edges that they are from its middle.
const NEIGHBOURS: usize = 14;
const REACH: usize = 3;

type Stretch = Range<u32>;

/// Each fold's first position and its end. Folds do not overlap, and hold two blocks at least.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folds(BTreeMap<u32, u32>);

impl Folds {
    /// A large function in about so many nodes, with the first blocks of `kept` unfolded. A small
    /// one has no fold.
    pub fn overview(story: &Story, kept: &[BlockId], nodes: usize) -> Self {
        if !is_large(story) {
            return Self::default();
        }
        let kept = IndexSet::<_>::from_iter(kept.iter().copied()).into_iter().take(nodes / 2);
        let folds = Self::all_but(story, kept);
        let wanted = nodes.saturating_sub(folds.unfolded(story));
        Self::of(split(story, folds.stretches().collect(), wanted))
    }

    /// Everything is folded but the blocks within a few edges of one.
    pub fn neighbourhood(story: &Story, middle: BlockId) -> Self {
        let graph = &story.structure.prepared.graph;
        let (predecessors, mut near) = (graph.predecessors(), IndexSet::from([middle]));
        for _ in 0..REACH {
            let next = near.iter().flat_map(|&it| predecessors[it].iter().chain(graph.targets(it)));
            near.extend(Vec::from_iter(next.copied()));
            near.truncate(NEIGHBOURS);
        }
        Self::all_but(story, near)
    }

    /// The outermost loops.
    pub fn loops(story: &Story) -> Self {
        let (loops, mut folds) = (&story.structure.loops, Self::default());
        let outermost = loops.iter().filter(|(_, natural)| natural.parent.is_none());
        outermost.for_each(|(_, natural)| folds.fold(story, natural.header));
        folds
    }

    /// Folds those of some stretches that lie in the order and overlap no earlier one.
    pub fn within(story: &Story, stretches: &[Stretch]) -> Self {
        let (mut folds, mut free) = (Self::default(), 0);
        for stretch in stretches {
            if free <= stretch.start && stretch.end as usize <= story.chart.order.blocks().len() {
                free = stretch.end.max(free);
                folds.add(stretch.clone());
            }
        }
        folds
    }

    /// The stretches of another run's order that hold what is folded in this run.
    pub fn stretches_in(&self, own: &Story, other: &Story) -> Vec<Stretch> {
        let (mut runs, mut last) = (Vec::<Stretch>::new(), None);
        for (&block, at) in other.chart.order.blocks().iter().zip(0..) {
            // An invented block goes with the block before it.
            let fold = match other.structure.prepared.is_input(block) {
                true => position(own, block).and_then(|position| self.around(position)),
                false => last.clone(),
            };
            match runs.last_mut() {
                Some(run) if fold.is_some() && fold == last => run.end = at + 1,
                _ => runs.extend(fold.is_some().then_some(at..at + 1)),
            }
            last = fold;
        }
        runs
    }

    /// Whether nothing is folded.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a block is in a fold.
    pub fn holds(&self, story: &Story, block: BlockId) -> bool {
        position(story, block).is_some_and(|position| self.around(position).is_some())
    }

    /// Whether there is anything to [fold](Self::fold) at a block.
    pub fn can_fold(story: &Story, block: BlockId) -> bool {
        region(story, block).len() > 1
    }

    /// Folds the loop that a block heads, or else its arm, its `if` region or its straight run.
    pub fn fold(&mut self, story: &Story, block: BlockId) {
        let mut stretch = region(story, block);
        while let Some(met) = self.last_before(stretch.end).filter(|met| met.end > stretch.start) {
            self.0.remove(&met.start);
            stretch = stretch.start.min(met.start)..stretch.end.max(met.end);
        }
        self.add(stretch);
    }

    /// Opens the fold that holds a block: into its blocks, or if they are many into smaller folds.
    pub fn unfold(&mut self, story: &Story, block: BlockId) {
        let Some(fold) = position(story, block).and_then(|at| self.around(at)) else { return };
        self.0.remove(&fold.start);
        if fold.len() > 2 * PARTS {
            split(story, vec![fold], PARTS).into_iter().for_each(|part| self.add(part));
        }
    }

    /// Takes one block out of its fold, and leaves the rest folded.
    pub fn reveal(&mut self, story: &Story, block: BlockId) {
        let Some(at) = position(story, block) else { return };
        if let Some(fold) = self.around(at) {
            self.0.remove(&fold.start);
            [fold.start..at, at + 1..fold.end].into_iter().for_each(|rest| self.add(rest));
        }
    }

    /// The blocks of the fold that holds a block, in order, or none.
    pub fn members<'a>(&self, story: &'a Story, block: BlockId) -> &'a [BlockId] {
        let fold = position(story, block).and_then(|at| self.around(at));
        fold.map_or(&[], |fold| blocks_in(story, fold))
    }

    /// For each of the first `count` blocks, the first of those in its fold, or else itself.
    pub fn heads(&self, story: &Story, count: usize) -> IdVec<BlockId, BlockId> {
        let mut heads: IdVec<BlockId, BlockId> = BlockId::all(count).collect();
        for fold in self.stretches() {
            let members = blocks_in(story, fold).iter().filter(|block| block.index() < count);
            if let Some(&head) = members.clone().next() {
                members.for_each(|&block| heads[block] = head);
            }
        }
        // The unreachable blocks of a large function would crowd out the rest. Each joins the fold
        // that it leads to, and the others become one node.
        let mut first_dead = None;
        for dead in story.unreachable().filter(|_| is_large(story)) {
            let targets = story.function.graph.targets(dead);
            let folded = targets.iter().find(|&&to| self.holds(story, to));
            heads[dead] = folded.map_or_else(|| *first_dead.get_or_insert(dead), |&to| heads[to]);
        }
        heads
    }

    fn all_but(story: &Story, kept: impl IntoIterator<Item = BlockId>) -> Self {
        let mut folds = Self::default();
        folds.add(0..story.chart.order.blocks().len() as u32);
        kept.into_iter().for_each(|block| folds.reveal(story, block));
        folds
    }

    fn of(stretches: Vec<Stretch>) -> Self {
        let mut folds = Self::default();
        stretches.into_iter().for_each(|stretch| folds.add(stretch));
        folds
    }

    fn add(&mut self, stretch: Stretch) {
        self.0.extend((stretch.len() > 1).then_some((stretch.start, stretch.end)));
    }

    /// The positions that each fold holds, in order.
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    fn unfolded(&self, story: &Story) -> usize {
        story.chart.order.blocks().len() - self.stretches().map(|fold| fold.len()).sum::<usize>()
    }

    fn last_before(&self, position: u32) -> Option<Stretch> {
        self.0.range(..position).next_back().map(|(&start, &end)| start..end)
    }

    fn around(&self, position: u32) -> Option<Stretch> {
        self.last_before(position + 1).filter(|fold| position < fold.end)
    }
}

fn is_large(story: &Story) -> bool {
    story.chart.order.blocks().len() > LARGE
}

fn position(story: &Story, block: BlockId) -> Option<u32> {
    story.structure.loops.reaches(block).then(|| story.chart.order.position(block))
}

fn blocks_in(story: &Story, stretch: Stretch) -> &[BlockId] {
    &story.chart.order.blocks()[stretch.start as usize..stretch.end as usize]
}

/// The loop, arm, `if` region or straight run that starts at a block.
fn region(story: &Story, head: BlockId) -> Stretch {
    let Story { structure, dominators, chart, .. } = story;
    let (graph, loops) = (&structure.prepared.graph, &structure.loops);
    let Some(start) = position(story, head) else { return 0..0 };
    if let Some(id) = loops.headed_by(head) {
        let last = loops.blocks(id).iter().map(|&block| chart.order.position(block)).max();
        return start..last.unwrap_or(start) + 1;
    }
    let is_arm =
        matches!(structure.edges_to(head)[..], [only] if graph.targets(only.from).len() > 1);
    let rest = &chart.order.blocks()[start as usize..];
    let in_same_loop =
        |&block: &BlockId| loops.innermost(head).is_none_or(|id| loops.holds(id, block));
    let own =
        rest.iter().take_while(|block| dominators.dominates(head, **block) && in_same_loop(block));
    let (mut end, mut furthest) = (start, start);
    for &block in own {
        let is_alone = end > start && furthest <= end;
        let is_over = match graph.targets(head).len() {
            _ if is_arm => false,
            1 => {
                end > start && (graph.targets(block).len() > 1 || loops.headed_by(block).is_some())
            }
            _ => is_alone,
        };
        if is_over {
            break;
        }
        let inner = graph.targets(block).iter().filter(|&&to| dominators.dominates(head, to));
        furthest = inner.map(|&to| chart.order.position(to)).fold(furthest, u32::max);
        end += 1;
    }
    start..end
}

/// What passes between a position and the one before it.
#[derive(Clone, Copy, Default)]
struct Gap {
    loops: i32,
    /// The blocks that forward edges across it lead to. Between two regions there is just one.
    targets: i32,
}

fn gaps(story: &Story) -> Vec<Gap> {
    let (order, graph) = (&story.chart.order, &story.structure.prepared.graph);
    // The first and the last position from which an edge leads to each.
    let mut sources: Vec<[usize; 2]> = (0..order.blocks().len()).map(|at| [at; 2]).collect();
    for Edge { from, to } in graph.edges().filter(|edge| story.structure.loops.reaches(edge.from)) {
        let [from, to] = [from, to].map(|block| order.position(block) as usize);
        sources[to] = [sources[to][0].min(from), sources[to][1].max(from)];
    }
    let mut gaps = vec![Gap::default(); sources.len() + 1];
    for (at, [first, last]) in sources.into_iter().enumerate() {
        gaps[first + 1].targets += 1;
        gaps[at + 1].targets -= 1;
        gaps[at + 1].loops += 1;
        gaps[last + 1].loops -= 1;
    }
    for at in 1..gaps.len() {
        gaps[at].loops += gaps[at - 1].loops;
        gaps[at].targets += gaps[at - 1].targets;
    }
    gaps
}

/// Cuts the longest of some stretches in two, again and again, until there are `wanted`. A cut goes
/// through as few loops as it can, then across few edges and near the middle.
fn split(story: &Story, stretches: Vec<Stretch>, wanted: usize) -> Vec<Stretch> {
    let gaps = gaps(story);
    let by_length = |stretch: Stretch| (stretch.end - stretch.start, stretch.start);
    let mut longest = BinaryHeap::from_iter(stretches.into_iter().map(by_length));
    while let Some(&(length @ 2.., start)) = longest.peek().filter(|_| longest.len() < wanted) {
        let end = start + length;
        let cost = |&at: &u32| {
            let (Gap { loops, targets }, shorter) = (gaps[at as usize], (at - start).min(end - at));
            let imbalance = u64::from(length) * 16 / u64::from(shorter);
            (loops, (targets as u64).saturating_pow(3).saturating_mul(imbalance))
        };
        let cut = (start + 1..end).min_by_key(cost).unwrap_or(start + 1);
        longest.pop();
        longest.extend([start..cut, cut..end].map(by_length));
    }
    longest.into_iter().map(|(length, start)| start..start + length).collect()
}
