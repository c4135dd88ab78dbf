//! The heads of functions: their names, parameters and phases.

use super::scopes::{Meaning, Object};
use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::{Diagnostic, Function, Phase};
use std::ops::Range;

impl Reader<'_> {
    /// The `(` of the parameters, if `head` is that of a function.
    pub fn parameters_in(&self, head: Range<usize>) -> Option<usize> {
        let tokens = &self.tokens;
        let is_list = |&at: &usize| {
            tokens.kind(at) == Kind::OpenParen
                && at > head.start
                && !builtin::is_attribute(tokens.text(at - 1))
        };
        let before_semantic =
            tokens.outermost(head.clone()).take_while(|&at| tokens.kind(at) != Kind::Colon);
        let open = before_semantic.filter(is_list).last()?;
        let next = tokens.after(open);
        let word = tokens.text(next);
        let is_function = matches!(word, "{" | ":" | "->" | "[" | "const" | "override" | "final")
            || builtin::is_attribute(word) && word != "layout";
        is_function.then_some(open)
    }

    /// The `{` that follows here, perhaps after the types of old-style parameters: `f(a) int a; {`.
    pub fn body_after(&self, parameters: usize) -> Option<usize> {
        if !matches!(self.kind(), Kind::OpenBrace | Kind::Name) {
            return None;
        }
        let mut allowed = (self.tokens.after(parameters) - parameters) / 2;
        let is_last = |&at: &usize| match self.tokens.kind(at) {
            Kind::Semicolon if allowed > 0 && at > self.at => {
                allowed -= 1;
                false
            }
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => true,
            _ => false,
        };
        let end = self.tokens.outermost(self.at..usize::MAX).find(is_last)?;
        let is_body = end == self.at || self.tokens.kind(end - 1) == Kind::Semicolon;
        (is_body && self.tokens.kind(end) == Kind::OpenBrace).then_some(end)
    }

    pub fn function(&mut self, parameters: usize, brace: usize) -> Result<(), Diagnostic> {
        let end = self.tokens.group_end(brace).map_err(|_| self.unclosed_brace(brace))?;
        // A function of a header is only declared. The method of a local struct is passed over.
        let header = self.tokens.letters.header(self.tokens[brace]);
        if header.is_some() && !self.reads_headers {
            self.parameters(self.function_name(parameters).1, parameters, false);
        } else if !self.is_in_function {
            let (name, at) = self.function_name(parameters);
            self.at = brace;
            let function = self.definition(name, at, Some(parameters));
            self.last_closer = function.is_ok().then_some(end - 1);
            self.note_patch_constants(function.is_ok(), self.item_start..parameters);
            self.module.extend([function]);
        }
        self.at = end;
        Ok(())
    }

    /// The name in full, and the index of its last word.
    fn function_name(&self, parameters: usize) -> (String, usize) {
        let tokens = &self.tokens;
        let operator =
            (parameters.saturating_sub(3)..parameters).find(|&at| tokens.text(at) == "operator");
        let (mut start, end) = match (operator, tokens[parameters - 1].role) {
            (Some(operator), _) => (operator, parameters),
            // `int (name)(...)`, or a function that returns a pointer to another.
            (_, Role::Closes(open)) => {
                let name = (open as usize..parameters).find(|&at| tokens.kind(at) == Kind::Name);
                name.map_or((parameters - 1, parameters), |name| (name, name + 1))
            }
            _ => {
                let name = (self.item_start..parameters).rfind(|&at| tokens.kind(at) == Kind::Name);
                name.map_or((parameters - 1, parameters), |name| (name, name + 1))
            }
        };
        start -= usize::from(tokens.text(start.wrapping_sub(1)) == "~");
        while start >= 2
            && tokens.kind(start - 1) == Kind::Scope
            && tokens.kind(start - 2) == Kind::Name
        {
            start -= 2;
        }
        let owners = self.records.iter().flat_map(|record| [record.name, "::"]);
        (owners.chain((start..end).map(|at| tokens.text(at))).collect(), end - 1)
    }

    /// Reads the body that starts here. `name_at` stands for the function in the text.
    pub fn definition(
        &mut self,
        name: String,
        name_at: usize,
        parameters: Option<usize>,
    ) -> Result<Function, Diagnostic> {
        let depth = self.scopes.depth();
        self.scopes.open();
        if let Some(parameters) = parameters {
            self.parameters(name_at, parameters, true);
        }
        self.is_in_function = true;
        let first = self.at;
        let function = self.statements(name_at).and_then(|()| self.build(name, first));
        self.is_in_function = false;
        self.scopes.close_to(depth);
        self.body.clear();
        function
    }

    /// Notes which parameters a function writes, and binds them if its body follows.
    pub fn parameters(&mut self, name: usize, open: usize, has_body: bool) {
        let (resume, mut outputs) = (self.at, 0);
        let list =
            Vec::from_iter(self.tokens.split(open + 1..self.tokens.after(open) - 1, Kind::Comma));
        let mut list = list.into_iter();
        let mut index = 0;
        while let Some(parameter) = list.next() {
            self.at = parameter.start;
            let Ok(specifier) = self.specifier() else { break };
            let Ok(declarator) = self.declarator(specifier.ty) else { break };
            // The commas of `Patch<Point, 3>` part no parameters.
            while list.as_slice().first().is_some_and(|next| next.start <= self.at) {
                list.next();
            }
            let is_output = specifier.is_output || declarator.is_reference && !specifier.is_const;
            outputs |= u64::from(is_output) << index.min(63);
            index += 1;
            if let Some(name) = declarator.name.filter(|_| has_body).map(|at| self.tokens.text(at))
            {
                let local = self.add_local(name, declarator.ty, true);
                self.body.locals[local].is_memory |= is_output || specifier.is_volatile;
                let object = Object { ty: declarator.ty, local: Some(local), constant: None };
                self.scopes.bind(name, Meaning::Object(object));
            }
        }
        *self.outputs.entry(self.tokens.text(name)).or_default() |= outputs;
        self.at = resume;
    }

    /// Remembers `[patchconstantfunc("name")]` in the head of the function that comes next.
    fn note_patch_constants(&mut self, is_read: bool, mut head: Range<usize>) {
        if let Some(at) = head.find(|&at| is_read && self.tokens.text(at) == "patchconstantfunc") {
            self.hulls
                .push((self.module.functions.len(), self.tokens.text(at + 2).trim_matches('"')));
        }
    }

    pub fn name_phases(&mut self) {
        let named: foldhash::HashSet<_> = self.hulls.iter().map(|hull| hull.1).collect();
        for function in &mut self.module.functions {
            function.phase = named.contains(&*function.name).then_some(Phase::PatchConstant);
        }
        for &(index, _) in &self.hulls {
            if let Some(function) = self.module.functions.get_mut(index) {
                function.phase = Some(Phase::ControlPoint);
            }
        }
    }
}
