//! Turns the condition of an `if` or a loop into branches, one for each operand of `&&` and `||`.

use super::Reader;
use super::flow::{DraftId, Statement};
use super::tokens::Kind;
use crate::ir::{Diagnostic, Exit};
use std::ops::Range;

/// An operand that is still to be tested.
struct Test {
    tokens: Range<usize>,
    yes: DraftId,
    no: DraftId,
    /// The block that it starts, and the operator before it.
    start: Option<(DraftId, Kind)>,
}

/// The head of an `if`, a loop or a switch.
#[derive(Default)]
pub struct Condition {
    /// What runs before each test: a declaration, or the `a` and `b` of `a, b, c`.
    pub setup: Vec<Statement>,
    pub tokens: Range<usize>,
}

impl Reader<'_> {
    /// Reads `(condition)` after the keyword before it.
    pub fn parenthesised(&mut self) -> Result<Condition, Diagnostic> {
        let open = self.at;
        self.expect(Kind::OpenParen, "`(`")?;
        if self.kind() == Kind::CloseParen {
            return Err(self.tokens.missing(self.at, "a condition"));
        }
        let condition = self.condition()?;
        if self.kind() != Kind::CloseParen {
            return Err(self.misplaced(open));
        }
        self.at += 1;
        Ok(condition)
    }

    pub fn condition(&mut self) -> Result<Condition, Diagnostic> {
        if self.is_declaring_condition() {
            let start = self.at;
            let specifier = self.specifier()?;
            let (name, statement) = self.local(specifier, start..self.at)?;
            return Ok(Condition { setup: Vec::from_iter(statement), tokens: name..name + 1 });
        }
        let mut setup = Vec::new();
        loop {
            let statement = self.expression_statement()?;
            if !self.eat(Kind::Comma) {
                return Ok(Condition { setup, tokens: statement.tokens });
            }
            setup.push(statement);
        }
    }

    /// Runs what comes before a condition's test, and gives what is tested.
    pub fn set_up(&mut self, Condition { setup, tokens }: Condition) -> Range<usize> {
        setup.into_iter().for_each(|statement| self.add(statement));
        tokens
    }

    /// What a loop's condition always is, if it is written as one constant.
    pub fn always(&self, condition: Range<usize>) -> Option<bool> {
        match condition.len() {
            0 => Some(true),
            1 if self.scopes.get(self.tokens.text(condition.start)).is_none() => {
                Some(self.constant(condition)? != 0)
            }
            _ => None,
        }
    }

    pub fn branch(&mut self, tokens: Range<usize>, stem: &str, yes: DraftId, no: DraftId) {
        let (mut todo, mut count) = (vec![Test { tokens, yes, no, start: None }], 1);
        while let Some(Test { tokens, yes, no, start }) = todo.pop() {
            if let Some((id, operator)) = start {
                count += 1;
                let operator = if operator == Kind::And { "and" } else { "or" };
                let span = self.tokens.span(tokens.clone());
                self.body.flow.begin(id, format!("{stem}.{operator}{count}"), span);
            }
            let (inner, is_negated) = self.unwrapped(tokens.clone());
            let Some(operator) = self.loosest_logic(inner.clone()) else {
                self.test(tokens, Exit::Branch, &[yes, no]);
                continue;
            };
            let (yes, no) = if is_negated { (no, yes) } else { (yes, no) };
            let operands: Vec<_> = self.tokens.split(inner, operator).collect();
            let mut next = None;
            for (index, tokens) in operands.into_iter().enumerate().rev() {
                let (yes, no) = match operator {
                    Kind::And => (next.unwrap_or(yes), no),
                    _ => (yes, next.unwrap_or(no)),
                };
                next = (index > 0).then(|| self.body.flow.fresh());
                todo.push(Test { tokens, yes, no, start: next.map(|id| (id, operator)) });
            }
        }
    }

    /// Ends the current block with a test of `tokens` as they stand.
    pub fn test(&mut self, tokens: Range<usize>, exit: Exit, targets: &[DraftId]) -> DraftId {
        let block = self.open_block(tokens.start);
        self.note_logic(tokens.clone());
        self.body.flow.cover(self.tokens.span(tokens.clone()));
        self.body.flow.drafts[block].condition = Some(Statement::plain(tokens));
        self.body.flow.end(exit, targets);
        block
    }

    /// What lies inside any parentheses and `!` around all of `tokens`, and whether it is negated.
    fn unwrapped(&self, mut tokens: Range<usize>) -> (Range<usize>, bool) {
        let mut is_negated = false;
        loop {
            let nots = tokens.clone().take_while(|&at| self.tokens.text(at) == "!").count();
            let open = tokens.start + nots;
            if self.tokens.kind(open) != Kind::OpenParen || self.tokens.after(open) != tokens.end {
                return (tokens, is_negated);
            }
            is_negated ^= nots % 2 == 1;
            tokens = open + 1..tokens.end - 1;
        }
    }

    /// `||` or `&&`, if that is the operator which is applied last.
    fn loosest_logic(&self, tokens: Range<usize>) -> Option<Kind> {
        let (mut loosest, mut has_xor) = (None, false);
        for at in self.tokens.outermost(tokens) {
            match self.tokens.kind(at) {
                Kind::Comma | Kind::Question | Kind::Assign | Kind::Update => return None,
                Kind::Or => loosest = Some(Kind::Or),
                Kind::And => loosest = loosest.or(Some(Kind::And)),
                // GLSL's `^^` binds more loosely than `&&`.
                Kind::Operator => has_xor |= self.tokens.text(at) == "^^",
                _ => {}
            }
        }
        loosest.filter(|&loosest| loosest == Kind::Or || !has_xor)
    }

    /// Remembers the function's first `&&` or `||` that makes no branch.
    pub fn note_logic(&mut self, mut tokens: Range<usize>) {
        if self.body.unsplit.is_none() {
            self.body.unsplit =
                tokens.find(|&at| matches!(self.tokens.kind(at), Kind::And | Kind::Or));
        }
    }
}
