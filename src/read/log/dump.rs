//! The graph as vkd3d dumps it: each node, then its edges.

use crate::ir::Exit;
use crate::read::text::is_number;

pub struct Node<'a> {
    pub number: u32,
    pub line: &'a str,
    pub exit: Exit,
    /// Each target's number, with the line of the edge.
    pub edges: Vec<(u32, &'a str)>,
}

impl Node<'_> {
    /// A branch whose targets are equal is dumped with one edge.
    pub fn targets(&self) -> Option<Vec<u32>> {
        match (self.exit, &self.edges[..]) {
            (Exit::Return, []) => Some(Vec::new()),
            (Exit::Jump, [only]) => Some(vec![only.0]),
            (Exit::Branch, [only]) => Some(vec![only.0, only.0]),
            (Exit::Branch, [yes, no]) => Some(vec![yes.0, no.0]),
            _ => None,
        }
    }
}

/// Adds a line such as `n1 [label="1", shape="box"];` or `n1 -> n2;`, unless it is malformed.
pub fn add_line<'a>(nodes: &mut Vec<Node<'a>>, line: &'a str) -> Option<()> {
    let (name, rest) = line.strip_suffix(';')?.split_once(' ')?;
    let number = numbered(name, 'n')?;
    if let Some(target) = rest.strip_prefix("-> ") {
        let source = nodes.last_mut().filter(|node| node.number == number)?;
        source.edges.push((numbered(target, 'n')?, line));
    } else {
        let exit = match rest.strip_suffix("\"]")?.rsplit_once('"')?.1 {
            "trapezium" => Exit::Return,
            "ellipse" => Exit::Jump,
            "box" => Exit::Branch,
            _ => return None,
        };
        nodes.push(Node { number, line, exit, edges: Vec::new() });
    }
    Some(())
}

/// The number in a name such as `n12` or `l12`.
pub fn numbered(name: &str, letter: char) -> Option<u32> {
    name.strip_prefix(letter).filter(|digits| is_number(digits))?.parse().ok()
}
