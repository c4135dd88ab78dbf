//! Going on after an error, so that it loses no other function. Where braces do not pair,
//! indentation tells which one is at fault.

use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::Diagnostic;
use crate::read::text::quote;
use foldhash::HashSet;
use std::ops::Range;

impl Reader<'_> {
    /// Reads an item, or lists its problem and goes on, at `limit` at the latest. It says which.
    pub fn item_or_problem(&mut self, limit: usize) -> bool {
        let start = self.at;
        let Err(mut problem) = self.item() else { return true };
        self.at = self.next_item(start, start..limit);
        let last = self.at - 1;
        if (self.tokens.kind(last), self.tokens[last].role) == (Kind::CloseBrace, Role::Plain) {
            problem = self.cut_short(last).unwrap_or(problem);
        }
        self.module.problems.push(problem);
        false
    }

    /// Lists the problem of the function that starts at `start`, and goes on after it.
    pub fn refuse_function(&mut self, problem: Diagnostic, start: usize, brace: usize) {
        self.module.problems.push(problem);
        self.last_function = None;
        self.at = match self.tokens.closer(brace) {
            // Its `{` may have taken the `}` of a struct or a namespace, after other functions.
            Some(closer) => {
                let mut heads =
                    (brace + 1..closer).filter_map(|at| self.head_before(at, brace + 1));
                heads.find(|&head| self.is_aligned(head, start)).unwrap_or(closer + 1)
            }
            None => self.next_item(start, brace + 1..usize::MAX),
        };
    }

    /// The next function's head, or the token after a `}` that closes nothing or starts a line.
    fn next_item(&self, start: usize, range: Range<usize>) -> usize {
        let (tokens, first, limit) = (&self.tokens, range.start, range.end);
        let next = range.into_iter().find_map(|at| match tokens.kind(at) {
            Kind::End => Some(at),
            Kind::CloseBrace => {
                let is_outermost = tokens[at].starts_line && tokens.column(at) == 0;
                (tokens[at].role == Role::Plain || is_outermost).then_some(at + 1)
            }
            _ => self.head_before(at, first).filter(|&head| head > start),
        });
        next.unwrap_or(limit).max(start + 1)
    }

    /// The start of `type name(...)`, if that stands between `first` and a `{` at `brace`.
    pub fn head_before(&self, brace: usize, first: usize) -> Option<usize> {
        use Kind::*;
        let tokens = &self.tokens;
        if tokens.kind(brace) != OpenBrace {
            return None;
        }
        let closer =
            (first..brace).rfind(|&at| !matches!(tokens.kind(at), Name | Colon | Arrow))?;
        let (CloseParen, Role::Closes(open)) = (tokens.kind(closer), tokens[closer].role) else {
            return None;
        };
        let name = (open as usize).checked_sub(1).filter(|&name| tokens.kind(name) == Name)?;
        let is_in_type = |&at: &usize| {
            matches!(tokens.kind(at), Name | Star | Ampersand | Scope)
                && (at + 1 == name || !tokens[at + 1].starts_line)
        };
        let start = (first..name).rev().take_while(is_in_type).last()?;
        let is_type = tokens.kind(start) == Name && !builtin::is_attribute(tokens.text(name));
        is_type.then_some(start)
    }

    /// Whether a token starts its line, no further right than the item at `start` does.
    fn is_aligned(&self, at: usize, start: usize) -> bool {
        let tokens = &self.tokens;
        let column = || if tokens[start].starts_line { tokens.column(start) } else { 0 };
        tokens[at].starts_line && tokens.column(at) <= column()
    }

    /// Refuses the latest function, if the `}` at `stray` shows that it was ended too early.
    fn cut_short(&mut self, stray: usize) -> Option<Diagnostic> {
        let Range { start, end } = self.last_function.take()?;
        let has_statements = (end..stray).any(|at| self.tokens.kind(at) == Kind::Keyword);
        let is_one_line = !(start + 1..end).any(|at| self.tokens[at].starts_line);
        let looks_whole = self.is_aligned(end - 1, start) || is_one_line && end == stray;
        if looks_whole && !has_statements {
            return None;
        }
        let message = "this `}` ends the function, but more of it follows";
        let help = "remove it, or add the `{` that it should close";
        let name = self.module.functions.pop()?.name;
        Some(self.tokens.error(end - 1, message, help).in_function(name))
    }

    /// Lists each wrong directive or use of a macro that has not refused a function already.
    pub fn list_preprocessor_errors(&mut self) {
        let listed: HashSet<_> =
            self.module.problems.iter().filter_map(|problem| Some(problem.span?.start)).collect();
        let is_new =
            |misuse: &&Diagnostic| misuse.span.is_none_or(|it| !listed.contains(&it.start));
        self.module.problems.extend(self.tokens.letters.misuses.values().filter(is_new).cloned());
    }

    /// Points out a word beside the error that may be a macro which the file does not define.
    pub fn blame_macro(&self, mut problem: Diagnostic) -> Diagnostic {
        let (tokens, last) = (&self.tokens, self.at.saturating_sub(1));
        let before = match tokens[last].role {
            Role::Closes(open) => (open as usize).saturating_sub(1),
            _ => last,
        };
        let is_suspect = |&at: &usize| {
            let word = tokens.text(at);
            tokens.kind(at) == Kind::Name
                && builtin::is_shouted(word)
                && self.scopes.get(word).is_none()
                && !problem.help.contains("macro")
        };
        if let Some(at) = [self.at, before].into_iter().find(is_suspect) {
            let word = quote(tokens.text(at));
            problem.help += &format!("; if {word} is a macro, paste its `#define` above");
        }
        problem
    }

    /// Blames the first `{` whose `}` is indented less than the line that it is on.
    pub fn unclosed_brace(&self, outer: usize) -> Diagnostic {
        let (tokens, mut indent) = (&self.tokens, 0);
        let mut culprit = outer;
        let is_inside =
            |&at: &usize| tokens.kind(at) != Kind::End && self.head_before(at, outer + 1).is_none();
        for at in (outer + 1..).take_while(is_inside) {
            // A comment or an `#if` that is never closed may have swallowed the brace.
            if let Some(cause) = tokens.misuse(at).filter(|_| tokens.kind(at + 1) == Kind::End) {
                return cause;
            }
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
}
