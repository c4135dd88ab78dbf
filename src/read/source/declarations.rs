//! Declarations: their type, and each thing that they declare.
//!
//! Types from other files are not known, so the place of a word decides what it is. Of several
//! words in a row the last is declared, and the others qualify it or name its type.

use super::builtin::{self, Numeric};
use super::scopes::{Meaning, Object};
use super::tokens::Kind;
use super::{Reader, constant};
use crate::ir::{Diagnostic, Shape, TypeId};
use std::ops::Range;

/// The words before a declarator.
#[derive(Clone, Copy)]
pub struct Specifier {
    pub ty: TypeId,
    pub is_typedef: bool,
    pub is_const: bool,
    /// `out` or `inout`.
    pub is_output: bool,
    /// `static` and the like: it outlives the function.
    pub is_shared: bool,
    pub is_volatile: bool,
}

pub struct Declarator {
    pub name: Option<usize>,
    pub ty: TypeId,
    pub is_reference: bool,
    pub is_bit_field: bool,
    /// The `(` of a function's parameters.
    pub parameters: Option<usize>,
}

impl<'a> Reader<'a> {
    /// Whether the statement here declares something.
    pub fn is_declaration(&self) -> bool {
        let (tokens, name) = (&self.tokens, self.tokens.text(self.at));
        let could_go_on =
            !matches!(tokens.kind(self.at + 1), Kind::Assign | Kind::Update | Kind::Dot);
        if self.kind() != Kind::Name || !could_go_on || self.is_object(name) {
            return false;
        }
        let end = self.word_end(self.at);
        let stars =
            (end..).take_while(|&at| matches!(tokens.kind(at), Kind::Star | Kind::Ampersand));
        match (tokens.kind(end), stars.count()) {
            _ if builtin::is_tag(name) => true,
            (Kind::Name, _) => !matches!(name, "sizeof" | "delete" | "throw"),
            (Kind::OpenParen, _) => {
                tokens.kind(end + 1) == Kind::Star && self.type_named(name).is_some() && {
                    matches!(tokens.kind(tokens.after(end)), Kind::OpenParen | Kind::OpenBracket)
                }
            }
            (_, 0) => false,
            (_, stars) => matches!(tokens.kind(end + stars), Kind::Name | Kind::OpenParen),
        }
    }

    /// The end of `a::b<c>`, and of GLSL's `float[3]` if a name follows.
    fn word_end(&self, mut at: usize) -> usize {
        let tokens = &self.tokens;
        loop {
            at = self.template_end(at + 1).unwrap_or(at + 1);
            if (tokens.kind(at), tokens.kind(at + 1)) != (Kind::Scope, Kind::Name) {
                break;
            }
            at += 1;
        }
        let end = self.subscripts_end(at);
        let is_type = tokens.kind(end) == Kind::Name && !builtin::is_attribute(tokens.text(end));
        if is_type && !tokens[end].starts_line { end } else { at }
    }

    fn subscripts_end(&self, mut at: usize) -> usize {
        while self.tokens.kind(at) == Kind::OpenBracket && self.tokens.closer(at).is_some() {
            at = self.tokens.after(at);
        }
        at
    }

    pub fn skip_attributes(&mut self) {
        while self.tokens.kind(self.at + 1) == Kind::OpenParen && builtin::is_attribute(self.text())
        {
            self.at = self.tokens.after(self.at + 1);
        }
    }

