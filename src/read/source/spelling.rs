//! Writes a function that has been read as the IR: tokens become text, and locals variables.

use super::Reader;
use super::flow::Statement;
use super::tokens::{Kind, Role};
use super::variables::LocalId;
use crate::ir::{
    AggregateCopy, Diagnostic, Function, FunctionBuilder, IdVec, Undefined, VariableId,
};
use std::ops::Range;

/// Text under way, with the places of its variables.
#[derive(Default)]
struct Spelling {
    text: String,
    accesses: Vec<(VariableId, Range<usize>, bool)>,
    variables: IdVec<LocalId, Option<VariableId>>,
}

impl Spelling {
    fn clear(&mut self) {
        self.text.clear();
        self.accesses.clear();
    }

    fn variable(&self, role: Role) -> Option<VariableId> {
        if let Role::Local(local) = role { *self.variables.get(local)? } else { None }
    }

    fn report(&self, builder: &mut FunctionBuilder) {
        for (variable, place, is_assignment) in &self.accesses {
            builder.access(*variable, &self.text[place.clone()], *is_assignment);
        }
    }
}

impl Reader<'_> {
    /// `first` is the first token of the body, which has just been read.
    pub fn build(&mut self, name: String, first: usize) -> Result<Function, Diagnostic> {
        let order = self.body.flow.finish();
        let mut copies = Vec::new();
        let (flow, mut builder) = (&self.body.flow, FunctionBuilder::new(name));
        let bytes = self.tokens.span(first..self.at.max(first + 1)).range().len();
        builder.reserve(order.len(), flow.statements.len(), bytes);
        let variables = self.body.locals.values().iter().map(|local| {
            (local.is_assigned && !local.is_memory)
                .then(|| builder.variable(local.name, local.is_parameter))
        });
        let mut out = Spelling {
            variables: variables.collect(),
            text: String::with_capacity(128),
            accesses: Vec::with_capacity(8),
        };
        let mut labels = IdVec::filled(None, flow.drafts.len());
        for &id in &order {
            labels[id] = Some(builder.label(&*flow.drafts[id].name, flow.drafts[id].origin));
        }
        let (label, mut targets) =
            (|id| labels[id].expect("only blocks that stay are targets"), Vec::new());
        for &id in &order {
            let draft = &flow.drafts[id];
            let span = draft.contents.unwrap_or(draft.origin);
            let block = builder.begin(label(id), span)?;
            for (index, statement) in flow.statements[draft.statements.clone()].iter().enumerate() {
                self.instruction(statement, &mut out, &mut builder);
                if let Some((ty, places)) = statement.copy.as_deref().cloned() {
                    copies.push(AggregateCopy { block, instruction: index as u32, ty, places });
                }
            }
            if let Some(condition) = draft.condition.clone() {
                out.clear();
                self.spell(condition, None, true, &mut out);
                builder.condition(&out.text);
                out.report(&mut builder);
            }
            draft.cases.iter().for_each(|case| builder.case(&self.spelled(case.0.clone())));
            builder.declares(draft.loop_exits[0].map(label), draft.loop_exits[1].map(label));
            targets.clear();
            targets.extend(draft.targets().map(label));
            builder.end(draft.exit, &targets, span);
        }
        self.notes.iter().for_each(|note| builder.note(note));
        if let Some(at) = self.body.unsplit {
            let operator = self.tokens.text(at);
            builder.note(format!(
                "An `{operator}` whose result is used as a value stays inside its statement. Only those of conditions become branches."
            ));
        }
        if copies.iter().any(|copy| self.types[copy.ty].depth() == 0) {
            builder.note(
                "A copy is left whole, because its type has no known length or too many parts.",
            );
            copies.retain(|copy| self.types[copy.ty].depth() > 0);
        }
        let mut function = builder.finish(Undefined::Refused)?;
        function.aggregates.copies = copies.into();
        Ok(function)
    }

    fn instruction(
        &self,
        statement: &Statement,
        out: &mut Spelling,
        builder: &mut FunctionBuilder,
    ) {
        let Statement { prefix, tokens, target, copy } = statement;
        let target = target.filter(|&at| out.variable(self.tokens[at].role).is_some());
        out.clear();
        self.spell(prefix.clone(), None, true, out);
        let is_whole = prefix.end == tokens.start;
        if !prefix.is_empty() && (!is_whole || self.tokens[tokens.start].is_spaced) {
            out.text.push(' ');
        }
        // The parts of a copy take their subscripts from its text, so no macro may hide one.
        self.spell(tokens.clone(), target, copy.is_none(), out);
        let start = if is_whole { prefix.start } else { tokens.start };
        builder.instruction(&out.text, self.tokens.span(start..tokens.end));
        if let Some(at) = target {
            let operator = if at > tokens.start && prefix.is_empty() { at - 1 } else { at + 1 };
            if matches!(self.tokens.kind(operator), Kind::Step | Kind::Update) {
                self.long_form(at, operator, tokens.end, out);
                builder.long_form(&out.text);
            }
        }
        out.report(builder);
    }

    /// `i = i + 1` for `i++`, and `x = x * (a + b)` for `x *= a + b`.
    fn long_form(&self, name: usize, operator: usize, end: usize, out: &mut Spelling) {
        let (sign, value) = (self.tokens.text(operator), operator + 1..end);
        out.clear();
        self.spell(name..name + 1, Some(name), false, out);
        out.text.push_str(" = ");
        self.spell(name..name + 1, None, false, out);
        out.text.extend([" ", &sign[..sign.len() - 1], " "]);
        if self.tokens.kind(operator) == Kind::Step {
            return out.text.push('1');
        }
        let is_tight = self.tokens.outermost(value.clone()).all(|at| {
            use Kind::*;
            matches!(self.tokens.kind(at), Name | Number | Dot | Arrow | OpenParen | OpenBracket)
        });
        out.text.extend((!is_tight).then_some('('));
        self.spell(value, None, true, out);
        out.text.extend((!is_tight).then_some(')'));
    }

    pub fn spelled(&self, tokens: Range<usize>) -> String {
        let mut out = Spelling::default();
        self.spell(tokens, None, true, &mut out);
        out.text
    }

    /// Writes tokens on one line, with no comments.
    fn spell(
        &self,
        tokens: Range<usize>,
        target: Option<usize>,
        keeps_macros: bool,
        out: &mut Spelling,
    ) {
        let mut at = tokens.start;
        while at < tokens.end {
            let token = self.tokens[at];
            if token.is_spaced && at > tokens.start {
                out.text.push(' ');
            }
            let as_written = keeps_macros && token.expansion.is_some();
            let end = as_written.then(|| self.spell_macro(at..tokens.end, target, out)).flatten();
            at = end.unwrap_or_else(|| self.spell_run(at..tokens.end, target, out));
        }
    }

    /// Writes the first token, and those after it that are written just as they are to be shown.
    fn spell_run(&self, rest: Range<usize>, target: Option<usize>, out: &mut Spelling) -> usize {
        let (tokens, source) =
            (self.tokens.slice(rest.clone()), self.tokens.letters.source.as_bytes());
        let (mut run, mut at) = (tokens[0], rest.start);
        for token in tokens {
            let gap = run.span.end as usize..token.span.start as usize;
            let is_plain = run.expansion.is_none() && token.expansion.is_none();
            if at > rest.start && !(is_plain && matches!(source.get(gap), Some(b"" | b" "))) {
                break;
            }
            if let Some(variable) = out.variable(token.role) {
                let start = out.text.len() + (token.span.start - run.span.start) as usize;
                let place = start..start + token.span.range().len();
                out.accesses.push((variable, place, target == Some(at)));
            }
            (run.span.end, at) = (token.span.end, at + 1);
        }
        out.text.push_str(self.tokens.letters.of(run));
        at
    }

    /// Writes the use of a macro as the user did, if all of it is here and it hides no variable.
    fn spell_macro(
        &self,
        rest: Range<usize>,
        target: Option<usize>,
        out: &mut Spelling,
    ) -> Option<usize> {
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
        if written.contains(['\n', '\r'])
            || target.is_some_and(|at| (rest.start..end).contains(&at))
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
