//! Puts two Bril programs into the checker's form.

use super::blocks::parameter_type;
use crate::ir::{Diagnostic, Exit, Function};
use crate::read::pair::{Functions, Refusal};
use crate::read::text::quote;
use crate::verify::pair::form::{
    Action, Interner, Jump, Key, Operand, Pair, Routine, Side, Work, WorkKind,
};
use crate::verify::pair::{Relation, Writer};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// What each function is called on both sides.
type Identities<'a> = HashMap<&'a str, String>;

pub fn pair(functions: [Functions; 2]) -> Result<Pair, Refusal> {
    let mut pair = Pair::default();
    for (side, other) in [(Side::Before, Side::After), (Side::After, Side::Before)] {
        let identities = identities(&functions[side], &functions[other]);
        for function in &functions[side] {
            let identity = &identities[&*function.name];
            let types =
                function.parameters.iter().map(|&it| parameter_type(function, function.text(it)));
            pair.declare(
                side,
                &format!("the parameters of `{identity}`"),
                &Vec::from_iter(types).join(", "),
            );
            let routine = routine(function, &identities, &mut pair.keys);
            pair.export(side, identity, routine.map_err(|problem| Refusal { side, problem })?);
        }
    }
    Ok(pair)
}

/// Functions with no namesake on the other side are taken to be renamed, and in the same order.
fn identities<'a>(own: &'a Functions, other: &Functions) -> Identities<'a> {
    let (shared, mut ranks) = (HashSet::from_iter(other.iter().map(|it| &*it.name)), 1..);
    let identity = |function: &'a Rc<Function>| match &*function.name {
        name if shared.contains(name) => (name, format!("@{name}")),
        name => (name, format!("renamed function {}", ranks.next().unwrap_or(0))),
    };
    own.iter().map(identity).collect()
}

struct Line<'a> {
    result: Option<&'a str>,
    kind: String,
    opcode: &'a str,
    words: Vec<&'a str>,
}

impl<'a> Line<'a> {
    fn new(text: &'a str) -> Self {
        let (head, operation) = text.split_once('=').unwrap_or(("", text));
        let (result, kind) = head.split_once(':').unwrap_or((head, ""));
        let mut words = operation.split_ascii_whitespace();
        let (result, opcode) =
            (Some(result.trim()).filter(|it| !it.is_empty()), words.next().unwrap_or_default());
        Self { result, kind: kind.split_whitespace().collect(), opcode, words: words.collect() }
    }

    fn constant(&self, keys: &mut Interner<Key>) -> Operand {
        let text = self.words.join(" ");
        match (&*self.kind, &*text, text.parse::<i64>(), text.parse::<f64>()) {
            (_, "true" | "false", ..) => Operand::Number((text == "true").into()),
            ("int" | "", _, Ok(number), _) => Operand::Number(number as u64),
            (.., Ok(number)) => Operand::Constant(keys.id(&format!("{} {number:?}", self.kind))),
            // JSON has a character in double quotes.
            _ => Operand::Constant(keys.id(text.get(1..text.len().max(2) - 1).unwrap_or(&text))),
        }
    }
}

fn routine(
    function: &Rc<Function>,
    identities: &Identities,
    keys: &mut Interner<Key>,
) -> Result<Routine, Diagnostic> {
    let instructions = function.instructions.items();
    let lines = Vec::from_iter(instructions.iter().map(|it| Line::new(function.text(it.text))));
    let mut reader = Reader::new(function, &lines, identities, Writer::new(function, keys));
    for block in function.graph.blocks() {
        reader.writer.begin(block);
        let range = function.instructions.range(block);
        for index in range.clone() {
            reader.writer.span = instructions[index].span;
            reader.instruction(&lines[index])?;
        }
        let writer = &mut reader.writer;
        writer.span = function.blocks[block].span;
        let jump = match (function.graph.exit(block), function.blocks[block].condition) {
            (Exit::Return, _) => Jump::End,
            (Exit::Branch, Some(condition)) => Jump::branch(writer.read(function.text(condition))),
            _ => Jump::Always,
        };
        if matches!(jump, Jump::End) && lines[range].last().is_none_or(|line| line.opcode != "ret")
        {
            let work = writer.work(None, "ret", Vec::new());
            writer.push(Action::Work(work));
        }
        writer.end(jump);
    }
    let mut routine = reader.writer.routine;
    undefine_missing_sources(&mut routine);
    Ok(routine)
}

/// A phi with no value for the edge taken leaves its variable undefined.
fn undefine_missing_sources(routine: &mut Routine) {
    let predecessors = routine.function.graph.predecessors();
    for block in routine.blocks.ids() {
        for phi in &mut routine.blocks[block].phis {
            let listed = HashSet::from_iter(phi.sources.iter().map(|source| source.0));
            let missing = predecessors[block].iter().filter(|from| !listed.contains(from));
            phi.sources.extend(missing.map(|&from| (from, Operand::Undefined)));
        }
    }
}

