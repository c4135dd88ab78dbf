//! A function's lowered control flow as a WGSL compute shader.

use super::shader::{LANES, Shader, runs};
use super::text::MAX_INDENT;
use crate::ir::{Diagnostic, Function};
use crate::structure::{Condition, Op, Program, Test};
use std::fmt::{self, Write};
use std::iter::successors;
use std::ops::RangeInclusive;

/// The most braces around a statement, the function's own included.
pub const MAX_DEPTH: u32 = 127;

/// The most terms of one expression. Compilers recurse on a chain of `||`.
const TERMS: usize = 8;

pub fn to_string(function: &Function, program: &Program) -> Result<String, Diagnostic> {
    let shader = Shader::new(&function.graph, program);
    check_exits(function, &shader)?;
    shader.check_depth("WGSL", MAX_DEPTH, 1)?;
    let mut writer = Writer { text: include_str!("prelude.wgsl").into(), depth: 0 };
    writer.line(format_args!("\nconst LANES = {LANES}u;\n\n@compute @workgroup_size(LANES)"));
    writer.open(format_args!("fn main(@builtin(local_invocation_index) index: u32)"));
    writer.line(format_args!("lane = index;"));
    writer.line(format_args!("atomicStore(&slots[lane], lane);"));
    writer.line(format_args!("var edge = 0u;"));
    for selector in shader.selectors() {
        writer.line(format_args!("var {selector} = 0u;"));
    }
    (0..program.ops.len()).for_each(|at| writer.op(&shader, at));
    writer.close();
    Ok(writer.text)
}

fn check_exits(function: &Function, shader: &Shader) -> Result<(), Diagnostic> {
    let trapped = shader.program.ops.iter().find_map(|op| match *op {
        Op::Block(block) if shader.is_trapped(block) => Some(block),
        _ => None,
    });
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
}

impl Writer {
    fn op(&mut self, shader: &Shader, at: usize) {
        match shader.program.ops[at] {
            Op::Block(block) => {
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
            Op::Loop(_) => self.open(format_args!("loop")),
            Op::EndIf | Op::EndLoop => self.close(),
            Op::Break => self.line(format_args!("break;")),
            Op::Continue => self.line(format_args!("continue;")),
            Op::Return => self.line(format_args!("return;")),
            Op::Set { selector, value } => self.line(format_args!("{selector} = {value}u;")),
        }
    }

    /// The test's expression. A long one is worked out in statements before it.
    fn test(&mut self, program: &Program, test: Test, at: usize) -> String {
        let relation = if test.is_negated { "!=" } else { "==" };
        let edges = match test.condition {
            Condition::Equals { selector, value } => {
                return format!("{selector} {relation} {value}u");
            }
            Condition::Took { edge, .. } => return format!("edge {relation} {edge}u"),
            Condition::TookAny { edges, .. } => &program.edge_sets[edges],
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
