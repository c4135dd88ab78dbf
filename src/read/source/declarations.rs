//! Declarations: their type, and each thing that they declare.
//!
//! Types from other files are not known, so the place of a word decides what it is. Of several
//! words in a row the last is declared, and the others qualify it or name its type.

use super::scopes::{Meaning, Object};
use super::tokens::Kind;
use super::{Reader, builtin, constant};
use crate::ir::{Diagnostic, TypeId, TypeKind};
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
    pub is_extern: bool,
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

impl Reader<'_> {
    /// Whether the statement here declares something.
    pub fn is_declaration(&self) -> bool {
        let (tokens, name) = (&self.tokens, self.tokens.text(self.at));
        let could_go_on =
            !matches!(tokens.kind(self.at + 1), Kind::Assign | Kind::Update | Kind::Dot);
        // Two names in a row are no expression, even if the first was taken for an object.
        let is_pair = tokens.kind(self.at + 1) == Kind::Name && !tokens[self.at + 1].starts_line;
        if self.kind() != Kind::Name || !could_go_on || self.is_object(name) && !is_pair {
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

    /// Whether the condition here declares the variable that it tests.
    pub fn is_declaring_condition(&self) -> bool {
        let is_in_head =
            |&at: &usize| matches!(self.tokens.kind(at), Kind::Name | Kind::Star | Kind::Ampersand);
        let sign = || (self.word_end(self.at)..).find(|at| !is_in_head(at));
        self.is_declaration() && sign().is_some_and(|at| self.tokens.kind(at) == Kind::Assign)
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
            // `const float` is a parameter with no name, but `Image half = ...` declares `half`.
            let is_declared =
                matches!(self.kind(), Kind::Assign | Kind::Semicolon | Kind::OpenBracket)
                    && self.tokens.text(start) != "precision";
            if is_last && has_words && (!is_type || is_declared || ty.is_some() || word.is_some()) {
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
            is_extern: false,
            is_volatile: false,
        };
        for word in words {
            match word {
                "typedef" => specifier.is_typedef = true,
                "const" | "constexpr" => specifier.is_const = true,
                "out" | "inout" => specifier.is_output = true,
                "static" | "groupshared" => specifier.is_shared = true,
                "extern" => (specifier.is_shared, specifier.is_extern) = (true, true),
                "volatile" => specifier.is_volatile = true,
                // Code for several languages has a macro for it, such as `INOUT(float)`.
                _ if builtin::is_shouted(word) => {
                    specifier.is_output |= word.split('_').any(|it| matches!(it, "OUT" | "INOUT"));
                }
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
            let is_volatile = specifier.is_volatile;
            let object = Object { constant, is_volatile, ..Object::of(declarator.ty) };
            self.scopes.bind(name, Meaning::Object(object));
        }
    }

    /// Reads `using Name = type;`, or passes over any other `using`.
    pub fn using(&mut self) -> Result<(), Diagnostic> {
        let name = self.tokens.text(self.at + 1);
        if self.tokens.kind(self.at + 2) == Kind::Assign {
            self.at += 3;
            let specifier = self.specifier()?;
            let declarator = self.declarator(specifier.ty)?;
            self.scopes.bind(name, Meaning::Type(declarator.ty));
        }
        self.skip_rest()
    }

    pub fn is_using(&self) -> bool {
        self.text() == "using" && self.tokens.kind(self.at + 1) == Kind::Name
    }

    pub fn named_constant(
        &self,
        specifier: Specifier,
        ty: TypeId,
        value: Range<usize>,
    ) -> Option<i64> {
        let is_number = matches!(self.types[ty].shape, TypeKind::Vector { .. } | TypeKind::Opaque);
        (specifier.is_const && is_number).then(|| self.constant(value))?
    }
}
