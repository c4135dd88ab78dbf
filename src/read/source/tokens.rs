//! A file's tokens once it is preprocessed, with their brackets paired.

use super::letters::Letters;
use super::variables::LocalId;
use crate::ir::{Diagnostic, Span, id};
use crate::read::text::quote;
use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// A word of control flow. Other reserved words are names.
    Keyword,
    Number,
    /// A string or a character.
    Literal,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Semicolon,
    Comma,
    Question,
    Colon,
    Scope,
    Dot,
    Arrow,
    Assign,
    /// `+=` and the like.
    Update,
    /// `++` or `--`.
    Step,
    And,
    Or,
    /// `!` or `~`.
    Unary,
    /// `+` or `-`.
    Sign,
    Star,
    Ampersand,
    Less,
    /// Any other operator with two operands.
    Operator,
    Hash,
    Paste,
    /// A comment that is never closed.
    OpenComment,
    Invalid,
    End,
}

id!(
    /// One use of a macro in the text, with all the macros that it uses in turn.
    Expansion
);

/// What a token turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A bracket that the token at this index closes.
    Opens(u32),
    Closes(u32),
    /// The `)` of a cast, with the index of its `(`.
    Cast(u32),
    Local(LocalId),
    /// A local that gets a new value as a whole.
    Assigned(LocalId),
    /// A local that is neither read nor assigned here.
    Named(LocalId),
    /// An operator with one operand, which follows it.
    Prefix,
    /// A macro's name inside that macro, where it is not expanded again.
    Spent,
}

impl Role {
    pub fn local(self) -> Option<LocalId> {
        match self {
            Self::Local(local) | Self::Assigned(local) | Self::Named(local) => Some(local),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Its letters in [`Letters`].
    pub span: Span,
    pub expansion: Option<Expansion>,
    pub role: Role,
    pub is_spaced: bool,
    pub starts_line: bool,
}

impl Token {
    pub fn new(kind: Kind, span: Span) -> Self {
        Self {
            kind,
            span,
            expansion: None,
            role: Role::Plain,
            is_spaced: false,
            starts_line: false,
        }
    }
}

/// Any index past the last token gives a [`Kind::End`].
pub struct Tokens<'a> {
    pub letters: &'a Letters<'a>,
    list: Vec<Token>,
}

impl<'a> Tokens<'a> {
    /// `list` ends with a [`Kind::End`]. A bracket with no partner is left for its reader to refuse.
    pub fn new(letters: &'a Letters<'a>, mut list: Vec<Token>) -> Self {
        let (mut open, mut braces) = (Vec::<usize>::new(), 0);
        for at in 0..list.len() {
            let opener = match list[at].kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => {
                    braces += usize::from(list[at].kind == Kind::OpenBrace);
                    open.push(at);
                    continue;
                }
                Kind::CloseParen => open.pop_if(|top| list[*top].kind == Kind::OpenParen),
                Kind::CloseBracket => open.pop_if(|top| list[*top].kind == Kind::OpenBracket),
                Kind::CloseBrace if braces > 0 => {
                    braces -= 1;
                    std::iter::from_fn(|| open.pop()).find(|&top| list[top].kind == Kind::OpenBrace)
                }
                _ => continue,
            };
            if let Some(opener) = opener {
                list[opener].role = Role::Opens(at as u32);
                list[at].role = Role::Closes(opener as u32);
            }
        }
        Self { letters, list }
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Kind {
        self[at].kind
    }

    #[inline]
    pub fn text(&self, at: usize) -> &'a str {
        self.letters.of(self[at])
    }

    pub fn slice(&self, range: Range<usize>) -> &[Token] {
        &self.list[range]
    }

    pub fn site(&self, at: usize) -> Span {
        self.letters.site(self[at])
    }

    /// Where the user sees some tokens, of which there is at least one.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.site(range.start).to(self.site(range.end - 1))
    }

    pub fn closer(&self, at: usize) -> Option<usize> {
        if let Role::Opens(closer) = self[at].role { Some(closer as usize) } else { None }
    }

    /// The index after a token, or after the whole group that it opens.
    #[inline]
    pub fn after(&self, at: usize) -> usize {
        self.closer(at).unwrap_or(at) + 1
    }

    /// The indexes in `range` that no bracket encloses. An opener stands for its group.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < range.end.min(self.list.len()))
    }

    /// The stretches of `range` between its outermost tokens of one kind.
    pub fn split(&self, range: Range<usize>, kind: Kind) -> impl Iterator<Item = Range<usize>> {
        let (mut start, end) = (range.start, range.end);
        let ends = self.outermost(range).filter(move |&at| self.kind(at) == kind).chain([end]);
        ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
    }

    /// How many of a template's `< >` a token would open, or less than none if it would close some.
    pub fn angles(&self, at: usize) -> isize {
        match self.text(at) {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        }
    }

    /// The index after a group, which must be closed.
    pub fn group_end(&self, opener: usize) -> Result<usize, Diagnostic> {
        self.closer(opener).map(|closer| closer + 1).ok_or_else(|| self.unclosed(opener))
    }

    pub fn error(&self, at: usize, message: impl Into<String>, help: &str) -> Diagnostic {
        self.letters.error(self[at], message, help)
    }

    pub fn unclosed(&self, opener: usize) -> Diagnostic {
        let help = match self.kind(opener) {
            Kind::OpenParen => "add its `)`",
            Kind::OpenBracket => "add its `]`",
            _ => "add its `}`",
        };
        self.error(opener, format!("this `{}` is never closed", self.text(opener)), help)
    }

    /// The preprocessor's error that the token at `at` stands for, if it does.
    pub fn misuse(&self, at: usize) -> Option<Diagnostic> {
        let expansion = self[at].expansion.filter(|_| self.kind(at) == Kind::Invalid)?;
        self.letters.misuses.get(&expansion).cloned()
    }

    /// Says that `what` should come before the token at `at`, unless that is itself at fault.
    pub fn missing(&self, at: usize, what: &str) -> Diagnostic {
        if let Some(misuse) = self.misuse(at) {
            return misuse;
        }
        let text = self.text(at);
        let (message, help) = match self[at] {
            Token { kind: Kind::Invalid, .. } if text == "\"" || text == "'" => {
                ("this quote is not closed on its line".into(), "close it")
            }
            Token { kind: Kind::Invalid | Kind::Hash | Kind::Paste, .. } => {
                (format!("{} cannot stand here", quote(text)), "remove it, or type it again")
            }
            Token {
                kind: Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace,
                role: Role::Plain,
                ..
            } => (format!("this `{text}` closes nothing"), "remove it, or open it"),
            Token { starts_line: true, .. } if at > 0 => {
                let message = format!("{what} is missing after {}", quote(self.text(at - 1)));
                return self.error(at - 1, message, "add it");
            }
            _ => (format!("{what} is missing before {}", quote(text)), "add it"),
        };
        self.error(at, message, help)
    }

    /// The blanks before a token that starts its line, or all before it on its line.
    pub fn column(&self, at: usize) -> usize {
        let before = self.letters.before(self[at]).as_bytes();
        before.len() - memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)
    }
}

impl Index<usize> for Tokens<'_> {
    type Output = Token;

    #[inline]
    fn index(&self, at: usize) -> &Token {
        &self.list[at.min(self.list.len() - 1)]
    }
}

impl IndexMut<usize> for Tokens<'_> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut Token {
        &mut self.list[at]
    }
}
