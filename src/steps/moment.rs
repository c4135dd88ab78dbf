//! The state at one step, rebuilt from the events up to it in time linear in the function's size.

use super::{Change, Event, Sentence, Stage, Story, Subject};
use crate::analysis::{Interval, IntervalId, LoopId, Service};
use crate::ir::{BlockId, Edge, Id, IdVec, ValueId};
use crate::structure::{ItemId, Tree};
use crate::transform::prepare::Origin;
use crate::view::listing::{Row, Rows};

/// What is known once a step is done.
#[derive(Clone, Debug)]
pub struct Moment {
    pub step: usize,
    pub event: Event,
    pub sentence: Sentence,
    /// What the step is about, the main subject first.
    pub focus: Vec<Subject>,
    /// What its reason rests on, such as a loop's blocks or a block's incoming edges.
    pub witnesses: Vec<Subject>,
    /// How many blocks of the order are placed.
    pub placed: usize,
    /// While ordering: the blocks that wait to be placed, earliest arrival first.
    pub ready: Vec<BlockId>,
    /// For a rewrite: the code before and after.
    pub change: Option<Change>,
    /// The program so far. There is none before it is built.
    pub tree: Option<Tree>,
    /// While building: the last item written.
    last_written: Option<ItemId>,
    /// The blocks whose ladder, dispatcher or new latch is made.
    is_prepared: IdVec<BlockId, bool>,
    has_dominator: IdVec<BlockId, bool>,
    has_loop: IdVec<LoopId, bool>,
    begins: IdVec<IntervalId, Option<u32>>,
    /// The undominated values so far.
    moved: Vec<ValueId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowOptions {
    /// Spell out the selector's stores and tests. It applies once the launchers are marked.
    pub is_lowered: bool,
    pub has_instructions: bool,
}

impl Story {
    /// The state after `step`, or after the last one if it is past the end.
    pub fn moment(&self, step: usize) -> Moment {
        self.moment_from(None, step)
    }

    /// The same, but sooner if `known` is an earlier moment of this story.
    pub fn moment_from(&self, known: Option<&Moment>, step: usize) -> Moment {
        let step = step.min(self.last_step());
        let (structure, event) = (&self.structure, self.events()[step]);
        let known = known.filter(|known| known.step < step);
        let mut moment = Moment {
            step,
            event,
            focus: self.subjects(event),
            witnesses: Vec::new(),
            ready: Vec::new(),
            change: None,
            ..known.cloned().unwrap_or_else(|| Moment::blank(self))
        };
        if event.stage() >= Stage::Build {
            moment.tree.get_or_insert_with(|| structure.built());
        }
        let unknown = &self.events()[known.map_or(0, |known| known.step + 1)..step];
        unknown.iter().for_each(|&earlier| moment.learn(self, earlier));
        let before = if let Event::Rewrote(_) = event { moment.tree.clone() } else { None };
        moment.learn(self, event);
        if let (Event::Rewrote(rewrite), Some(before), Some(after)) = (event, &before, &moment.tree)
        {
            let change = Change::new(rewrite, before, after);
            moment.witnesses = change.subjects();
            moment.change = Some(change);
        }
        if event.stage() == Stage::Order {
            moment.ready = structure.order.ready(&structure.prepared.graph, moment.placed);
        }
        let (sentence, witnesses) = self.narrate(&moment, before.as_ref());
        moment.sentence = sentence;
        moment.witnesses.extend(witnesses);
        moment
    }
}

impl Moment {
    /// Before anything is known.
    fn blank(story: &Story) -> Self {
        let structure = &story.structure;
        let blocks = structure.prepared.graph.len();
        Self {
            step: 0,
            event: Event::Read,
            sentence: Sentence::default(),
            focus: Vec::new(),
            witnesses: Vec::new(),
            placed: 0,
            ready: Vec::new(),
            change: None,
            tree: None,
            last_written: None,
            is_prepared: IdVec::filled(false, blocks),
            has_dominator: IdVec::filled(false, blocks),
            has_loop: IdVec::filled(false, structure.loops.len()),
            begins: IdVec::filled(None, structure.intervals.len()),
            moved: Vec::new(),
        }
    }