struct Reader<'a> {
    writer: Writer<'a>,
    identities: &'a Identities<'a>,
    /// The types that each variable is given.
    types: HashMap<&'a str, BTreeSet<&'a str>>,
    /// The variables whose every assignment is one constant integer.
    numbers: HashMap<&'a str, Option<u64>>,
    /// In SSA form, an undefined value may be copied. Elsewhere that stops the program.
    is_ssa: bool,
}

impl<'a> Reader<'a> {
    fn new(
        function: &'a Function,
        lines: &'a [Line],
        identities: &'a Identities,
        writer: Writer<'a>,
    ) -> Self {
        let (mut types, mut numbers) = (HashMap::<_, BTreeSet<_>>::default(), HashMap::default());
        for name in function.parameters.iter().map(|&it| function.text(it)) {
            types.entry(name).or_default().insert(parameter_type(function, name));
            numbers.insert(name, None);
        }
        for (result, line) in lines.iter().filter_map(|line| Some((line.result?, line))) {
            types.entry(result).or_default().insert(&line.kind);
            let number = match (line.opcode == "const").then(|| line.constant(writer.keys)) {
                Some(Operand::Number(number)) => Some(number),
                _ => None,
            };
            let known = numbers.entry(result).or_insert(number);
            *known = known.filter(|_| *known == number);
        }
        let is_ssa = lines.iter().any(|line| matches!(line.opcode, "phi" | "undef" | "get"));
        Self { writer, identities, types, numbers, is_ssa }
    }

    fn instruction(&mut self, line: &Line) -> Result<(), Diagnostic> {
        let result = line.result.map(|name| self.writer.register(name));
        let shadow = |name: &str| format!("the shadow of {name}");
        let relation =
            Relation::named(line.opcode).or(Relation::named(&format!("s{}", line.opcode)));
        let action = match (line.opcode, result, &line.words[..], relation) {
            ("nop", ..) => return Ok(()),
            ("phi", Some(result), words, _) => {
                let (labels, values): (Vec<&str>, _) =
                    words.iter().partition(|it| it.starts_with('.'));
                let sources = labels
                    .iter()
                    .zip(values)
                    .map(|(label, value)| (&label[1..], self.writer.read(value)));
                let sources = Vec::from_iter(sources);
                return self.writer.phi(result, &sources);
            }
            (_, Some(result), &[left, right], Some(relation)) => {
                let values = [left, right].map(|name| self.compared(name));
                self.writer.compare(result, relation, 64, values);
                return Ok(());
            }
            ("const", Some(result), ..) => Action::Copy(result, line.constant(self.writer.keys)),
            ("undef", Some(result), ..) => Action::Copy(result, Operand::Undefined),
            ("id", Some(result), [value], _) if self.is_ssa => {
                Action::Copy(result, self.writer.read(value))
            }
            ("id", Some(result), [value], _) => Action::Copy(result, self.required(value)),
            ("not", Some(result), [value], _) => Action::not(result, self.required(value)),
            ("set", _, [name, value], _) => {
                Action::Copy(self.writer.register(&shadow(name)), self.writer.read(value))
            }
            ("get", Some(result), ..) => {
                Action::Copy(result, self.writer.read(&shadow(line.result.unwrap_or_default())))
            }
            _ => Action::Work(Work { result, ..self.work(line) }),
        };
        self.writer.push(action);
        Ok(())
    }

    fn required(&mut self, name: &str) -> Operand {
        let value = self.writer.read(name);
        self.writer.push(Action::Require(value));
        value
    }

    /// Bril's constants stand in variables.
    fn compared(&mut self, name: &str) -> Operand {
        let value = self.required(name);
        self.numbers.get(name).copied().flatten().map_or(value, Operand::Number)
    }

    fn work(&mut self, line: &Line) -> Work {
        let (mut operation, mut values) = (format!("{} {}", line.opcode, line.kind), Vec::new());
        if line.opcode == "speculate" {
            self.writer.doubt("speculation is not supported".into());
        }
        for &word in &line.words {
            match word.strip_prefix('@').map(|name| self.identities.get(name)) {
                Some(Some(identity)) => operation.extend([" ", identity]),
                Some(None) => {
                    self.writer.doubt(format!("{} is defined in another file", quote(word)))
                }
                None => {
                    // `true` and 1 are one number, so the operation must tell them apart.
                    let types = self.types.get(word).filter(|types| types.contains("bool"));
                    if line.opcode == "print" && types.is_some_and(|types| types.contains("int")) {
                        self.writer.doubt(format!("{} has more than one type", quote(word)));
                    }
                    operation +=
                        if line.opcode == "print" && types.is_some() { " bool" } else { " _" };
                    // AFTER may use these two for its flags, so their operands may meet no others.
                    let is_logical = matches!(line.opcode, "and" | "or");
                    values.push(if is_logical {
                        self.required(word)
                    } else {
                        self.writer.read(word)
                    });
                }
            }
        }
        let kind = match line.opcode {
            "and" => WorkKind::And,
            "or" => WorkKind::Or,
            _ => WorkKind::Plain,
        };
        Work { kind, ..self.writer.work(None, operation.trim_end(), values) }
    }
}
