//! Forms blocks from a function's labels and instructions.

use crate::ir::{
    Declarations, Diagnostic, Exit, Function, FunctionBuilder, InstructionSet, Label, Span,
    Undefined,
};
use foldhash::HashSet;
use std::borrow::Cow;

pub enum Item<'a> {
    /// Without its dot.
    Label(Cow<'a, str>),
    /// As text, without its `;`.
    Instruction(Cow<'a, str>),
}

/// `span` is the place of the function's name. Each parameter is a name and a type.
pub fn function<'a>(
    name: &str,
    span: Span,
    parameters: &[(Cow<str>, Cow<str>)],
    items: &'a [(Item<'a>, Span)],
) -> Result<Function, Diagnostic> {
    let labels = items.iter().filter_map(|(item, _)| match item {
        Item::Label(label) => Some(&**label),
        Item::Instruction(_) => None,
    });
    let mut blocks = Blocks {
        builder: FunctionBuilder::new(name),
        taken: labels.collect(),
        count: 0,
        state: State::Closed,
    };
    blocks.builder.allow_reassignment();
    parameters.iter().for_each(|(name, _)| blocks.builder.parameter(name));
    let mut last = span;
    for &(ref item, span) in items {
        match item {
            Item::Label(label) => blocks.begin(Some(label), span, last)?,
            Item::Instruction(text) => {
                if !matches!(blocks.state, State::Open) {
                    blocks.begin(None, span, last)?;
                }
                blocks.instruction(text, span)?;
            }
        }
        last = span;
    }
    if items.is_empty() || matches!(blocks.state, State::Guarded(_)) {
        blocks.begin(None, last, last)?;
    }
    if matches!(blocks.state, State::Open) {
        blocks.builder.end(Exit::Return, &[], last);
    }
    let mut function = blocks.builder.finish(Undefined::Refused)?;
    let typed = parameters
        .iter()
        .map(|(name, kind)| format!("{name}:{}\n", String::from_iter(kind.split_whitespace())));
    function.declarations = Some(Declarations::new(InstructionSet::Bril, typed.collect()).into());
    Ok(function)
}

pub fn parameter_type<'a>(function: &'a Function, name: &str) -> &'a str {
    fn index(text: &str) -> Vec<(String, &str)> {
        text.lines()
            .filter_map(|line| line.split_once(':'))
            .map(|(name, kind)| (name.into(), kind))
            .collect()
    }
    function.declarations.as_ref().and_then(|it| it.get(name, index)).unwrap_or_default()
}

#[derive(Clone, Copy)]
enum State {
    Closed,
    Open,
    /// After a `guard`, which goes on to the next block, or else to this label.
    Guarded(Label),
}

struct Blocks<'a> {
    builder: FunctionBuilder<'a>,
    taken: HashSet<&'a str>,
    /// Blocks with no label are `b1`, `b2` and so on, as in Bril's own tools.
    count: usize,
    state: State,
}

impl<'a> Blocks<'a> {
    fn begin(&mut self, name: Option<&'a str>, span: Span, last: Span) -> Result<(), Diagnostic> {
        let name = name.map_or_else(|| self.fresh_name().into(), Cow::from);
        let label = self.builder.label(name, span);
        match std::mem::replace(&mut self.state, State::Open) {
            State::Closed => {}
            State::Open => self.builder.end(Exit::Jump, &[label], last),
            State::Guarded(failed) => self.builder.end(Exit::Branch, &[label, failed], last),
        }
        self.builder.begin(label, span).map(drop)
    }

    fn fresh_name(&mut self) -> String {
        loop {
            self.count += 1;
            let name = format!("b{}", self.count);
            if !self.taken.contains(name.as_str()) {
                return name;
            }
        }
    }

    fn instruction(&mut self, text: &'a str, span: Span) -> Result<(), Diagnostic> {
        let (result, operation) = split_result(text);
        let mut words = operation.split_ascii_whitespace();
        let opcode = words.next().unwrap_or_default();
        let labels = words.clone().filter_map(|word| word.strip_prefix('.'));
        let mut arguments = words.filter(|word| !word.starts_with(['.', '@']));
        if matches!(opcode, "jmp" | "br" | "guard") {
            let labels: Vec<_> = labels.map(|label| self.builder.label(label, span)).collect();
            return self.jump(opcode, &Vec::from_iter(arguments), &labels, span);
        }
        if text != "ret" {
            self.builder.instruction(text, span);
            result.iter().for_each(|result| self.builder.defines(result));
        }
        match opcode {
            "const" => {}
            "phi" if result.is_some() => {
                for (argument, from) in arguments.zip(labels) {
                    self.builder.reads(argument);
                    self.builder.phi_source(argument, from);
                }
            }
            // `set` first names the shadow variable that a `get` reads.
            _ => arguments
                .by_ref()
                .skip(usize::from(opcode == "set"))
                .for_each(|name| self.builder.reads(name)),
        }
        if opcode == "ret" {
            self.builder.end(Exit::Return, &[], span);
            self.state = State::Closed;
        }
        Ok(())
    }

    fn jump(
        &mut self,
        opcode: &str,
        arguments: &[&str],
        labels: &[Label],
        span: Span,
    ) -> Result<(), Diagnostic> {
        if let [condition] = arguments {
            self.builder.condition(condition);
            self.builder.reads(condition);
        }
        self.state = match (opcode, arguments, labels) {
            ("guard", [_], &[failed]) => State::Guarded(failed),
            ("jmp", [], [_]) | ("br", [_], [_, _]) => {
                self.builder.end(Exit::with_targets(labels.len()), labels, span);
                State::Closed
            }
            _ => {
                let help =
                    "write `jmp .next;`, `br condition .yes .no;` or `guard condition .failed;`";
                return Err(Diagnostic::new(
                    format!("this `{opcode}` has the wrong operands"),
                    help,
                )
                .at(span));
            }
        };
        Ok(())
    }
}

/// `x` and ` add a b` of `x: int = add a b`.
pub fn split_result(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=') {
        Some((result, operation)) => (result.split(':').next().map(str::trim), operation),
        None => (None, text),
    }
}
