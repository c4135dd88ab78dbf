//! Waves: many lanes run the lowered program, and each block shows which of them it has.

mod view;

use super::parts::stepping_key;
use crate::components::{Cursor, Move};
use crate::state::{Action, KeyHelp, Mode, Reducer, State, Store};
use std::rc::Rc;
use structurizer::analysis::NextEdges;
use structurizer::debug::run::RandomEdges;
use structurizer::debug::waves::{
    Ambiguity, LaneRule, MAX_LANES, Mask, Operation, Visit, Wave, ambiguities, operations,
    without_dxc_edges,
};
use structurizer::ir::{BlockId, Id, IdVec};
use structurizer::story::Story;
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use yew::Html;

#[derive(Clone)]
pub struct Waves {
    story: Rc<Story>,
    ambiguities: Rc<IdVec<BlockId, Option<Ambiguity>>>,
    rules: Rc<IdVec<BlockId, LaneRule>>,
    /// The ambiguous ones come first.
    operations: Rc<[Operation]>,
    lanes: u32,
    seed: u32,
    /// The choices that the user has overruled: a lane, how many blocks it has run, and an edge.
    changes: Vec<[u32; 3]>,
    /// The even lanes take a shortest path to this block first.
    goal: Option<BlockId>,
    wave: Rc<Wave>,
    cursor: Cursor,
    /// What the user just asked for, if no lane runs it.
    unvisited: Option<BlockId>,
}

pub enum WavesMessage {
    Move(Move),
    Lanes(u32),
    Roll(u32),
    /// Sends a lane down the current block's next edge.
    Turn(usize),
    /// Goes to a block's next run.
    Show(BlockId),
    /// Makes some lanes run a block.
    Send(BlockId),
}

impl Waves {
    /// `linked` is the seed, the step, the number of lanes, the goal's number, and then the changes.
    pub fn new(story: Rc<Story>, linked: &[u32]) -> Self {
        let ambiguities = ambiguities(&story);
        let blocks = story.function.graph.blocks().filter(|&it| story.structure.loops.reaches(it));
        let (mut blocks, settled): (Vec<_>, Vec<_>) =
            blocks.partition(|&it| ambiguities[it].is_some());
        blocks.extend(settled);
        let [seed, now, lanes, goal] = [0, 1, 2, 3].map(|index| linked.get(index).copied());
        let goal = story.function.graph.blocks().find(|block| Some(block.number()) == goal);
        let in_ssa = story.ssa_names().function;
        let mut waves = Self {
            rules: Rc::new(
                in_ssa.graph.blocks().map(|block| LaneRule::of(in_ssa, block)).collect(),
            ),
            operations: operations(&story.function, &blocks).into(),
            ambiguities: ambiguities.into(),
            story,
            lanes: lanes.unwrap_or(8).clamp(1, MAX_LANES as u32),
            seed: seed.unwrap_or(1),
            changes: linked.get(4..).unwrap_or_default().as_chunks().0.into(),
            goal,
            wave: Rc::default(),
            cursor: Cursor { now: now.unwrap_or(0) as usize, is_playing: false },
            unvisited: None,
        };
        waves.simulate();
        waves
    }

    fn simulate(&mut self) {
        let graph = &self.story.function.graph;
        let real = &without_dxc_edges(&self.story.function, graph);
        let (exits, compass) = (NextEdges::to_return(real), NextEdges::to(real, self.goal));
        let start = |lane| (0, lane % 2 == 0, RandomEdges::new(real, &exits, self.seed, lane));
        let mut lanes: Vec<_> = (0..self.lanes).map(start).collect();
        let mut first_edge = None;
        let wave = Wave::run(&self.story.structure.program, lanes.len(), &mut |lane, visit| {
            let ((steps, is_steered, choices), block) = (&mut lanes[lane], visit.block);
            *is_steered &= Some(block) != self.goal;
            let rolled =
                compass.edge(block).filter(|_| *is_steered).or_else(|| choices.pick(block));
            let key = [lane as u32, *steps];
            *steps += 1;
            let changed = self.changes.iter().rfind(|change| change[..2] == key).map(|it| it[2]);
            let own =
                changed.filter(|&edge| (edge as usize) < graph.targets(block).len()).or(rolled);
            let is_first = lane == visit.first_lane();
            let edge = own
                .map(|own| self.rules[block].edge(first_edge.filter(|_| !is_first)).unwrap_or(own));
            first_edge = if is_first { edge } else { first_edge };
            edge
        });
        self.cursor.now = self.cursor.now.min(wave.visits.len() - 1);
        self.wave = wave.into();
    }

    fn visit(&self) -> Visit {
        self.wave.visits[self.cursor.now]
    }

    /// The rule that leaves a lane no choice in the current block, if one does.
    fn binding_rule(&self, lane: usize) -> Option<LaneRule> {
        let (rule, first) = (self.rules[self.visit().block], self.visit().first_lane());
        let first_edge = self.wave.edge_of(first, self.cursor.now).filter(|_| lane != first);
        rule.edge(first_edge).map(|_| rule)
    }

    fn show(&mut self, block: BlockId) {
        let (visits, start) = (&self.wave.visits, self.cursor.now + 1);
        let next = (start..visits.len()).chain(0..start).find(|&it| visits[it].drawn == block);
        self.cursor = Cursor { now: next.unwrap_or(self.cursor.now), is_playing: false };
        self.unvisited = next.is_none().then_some(block);
    }

