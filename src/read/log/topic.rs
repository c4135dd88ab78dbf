//! What a message is about, told from its words or from the function that logs it.

use super::dump::numbered;
use super::listing;
use crate::read::text::{first_word, is_number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Listing,
    Structurizing,
    Graph,
    Dominators,
    Loops,
    Order,
    Intervals,
    Program,
    Materializing,
    Other,
}

impl Topic {
    /// What a function says at the level `trace`.
    pub fn of_function(name: &str) -> Self {
        match name.strip_prefix("vsir_").unwrap_or_default() {
            "program_trace" => Self::Listing,
            "program_structurize" => Self::Structurizing,
            "cfg_dump_dot" => Self::Graph,
            "cfg_compute_dominators" => Self::Dominators,
            "cfg_compute_loops" => Self::Loops,
            "cfg_sort_nodes" => Self::Order,
            "cfg_generate_synthetic_loop_intervals" => Self::Intervals,
            "cfg_structure_dump" => Self::Program,
            "program_materialize_undominated_ssas_to_temps" => Self::Materializing,
            _ => Self::Other,
        }
    }

    pub fn of_message(message: &str) -> Self {
        let words = message.trim_ascii_start();
        let (first, rest) = first_word(words);
        match first {
            "Structurizing" => Self::Structurizing,
            "Materializing" => Self::Materializing,
            "Block" if rest.starts_with("order:") => Self::Order,
            "Block" if rest.contains(" dominates:") => Self::Dominators,
            "Back" if rest.starts_with("edge ") => Self::Loops,
            "Natural" | "Synthetic" if rest.starts_with("loop ") => Self::Intervals,
            _ if matches!(message, "digraph cfg {" | "}") || node(message).is_some() => Self::Graph,
            "block" | "if" | "}" | "ret" | "break" | "breakc" | "continue" | "continuec" => {
                Self::Program
            }
            _ if words.ends_with(": loop {") => Self::Program,
            _ if message.starts_with("    ") => Self::Listing,
            _ => Self::Other,
        }
    }

    /// Whether a message on the topic `own` could be on this one.
    pub fn includes(self, own: Self, message: &str) -> bool {
        let is_in_both = || matches!(message.trim_ascii_start(), "ret" | "}");
        self == own || (self, own) == (Self::Listing, Self::Program) && is_in_both()
    }

    /// Whether vkd3d usually says `message` next, after `last` on the same topic or after none.
    pub fn follows(self, last: Option<&str>, message: &str) -> bool {
        if let Some((head, _)) = last.and_then(|last| last.strip_suffix("...")?.split_once(':')) {
            return message.strip_prefix(head).is_some_and(|rest| rest.starts_with(": ..."));
        }
        let number = |line| first_word(first_word(line).1).0.parse::<u64>().ok();
        match (self, last) {
            _ if message.contains(": ...") => false,
            (Self::Listing, Some(last)) => listing::follows(last, message),
            (Self::Listing, None) => listing::is_profile(message.trim_ascii_start()),
            (Self::Graph, _) => follows_in_graph(last.unwrap_or("}"), message),
            (Self::Dominators, _) => {
                number(message).and_then(|block| block.checked_sub(1))
                    == last.map_or(Some(0), number)
            }
            (Self::Program, _) => {
                let inside =
                    last.map_or(0, |last| indent(last) + 2 * usize::from(last.ends_with('{')));
                let is_closer = message.trim_ascii_start().starts_with('}');
                indent(message) + 2 * usize::from(is_closer) == inside
            }
            _ => true,
        }
    }
}

/// Nodes come in order, each before its edges.
fn follows_in_graph(last: &str, message: &str) -> bool {
    let lacks_edge = last.ends_with("\"];") && !last.contains("trapezium");
    match (node(last), node(message)) {
        (None, None) => last == "}" && message != "}",
        (None, Some(next)) => last != "}" && next == 1 && !message.contains("->"),
        (Some(_), None) => message == "}" && !lacks_edge,
        (Some(node), Some(next)) if message.contains("->") => {
            next == node && !last.contains("trapezium")
        }
        (Some(node), Some(next)) => next.checked_sub(1) == Some(node) && !lacks_edge,
    }
}

/// The node that a line of the graph is about.
fn node(message: &str) -> Option<u32> {
    numbered(first_word(message.trim_ascii_start()).0, 'n')
}

fn indent(message: &str) -> usize {
    message.len() - message.trim_ascii_start().len()
}

/// The words of an error such as `a.dxil:12:2: E9016: The control flow graph is not reducible.`
pub fn refusal(message: &str) -> Option<&str> {
    if !message.ends_with('.') || message.ends_with("...") {
        return None;
    }
    let after_code = message.match_indices('E').find_map(|(start, _)| {
        let (code, reason) = message[start + 1..].split_at_checked(4)?;
        reason.strip_prefix(": ").filter(|_| is_number(code))
    });
    after_code.or(message.starts_with("Transformation ").then_some(message))
}
