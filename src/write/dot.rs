//! The graph as read, in Graphviz's DOT. It reads back as the same graph.

use super::Printable;
use crate::ir::{BlockId, Exit, Function};
use graphviz_rust::dot_structures::{
    Attribute, Edge, EdgeTy, Graph, GraphAttributes, Id, Node, NodeId, Stmt, Vertex,
};
use graphviz_rust::printer::{DotPrinter, PrinterContext};
use std::io::{self, Write};

/// Graphviz reads no much longer line of a string.
const LONGEST_RUN: usize = 8000;
/// Graphviz rewrites these in an id: escapes, entities, and a leading `%`.
const REWRITTEN: [char; 3] = ['\\', '&', '%'];

pub fn write(out: &mut impl Write, function: &Function, has_instructions: bool) -> io::Result<()> {
    let font = || attribute("fontname", "monospace");
    let mut stmts = vec![
        Stmt::GAttribute(GraphAttributes::Node(vec![attribute("shape", "box"), font()])),
        Stmt::GAttribute(GraphAttributes::Edge(vec![font()])),
    ];
    for block in function.graph.blocks() {
        stmts.push(node(function, block, has_instructions));
    }
    function.graph.blocks().for_each(|block| stmts.extend(edges(function, block)));
    let graph = Graph::DiGraph { id: quoted(&escaped(&function.name, "")), strict: false, stmts };
    writeln!(out, "{}", graph.print(&mut PrinterContext::default()))
}

/// A block whose id does not say it all is a record, headed by its name as LLVM has it.
fn node(function: &Function, block: BlockId, has_instructions: bool) -> Stmt {
    let name = function.block_name(block);
    let lines = if has_instructions { &function.instructions[block] } else { &[][..] };
    let mut attributes = Vec::new();
    if !lines.is_empty() || !is_fit_for_id(name) {
        let field = |text| escaped(text, "{}|<>;");
        let mut label = format!("{{{}:", field(name));
        for (index, line) in lines.iter().enumerate() {
            let rule = if index == 0 { "|" } else { "" };
            label.extend([rule, &field(function.text(line.text)), "\\l"]);
        }
        attributes = vec![attribute("shape", "record"), attribute("label", &(label + "}"))];
    }
    attributes.extend((block == BlockId::ENTRY).then(|| attribute("entry", "true")));
    Stmt::Node(Node::new(id(function, block), attributes))
}

fn edges(function: &Function, from: BlockId) -> impl Iterator<Item = Stmt> {
    function.graph.targets(from).iter().enumerate().map(move |(index, &to)| {
        let label = match (function.graph.exit(from), index) {
            (Exit::Branch, 0) => Some("T".into()),
            (Exit::Branch, _) => Some("F".into()),
            (Exit::Switch, 0) => Some("default".into()),
            (Exit::Switch, _) => Some(format!("case {}", function.case(from, index - 1))),
            _ => None,
        };
        let attributes = Vec::from_iter(label.map(|it| attribute("label", &escaped(&it, ";"))));
        let [from, to] = [from, to].map(|block| Vertex::N(id(function, block)));
        Stmt::Edge(Edge { ty: EdgeTy::Pair(from, to), attributes })
    })
}

fn is_fit_for_id(name: &str) -> bool {
    !name.contains(|character: char| character.is_control() || REWRITTEN.contains(&character))
}

/// A block's name, or else its number, with a sign that no name in an id has.
fn id(function: &Function, block: BlockId) -> NodeId {
    let name = function.block_name(block);
    let id = if is_fit_for_id(name) { escaped(name, "") } else { format!("&{}", block.number()) };
    NodeId(quoted(&id), None)
}

fn attribute(name: &str, value: &str) -> Attribute {
    Attribute(Id::Plain(name.into()), quoted(value))
}

fn quoted(text: &str) -> Id {
    Id::Escaped(format!("\"{text}\""))
}

/// The printer escapes nothing. An escaped `;` keeps `&lt;` from being an entity.
fn escaped(text: &str, specials: &str) -> String {
    let (mut escaped, mut run_start) = (String::new(), 0);
    for character in Printable(text).to_string().chars() {
        if escaped.len() > run_start + LONGEST_RUN {
            escaped.push_str("\\\n");
            run_start = escaped.len();
        }
        if matches!(character, '"' | '\\') || specials.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
