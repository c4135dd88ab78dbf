//! What stands outside functions. Only the functions make graphs, so the rest is read for its
//! types and passed over where it is not understood, unless that could lose a function.

use super::scopes::{Meaning, Object};
use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::{Diagnostic, Function, Phase, Shape};
use std::ops::Range;

impl<'a> Reader<'a> {
    pub fn file(&mut self) {
        if self.is_snippet() {
            self.body.is_snippet = true;
            let snippet = self.definition("main".into(), 0, None);
            return self.module.extend([snippet]);
        }
        while self.kind() != Kind::End {
            let start = self.at;
            if let Err(problem) = self.item() {
                self.recover(start, problem);
            }
        }
        self.name_phases();
    }

    /// Whether a statement comes before anything that could be a function's body.
    fn is_snippet(&self) -> bool {
        let mut has_parameters = false;
        let mut kinds = self.tokens.outermost(0..usize::MAX).map(|at| self.tokens.kind(at));
        let first = kinds.find(|&kind| {
            has_parameters = kind == Kind::OpenParen || has_parameters && kind != Kind::Semicolon;
            kind == Kind::Keyword || kind == Kind::OpenBrace && has_parameters
        });
        first == Some(Kind::Keyword)
    }

    /// Goes on after the next `}` that starts a line or closes nothing.
    fn recover(&mut self, start: usize, mut problem: Diagnostic) {
        let tokens = &self.tokens;
        let is_end = |&at: &usize| match tokens[at] {
            token if token.kind == Kind::CloseBrace => {
                token.role == Role::Plain || token.starts_line && tokens.column(at) == 0
            }
            token => token.kind == Kind::End,
        };
        let end = (start..).find(is_end).unwrap_or(start);
        let is_stray = tokens.kind(end) == Kind::CloseBrace && tokens[end].role == Role::Plain;
        // A `}` too many has ended the function before, whose graph is therefore cut short.
        if is_stray
            && let Some(closer) = self.last_closer.take()
            && tokens[closer].starts_line
            && tokens.column(closer) > 0
        {
            self.module.functions.pop();
            let help = "remove it, or add the `{` that it should close";
            problem =
                tokens.error(closer, "this `}` ends the function, but more of it follows", help);
        }
        self.module.problems.push(problem);
        self.at = end + 1;
    }

    /// Reads one declaration or function, of the file or of a struct.
    pub fn item(&mut self) -> Result<(), Diagnostic> {
        if self.text() == "template" {
            self.at = self.template_head_end(self.at + 1);
        }
        let start = self.at;
        self.item_start = start;
        let end = self.head_end()?;
        match self.tokens.kind(end) {
            Kind::Keyword => {
                let message =
                    format!("this `{}` stands outside any function", self.tokens.text(end));
                return Err(self.tokens.error(
                    end,
                    message,
                    "look for a missing `{` or an extra `}` above",
                ));
            }
            Kind::CloseBrace if self.tokens[end].role == Role::Plain => {
                return Err(self.tokens.error(
                    end,
                    "this `}` closes nothing",
                    "remove it, or add its `{`",
                ));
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
            depth += match self.tokens.text(at) {
                "<" => 1,
                ">" => -1,
                ">>" => -2,
                ";" | "{" | "}" => return true,
                _ => 0,
            };
            depth <= 0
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

    /// The `(` of the parameters, if `head` is that of a function.
    fn parameters_in(&self, head: Range<usize>) -> Option<usize> {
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

    fn function(&mut self, parameters: usize, brace: usize) -> Result<(), Diagnostic> {
        let end = self.tokens.group_end(brace).map_err(|_| self.unclosed_brace(brace))?;
        // The method of a struct inside a function is passed over.
        if !self.is_in_function {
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
    fn definition(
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
    fn parameters(&mut self, name: usize, open: usize, has_body: bool) {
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
                ty.name.is_empty() && !matches!(ty.shape, Shape::Vector { .. })
            };
            self.forget_fields(declarator.is_bit_field || is_anonymous);
            if !self.eat(Kind::Comma) {
                return self.skip_rest();
            }
        }
    }

    /// The `{` that follows here, perhaps after the types of old-style parameters: `f(a) int a; {`.
    fn body_after(&self, parameters: usize) -> Option<usize> {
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

    /// Passes over what is left of an item, such as the state of a sampler or a technique.
    fn skip_rest(&mut self) -> Result<(), Diagnostic> {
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
        let is_flow = |&at: &usize| {
            self.tokens.kind(at) == Kind::Keyword && self.tokens.text(at) != "default"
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
    fn forget_fields(&mut self, is_unclear: bool) {
        if let Some(record) = self.records.last_mut().filter(|_| is_unclear) {
            record.fields = None;
        }
    }

    /// Blames the first `{` whose `}` is indented less than the line that it is on.
    pub fn unclosed_brace(&self, outer: usize) -> Diagnostic {
        let (tokens, mut indent) = (&self.tokens, 0);
        let mut culprit = outer;
        for at in (outer + 1..).take_while(|&at| tokens.kind(at) != Kind::End) {
            if tokens[at].starts_line {
                indent = tokens.column(at);
                if indent == 0 && tokens.kind(at) == Kind::CloseBrace {
                    break;
                }
            }
            let is_outdented =
                |closer: usize| tokens[closer].starts_line && tokens.column(closer) < indent;
            if tokens.kind(at) == Kind::OpenBrace && tokens.closer(at).is_none_or(is_outdented) {
                culprit = at;
            }
        }
        tokens.unclosed(culprit)
    }

    /// Remembers `[patchconstantfunc("name")]` in the head of the function that comes next.
    fn note_patch_constants(&mut self, is_read: bool, mut head: Range<usize>) {
        if let Some(at) = head.find(|&at| is_read && self.tokens.text(at) == "patchconstantfunc") {
            self.hulls
                .push((self.module.functions.len(), self.tokens.text(at + 2).trim_matches('"')));
        }
    }

    fn name_phases(&mut self) {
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
