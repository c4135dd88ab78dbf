//! The preprocessor: reads a file and its headers line by line, and obeys their directives.

use super::conditionals::{Conditional, Hiding};
use super::constant::evaluate;
use super::includes::{Guard, HeaderId, Headers};
use super::letters::Letters;
use super::lexer::Lexer;
use super::macros::Macros;
use super::predefined;
use super::shaderlab::Program;
use super::tokens::{Kind, Token};
use crate::ir::{Diagnostic, Span};
use crate::read::text::quote;
use crate::read::{Define, Dependencies, Header, Include};

pub struct Preprocessed<'a> {
    pub letters: Letters<'a>,
    pub tokens: Vec<Token>,
    /// The index of the token after each `#pragma pack_matrix`, and whether it asks for rows.
    pub matrix_orders: Vec<(usize, bool)>,
}

pub fn preprocess<'a>(
    source: &'a str,
    defines: &[Define],
    find: &mut dyn FnMut(Include) -> Option<Header>,
) -> (Result<Preprocessed<'a>, Diagnostic>, Dependencies) {
    let mut state = Preprocessor {
        macros: Macros::new(source),
        headers: Headers::new(find),
        hiding: Hiding::default(),
        file: File::default(),
        program: None,
        tokens: Vec::with_capacity((source.len() / 3).min(1 << 22)),
        unexpanded: Vec::new(),
        parentheses: 0,
        matrix_orders: Vec::new(),
    };
    let outcome = state.run(source, defines);
    let Preprocessor { macros, headers, hiding, tokens, matrix_orders, .. } = state;
    let (included, missing) = headers.found_and_missing();
    let preprocessed = Preprocessed { letters: macros.letters, tokens, matrix_orders };
    (outcome.map(|()| preprocessed), Dependencies { included, missing, hiding: hiding.names() })
}

pub struct Preprocessor<'a, 'f> {
    pub macros: Macros<'a>,
    pub headers: Headers<'f>,
    pub hiding: Hiding,
    pub file: File,
    /// The one of a ShaderLab file that is being read.
    pub program: Option<Program>,
    tokens: Vec<Token>,
    unexpanded: Vec<Token>,
    /// How many are open in `unexpanded`.
    parentheses: usize,
    matrix_orders: Vec<(usize, bool)>,
}

/// The file or header that is being read.
#[derive(Default)]
pub struct File {
    pub header: Option<HeaderId>,
    /// How many `#include`s are open around it.
    pub depth: usize,
    pub conditionals: Vec<Conditional>,
    pub guard: Guard,
}

impl Preprocessor<'_, '_> {
    fn run(&mut self, source: &str, defines: &[Define]) -> Result<(), Diagnostic> {
        self.predefine(&predefined::prelude(defines))?;
        let end = self.lines(source, 0)?;
        self.flush()?;
        self.tokens.push(end);
        Ok(())
    }

    fn predefine(&mut self, text: &str) -> Result<(), Diagnostic> {
        let start = self.macros.letters.add_header("-D".into(), text, Span::default()).start;
        self.nested(None, text, start).map(drop)
    }

    /// Reads a text in the middle of another, and says what guards it.
    pub fn nested(
        &mut self,
        header: Option<HeaderId>,
        text: &str,
        start: u32,
    ) -> Result<Guard, Diagnostic> {
        let inner = File { header, depth: self.file.depth + 1, ..File::default() };
        let outer = std::mem::replace(&mut self.file, inner);
        let line_shift = std::mem::take(&mut self.macros.line_shift);
        self.lines(text, start)?;
        self.macros.line_shift = line_shift;
        Ok(std::mem::replace(&mut self.file, outer).guard)
    }

    /// Reads a text that lies at `start` among the letters, and gives its last token.
    fn lines(&mut self, text: &str, start: u32) -> Result<Token, Diagnostic> {
        let (mut lexer, mut line) = (Lexer::new(text), Vec::new());
        let mut is_in_directive = false;
        loop {
            let mut token = lexer.token();
            token.span = Span { start: start + token.span.start, end: start + token.span.end };
            if is_in_directive && (token.starts_line || token.kind == Kind::OpenComment) {
                self.directive(&line)?;
                line.clear();
                is_in_directive = false;
            }
            match token.kind {
                Kind::End => {
                    self.check_closed();
                    return Ok(token);
                }
                Kind::OpenComment => {
                    token.span.end = token.span.start + 2;
                    self.refuse(
                        token,
                        self.error(token, "this comment is never closed", "add its `*/`"),
                    );
                }
                _ if is_in_directive => line.push(token),
                Kind::Hash if token.starts_line => is_in_directive = true,
                _ if !self.is_reading() => self.leave_out(),
                _ => {
                    self.watch_programs(token)?;
                    self.code(token)?;
                }
            }
        }
    }

    pub fn text(&self, token: Token) -> &str {
        self.macros.letters.of(token)
    }

    pub fn error(&self, token: Token, message: impl Into<String>, help: &str) -> Diagnostic {
        self.macros.letters.error(token, message, help)
    }

