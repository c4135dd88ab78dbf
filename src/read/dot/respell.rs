//! Respells DOT so that graphviz-rust parses all of it, in linear time, and tells where things are.
//!
//! Its grammar rejects or misreads many legal ids, and backtracks through nested braces. So each id
//! becomes the index of its token, and so does each subgraph, whose body is parsed on its own.

use super::tokens::{Kind, Token};
use crate::ir::Diagnostic;
use crate::read::text::{Input, quote};
use foldhash::HashMap;
use graphviz_rust::dot_structures::{Graph, Id, Stmt};
use std::fmt::Write;
use std::ops::Range;

const MAX_DEPTH: usize = 100;

/// How many tokens go to the parser at once. Its memory is many times its input.
const BATCH: usize = 2048;

pub struct Document<'a> {
    pub input: Input<'a>,
    pub tokens: Vec<Token<'a>>,
    /// The `}` of each `{`.
    closers: HashMap<usize, usize>,
}

/// The token that an id stands for.
pub fn token_of(id: &Id) -> Option<usize> {
    let Id::Plain(index) = id else { return None };
    index.parse().ok()
}

impl<'a> Document<'a> {
    pub fn new(tokens: Vec<Token<'a>>, input: Input<'a>) -> Result<Self, Diagnostic> {
        let mut document = Self { input, tokens, closers: HashMap::default() };
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in document.tokens.iter().enumerate() {
            let in_list = open.last().filter(|&&last| document.tokens[last].is("["));
            match (token.kind, in_list) {
                (Kind::Fixed("]"), Some(_)) => _ = open.pop(),
                (Kind::Fixed("{" | "}" | "[" | "->"), Some(&list)) => {
                    return Err(document.unclosed(list));
                }
                (Kind::Fixed("{"), _) if open.len() == MAX_DEPTH => {
                    let message = "subgraphs nest more than 100 deep, which is the limit";
                    return Err(input.error(token.source, message, "flatten them"));
                }
                (Kind::Fixed("{" | "["), _) => open.push(index),
                (Kind::Fixed("}"), _) => {
                    let opener = open.pop().ok_or_else(|| document.unexpected(index))?;
                    document.closers.insert(opener, index);
                }
                (Kind::Fixed("--"), _) => {
                    return Err(input.error(
                        token.source,
                        "this edge has no direction",
                        "write `->`",
                    ));
                }
                _ => {}
            }
        }
        match open.pop() {
            Some(opener) => Err(document.unclosed(opener)),
            None => Ok(document),
        }
    }

    /// The body of the graph or subgraph that starts at `start`, if one does.
    pub fn body(&self, start: usize) -> Option<Range<usize>> {
        let opener = (start..self.tokens.len()).take(4).find(|&at| self.tokens[at].is("{"))?;
        Some(opener + 1..self.closers[&opener])
    }

    /// The body of the subgraph that a node of the respelled text stands for, if it does.
    pub fn subgraph(&self, start: usize) -> Option<Range<usize>> {
        let is_subgraph = match &self.tokens[start..] {
            [opener, ..] if opener.is("{") => true,
            [word, opener, ..] if opener.is("{") => word.is("subgraph"),
            [word, name, opener, ..] => word.is("subgraph") && name.is_id() && opener.is("{"),
            _ => false,
        };
        self.body(start).filter(|_| is_subgraph)
    }