    fn turn(&mut self, lane: usize) {
        let (now, graph) = (self.cursor.now, &self.story.function.graph);
        let Some(edge) = self.wave.edge_of(lane, now) else { return };
        let (lane, step) = (lane as u32, self.wave.step_of(lane, now) as u32);
        let edge = (edge + 1) % graph.targets(self.visit().block).len().max(1) as u32;
        // What was chosen for its later steps was meant for other blocks.
        self.changes.retain(|change| change[0] != lane || change[1] < step);
        self.changes.push([lane, step, edge]);
    }

    /// A mask in a few characters: a dot for each lane from 0 up, or else in hexadecimal.
    fn spell(&self, mask: Mask) -> String {
        if self.lanes > 8 {
            return format!("0x{mask:00$x}", self.lanes.div_ceil(4) as usize);
        }
        (0..self.lanes).map(|lane| if mask >> lane & 1 == 1 { '●' } else { '○' }).collect()
    }
}

impl Reducer for Waves {
    type Message = WavesMessage;

    fn reduce(&mut self, message: WavesMessage, state: &mut State) {
        self.unvisited = None;
        state.apply(Action::Select(None));
        match message {
            WavesMessage::Move(motion) => {
                return self.cursor.go(motion, self.wave.visits.len() - 1);
            }
            WavesMessage::Show(block) => return self.show(block),
            WavesMessage::Send(block) => {
                (self.goal, self.changes) =
                    (Some(self.story.structure.prepared.uncopied(block)), Vec::new());
                self.simulate();
                return self.show(block);
            }
            WavesMessage::Lanes(lanes) => (self.lanes, self.cursor.now) = (lanes, 0),
            WavesMessage::Roll(seed) => {
                (self.seed, self.changes, self.cursor.now) = (seed, Vec::new(), 0)
            }
            WavesMessage::Turn(lane) => self.turn(lane),
        }
        self.simulate();
    }
}

impl Mode for Waves {
    fn name(&self) -> &'static str {
        "waves"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(view::band(self, store))
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        Some(view::panel(self, store))
    }

    /// Each block shows the mask of its latest run, or of its first if that is still to come.
    fn overlay(&self, _: &State) -> Option<Overlay> {
        let (now, Visit { drawn: block, .. }) = (self.cursor.now, self.visit());
        let graph = &self.story.structure.prepared.graph;
        let mut masks = vec![None; graph.len()];
        for (step, visit) in self.wave.visits.iter().enumerate() {
            let mask = &mut masks[visit.drawn.index()];
            *mask = mask.filter(|_| step > now).or(Some(visit.mask));
        }
        let mut overlay = Overlay { focus: vec![Subject::Block(block)], ..Overlay::default() };
        for (block, mask) in graph.blocks().zip(masks) {
            overlay.badges.extend(mask.map(|mask| (Subject::Block(block), self.spell(mask))));
        }
        if !graph.targets(block).is_empty() {
            let taken = (0..self.lanes as usize).filter_map(|lane| self.wave.edge_of(lane, now));
            let edges = taken.flat_map(|edge| self.story.prepared_edges(block, edge));
            overlay.witnesses.extend(edges.map(Subject::Edge));
        }
        Some(overlay)
    }

    fn shows_result(&self) -> bool {
        true
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        let roll =
            (key == "r").then(|| Self::action(WavesMessage::Roll(self.seed.wrapping_add(1))));
        roll.or_else(|| stepping_key(key, |motion| Self::action(WavesMessage::Move(motion))))
    }

    fn keys(&self) -> KeyHelp {
        &[
            (&["ArrowLeft", "ArrowRight"], "The wave's previous or next block"),
            (&["r"], "Roll new choices"),
            (&["Enter"], "Go to the selected block's next run"),
        ]
    }

    fn pick(&self, subject: Subject, _: &State) -> Option<Action> {
        let Subject::Block(block) = subject else { return None };
        let has_code = !self.story.structure.prepared.is_invented(block);
        has_code.then(|| Self::action(WavesMessage::Show(block)))
    }

    /// A fresh wave starts at the first ambiguous operation.
    fn entered(&self, _: &State) -> Action {
        let first = self.operations.first().map(|operation| operation.block);
        let first =
            first.filter(|&block| self.ambiguities[block].is_some() && self.cursor.now == 0);
        let show = first.map_or(Action::Select(None), |it| Self::action(WavesMessage::Show(it)));
        Action::Sequence(vec![Action::Seek(usize::MAX), show])
    }

    /// Another strategy runs the same choices.
    fn analysed(&self, state: &State) -> Action {
        let is_same =
            state.story().is_some_and(|it| it.function.graph == self.story.function.graph);
        let fresh = || Some(super::link(self.name(), &[self.seed, 0, self.lanes]));
        Action::EnterLinked(if is_same { self.link() } else { fresh() }.unwrap_or_default())
    }

    fn link(&self) -> Option<String> {
        let goal = self.goal.map_or(0, BlockId::number);
        let numbers =
            [&[self.seed, self.cursor.now as u32, self.lanes, goal], self.changes.as_flattened()];
        Some(super::link(self.name(), &numbers.concat()))
    }
}