    pub fn specifier(&mut self) -> Result<Specifier, Diagnostic> {
        let start = self.at;
        let (mut ty, mut word, mut has_words) = (None, None, false);
        self.at = self.subscripts_end(self.at);
        loop {
            self.skip_attributes();
            if self.kind() != Kind::Name {
                break;
            }
            if builtin::is_tag(self.text()) && !self.ends_declarator(self.at + 1)
                || self.is_interface_block()
            {
                (ty, word, has_words) = (Some(self.tagged()?), None, true);
                continue;
            }
            let (at, end) = (self.at, self.word_end(self.at));
            let is_type = self.type_named(self.tokens.text(at)).is_some();
            self.at = end;
            self.skip_attributes();
            let is_last = match self.kind() {
                // A name on the next line more likely follows a lost `;`.
                Kind::Name => {
                    self.tokens[self.at].starts_line
                        && (ty.is_some() || word.is_some())
                        && !is_type
                        && self.is_in_function
                }
                Kind::Star | Kind::Ampersand => false,
                Kind::OpenParen => self.tokens.kind(self.at + 1) != Kind::Star,
                _ => true,
            };
            if is_last && has_words && (!is_type || ty.is_some() || word.is_some()) {
                self.at = at;
                break;
            }
            // `unsigned` and `long` only qualify a type that is named too.
            if is_type && !(word.is_some() && matches!(self.tokens.text(at), "unsigned" | "long"))
                || ty.is_none() && word.is_none() && end > at + 1
            {
                word = Some(at..end);
            }
            has_words = true;
        }
        let words = self.tokens.outermost(start..self.at).map(|at| self.tokens.text(at));
        let mut specifier = Specifier {
            ty: TypeId::OPAQUE,
            is_typedef: false,
            is_const: false,
            is_output: false,
            is_shared: false,
            is_volatile: false,
        };
        for word in words {
            match word {
                "typedef" => specifier.is_typedef = true,
                "const" | "constexpr" => specifier.is_const = true,
                "out" | "inout" => specifier.is_output = true,
                "static" | "extern" | "groupshared" => specifier.is_shared = true,
                "volatile" => specifier.is_volatile = true,
                _ => {}
            }
        }
        let named = word.map(|word| self.word_type(word, start));
        Ok(Specifier { ty: ty.or(named).unwrap_or(TypeId::OPAQUE), ..specifier })
    }

    fn ends_declarator(&self, at: usize) -> bool {
        use Kind::*;
        matches!(self.tokens.kind(at), Assign | Semicolon | Comma | CloseParen)
    }

    /// The type of a name alone. A built-in one that is not in the table yet gives `Err`.
    pub fn type_named(&self, name: &str) -> Option<Result<TypeId, Numeric>> {
        match self.scopes.get(name) {
            Some(Meaning::Type(ty)) => Some(Ok(ty)),
            Some(Meaning::Object(_)) => None,
            None if name == "void" => Some(Ok(TypeId::OPAQUE)),
            None => Numeric::named(name).map(Err),
        }
    }

    /// The type that `word` names, in the specifier that starts at `start`.
    fn word_type(&mut self, word: Range<usize>, start: usize) -> TypeId {
        let tokens = &self.tokens;
        let mut at = word.start;
        while tokens.kind(at + 1) == Kind::Scope && at + 2 < word.end {
            at += 2;
        }
        let (name, end) = (tokens.text(at), self.template_end(at + 1).unwrap_or(at + 1));
        if word.len() == 1 {
            return self.simple_type(name, start);
        }
        let arguments: Vec<_> =
            tokens.split(at + 2..end - 1, Kind::Comma).filter(|_| end > at + 1).collect();
        let ty = match (name, &arguments[..]) {
            (_, []) => self.simple_type(name, start),
            ("vector" | "matrix", [scalar, sizes @ ..]) => {
                let size =
                    |size: &Range<usize>| self.constant(size.clone()).unwrap_or(0).to_string();
                let sizes: Vec<_> = sizes.iter().map(size).collect();
                self.simple_type(&[tokens.text(scalar.start), &sizes.join("x")].concat(), start)
            }
            ("ConstantBuffer", [inner]) if inner.len() == 1 => {
                self.simple_type(tokens.text(inner.start), start)
            }
            (_, [inner, ..]) if builtin::holds_elements(name) && inner.len() == 1 => {
                let element = self.simple_type(tokens.text(inner.start), start);
                self.types.pointer(element)
            }
            _ => TypeId::OPAQUE,
        };
        self.arrays(ty, end..word.end)
    }

    fn simple_type(&mut self, name: &str, start: usize) -> TypeId {
        let numeric = match self.type_named(name) {
            Some(Err(numeric)) => numeric,
            known => return known.and_then(Result::ok).unwrap_or(TypeId::OPAQUE),
        };
        let is_row_major = numeric.is_matrix() && self.is_row_major(start..self.at);
        let known = &mut self.numerics[usize::from(is_row_major)];
        known.get(name).copied().unwrap_or_else(|| {
            let ty = numeric.add_to(&mut self.types, name, is_row_major);
            known.insert(name.into(), ty);
            ty
        })
    }

