//! Lays a tree or a lowered program out as rows. Nesting is a number, so any depth is safe.

use crate::analysis::IntervalId;
use crate::ir::{BlockId, Function, ValueId};
use crate::steps::Subject;
use crate::structure::{Item, ItemId, JumpKind, Op, Program, Selector, Test, Tree};
use crate::transform::values::{self, EdgeCopies};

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
    Loop(IntervalId),
    EndLoop(IntervalId),
    If(Test),
    Else,
    EndIf,
    /// A lowered jump has no target, as it can only mean the innermost loop.
    Jump {
        kind: JumpKind,
        target: Option<IntervalId>,
        test: Option<Test>,
    },
    Return,
    Set {
        selector: Selector,
        value: u32,
    },
    /// The trampoline after a loop, before it is lowered.
    Trampoline(IntervalId),
    /// Rows that an excerpt leaves out.
    Gap,
}

impl Line {
    /// Whether it belongs to the block above it, and is indented under that.
    pub fn is_inside_block(self) -> bool {
        matches!(self, Self::Instruction(..) | Self::Save(_) | Self::Copies(_) | Self::Moved(_))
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
    /// The tree item that it shows or was lowered from.
    pub item: ItemId,
    /// What a click on it selects. All brackets of an `if` or a loop have the same.
    pub subject: Subject,
    pub mark: Option<Mark>,
    /// The number of `if`s and loops around it. Brackets stand outside their own.
    pub depth: u32,
    /// The index of the `Loop`, `If` or `Else` row that it stands under.
    pub parent: Option<u32>,
    /// For a `Loop`, `If` or `Else` row, the index of the bracket that ends its contents.
    pub closer: Option<u32>,
}

/// Collects rows. Given a function, it lists each block's instructions too.
pub struct Rows<'a> {
    instructions: Option<&'a Function>,
    copies: Option<&'a Function>,
    moved: &'a [ValueId],
    rows: Vec<Row>,
    open: Option<u32>,
    depth: u32,
}

impl<'a> Rows<'a> {
    pub fn new(instructions: Option<&'a Function>) -> Self {
        Self { instructions, copies: None, moved: &[], rows: Vec::new(), open: None, depth: 0 }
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

    /// The rows of the items that `is_shown`. A closing bracket goes by its opener.
    pub fn of_tree(mut self, tree: &Tree, is_shown: impl Fn(ItemId) -> bool) -> Vec<Row> {
        self.rows.reserve(tree.id_count());
        for (id, &item) in tree.items() {
            let own = Subject::Item(id);
            match item {
                Item::EndLoop { id: closed, opener, has_trampoline } if is_shown(opener) => {
                    self.push(Line::EndLoop(closed), id, Subject::Loop(closed), None);
                    if has_trampoline {
                        let subject = Subject::Trampoline(closed);
                        self.push(Line::Trampoline(closed), id, subject, Some(Mark::Trampoline));
                    }
                }
                _ if !is_shown(id) || tree.is_empty_else(id) => {}
                Item::Block(block) => self.push_block(block, id),
                Item::Jump(jump) => {
                    let line =
                        Line::Jump { kind: jump.kind, target: Some(jump.target), test: jump.test };
                    self.push(line, id, own, jump.has_launcher.then_some(Mark::Launcher));
                }
                Item::Store(edge) => {
                    let line = Line::Set { selector: Selector::JUMP, value: Item::stored(edge) };
                    self.push(line, id, own, Some(Mark::Launcher));
                }
                Item::Return => self.push(Line::Return, id, own, None),
                Item::Loop(opened) => {
                    self.push(Line::Loop(opened), id, Subject::Loop(opened), None)
                }
                Item::If(test) => self.push(
                    Line::If(test),
                    id,
                    own,
                    test.reads_jump().then_some(Mark::Trampoline),
                ),
                Item::Else => self.push(Line::Else, id, own, None),
                Item::EndIf { .. } => self.push(Line::EndIf, id, own, None),
                Item::EndLoop { .. } | Item::End => {}
            }
        }
        self.rows
    }

    /// The rows of the program that was lowered from `tree`.
    pub fn of_program(mut self, program: &Program, tree: &Tree) -> Vec<Row> {
        self.rows.reserve(program.ops.len());
        let mut at = 0;
        while let Some(&source) = program.sources.get(at) {
            let jump = |op, test| {
                let kind = if op == Op::Break { JumpKind::Break } else { JumpKind::Continue };
                Line::Jump { kind, target: None, test }
            };
            let (subject, mark) = role(program.ops[at], source, tree);
            let mut push = |line| self.push(line, source, subject, mark);
            match (&program.ops[at..], subject) {
                (&[Op::If(test), op @ (Op::Break | Op::Continue), Op::EndIf, ..], _)
                    if program.sources[at + 1] == source =>
                {
                    push(jump(op, Some(test)));
                    at += 2;
                }
                (&[op @ (Op::Break | Op::Continue), ..], _) => push(jump(op, None)),
                (&[Op::Block(block), ..], _) => self.push_block(block, source),
                (&[Op::If(test), ..], _) => push(Line::If(test)),
                ([Op::Else, ..], _) => push(Line::Else),
                ([Op::EndIf, ..], _) => push(Line::EndIf),
                (&[Op::Loop(id), ..], _) => push(Line::Loop(id)),
                ([Op::EndLoop, ..], Subject::Loop(id)) => push(Line::EndLoop(id)),
                (&[Op::Set { selector, value }, ..], _) => push(Line::Set { selector, value }),
                _ => push(Line::Return),
            }
            at += 1;
        }
        self.rows
    }

    fn push_block(&mut self, block: BlockId, item: ItemId) {
        self.push(Line::Block(block), item, Subject::Block(block), None);
        let is_input = |function: &&Function| function.blocks.get(block).is_some();
        let (instructions, copies) =
            (self.instructions.filter(is_input), self.copies.filter(is_input));
        let moved = self.moved;
        let mut push = |line| self.push(line, item, Subject::Block(block), None);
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

    fn push(&mut self, line: Line, item: ItemId, mut subject: Subject, mark: Option<Mark>) {
        let index = self.rows.len() as u32;
        if let (Line::EndLoop(_) | Line::Else | Line::EndIf, Some(open)) = (line, self.open) {
            let opener = &mut self.rows[open as usize];
            opener.closer = Some(index);
            (subject, self.open, self.depth) = (opener.subject, opener.parent, opener.depth);
        }
        self.rows.push(Row {
            line,
            item,
            subject,
            mark,
            depth: self.depth,
            parent: self.open,
            closer: None,
        });
        if matches!(line, Line::Loop(_) | Line::If(_) | Line::Else) {
            (self.open, self.depth) = (Some(index), self.depth + 1);
        }
    }
}

/// What a lowered op stands for.
fn role(op: Op, source: ItemId, tree: &Tree) -> (Subject, Option<Mark>) {
    match (tree[source], op) {
        (Item::Block(block), _) => (Subject::Block(block), None),
        (Item::Loop(id), _) | (Item::EndLoop { id, .. }, Op::EndLoop) => (Subject::Loop(id), None),
        (Item::EndLoop { id, .. }, _) => (Subject::Trampoline(id), Some(Mark::Trampoline)),
        (_, Op::Set { .. }) => (Subject::Item(source), Some(Mark::Launcher)),
        (_, Op::If(test)) if test.reads_jump() => (Subject::Item(source), Some(Mark::Trampoline)),
        _ => (Subject::Item(source), None),
    }
}
