//! What stands outside functions. Only the functions make graphs, so the rest is read for its
//! types and passed over where it is not understood, unless that could lose a function.

use super::Reader;
use super::scopes::Meaning;
use super::tokens::{Kind, Role};
use crate::ir::{Diagnostic, TypeId, TypeKind};
use std::ops::Range;

impl Reader<'_> {
    pub fn file(&mut self) {
        if self.is_snippet() {
            self.body.is_snippet = true;
            let snippet = self.definition("main".into(), 0, None);
            return self.module.extend([snippet]);
        }
        while self.kind() != Kind::End {
            self.item_or_problem(usize::MAX);
        }
        self.name_phases();
    }

    /// Whether a statement comes before anything that could be a function's body, and none follows.
    fn is_snippet(&self) -> bool {
        let mut has_parameters = false;
        let mut kinds = self.tokens.outermost(0..usize::MAX).map(|at| self.tokens.kind(at));
        let first = kinds.find(|&kind| {
            has_parameters = kind == Kind::OpenParen || has_parameters && kind != Kind::Semicolon;
            kind == Kind::Keyword || kind == Kind::OpenBrace && has_parameters
        });
        let is_body = |at| self.head_before(at, 0).is_some();
        first == Some(Kind::Keyword) && !self.tokens.outermost(0..usize::MAX).any(is_body)
    }

    /// Reads one declaration or function, of the file or of a struct.
    pub fn item(&mut self) -> Result<(), Diagnostic> {
        if self.text() == "template" {
            self.at = self.template_head_end(self.at + 1);
        }
        let start = self.at;
        self.item_start = start;
        if self.is_using() {
            return self.using();
        }
        let end = self.head_end()?;
        match self.tokens.kind(end) {
            // GLSL's `layout(buffer_reference) buffer Name` makes a type of pointers.
            Kind::Semicolon | Kind::OpenBrace
                if (start..end).any(|at| self.tokens.text(at) == "buffer_reference") =>
            {
                self.scopes.bind(self.tokens.text(end - 1), Meaning::Type(TypeId::OPAQUE));
                self.skip_rest()?;
            }
            Kind::Keyword => {
                let message =
                    format!("this `{}` stands outside any function", self.tokens.text(end));
                let help = "look for a missing `{` or an extra `}` above";
                return Err(self.tokens.error(end, message, help));
            }
            Kind::CloseBrace if self.tokens[end].role == Role::Plain => {
                return Err(self.tokens.missing(end, "`{`"));
            }
            Kind::End if self.module.functions.is_empty() => {
                return Err(self.tokens.missing(end, "a body in `{ }`, or a `;`,"));
            }
            Kind::CloseBrace | Kind::End => {
                self.at = end + usize::from(end == start);
                self.forget_fields(end > start);
            }
            Kind::OpenBrace if self.is_transparent(start..end) => {
                self.tokens.closer(end).ok_or_else(|| self.unclosed_brace(end))?;
                self.at = end + 1;
            }
            Kind::OpenBrace if let Some(parameters) = self.parameters_in(start..end) => {
                self.function(parameters, end)?;
            }
            _ => self.declaration()?,
        }
        Ok(())
    }

    fn template_head_end(&self, start: usize) -> usize {
        let mut depth = 0;
        let is_end = |&at: &usize| {
            depth += self.tokens.angles(at);
            depth <= 0 || matches!(self.tokens.text(at), ";" | "{" | "}")
        };
        let end = self.tokens.outermost(start..usize::MAX).find(is_end).unwrap_or(start);
        end + usize::from(self.tokens.kind(end) == Kind::Operator)
    }

    /// The token that tells what kind of item starts here.
    fn head_end(&self) -> Result<usize, Diagnostic> {
        let mut at = self.at;
        loop {
            at = match self.tokens.kind(at) {
                Kind::OpenParen | Kind::OpenBracket => self.tokens.group_end(at)?,
                Kind::CloseParen | Kind::CloseBracket => {
                    return Err(self.tokens.missing(at, "`(`"));
                }
                Kind::Assign if self.tokens.text(at.wrapping_sub(1)) == "operator" => at + 1,
                Kind::Semicolon
                | Kind::Assign
                | Kind::OpenBrace
                | Kind::CloseBrace
                | Kind::Keyword
                | Kind::End => {
                    return Ok(at);
                }
                _ => at + 1,
            };
        }
    }

    /// Whether the braces after `head` hold items as the file does.
    fn is_transparent(&self, head: Range<usize>) -> bool {
        let opens = |at: usize| match self.tokens.text(at) {
            "namespace" | "cbuffer" | "tbuffer" => true,
            "extern" => self.tokens.kind(at + 1) == Kind::Literal && at + 2 == head.end,
            _ => false,
        };
        // Engines wrap `cbuffer` in a macro: `CBUFFER(Frame, 0) { float time; };`.
        let is_macro = self.tokens.text(head.start).contains("BUFFER")
            && self.tokens.kind(head.start + 1) == Kind::OpenParen
            && self.tokens.after(head.start + 1) == head.end;
        self.records.is_empty() && (is_macro || self.tokens.outermost(head.clone()).any(opens))
    }

    fn declaration(&mut self) -> Result<(), Diagnostic> {
        let start = self.at;
        let specifier = self.specifier()?;
        let after_type = self.at;
        loop {
            let declarator = self.declarator(specifier.ty)?;
            if let (Some(name), Some(open)) = (declarator.name, declarator.parameters) {
                if let Some(brace) = self.body_after(open) {
                    return self.function(open, brace);
                }
                self.parameters(name, open, false);
            }
            let has_value = self.eat(Kind::Assign);
            let is_in_value = |&at: &usize| {
                use Kind::*;
                has_value && !matches!(self.tokens.kind(at), Comma | Semicolon | CloseBrace | End)
            };
            let last = self.tokens.outermost(self.at..usize::MAX).take_while(is_in_value).last();
            let value = self.at..last.map_or(self.at, |last| self.tokens.after(last));
            self.check_no_statements(value.clone())?;
            self.at = value.end;
            self.declare(specifier, &declarator, value);
            let is_field =
                !specifier.is_shared && !specifier.is_typedef && declarator.parameters.is_none();
            if let Some(Some(fields)) = self.records.last_mut().map(|record| &mut record.fields)
                && is_field
            {
                fields.extend(declarator.name.map(|at| (self.tokens.text(at), declarator.ty)));
            }
            let is_anonymous = declarator.name.is_none() && after_type > start && {
                let ty = &self.types[declarator.ty];
                ty.name.is_empty() && !matches!(ty.shape, TypeKind::Vector { .. })
            };
            self.forget_fields(declarator.is_bit_field || is_anonymous);
            if !self.eat(Kind::Comma) {
                return self.skip_rest();
            }
        }
    }

    /// Passes over what is left of an item, such as the state of a sampler or a technique.
    pub fn skip_rest(&mut self) -> Result<(), Diagnostic> {
        self.forget_fields(!matches!(self.text(), ";" | "const"));
        let end = self.head_end()?;
        self.at = match self.tokens.kind(end) {
            Kind::OpenBrace => {
                let after = self.tokens.group_end(end).map_err(|_| self.unclosed_brace(end))?;
                self.check_no_statements(end..after)?;
                after
            }
            Kind::Semicolon | Kind::Assign => end + 1,
            _ => end,
        };
        Ok(())
    }

    /// Refuses to pass over what must be the body of a function.
    fn check_no_statements(&self, mut tokens: Range<usize>) -> Result<(), Diagnostic> {
        let first = tokens.start;
        let is_flow = |&at: &usize| {
            self.tokens.kind(at) == Kind::Keyword && self.tokens.text(at) != "default"
                || self.head_before(at, first).is_some()
        };
        tokens.find(is_flow).map_or(Ok(()), |at| {
            let message =
                format!("this `{}` belongs to no function that can be read", self.tokens.text(at));
            Err(self.tokens.error(
                at,
                message,
                "put it in one that starts as `void name(int a) {`, after a `;` or a `}`",
            ))
        })
    }

    /// A struct with a member that is not understood has no known layout.
    pub fn forget_fields(&mut self, is_unclear: bool) {
        if let Some(record) = self.records.last_mut().filter(|_| is_unclear) {
            record.fields = None;
        }
    }
}