    /// Leaves an invalid token in the code, which loses only the function that it stands in.
    pub fn refuse(&mut self, token: Token, problem: Diagnostic) {
        let letters = &mut self.macros.letters;
        let expansion = letters.expansion(token);
        letters.misuses.entry(expansion).or_insert(problem);
        self.unexpanded.push(Token { kind: Kind::Invalid, expansion: Some(expansion), ..token });
    }

    /// It fails only past a limit.
    fn directive(&mut self, line: &[Token]) -> Result<(), Diagnostic> {
        let Some((&word, rest)) = line.split_first() else { return Ok(()) };
        self.watch_guard(word, rest);
        match self.text(word) {
            "if" | "ifdef" | "ifndef" => self.open_conditional(word, rest)?,
            "elif" | "elifdef" | "elifndef" | "else" => self.branch(word, rest)?,
            "endif" => _ = self.close_conditional(word),
            "define" | "undef" | "include" if !self.is_reading() => self.leave_out(),
            _ if !self.is_reading() => {}
            "define" => {
                self.flush()?;
                let Some(name) = self.name(word, rest) else { return Ok(()) };
                if let Err(problem) = self.macros.define(name, &rest[1..]) {
                    self.refuse(word, problem);
                }
            }
            "undef" => {
                self.flush()?;
                let Some(name) = self.name(word, rest) else { return Ok(()) };
                let name = self.text(name).to_owned();
                self.macros.undefine(&name);
                self.hiding.settle(&name);
            }
            "include" | "include_next" | "import" => self.include(word, rest)?,
            "pragma" => self.pragma(rest)?,
            "version" => self.version(rest)?,
            "line" => self.renumber(rest)?,
            "extension" | "error" | "warning" | "ident" => {}
            _ if word.kind == Kind::Number => self.renumber(line)?,
            other => {
                let message = format!("the preprocessor has no directive {}", quote(other));
                self.refuse(word, self.error(word, message, "start a comment with `//`"));
            }
        }
        Ok(())
    }

    fn pragma(&mut self, words: &[Token]) -> Result<(), Diagnostic> {
        match *words {
            [once] if self.text(once) == "once" => self.headers.read_once(self.file.header),
            [pragma, _, order, _] if self.text(pragma) == "pack_matrix" => {
                self.flush()?;
                self.matrix_orders.push((self.tokens.len(), self.text(order) == "row_major"));
            }
            _ => {}
        }
        Ok(())
    }

    /// `#version 300 es` says that the file is GLSL, and which.
    fn version(&mut self, words: &[Token]) -> Result<(), Diagnostic> {
        let Some(version) = self.first_number(words) else { return Ok(()) };
        let profile = words.get(1).map_or("", |&word| self.text(word));
        let mut text = predefined::definition(("__VERSION__", &version.to_string()));
        for (name, is_set) in predefined::of_glsl(version, profile) {
            self.hiding.settle(name);
            text.extend(is_set.then(|| predefined::definition((name, "1"))));
        }
        self.flush()?;
        for (name, _) in predefined::OF_C {
            self.macros.undefine(name);
        }
        self.predefine(&text)
    }

    /// `#line 7` changes `__LINE__`. Messages and block names keep to the lines that the user sees.
    fn renumber(&mut self, words: &[Token]) -> Result<(), Diagnostic> {
        if let Some(next) = self.first_number(words) {
            // A macro's arguments may go on after this line.
            if self.parentheses == 0 {
                self.flush()?;
            }
            let line = self.macros.letters.line(words[0]) as i64;
            self.macros.line_shift = next.saturating_sub(line + 1);
        }
        Ok(())
    }

    fn first_number(&self, words: &[Token]) -> Option<i64> {
        evaluate(words.get(..1)?, &self.macros.letters, &|_| None)
    }

    /// The name that must follow `word`.
    pub fn name(&mut self, word: Token, rest: &[Token]) -> Option<Token> {
        let name = rest.first().filter(|name| matches!(name.kind, Kind::Name | Kind::Keyword));
        if name.is_none() {
            let message = format!("a name is missing after {}", quote(self.text(word)));
            self.refuse(word, self.error(word, message, "add it"));
        }
        name.copied()
    }

    /// From a macro's name on, tokens wait until their statement is whole, so that it finds its
    /// arguments.
    #[inline]
    fn code(&mut self, token: Token) -> Result<(), Diagnostic> {
        if self.file.conditionals.is_empty() {
            self.file.guard = Guard::Absent;
        }
        if self.unexpanded.is_empty() && !self.macros.is_macro(token) {
            self.tokens.push(token);
            return Ok(());
        }
        self.unexpanded.push(token);
        match token.kind {
            Kind::OpenParen => self.parentheses += 1,
            Kind::CloseParen => self.parentheses = self.parentheses.saturating_sub(1),
            Kind::Semicolon if self.parentheses == 0 => return self.flush(),
            _ => {}
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        self.macros.expand(&self.unexpanded, &mut self.tokens, 0)?;
        self.unexpanded.clear();
        self.parentheses = 0;
        Ok(())
    }
}
