//! What each tool means by its drawing.

use super::drawing::{Drawing, Edge, Node};
use super::label::Label;
use crate::read::text::is_number;

const GCC_EXIT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Plain,
    Gcc,
    Llvm,
    Mir,
    SpirvCfg,
    DxilSpirv,
}

/// What a line in the drawing stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Jump,
    Merge,
    Continue,
    Layout,
}

/// What a node's label says.
#[derive(Default)]
pub struct Contents {
    pub name: Option<String>,
    pub label: Label,
    pub condition: Option<String>,
    /// The values in an LLVM `switch` instruction.
    pub cases: Vec<String>,
    /// gcc's name for the true or default target: a block's, or a label inside one.
    pub first_target: Option<String>,
}

impl Dialect {
    pub fn of(drawing: &Drawing) -> Self {
        let all = |test: fn(&Node) -> bool| drawing.nodes.iter().all(test);
        let is_marked = |node: &Node| {
            let is_shaped = matches!(node.look.shape, "box" | "circle" | "triangle");
            is_number(node.id) && node.look.label.is_some() && is_shaped
        };
        if drawing.nodes.iter().any(|node| node.id == "legend_merge_src") {
            Self::SpirvCfg
        } else if all(|node| node.id.starts_with("fn_") && node.id.contains("_basic_block_")) {
            Self::Gcc
        } else if all(|node| node.id.starts_with("Node0x")) {
            Self::Llvm
        } else if all(|node| is_mir_block(node.id)) && drawing.name.starts_with(['M', '_']) {
            Self::Mir
        } else if drawing.name.is_empty() && all(is_marked) {
            Self::DxilSpirv
        } else {
            Self::Plain
        }
    }

    pub fn is_block(self, node: &Node) -> bool {
        !(node.look.style.contains("invis")
            || self == Self::SpirvCfg && node.id.starts_with("legend_"))
    }

    /// Orders the blocks. gcc numbers its own, but prints those of loops first.
    pub fn rank(self, node: &Node) -> u32 {
        match node.id.rsplit('_').next().filter(|_| self == Self::Gcc).map(str::parse) {
            Some(Ok(GCC_EXIT)) => u32::MAX,
            Some(Ok(number)) => number,
            _ => node.span.start,
        }
    }

    pub fn meaning(self, edge: &Edge) -> Meaning {
        match (self, edge.look.style) {
            (_, style) if style.contains("invis") => Meaning::Layout,
            (Self::SpirvCfg | Self::DxilSpirv, "dashed") => Meaning::Merge,
            (Self::SpirvCfg | Self::DxilSpirv, "dotted") => Meaning::Continue,
            // gcc's fake edges. Its back edges are dotted too, but blue.
            (Self::Gcc, "dotted") if edge.look.color == "green" => Meaning::Layout,
            _ => Meaning::Jump,
        }
    }

    pub fn contents(self, node: &Node) -> Contents {
        let mut contents =
            Contents { label: Label::new(node.look.label, node.look.shape), ..Contents::default() };
        let lines = &mut contents.label.lines;
        let heading = lines.first().map_or("", String::as_str);
        let is_named = match self {
            Self::Gcc => return gcc_contents(node, contents),
            Self::Plain => node.look.shape.ends_with("record") && heading.ends_with(':'),
            _ => !lines.is_empty(),
        };
        if is_named {
            let name = lines.remove(0);
            contents.name = Some(match self {
                Self::Mir => node.id.split('_').next().unwrap_or_default().into(),
                Self::Plain => name.strip_suffix(':').unwrap_or(&name).into(),
                _ => name.trim_start_matches('%').trim_end_matches(':').into(),
            });
        } else if lines.len() == 1 && node.id.ends_with(heading) {
            lines.clear();
        }
        contents.condition = match self {
            Self::Llvm => take_llvm_jump(lines, &mut contents.cases),
            Self::Mir => take_mir_jump(lines),
            _ => None,
        };
        contents
    }
}

fn is_mir_block(id: &str) -> bool {
    id.strip_prefix("bb").and_then(|id| id.split('_').next()).is_some_and(is_number)
}

/// Removes the final jump, and gives what it tests.
fn take_llvm_jump(lines: &mut Vec<String>, cases: &mut Vec<String>) -> Option<String> {
    let jump =
        lines.iter().rposition(|line| line.starts_with("br ") || line.starts_with("switch "))?;
    let mut values = lines.drain(jump..).filter_map(|line| {
        let (typed, _) = line.split_once(", label")?;
        Some(typed.rsplit(' ').next()?.into())
    });
    let tested = values.next();
    cases.extend(values);
    tested
}

fn take_mir_jump(lines: &mut Vec<String>) -> Option<String> {
    let jump = lines
        .pop_if(|line| line == "goto" || line == "return" || line.starts_with("switchInt("))?;
    Some(jump.strip_prefix("switchInt(")?.strip_suffix(')')?.into())
}

fn gcc_contents(node: &Node, mut contents: Contents) -> Contents {
    let lines = &mut contents.label.lines;
    let number = node.id.rsplit('_').next().unwrap_or_default();
    let is_end = matches!(&lines[..], [only] if only == "ENTRY" || only == "EXIT");
    contents.name = if is_end { lines.pop() } else { Some(format!("bb{number}")) };
    let is_jump =
        |line: &String| ["if (", "switch (", "goto <bb "].iter().any(|jump| line.starts_with(jump));
    let jump = lines.split_off(lines.iter().position(is_jump).unwrap_or(lines.len())).join(" ");
    let between = |start: &str, end: &str| Some(jump.split_once(start)?.1.split_once(end)?.0);
    contents.condition = between("if (", ") goto ").or(between("switch (", ") <")).map(Into::into);
    contents.first_target = match between("<default: ", ",").or(between("<default: ", " [")) {
        Some(label) => label.split(' ').next().map(|label| format!("{label}:")),
        None => between("goto <bb ", ">").map(|number| format!("bb{number}")),
    };
    lines.retain(|line| {
        !line.ends_with(&format!("<bb {number}>:")) && !line.contains("NOTE_INSN_BASIC_BLOCK")
    });
    contents
}
