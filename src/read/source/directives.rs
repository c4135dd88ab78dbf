//! The preprocessor's lines. It acts as a compiler does that is given no `-D` and finds no header.

use super::constant::evaluate;
use super::lexer::Lexer;
use super::macros::Macros;
use super::tokens::{Kind, Letters, Token};
use crate::ir::{Diagnostic, Span};
use crate::read::text::quote;

/// The most names that a note lists.
const NAMES_SHOWN: usize = 4;

pub struct Preprocessed<'a> {
    pub letters: Letters<'a>,
    pub tokens: Vec<Token>,
    /// What the result rests on that the file does not say.
    pub notes: Vec<String>,
    /// Where each `#pragma pack_matrix` stands, and whether it asks for rows.
    pub matrix_orders: Vec<(u32, bool)>,
}

pub fn preprocess(source: &str) -> Result<Preprocessed<'_>, Diagnostic> {
    let mut state = Preprocessor {
        macros: Macros::new(source),
        tokens: Vec::with_capacity((source.len() / 3).min(1 << 22)),
        unexpanded: Vec::new(),
        parentheses: 0,
        conditionals: Vec::new(),
        assumed: Vec::new(),
        has_include: false,
        matrix_orders: Vec::new(),
    };
    let (mut lexer, mut line) = (Lexer::new(source), Vec::new());
    let mut is_in_directive = false;
    loop {
        let token = lexer.token();
        if is_in_directive && (token.starts_line || token.kind == Kind::OpenComment) {
            state.directive(&line)?;
            line.clear();
            is_in_directive = false;
        }
        match token.kind {
            Kind::End | Kind::OpenComment => return state.finish(token),
            _ if is_in_directive => line.push(token),
            Kind::Hash if token.starts_line => is_in_directive = true,
            _ if !state.is_reading() => {}
            _ if state.macros.is_empty() => state.tokens.push(token),
            _ => state.defer(token)?,
        }
    }
}

struct Conditional {
    opener: Token,
    is_reading: bool,
    /// Whether no later branch may be read.
    is_decided: bool,
}

struct Preprocessor<'a> {
    macros: Macros<'a>,
    tokens: Vec<Token>,
    unexpanded: Vec<Token>,
    /// How many are open in `unexpanded`.
    parentheses: usize,
    conditionals: Vec<Conditional>,
    /// The first few names that were tested while not defined.
    assumed: Vec<String>,
    has_include: bool,
    matrix_orders: Vec<(u32, bool)>,
}

