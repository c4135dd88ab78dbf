//! Source code: the common core of HLSL, GLSL and C.
//!
//! The text is preprocessed into tokens, and one pass over them makes each function's blocks.
//! Statements and conditions stay as the user wrote them.

mod aliases;
mod assignments;
mod builtin;
mod conditionals;
mod conditions;
mod constant;
mod copies;
mod declarations;
mod directives;
mod expression;
mod flow;
mod functions;
mod includes;
mod instructions;
mod intrinsics;
mod items;
mod jumps;
mod language;
mod letters;
mod lexer;
mod long_forms;
mod macros;
mod predefined;
mod records;
mod recovery;
mod scopes;
mod shaderlab;
mod simple;
mod spelling;
mod statements;
mod tokens;
mod typing;
mod variables;

use super::{Define, Header, Include, Parsed};
use crate::ir::{Diagnostic, Module, Span, TypeId, Types};
use directives::Preprocessed;
use foldhash::HashMap;
use std::fmt::Write;
use std::sync::Arc;
use tokens::{Kind, Token, Tokens};

pub use predefined::is_definition;

/// The limit on what is read by recursion: headers, macro arguments, structs and constant expressions.
const MAX_NESTING: usize = 64;

/// Whether `line` is a directive that no comment of another format looks like.
pub fn is_directive(line: &str) -> bool {
    let starts = ["#define ", "#version ", "#pragma ", "#ifdef ", "#ifndef ", "#endif"];
    let header = line.strip_prefix('#').and_then(|line| line.trim_start().strip_prefix("include"));
    starts.iter().any(|start| line.starts_with(start))
        || header.is_some_and(|header| header.trim_start().starts_with(['<', '"']))
}

/// Whether `line` is plainly a statement, a declaration or the head of a function.
pub fn is_code_line(line: &str) -> bool {
    let line =
        line.split("//").next().unwrap_or(line).split("/*").next().unwrap_or(line).trim_end();
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let head = line.split_once('(').map(|(head, _)| head.trim_end());
    let is_head = head.is_some_and(|head| {
        matches!(head, "if" | "for" | "while" | "switch")
            || head.contains([' ', '\t'])
                && head.chars().all(|c| is_in_word(c) || " \t*".contains(c))
                && head.split_whitespace().count() <= 4
                && !line.ends_with(['.', ':'])
    });
    line.starts_with(|c| is_in_word(c) || "[{}*(".contains(c))
        && (line.ends_with([';', '{', '}']) || is_head)
}

/// Reads the file's own functions. One that has none only chooses a variant of its headers', so
/// those are read instead.
pub fn read(
    text: &str,
    defines: &[Define],
    find: &mut dyn FnMut(Include) -> Option<Header>,
) -> Parsed {
    let (preprocessed, dependencies) = directives::preprocess(text, defines, find);
    let module = preprocessed.map(|mut file| {
        let (tokens, notes) = (std::mem::take(&mut file.tokens), dependencies.notes());
        let spare = (!dependencies.included.is_empty()).then(|| tokens.clone());
        let own = functions(&file, tokens, notes.clone(), false);
        match spare.filter(|_| own.functions.is_empty() && own.problems.is_empty()) {
            Some(tokens) => {
                functions(&file, tokens, [vec![OF_HEADERS.into()], notes].concat(), true)
            }
            None => own,
        }
    });
    Parsed { module, dependencies }
}

const OF_HEADERS: &str = "The file has no function of its own, so those of its headers are shown, \
                          at the line that includes them.";

