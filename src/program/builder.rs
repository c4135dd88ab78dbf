//! Collects a program op by op, and makes sure that it is well formed.

use super::{
    Condition, Label, LabelKind, Op, Operand, Ops, Program, Provenance, StatementId, Test, ValueSet,
};
use crate::ir::{Id, IdVec, Lists};
use foldhash::HashSet;
use std::fmt;

/// Makes a [`Program`].
///
/// ```
/// use structurizer::program::{Builder, LabelKind, Op};
/// use structurizer::{BlockId, Id};
///
/// let mut builder = Builder::default();
/// let skip = builder.label(LabelKind::Block);
/// builder.extend([Op::Labelled(skip), Op::Block(BlockId::new(0)), Op::Break(skip), Op::End]);
/// assert!(builder.clone().finish().is_ok());
///
/// builder.push(Op::Break(skip));
/// assert_eq!(builder.finish().unwrap_err().at, 4);
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Builder {
    ops: Vec<Op>,
    provenance: Vec<Provenance>,
    labels: IdVec<Label, LabelKind>,
    sets: Lists<ValueSet, u32>,
}

/// Why some ops are no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed {
    /// The index of the first op at fault.
    pub at: usize,
    /// What is wrong with it.
    pub reason: &'static str,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "op {}: {}", self.at, self.reason)
    }
}

impl std::error::Error for Malformed {}

impl Builder {
    /// Declares a label, for one `Loop` or, if its kind is `Block`, for one `Labelled`.
    pub fn label(&mut self, kind: LabelKind) -> Label {
        self.labels.push(kind)
    }

    /// Declares a set, for a `Case` or a condition.
    pub fn set(&mut self, values: impl IntoIterator<Item = u32>) -> ValueSet {
        let set = self.sets.push(values);
        self.sets[set].sort_unstable();
        set
    }

    /// Adds an op as a statement of its own.
    pub fn push(&mut self, op: Op) -> StatementId {
        let statement = self.next_statement();
        self.push_from(op, statement);
        statement
    }

    /// The program, unless its brackets, jumps or cases are wrong.
    pub fn finish(self) -> Result<Program, Malformed> {
        self.validate()?;
        Ok(self.into_program())
    }

    pub(crate) fn with_tables(
        labels: IdVec<Label, LabelKind>,
        sets: Lists<ValueSet, u32>,
        capacity: usize,
    ) -> Self {
        let (ops, provenance) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { ops, provenance, labels, sets }
    }

    /// The id that [`Self::push`] gives to the next op.
    pub(crate) fn next_statement(&self) -> StatementId {
        StatementId::new(self.ops.len())
    }

    #[inline(always)]
    pub(crate) fn push_from(&mut self, op: Op, provenance: impl Into<Provenance>) {
        self.ops.push(op);
        self.provenance.push(provenance.into());
    }

    /// Adds `if (test) jump` as one statement.
    pub(crate) fn push_conditional(&mut self, test: Test, jump: Op, from: Provenance) {
        self.ops.extend([Op::If(test), jump, Op::End]);
        self.provenance.extend([from; 3]);
    }

    /// For the library's own passes, which only the tests check.
    pub(crate) fn finish_trusted(self) -> Program {
        debug_assert_eq!(self.validate(), Ok(()));
        self.into_program()
    }

    fn into_program(self) -> Program {
        let Self { ops, provenance, labels, sets } = self;
        Program { ops: Ops(ops), provenance, labels, sets }
    }

    fn validate(&self) -> Result<(), Malformed> {
        let labels = IdVec::filled(LabelState::Unused, self.labels.len());
        let mut check = Validation { builder: self, open: Vec::new(), labels };
        for at in 0..self.ops.len() {
            check.op(at).map_err(|reason| Malformed { at, reason })?;
        }
        match check.open.pop() {
            Some(open) => Err(Malformed { at: open.opener, reason: "no `End` closes it" }),
            None => Ok(()),
        }
    }
}

impl Extend<Op> for Builder {
    fn extend<Ops: IntoIterator<Item = Op>>(&mut self, ops: Ops) {
        ops.into_iter().for_each(|op| _ = self.push(op));
    }
}

impl TryFrom<Builder> for Program {
    type Error = Malformed;

    fn try_from(builder: Builder) -> Result<Self, Malformed> {
        builder.finish()
    }
}

impl Program {
    /// A builder that has this program's labels and sets, and no op yet.
    pub fn rebuild(&self) -> Builder {
        Builder::with_tables(self.labels.clone(), self.sets.clone(), self.ops.len())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LabelState {
    Unused,
    Open,
    Closed,
}

struct Construct {
    opener: usize,
    has_else: bool,
    /// The values of a switch's cases so far.
    listed: HashSet<u32>,
    /// Whether a switch has had a case that only its last may be.
    is_complete: bool,
}

struct Validation<'a> {
    builder: &'a Builder,
    open: Vec<Construct>,
    labels: IdVec<Label, LabelState>,
}

impl Validation<'_> {
    fn op(&mut self, at: usize) -> Result<(), &'static str> {
        let Builder { ops, provenance, labels, sets } = self.builder;
        let require = |holds: bool, reason| if holds { Ok(()) } else { Err(reason) };
        let values = |set: ValueSet| {
            let values = (set.index() < sets.len()).then(|| &sets[set]);
            values.filter(|it| it.is_sorted()).ok_or("its set was not declared by this builder")
        };
        let kind = |label| labels.get(label).ok_or("its label was not declared by this builder");
        let (op, around) = (ops[at], self.open.last_mut());
        require(at < provenance.len(), "it has no provenance")?;
        match (op, around.map(|it| (ops[it.opener], it))) {
            (Op::If(Test { condition: Condition::TookAny(_, set), .. }), _) => {
                values(set)?;
            }
            (Op::Else, Some((Op::If(_), open))) if !open.has_else => open.has_else = true,
            (Op::Else, _) => return Err("no `If` is open, or it has an `Else` already"),
            (Op::Switch(_), _) => {
                require(matches!(ops.get(at + 1), Some(Op::Case(_))), "no `Case` follows it")?;
            }
            (Op::Case(set), Some((Op::Switch(operand), open))) => {
                let values = values(set)?;
                require(!open.is_complete, "a selector's case before it lists not just one value")?;
                open.is_complete = matches!(operand, Operand::Selector(_)) && values.len() != 1;
                require(values.iter().all(|&it| open.listed.insert(it)), "a value has two cases")?;
            }
            (Op::Case(_), _) => return Err("no `Switch` is open"),
            (Op::Loop(label) | Op::Labelled(label), _) => {
                let is_block = *kind(label)? == LabelKind::Block;
                require(is_block == matches!(op, Op::Labelled(_)), "its label is of another kind")?;
                require(self.labels[label] == LabelState::Unused, "its label is used twice")?;
                self.labels[label] = LabelState::Open;
            }
            (Op::End, Some((opener, _))) => {
                opener.label().inspect(|&label| self.labels[label] = LabelState::Closed);
                self.open.pop();
            }
            (Op::End, None) => return Err("nothing is open"),
            (Op::Break(label) | Op::Continue(label), _) => {
                let repeats_block = *kind(label)? == LabelKind::Block && op == Op::Continue(label);
                require(self.labels[label] == LabelState::Open, "its target is not around it")?;
                require(!repeats_block, "a labelled block cannot be continued")?;
            }
            _ => {}
        }
        if op.is_opener() {
            let listed = HashSet::default();
            self.open.push(Construct { opener: at, has_else: false, listed, is_complete: false });
        }
        Ok(())
    }
}
