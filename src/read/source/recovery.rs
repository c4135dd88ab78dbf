//! Braces that do not pair. Indentation tells which one is at fault, and where to go on.

use super::Reader;
use super::tokens::{Kind, Role};
use crate::ir::Diagnostic;

impl Reader<'_> {
    /// Goes on after the next `}` that starts a line or closes nothing.
    pub fn recover(&mut self, start: usize, mut problem: Diagnostic) {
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
        if is_stray && let Some(closer) = self.last_closer.take() {
            self.module.functions.pop();
            if tokens.column(closer) > 0 {
                let message = "this `}` ends the function, but more of it follows";
                problem =
                    tokens.error(closer, message, "remove it, or add the `{` that it should close");
            }
        }
        self.module.problems.push(problem);
        self.at = end + 1;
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
}
