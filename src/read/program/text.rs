//! The text that `--emit text` writes, lowered or not. It has one statement a line.

use super::{Assembler, Written};
use crate::ir::{BlockId, Diagnostic, Exit, Function};
use crate::program::{Condition, JumpKind, Label, LabelKind, Op, Operand, Test};
use crate::read::text::{Input, first_word, is_number, lines};
use crate::transform::{ssa, values};
use foldhash::HashMap;
use std::borrow::Cow;

const HELP: &str = "write the program as `--emit text` does, or give it as JSON";

fn code(line: &str) -> &str {
    let line = line.trim();
    if line.starts_with("//") { "" } else { line.split(" // ").next().unwrap_or(line).trim_end() }
}

fn heading(line: &str) -> Option<&str> {
    Some(code(line).strip_prefix("function ")?.strip_suffix('{')?.trim())
}

pub fn is_program(text: &str) -> bool {
    lines(text).find(|line| !code(line).is_empty()).and_then(heading).is_some()
}

pub fn split(text: &str) -> Vec<Written<'_>> {
    let headings = Vec::from_iter(
        lines(text).filter_map(|line| Some((Input(text).span(line), heading(line)?))),
    );
    let ends = headings.iter().skip(1).map(|(span, _)| span.start as usize).chain([text.len()]);
    let bodies =
        headings.iter().zip(ends).map(|(&(span, name), end)| (name, &text[span.end as usize..end]));
    bodies.map(|(name, body)| Written { name: name.into(), body, parse: read }).collect()
}

/// What a `}` closes.
enum Open {
    Function,
    Loop,
    Labelled,
    If(Arms),
    Switch { on: Operand, has_default_last: bool, arms: Arms },
    Case,
}

/// Which block has run last, around an `if` or a `switch`.
#[derive(Clone, Copy)]
struct Arms {
    at_start: BlockId,
    /// At the end of an arm that does not jump away.
    at_end: Option<BlockId>,
}

struct Reader<'a, 'b> {
    assembler: &'b mut Assembler<'a>,
    open: Vec<Open>,
    labels: HashMap<&'a str, Label>,
    /// With `--lowered`, a test names the values of this, not the variables.
    in_ssa: Option<Function>,
    /// The block that has run last, of which a test is read.
    last: BlockId,
    has_jumped: bool,
    /// The line at hand.
    line: &'a str,
}

fn read<'a>(body: &'a str, assembler: &mut Assembler<'a>) -> Result<(), Diagnostic> {
    let input = assembler.input;
    let (open, labels) = (vec![Open::Function], HashMap::default());
    let in_ssa = ssa::form(assembler.function).unwrap_or_default();
    let mut reader = Reader {
        assembler,
        open,
        labels,
        in_ssa,
        last: BlockId::ENTRY,
        has_jumped: false,
        line: body,
    };
    let mut block_indent = None;
    for whole in lines(body).filter(|line| !code(line).is_empty()) {
        let indent = whole.len() - whole.trim_start().len();
        reader.line = code(whole);
        let is_open = !reader.open.is_empty();
        if is_open && reader.block() {
            block_indent = Some(indent);
        } else if is_open && reader.statement()? {
            block_indent = block_indent.filter(|&outer| outer < indent);
        } else if block_indent.is_none_or(|outer| indent <= outer) {
            // Only a block's own instructions and copies, which stand under it, are passed over.
            return Err(input.error(
                reader.line,
                "this is no statement, and no block of the graph",
                HELP,
            ));
        }
    }
    if reader.open.is_empty() { Ok(()) } else { Err(input.cut_short(reader.line)) }
}

