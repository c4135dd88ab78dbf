//! Lays a program out as rows. Nesting is a number, so any depth is safe.

use crate::ir::{BlockId, Function, ValueId};
use crate::program::{
    Crossings, JumpKind, Label, Op, Operand, Program, Selector, StatementId, Test, ValueSet,
};
use crate::story::{Moment, Story};
use crate::trace::Subject;
use crate::transform::values::{self, EdgeCopies};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Block(BlockId),
    /// One of a block's instructions, by index.
    Instruction(BlockId, u32),
    /// Keeps a phi that the block's condition reads, before its copies overwrite it.
    Save(ValueId),
    Copies(EdgeCopies),
    /// Notes that a value of the block moves to a temporary.
    Moved(ValueId),
    Loop(Label),
    Labelled(Label),
    If(Test),
    Else,
    Switch(Operand),
    Case(Operand, ValueSet),
    End,
    /// A lowered jump names its target only in a switch, which a bare `break` would seem to leave.
    Jump {
        kind: JumpKind,
        target: Option<Label>,
        test: Option<Test>,
    },
    Return,
    Set {
        selector: Selector,
        value: u32,
    },
    /// The trampoline after a loop, before it is lowered.
    Trampoline(Label),
    /// A statement of readable [`Code`](super::Code), or the rest of a line of it that was broken.
    Code,
    /// A line of the original source, above the code that it became.
    Source,
    /// Rows that an excerpt leaves out.
    Gap,
}

impl Line {
    /// Whether it belongs to the block above it, and is indented under that.
    pub fn is_inside_block(self) -> bool {
        matches!(self, Self::Instruction(..) | Self::Save(_) | Self::Copies(_) | Self::Moved(_))
    }

    /// Whether rows stand under it.
    pub fn opens(self) -> bool {
        use Line::{Case, Else, If, Labelled, Loop, Switch};
        matches!(self, Loop(_) | Labelled(_) | If(_) | Else | Switch(_) | Case(..))
    }

    /// Whether it ends the rows that stand under another.
    pub fn closes(self) -> bool {
        matches!(self, Self::Else | Self::End)
    }

