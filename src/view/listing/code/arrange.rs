//! Puts a folded function's statements among the rows of its program.

use super::idioms::{Construct, Guard, Item, Items};
use crate::ir::expression::{Body, Statement};
use crate::ir::{BlockId, Function, IdVec};
use crate::program::{Condition, JumpKind, Label, Operand, Program, Test};
use crate::trace::Subject;
use crate::transform::fold::Placement;
use crate::view::listing::{Line, Row};
use foldhash::HashMap;

struct Open<'a> {
    construct: Construct,
    /// The innermost loop of its contents, and whether a switch is nearer to them than that.
    nearest_loop: Option<Label>,
    is_in_switch: bool,
    /// The copies for when an `if`'s test fails, until they are listed.
    otherwise: Option<(BlockId, &'a [Statement<'a>])>,
}

pub struct Arranger<'a> {
    function: &'a Function,
    program: &'a Program,
    body: &'a Body<'a>,
    placements: &'a IdVec<BlockId, Placement>,
    items: Items<'a>,
    open: Vec<Open<'a>>,
}

impl<'a> Arranger<'a> {
    pub fn new(
        function: &'a Function,
        program: &'a Program,
        body: &'a Body<'a>,
        placements: &'a IdVec<BlockId, Placement>,
    ) -> Self {
        Self { function, program, body, placements, items: Items::new(program), open: Vec::new() }
    }

    /// `rows` are those of the program, without instructions.
    pub fn arrange(mut self, rows: &[Row]) -> Items<'a> {
        let statements = self.body.blocks.values().iter().map(|block| block.all().count());
        self.items.all.reserve(rows.len() + statements.sum::<usize>());
        for &row in rows {
            match row.line {
                Line::Block(_) => self.block(row),
                Line::If(test) => self.open_if(row, test),
                Line::Else => self.open_else(row),
                Line::End => self.close(row),
                Line::Jump { test: Some(test), .. } => {
                    self.open_if(Row { line: Line::If(test), mark: None, ..row }, test);
                    self.jump(row);
                    self.close(Row { line: Line::End, mark: None, ..row });
                }
                Line::Jump { .. } => self.jump(row),
                Line::Return => self.items.push_return(row),
                line if line.opens() => self.open(Item::new(row)),
                _ => self.items.push(Item::new(row)),
            }
        }
        self.items.finish()
    }

    fn block(&mut self, row: Row) {
        self.items.mention(row.subject);
        let Some(block) = self.program.ops[row.op as usize].runs() else { return };
        let body = &self.body.blocks[block];
        self.statements(row, &body.statements);
        if self.placements[block] != Placement::Guarded {
            return;
        }
        let mut edges = HashMap::<_, Vec<_>>::default();
        for (&target, edge) in self.function.graph.targets(block).iter().zip(0..) {
            edges.entry(target).or_default().push(edge);
        }
        for copies in body.copies.iter().filter(|copies| !copies.statements.is_empty()) {
            let values = edges.remove(&copies.target).unwrap_or_default();
            let guard = Guard { operand: Operand::Edge(block), values, is_negated: false };
            let line = Line::If(Condition::Took(block, 0).into());
            self.open(Item { guard: Some(guard), ..Item::new(Row { line, ..row }) });
            self.statements(row, &copies.statements);
            self.close(Row { line: Line::End, ..row });
        }
    }

    fn statements(&mut self, row: Row, statements: &'a [Statement<'a>]) {
        for statement in statements {
            let row = Row { line: Line::Code, mark: None, ..row };
            self.items.push(Item { statement: Some(statement), ..Item::new(row) });
        }
    }

    /// Copies belong to the block that they follow.
    fn copies(&mut self, row: Row, copies: Option<(BlockId, &'a [Statement<'a>])>) {
        if let Some((block, statements)) = copies {
            self.statements(Row { subject: Subject::Block(block), ..row }, statements);
        }
    }

    fn open(&mut self, item: Item<'a>) {
        let around = self.open.last().map(|open| (open.nearest_loop, open.is_in_switch));
        let (nearest_loop, is_in_switch) = match (item.row.line, around.unwrap_or_default()) {
            (Line::Loop(label), _) => (Some(label), false),
            (Line::Switch(_), (nearest, _)) => (nearest, true),
            (_, around) => around,
        };
        let construct = self.items.open(item);
        self.open.push(Open { construct, nearest_loop, is_in_switch, otherwise: None });
    }

    fn open_if(&mut self, row: Row, test: Test) {
        let values = self.program.values(&test.condition).to_vec();
        let guard =
            Guard { operand: test.condition.operand(), values, is_negated: test.is_negated };
        let [taken, otherwise] = [true, false].map(|holds| self.arm_copies(&guard, holds));
        self.open(Item { guard: Some(guard), ..Item::new(row) });
        self.copies(row, taken);
        self.innermost().otherwise = otherwise;
    }

    /// The copies that belong in the arm for when a guard holds, or for when it fails.
    fn arm_copies(&self, guard: &Guard, holds: bool) -> Option<(BlockId, &'a [Statement<'a>])> {
        let Operand::Edge(block) = guard.operand else { return None };
        let edge = usize::from(guard.values.contains(&0) != (holds != guard.is_negated));
        let copies = self.body.blocks[block]
            .copies
            .iter()
            .filter(|_| self.placements[block] == Placement::InArms);
        let mut own =
            copies.filter(|copies| copies.target == self.function.graph.targets(block)[edge]);
        own.next().map(|copies| (block, &copies.statements[..])).filter(|it| !it.1.is_empty())
    }

    fn open_else(&mut self, row: Row) {
        let divider = self.items.len();
        self.items.push(Item::new(row));
        self.innermost().construct.divider = Some(divider);
        let copies = self.innermost().otherwise.take();
        self.copies(row, copies);
    }

    fn close(&mut self, row: Row) {
        if self.innermost().otherwise.is_some() && !self.items.ends_in_jump() {
            self.open_else(Row { line: Line::Else, ..row });
        }
        let open = self.open.pop().expect("an `End` has an opener");
        self.items.close(open.construct, row);
        self.copies(row, open.otherwise);
    }

    /// A jump names its target only where C would take it elsewhere without that.
    fn jump(&mut self, row: Row) {
        let Line::Jump { kind, target, .. } = row.line else { return };
        let Open { nearest_loop, is_in_switch, .. } = *self.innermost();
        let label = target.or(nearest_loop).expect("a jump has a target");
        let is_named = Some(label) != nearest_loop || is_in_switch && kind == JumpKind::Break;
        let line = Line::Jump { kind, target: is_named.then_some(label), test: None };
        self.items.push_jump(Row { line, ..row }, kind, label, is_named);
    }

    fn innermost(&mut self) -> &mut Open<'a> {
        self.open.last_mut().expect("programs are well formed")
    }
}
