//! What one `digraph` draws: its nodes and edges, with subgraphs and defaults applied.

use super::respell::{Document, token_of};
use super::tokens::Token;
use crate::ir::{Diagnostic, Span};
use foldhash::{HashMap, HashSet};
use graphviz_rust::dot_structures::{Attribute, EdgeTy, GraphAttributes, NodeId, Stmt, Vertex};
use std::ops::Range;

const MAX_EDGES: usize = 4_000_000;

/// The attributes that can bear on control flow.
#[derive(Clone, Copy, Default)]
pub struct Look<'d> {
    pub label: Option<&'d Token<'d>>,
    pub shape: &'d str,
    pub style: &'d str,
    pub color: &'d str,
    /// When an edge is taken, where that is said outside its label.
    pub condition: &'d str,
    pub is_entry: bool,
    is_reversed: bool,
}

pub struct Node<'d> {
    pub id: &'d str,
    pub look: Look<'d>,
    /// Its own statement, or else its first mention.
    pub span: Span,
    pub is_declared: bool,
    /// The outermost cluster around it.
    pub cluster: Option<&'d str>,
}

pub struct Edge<'d> {
    pub from: usize,
    pub to: usize,
    pub port: &'d str,
    pub look: Look<'d>,
    pub span: Span,
}

#[derive(Default)]
pub struct Drawing<'d> {
    pub name: &'d str,
    pub nodes: Vec<Node<'d>>,
    pub edges: Vec<Edge<'d>>,
    /// The labels of the outermost clusters.
    pub titles: HashMap<Option<&'d str>, &'d Token<'d>>,
}

#[derive(Clone, Copy, Default)]
struct Scope<'d> {
    node: Look<'d>,
    edge: Look<'d>,
    cluster: Option<&'d str>,
}

struct Walk<'d> {
    document: &'d Document<'d>,
    drawing: Drawing<'d>,
    nodes: HashMap<&'d str, usize>,
    /// Every mention of a node so far. A subgraph holds those of its range.
    mentions: Vec<usize>,
    /// The ranges of `mentions` of each named subgraph, which may be opened again.
    subgraphs: HashMap<&'d str, Vec<Range<usize>>>,
    /// In a strict graph, the one edge between two nodes.
    strict_edges: Option<HashMap<(usize, usize), usize>>,
}

/// The nodes at one end of an edge statement, each with its port and its place.
type End<'d> = Vec<(usize, &'d str, Span)>;

pub fn draw<'d>(
    document: &'d Document<'d>,
    body: Range<usize>,
    is_strict: bool,
) -> Result<Drawing<'d>, Diagnostic> {
    let mut walk = Walk {
        document,
        drawing: Drawing::default(),
        nodes: HashMap::default(),
        mentions: Vec::new(),
        subgraphs: HashMap::default(),
        strict_edges: is_strict.then(HashMap::default),
    };
    walk.body(body, Scope::default())?;
    Ok(walk.drawing)
}

