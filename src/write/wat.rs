//! A function's control flow as WebAssembly text.
//!
//! It takes the program as its strategy wrote it, since WebAssembly has labelled jumps. Each block
//! is one call of the import `env.visit`, which gets the block's number and returns its edge.

use super::Printable;
use super::shader::runs;
use crate::ir::{BlockId, Function, Id, IdVec};
use crate::program::{Condition, ControlFlow, Label, Op, Operand, Program, Test};
use crate::view::listing::MAX_INDENT;
use std::collections::BTreeSet;
use std::fmt::{self, Write};

/// Values further apart than this are tested apart, as a test costs about as many bytes.
const MAX_GAP: u32 = 8;
/// The most entries of one `br_table` that V8 takes.
const MAX_TABLE: u32 = 65_520;

pub fn to_string(function: &Function, program: &Program) -> String {
    let mut writer = Writer::new(function, program);
    writer.open(format_args!("(module"));
    writer.line(format_args!(r#"(import "env" "visit" (func $visit (param i32) (result i32)))"#));
    writer.open(format_args!(r#"(func (export "main")"#));
    if writer.keeps_edge.values().contains(&true) {
        writer.line(format_args!("(local $edge i32)"));
    }
    let stored = |op: &Op| if let Op::Set(selector, _) = *op { Some(selector) } else { None };
    for selector in program.ops.iter().filter_map(stored).collect::<BTreeSet<_>>() {
        writer.line(format_args!("(local ${selector} i32)"));
    }
    for at in 0..program.ops.len() {
        if !writer.is_done[at] {
            writer.op(at);
        }
    }
    writer.close(2);
    writer.text
}

/// The label of a `block` or a `loop`.
#[derive(Clone, Copy)]
enum Target {
    After(Label),
    Top(Label),
    /// With the index of the `Case`.
    Case(usize),
    /// With the index of the switch's `End`.
    AfterSwitch(usize),
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::After(label) => write!(f, "$block{}", label.index()),
            Self::Top(label) => write!(f, "$loop{}", label.index()),
            Self::Case(at) => write!(f, "$case{at}"),
            Self::AfterSwitch(at) => write!(f, "$switch{at}"),
        }
    }
}

impl Target {
    fn of(op: Op) -> Option<Self> {
        match op {
            Op::Break(label) => Some(Self::After(label)),
            Op::Continue(label) => Some(Self::Top(label)),
            _ => None,
        }
    }
}

/// What stands between a bracket and the next.
enum Arm {
    Empty,
    Jump(Target),
    Code,
}

struct Writer<'a> {
    function: &'a Function,
    flow: ControlFlow<'a>,
    /// For each op. Control reaches a closing bracket only by falling out of what stands before it.
    is_reached: Vec<bool>,
    /// The ops that need no text, or that were written as a part of an earlier one.
    is_done: Vec<bool>,
    breaks: IdVec<Label, u32>,
    repeats: IdVec<Label, bool>,
    /// The blocks whose edge needs a local, as it is read late or more than once.
    keeps_edge: IdVec<BlockId, bool>,
    /// A block whose call is left to the test that follows it.
    pending: Option<BlockId>,
    /// The block that the next line calls.
    called: Option<BlockId>,
    /// The parentheses that each open construct has to close.
    open: Vec<u32>,
    depth: u32,
    text: String,
}

impl<'a> Writer<'a> {
    fn new(function: &'a Function, program: &'a Program) -> Self {
        let (flow, ops, labels) = (ControlFlow::new(program), &program.ops, program.labels().len());
        let mut writer = Self {
            function,
            is_reached: flow.reachable(),
            is_done: vec![false; ops.len()],
            repeats: flow.repeating_loops(),
            flow,
            breaks: IdVec::filled(0, labels),
            keeps_edge: IdVec::filled(false, function.graph.len()),
            pending: None,
            called: None,
            open: Vec::new(),
            depth: 0,
            text: String::new(),
        };
        for (at, &op) in ops.iter().enumerate() {
            match (op, op.operand()) {
                (Op::Break(label), _) => writer.breaks[label] += 1,
                (_, Some(Operand::Edge(block))) => {
                    let on_stack = usize::from(ops[at - 1].runs() == Some(block));
                    writer.keeps_edge[block] |= writer.reads(at) > on_stack;
                }
                _ => {}
            }
        }
        writer
    }

    fn op(&mut self, at: usize) {
        let ops = &self.flow.program.ops;
        match ops[at] {
            Op::Block(block) | Op::Copy { of: block, .. } => self.block(at, block),
            Op::If(test) => self.branch(at, test),
            Op::Else => {
                self.depth -= 1;
                self.open(format_args!(") (else"));
            }
            Op::Switch(operand) => self.switch(at, operand),
            Op::Case(_) => {
                if self.is_reached[at] && !matches!(ops[at - 1], Op::Switch(_)) {
                    let target = Target::AfterSwitch(self.flow.end(at));
                    self.line(format_args!("(br {target})"));
                }
                if let Arm::Code = self.arm(at) {
                    self.close(1);
                }
            }
            Op::Loop(label) | Op::Labelled(label) => self.labelled(at, label),
            Op::End => {
                if let Op::Loop(label) = ops[self.flow.partner(at)]
                    && self.is_reached[at]
                {
                    self.line(format_args!("(br {})", Target::Top(label)));
                }
                match (ops[self.flow.partner(at)], self.open.pop().expect("brackets match")) {
                    (Op::If(_), _) => {
                        self.depth -= 1;
                        self.line(format_args!("))"));
                    }
                    (_, count) => self.close(count),
                }
            }
            Op::Break(label) => self.line(format_args!("(br {})", Target::After(label))),
            Op::Continue(label) => self.line(format_args!("(br {})", Target::Top(label))),
            Op::Return if at + 1 < ops.len() => self.line(format_args!("(return)")),
            Op::Set(selector, value) => {
                self.line(format_args!("(local.set ${selector} (i32.const {value}))"));
            }
            Op::Return | Op::Invented(_) => {}
        }
    }

    fn block(&mut self, at: usize, block: BlockId) {
        let next = self.flow.program.ops.get(at + 1).and_then(|next| next.operand());
        if next == Some(Operand::Edge(block)) && self.reads(at + 1) > 0 {
            self.pending = Some(block);
        } else {
            let user = if self.keeps_edge[block] { "local.set $edge" } else { "drop" };
            let call = self.call(block);
            self.line(format_args!("({user} {call})"));
        }
    }

    /// Opens a `block` if a jump leaves the construct, and a `loop` if it repeats.
    fn labelled(&mut self, at: usize, label: Label) {
        let (ops, end) = (&self.flow.program.ops, self.flow.end(at));
        if ops[end - 1] == Op::Break(label) {
            self.is_done[end - 1] = true;
            self.breaks[label] -= 1;
        }
        let outer = self.depth;
        if self.breaks[label] > 0 {
            self.open(format_args!("(block {}", Target::After(label)));
        }
        if self.repeats[label] {
            self.open(format_args!("(loop {}", Target::Top(label)));
        }
        self.open.push(self.depth - outer);
    }

    /// An `if`, or a `br_if` and the other arm if one arm only jumps.
    fn branch(&mut self, at: usize, test: Test) {
        let (middle, end) = (self.flow.partner(at), self.flow.end(at));
        let (test, target, done) = match (self.arm(at), (middle < end).then(|| self.arm(middle))) {
            (Arm::Jump(target), _) => (test, target, at..=middle),
            (_, Some(Arm::Jump(target))) => (!test, target, middle..=end),
            _ => {
                let condition = self.condition(test);
                self.open(format_args!("(if {condition} (then"));
                return self.open.push(1);
            }
        };
        let condition = self.condition(test);
        self.line(format_args!("(br_if {target} {condition})"));
        self.is_done[done].fill(true);
        self.is_done[end] = true;
    }

    /// Opens a `block` for each case that has code, and branches to the end of one.
    fn switch(&mut self, at: usize, operand: Operand) {
        let (cases, after) = (Vec::from_iter(self.flow.cases(at)), self.flow.end(at));
        let is_left = cases.iter().any(|&case| self.is_reached[self.flow.partner(case)]);
        if is_left {
            self.open(format_args!("(block {}", Target::AfterSwitch(after)));
        }
        self.open.push(is_left.into());
        for &case in cases.iter().rev() {
            let next = self.flow.partner(case);
            if let Arm::Code = self.arm(case) {
                self.open(format_args!("(block {}", Target::Case(case)));
            } else {
                self.is_done[case + 1..next].fill(true);
                self.is_reached[next] = false;
            }
        }
        let (values, default) = (self.listed(at), self.case_target(cases[cases.len() - 1]));
        let mut tables = tables(&values).peekable();
        while let Some(table) = tables.next() {
            let value = self.read(operand);
            if let [(only, target)] = *table {
                self.line(format_args!("(br_if {target} (i32.eq {value} (i32.const {only})))"));
            } else if tables.peek().is_none() {
                return self.table(table, &value, default, &default);
            } else {
                self.open(format_args!("(block $further"));
                self.table(table, &value, default, &"$further");
                self.close(1);
            }
        }
        self.line(format_args!("(br {default})"));
    }

    /// Values in a gap of the table go to `default`, and those beyond its ends to `outside`.
    fn table(
        &mut self,
        table: &[(u32, Target)],
        value: &str,
        default: Target,
        outside: &dyn fmt::Display,
    ) {
        // A few more entries cost less than a subtraction.
        let start = if table[0].0 <= 3 { 0 } else { table[0].0 };
        let (mut labels, mut next) = (String::new(), start);
        for &(listed, target) in table {
            (next..listed).for_each(|_| labels += &format!("{default} "));
            labels += &format!("{target} ");
            next = listed + 1;
        }
        self.line(format_args!("(br_table {labels}{outside} {})", minus(value, start)));
    }

    /// The values that a switch lists before its last case, in order, with where each leads.
    fn listed(&self, switch: usize) -> Vec<(u32, Target)> {
        let (program, end) = (self.flow.program, self.flow.end(switch));
        let mut values = Vec::new();
        for case in self.flow.cases(switch).filter(|&case| self.flow.partner(case) != end) {
            if let (Op::Case(set), target) = (program.ops[case], self.case_target(case)) {
                values.extend(program.set(set).iter().map(|&value| (value, target)));
            }
        }
        values.sort_unstable_by_key(|&(value, _)| value);
        values
    }

    fn case_target(&self, case: usize) -> Target {
        match self.arm(case) {
            Arm::Empty => Target::AfterSwitch(self.flow.end(case)),
            Arm::Jump(target) => target,
            Arm::Code => Target::Case(case),
        }
    }

    fn arm(&self, bracket: usize) -> Arm {
        let ops = &self.flow.program.ops[bracket + 1..self.flow.partner(bracket)];
        let mut ops = ops.iter().filter(|op| !matches!(op, Op::Invented(_)));
        match (ops.next(), ops.next()) {
            (None, _) => Arm::Empty,
            (Some(&only), None) => Target::of(only).map_or(Arm::Code, Arm::Jump),
            _ => Arm::Code,
        }
    }

    /// How often the `if` or `switch` at an index reads its operand.
    fn reads(&self, at: usize) -> usize {
        let program = self.flow.program;
        match &program.ops[at] {
            Op::If(test) => runs(program.values(&test.condition)).count(),
            _ => tables(&self.listed(at)).count(),
        }
    }

    /// Instructions that leave a value which is not 0 if the test holds.
    fn condition(&mut self, Test { condition, is_negated }: Test) -> String {
        let (program, operand) = (self.flow.program, condition.operand());
        let is_bit = |block| self.function.graph.targets(block).len() == 2;
        match (condition, program.values(&condition), is_negated) {
            (_, [0], true) => self.read(operand),
            (_, [0], false) => format!("(i32.eqz {})", self.read(operand)),
            (Condition::Took(block, _), _, _) if is_bit(block) => self
                .condition(Test { condition: Condition::Took(block, 0), is_negated: !is_negated }),
            (_, [value], _) => {
                let relation = if is_negated { "ne" } else { "eq" };
                format!("(i32.{relation} {} (i32.const {value}))", self.read(operand))
            }
            (_, [], _) => format!("(i32.const {})", u8::from(is_negated)),
            (_, values, _) => {
                let mut terms = Vec::new();
                for run in runs(values) {
                    let (offset, count) = (minus(&self.read(operand), *run.start()), run.count());
                    let or = if terms.is_empty() { "" } else { " (i32.or)" };
                    terms.push(format!("(i32.lt_u {offset} (i32.const {count})){or}"));
                }
                terms.join(" ") + if is_negated { " (i32.eqz)" } else { "" }
            }
        }
    }

    fn read(&mut self, operand: Operand) -> String {
        match (operand, self.pending.take()) {
            (Operand::Selector(selector), _) => format!("(local.get ${selector})"),
            (_, None) => "(local.get $edge)".into(),
            (_, Some(block)) if self.keeps_edge[block] => {
                format!("(local.tee $edge {})", self.call(block))
            }
            (_, Some(block)) => self.call(block),
        }
    }

    fn call(&mut self, block: BlockId) -> String {
        self.called = Some(block);
        format!("(call $visit (i32.const {}))", block.number())
    }

    fn open(&mut self, heading: fmt::Arguments) {
        self.line(heading);
        self.depth += 1;
    }

    fn close(&mut self, count: u32) {
        for _ in 0..count {
            self.depth -= 1;
            self.line(format_args!(")"));
        }
    }

    fn line(&mut self, line: fmt::Arguments) {
        let indent = 2 * self.depth.min(MAX_INDENT) as usize;
        let written = match self.called.take().map(|block| self.function.block_name(block)) {
            Some(name) => writeln!(self.text, "{:indent$}{line}  ;; {}", "", Printable(name)),
            None => writeln!(self.text, "{:indent$}{line}", ""),
        };
        written.expect("a string takes all");
    }
}

/// Parts a switch's values into those that share a table.
fn tables(values: &[(u32, Target)]) -> impl Iterator<Item = &[(u32, Target)]> {
    let dense = values.chunk_by(|(value, _), (next, _)| next - value <= MAX_GAP);
    dense.flat_map(|run| run.chunks((MAX_TABLE / MAX_GAP) as usize))
}

fn minus(value: &str, number: u32) -> String {
    if number == 0 { value.into() } else { format!("(i32.sub {value} (i32.const {number}))") }
}
