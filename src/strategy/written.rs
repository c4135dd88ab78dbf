//! Replays a program that a [`Writer`](super::Writer) wrote, and the tidying that follows.

use super::{ChartState, Context, Edit, Frame};
use crate::ir::{Edge, Id};
use crate::program::{ControlFlow, Program, StatementId};
use crate::trace::sentence::{JumpName, say};
use crate::trace::{Narration, Stage, StageKind, Subject};

/// Drops the jumps to where control falls anyway, and the labelled blocks that no jump is left for.
pub(crate) const TIDY: Stage = Stage::Own("Tidy", StageKind::Rewriting);
pub(crate) const NOTHING_TO_TIDY: &str =
    "No jump leads to where control would fall anyway, so all of them stay.";

/// A program before it is tidied. Its statements' ids ascend.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Written(pub Program);

impl Written {
    /// The result. `dropped` hears of each statement that goes.
    pub fn tidy(&self, mut dropped: impl FnMut(StatementId)) -> Program {
        self.0.without_tail_jumps(|at| dropped(self.0.provenance(at).statement))
    }

    pub fn statement_count(&self) -> usize {
        self.0.provenance(self.0.ops.len() - 1).statement.index() + 1
    }

    /// The index of a statement's first op, or of the next statement's if it has none.
    pub fn position(&self, statement: StatementId) -> usize {
        self.0.provenances().partition_point(|own| own.statement < statement)
    }

    pub fn subjects(&self, statement: StatementId) -> Vec<Subject> {
        Subject::all_of_op(&self.0, self.position(statement))
    }

    /// The state in which the statements before `next` are written, or all of them.
    pub fn up_to(&self, run: Context, next: Option<StatementId>) -> Frame {
        let mut chart = ChartState::empty(run.chart);
        for op in &self.0.ops[..next.map_or(self.0.ops.len(), |next| self.position(next))] {
            op.block().into_iter().for_each(|block| chart.place(run.chart, block));
            op.label().into_iter().for_each(|label| chart.open(run.chart, label));
        }
        let all = StatementId::all(self.statement_count());
        let shown = next.map(|next| all.map(|statement| statement < next).collect());
        Frame { chart, program: Some(self.0.clone()), shown, edit: None }
    }

    /// The state once some statements are dropped, the latest last.
    pub fn without(&self, run: Context, dropped: impl Iterator<Item = StatementId>) -> Frame {
        let (program, flow) = (&self.0, ControlFlow::new(&self.0));
        let (mut is_dropped, mut last) = (vec![false; program.ops.len()], [0; 2]);
        for at in dropped.map(|statement| self.position(statement)) {
            last = [at, if program.ops[at].is_opener() { flow.end(at) } else { at }];
            last.into_iter().for_each(|at| is_dropped[at] = true);
        }
        let is_kept = |at: &usize| !is_dropped[*at];
        let around = [(0..last[0]).rfind(is_kept), (last[1]..program.ops.len()).find(is_kept)];
        let id = |at| program.provenance(at).statement;
        let edit = Edit {
            before: program.with_only(|at| is_kept(&at) || last.contains(&at)),
            touched: last.map(id).into(),
            context: around.into_iter().flatten().map(id).collect(),
            label: program.ops[last[0]].jump().map(|(_, target)| target),
        };
        Frame { edit: Some(edit), ..Frame::of(run, program.with_only(|at| is_kept(&at))) }
    }

    /// Why a statement is dropped.
    pub fn narrate_drop(&self, run: Context, statement: StatementId) -> Narration {
        let (names, program, at) = (run.names, &self.0, self.position(statement));
        let sentence = match JumpName::of(program, at).zip(program.provenance(at).edge()) {
            Some((jump, Edge { from, .. })) => {
                say!(
                    names,
                    "After ",
                    from,
                    ", control gets to the same place by falling on. So ",
                    jump,
                    " goes."
                )
            }
            None => say!(
                names,
                "No jump to ",
                program.ops[at].label(),
                " is left, so its body replaces it."
            ),
        };
        (sentence, Vec::new())
    }
}
