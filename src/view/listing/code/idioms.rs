//! Rewrites each construct, as it closes, into the form that a person would write: `while`, `do`,
//! `else if` and `if (test) break`. Each rewrite looks only at the construct's ends.

use crate::ir::expression::{Kind, Statement};
use crate::ir::{Id, IdVec};
use crate::program::{JumpKind, Label, Operand, Program};
use crate::trace::Subject;
use crate::view::listing::{Line, Row};

/// Asks whether an operand has one of some values.
#[derive(Clone)]
pub struct Guard {
    pub operand: Operand,
    /// In order.
    pub values: Vec<u32>,
    pub is_negated: bool,
}

impl std::ops::Not for Guard {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// A line of code, before it has words. One that was rewritten away is a [`Line::Gap`].
pub struct Item<'a> {
    pub row: Row,
    pub statement: Option<&'a Statement<'a>>,
    /// The test of an `if`, an `else if`, a `while`, a conditional jump or the end of a `do`.
    pub guard: Option<Guard>,
    /// Whether it opens or ends a `do`. One with no guard at its end runs once.
    pub is_do: bool,
    /// What else it stands for: the blocks that start here, and what was rewritten into it.
    pub subjects: Vec<Subject>,
    /// For an `End`, its construct.
    pub closes: Option<Construct>,
}

impl Item<'_> {
    pub fn new(row: Row) -> Self {
        Self { row, statement: None, guard: None, is_do: false, subjects: Vec::new(), closes: None }
    }

    /// Whether control never goes on to the next item.
    fn is_jump(&self) -> bool {
        self.is_exit()
            || self.guard.is_none() && matches!(self.row.line, Line::Jump { .. } | Line::Return)
    }

    fn is_exit(&self) -> bool {
        self.statement.is_some_and(|it| matches!(it.value.kind, Kind::Exit(_)))
    }

    /// Whether it is a jump to the innermost loop that a loop's own test can stand for.
    fn is_plain(&self, kind: JumpKind, is_guarded: bool) -> bool {
        self.row.line == Line::Jump { kind, target: None, test: None }
            && self.row.mark.is_none()
            && self.guard.is_some() == is_guarded
    }

    /// Leaves a gap, and gives what it stood for.
    fn erase(&mut self) -> Vec<Subject> {
        self.row.line = Line::Gap;
        self.subjects.drain(..).chain([self.row.subject]).collect()
    }
}

/// The indexes of a construct's opener and of its `else`.
#[derive(Clone, Copy)]
pub struct Construct {
    opener: usize,
    pub divider: Option<usize>,
}

pub struct Items<'a> {
    pub all: Vec<Item<'a>>,
    /// Whether a jump names each label.
    pub is_named: IdVec<Label, bool>,
    continues: IdVec<Label, u32>,
    /// What the next item stands for too.
    pub pending: Vec<Subject>,
}