    /// The nodes of a list such as `a, b:port, c`, which the respelled text has as its first.
    pub fn listed(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&node| {
            let comma = self.after_port(node);
            self.is_before_id(comma, ",").then_some(comma + 1)
        })
    }

    fn after_port(&self, node: usize) -> usize {
        let colons = [node + 1, node + 3].into_iter().take_while(|&at| self.is_before_id(at, ":"));
        node + 1 + 2 * colons.count()
    }

    fn is_before_id(&self, at: usize, mark: &str) -> bool {
        matches!(self.tokens.get(at..at + 2), Some([token, id]) if token.is(mark) && id.is_id())
    }

    /// Parses what stands before a graph's `{`.
    pub fn heading(&self, range: Range<usize>) -> Result<Graph, Diagnostic> {
        self.parse("", &Vec::from_iter(range), "{}")
    }

    /// Parses some statements from the start of `range`, and takes them off it.
    pub fn statements(&self, range: &mut Range<usize>) -> Result<Vec<Stmt>, Diagnostic> {
        let mut kept: Vec<usize> = Vec::new();
        let mut is_in_list = false;
        while range.start < range.end {
            let (at, token) = (range.start, &self.tokens[range.start]);
            let last = kept.last().map(|&last| &self.tokens[last]);
            let may_end = last.is_some_and(|last| last.is_id() || last.is(";") || last.is("]"));
            if kept.len() >= BATCH && !is_in_list && may_end && token.is_id() {
                break;
            }
            if self.is_misplaced_keyword(at) {
                return Err(self.unexpected(at));
            }
            is_in_list = token.is("[") || is_in_list && !token.is("]");
            kept.push(at);
            range.start = if let Some(body) = self.subgraph(at) {
                body.end + 1
            } else if token.is_id() && !is_in_list && !last.is_some_and(|last| last.is("=")) {
                kept.extend((at + 1..self.after_port(at)).take(2));
                self.after_port(self.listed(at).last().unwrap_or(at))
            } else {
                at + 1
            };
        }
        let (Graph::DiGraph { stmts, .. } | Graph::Graph { stmts, .. }) =
            self.parse("digraph{", &kept, "}")?;
        Ok(stmts)
    }

    /// The parser would take it for a name.
    fn is_misplaced_keyword(&self, at: usize) -> bool {
        match self.tokens[at].kind {
            Kind::Fixed("node" | "edge" | "graph") => {
                !self.tokens[at + 1].is("[") || self.tokens[at - 1].is("->")
            }
            Kind::Fixed("subgraph") => self.subgraph(at).is_none(),
            kind => matches!(kind, Kind::Fixed("strict" | "digraph")),
        }
    }

    /// The parser's errors give a line and no offset, so after one, each token gets a line.
    fn parse(&self, before: &str, kept: &[usize], after: &str) -> Result<Graph, Diagnostic> {
        let parse = |gap| graphviz_rust::parse(&[before, &self.spell(kept, gap), after].concat());
        parse("").or_else(|_| parse("\n")).map_err(|error| {
            let line = error.split_once("--> ").and_then(|(_, place)| place.split_once(':'));
            let line = line.and_then(|(line, _)| line.parse::<usize>().ok()).unwrap_or(1);
            let end = kept.last().map_or(0, |last| last + 1);
            self.unexpected(kept.get(line - 1).copied().unwrap_or(end))
        })
    }

    /// The parser is slow on blanks, so they stand only between words.
    fn spell(&self, kept: &[usize], gap: &str) -> String {
        let mut text = String::new();
        for &at in kept {
            let fixed = match self.tokens[at].kind {
                Kind::Fixed(word) if self.subgraph(at).is_none() => Some(word),
                _ => None,
            };
            if text.ends_with(char::is_alphanumeric)
                && fixed.is_none_or(|word| word.starts_with(char::is_alphabetic))
            {
                text.push(' ');
            }
            match fixed {
                Some(word) => text += word,
                None => _ = write!(text, "{at}"),
            }
            text += gap;
        }
        text
    }

    pub fn unexpected(&self, at: usize) -> Diagnostic {
        let token = &self.tokens[at.min(self.tokens.len() - 1)];
        let help = match self.tokens[at.saturating_sub(1)].kind {
            _ if matches!(token.kind, Kind::Fixed("node" | "edge" | "graph" | "strict")) => {
                "put a name that is a keyword in double quotes"
            }
            Kind::Fixed("->") => "name the edge's target after `->`",
            Kind::Fixed("=") => "give the attribute a value after `=`",
            _ => "write a graph as `digraph { a -> b; a -> c [label=no] }`",
        };
        self.input.error(
            token.source,
            format!("{} is not expected here", quote(token.source)),
            help,
        )
    }

    fn unclosed(&self, opener: usize) -> Diagnostic {
        let token = &self.tokens[opener];
        let help = format!("close it with `{}`", if token.is("[") { ']' } else { '}' });
        self.input.error(token.source, format!("this `{}` is never closed", token.source), help)
    }
}