impl<'d> Walk<'d> {
    /// Recurses once per level of braces, which the document bounds.
    fn body(&mut self, mut body: Range<usize>, mut scope: Scope<'d>) -> Result<(), Diagnostic> {
        while !body.is_empty() {
            for statement in self.document.statements(&mut body)? {
                self.statement(statement, &mut scope)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: Stmt, scope: &mut Scope<'d>) -> Result<(), Diagnostic> {
        match statement {
            Stmt::GAttribute(GraphAttributes::Node(list)) => {
                scope.node = self.styled(scope.node, &list);
            }
            Stmt::GAttribute(GraphAttributes::Edge(list)) => {
                scope.edge = self.styled(scope.edge, &list);
            }
            Stmt::GAttribute(GraphAttributes::Graph(list)) => self.title(&list, scope),
            Stmt::Attribute(attribute) => self.title(&[attribute], scope),
            Stmt::Node(node) => self.declare(&node.id, &node.attributes, scope)?,
            Stmt::Edge(edge) => {
                let vertices = match edge.ty {
                    EdgeTy::Pair(from, to) => vec![from, to],
                    EdgeTy::Chain(vertices) => vertices,
                };
                let mut ends = Vec::new();
                for vertex in &vertices {
                    let Vertex::N(id) = vertex else { continue };
                    ends.push(self.end(id, scope)?);
                }
                for pair in ends.windows(2) {
                    self.connect(&pair[0], &pair[1], &edge.attributes, scope)?;
                }
            }
            Stmt::Subgraph(_) => {}
        }
        Ok(())
    }

    fn title(&mut self, attributes: &[Attribute], scope: &Scope<'d>) {
        if let Some(label) = self.styled(Look::default(), attributes).label {
            self.drawing.titles.entry(scope.cluster).or_insert(label);
        }
    }

    fn declare(
        &mut self,
        id: &NodeId,
        list: &[Attribute],
        scope: &Scope<'d>,
    ) -> Result<(), Diagnostic> {
        let first = token_of(&id.0).unwrap_or_default();
        if let Some(body) = self.document.subgraph(first) {
            return self.subgraph(first, body, *scope).map(drop);
        }
        let last = list.last().and_then(|attribute| token_of(&attribute.1));
        for at in self.document.listed(first) {
            let index = self.mention(at, scope)?;
            let (look, span) = (self.styled(self.drawing.nodes[index].look, list), self.span(at));
            let span = last.map_or(span, |last| span.to(self.span(last)));
            let node = &mut self.drawing.nodes[index];
            node.look = look;
            if !std::mem::replace(&mut node.is_declared, true) {
                node.span = span;
            }
        }
        Ok(())
    }

    fn end(&mut self, id: &NodeId, scope: &Scope<'d>) -> Result<End<'d>, Diagnostic> {
        let (document, first) = (self.document, token_of(&id.0).unwrap_or_default());
        if let Some(body) = document.subgraph(first) {
            let span = self.span(first).to(self.span(body.end));
            let own = [self.subgraph(first, body, *scope)?];
            let name =
                document.tokens[first].is("subgraph").then(|| &*document.tokens[first + 1].value);
            let ranges =
                name.and_then(|name| self.subgraphs.get(name)).map_or(&own[..], Vec::as_slice);
            let mut seen = HashSet::default();
            let nodes = ranges.iter().flat_map(|range| &self.mentions[range.clone()]);
            return Ok(nodes
                .filter(|&&node| seen.insert(node))
                .map(|&node| (node, "", span))
                .collect());
        }
        let port = id.1.as_ref().and_then(|port| token_of(port.0.as_ref()?));
        let port = port.map_or("", |port| &document.tokens[port].value);
        let end =
            |at| Ok((self.mention(at, scope)?, if at == first { port } else { "" }, self.span(at)));
        document.listed(first).map(end).collect()
    }

    /// Walks a subgraph, and gives its range of `mentions`.
    fn subgraph(
        &mut self,
        first: usize,
        body: Range<usize>,
        mut scope: Scope<'d>,
    ) -> Result<Range<usize>, Diagnostic> {
        let name = (body.start == first + 3).then(|| &*self.document.tokens[first + 1].value);
        scope.cluster = scope.cluster.or(name.filter(|name| name.starts_with("cluster")));
        let start = self.mentions.len();
        self.body(body, scope)?;
        let range = start..self.mentions.len();
        if let Some(name) = name.filter(|_| !range.is_empty()) {
            self.subgraphs.entry(name).or_default().push(range.clone());
        }
        Ok(range)
    }

    fn mention(&mut self, at: usize, scope: &Scope<'d>) -> Result<usize, Diagnostic> {
        let (token, span) = (&self.document.tokens[at], self.span(at));
        self.document.input.check_encoding(token.source)?;
        let (id, nodes) = (&*token.value, &mut self.drawing.nodes);
        let index = *self.nodes.entry(id).or_insert_with(|| {
            nodes.push(Node { id, look: scope.node, span, is_declared: false, cluster: None });
            nodes.len() - 1
        });
        nodes[index].cluster = nodes[index].cluster.or(scope.cluster);
        self.mentions.push(index);
        Ok(index)
    }

    fn connect(
        &mut self,
        tails: &End<'d>,
        heads: &End<'d>,
        attributes: &[Attribute],
        scope: &Scope<'d>,
    ) -> Result<(), Diagnostic> {
        let look = self.styled(scope.edge, attributes);
        if tails.len().saturating_mul(heads.len()) > MAX_EDGES - self.drawing.edges.len() {
            let message = "this graph has more than 4,000,000 edges, which is the limit";
            return Err(Diagnostic::new(message, "split it into smaller graphs").at(tails[0].2));
        }
        for &(tail, port, start) in tails {
            for &(head, _, end) in heads {
                let (from, to) = if look.is_reversed { (head, tail) } else { (tail, head) };
                let next = self.drawing.edges.len();
                match self
                    .strict_edges
                    .as_mut()
                    .map(|edges| *edges.entry((from, to)).or_insert(next))
                {
                    Some(same) if same != next => {
                        self.drawing.edges[same].look =
                            self.styled(self.drawing.edges[same].look, attributes);
                    }
                    _ => {
                        self.drawing.edges.push(Edge { from, to, port, look, span: start.to(end) });
                    }
                }
            }
        }
        Ok(())
    }

    fn styled(&self, mut look: Look<'d>, attributes: &[Attribute]) -> Look<'d> {
        let token = |id| Some(&self.document.tokens[token_of(id)?]);
        for (key, value) in attributes.iter().filter_map(|pair| token(&pair.0).zip(token(&pair.1)))
        {
            match &*key.value {
                "label" => look.label = Some(value),
                "shape" => look.shape = &value.value,
                "style" => look.style = &value.value,
                "color" => look.color = &value.value,
                "cond" | "xlabel" | "taillabel" => look.condition = &value.value,
                "entry" => look.is_entry = value.value == "true",
                "dir" => look.is_reversed = value.value == "back",
                _ => {}
            }
        }
        look
    }

    fn span(&self, at: usize) -> Span {
        self.document.input.span(self.document.tokens[at].source)
    }
}
