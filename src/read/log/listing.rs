//! The instructions that vkd3d lists before it structurizes, and before switches become ladders.

use super::dump::{Node, numbered};
use crate::ir::{FunctionBuilder, Phase};
use crate::read::text::{Input, first_word, is_number};
use foldhash::HashMap;

const INSTRUCTION_INDENT: usize = 8;

/// Whether a line such as `ps_6_0` starts a listing.
pub fn is_profile(line: &str) -> bool {
    matches!(line.as_bytes(), [_, b's', b'_', b'0'..=b'9', b'_', b'0'..=b'9'])
}

pub fn phase(line: &str) -> Option<Phase> {
    match line {
        "hs_control_point_phase" => Some(Phase::ControlPoint),
        "hs_fork_phase" => Some(Phase::Fork),
        "hs_join_phase" => Some(Phase::Join),
        _ => None,
    }
}

/// Whether vkd3d usually lists `line` right after `last`: a label after a jump, and values in order.
pub fn follows(last: &str, line: &str) -> bool {
    let is_instruction =
        |line: &str| line.len() - line.trim_ascii_start().len() == INSTRUCTION_INDENT;
    let defined = |line: &str| {
        let first = operands(split_opcode(line.trim_ascii_start()).1).next()?;
        values(first).next()?[2..].parse::<u32>().ok().filter(|_| !is_jump(line))
    };
    // A constant buffer's data is indented like instructions.
    let is_data = |line: &str| line.trim_ascii_start().starts_with("0x");
    if is_data(line) || line.trim_ascii_start() == "}" {
        return is_data(last) || last.ends_with('{');
    }
    let is_in_block = last.contains(" label l") || is_instruction(last) && !is_jump(last);
    let numbers = defined(last).zip(defined(line));
    !is_data(last)
        && is_instruction(line) == is_in_block
        && numbers.is_none_or(|(last, next)| next.checked_sub(1) == Some(last))
}

fn is_jump(line: &str) -> bool {
    matches!(first_word(line.trim_ascii_start()).0, "branch" | "switch" | "ret")
}

/// What the listing adds to one node of the graph.
#[derive(Clone, Default)]
pub struct Contents<'a> {
    /// The `label` line. A later rung of a ladder has the `switch` line.
    pub label: &'a str,
    instructions: &'a [&'a str],
    pub jump: &'a str,
    condition: Option<String>,
}

/// One function's listing, matched to its graph.
pub struct Listing<'a> {
    /// By node.
    pub contents: Vec<Contents<'a>>,
    /// For a switch and one of its targets, the rungs that jump there in its stead.
    rungs: HashMap<(u32, u32), Vec<u32>>,
}