    /// What some words say of their matrices, or else what holds around them.
    pub fn is_row_major(&self, words: Range<usize>) -> bool {
        let place = self.tokens.site(words.start).start;
        let mut said = words.filter_map(|at| match self.tokens.text(at) {
            "row_major" => Some(true),
            "column_major" => Some(false),
            _ => None,
        });
        let pragmas =
            &self.matrix_orders[..self.matrix_orders.partition_point(|order| order.0 < place)];
        said.next_back()
            .or(self.block_order)
            .or(pragmas.last().map(|order| order.1))
            .unwrap_or(false)
    }

    /// `element` with the `[2][3]` that fill `subscripts`.
    fn arrays(&mut self, element: TypeId, subscripts: Range<usize>) -> TypeId {
        if subscripts.is_empty() {
            return element;
        }
        let length =
            |open: usize| self.constant(open + 1..self.tokens.after(open) - 1)?.try_into().ok();
        let lengths: Vec<_> = self.tokens.outermost(subscripts).map(length).collect();
        lengths.into_iter().rev().fold(element, |element, length| self.types.array(element, length))
    }

    pub fn constant(&self, tokens: Range<usize>) -> Option<i64> {
        let named = |name: &str| self.scopes.object(name)?.constant;
        constant::evaluate(self.tokens.slice(tokens), self.tokens.letters, &named)
    }

    pub fn declarator(&mut self, mut ty: TypeId) -> Result<Declarator, Diagnostic> {
        let (mut name, mut is_reference, mut parameters) = (None, false, None);
        loop {
            self.skip_attributes();
            match self.kind() {
                Kind::Star => ty = self.types.pointer(ty),
                Kind::Ampersand | Kind::And => is_reference = true,
                // `const` or `restrict`, if another word follows.
                Kind::Name if name.is_none() || !self.tokens[self.at].starts_line => {
                    name = Some(self.at)
                }
                Kind::Scope => {}
                _ => break,
            }
            self.at += 1;
        }
        let is_nested =
            self.kind() == Kind::OpenParen && self.tokens.kind(self.at + 1) == Kind::Star;
        if is_nested {
            let inside = self.at + 1..self.tokens.group_end(self.at)?;
            self.at = inside.end;
            let first = inside.clone().find(|&at| self.tokens.kind(at) == Kind::Name);
            let words = (first.unwrap_or(inside.end)..inside.end)
                .take_while(|&at| self.tokens.kind(at) == Kind::Name);
            name = words.last();
        }
        let suffix = self.at;
        self.at = self.subscripts_end(suffix);
        ty = self.arrays(ty, suffix..self.at);
        if matches!(self.kind(), Kind::OpenParen | Kind::OpenBracket) {
            parameters = Some(self.at).filter(|_| !is_nested);
            self.at = self.tokens.group_end(self.at)?;
        }
        self.pin(suffix..self.at);
        let mut is_bit_field = false;
        // Semantics, `register(b0)` and widths.
        while self.kind() == Kind::Colon
            && matches!(self.tokens.kind(self.at + 1), Kind::Name | Kind::Number)
            && !self.is_in_function
        {
            is_bit_field |= self.tokens.kind(self.at + 1) == Kind::Number;
            self.at += 2;
            if self.kind() == Kind::OpenParen {
                self.at = self.tokens.group_end(self.at)?;
            }
        }
        self.skip_attributes();
        let ty = if is_nested { self.types.pointer(TypeId::OPAQUE) } else { ty };
        Ok(Declarator { name, ty, is_reference, is_bit_field, parameters })
    }

    /// Binds what a declaration outside the flow of a function declares.
    pub fn declare(&mut self, specifier: Specifier, declarator: &Declarator, value: Range<usize>) {
        let Some(name) = declarator.name.map(|at| self.tokens.text(at)) else { return };
        if specifier.is_typedef {
            let ty = if declarator.parameters.is_some() { TypeId::OPAQUE } else { declarator.ty };
            self.types.name_if_unnamed(ty, name);
            self.scopes.bind(name, Meaning::Type(ty));
        } else if declarator.parameters.is_none() {
            let constant = self.named_constant(specifier, declarator.ty, value);
            self.scopes
                .bind(name, Meaning::Object(Object { ty: declarator.ty, local: None, constant }));
        }
    }

    pub fn named_constant(
        &self,
        specifier: Specifier,
        ty: TypeId,
        value: Range<usize>,
    ) -> Option<i64> {
        let is_number = matches!(self.types[ty].shape, Shape::Vector { .. } | Shape::Opaque);
        (specifier.is_const && is_number).then(|| self.constant(value))?
    }
}
