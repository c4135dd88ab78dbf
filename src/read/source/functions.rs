//! The heads of functions: their names, parameters and phases.

use super::scopes::{Meaning, Object};
use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::{Diagnostic, Function, Phase};
use std::ops::Range;

/// What the functions of one name do with their arguments.
#[derive(Default)]
pub struct Signature {
    /// A bit for each that one of them may write.
    pub outputs: u64,
    /// The most that one of them takes.
    pub parameters: usize,
}

impl Reader<'_> {
    /// The `(` of the parameters, if `head` is that of a function.
    pub fn parameters_in(&self, head: Range<usize>) -> Option<usize> {
        let tokens = &self.tokens;
        let is_list = |&at: &usize| {
            tokens.kind(at) == Kind::OpenParen
                && at > head.start
                && !builtin::is_attribute(tokens.text(at - 1))
        };
        // A colon among a generic function's `< >` starts no semantic.
        let mut angles = 0;
        let is_before_semantic = |&at: &usize| {
            angles += tokens.angles(at);
            angles > 0 || !matches!(tokens.kind(at), Kind::Colon | Kind::Arrow)
        };
        let open =
            tokens.outermost(head.clone()).take_while(is_before_semantic).filter(is_list).last()?;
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

    /// Reads a function, or lists it among the problems, and goes on after it.
    pub fn function(&mut self, parameters: usize, brace: usize) -> Result<(), Diagnostic> {
        let (start, closer) = (self.item_start, self.tokens.closer(brace));
        let (name, at) = self.function_name(parameters);
        self.defined.push(name.rfind("::").map_or(&*name, |at| &name[at..]).into());
        let is_of_header = self.tokens.letters.header(self.tokens[brace]).is_some();
        // A function of a header is only declared. The method of a local struct is passed over.
        if self.is_in_function || is_of_header && !self.reads_headers {
            self.parameters(at, parameters, false);
            self.at = closer.ok_or_else(|| self.unclosed_brace(brace))? + 1;
            return Ok(());
        }
        self.at = brace;
        match self.definition(name.clone(), at, Some(parameters)) {
            Ok(function) => {
                self.note_patch_constants(start..parameters);
                self.module.functions.push(function);
                self.last_function = Some(start..self.at);
            }
            Err(problem) => self.refuse_function(problem.in_function(name), start, brace),
        }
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
                // The words of `name<int>(` that follow it are not the name.
                let mut angles = 0;
                let name = (self.item_start..parameters).rfind(|&at| {
                    angles += tokens.angles(at);
                    angles >= 0 && tokens.kind(at) == Kind::Name
                });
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
        let outcome = self.statements(name_at).map_err(|problem| self.blame_macro(problem));
        let function = outcome.and_then(|()| self.build(name, first));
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
                self.qualify(local, specifier, &declarator);
                let object = Object { local: Some(local), ..Object::of(declarator.ty) };
                self.scopes.bind(name, Meaning::Object(object));
            }
        }
        let is_variadic = self.tokens.text(self.tokens.after(open) - 2) == "...";
        let signature = self.signatures.entry(self.tokens.text(name)).or_default();
        signature.outputs |= outputs;
        signature.parameters =
            signature.parameters.max(if is_variadic { usize::MAX } else { index });
        self.at = resume;
    }

    /// Remembers `[patchconstantfunc("name")]` in the head of the function that comes next.
    fn note_patch_constants(&mut self, mut head: Range<usize>) {
        if let Some(at) = head.find(|&at| self.tokens.text(at) == "patchconstantfunc") {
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
