//! `#if` and its kin, and the macros for want of which they leave code out.

use super::constant::evaluate;
use super::directives::Preprocessor;
use super::tokens::{Kind, Token};
use crate::ir::Diagnostic;
use foldhash::HashSet;
use indexmap::IndexSet;

pub struct Conditional {
    opener: Token,
    is_reading: bool,
    /// Whether no later branch may be read.
    is_decided: bool,
    /// The macros that its branches have tested and found unset, until they are seen to hide code.
    unset: Vec<Token>,
}

/// The macros that a user could set to see more code.
#[derive(Default)]
pub struct Hiding {
    in_file: IndexSet<String>,
    in_headers: IndexSet<String>,
    /// Those that the file itself wants unset.
    settled: HashSet<String>,
}

impl Hiding {
    pub fn settle(&mut self, name: &str) {
        self.settled.insert(name.into());
    }

    fn can_be_set(&self, name: &str) -> bool {
        !matches!(name, "true" | "false" | "__cplusplus") && !self.settled.contains(name)
    }

    pub fn names(mut self) -> Vec<String> {
        self.in_file.extend(self.in_headers);
        self.in_file.into_iter().collect()
    }
}

impl Preprocessor<'_, '_> {
    #[inline]
    pub fn is_reading(&self) -> bool {
        self.file.conditionals.last().is_none_or(|conditional| conditional.is_reading)
    }

    /// Blames the macros that the innermost conditional has tested for some code that is skipped.
    pub fn leave_out(&mut self) {
        let Some(conditional) = self.file.conditionals.last_mut() else { return };
        let Hiding { in_file, in_headers, .. } = &mut self.hiding;
        let names = if self.file.header.is_some() { in_headers } else { in_file };
        names.extend(conditional.unset.drain(..).map(|name| self.macros.letters.of(name).into()));
    }

    pub fn open_conditional(&mut self, word: Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let is_decided = !self.is_reading();
        if is_decided {
            self.leave_out();
        }
        let conditional =
            Conditional { opener: word, is_reading: false, is_decided, unset: vec![] };
        self.file.conditionals.push(conditional);
        self.branch(word, rest)
    }

    pub fn branch(&mut self, word: Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let Some(mut conditional) = self.close_conditional(word) else { return Ok(()) };
        let unset = &mut conditional.unset;
        conditional.is_reading = !conditional.is_decided
            && match self.text(word) {
                "else" => true,
                "if" | "elif" => self.condition(word, rest, unset)?,
                test => {
                    let wanted = !test.ends_with("ndef");
                    self.name(word, rest).is_some_and(|name| self.is_defined(name, unset) == wanted)
                }
            };
        conditional.is_decided |= conditional.is_reading;
        self.file.conditionals.push(conditional);
        Ok(())
    }

    pub fn close_conditional(&mut self, word: Token) -> Option<Conditional> {
        if self.file.conditionals.is_empty() {
            let message = format!("this `#{}` has no `#if`", self.text(word));
            self.refuse(word, self.error(word, message, "remove it, or add the `#if`"));
        }
        self.file.conditionals.pop()
    }

    pub fn check_closed(&mut self) {
        if let Some(&Conditional { opener, .. }) = self.file.conditionals.last() {
            let message = format!("this `#{}` is never closed", self.text(opener));
            self.refuse(opener, self.error(opener, message, "add its `#endif`"));
        }
    }

    fn condition(
        &mut self,
        word: Token,
        line: &[Token],
        unset: &mut Vec<Token>,
    ) -> Result<bool, Diagnostic> {
        let (answered, mut expanded) = (self.answer_queries(line, unset)?, Vec::new());
        self.macros.expand(&answered, &mut expanded, 0)?;
        let (mut tokens, mut depth) = (Vec::<Token>::new(), 0);
        for token in self.answer_queries(&expanded, unset)? {
            // What is left of a call, such as `__has_feature(a)`, is one unknown name.
            let follows_name = tokens.last().is_some_and(|last| last.kind == Kind::Name);
            match token.kind {
                Kind::OpenParen if follows_name => depth += 1,
                Kind::CloseParen if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                Kind::Name => {
                    self.is_defined(token, unset);
                    tokens.push(token);
                }
                _ => tokens.push(token),
            }
        }
        let value = evaluate(&tokens, &self.macros.letters, &|_| Some(0));
        if value.is_none() {
            let whole = Token { span: word.span.to(line.last().unwrap_or(&word).span), ..word };
            let help = "use whole numbers, macros and `defined`";
            self.refuse(word, self.error(whole, "this condition cannot be worked out", help));
        }
        Ok(value.is_some_and(|value| value != 0))
    }

    /// Puts `0` or `1` in place of each `defined NAME` and `__has_include(HEADER)`.
    fn answer_queries(
        &mut self,
        mut line: &[Token],
        unset: &mut Vec<Token>,
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut out = Vec::new();
        while let Some(&token) = line.split_off_first() {
            let parentheses = usize::from(line.first().is_some_and(|t| t.kind == Kind::OpenParen));
            let inside = &line[parentheses..];
            let (answer, length) = match self.text(token) {
                "defined" => {
                    (self.name(token, inside).is_some_and(|name| self.is_defined(name, unset)), 1)
                }
                "__has_include" if parentheses > 0 => {
                    let operand = inside.split(|t| t.kind == Kind::CloseParen).next();
                    let operand = operand.unwrap_or_default();
                    (self.has_include(operand)?, operand.len())
                }
                _ => {
                    out.push(token);
                    continue;
                }
            };
            line = line.get(length + 2 * parentheses..).unwrap_or_default();
            out.push(self.macros.number(answer.into(), token)?);
        }
        Ok(out)
    }

    fn is_defined(&self, name: Token, unset: &mut Vec<Token>) -> bool {
        let is_defined = self.macros.is_macro(name);
        if !is_defined && self.hiding.can_be_set(self.text(name)) {
            unset.push(name);
        }
        is_defined
    }
}