fn functions(
    file: &Preprocessed,
    tokens: Vec<Token>,
    notes: Vec<String>,
    reads_headers: bool,
) -> Module {
    let tokens = Tokens::new(&file.letters, shaderlab::programs(tokens, &file.letters));
    let mut reader = Reader {
        dialect: language::Dialect::of(&tokens),
        tokens,
        reads_headers,
        at: 0,
        module: Module::default(),
        notes,
        scopes: scopes::Scopes::default(),
        types: Types::default(),
        numerics: Default::default(),
        tags: HashMap::default(),
        signatures: HashMap::default(),
        matrix_orders: &file.matrix_orders,
        block_order: None,
        records: Vec::new(),
        item_start: 0,
        last_function: None,
        hulls: Vec::new(),
        defined: Vec::new(),
        is_in_function: false,
        body: statements::Body::default(),
        opens: Vec::new(),
        line: Line { number: 1, offset: 0, stems: Vec::new() },
    };
    reader.file();
    reader.list_preprocessor_errors();
    let (mut module, types) = (reader.module, Arc::new(reader.types));
    reader.defined.sort_unstable();
    let defined: Arc<[_]> = reader.defined.into();
    for function in &mut module.functions {
        (function.is_source, function.defined) = (true, defined.clone());
        if !function.aggregates.copies.is_empty() {
            function.aggregates.types = types.clone();
        }
    }
    module
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    dialect: language::Dialect,
    /// Whether the functions of headers get graphs too.
    reads_headers: bool,
    /// The index of the current token.
    at: usize,
    module: Module,
    /// What every function of the file should say.
    notes: Vec<String>,

    scopes: scopes::Scopes<'a>,
    types: Types,
    /// The built-in types met so far: all but row-major matrices, then those.
    numerics: [HashMap<String, TypeId>; 2],
    /// The names after `struct`, which C keeps apart from others.
    tags: HashMap<&'a str, TypeId>,
    signatures: HashMap<&'a str, functions::Signature>,
    matrix_orders: &'a [(usize, bool)],
    /// Whether the matrices of the interface block being read are row-major.
    block_order: Option<bool>,
    records: Vec<records::Record<'a>>,

    item_start: usize,
    /// The tokens of the latest function, if that was read and no other body has come since.
    last_function: Option<std::ops::Range<usize>>,
    /// Each hull shader's index among the functions, and the name of its patch-constant function.
    hulls: Vec<(usize, &'a str)>,
    /// The names of all functions that have a body, those of headers and refused ones too.
    defined: Vec<String>,

    is_in_function: bool,
    body: statements::Body<'a>,
    opens: Vec<expression::Open>,
    line: Line<'a>,
}

/// The latest line that a block was named after.
struct Line<'a> {
    number: usize,
    offset: u32,
    /// How many names on it start with each word.
    stems: Vec<(&'a str, usize)>,
}

impl<'a> Reader<'a> {
    fn kind(&self) -> Kind {
        self.tokens.kind(self.at)
    }

    fn text(&self) -> &'a str {
        self.tokens.text(self.at)
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind() == kind;
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Result<(), Diagnostic> {
        if self.eat(kind) { Ok(()) } else { Err(self.tokens.missing(self.at, what)) }
    }

    /// `if7` for an `if` on line 7, and `if7_2` for a second there.
    fn stem(&mut self, keyword: usize) -> String {
        self.numbered(self.tokens.text(keyword), keyword)
    }

    fn numbered(&mut self, word: &'a str, at: usize) -> String {
        let (line, offset) = (&mut self.line, self.tokens.site(at).start);
        let passed = Span { start: line.offset, end: line.offset.max(offset) };
        let line_ends = passed.line_ends(self.tokens.letters.source);
        if line_ends > 0 {
            line.stems.clear();
        }
        (line.number, line.offset) = (line.number + line_ends, passed.end);
        // With room for the part that a block's name adds.
        let mut stem = String::with_capacity(24) + word;
        _ = write!(stem, "{}", line.number);
        match line.stems.iter_mut().find(|stem| stem.0 == word) {
            Some((_, count)) => {
                *count += 1;
                _ = write!(stem, "_{count}");
            }
            None => line.stems.push((word, 1)),
        }
        stem
    }
}
