//! The text of all tokens, and where the user sees each.
//!
//! Spans count through the file, and then on through all that was added to it: headers, and what
//! macros made. Only spans in the file leave the reader, so a header is seen at its `#include`.

use super::tokens::{Expansion, Token};
use crate::ir::{Diagnostic, IdVec, LineIndex, Span};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Letters<'a> {
    pub source: &'a str,
    added: String,
    /// Where each expansion's macro is used, in the file or in a header.
    uses: IdVec<Expansion, Span>,
    /// The file, and then each reading of a header, in the order of their texts.
    parts: Vec<Part>,
    /// What is wrong with a directive or with the use of a macro. An invalid token stands for each.
    pub misuses: BTreeMap<Expansion, Diagnostic>,
}

struct Part {
    text: Span,
    /// A header's path, and the `#include` of the file that led to it.
    header: Option<(Rc<str>, Span)>,
    lines: OnceCell<LineIndex>,
}

impl<'a> Letters<'a> {
    pub fn new(source: &'a str) -> Self {
        let file = Part { text: (0..source.len()).into(), header: None, lines: OnceCell::new() };
        Self {
            source,
            added: String::new(),
            uses: IdVec::default(),
            parts: vec![file],
            misuses: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, text: &str) -> Span {
        let start = self.source.len() + self.added.len();
        self.added.push_str(text);
        (start..start + text.len()).into()
    }

    /// `site` is where the user will see all of it.
    pub fn add_header(&mut self, path: Rc<str>, text: &str, site: Span) -> Span {
        let text = self.add(text);
        self.parts.push(Part { text, header: Some((path, site)), lines: OnceCell::new() });
        text
    }

    /// The expansion that `name` is part of, or else a new one that it starts.
    pub fn expansion(&mut self, name: Token) -> Expansion {
        name.expansion.unwrap_or_else(|| self.uses.push(name.span))
    }

    /// Stretches the use of a macro to the `)` of its arguments.
    pub fn stretch(&mut self, expansion: Expansion, closer: Token) {
        let (used, closer) = (self.uses[expansion], self.written(closer));
        if self.part(used).text == self.part(closer).text {
            self.uses[expansion].end = used.end.max(closer.end);
        }
    }

    #[inline]
    pub fn of(&self, token: Token) -> &str {
        self.text(token.span)
    }

    #[inline]
    pub fn text(&self, span: Span) -> &str {
        self.source.get(span.range()).unwrap_or_else(|| {
            &self.added[span.start as usize - self.source.len()..][..span.range().len()]
        })
    }

    /// Where a token, or the use of the macro that made it, is written. That may be in a header.
    #[inline]
    pub fn written(&self, token: Token) -> Span {
        token.expansion.map_or(token.span, |expansion| self.uses[expansion])
    }

    /// Where in the file the user sees a token.
    #[inline]
    pub fn site(&self, token: Token) -> Span {
        let written = self.written(token);
        self.part(written).header.as_ref().map_or(written, |&(_, site)| site)
    }

    /// The path of the header in which a token is written.
    pub fn header(&self, token: Token) -> Option<&str> {
        self.part(self.written(token)).header.as_ref().map(|(path, _)| &**path)
    }

    /// The line of the file or header on which a token is written.
    pub fn line(&self, token: Token) -> usize {
        let written = self.written(token);
        let part = self.part(written);
        let (text, start) = (self.text(part.text), written.start - part.text.start);
        let lines = part.lines.get_or_init(|| LineIndex::new(text));
        lines.line_and_column(Span { start, end: start }, text).0
    }

    /// All that is written before a token in its file or header.
    pub fn before(&self, token: Token) -> &str {
        let written = self.written(token);
        self.text(Span { start: self.part(written).text.start, end: written.start })
    }

    pub fn error(&self, token: Token, message: impl Into<String>, help: &str) -> Diagnostic {
        let message = match self.header(token) {
            Some(path) => format!("in {path}:{}: {}", self.line(token), message.into()),
            None => message.into(),
        };
        Diagnostic::new(message, help).at(self.site(token))
    }

    #[inline]
    fn part(&self, written: Span) -> &Part {
        if written.end as usize <= self.source.len() {
            return &self.parts[0];
        }
        &self.parts[self.parts.partition_point(|part| part.text.start <= written.start) - 1]
    }
}
