//! Tokens as text, with the places of the variables in it.

use super::Reader;
use super::tokens::{Role, Token};
use super::variables::LocalId;
use crate::ir::{FunctionBuilder, IdVec, VariableId};
use std::ops::Range;

/// Text under way.
#[derive(Default)]
pub struct Spelling {
    pub text: String,
    accesses: Vec<(VariableId, Range<usize>, bool)>,
    variables: IdVec<LocalId, Option<VariableId>>,
}

impl Spelling {
    pub fn new(variables: IdVec<LocalId, Option<VariableId>>) -> Self {
        Self { variables, text: String::with_capacity(128), accesses: Vec::with_capacity(8) }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.accesses.clear();
    }

    /// Adds a blank if one is wanted, unless none looks better.
    pub fn space(&mut self, is_wanted: bool) {
        if is_wanted && !self.text.is_empty() && !self.text.ends_with([' ', '(']) {
            self.text.push(' ');
        }
    }

    pub fn name(&mut self, name: &str, variable: Option<VariableId>, is_assignment: bool) {
        let place = self.text.len()..self.text.len() + name.len();
        self.accesses.extend(variable.map(|variable| (variable, place, is_assignment)));
        self.text += name;
    }

    /// The variable that a token reads or assigns.
    fn variable(&self, role: Role) -> Option<VariableId> {
        let (Role::Local(local) | Role::Assigned(local)) = role else { return None };
        *self.variables.get(local)?
    }

    pub fn report(&self, builder: &mut FunctionBuilder) {
        for (variable, place, is_assignment) in &self.accesses {
            builder.access(*variable, &self.text[place.clone()], *is_assignment);
        }
    }
}

fn is_assigned(token: &Token) -> bool {
    matches!(token.role, Role::Assigned(_))
}

impl Reader<'_> {
    pub fn spelled(&self, tokens: Range<usize>) -> String {
        let mut out = Spelling::default();
        self.spell(tokens, true, &mut out);
        out.text
    }

    fn alias(&self, token: &Token) -> Option<&str> {
        self.body.locals[token.role.local()?].alias.as_deref()
    }

    /// What the name at `at` is called in the blocks.
    pub fn shown(&self, at: usize) -> &str {
        self.alias(&self.tokens[at]).unwrap_or(self.tokens.text(at))
    }

    pub fn spell_name(&self, at: usize, is_assignment: bool, out: &mut Spelling) {
        out.name(self.shown(at), out.variable(self.tokens[at].role), is_assignment);
    }

    /// Writes tokens on one line, with no comments.
    pub fn spell(&self, tokens: Range<usize>, keeps_macros: bool, out: &mut Spelling) {
        let mut at = tokens.start;
        while at < tokens.end {
            let token = self.tokens[at];
            if token.is_spaced && at > tokens.start {
                out.text.push(' ');
            }
            let as_written = keeps_macros && token.expansion.is_some();
            let end = as_written.then(|| self.spell_macro(at..tokens.end, out)).flatten();
            at = end.unwrap_or_else(|| self.spell_run(at..tokens.end, out));
        }
    }

    /// Writes the first token, and those after it that are written just as they are to be shown.
    fn spell_run(&self, rest: Range<usize>, out: &mut Spelling) -> usize {
        if self.alias(&self.tokens[rest.start]).is_some() {
            self.spell_name(rest.start, is_assigned(&self.tokens[rest.start]), out);
            return rest.start + 1;
        }
        let (tokens, source) =
            (self.tokens.slice(rest.clone()), self.tokens.letters.source.as_bytes());
        let (mut run, mut at) = (tokens[0], rest.start);
        for token in tokens {
            let gap = run.span.end as usize..token.span.start as usize;
            let is_plain =
                run.expansion.is_none() && token.expansion.is_none() && self.alias(token).is_none();
            if at > rest.start && !(is_plain && matches!(source.get(gap), Some(b"" | b" "))) {
                break;
            }
            if let Some(variable) = out.variable(token.role) {
                let start = out.text.len() + (token.span.start - run.span.start) as usize;
                let place = start..start + token.span.range().len();
                out.accesses.push((variable, place, is_assigned(token)));
            }
            (run.span.end, at) = (token.span.end, at + 1);
        }
        out.text.push_str(self.tokens.letters.of(run));
        at
    }

    /// Writes the use of a macro as the user did, if all of it is here and it hides no variable.
    fn spell_macro(&self, rest: Range<usize>, out: &mut Spelling) -> Option<usize> {
        let (expansion, site) = (
            self.tokens[rest.start].expansion,
            self.tokens.letters.written(self.tokens[rest.start]),
        );
        let is_inside = |at: usize| self.tokens[at].expansion == expansion;
        if is_inside(rest.start.wrapping_sub(1)) {
            return None;
        }
        let end = (rest.start..=rest.end).find(|&at| !is_inside(at))?;
        let written = self.tokens.letters.text(site);
        let is_changed = |token: &Token| {
            self.alias(token).is_some() || is_assigned(token) && out.variable(token.role).is_some()
        };
        if written.contains(['\n', '\r'])
            || self.tokens.slice(rest.start..end).iter().any(is_changed)
        {
            return None;
        }
        // An argument may be used twice, or out of order.
        let mut places = vec![None; written.len()];
        for token in self.tokens.slice(rest.start..end) {
            if let Some(variable) = out.variable(token.role) {
                let offset = token.span.start.checked_sub(site.start)?;
                *places.get_mut(offset as usize)? = Some((variable, token.span.range().len()));
            }
        }
        for (start, place) in (out.text.len()..).zip(places) {
            out.accesses
                .extend(place.map(|(variable, length)| (variable, start..start + length, false)));
        }
        out.text.push_str(written);
        Some(end)
    }
}