impl<'a> Preprocessor<'a> {
    fn is_reading(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_reading)
    }

    fn text(&self, token: Token) -> &'a str {
        &self.macros.letters.source[token.span.range()]
    }

    fn directive(&mut self, line: &[Token]) -> Result<(), Diagnostic> {
        let Some((&word, rest)) = line.split_first() else { return Ok(()) };
        match self.text(word) {
            "if" | "ifdef" | "ifndef" => {
                let is_decided = !self.is_reading();
                self.conditionals.push(Conditional { opener: word, is_reading: false, is_decided });
                self.branch(word, rest)?;
            }
            "elif" | "elifdef" | "elifndef" | "else" => self.branch(word, rest)?,
            "endif" => _ = self.conditionals.pop().ok_or_else(|| self.unopened(word))?,
            _ if !self.is_reading() => {}
            "define" => {
                let name = self.name(word, rest)?;
                self.flush()?;
                // A guard, or a default: the file itself decides this name.
                let text = self.text(name);
                self.assumed.retain(|assumed| assumed != text);
                self.macros.define(name, &rest[1..])?;
            }
            "undef" => {
                self.flush()?;
                self.macros.undefine(self.name(word, rest)?);
            }
            "include" | "include_next" | "import" => self.has_include = true,
            "pragma" => {
                if let [pragma, _, order, _] = *rest
                    && self.text(pragma) == "pack_matrix"
                {
                    self.matrix_orders.push((word.span.start, self.text(order) == "row_major"));
                }
            }
            "version" | "extension" | "line" | "error" | "warning" | "ident" => {}
            _ if word.kind == Kind::Number => {}
            other => {
                let message = format!("the preprocessor has no directive {}", quote(other));
                return Err(self.macros.letters.error(word, message, "start a comment with `//`"));
            }
        }
        Ok(())
    }

    fn branch(&mut self, word: Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let mut conditional = self.conditionals.pop().ok_or_else(|| self.unopened(word))?;
        conditional.is_reading = !conditional.is_decided
            && match self.text(word) {
                "else" => true,
                "if" | "elif" => self.condition(word, rest)?,
                test => self.is_defined(self.name(word, rest)?) != test.ends_with("ndef"),
            };
        conditional.is_decided |= conditional.is_reading;
        self.conditionals.push(conditional);
        Ok(())
    }

    fn condition(&mut self, word: Token, line: &[Token]) -> Result<bool, Diagnostic> {
        let (tested, mut expanded) = (self.without_defined(line)?, Vec::new());
        self.macros.expand(&tested, &mut expanded, 0)?;
        let (mut tokens, mut depth) = (Vec::<Token>::new(), 0);
        for token in self.without_defined(&expanded)? {
            // What is left of a call, such as `__has_include(<a.h>)`, is one unknown name.
            let follows_name = tokens.last().is_some_and(|last| last.kind == Kind::Name);
            match token.kind {
                Kind::OpenParen if follows_name => depth += 1,
                Kind::CloseParen if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                Kind::Name => {
                    self.is_defined(token);
                    tokens.push(token);
                }
                _ => tokens.push(token),
            }
        }
        let letters = &self.macros.letters;
        let unreadable = || {
            let span = line.last().map_or(word.span, |last| word.span.to(last.span));
            let help = "use whole numbers, macros and `defined`";
            Diagnostic::new("this condition cannot be worked out", help).at(span)
        };
        Ok(evaluate(&tokens, letters, &|_| Some(0)).ok_or_else(unreadable)? != 0)
    }

    /// Puts `0` or `1` in place of each `defined NAME`.
    fn without_defined(&mut self, mut line: &[Token]) -> Result<Vec<Token>, Diagnostic> {
        let mut out = Vec::new();
        while let Some(&token) = line.split_off_first() {
            if self.macros.letters.of(token) != "defined" {
                out.push(token);
                continue;
            }
            let parentheses = usize::from(line.first().is_some_and(|t| t.kind == Kind::OpenParen));
            let digit =
                if self.is_defined(self.name(token, &line[parentheses..])?) { '1' } else { '0' };
            line = line.get(1 + 2 * parentheses..).unwrap_or_default();
            let letters = &mut self.macros.letters;
            let start = letters.source.len() + letters.made.len();
            letters.made.push(digit);
            let expansion = Some(letters.sites.push(letters.site(token)));
            out.push(Token { expansion, ..Token::new(Kind::Number, (start..start + 1).into()) });
        }
        Ok(out)
    }

    fn is_defined(&mut self, name: Token) -> bool {
        let name = self.macros.letters.of(name);
        let is_known = self.macros.is_defined(name) || matches!(name, "true" | "false");
        if !is_known
            && self.assumed.len() <= NAMES_SHOWN
            && !self.assumed.iter().any(|old| old == name)
        {
            self.assumed.push(name.into());
        }
        self.macros.is_defined(name)
    }

    fn name(&self, word: Token, rest: &[Token]) -> Result<Token, Diagnostic> {
        let name = rest.first().filter(|name| matches!(name.kind, Kind::Name | Kind::Keyword));
        name.copied().ok_or_else(|| {
            let message =
                format!("a name is missing after {}", quote(self.macros.letters.of(word)));
            self.macros.letters.error(word, message, "add it")
        })
    }

    fn unopened(&self, word: Token) -> Diagnostic {
        let message = format!("this `#{}` has no `#if`", self.text(word));
        self.macros.letters.error(word, message, "remove it, or add the `#if`")
    }

    /// Keeps a token until its statement is whole, so that a macro finds its arguments.
    fn defer(&mut self, token: Token) -> Result<(), Diagnostic> {
        self.unexpanded.push(token);
        match token.kind {
            Kind::OpenParen => self.parentheses += 1,
            Kind::CloseParen => self.parentheses = self.parentheses.saturating_sub(1),
            Kind::Semicolon if self.parentheses == 0 => return self.flush(),
            _ => {}
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        self.macros.expand(&self.unexpanded, &mut self.tokens, 0)?;
        self.unexpanded.clear();
        self.parentheses = 0;
        Ok(())
    }

    fn finish(mut self, last: Token) -> Result<Preprocessed<'a>, Diagnostic> {
        if last.kind == Kind::OpenComment {
            let span = Span { end: last.span.start + 2, ..last.span };
            return Err(Diagnostic::new("this comment is never closed", "add its `*/`").at(span));
        }
        if let Some(&Conditional { opener, .. }) = self.conditionals.last() {
            let message = format!("this `#{}` is never closed", self.text(opener));
            return Err(self.macros.letters.error(opener, message, "add its `#endif`"));
        }
        self.flush()?;
        self.tokens.push(last);
        let mut notes = Vec::new();
        if self.has_include {
            notes.push("Included files are not read, so a macro from one is taken for a plain name or call.".into());
        }
        if !self.assumed.is_empty() {
            let names: Vec<_> =
                self.assumed.iter().take(NAMES_SHOWN).map(|name| quote(name)).collect();
            let more = if self.assumed.len() > NAMES_SHOWN { " and more" } else { "" };
            notes.push(format!(
                "The file tests {}{more} with no `#define` before. Add one to see the code that is left out.",
                names.join(", ")
            ));
        }
        let Self { macros, tokens, matrix_orders, .. } = self;
        Ok(Preprocessed { letters: macros.letters, tokens, notes, matrix_orders })
    }
}
