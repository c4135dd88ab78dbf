//! Puts a node's edges in order: true before false, the default before the cases.

use super::dialect::{Contents, Dialect};
use super::drawing::Edge;
use super::label::{Label, port_number};
use crate::ir::Exit;

/// LLVM gives a node 64 ports with captions, and one with this for all further edges.
const TRUNCATED: &str = "truncated...";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Default,
    True,
    Unknown,
    False,
}

pub struct Jump {
    pub exit: Exit,
    pub targets: Vec<usize>,
    /// Empty unless every case has a value.
    pub cases: Vec<String>,
}

/// Where the drawing gives no hint, edges keep the order in which they are written.
pub fn jump(edges: &[&Edge], own: &Contents, all: &[Contents], dialect: Dialect) -> Jump {
    let is_named_first = |edge: &Edge| {
        let target = &all[edge.to];
        let mut names = target.name.iter().chain(target.label.lines.iter().take(8));
        own.first_target.as_ref().is_some_and(|first| names.any(|name| name == first))
    };
    let mut edges: Vec<_> = (edges.iter())
        .map(|edge| {
            let caption = if dialect == Dialect::Gcc { String::new() } else { caption(edge, own) };
            let role = match role(&caption) {
                _ if is_named_first(edge) => Role::True,
                Role::Unknown if edges.len() == 2 => role_of_colour(edge.look.color),
                role => role,
            };
            (role, port_number(edge.port), edge.to, caption)
        })
        .collect();
    edges.sort_by_key(|&(role, port, ..)| (role, port));
    let exit = match &edges[..] {
        // This is how MIR tests a bool.
        [_, (.., case)] if dialect == Dialect::Mir && case == "0" => Exit::Branch,
        [(Role::Default, ..), ..] => Exit::Switch,
        _ => Exit::with_targets(edges.len()),
    };
    let has_cases = exit == Exit::Switch
        && edges[0].0 == Role::Default
        && edges.iter().all(|edge| !edge.3.is_empty());
    let value = |(index, (.., caption)): (usize, &(_, _, _, String))| match caption.as_str() {
        TRUNCATED if own.cases.len() + 1 == edges.len() => own.cases[index].clone(),
        TRUNCATED => format!("case{index}"),
        caption => case_value(caption).into(),
    };
    let cases = edges.iter().skip(1).filter(|_| has_cases).enumerate().map(value);
    Jump { exit, cases: cases.collect(), targets: edges.iter().map(|edge| edge.2).collect() }
}

fn caption(edge: &Edge, source: &Contents) -> String {
    let field = port_number(edge.port).and_then(|number| source.label.ports.get(number as usize));
    match field {
        Some((port, text)) if port == edge.port => text.clone(),
        _ if edge.look.condition.is_empty() => Label::new(edge.look.label, "").lines.join(" "),
        _ => edge.look.condition.into(),
    }
}

fn role(caption: &str) -> Role {
    match caption.to_ascii_lowercase().as_str() {
        "t" | "true" | "y" | "yes" | "then" => Role::True,
        "f" | "false" | "n" | "no" | "else" => Role::False,
        "def" | "default" | "default case" | "otherwise" => Role::Default,
        _ => Role::Unknown,
    }
}

fn role_of_colour(colour: &str) -> Role {
    match colour {
        "green" | "darkgreen" | "forestgreen" => Role::True,
        "red" | "darkorange" => Role::False,
        _ => Role::Unknown,
    }
}

/// `7` of `7`, `case 7` or `case (x=7)`.
fn case_value(caption: &str) -> &str {
    let value = caption.trim_start_matches("case ");
    value.strip_prefix("(x=").and_then(|value| value.strip_suffix(')')).unwrap_or(value)
}