impl<'a> Reader<'a, '_> {
    fn push(&mut self, op: Op) {
        self.assembler.push(op, self.line);
        self.has_jumped = op.jump().is_some() || op == Op::Return;
    }

    fn arms(&self) -> Arms {
        Arms { at_start: self.last, at_end: None }
    }

    /// Goes back to the start of the innermost `if` or `switch`.
    fn end_arm(&mut self) {
        if let Some(Open::If(arms) | Open::Switch { arms, .. }) = self.open.last_mut() {
            arms.at_end = arms.at_end.or((!self.has_jumped).then_some(self.last));
            self.last = arms.at_start;
        }
    }

    /// Says whether the line names a block. One that a structurizer invents is named after an
    /// input block, as `head.latch` is, and does nothing.
    fn block(&mut self) -> bool {
        let (line, blocks) = (self.line, &self.assembler.blocks);
        if let Some(&block) = blocks.get(line).filter(|_| line != "return") {
            self.last = block;
            self.push(Op::Block(block));
            return true;
        }
        let rung =
            line.rsplit_once(".case").filter(|it| is_number(it.1)).and_then(|it| blocks.get(it.0));
        self.last = rung.copied().unwrap_or(self.last);
        let is_invented = |at: usize| {
            [".to.", ".dispatch", ".latch", ".case"].iter().any(|it| line[at..].starts_with(it))
                && blocks.contains_key(&line[..at])
        };
        line.match_indices('.').any(|(at, _)| is_invented(at))
    }

    /// Says whether the line is one.
    fn statement(&mut self) -> Result<bool, Diagnostic> {
        let line = self.line;
        let opened = line.strip_suffix('{').map(str::trim_end);
        match (first_word(opened.unwrap_or(line)), opened.is_some()) {
            (("}", ""), false) => self.close(),
            (("}", "else"), true) => {
                self.end_arm();
                self.push(Op::Else);
            }
            (("return", ""), false) => self.push(Op::Return),
            (("pass", rest), false) if rest.starts_with("on jumps") => {}
            (("loop", number), true) => {
                self.labels.insert(number, self.assembler.open_loop(line));
                self.open.push(Open::Loop);
            }
            (("block", number), true) => {
                let label = self.assembler.builder.label(LabelKind::Block);
                self.labels.insert(number, label);
                self.push(Op::Labelled(label));
                self.open.push(Open::Labelled);
            }
            (("if", rest), true) => {
                let test = self.test(rest)?;
                self.push(Op::If(test));
                self.open.push(Open::If(self.arms()));
            }
            (("if", rest), false) => {
                let Some(end) = rest.rfind(')') else { return Ok(false) };
                let Some(jump) = self.jump(rest[end + 1..].trim_start())? else { return Ok(false) };
                let test = self.test(&rest[..=end])?;
                [Op::If(test), jump, Op::End].into_iter().for_each(|op| self.push(op));
            }
            (("switch", rest), true) => {
                let on = self.operand(unwrapped(rest));
                self.push(Op::Switch(on));
                self.open.push(Open::Switch { on, has_default_last: false, arms: self.arms() });
            }
            (("case", list), true) => self.case(list)?,
            (("default", ""), true) => self.case("default")?,
            _ => {
                let store = line
                    .split_once(" = ")
                    .and_then(|(name, value)| Some((name, value.parse().ok()?)));
                let store = store.filter(|(name, _)| !name.contains([' ', '$']));
                let store =
                    store.map(|(name, value)| Op::Set(self.assembler.selector(name), value));
                let Some(op) = self.jump(line)?.or(store) else { return Ok(false) };
                self.push(op);
            }
        }
        Ok(true)
    }

    fn close(&mut self) {
        if let Some(Open::If(_)) = self.open.last() {
            self.end_arm();
        }
        match self.open.pop() {
            Some(Open::Function) | None => return,
            Some(Open::Case) => return self.end_arm(),
            Some(Open::Loop) => _ = self.assembler.loops.pop(),
            Some(Open::Labelled) => {}
            Some(Open::If(arms)) => self.last = arms.at_end.unwrap_or(arms.at_start),
            Some(Open::Switch { has_default_last, arms, .. }) => {
                self.last = arms.at_end.unwrap_or(arms.at_start);
                // A program's last case takes every value that none lists.
                if !has_default_last {
                    let none = self.assembler.builder.set([]);
                    self.push(Op::Case(none));
                }
            }
        }
        self.push(Op::End);
    }

    fn jump(&self, text: &str) -> Result<Option<Op>, Diagnostic> {
        let (keyword, number) = first_word(text);
        let kind =
            [JumpKind::Break, JumpKind::Continue].into_iter().find(|it| it.keyword() == keyword);
        let Some(kind) = kind else { return Ok(None) };
        Ok(Some(kind.to(match self.labels.get(number) {
            _ if number.is_empty() => self.assembler.innermost_loop(self.line)?,
            Some(&label) => label,
            None => return Err(self.error("nothing around this jump has its number")),
        })))
    }

    fn case(&mut self, list: &str) -> Result<(), Diagnostic> {
        let Some(Open::Switch { on, has_default_last, .. }) = self.open.last_mut() else {
            return Err(self.error("this case is in no switch"));
        };
        let (on, items) = (*on, list.split(',').map(str::trim));
        *has_default_last = items.clone().any(|item| item == "default");
        let values = match on {
            Operand::Edge(block) => items.map(|item| self.edge(block, item)).collect(),
            Operand::Selector(_) => {
                items.filter(|&it| it != "default").map(|it| it.parse().ok()).collect()
            }
        };
        let values: Vec<u32> =
            Option::ok_or_else(values, || self.error("the switch has no such case"))?;
        let set = self.assembler.builder.set(values);
        self.push(Op::Case(set));
        self.open.push(Open::Case);
        Ok(())
    }

    /// The ways to say what the last block's branch or switch looks at.
    fn tested(&self) -> impl Iterator<Item = Cow<'_, str>> {
        [self.assembler.function].into_iter().chain(&self.in_ssa).map(|function| {
            values::condition(function, self.last).unwrap_or(function.block_name(self.last).into())
        })
    }

    fn is_tested(&self, text: &str) -> bool {
        self.tested().any(|own| own == text)
    }

    fn operand(&mut self, text: &str) -> Operand {
        if self.is_tested(text) {
            Operand::Edge(self.last)
        } else {
            Operand::Selector(self.assembler.selector(text))
        }
    }

    fn edge(&self, switch: BlockId, value: &str) -> Option<u32> {
        let function = self.assembler.function;
        let (count, number) =
            (function.graph.targets(switch).len(), value.trim_start_matches("case "));
        let case = || (1..count).find(|&edge| function.case(switch, edge - 1) == number);
        if value == "default" { Some(0) } else { case().map(|edge| edge as u32) }
    }

    /// With its parentheses.
    fn test(&mut self, text: &str) -> Result<Test, Diagnostic> {
        let text = unwrapped(text);
        let test =
            self.arrow(text).or_else(|| self.branch_test(text)).or_else(|| self.value_test(text));
        test.ok_or_else(|| self.error("this tests neither a selector nor the block before it"))
    }

    /// `a → b`.
    fn arrow(&mut self, text: &str) -> Option<Test> {
        let (from, to) = text.split_once(" → ").or(text.split_once(" -> "))?;
        let [&from, &to] = [self.assembler.blocks.get(from)?, self.assembler.blocks.get(to)?];
        let targets = self.assembler.function.graph.targets(from).iter().zip(0..);
        let edges = targets.filter(|it| *it.0 == to).map(|it| it.1);
        Some(Condition::TookAny(from, self.assembler.builder.set(edges)).into())
    }

    /// The last block's condition, or its opposite.
    fn branch_test(&self, text: &str) -> Option<Test> {
        let is_branch = self.assembler.function.graph.exit(self.last) == Exit::Branch;
        let negates = |text: &str, other: &str| {
            text.strip_prefix('!').is_some_and(|it| it == other || unwrapped(it) == other)
        };
        let edge = self.tested().filter(|_| is_branch).find_map(|own| {
            [text == own, negates(text, &own) || negates(&own, text)].iter().position(|&it| it)
        })?;
        Some(Condition::Took(self.last, edge as u32).into())
    }

    /// `x == 1`, `x != 1`, `x in {1, 2}` or `x not in {1, 2}`.
    fn value_test(&mut self, text: &str) -> Option<Test> {
        let relations = [(" not in {", true), (" in {", false), (" == ", false), (" != ", true)];
        let split = |(sign, is_negated)| Some((text.rsplit_once(sign)?, is_negated));
        let ((tested, list), is_negated) = relations.into_iter().find_map(split)?;
        let tested = if self.is_tested(tested) { tested } else { unwrapped(tested) };
        let condition = match self.operand(tested) {
            Operand::Selector(selector) => Condition::Equals(selector, list.parse().ok()?),
            Operand::Edge(block) => {
                let edges = list.trim_end_matches('}').split(", ").map(|it| self.edge(block, it));
                let edges: Vec<_> = edges.collect::<Option<_>>()?;
                Condition::TookAny(block, self.assembler.builder.set(edges))
            }
        };
        Some(Test { condition, is_negated })
    }

    fn error(&self, message: &str) -> Diagnostic {
        self.assembler.input.error(self.line, message, HELP)
    }
}

fn unwrapped(text: &str) -> &str {
    text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text)
}
