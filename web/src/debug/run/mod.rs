//! Run: one token walks the graph while another walks the lowered program.

mod view;

use super::parts::stepping_key;
use crate::components::{Cursor, Move};
use crate::state::{Action, KeyHelp, Mode, Reducer, State, Store};
use std::rc::Rc;
use structurizer::analysis::NextEdges;
use structurizer::debug::run::{End, RandomEdges, Walk, statements};
use structurizer::debug::waves::without_dxc_edges;
use structurizer::ir::{BlockId, Edge};
use structurizer::program::Op;
use structurizer::story::Story;
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use structurizer::view::listing::Row;
use yew::Html;

/// A link keeps no more choices than this.
const LINKED_CHOICES: usize = 2000;

#[derive(Clone)]
pub struct Run {
    story: Rc<Story>,
    /// By op.
    rows: Rc<[(usize, Row)]>,
    walk: Rc<Walk>,
    cursor: Cursor,
    seed: u32,
    /// What the user just asked to run to, if no path gets there.
    unreached: Option<Subject>,
}

pub enum RunMessage {
    Move(Move),
    /// Takes an edge of the block that the token is on.
    Take(u32),
    Roll(u32),
    Reach(Subject),
    Restart,
}

impl Run {
    /// `linked` is the seed, the stop, and then the choices.
    pub fn new(story: Rc<Story>, linked: &[u32]) -> Self {
        let walk = story.machine().walk(linked.get(2..).unwrap_or_default(), &mut |_| None);
        let now = linked.get(1).map_or(0, |&now| walk.last().min(now as usize));
        Self {
            rows: statements(&story.structure).into(),
            story,
            walk: walk.into(),
            cursor: Cursor { now, is_playing: false },
            seed: linked.first().copied().unwrap_or(0),
            unreached: None,
        }
    }

    fn row(&self, stop: usize) -> Row {
        self.rows[self.walk.stops[stop].at].1
    }

    /// The block that the token is on, if that has a choice to make.
    fn branch(&self) -> Option<BlockId> {
        let op = self.story.structure.program.ops[self.walk.stops[self.cursor.now].at];
        op.runs().filter(|&block| self.story.function.graph.targets(block).len() > 1)
    }

    /// Keeps the choices before a stop, and makes so many more at random.
    fn roll(&mut self, stop: usize, mut rolls: usize) {
        let (function, edges) = (&self.story.function, self.walk.edges_before(stop));
        let graph = &without_dxc_edges(function, &function.graph);
        let exits = NextEdges::to_return(graph);
        let mut choices = RandomEdges::new(graph, &exits, self.seed, edges.len() as u32);
        let walk = self.story.machine().walk(&edges, &mut |block| {
            rolls = rolls.checked_sub(1)?;
            choices.pick(block)
        });
        self.walk = walk.into();
    }

    fn take(&mut self, edge: u32) {
        let now = self.cursor.now;
        if self.walk.stops[now].edge != Some(edge) {
            let mut edges = self.walk.edges_before(now);
            edges.push(edge);
            self.walk = self.story.machine().walk(&edges, &mut |_| None).into();
        }
        self.cursor.go(Move::Forward, self.walk.last());
    }

    fn reach(&mut self, subject: Subject) -> Option<()> {
        let (story, rows) = (self.story.clone(), self.rows.clone());
        let (machine, now) = (story.machine(), self.cursor.now);
        let (walk, now) = match subject {
            Subject::Edge(Edge { from, to }) => {
                if machine.program.ops[self.walk.stops[now].at].block() != Some(from) {
                    self.reach(Subject::Block(from))?;
                }
                self.take(self.edge_index(Edge { from, to })?);
                return Some(());
            }
            // Which copy of a block runs is not in the graph as read.
            Subject::Block(block) if story.structure.prepared.repairs.split_cycles == 0 => {
                machine.reach_block(&self.walk, now, block)?
            }
            // A trampoline fires when it passes a jump on.
            _ => machine.reach(&self.walk, now, &|at, holds| {
                let is_test = matches!(machine.program.ops[at], Op::If(_));
                let mut ops = [at].into_iter().chain(machine.guarded_jump(at));
                (holds || !is_test) && ops.any(|at| rows[at].1.subject == subject)
            })?,
        };
        (self.walk, self.cursor) = (walk.into(), Cursor { now, is_playing: false });
        Some(())
    }

    /// Which of its source's edges in the input an edge between blocks or copies stands for.
    fn edge_index(&self, Edge { from, to }: Edge) -> Option<u32> {
        let prepared = &self.story.structure.prepared;
        let source = Some(prepared.uncopied(from)).filter(|&it| prepared.is_input(it))?;
        let mut targets = self.story.function.graph.targets(source).iter();
        targets.position(|&it| it == prepared.uncopied(to)).map(|index| index as u32)
    }

    /// The prepared graph's edges that the token is on at a stop.
    fn edges(&self, stop: usize) -> impl Iterator<Item = Edge> {
        let (from, edge) = (self.story.last_run(&self.walk, stop), self.walk.stops[stop].edge);
        let edges = from.zip(edge).map(|(from, edge)| self.story.prepared_edges(from, edge));
        edges.into_iter().flatten()
    }
}

