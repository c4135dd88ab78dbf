//! Finds what each statement and condition does to the locals in it.
//!
//! A local stays a variable if each expression that assigns it is sure to, does so once, and reads
//! it only before. Then all of an expression's assignments can be thought of as following its reads.

use super::flow::DraftId;
use super::language::Language;
use super::tokens::{Kind, Role, Token};
use super::variables::{LocalId, Memory};
use super::{Reader, builtin, intrinsics};
use crate::ir::TypeKind;
use std::ops::Range;

/// `x = 1`, `x += 1`, `++x` or `x++`, or a declaration with a value.
pub struct Assignment {
    pub local: LocalId,
    pub name: usize,
    /// A declaration has its name here.
    pub operator: usize,
    pub start: usize,
    /// There is none while its value is being read.
    pub end: Option<usize>,
}

/// An expression, or one of the brackets that are open in it.
#[derive(Default)]
struct Level {
    open: Option<usize>,
    /// The name of the function, if this holds its arguments.
    callee: Option<usize>,
    argument: usize,
    /// The `?`s that wait for their `:`.
    questions: usize,
    /// Whether all of it may be left out, and whether what comes next in it may.
    is_optional: bool,
    follows_test: bool,
    /// The assignments whose value is being read.
    waiting: Vec<usize>,
}

enum Access<'a> {
    Read,
    Assigns { operator: usize, start: usize, end: Option<usize> },
    Escapes(Memory<'a>),
}

impl<'a> Reader<'a> {
    pub fn find_assignments(&mut self, order: &[DraftId]) {
        let mut levels = Vec::new();
        for &id in order {
            for index in self.body.flow.drafts[id].statements.clone() {
                let tokens = self.body.flow.statements[index].tokens.clone();
                self.body.flow.statements[index].assignments = self.scan(tokens, &mut levels);
            }
            if let Some(mut condition) = self.body.flow.drafts[id].condition.take() {
                condition.assignments = self.scan(condition.tokens.clone(), &mut levels);
                self.body.flow.drafts[id].condition = Some(condition);
            }
        }
    }

    /// Adds an expression's assignments to the function's, and says where they stand.
    fn scan(&mut self, tokens: Range<usize>, levels: &mut Vec<Level>) -> Range<usize> {
        let first = self.body.assignments.len();
        levels.push(Level::default());
        // A name alone is only read, even where a condition declares it.
        for at in tokens.clone().filter(|_| tokens.len() > 1) {
            let is_inside = levels.len() > 1;
            let level = levels.last_mut().expect("the expression's own stays");
            match (self.tokens[at].role, self.tokens.kind(at)) {
                (Role::Local(local), _) => {
                    let (access, depth) = self.access(at, local, levels);
                    self.note(at, local, access, &mut levels[depth], first);
                }
                (Role::Assigned(local), _) => {
                    let access = Access::Assigns { operator: at, start: at, end: None };
                    self.note(at, local, access, &mut levels[0], first);
                }
                (Role::Opens(_), _) => {
                    let inner = self.level(at, level);
                    levels.push(inner);
                }
                (Role::Closes(_) | Role::Cast(_), _) if is_inside => {
                    self.end_values(level, at);
                    levels.pop();
                }
                (_, Kind::Comma) if level.questions == 0 => {
                    self.end_values(level, at);
                    (level.argument, level.follows_test) = (level.argument + 1, false);
                }
                (_, Kind::Question) => {
                    (level.questions, level.follows_test) = (level.questions + 1, true);
                }
                (_, Kind::Colon) => level.questions = level.questions.saturating_sub(1),
                (_, Kind::And | Kind::Or) => level.follows_test = true,
                _ => {}
            }
        }
        levels.drain(..).for_each(|mut level| self.end_values(&mut level, tokens.end));
        first..self.body.assignments.len()
    }

    /// Acts on an access at `at`, in the expression whose assignments start with `first`.
    fn note(
        &mut self,
        at: usize,
        local: LocalId,
        access: Access<'a>,
        level: &mut Level,
        first: usize,
    ) {
        let earlier = self.body.locals[local].assignment.filter(|&index| index >= first);
        let is_over = earlier.is_some_and(|index| self.body.assignments[index].end.is_some());
        match access {
            Access::Read if is_over => self.keep_in_memory(local, Memory::Reused),
            Access::Read => {}
            Access::Escapes(reason) => self.keep_in_memory(local, reason),
            Access::Assigns { .. } if earlier.is_some() => {
                self.keep_in_memory(local, Memory::Reused)
            }
            Access::Assigns { .. } if level.is_optional || level.follows_test => {
                self.keep_in_memory(local, Memory::Conditional);
            }
            Access::Assigns { operator, start, end } => {
                let index = self.body.assignments.len();
                level.waiting.extend(end.is_none().then_some(index));
                self.body.assignments.push(Assignment { local, name: at, operator, start, end });
                self.body.locals[local].assignment = Some(index);
                self.tokens[at].role = Role::Assigned(local);
            }
        }
    }

