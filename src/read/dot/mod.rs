//! Graphviz DOT, as people type it and as compilers print it.
//!
//! Text becomes tokens, which graphviz-rust parses into a drawing. The tool that made the drawing
//! decides which of its nodes and lines are control flow.

mod budget;
mod dialect;
mod drawing;
mod functions;
mod jumps;
mod label;
mod respell;
mod tokens;

use super::text::{Input, lines};
use crate::ir::{Diagnostic, Module};
use budget::Budget;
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
    let mut reader = Reader { input, budget: Budget::new(text), module: Module::default() };
    let mut rest = text;
    if reader.graphs(&mut rest).is_err() {
        // Braces and quotes no longer tell where a graph ends, so headings do.
        let headings = lines(rest).filter(|line| is_heading(line) && !line.contains('['));
        let starts: Vec<_> = headings.map(|line| Input(rest).span(line).start as usize).collect();
        let ends = starts.iter().copied().chain([rest.len()]);
        for (start, end) in [0].into_iter().chain(starts.iter().copied()).zip(ends) {
            let problem = reader.graphs(&mut &rest[start..end]).err();
            reader.module.problems.extend(problem);
        }
    }
    Ok(reader.module)
}

struct Reader<'a> {
    input: Input<'a>,
    budget: Budget,
    module: Module,
}

impl<'a> Reader<'a> {
    /// Takes graphs off `rest`, up to one whose extent is unclear.
    fn graphs(&mut self, rest: &mut &'a str) -> Result<(), Diagnostic> {
        loop {
            let mut after = *rest;
            let document = Document::new(tokens::take_graph(&mut after, self.input)?, self.input)?;
            let Some(first) = document.tokens.first() else { return Ok(()) };
            let body = document.body(0).ok_or_else(|| {
                let help = "write a graph as `digraph NAME { a -> b }`";
                self.input.error(first.source, "no `{` opens a graph here", help)
            })?;
            let problem = self.graph(&document, body).err();
            self.module.problems.extend(problem);
            *rest = after;
        }
    }

    fn graph(
        &mut self,
        document: &Document,
        body: std::ops::Range<usize>,
    ) -> Result<(), Diagnostic> {
        let error = |message, help| document.input.error(document.tokens[0].source, message, help);
        let Graph::DiGraph { id, strict, .. } = document.heading(0..body.start - 1)? else {
            return Err(error(
                "this graph has no directions",
                "write `digraph`, and edges as `a -> b`",
            ));
        };
        let mut drawing = drawing::draw(document, body, strict, &mut self.budget)?;
        if drawing.nodes.is_empty() && drawing.broken.is_empty() {
            return Err(error("this graph has no node", "add an edge, such as `a -> b`"));
        }
        drawing.name = token_of(&id).map_or("", |name| &document.tokens[name].value);
        self.module.problems.extend(drawing.broken.values().cloned());
        self.module.extend(functions::FunctionGraph::new(&drawing).functions());
        Ok(())
    }
}
