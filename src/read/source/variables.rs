//! A function's locals: which of them each name means, and which must stay in memory.

use super::declarations::{Declarator, Specifier};
use super::language::Language;
use super::scopes::{Meaning, Object};
use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::{InMemory, TypeId, id};
use std::ops::Range;

id!(LocalId);

pub struct Local<'a> {
    pub name: &'a str,
    /// What it is called instead, since something else in the function has its name.
    pub alias: Option<String>,
    pub ty: TypeId,
    pub is_parameter: bool,
    pub is_const: bool,
    pub is_static: bool,
    /// Whether it is declared where another local of its name is in scope.
    pub hides_local: bool,
    /// How many scopes are open around it.
    pub depth: usize,
    /// The latest that assigns it as a whole, as an index into the function's list.
    pub assignment: Option<usize>,
    pub memory: Option<Memory<'a>>,
}

/// Why a local is no variable in the sense of [`crate::ir::Variables`].
#[derive(Clone, Copy)]
pub enum Memory<'a> {
    Aggregate,
    Static,
    Volatile,
    Reference,
    Address,
    Part,
    Method,
    /// The function that may write it, and whether that is known.
    Argument(&'a str, bool),
    Conditional,
    Reused,
    Copied,
    Pinned,
    OutlivesLoop,
}

impl Local<'_> {
    pub fn shown(&self) -> &str {
        self.alias.as_deref().unwrap_or(self.name)
    }

    pub fn is_variable(&self) -> bool {
        self.assignment.is_some() && self.memory.is_none()
    }

    pub fn is_volatile(&self) -> bool {
        matches!(self.memory, Some(Memory::Volatile))
    }

    pub fn in_memory(&self) -> Option<InMemory> {
        let reason = match self.memory? {
            Memory::Aggregate => "it is a struct, an array or a matrix",
            Memory::Static => "it outlives the function",
            Memory::Volatile => "it is volatile",
            Memory::Reference => "it stands for something outside itself",
            Memory::Address => "its address is taken",
            Memory::Part => "it is written in part",
            Memory::Method => "a method of it may change it",
            Memory::Argument(function, true) => &format!("`{function}` may write it"),
            Memory::Argument(function, false) => {
                &format!("`{function}` is not declared above, and so may write it")
            }
            Memory::Conditional => "it is assigned in a part of an expression that may not run",
            Memory::Reused => "one expression assigns it and then uses it again",
            Memory::Copied => "a copy that is split goes through it",
            Memory::Pinned => "it is named in a type, a case or other text that stays as it is",
            Memory::OutlivesLoop => "it is used after the loop that declares it",
        };
        Some(InMemory { name: self.shown().into(), reason: reason.into() })
    }
}

impl<'a> Reader<'a> {
    /// Makes a local, which is not in scope until it is bound.
    pub fn add_local(&mut self, name: &'a str, ty: TypeId, is_parameter: bool) -> LocalId {
        self.body.locals.push(Local {
            name,
            alias: None,
            ty,
            is_parameter,
            is_const: false,
            is_static: false,
            hides_local: self.local_named(name).is_some(),
            depth: self.scopes.depth(),
            assignment: None,
            memory: self.types[ty].is_aggregate().then_some(Memory::Aggregate),
        })
    }

    /// Takes note of what a local's declaration says of it.
    pub fn qualify(&mut self, local: LocalId, specifier: Specifier, declarator: &Declarator) {
        let is_reference =
            specifier.is_output || declarator.is_reference || declarator.parameters.is_some();
        let reasons = [
            (specifier.is_volatile, Memory::Volatile),
            (specifier.is_shared, Memory::Static),
            (is_reference, Memory::Reference),
        ];
        if let Some((_, reason)) = reasons.into_iter().find(|(holds, _)| *holds) {
            self.keep_in_memory(local, reason);
        }
        // In `const char *p`, it is not `p` that is constant.
        self.body.locals[local].is_const = specifier.is_const && specifier.ty == declarator.ty;
        self.body.locals[local].is_static = specifier.is_shared;
    }

    /// The first reason is the one that is told.
    pub fn keep_in_memory(&mut self, local: LocalId, reason: Memory<'a>) {
        self.body.locals[local].memory.get_or_insert(reason);
    }

    pub fn is_object(&self, name: &str) -> bool {
        self.scopes.object(name).is_some()
    }

    pub fn local_named(&self, name: &str) -> Option<LocalId> {
        self.scopes.object(name)?.local
    }

    /// Keeps in memory each local that is named among tokens which are not understood.
    pub fn pin(&mut self, tokens: Range<usize>) {
        for at in tokens {
            let before = self.tokens.text(at.wrapping_sub(1));
            if let Some(local) = self.local_named(self.tokens.text(at))
                && !matches!(before, "." | "->" | "::")
                && !builtin::is_tag(before)
            {
                self.tokens[at].role = Role::Named(local);
                self.keep_in_memory(local, Memory::Pinned);
            }
        }
    }

    /// Links a name in an expression to its local, and gives the object that it stands for.
    pub fn mention(&mut self, at: usize) -> Option<Object> {
        let name = self.tokens.text(at);
        let object = match self.scopes.get(name) {
            _ if self.tokens.kind(at.wrapping_sub(1)) == Kind::Scope => return None,
            Some(Meaning::Type(_)) => return None,
            Some(Meaning::Object(object)) => Some(object),
            None if self.tokens.kind(at + 1) == Kind::OpenParen => return None,
            None => None,
        };
        match (object.and_then(|object| object.local), self.outliving(name, object)) {
            (Some(local), _) => self.tokens[at].role = Role::Local(local),
            (None, Some(local)) => {
                self.tokens[at].role = Role::Local(local);
                self.keep_in_memory(local, Memory::OutlivesLoop);
            }
            (None, None) => self.body.outsiders.push(at),
        }
        object
    }

    /// Before HLSL 2021, the variable of a `for` outlives its loop.
    fn outliving(&self, name: &str, object: Option<Object>) -> Option<LocalId> {
        let may_be_hlsl = matches!(self.dialect.language, Language::Hlsl | Language::Unclear);
        (object.is_none() && may_be_hlsl).then(|| self.body.loop_variables.get(name).copied())?
    }

    /// Statements with no function around them need not declare what they assign.
    pub fn declare_outsiders(&mut self) {
        let mut declared = foldhash::HashMap::default();
        let outsiders = self.body.outsiders.clone();
        for &at in &outsiders {
            let kinds = [at.wrapping_sub(1), at + 1].map(|at| self.tokens.kind(at));
            if matches!(kinds, [Kind::Step, _] | [_, Kind::Assign | Kind::Update | Kind::Step]) {
                let name = self.tokens.text(at);
                declared.entry(name).or_insert_with(|| self.add_local(name, TypeId::OPAQUE, true));
            }
        }
        for at in outsiders {
            if let Some(&local) = declared.get(self.tokens.text(at)) {
                self.tokens[at].role = Role::Local(local);
            }
        }
    }
}
