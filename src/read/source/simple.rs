//! The statements that control passes straight through: expressions and declarations.

use super::Reader;
use super::declarations::Specifier;
use super::flow::{DraftId, Statement};
use super::language::Language;
use super::scopes::{Meaning, Object};
use super::tokens::{Kind, Role};
use super::variables::LocalId;
use crate::ir::{Diagnostic, Place};
use crate::read::text::quote;
use std::ops::Range;

/// The most tokens of a type that each variable of its declaration repeats.
const MAX_PREFIX: usize = 16;

impl Reader<'_> {
    /// Reads one, with its `;`.
    pub fn simple_statement(&mut self) -> Result<(), Diagnostic> {
        let start = self.at;
        match (self.text(), self.tokens.kind(start + 1)) {
            ("try", Kind::OpenBrace)
            | ("throw", Kind::Name | Kind::Semicolon | Kind::Number | Kind::Literal) => {
                return Err(self.tokens.error(
                    start,
                    "exceptions cannot be followed",
                    "compile with `clang -S -emit-llvm`, and open the result",
                ));
            }
            ("asm" | "__asm" | "__asm__", Kind::Name | Kind::OpenParen | Kind::Keyword) => {
                self.assembly()?
            }
            _ if self.is_using() => return self.using(),
            _ if self.is_declaration() => self.local_declaration()?,
            _ => loop {
                let statement = self.expression_statement()?;
                self.add(statement);
                if !self.eat(Kind::Comma) {
                    break;
                }
            },
        }
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        if self.kind() == Kind::OpenBrace && self.tokens.kind(start) == Kind::Name {
            self.check_spelling(start, &["if", "for", "while", "switch", "else", "do"])?;
            if self.tokens.kind(start + 1) == Kind::OpenParen
                && self.tokens.after(start + 1) == self.at
            {
                let message = format!(
                    "{} is used like a loop or an `if`, but the file does not define it",
                    quote(self.tokens.text(start))
                );
                return Err(self.tokens.error(
                    start,
                    message,
                    "if it is a macro, paste its `#define` above",
                ));
            }
            if self.tokens.kind(self.at - 1) == Kind::CloseParen {
                return Err(self.tokens.error(
                    start,
                    "a function starts here, inside another",
                    "close the one above with `}`",
                ));
            }
        }
        Err(self.tokens.missing(self.at, "`;`"))
    }

    pub fn expression_statement(&mut self) -> Result<Statement, Diagnostic> {
        let start = self.at;
        self.expression()?;
        Ok(Statement {
            copy: self.assigned_copy(start..self.at),
            ..Statement::plain(start..self.at)
        })
    }

    fn assembly(&mut self) -> Result<(), Diagnostic> {
        let start = self.at;
        while matches!(self.kind(), Kind::Name) {
            self.at += 1;
        }
        if self.kind() != Kind::OpenParen {
            let help = "compile with `clang -S -emit-llvm`, and open the result";
            return Err(self.tokens.error(start, "jumps in assembly cannot be followed", help));
        }
        self.at = self.tokens.group_end(self.at)?;
        self.pin(start..self.at);
        self.add(Statement::plain(start..self.at));
        Ok(())
    }

    fn local_declaration(&mut self) -> Result<(), Diagnostic> {
        let start = self.at;
        if self.type_named(self.text()).is_none() {
            self.check_spelling(start, &["return", "else", "goto", "break", "continue", "case"])?;
        }
        let specifier = self.specifier()?;
        let mut prefix = start..self.at;
        if self.kind() == Kind::Semicolon {
            return Ok(());
        }
        loop {
            if let (_, Some(statement)) = self.local(specifier, prefix.clone())? {
                self.add(statement);
            }
            if !self.eat(Kind::Comma) {
                return Ok(());
            }
            prefix = if prefix.len() > MAX_PREFIX { 0..0 } else { prefix };
        }
    }

    /// Reads one of the things that a declaration declares. It gives the index of its name, and its
    /// statement if it makes one.
    pub fn local(
        &mut self,
        specifier: Specifier,
        prefix: Range<usize>,
    ) -> Result<(usize, Option<Statement>), Diagnostic> {
        let start = self.at;
        let declarator = self.declarator(specifier.ty)?;
        let at = declarator.name.ok_or_else(|| self.tokens.missing(self.at, "a name"))?;
        let (name, ty, has_value) = (self.tokens.text(at), declarator.ty, self.eat(Kind::Assign));
        if specifier.is_typedef || specifier.is_extern {
            let value = self.initialiser(has_value, None)?;
            self.declare(specifier, &declarator, value);
            return Ok((at, None));
        }
        let local = self.add_local(name, ty, false);
        self.qualify(local, specifier, &declarator);
        let object = Object { local: Some(local), ..Object::of(ty) };
        // In C a name is in scope in its own initialiser, as in `p = malloc(sizeof *p)`.
        if matches!(self.dialect.language, Language::C | Language::Cpp) {
            self.scopes.bind(name, Meaning::Object(object));
        }
        let value = self.initialiser(has_value, Some(local))?;
        if specifier.is_shared || declarator.is_reference {
            self.pin(value.clone());
        }
        self.tokens[at].role = if has_value { Role::Assigned(local) } else { Role::Named(local) };
        let is_copy = has_value && !declarator.is_reference && self.types[ty].is_aggregate();
        let to = || (Place { root: name.into(), ty, steps: Vec::new() }, at);
        let first = if prefix.end == start { prefix.start } else { start };
        let copy = is_copy.then(to).and_then(|to| self.copy(ty, to, value.clone(), first));
        let constant = self.named_constant(specifier, ty, value);
        self.scopes.bind(name, Meaning::Object(Object { constant, ..object }));
        let prefix = if copy.is_some() && prefix.end != start { 0..0 } else { prefix };
        let statement = Statement { prefix, copy, ..Statement::plain(start..self.at) };
        // A declaration alone, as before a switch's first case, is no code that cannot be reached.
        let runs = !specifier.is_shared && (has_value || self.body.flow.current.is_some());
        Ok((at, runs.then_some(statement)))
    }

    /// Reads the value of `local`, if it has one. There its own name can only give a size or an
    /// address.
    fn initialiser(
        &mut self,
        has_value: bool,
        local: Option<LocalId>,
    ) -> Result<Range<usize>, Diagnostic> {
        let start = self.at;
        if has_value {
            self.expression()?;
        }
        for at in start..self.at {
            if let Some(local) = local.filter(|&local| self.tokens[at].role == Role::Local(local))
                && self.tokens.kind(at - 1) != Kind::Ampersand
            {
                self.tokens[at].role = Role::Named(local);
            }
        }
        Ok(start..self.at)
    }

    pub fn add(&mut self, statement: Statement) {
        self.open_block(statement.tokens.start);
        self.note_logic(statement.tokens.clone());
        self.body.flow.push(statement, &self.tokens);
    }

    /// The current block. After a jump, that is a new one which nothing reaches.
    pub fn open_block(&mut self, at: usize) -> DraftId {
        self.body.flow.current.unwrap_or_else(|| {
            let (id, name) = (self.body.flow.fresh(), self.numbered("line", at) + ".dead");
            self.body.flow.begin(id, name, self.tokens.site(at));
            id
        })
    }

    /// Refuses an unknown word that is one slip from a keyword. `retrun x;` would declare `x`.
    pub fn check_spelling(&self, at: usize, keywords: &[&str]) -> Result<(), Diagnostic> {
        let word = self.tokens.text(at);
        keywords.iter().find(|keyword| is_slip(word.as_bytes(), keyword.as_bytes())).map_or(
            Ok(()),
            |keyword| {
                let help = format!("write `{keyword}`; if it is a type, declare it above");
                Err(self.tokens.error(
                    at,
                    format!("{} looks like a misspelt `{keyword}`", quote(word)),
                    &help,
                ))
            },
        )
    }
}

/// Whether two letters are swapped, one is left out or doubled, or the first is a capital.
fn is_slip(word: &[u8], keyword: &[u8]) -> bool {
    let same = word.iter().zip(keyword).take_while(|(a, b)| a == b).count();
    match (&word[same..], &keyword[same..]) {
        ([a, b, rest @ ..], [c, d, wanted @ ..]) if (a, b) == (d, c) && rest == wanted => true,
        (rest, [_, wanted @ ..]) if rest == wanted && word.len() > 2 => true,
        ([extra, rest @ ..], wanted) if rest == wanted => same > 0 && word[same - 1] == *extra,
        _ => word.eq_ignore_ascii_case(keyword) && word[1..] == keyword[1..] && keyword != b"case",
    }
}
