//! Structs, unions, enums and GLSL's interface blocks.

use super::scopes::{Meaning, Object};
use super::tokens::Kind;
use super::{MAX_NESTING, Reader, builtin};
use crate::ir::{Diagnostic, TypeId, TypeKind};
use std::ops::Range;

/// How many tokens before an interface block are searched for its `layout(row_major)`.
const MAX_LAYOUT: usize = 32;

impl<'a> Reader<'a> {
    /// Whether `uniform Name {` or the like starts here.
    pub fn is_interface_block(&self) -> bool {
        let is_storage = || {
            matches!(
                self.text(),
                "uniform"
                    | "buffer"
                    | "in"
                    | "out"
                    | "shared"
                    | "readonly"
                    | "writeonly"
                    | "coherent"
                    | "restrict"
            )
        };
        self.tokens.kind(self.at + 2) == Kind::OpenBrace
            && self.tokens.kind(self.at + 1) == Kind::Name
            && is_storage()
    }

    /// Reads `struct Name { ... }`, with or without its name or body.
    pub fn tagged(&mut self) -> Result<TypeId, Diagnostic> {
        let (start, tag) = (self.at, self.text());
        self.at += 1 + usize::from(tag == "enum" && self.tokens.text(self.at + 1) == "class");
        self.skip_attributes();
        // A macro for an attribute, as in `struct ALIGN(16) Name`.
        if builtin::is_shouted(self.text()) && self.tokens.kind(self.at + 1) == Kind::OpenParen {
            self.at = self.tokens.after(self.at + 1);
        }
        let name = if self.kind() == Kind::Name { self.text() } else { "" };
        self.at += usize::from(!name.is_empty());
        let has_base = self.kind() == Kind::Colon;
        let is_in_base = |&at: &usize| {
            use Kind::*;
            has_base
                && matches!(
                    self.tokens.kind(at),
                    Colon | Name | Comma | Scope | Less | Operator | Number
                )
        };
        let open = self.at + (self.at..).take_while(is_in_base).count();
        let has_body = self.tokens.kind(open) == Kind::OpenBrace;
        let known = self.tags.get(name).copied();
        let known =
            known.filter(|&ty| !has_body || matches!(self.types[ty].shape, TypeKind::Incomplete));
        let ty = known.unwrap_or_else(|| self.types.incomplete(name));
        if !name.is_empty() && known.is_none() {
            self.tags.insert(name, ty);
            if builtin::is_tag(tag) && !self.is_object(name) {
                self.scopes.bind(name, Meaning::Type(ty));
            }
        }
        if !has_body {
            return Ok(ty);
        }
        let end = self.tokens.group_end(open).map_err(|_| self.unclosed_brace(open))?;
        self.last_function = None;
        if tag == "enum" {
            self.enumerators(open + 1..end - 1);
            self.types.complete_as_scalar(ty);
        } else {
            let base = has_base.then(|| self.scopes.get(self.tokens.text(open - 1)));
            let is_simple =
                tag != "union" && !(self.at..open).any(|at| self.tokens.kind(at) == Kind::Comma);
            let order = (!builtin::is_tag(tag)).then(|| {
                self.is_row_major(self.item_start.max(start.saturating_sub(MAX_LAYOUT))..start)
            });
            let fields = self.fields(name, open + 1..end - 1, order)?;
            if !builtin::is_tag(tag) && self.tokens.kind(end) == Kind::Semicolon {
                for &(name, ty) in fields.iter().flatten() {
                    self.scopes.bind(name, Meaning::Object(Object::of(ty)));
                }
            }
            match (fields.filter(|_| is_simple), base) {
                (Some(fields), None) => self.types.complete(ty, None, &fields),
                (Some(fields), Some(Some(Meaning::Type(base)))) => {
                    self.types.complete(ty, Some(base), &fields)
                }
                _ => {}
            }
        }
        self.at = end;
        Ok(ty)
    }

    /// Reads a body, and its methods as functions. It gives no fields if one is not understood.
    fn fields(
        &mut self,
        name: &'a str,
        body: Range<usize>,
        order: Option<bool>,
    ) -> Result<Option<Vec<(&'a str, TypeId)>>, Diagnostic> {
        if self.records.len() == MAX_NESTING {
            let message =
                format!("structs nest more than {MAX_NESTING} deep here, which is the limit");
            return Err(self.tokens.error(body.start - 1, message, "define the inner ones first"));
        }
        let (depth, outer_order, item_start) =
            (self.scopes.depth(), self.block_order, self.item_start);
        self.block_order = order.or(outer_order);
        self.scopes.open();
        self.records.push(Record { name, fields: Some(Vec::new()) });
        self.at = body.start;
        let outcome = self.members(body.end);
        self.scopes.close_to(depth);
        (self.block_order, self.item_start) = (outer_order, item_start);
        self.last_function = None;
        let fields = self.records.pop().and_then(|record| record.fields);
        outcome.map(|()| fields)
    }

    fn members(&mut self, end: usize) -> Result<(), Diagnostic> {
        while self.at < end {
            if matches!(self.text(), "public" | "private" | "protected")
                && self.tokens.kind(self.at + 1) == Kind::Colon
            {
                self.at += 2;
            } else if self.is_in_function {
                self.item()?;
            } else if !self.item_or_problem(end) {
                self.forget_fields(true);
            }
        }
        Ok(())
    }

    fn enumerators(&mut self, body: Range<usize>) {
        let mut next = Some(0);
        for item in
            Vec::from_iter(self.tokens.split(body, Kind::Comma).filter(|item| !item.is_empty()))
        {
            let has_value = self.tokens.kind(item.start + 1) == Kind::Assign;
            let constant = if has_value { self.constant(item.start + 2..item.end) } else { next };
            let object = Object { constant, ..Object::of(TypeId::OPAQUE) };
            self.scopes.bind(self.tokens.text(item.start), Meaning::Object(object));
            next = constant.map(|value| value.wrapping_add(1));
        }
    }
}

/// A struct whose body is being read.
pub struct Record<'a> {
    pub name: &'a str,
    pub fields: Option<Vec<(&'a str, TypeId)>>,
}