impl Reducer for Run {
    type Message = RunMessage;

    fn reduce(&mut self, message: RunMessage, state: &mut State) {
        self.unreached = None;
        state.apply(Action::Select(None));
        let (last, is_waiting) = (self.walk.last(), self.walk.end == End::Waiting);
        match message {
            RunMessage::Move(motion) => {
                match motion {
                    Move::Forward if is_waiting && self.cursor.now == last => self.roll(last, 1),
                    Move::To(usize::MAX) | Move::TogglePlaying if is_waiting => {
                        self.roll(last, usize::MAX)
                    }
                    _ => {}
                }
                self.cursor.go(motion, self.walk.last());
            }
            RunMessage::Take(edge) => self.take(edge),
            RunMessage::Roll(seed) => {
                (self.seed, self.cursor) = (seed, Cursor::default());
                self.roll(0, usize::MAX);
            }
            RunMessage::Reach(subject) => {
                self.unreached = self.reach(subject).is_none().then_some(subject)
            }
            RunMessage::Restart => *self = Self::new(self.story.clone(), &[self.seed]),
        }
    }
}

impl Mode for Run {
    fn name(&self) -> &'static str {
        "run"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(view::band(self, store))
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        Some(view::panel(self, store))
    }

    fn overlay(&self, state: &State) -> Option<Overlay> {
        let (now, mut overlay) = (self.cursor.now, Overlay::default());
        let is_block = |stop: usize| {
            self.story.structure.program.ops[self.walk.stops[stop].at].runs().is_some()
        };
        for stop in (0..now).filter(|&stop| is_block(stop)) {
            overlay.witnesses.extend(self.edges(stop).map(Subject::Edge));
        }
        let subject = self.row(now).subject;
        if is_block(now) {
            overlay.badges.insert(subject, "●".into());
        } else {
            overlay.focus.extend(self.edges(now).map(Subject::Edge));
            let next = self.edges(now).last().map(|edge| Subject::Block(edge.to));
            overlay.badges.extend(next.map(|next| (next, "up next".into())));
        }
        overlay.focus.push(subject);
        if state.is_lowered() {
            let statement = self.rows[self.walk.stops[now].at].0;
            let latest = self.story.selectors(&self.walk, now).into_iter().max_by_key(|it| it.stop);
            let carried = latest.map(|stored| format!(" {} = {}", stored.selector, stored.value));
            overlay.statement = Some(statement);
            overlay.statement_badges.insert(statement, format!("●{}", carried.unwrap_or_default()));
        }
        Some(overlay)
    }

    fn shows_result(&self) -> bool {
        true
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        let ways = self.branch().map_or(0, |block| self.story.function.graph.targets(block).len());
        match key.parse::<u32>() {
            Ok(way @ 1..) if way as usize <= ways => Some(Self::action(RunMessage::Take(way - 1))),
            Ok(_) => Some(Action::Pass),
            _ if key == "r" => Some(Self::action(RunMessage::Roll(self.seed.wrapping_add(1)))),
            _ => stepping_key(key, |motion| Self::action(RunMessage::Move(motion))),
        }
    }

    fn keys(&self) -> KeyHelp {
        &[
            (&["1", "2"], "At a branch, take the first or second edge, and so on"),
            (&["ArrowLeft", "ArrowRight"], "Step back or on; the seed picks an open branch"),
            (&["r"], "Roll a new path"),
            (&["Enter"], "Run to the selection, or fire the selected trampoline"),
        ]
    }

    fn pick(&self, subject: Subject, _: &State) -> Option<Action> {
        let is_goal = match subject {
            Subject::Block(block) => !self.story.structure.prepared.is_invented(block),
            Subject::Edge(edge) => self.edge_index(edge).is_some(),
            Subject::Statement(_) | Subject::Trampoline(_) => true,
            _ => false,
        };
        is_goal.then(|| Self::action(RunMessage::Reach(subject)))
    }

    fn entered(&self, _: &State) -> Action {
        Action::Sequence(vec![Action::Seek(usize::MAX), Action::Lower(true), Action::Select(None)])
    }

    /// Another strategy runs the same path, from the last branch.
    fn analysed(&self, state: &State) -> Action {
        let Some(story) = state.analysis.as_ref().map(|it| it.story.value.clone()) else {
            return Action::Leave;
        };
        let mut linked = vec![self.seed, 0];
        if story.function.graph == self.story.function.graph {
            linked.extend(self.walk.edges_before(usize::MAX));
        }
        let mut run = Self::new(story, &linked);
        let made = self.walk.edges_before(self.cursor.now + 1).len();
        run.cursor.now = run.walk.choices.get(made.wrapping_sub(1)).map_or(0, |choice| choice.0);
        Action::Enter(Rc::new(run))
    }

    fn link(&self) -> Option<String> {
        let mut numbers = vec![self.seed, self.cursor.now as u32];
        numbers.extend(self.walk.choices.iter().take(LINKED_CHOICES).map(|choice| choice.1));
        Some(super::link(self.name(), &numbers))
    }
}
