//! A function's lowered control flow as a WGSL compute shader.

use super::shader::{LANES, Shader, runs};
use crate::ir::{Diagnostic, Function};
use crate::program::{Condition, ControlFlow, DepthLimit, Op, Operand, Program, Test};
use crate::view::listing::MAX_INDENT;
use std::fmt::{self, Write};
use std::iter::successors;
use std::ops::RangeInclusive;

/// The most values of one `switch`, by the specification's limits.
const MAX_CASE_VALUES: usize = 1023;

/// The most terms of one expression. Compilers recurse on a chain of `||`.
const TERMS: usize = 8;

pub fn to_string(function: &Function, program: &Program) -> Result<String, Diagnostic> {
    let program = &*program.with_switches_up_to(MAX_CASE_VALUES);
    let (shader, flow) = (Shader::new(&function.graph, program), ControlFlow::new(program));
    check_exits(function, &shader)?;
    shader.check_depth(DepthLimit::WGSL)?;
    let mut writer =
        Writer { text: include_str!("prelude.wgsl").into(), depth: 0, switches: Vec::new() };
    writer.line(format_args!("\nconst LANES = {LANES}u;\n\n@compute @workgroup_size(LANES)"));
    writer.open(format_args!("fn main(@builtin(local_invocation_index) index: u32)"));
    writer.line(format_args!("lane = index;"));
    writer.line(format_args!("atomicStore(&slots[lane], lane);"));
    writer.line(format_args!("var edge = 0u;"));
    if program.ops.iter().any(|op| matches!(op, Op::Switch(_))) {
        writer.line(format_args!("var is_leaving = false;"));
    }
    for selector in shader.selectors() {
        writer.line(format_args!("var {selector} = 0u;"));
    }
    (0..program.ops.len()).for_each(|at| writer.op(&shader, &flow, at));
    writer.close();
    Ok(writer.text)
}

fn check_exits(function: &Function, shader: &Shader) -> Result<(), Diagnostic> {
    let trapped = shader
        .program
        .ops
        .iter()
        .find_map(|op| op.runs().filter(|&block| shader.is_trapped(block)));
    // A walk as long as the graph has left the blocks that only lead to the loop.
    let mut walk = successors(trapped, |&block| function.graph.targets(block).last().copied());
    let Some(block) = walk.nth(function.graph.len()) else { return Ok(()) };
    let message = format!(
        "WGSL cannot express a loop with no exit, and no path leads from `{}` to a return",
        function.block_name(block)
    );
    let problem = Diagnostic::new(message, "give the loop an exit, or write SPIR-V");
    Err(problem.at(function.blocks[block].span))
}

struct Writer {
    text: String,
    depth: u32,
    /// The open ones, each with the loop that a `break` inside it leaves, if one does. Both are indices.
    switches: Vec<(usize, Option<usize>)>,
}

impl Writer {
    fn op(&mut self, shader: &Shader, flow: &ControlFlow, at: usize) {
        let ops = &shader.program.ops;
        match ops[at] {
            Op::Block(block) | Op::Copy { of: block, .. } => {
                let [number, edges, way_out] = shader.arguments(block);
                self.line(format_args!("edge = visit({number}u, {edges}u, {way_out}u);"));
            }
            Op::If(test) => {
                let test = self.test(shader.program, test, at);
                self.open(format_args!("if {test}"));
            }
            Op::Else => {
                self.depth -= 1;
                self.open(format_args!("}} else"));
            }
            Op::Switch(operand) => {
                let variable = match operand {
                    Operand::Edge(_) => "edge".into(),
                    Operand::Selector(selector) => selector.to_string(),
                };
                self.open(format_args!("switch {variable}"));
                self.switches.push((at, None));
            }
            Op::Case(set) => {
                if !matches!(ops[at - 1], Op::Switch(_)) {
                    self.close();
                }
                let values: Vec<_> =
                    shader.program.set(set).iter().map(|it| format!("{it}u")).collect();
                match ops[flow.partner(at)] {
                    Op::End => self.open(format_args!("default")),
                    _ => self.open(format_args!("case {}", values.join(", "))),
                }
            }
            Op::End if matches!(ops[flow.partner(at)], Op::Switch(_)) => self.end_switch(),
            Op::Loop(_) => self.open(format_args!("loop")),
            Op::End => self.close(),
            Op::Break(_) => {
                if self.passes_switch(flow.partner(at)) {
                    self.line(format_args!("is_leaving = true;"));
                }
                self.line(format_args!("break;"));
            }
            Op::Continue(_) => self.line(format_args!("continue;")),
            Op::Return => self.line(format_args!("return;")),
            Op::Set(selector, value) => self.line(format_args!("{selector} = {value}u;")),
            Op::Invented(_) | Op::Labelled(_) => unreachable!("the program is lowered"),
        }
    }

    /// Whether a `break` of the loop at an index stands in a switch, which is all that WGSL would leave.
    fn passes_switch(&mut self, target: usize) -> bool {
        let inner = self.switches.last_mut().filter(|(switch, _)| *switch > target);
        inner.map(|(_, left)| *left = Some(target)).is_some()
    }

    fn end_switch(&mut self) {
        self.close();
        self.close();
        let Some((_, Some(target))) = self.switches.pop() else { return };
        let reset = if self.passes_switch(target) { "" } else { "is_leaving = false; " };
        self.line(format_args!("if is_leaving {{ {reset}break; }}"));
    }

    /// The test's expression. A long one is worked out in statements before it.
    fn test(&mut self, program: &Program, test: Test, at: usize) -> String {
        let relation = if test.is_negated { "!=" } else { "==" };
        let edges = match test.condition {
            Condition::Equals(selector, value) => {
                return format!("{selector} {relation} {value}u");
            }
            Condition::Took(_, edge) => return format!("edge {relation} {edge}u"),
            Condition::TookAny(_, edges) => program.set(edges),
        };
        let terms: Vec<_> = runs(edges).map(term).collect();
        let mut any = terms.join(" || ");
        if terms.is_empty() || terms.len() > TERMS {
            any = format!("took{at}");
            self.line(format_args!("var {any} = false;"));
            for some in terms.chunks(TERMS) {
                self.line(format_args!("{any} |= {};", some.join(" || ")));
            }
        }
        if test.is_negated { format!("!({any})") } else { any }
    }

    fn open(&mut self, heading: fmt::Arguments) {
        self.line(format_args!("{heading} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line(format_args!("}}"));
    }

    fn line(&mut self, line: fmt::Arguments) {
        let indent = 2 * self.depth.min(MAX_INDENT) as usize;
        writeln!(self.text, "{:indent$}{line}", "").expect("a string takes all");
    }
}

fn term(run: RangeInclusive<u32>) -> String {
    match run.into_inner() {
        (first, last) if first == last => format!("edge == {first}u"),
        (first, last) => format!("(edge >= {first}u && edge <= {last}u)"),
    }
}
