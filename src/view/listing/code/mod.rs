//! A program as readable code.
//!
//! The function's reader says what each instruction does, the folding pass decides which values
//! keep their names, `arrange` puts the statements among the program's rows, and `print` gives each
//! line its tokens. Nothing here is built until it is asked for.

mod arrange;
mod idioms;
mod print;
mod words;
mod wrap;

pub use crate::ir::expression::SlotId;
pub use wrap::{CodeRows, Piece};

use super::{Row, Rows};
use crate::ir::{BlockId, IdVec, SourceLine, Span, ValueId};
use crate::read::meaning;
use crate::strategy::Names;
use crate::trace::Subject;
use crate::transform::fold::fold;
use arrange::Arranger;
use foldhash::HashMap;
use print::Printer;
use std::ops::Range;

/// What a token is, for its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Keyword,
    /// Operators and blanks too.
    Punctuation,
    Name,
    Member,
    Function,
    Literal,
    /// That of a loop or of a labelled block.
    Label,
    Comment,
}

/// What a name in the code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Value(ValueId),
    Slot(SlotId),
}

/// A word of code. [`Code::text`] gives its text.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub syntax: Syntax,
    pub symbol: Option<Symbol>,
    /// Whether its symbol is assigned here, in whole or in part.
    pub is_assigned: bool,
    span: Span,
    /// If a long line may be broken before it, how deep in expressions that is.
    break_nesting: Option<u8>,
}

/// A statement, a bracket or a line of the original source.
#[derive(Clone, Debug)]
pub struct CodeLine {
    row: Row,
    /// The line of the original source that it shows or comes from.
    pub source: Option<SourceLine>,
    /// What it stands for beside its row's subject: the blocks that start here, and the statements
    /// that it takes the place of.
    pub subjects: Vec<Subject>,
    tokens: Range<usize>,
}

/// One function as code. [`Code::rows`] lays it out.
#[derive(Clone, Debug)]
pub struct Code {
    /// The function's parameters, in parentheses.
    pub parameters: String,
    pub lines: Vec<CodeLine>,
    text: String,
    tokens: Vec<Token>,
    tests: HashMap<BlockId, Span>,
    names: IdVec<ValueId, String>,
}

impl Code {
    /// The lowered program, or the one that its strategy wrote with marks for what lowering adds.
    /// There is none for a function whose instructions are of no known language.
    pub fn new(names: Names, is_lowered: bool) -> Option<Self> {
        let Names { function, structure } = names;
        let mut body = meaning::body(function)?;
        let (program, rows) = if is_lowered {
            (&structure.program, Rows::new(None).lowered(&structure.program))
        } else {
            (
                &structure.labelled,
                Rows::new(None).marked(&structure.labelled, &structure.crossings, |_| true),
            )
        };
        let placements = fold(&mut body, function, program);
        let items = Arranger::new(function, program, &body, &placements).arrange(&rows);
        Some(Printer::new(names, program, &body).print(items))
    }

    /// What a block tests: a switch's operand, or a branch's condition as its `if` or `while` has it.
    pub fn test(&self, block: BlockId) -> Option<&str> {
        self.tests.get(&block).map(|span| &self.text[span.range()])
    }

    /// What it calls a value, unless that is folded into its use.
    pub fn name(&self, value: ValueId) -> Option<&str> {
        Some(&*self.names[value]).filter(|name| !name.is_empty())
    }

    /// The text of one of its tokens.
    pub fn text(&self, token: &Token) -> &str {
        &self.text[token.span.range()]
    }

    /// The text of all the tokens of a row.
    pub fn row_text(&self, piece: &Piece) -> &str {
        let ends = self.tokens(piece).first().zip(self.tokens(piece).last());
        ends.map_or("", |(first, last)| &self.text[first.span.to(last.span).range()])
    }

    /// The tokens of a row.
    pub fn tokens(&self, piece: &Piece) -> &[Token] {
        &self.tokens[piece.tokens.clone()]
    }
}
