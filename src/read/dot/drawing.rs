//! What one `digraph` draws: its nodes and edges, with subgraphs and defaults applied.

use super::budget::Budget;
use super::respell::{Document, token_of};
use super::tokens::Token;
use crate::ir::{Diagnostic, Span};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use graphviz_rust::dot_structures::{Attribute, EdgeTy, GraphAttributes, NodeId, Stmt, Vertex};
use indexmap::{IndexMap, IndexSet};
use std::ops::Range;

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

impl Look<'_> {
    fn bytes(&self) -> usize {
        let label = self.label.map_or("", |label| &label.value);
        [label, self.style, self.condition].map(str::len).iter().sum()
    }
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
    /// The outermost clusters that could not be read to their end, and why.
    pub broken: IndexMap<&'d str, Diagnostic, RandomState>,
}

#[derive(Clone, Copy, Default)]
struct Scope<'d> {
    node: Look<'d>,
    edge: Look<'d>,
    cluster: Option<&'d str>,
}

type Members = IndexSet<usize, RandomState>;

struct Walk<'d, 'b> {
    budget: &'b mut Budget,
    document: &'d Document<'d>,
    drawing: Drawing<'d>,
    nodes: HashMap<&'d str, usize>,
    /// Every mention of a node so far. A subgraph holds those of its range.
    mentions: Vec<usize>,
    /// The nodes of each named subgraph, which may be opened again.
    subgraphs: HashMap<&'d str, Members>,
    /// In a strict graph, the one edge between two nodes.
    strict_edges: Option<HashMap<(usize, usize), usize>>,
}

/// The nodes at one end of an edge statement, each with its port and its place.
type End<'d> = Vec<(usize, &'d str, Span)>;

pub fn draw<'d>(
    document: &'d Document<'d>,
    body: Range<usize>,
    is_strict: bool,
    budget: &mut Budget,
) -> Result<Drawing<'d>, Diagnostic> {
    let mut walk = Walk {
        budget,
        document,
        drawing: Drawing::default(),
        nodes: HashMap::default(),
        mentions: Vec::new(),
        subgraphs: HashMap::default(),
        strict_edges: is_strict.then(HashMap::default),
    };
    walk.body(body, Scope::default())?;
    let Walk { drawing, budget, .. } = walk;
    for node in &drawing.nodes {
        budget.spend_bytes(node.look.bytes() + node.cluster.map_or(0, str::len), node.span)?;
    }
    drawing.edges.iter().try_for_each(|edge| budget.spend_bytes(edge.look.bytes(), edge.span))?;
    Ok(drawing)
}

impl<'d> Walk<'d, '_> {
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
                    self.budget.spend_bytes(
                        edge.attributes.len(),
                        pair[0].first().map_or(Span::default(), |end| end.2),
                    )?;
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
            self.budget.spend_bytes(list.len(), self.span(at))?;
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
            let (name, own) = (self.name(first, &body), self.subgraph(first, body, *scope)?);
            let mentioned = own.len();
            let own = Members::from_iter(self.mentions[own].iter().copied());
            let members = name.and_then(|name| self.subgraphs.get(name)).unwrap_or(&own);
            self.budget.spend_edges(members.len().saturating_sub(mentioned.max(1)), span)?;
            return Ok(members.iter().map(|&node| (node, "", span)).collect());
        }
        let port = id.1.as_ref().and_then(|port| token_of(port.0.as_ref()?));
        let port = port.map_or("", |port| &document.tokens[port].value);
        let end =
            |at| Ok((self.mention(at, scope)?, if at == first { port } else { "" }, self.span(at)));
        document.listed(first).map(end).collect()
    }

    fn name(&self, subgraph: usize, body: &Range<usize>) -> Option<&'d str> {
        (body.start == subgraph + 3).then(|| &*self.document.tokens[subgraph + 1].value)
    }

    /// Walks a subgraph, and gives its range of `mentions`.
    fn subgraph(
        &mut self,
        first: usize,
        body: Range<usize>,
        mut scope: Scope<'d>,
    ) -> Result<Range<usize>, Diagnostic> {
        let name = self.name(first, &body);
        let opened = name.filter(|name| name.starts_with("cluster") && scope.cluster.is_none());
        scope.cluster = scope.cluster.or(opened);
        let start = self.mentions.len();
        if let Err(problem) = self.body(body, scope) {
            let Some(cluster) = opened else { return Err(problem) };
            self.drawing.broken.entry(cluster).or_insert(problem);
        }
        let range = start..self.mentions.len();
        if let Some(name) = name {
            self.subgraphs.entry(name).or_default().extend(&self.mentions[range.clone()]);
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
        if let Some(&(.., at)) = tails.first() {
            let (edges, named) =
                (tails.len().saturating_mul(heads.len()), tails.len() + heads.len());
            self.budget.spend_edges(edges.saturating_sub(named), at)?;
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
                        self.budget.spend_bytes(attributes.len(), start)?;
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
