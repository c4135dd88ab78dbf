//! Finds which locals are variables in the sense of [`crate::ir::Variables`].

use super::scopes::{Meaning, Object};
use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::{Shape, TypeId, id};
use std::ops::Range;

id!(LocalId);

pub struct Local<'a> {
    pub name: &'a str,
    pub is_parameter: bool,
    /// Whether a statement so far assigns it as a whole.
    pub is_assigned: bool,
    /// Whether it may change in any other way.
    pub is_memory: bool,
}

impl<'a> Reader<'a> {
    pub fn add_local(&mut self, name: &'a str, ty: TypeId, is_parameter: bool) -> LocalId {
        let is_memory = self.types[ty].is_aggregate();
        self.body.locals.push(Local { name, is_parameter, is_assigned: false, is_memory })
    }

    pub fn is_object(&self, name: &str) -> bool {
        self.scopes.object(name).is_some()
    }

    /// Keeps in memory each local that is named among tokens which are not understood.
    pub fn pin(&mut self, tokens: Range<usize>) {
        for at in tokens {
            if let Some(local) = self.scopes.object(self.tokens.text(at)).and_then(|o| o.local) {
                self.body.locals[local].is_memory = true;
            }
        }
    }

    /// Takes note of a name in an expression, and says whether it stands for an object.
    pub fn mention(&mut self, at: usize, is_target: bool) -> bool {
        let name = self.tokens.text(at);
        let object = match self.scopes.get(name) {
            _ if self.tokens.kind(at.wrapping_sub(1)) == Kind::Scope => return false,
            Some(Meaning::Object(object)) => object,
            Some(Meaning::Type(_)) => return false,
            None if self.body.is_snippet && is_target => self.undeclared(name),
            None => {
                // Before HLSL 2021, the variable of a `for` outlives its loop.
                if let Some(&local) = self.body.loop_variables.get(name) {
                    self.body.locals[local].is_memory = true;
                }
                if self.body.is_snippet {
                    self.body.undeclared.push(at);
                }
                return false;
            }
        };
        if let Some(local) = object.local {
            self.tokens[at].role = Role::Local(local);
            let may_change = !is_target && self.may_change(at, object.ty, local);
            let local = &mut self.body.locals[local];
            local.is_assigned |= is_target;
            local.is_memory |= may_change;
        }
        true
    }

    /// Statements with no function around them need not declare what they assign.
    fn undeclared(&mut self, name: &'a str) -> Object {
        let local = match self.body.implicit.get(name) {
            Some(&local) => local,
            None => self.add_local(name, TypeId::OPAQUE, true),
        };
        self.body.implicit.insert(name, local);
        Object { ty: TypeId::OPAQUE, local: Some(local), constant: None }
    }

    /// Links the other mentions of those, now that all are known.
    pub fn link_undeclared(&mut self) {
        self.opens.clear();
        for at in std::mem::take(&mut self.body.undeclared) {
            if let Some(&local) = self.body.implicit.get(self.tokens.text(at)) {
                self.tokens[at].role = Role::Local(local);
                self.body.locals[local].is_memory |= self.may_change(at, TypeId::OPAQUE, local);
            }
        }
    }

    /// Whether the expression around a local writes it or a part of it, or lets something else.
    fn may_change(&self, at: usize, ty: TypeId, local: LocalId) -> bool {
        let tokens = &self.tokens;
        let is_pointer = matches!(self.types[ty].shape, Shape::Pointer(_));
        let (mut before, mut after, mut opens) = (at.wrapping_sub(1), at + 1, &self.opens[..]);
        loop {
            match tokens.kind(after) {
                Kind::Arrow | Kind::OpenParen => return false,
                Kind::OpenBracket if is_pointer => return false,
                Kind::Dot if tokens.kind(after + 2) == Kind::OpenParen => return true,
                Kind::Dot => after += 2,
                Kind::OpenBracket => after = tokens.after(after),
                Kind::CloseParen => match opens.split_last() {
                    Some((open, outer)) if open.at == before && !open.is_call => {
                        (before, after, opens) = (before.wrapping_sub(1), after + 1, outer);
                    }
                    _ => break,
                },
                _ => break,
            }
        }
        let is_prefix = tokens[before].role == Role::Prefix;
        match (tokens.kind(before), tokens.kind(after)) {
            (Kind::Step, _) | (_, Kind::Step) => true,
            (Kind::Ampersand, _) if is_prefix => true,
            (Kind::Star, _) if is_prefix => false,
            (_, Kind::Assign | Kind::Update) => true,
            (Kind::OpenParen | Kind::Comma, Kind::CloseParen | Kind::Comma) => {
                let call = opens.last().filter(|open| open.is_call);
                call.is_some_and(|call| {
                    self.is_output(tokens.text(call.at - 1), call.commas, local)
                })
            }
            _ => false,
        }
    }

    fn is_output(&self, function: &str, argument: usize, local: LocalId) -> bool {
        let Local { is_parameter, is_assigned, .. } = self.body.locals[local];
        match self.outputs.get(function) {
            Some(outputs) => outputs >> argument.min(63) & 1 == 1,
            // To pass what holds nothing yet makes sense only for an `out` parameter.
            None => {
                builtin::outputs(function) >> argument.min(63) & 1 == 1
                    || !is_parameter && !is_assigned
            }
        }
    }
}
