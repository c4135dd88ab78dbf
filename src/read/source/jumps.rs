//! Labels, `goto`, `break`, `continue` and `return`.

use super::flow::{DraftId, Statement};
use super::language::Language;
use super::tokens::Kind;
use super::{Reader, intrinsics};
use crate::ir::{Diagnostic, Exit};
use crate::read::text::quote;

impl Reader<'_> {
    fn labelled(&mut self, at: usize) -> DraftId {
        self.body
            .labels
            .entry(self.tokens.text(at))
            .or_insert_with(|| (self.body.flow.fresh(), at))
            .0
    }

    pub fn label(&mut self) -> Result<(), Diagnostic> {
        let (id, name, span) = (self.labelled(self.at), self.text(), self.tokens.site(self.at));
        if self.body.flow.drafts[id].is_placed {
            let message = format!("the label {} is defined twice", quote(name));
            return Err(self.tokens.error(self.at, message, "rename one of the two"));
        }
        if self.body.exits.switch.is_some() {
            self.check_spelling(self.at, &["default"])?;
        }
        self.body.flow.begin(id, name.into(), span);
        self.body.flow.cover(span);
        self.body.flow.drafts[id].is_labelled = true;
        self.at += 2;
        Ok(())
    }

    pub fn jump(&mut self, start: usize) -> Result<(), Diagnostic> {
        let (keyword, exits) = (self.tokens.text(start), self.body.exits);
        let outside = |place| {
            let message = format!("this `{keyword}` is not in {place}");
            self.tokens.error(start, message, "remove it, or leave the function with `return`")
        };
        let target = match keyword {
            "break" => Some(exits.on_break.ok_or_else(|| outside("a loop or a `switch`"))?),
            "continue" => Some(exits.on_continue.ok_or_else(|| outside("a loop"))?),
            "goto" if self.kind() == Kind::Star => {
                let message = "a `goto` to a computed address cannot be followed";
                return Err(self.tokens.error(start, message, "use a `switch` of plain `goto`s"));
            }
            "goto" => {
                self.expect(Kind::Name, "a label")?;
                Some(self.labelled(start + 1))
            }
            _ => {
                if !matches!(self.kind(), Kind::Semicolon | Kind::CloseBrace | Kind::End) {
                    self.expression()?;
                    while self.eat(Kind::Comma) {
                        self.expression()?;
                    }
                    self.add(Statement::plain(start..self.at));
                }
                None
            }
        };
        self.body.flow.cover(self.tokens.span(start..self.at));
        self.body.flow.end(Exit::with_targets(target.iter().len()), target.as_slice());
        self.expect(Kind::Semicolon, "`;`")
    }

    /// Whether the statement here is one that leaves the shader, such as GLSL's `discard;`.
    pub fn is_exit(&self) -> bool {
        let (name, end) = (self.text(), self.tokens.after(self.at + 1));
        let is_call = self.tokens.kind(self.at + 1) == Kind::OpenParen;
        intrinsics::is_exit(name)
            && self.tokens.kind(if is_call { end } else { self.at + 1 }) == Kind::Semicolon
            && !self.signatures.contains_key(name)
            // HLSL's only marks the pixel, which goes on as a helper for its neighbours.
            && (name != "discard" || !is_call && self.dialect.language != Language::Hlsl)
    }

    pub fn exit(&mut self) -> Result<(), Diagnostic> {
        self.body.has_unclear_discard |=
            self.text() == "discard" && self.dialect.language != Language::Glsl;
        self.simple_statement()?;
        self.body.flow.end(Exit::Return, &[]);
        Ok(())
    }

    /// Refuses the first `goto` whose label never came.
    pub fn check_labels(&self) -> Result<(), Diagnostic> {
        let is_missing = |&&(label, _): &&(DraftId, usize)| !self.body.flow.drafts[label].is_placed;
        self.body.labels.values().filter(is_missing).map(|label| label.1).min().map_or(
            Ok(()),
            |at| {
                let message =
                    format!("there is no label {} in this function", quote(self.tokens.text(at)));
                Err(self.tokens.error(at, message, "add it, or correct the name"))
            },
        )
    }
}
