//! Norman Ramsey, "Beyond Relooper: Recursive Translation of Unstructured Control Flow to Structured
//! Control Flow" (ICFP 2022).
//!
//! It translates the dominator tree of a reducible graph in one walk, and needs no selector. A
//! *merge node* has forward edges from several blocks. Its code follows a labelled block that opens
//! at its immediate dominator, so each of those edges is a `break`. A loop header's whole subtree
//! goes into a `loop`, so each back edge is a `continue`. Any other block has one edge to it, and
//! its code goes in place of that edge.
//!
//! Two things differ from the paper. A switch is a `switch` with code in its cases, not a
//! `br_table` of labels. And jumps to where control falls anyway are dropped in a pass of their own.

mod narrate;
mod translate;

use super::{About, Chart, ChartState, Context, Deferral, Draft, Edit, Frame, Method, Structure};
use crate::ir::{BlockId, Edge, Graph, Id, IdVec};
use crate::program::{ControlFlow, Label, Program, StatementId};
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::{Prepared, make_reducible};
use serde::{Deserialize, Serialize};

const MERGES: Stage = Stage::Own("Merges", StageKind::Planning);
const TRANSLATE: Stage = Stage::Own("Translate", StageKind::Writing);
const TIDY: Stage = Stage::Own("Tidy", StageKind::Rewriting);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ramsey {
    /// Before it is tidied. A statement's id is the index of its first op.
    translated: Program,
    /// The labelled block that each merge node follows.
    blocks: IdVec<BlockId, Option<Label>>,
}

/// A number is the index of an op in the translated program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Event {
    Merge(BlockId),
    /// A bracket, a block or a jump is written.
    Wrote(u32),
    /// An edge's target goes in place of the edge.
    Inlined(Edge),
    /// A jump or a labelled block has no use.
    Dropped(u32),
}

impl Method for Ramsey {
    type Event = Event;

    const ABOUT: About = About {
        name: "ramsey",
        summary: "Ramsey 2022: the dominator tree as labelled blocks, with no selector until lowered",
        stages: &[
            Stage::Prepare,
            Stage::Dominators,
            Stage::Loops,
            MERGES,
            TRANSLATE,
            TIDY,
            Stage::Trampolines,
            Stage::Launchers,
        ],
    };

    fn run(graph: &Graph, observer: &mut impl Observer<Event>) -> Result<(Draft, Self), Deferral> {
        let (prepared, loops) = make_reducible(Prepared::unchanged(graph));
        let kept = translate::translate(&prepared, &loops, observer);
        let dropped = |at| observer.record(Event::Dropped(at as u32));
        Ok((Draft { program: kept.translated.without_tail_jumps(dropped), prepared, loops }, kept))
    }

    fn stage(event: Event) -> Stage {
        match event {
            Event::Merge(_) => MERGES,
            Event::Wrote(_) | Event::Inlined(_) => TRANSLATE,
            Event::Dropped(_) => TIDY,
        }
    }

    fn is_quiet(event: Event) -> bool {
        matches!(event, Event::Inlined(_))
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        Some(match stage {
            Stage::Prepare => {
                "Every block is reachable and every cycle has one entry, so the graph stays as it is."
            }
            MERGES => {
                "No block has forward edges from several others, so there is no merge node and no labelled block."
            }
            TIDY => "No jump leads to where control would fall anyway, so all of them stay.",
            _ => return None,
        })
    }

    fn chart(&self, structure: &Structure) -> Chart {
        Chart::of(&self.translated, structure.prepared.graph.len())
    }

    fn statement_count(&self) -> usize {
        self.translated.ops.len()
    }

    fn subjects(&self, _: Context, event: Event) -> Vec<Subject> {
        match event {
            Event::Merge(block) => [Subject::Block(block)]
                .into_iter()
                .chain(self.blocks[block].map(Subject::Label))
                .collect(),
            Event::Inlined(edge) => vec![Subject::Edge(edge), Subject::Block(edge.to)],
            Event::Wrote(at) | Event::Dropped(at) => {
                Subject::all_of_op(&self.translated, at as usize)
            }
        }
    }

    fn replay(&self, run: Context, events: &[Event], done: usize) -> Frame {
        let past = &events[..done];
        match past.last() {
            None | Some(Event::Merge(_)) => Frame::planning(self.chart_state(run, past)),
            Some(&Event::Dropped(at)) => self.tidied(run, past, at as usize),
            Some(_) => {
                // What follows the last op that has a step, up to the next, comes with it.
                let next = events[done..].iter().find_map(|event| match *event {
                    Event::Wrote(at) => Some(at as usize),
                    _ => None,
                });
                let shown =
                    next.map(|next| (0..self.statement_count()).map(|at| at < next).collect());
                let frame = Frame::of(run, self.translated.clone());
                Frame { chart: self.chart_state(run, past), shown, ..frame }
            }
        }
    }

    fn narrate(&self, run: Context, event: Event, _: &Frame) -> Narration {
        narrate::Narrator { run, ramsey: self }.event(event)
    }

    fn explain(&self, run: Context, _: &[Event], subject: Subject) -> Option<Narration> {
        let at = match subject {
            Subject::Label(label) => {
                self.translated.ops.iter().position(|op| op.label() == Some(label))?
            }
            Subject::Statement(id) => id.index(),
            _ => return None,
        };
        narrate::Narrator { run, ramsey: self }.wrote(at)
    }
}

impl Ramsey {
    fn chart_state(&self, run: Context, past: &[Event]) -> ChartState {
        let mut state = ChartState::empty(run.chart);
        for &event in past {
            let (block, label) = match event {
                Event::Merge(block) => (Some(block), self.blocks[block]),
                Event::Wrote(at) => {
                    let op = self.translated.ops[at as usize];
                    (op.block(), op.label())
                }
                _ => continue,
            };
            block.into_iter().for_each(|block| state.place(run.chart, block));
            label.into_iter().for_each(|label| state.open(run.chart, label));
        }
        state
    }

    /// The program without the ops dropped so far, of which `last` is the last.
    fn tidied(&self, run: Context, past: &[Event], last: usize) -> Frame {
        let (program, flow) = (&self.translated, ControlFlow::new(&self.translated));
        let extent = |at: usize| [at, if program.ops[at].is_opener() { flow.end(at) } else { at }];
        let mut is_dropped = vec![false; program.ops.len()];
        for &event in &past[..past.len() - 1] {
            if let Event::Dropped(at) = event {
                extent(at as usize).into_iter().for_each(|at| is_dropped[at] = true);
            }
        }
        let [start, end] = extent(last);
        let before = program.with_only(|at| !is_dropped[at]);
        let after = program.with_only(|at| !is_dropped[at] && at != start && at != end);
        let is_kept = |at: &usize| !is_dropped[*at];
        let around = [(0..start).rfind(is_kept), (end + 1..program.ops.len()).find(is_kept)];
        let id = |at| -> StatementId { program.provenance(at).statement };
        let edit = Edit {
            before,
            touched: vec![id(start), id(end)],
            context: around.into_iter().flatten().map(id).collect(),
            label: program.ops[last].jump().map(|(_, target)| target),
        };
        Frame { edit: Some(edit), ..Frame::of(run, after) }
    }
}