impl<'a> Items<'a> {
    pub fn new(program: &Program) -> Self {
        let labels = program.labels().len();
        let (is_named, continues) = (IdVec::filled(false, labels), IdVec::filled(0, labels));
        Self { all: Vec::new(), is_named, continues, pending: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn mention(&mut self, subject: Subject) {
        self.pending.push(subject);
    }

    pub fn push(&mut self, item: Item<'a>) {
        self.all.push(Item { subjects: std::mem::take(&mut self.pending), ..item });
    }

    pub fn push_jump(&mut self, row: Row, kind: JumpKind, target: Label, is_named: bool) {
        self.is_named[target] |= is_named;
        self.continues[target] += u32::from(kind == JumpKind::Continue);
        self.push(Item::new(row));
    }

    /// An instruction such as `ret 5` has said it already.
    pub fn push_return(&mut self, row: Row) {
        match self.all.last_mut().filter(|last| last.is_exit()) {
            Some(last) => last.subjects.push(row.subject),
            None => self.push(Item::new(row)),
        }
    }

    pub fn ends_in_jump(&self) -> bool {
        self.all.last().is_some_and(Item::is_jump)
    }

    pub fn open(&mut self, item: Item<'a>) -> Construct {
        self.push(item);
        Construct { opener: self.len() - 1, divider: None }
    }

    pub fn close(&mut self, mut construct: Construct, row: Row) {
        let mut end = Item::new(row);
        let opener = self.all[construct.opener].row.line;
        match opener {
            Line::If(_) if !self.close_if(&mut construct) => return,
            Line::Loop(label) => self.close_loop(construct.opener, label, &mut end),
            _ => {}
        }
        self.push(Item { closes: Some(construct), ..end });
    }

    /// The end of the function returns.
    pub fn finish(mut self) -> Self {
        if self.len() > 1
            && self.all.last().is_some_and(|last| last.row.line == Line::Return && last.is_jump())
        {
            self.pop();
        }
        self
    }

    /// Says whether it still needs its `End`.
    fn close_if(&mut self, construct: &mut Construct) -> bool {
        let opener = construct.opener;
        if construct.divider.take_if(|divider| *divider == self.len() - 1).is_some() {
            self.pop();
        }
        let mut first = opener + 1;
        if let Some(divider) = construct.divider.take_if(|divider| *divider == first) {
            self.all[divider].row.line = Line::Gap;
            self.negate(opener);
            first += 1;
        }
        let last = self.len() - 1;
        match construct.divider {
            None if first == last && self.merge(opener, first) => self.all.truncate(opener + 1),
            Some(divider) if divider == first + 1 && self.merge(opener, first) => {
                self.all[divider].row.line = Line::Gap;
            }
            Some(divider) if divider + 1 == last && self.merge(opener, last) => {
                self.negate(opener);
                self.pop();
                self.pop();
            }
            Some(divider) if self.is_lone_if(divider + 1) => {
                let subjects = self.all[divider + 1].erase();
                self.all[divider].guard = self.all[divider + 1].guard.take();
                self.all[divider].subjects.extend(subjects);
                self.all[last].closes = Some(*construct);
            }
            Some(divider) if self.all[divider - 1].is_jump() => {
                self.all[divider].row.line = Line::End
            }
            _ => return true,
        }
        false
    }

    /// Whether the items from an index on are one `if`, which needs no row of its own for a mark.
    fn is_lone_if(&self, first: usize) -> bool {
        let row = self.all[first].row;
        matches!(row.line, Line::If(_))
            && row.mark.is_none()
            && self.all[self.len() - 1].closes.is_some_and(|it| it.opener == first)
    }

    /// Turns an `if` into a conditional jump, if the item at `jump` is one that can take its guard.
    fn merge(&mut self, opener: usize, jump: usize) -> bool {
        let (outer, inner) = (self.all[opener].row, self.all[jump].row);
        if !self.all[jump].is_jump()
            || self.all[jump].is_exit()
            || outer.mark.and(inner.mark).is_some()
        {
            return false;
        }
        let (before, own) = self.all.split_at_mut(jump);
        let subjects = before[opener + 1..].iter_mut().take_while(|it| it.row.line == Line::Gap);
        let mut subjects: Vec<_> = subjects.flat_map(|gap| gap.subjects.drain(..)).collect();
        subjects.extend(own[0].erase().into_iter().chain([outer.subject]));
        before[opener].subjects.extend(subjects);
        before[opener].row = Row { mark: outer.mark.or(inner.mark), ..inner };
        true
    }

    fn close_loop(&mut self, opener: usize, label: Label, end: &mut Item) {
        use JumpKind::{Break, Continue};
        self.hoist_break(opener + 1);
        if self.ends_with(opener, &[(Continue, false)]) {
            self.pop();
            self.continues[label] -= 1;
        }
        if self.all.get(opener + 1).is_some_and(|first| first.is_plain(Break, true)) {
            let subjects = self.all[opener + 1].erase();
            self.all[opener].guard = self.all[opener + 1].guard.take().map(|guard| !guard);
            self.all[opener].subjects.extend(subjects);
            return;
        }
        // In a `do`, a `continue` would go to the test.
        end.guard = match self.continues[label] {
            0 if self.ends_with(opener, &[(Break, true)]) => self.pop().map(|guard| !guard),
            0 if self.ends_with(opener, &[(Break, false)]) => self.pop(),
            1 if self.ends_with(opener, &[(Continue, true), (Break, false)]) => {
                self.pop().or_else(|| self.pop())
            }
            _ => return,
        };
        (self.all[opener].is_do, end.is_do) = (true, true);
    }

    /// Makes `if (!test) break; ...` of a loop's `if (test) { ...; continue; } break;`.
    fn hoist_break(&mut self, first: usize) {
        let last = self.len() - 1;
        if let [_, .., jump, end, exit] = &self.all[first..]
            && exit.is_plain(JumpKind::Break, false)
            && end.closes.is_some_and(|it| it.opener == first && it.divider.is_none())
            && matches!(self.all[first].row.line, Line::If(_))
            && jump.is_jump()
            && self.merge(first, last)
        {
            self.negate(first);
            self.pop();
            self.pop();
        }
    }

    /// Whether the items after an opener end in these jumps, each guarded or not.
    fn ends_with(&self, opener: usize, jumps: &[(JumpKind, bool)]) -> bool {
        let mut items = self.all[opener + 1..].iter().rev();
        jumps
            .iter()
            .rev()
            .all(|&(kind, is_guarded)| items.next().is_some_and(|it| it.is_plain(kind, is_guarded)))
    }

    fn negate(&mut self, index: usize) {
        self.all[index].guard = self.all[index].guard.take().map(|guard| !guard);
    }

    /// Leaves what the last item stood for to the next, and gives its guard.
    fn pop(&mut self) -> Option<Guard> {
        let mut item = self.all.pop()?;
        let is_jump = matches!(item.row.line, Line::Jump { .. } | Line::Return);
        let subjects = if is_jump { item.erase() } else { item.subjects };
        self.pending.splice(..0, subjects);
        item.guard
    }
}

/// What a jump calls a loop or a labelled block.
pub fn label_name(label: Label) -> String {
    format!("L{}", label.index())
}
