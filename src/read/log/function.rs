//! One function of a log: its graph, joined with its instructions and vkd3d's results.

use super::dump::{self, Node};
use super::listing::Listing;
use super::prefix::Line;
use crate::ir::{
    Diagnostic, Function, FunctionBuilder, InstructionSet, Log, LogEnd, Phase, Undefined,
};
use crate::read::text::Input;

const INTACT: &str = "open the log as vkd3d wrote it, with no line left out or changed";

/// A function whose trace is still being read.
pub struct Traced<'a> {
    pub phase: Option<Phase>,
    pub listing: Vec<&'a str>,
    pub is_listing_doubtful: bool,
    /// A line of the graph that may be another thread's.
    doubtful: Option<&'a str>,
    heading: &'a str,
    nodes: Vec<Node<'a>>,
    is_graph_closed: bool,
    malformed: Option<&'a str>,
    log: Log,
}

impl<'a> Traced<'a> {
    pub fn new(heading: &'a str) -> Self {
        Self {
            phase: None,
            listing: Vec::new(),
            is_listing_doubtful: false,
            doubtful: None,
            heading,
            nodes: Vec::new(),
            is_graph_closed: false,
            malformed: None,
            log: Log::default(),
        }
    }

    pub fn has_graph(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Takes a message if it is a line of the trace.
    pub fn offer(&mut self, Line { message, is_doubtful, .. }: Line<'a>, input: Input) {
        let line = message.trim_ascii_start();
        if is_doubtful && !self.is_graph_closed {
            self.doubtful.get_or_insert(line);
        }
        if self.is_graph_closed {
            if !is_result(line) {
                return;
            }
        } else if line == "}" {
            self.is_graph_closed = true;
        } else if line != "digraph cfg {" && dump::add_line(&mut self.nodes, line).is_none() {
            self.malformed.get_or_insert(line);
        }
        self.log.push(message, input.span(message), is_doubtful);
    }

    pub fn finish(mut self, end: LogEnd, input: Input<'a>) -> Result<Function, Diagnostic> {
        let listing = Listing::new(&self.listing, &self.nodes);
        // A listing that matches shows the graph to be right.
        if let Some(line) = self.doubtful.filter(|_| listing.is_none()) {
            let message = "two threads wrote at once here, and this line could be either's";
            return Err(input.error(line, message, "capture the log again, or open the DXIL"));
        }
        self.check_graph(&end, input)?;
        let mut builder = FunctionBuilder::default();
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(targets) = node.targets() else {
                let message = "this node's edges do not fit its shape";
                return Err(input.error(node.line, message, INTACT));
            };
            let (first, last) = match &listing {
                Some(listing) => (listing.contents[index].label, listing.contents[index].jump),
                None => (node.line, node.edges.last().map_or(node.line, |edge| edge.1)),
            };
            let label = builder.label(format!("l{}", node.number), input.span(node.line));
            builder.begin(label, input.span(first))?;
            if let Some(listing) = &listing {
                listing.fill(index, node.number, &mut builder, input);
            }
            let label = |target| builder.label(format!("l{target}"), input.span(node.line));
            let targets: Vec<_> = targets.into_iter().map(label).collect();
            builder.end(node.exit, &targets, input.span(last));
        }
        if listing.is_some() {
            builder.instruction_set(InstructionSet::Vsir);
        }
        if listing.is_none() && !self.listing.is_empty() {
            builder.note("The listing does not match the graph, so blocks show no instructions.");
        } else if self.is_listing_doubtful {
            builder
                .note("Threads wrote their listings at once, so an instruction may be another's.");
        }
        if let LogEnd::Refused { reason, .. } = &end {
            builder.note(format!("vkd3d refused this function: {reason}"));
        }
        let mut function = builder.finish(Undefined::Refused)?;
        self.log.end = end;
        (function.phase, function.log) = (self.phase, Some(self.log));
        Ok(function)
    }

    fn check_graph(&self, end: &LogEnd, input: Input) -> Result<(), Diagnostic> {
        match (self.is_graph_closed, end, self.malformed) {
            (false, LogEnd::Stops, _) => {
                let last = self.log.lines().last().map_or(input.span(self.heading), |line| line.1);
                let message = "the log stops before the end of this function's graph";
                Err(Diagnostic::new(message, "capture it again, up to the graph's `}`").at(last))
            }
            (_, _, Some(line)) => {
                Err(input.error(line, "this is neither a node nor an edge", INTACT))
            }
            (true, ..) if self.has_graph() => Ok(()),
            (_, LogEnd::Refused { reason, span }, _) => {
                let message = format!("vkd3d gave up before it dumped the graph: {reason}");
                Err(Diagnostic::new(message, "open the shader's DXIL instead").at(*span))
            }
            _ => Err(input.error(self.heading, "this function's graph is incomplete", INTACT)),
        }
    }
}

/// Whether `line` gives dominators, a loop, the order, an interval or a part of a program.
fn is_result(line: &str) -> bool {
    let starts = [
        "Block ",
        "block ",
        "Back edge ",
        "Natural loop ",
        "Synthetic loop ",
        "}",
        "if {",
        "break",
        "continue",
    ];
    let is_complaint = line.ends_with('.') && !line.ends_with("...");
    !is_complaint && (starts.iter().any(|start| line.starts_with(start)) || line == "ret")
        || line.ends_with(": loop {")
}
