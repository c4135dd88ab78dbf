//! Graphviz DOT, as people type it and as compilers print it.
//!
//! Text becomes tokens, which graphviz-rust parses into a drawing. The tool that made the drawing
//! decides which of its nodes and lines are control flow.

mod dialect;
mod drawing;
mod functions;
mod jumps;
mod label;
mod respell;
mod tokens;

use super::text::Input;
use crate::ir::{Diagnostic, Module};
use graphviz_rust::dot_structures::Graph;
use respell::{Document, token_of};

/// Whether `line` starts as a graph does.
pub fn is_heading(line: &str) -> bool {
    let mut words = line.split([' ', '\t', '{', '"', '/']).filter(|word| !word.is_empty());
    let first = words.find(|word| !word.eq_ignore_ascii_case("strict")).unwrap_or_default();
    first.eq_ignore_ascii_case("digraph")
        || first.eq_ignore_ascii_case("graph") && line.contains('{')
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let input = Input(text);
    let document = Document::new(tokens::tokenize(input)?, input)?;
    let mut module = Module::default();
    let mut start = 0;
    while let Some(first) = document.tokens.get(start) {
        let Some(body) = document.body(start) else {
            let help = "write a graph as `digraph NAME { a -> b }`";
            module.problems.push(input.error(first.source, "no `{` opens a graph here", help));
            break;
        };
        match read_graph(&document, start, body.clone(), &mut module) {
            Ok(()) => {}
            Err(problem) => module.problems.push(problem),
        }
        let is_semicolon = document.tokens.get(body.end + 1).is_some_and(|token| token.is(";"));
        start = body.end + 1 + usize::from(is_semicolon);
    }
    Ok(module)
}

fn read_graph(
    document: &Document,
    start: usize,
    body: std::ops::Range<usize>,
    module: &mut Module,
) -> Result<(), Diagnostic> {
    let error = |message, help| document.input.error(document.tokens[start].source, message, help);
    let Graph::DiGraph { id, strict, .. } = document.heading(start..body.start - 1)? else {
        return Err(error(
            "this graph has no directions",
            "write `digraph`, and edges as `a -> b`",
        ));
    };
    let mut drawing = drawing::draw(document, body, strict)?;
    if drawing.nodes.is_empty() {
        return Err(error("this graph has no node", "add an edge, such as `a -> b`"));
    }
    drawing.name = token_of(&id).map_or("", |name| &document.tokens[name].value);
    module.extend(functions::Flow::new(&drawing).functions());
    Ok(())
}