impl<'a> Listing<'a> {
    /// Fails unless the listing's jumps are exactly the graph's.
    pub fn new(lines: &'a [&'a str], nodes: &[Node]) -> Option<Self> {
        let contents = vec![Contents::default(); nodes.len()];
        let mut listing = Self { contents, rungs: HashMap::default() };
        let blocks = lines.chunk_by(|_, next| !next.starts_with("label "));
        for block in blocks.filter(|block| block[0].starts_with("label ")) {
            listing.add_block(block, nodes)?;
        }
        listing.contents.iter().all(|contents| !contents.label.is_empty()).then_some(listing)
    }

    fn add_block(&mut self, lines: &'a [&'a str], nodes: &[Node]) -> Option<()> {
        let end = lines.iter().position(|line| is_jump(line))?;
        let (label, jump) = (lines[0], lines[end]);
        let index = find(nodes, numbered(first_word(label).1, 'l')?)?;
        let mut contents = Contents { label, instructions: &lines[1..end], jump, condition: None };
        let (opcode, rest) = first_word(jump);
        let operands: Vec<_> = operands(rest).collect();
        let targets = match (opcode, &operands[..]) {
            ("ret", []) => &[],
            ("branch", [_]) | ("switch", [_, _, _]) => &operands[operands.len() / 2..][..1],
            ("branch", [condition, _, _]) => {
                contents.condition = Some(untyped(condition).into());
                &operands[1..]
            }
            ("switch", [value, default, _, cases @ ..]) => {
                return self.add_ladder(contents, index, [value, default], cases, nodes);
            }
            _ => return None,
        };
        let targets: Option<Vec<_>> = targets.iter().map(|name| numbered(name, 'l')).collect();
        self.contents[index] = contents;
        (targets? == nodes[index].targets()?).then_some(())
    }

    /// Follows the false edges, since a hull shader's rungs are not numbered from its last block.
    fn add_ladder(
        &mut self,
        mut contents: Contents<'a>,
        mut index: usize,
        [value, default]: [&str; 2],
        cases: &[&str],
        nodes: &[Node],
    ) -> Option<()> {
        let (switch, jump) = (nodes[index].number, contents.jump);
        let mut cases = cases.chunks_exact(2).peekable();
        while let Some([case, target]) = cases.next() {
            let (rung, targets) = (nodes[index].number, nodes[index].targets()?);
            let &[yes, no] = &targets[..] else { return None };
            contents.condition = Some(format!("{} == {}", untyped(value), untyped(case)));
            self.contents[index] = contents;
            contents = Contents { label: jump, jump, ..Contents::default() };
            (yes == numbered(target, 'l')?).then_some(())?;
            self.rungs.entry((switch, yes)).or_default().push(rung);
            if cases.peek().is_none() {
                self.rungs.entry((switch, no)).or_default().push(rung);
                return (no == numbered(default, 'l')?).then_some(());
            }
            index = find(nodes, no)?;
        }
        None
    }

    /// Gives the open block, which is node `index` with the label `number`, its instructions.
    pub fn fill(&self, index: usize, number: u32, builder: &mut FunctionBuilder, input: Input) {
        let contents = &self.contents[index];
        for &line in contents.instructions {
            builder.instruction(line, input.span(line));
            let (opcode, mut sources) = split_opcode(line);
            let mut is_definition = false;
            for destination in operands(sources).take(destination_count(opcode, sources)) {
                let Some(name) = values(destination).next() else { continue };
                if destination.starts_with(name) {
                    builder.defines(name);
                    sources = &line[Input(line).span(destination).end as usize..];
                    is_definition = true;
                }
            }
            values(sources).for_each(|name| builder.reads(name));
            if opcode == "phi" && is_definition {
                self.add_phi_sources(sources, number, builder);
            }
        }
        if let Some(condition) = &contents.condition {
            builder.condition(condition);
            values(condition).for_each(|name| builder.reads(name));
        }
    }

    fn add_phi_sources(&self, sources: &str, block: u32, builder: &mut FunctionBuilder) {
        let mut operands = operands(sources);
        while let Some((operand, from)) = operands.next().zip(operands.next()) {
            let Some(from) = numbered(from, 'l') else { continue };
            let rungs = self.rungs.get(&(from, block)).map(Vec::as_slice);
            for from in rungs.unwrap_or(&[from]) {
                builder.phi_source(untyped(operand), format!("l{from}"));
            }
        }
    }
}

/// vkd3d dumps nodes in order of their numbers.
fn find(nodes: &[Node], number: u32) -> Option<usize> {
    nodes.binary_search_by_key(&number, |node| node.number).ok()
}

/// The opcode, and the operands after its modifiers, as in `ld_indexable(a, b) [precise] sr1, sr2`.
pub fn split_opcode(line: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = line.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ' ' && depth == 0
    });
    let (opcode, rest) = line.split_at(end.unwrap_or(line.len()));
    let rest = rest.trim_ascii_start();
    let after_flags = rest.strip_prefix('[').and_then(|flags| flags.split_once(']'));
    (opcode.split('(').next().unwrap_or(opcode), after_flags.map_or(rest, |(_, rest)| rest))
}

/// How many of the first operands are written. One that is no value, such as `null`, counts too.
pub fn destination_count(opcode: &str, all: &str) -> usize {
    let suffixes = ["_sat", "_indexable", "_aoffimmi"];
    match suffixes.iter().fold(opcode, |opcode, suffix| opcode.trim_end_matches(suffix)) {
        // Versions differ in whether these also give a remainder or a high half.
        "idiv" | "imul" | "udiv" | "umul" => operands(all).count().saturating_sub(2),
        "sincos" | "swapc" => 2,
        "discard" | "discard_nz" | "discard_z" | "retp_nz" | "retp_z" | "texkill" => 0,
        // These give a tiled resource's status too.
        opcode if opcode.ends_with("_s") => 2,
        _ => 1,
    }
}

/// Splits at the commas outside brackets.
pub fn operands(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        c == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim_ascii).filter(|operand| !operand.is_empty())
}

/// `sr5` of `sr5 <s:bool>`.
pub fn untyped(operand: &str) -> &str {
    operand.rfind('<').map_or(operand, |start| operand[..start].trim_ascii_end())
}

/// The SSA registers in `text`.
fn values(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.strip_prefix("sr").is_some_and(is_number))
}
