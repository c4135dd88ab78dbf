//! The folk theorem that is told after Böhm and Jacopini, "Flow Diagrams, Turing Machines and
//! Languages with Only Two Formation Rules" (1966). Harel's "On Folk Theorems" (1980) traces it.
//!
//! One loop holds one switch, with a case for each block. A selector plays the program counter, and
//! each edge stores its target in it. That fits any graph, and keeps nothing of its shape.

use super::{About, Context, Deferral, Draft, Frame, Method, Options, Writer, Written};
use crate::ir::{BlockId, Edge, Graph};
use crate::program::{LabelKind, Op, Operand, Selector, StatementId};
use crate::trace::sentence::{code, count, say};
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::set_aside_unreachable;

const CASES: Stage = Stage::Own("Cases", StageKind::Writing);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BohmJacopini(Written);

/// A statement is written: the loop, a block or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Wrote(StatementId);

enum Task {
    Edge(Edge),
    Bracket(Op),
}

impl From<Op> for Task {
    fn from(bracket: Op) -> Self {
        Self::Bracket(bracket)
    }
}

fn go_to(block: BlockId) -> Op {
    Op::Set(Selector::NEXT, block.number())
}

impl Method for BohmJacopini {
    type Event = Wrote;

    const ABOUT: About = About {
        name: "bohm-jacopini",
        summary: "The folk theorem: one loop around one switch, which fits any graph and hides it",
        stages: &[Stage::Prepare, CASES],
    };

    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Wrote>,
    ) -> Result<(Draft, Self), Deferral> {
        let mut prepared = options.start(graph);
        let loops = set_aside_unreachable(&mut prepared);
        let (mut out, mut tasks) = (Writer::new(&prepared), Vec::new());
        out.push(go_to(BlockId::ENTRY));
        observer.record(Wrote(out.next()));
        out.open(LabelKind::Synthetic);
        out.push(Op::Switch(Operand::Selector(Selector::NEXT)));
        for block in prepared.graph.blocks().filter(|&block| loops.reaches(block)) {
            let case = out.case([block.number()]);
            out.push(case);
            observer.record(Wrote(out.block(block)));
            if prepared.graph.targets(block).is_empty() {
                out.push(Op::Return);
            }
            out.choose(block, &mut tasks, Task::Edge);
            while let Some(task) = tasks.pop() {
                match task {
                    Task::Edge(edge) => observer.record(Wrote(out.push_for(go_to(edge.to), edge))),
                    Task::Bracket(op) => _ = out.push(op),
                }
            }
        }
        out.push(Op::End);
        out.push(Op::End);
        let program = out.finish();
        Ok((Draft { prepared, loops, program: program.clone() }, Self(Written(program))))
    }

    fn stage(_: Wrote) -> Stage {
        CASES
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        (stage == Stage::Prepare).then_some("This method takes any graph, so it stays as it is.")
    }

    fn statement_count(&self) -> usize {
        self.0.statement_count()
    }

    fn subjects(&self, _: Context, Wrote(statement): Wrote) -> Vec<Subject> {
        self.0.subjects(statement)
    }

    fn replay(&self, run: Context, events: &[Wrote], done: usize) -> Frame {
        self.0.up_to(run, events.get(done).map(|next| next.0))
    }

    fn narrate(&self, run: Context, Wrote(statement): Wrote, _: &Frame) -> Narration {
        self.reason(run, self.0.position(statement)).expect("each event has words")
    }

    fn explain(&self, run: Context, _: &[Wrote], subject: Subject) -> Option<Narration> {
        let program = &self.0.0;
        let at = match subject {
            Subject::Label(_) => program.ops.iter().position(|op| op.label().is_some()),
            Subject::Statement(statement) => program.position(statement),
            _ => None,
        };
        self.reason(run, at?)
    }
}

impl BohmJacopini {
    /// Why the op at an index is written.
    fn reason(&self, run: Context, at: usize) -> Option<Narration> {
        let (names, program) = (run.names, &self.0.0);
        let next = || code(names.selector(Selector::NEXT));
        let sentence = match (program.ops[at], program.provenance(at).edge()) {
            (Op::Loop(_) | Op::Switch(Operand::Selector(_)), _) => say!(
                names,
                "One loop runs one block in each round. A switch on ",
                next(),
                format!(" picks it from {}.", count(run.chart.order.blocks().len(), "case")),
                " That takes any graph, but a reader or a compiler can no longer see its loops, and a wave's lanes may never meet again."
            ),
            (Op::Set(_, value), Some(edge)) => {
                let store = code(names.store(Selector::NEXT, value));
                say!(names, edge, " becomes ", store, ", so the next round runs ", edge.to, ".")
            }
            (Op::Set(..), None) => say!(names, "The first round runs ", BlockId::ENTRY, "."),
            (op, _) => {
                let block = op.block()?;
                say!(
                    names,
                    block,
                    " becomes the case that runs when ",
                    next(),
                    " is ",
                    block.number(),
                    "."
                )
            }
        };
        Some((sentence, Vec::new()))
    }
}