    fn end_values(&mut self, level: &mut Level, end: usize) {
        level.waiting.drain(..).for_each(|index| self.body.assignments[index].end = Some(end));
    }

    /// What the bracket at `open` starts.
    fn level(&self, open: usize, outer: &Level) -> Level {
        let before = match self.tokens[open.wrapping_sub(1)] {
            Token { kind: Kind::Operator, role: Role::Closes(less), .. } => less as usize - 1,
            _ => open.wrapping_sub(1),
        };
        let is_size = self.tokens.text(before) == "sizeof";
        let is_call =
            (self.tokens.kind(before), self.tokens.kind(open)) == (Kind::Name, Kind::OpenParen);
        Level {
            open: Some(open),
            callee: (is_call && !is_size).then_some(before),
            is_optional: outer.is_optional || outer.follows_test || is_size,
            ..Level::default()
        }
    }

    /// What the tokens around a local do to it, and the index of the level in which they stand.
    fn access(&self, at: usize, local: LocalId, levels: &[Level]) -> (Access<'a>, usize) {
        use Kind::*;
        let (tokens, mut depth) = (&self.tokens, levels.len() - 1);
        let is_pointer =
            matches!(self.types[self.body.locals[local].ty].shape, TypeKind::Pointer(_));
        let (mut before, mut after, mut is_part) = (at.wrapping_sub(1), at + 1, false);
        loop {
            match tokens.kind(after) {
                Arrow | OpenParen => return (Access::Read, depth),
                OpenBracket if is_pointer => return (Access::Read, depth),
                Dot if tokens.closer(after + 2).is_some()
                    && tokens.kind(after + 2) != OpenBracket =>
                {
                    return (Access::Escapes(Memory::Method), depth);
                }
                Dot => (after, is_part) = (after + 2, true),
                OpenBracket => (after, is_part) = (tokens.after(after), true),
                CloseParen
                    if levels[depth].open == Some(before) && levels[depth].callee.is_none() =>
                {
                    (before, after, depth) = (before.wrapping_sub(1), after + 1, depth - 1);
                }
                _ => break,
            }
        }
        let assigns = |operator, start, end| match is_part {
            true => Access::Escapes(Memory::Part),
            false => Access::Assigns { operator, start, end },
        };
        let prefix = |at: usize| (tokens[at].role == Role::Prefix).then(|| tokens.kind(at));
        // A cast changes nothing of who is written: `*(char *)p = 0`.
        let mut uncast = before;
        while let Role::Cast(open) = tokens[uncast].role {
            uncast = (open as usize).wrapping_sub(1);
        }
        let level = &levels[depth];
        let access = match (prefix(uncast), tokens.kind(after)) {
            (_, Step) => assigns(after, before.wrapping_add(1), Some(after + 1)),
            (Some(Star), _) => Access::Read,
            (Some(Ampersand), _) => Access::Escapes(Memory::Address),
            (Some(Step), _) | (_, Assign | Update) if uncast != before => {
                Access::Escapes(Memory::Part)
            }
            (Some(Step), _) => assigns(before, before, Some(after)),
            (_, Assign | Update) => assigns(after, before.wrapping_add(1), None),
            (_, CloseParen | Comma) if matches!(tokens.kind(uncast), OpenParen | Comma) => {
                let reason = level.callee.and_then(|name| self.writer(name, level.argument, local));
                reason.map_or(Access::Read, Access::Escapes)
            }
            _ => Access::Read,
        };
        (access, depth)
    }

    /// Says so if the function at `callee` may write a local that is one of its arguments.
    fn writer(&self, callee: usize, argument: usize, local: LocalId) -> Option<Memory<'a>> {
        let (name, local) = (self.tokens.text(callee), &self.body.locals[local]);
        let is_method = self.tokens.kind(callee.wrapping_sub(1)) == Kind::Dot;
        let built_in = match is_method {
            true => intrinsics::method_outputs(name),
            false => intrinsics::outputs(name).or(self.type_named(name).map(|_| 0)),
        };
        let declared = self.signatures.get(name).filter(|it| argument < it.parameters);
        let known = [built_in, declared.map(|it| it.outputs)].into_iter().flatten();
        let (may_write, is_known) = match known.reduce(|a, b| a | b) {
            Some(outputs) => (outputs >> argument.min(63) & 1 == 1, true),
            // C passes by value, but a macro need not. One is also the only use for what holds
            // nothing yet.
            None => {
                let is_empty = !local.is_parameter && local.assignment.is_none();
                (
                    self.dialect.language != Language::C || builtin::is_shouted(name) || is_empty,
                    false,
                )
            }
        };
        (may_write && !local.is_const).then_some(Memory::Argument(name, is_known))
    }
}