    fn learn(&mut self, story: &Story, event: Event) {
        let intervals = &story.structure.intervals;
        match (event, &mut self.tree) {
            (
                Event::Ladder { switch: block }
                | Event::Dispatcher { header: block }
                | Event::MergedLatches { latch: block },
                _,
            ) => self.is_prepared[block] = true,
            (Event::Dominator { block }, _) => self.has_dominator[block] = true,
            (Event::BackEdge { natural }, _) => self.has_loop[natural] = true,
            (Event::Undominated(found), _) => self.moved.push(found.value),
            (Event::Placed { .. }, _) => self.placed += 1,
            (Event::NaturalInterval { natural }, _) => {
                let id = intervals.of_loop(natural);
                self.begins[id] = Some(intervals[id].begin);
            }
            (
                Event::Skip {
                    edge,
                    service: Service::Created { begin } | Service::Grown { begin },
                },
                _,
            ) => {
                self.begins[story.interval_for(edge)] = Some(begin);
            }
            (Event::Wrapped { id }, _) => self.begins[id] = Some(intervals[id].begin),
            (Event::Written { item } | Event::Jumped { item } | Event::Branched { item }, _) => {
                self.last_written = Some(item)
            }
            (Event::Stored { item }, Some(tree)) => tree.restore(item),
            (Event::Rewrote(rewrite), Some(tree)) => tree.apply(rewrite),
            (Event::Trampoline { crossed, .. }, Some(tree)) => tree.mark(tree.loop_closer(crossed)),
            (Event::Launcher { jump, .. }, Some(tree)) => tree.mark(jump),
            _ => {}
        }
    }

    pub fn stage(&self) -> Stage {
        self.event.stage()
    }

    /// Whether a block of the prepared graph exists yet.
    pub fn has_block(&self, story: &Story, block: BlockId) -> bool {
        let prepared = &story.structure.prepared;
        let cause = match prepared.origins[block] {
            Origin::Rung { switch, .. } => switch,
            Origin::Dispatch { header, .. } => header,
            Origin::Store { .. } => prepared.dispatcher_after(block),
            Origin::Input | Origin::Latch { .. } => block,
        };
        prepared.is_input(block) || self.is_prepared[cause]
    }

    /// Whether a block has its place in the dominator tree yet.
    pub fn has_dominator(&self, block: BlockId) -> bool {
        self.has_dominator[block]
    }

    /// Whether a natural loop has been found yet.
    pub fn has_loop(&self, id: LoopId) -> bool {
        self.has_loop[id]
    }

    /// An interval as far as it has grown, if it exists yet.
    pub fn interval(&self, story: &Story, id: IntervalId) -> Option<Interval> {
        self.begins[id].map(|begin| Interval { begin, ..story.structure.intervals[id] })
    }

    /// The edges so far that skip a position, and so need an interval.
    pub fn skips<'a>(&self, story: &'a Story) -> impl Iterator<Item = Edge> + use<'a> {
        let steps = story.steps_of(Stage::Intervals);
        let done = steps.start..steps.end.min(self.step + 1).max(steps.start);
        story.events()[done].iter().filter_map(|event| match *event {
            Event::Skip { edge, .. } => Some(edge),
            _ => None,
        })
    }

    /// Whether the program can be shown lowered yet.
    pub fn can_lower(&self, story: &Story) -> bool {
        self.step + 1 >= story.steps_of(Stage::Lower).start
    }

    /// The program so far, as rows.
    pub fn rows(&self, story: &Story, options: RowOptions) -> Vec<Row> {
        let Some(tree) = &self.tree else { return Vec::new() };
        let rows = Rows::new(options.has_instructions.then_some(&story.function));
        // Variables are shown as written. Only the SSA form has the values that move.
        let moved = if story.ssa.is_some() { &[][..] } else { &self.moved };
        let rows = rows.with_copies(&story.function).with_moved(moved);
        if options.is_lowered && self.can_lower(story) {
            return rows.of_program(&story.structure.program, tree);
        }
        let last_shown = match self.last_written {
            Some(last) if self.stage() == Stage::Build => tree.with_its_return(last).index(),
            _ => usize::MAX,
        };
        rows.of_tree(tree, |id| id.index() <= last_shown)
    }
}