    pub fn label(self) -> Option<Label> {
        if let Self::Loop(label) | Self::Labelled(label) = self { Some(label) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Launcher,
    Trampoline,
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::Launcher => "launcher",
            Self::Trampoline => "trampoline",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: Line,
    /// The index of its first op, in the program that is listed.
    pub op: u32,
    pub statement: StatementId,
    /// What a click on it selects. All brackets of an `if` or a loop have the same.
    pub subject: Subject,
    pub mark: Option<Mark>,
    /// The number of constructs and cases around it. Brackets stand outside their own.
    pub depth: u32,
    /// The index of the opening row that it stands under.
    pub parent: Option<u32>,
    /// For an opening row, the index of the bracket that ends its contents.
    pub closer: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowOptions {
    /// Spell out the selector's stores and tests. It applies once the launchers are marked.
    pub is_lowered: bool,
    pub has_instructions: bool,
}

impl Moment {
    /// The program so far, as rows.
    #[doc(hidden)]
    pub fn rows(&self, story: &Story, options: RowOptions) -> Vec<Row> {
        let Some(program) = &self.program else { return Vec::new() };
        let rows = Rows::new(options.has_instructions.then_some(&story.function));
        // Variables are shown as written. Only the SSA form has the values that move.
        let moved = if story.ssa.is_some() { &[][..] } else { &self.moved };
        let rows = rows.with_copies(&story.function).with_moved(moved);
        if options.is_lowered && self.can_lower(story) {
            return rows.lowered(&story.structure.program);
        }
        rows.marked(program, &self.crossings, |statement| self.shows(statement))
    }
}

/// A construct around the op at hand.
struct Open {
    opener: Op,
    is_shown: bool,
    /// Whether a switch is nearer to its contents than any loop.
    is_in_switch: bool,
}

/// Collects rows. Given a function, it lists each block's instructions too.
pub struct Rows<'a> {
    instructions: Option<&'a Function>,
    copies: Option<&'a Function>,
    moved: &'a [ValueId],
    rows: Vec<Row>,
    open: Option<u32>,
    /// It is listed only once something stands in its arm.
    pending_else: Option<Row>,
}

impl<'a> Rows<'a> {
    pub fn new(instructions: Option<&'a Function>) -> Self {
        Self {
            instructions,
            copies: None,
            moved: &[],
            rows: Vec::new(),
            open: None,
            pending_else: None,
        }
    }

    /// Lists each block's copies too, and leaves out the phis that they replace.
    #[must_use]
    pub fn with_copies(self, function: &'a Function) -> Self {
        Self { copies: Some(function), ..self }
    }

    /// With the copies, notes these values as moved to temporaries. They must be in order.
    #[must_use]
    pub fn with_moved(self, moved: &'a [ValueId]) -> Self {
        Self { moved, ..self }
    }

    /// A program as its strategy wrote it, with marks for what lowering adds. A closing bracket
    /// is shown if its opener is.
    pub fn marked(
        self,
        program: &Program,
        crossings: &Crossings,
        is_shown: impl Fn(StatementId) -> bool,
    ) -> Vec<Row> {
        self.list(program, 0..program.ops.len(), Some(crossings), is_shown)
    }

    /// Some whole statements of a program, as they are before anything is marked.
    pub(super) fn part(self, program: &Program, ops: Range<usize>) -> Vec<Row> {
        self.list(program, ops, Some(&Crossings::default()), |_| true)
    }

    pub fn lowered(self, program: &Program) -> Vec<Row> {
        self.list(program, 0..program.ops.len(), None, |_| true)
    }

    fn list(
        mut self,
        program: &Program,
        mut indices: Range<usize>,
        crossings: Option<&Crossings>,
        is_shown: impl Fn(StatementId) -> bool,
    ) -> Vec<Row> {
        self.rows.reserve(indices.len());
        let mut open = Vec::<Open>::new();
        while let Some(at) = indices.next() {
            let (op, statement) = (program.ops[at], program.provenance(at).statement);
            let is_conditional = program.is_conditional_jump(at);
            let is_launcher = matches!(op, Op::Set(Selector::JUMP, _))
                || crossings
                    .is_some_and(|it| it.launcher(at + usize::from(is_conditional)).is_some());
            let mark = op.is_trampoline().then_some(Mark::Trampoline);
            let row = Row {
                line: Line::Gap,
                op: at as u32,
                statement,
                subject: Subject::of_op(program, at),
                mark: mark.or(is_launcher.then_some(Mark::Launcher)),
                depth: 0,
                parent: None,
                closer: None,
            };
            let is_in_switch = open.last().is_some_and(|around| around.is_in_switch);
            let is_named = crossings.is_some() || is_in_switch;
            let jump = |op: Op, test| {
                let (kind, target) = op.jump().expect("it is a jump");
                Line::Jump { kind, target: is_named.then_some(target), test }
            };
            let line = match (op, open.last().map(|around| (around.opener, around.is_shown))) {
                (Op::If(test), _) if is_conditional => {
                    indices.nth(1);
                    jump(program.ops[at + 1], Some(test))
                }
                (Op::Else, Some((_, true))) => {
                    self.pending_else = Some(Row { line: Line::Else, ..row });
                    continue;
                }
                (Op::End, Some((opener, is_opened))) => {
                    open.pop();
                    if is_opened {
                        self.close(row, opener, crossings);
                    }
                    continue;
                }
                (Op::Case(set), Some((Op::Switch(operand), true))) if is_shown(statement) => {
                    self.end_case(row);
                    // An empty default goes without saying.
                    if program.ops[at + 1] == Op::End
                        && program.set(set) == [0]
                        && matches!(operand, Operand::Edge(_))
                    {
                        continue;
                    }
                    Line::Case(operand, set)
                }
                (Op::Else | Op::End | Op::Case(_), _) => continue,
                (Op::Block(block) | Op::Copy { block, .. } | Op::Invented(block), _) => {
                    Line::Block(block)
                }
                (Op::If(test), _) => Line::If(test),
                (Op::Switch(operand), _) => Line::Switch(operand),
                (Op::Loop(label), _) => Line::Loop(label),
                (Op::Labelled(label), _) => Line::Labelled(label),
                (Op::Break(_) | Op::Continue(_), _) => jump(op, None),
                (Op::Return, _) => Line::Return,
                (Op::Set(selector, value), _) => Line::Set { selector, value },
            };
            if op.is_opener() && !is_conditional {
                let is_in_switch =
                    matches!(op, Op::Switch(_)) || is_in_switch && op.label().is_none();
                open.push(Open { opener: op, is_shown: is_shown(statement), is_in_switch });
            }
            if is_shown(statement) {
                self.push(Row { line, ..row });
                op.runs().into_iter().for_each(|block| self.push_contents(block, row));
            }
        }
        self.rows
    }

    /// Ends a construct that is shown.
    fn close(&mut self, row: Row, opener: Op, crossings: Option<&Crossings>) {
        if let Op::Switch(_) = opener {
            self.end_case(row);
        }
        self.push(Row { line: Line::End, ..row });
        if let Some(label) =
            opener.label().filter(|&it| crossings.is_some_and(|all| all.has_trampoline(it)))
        {
            let (line, subject) = (Line::Trampoline(label), Subject::Trampoline(label));
            self.push(Row { line, subject, mark: Some(Mark::Trampoline), ..row });
        }
    }

    fn end_case(&mut self, row: Row) {
        if self.open.is_some_and(|open| matches!(self.rows[open as usize].line, Line::Case(..))) {
            self.push(Row { line: Line::End, ..row });
        }
    }

    /// Lists what an input block, or a copy of one, holds.
    fn push_contents(&mut self, block: BlockId, row: Row) {
        let (instructions, copies, moved) = (self.instructions, self.copies, self.moved);
        let mut push = |line| self.push(Row { line, ..row });
        let lines = instructions.map_or(&[][..], |function| &function.instructions[block]);
        for (index, line) in lines.iter().enumerate() {
            if !copies.is_some_and(|function| function.values.is_phi(line.text)) {
                push(Line::Instruction(block, index as u32));
            }
        }
        let Some(function) = copies else { return };
        let home = |value: &ValueId| function.values.definitions[*value].block;
        let moved = moved[moved.partition_point(|value| home(value) < block)..].iter();
        moved.take_while(|value| home(value) == block).for_each(|&value| push(Line::Moved(value)));
        values::saved(function, block).for_each(|value| push(Line::Save(value)));
        values::edges_with_copies(function, block).for_each(|edge| push(Line::Copies(edge)));
    }

    fn push(&mut self, row: Row) {
        if let Some(divider) = self.pending_else.take().filter(|_| row.line != Line::End) {
            self.nest(divider);
        }
        self.nest(row);
    }

    pub(super) fn finish(self) -> Vec<Row> {
        self.rows
    }

    /// Puts a row under the open one, or closes that.
    pub(super) fn nest(&mut self, mut row: Row) -> Row {
        (row.parent, row.depth, row.closer) = (None, 0, None);
        let index = self.rows.len() as u32;
        if let Some(opener) = self.open.map(|open| &mut self.rows[open as usize]) {
            if row.line.closes() {
                opener.closer = Some(index);
                (row.subject, row.parent, row.depth) =
                    (opener.subject, opener.parent, opener.depth);
            } else {
                (row.parent, row.depth) = (self.open, opener.depth + 1);
            }
            if let Line::Case(..) = row.line {
                row.subject = opener.subject;
            }
        }
        self.open = if row.line.opens() { Some(index) } else { row.parent };
        self.rows.push(row);
        row
    }
}
