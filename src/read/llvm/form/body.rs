//! Sorts one function's instructions into bookkeeping and work.

use super::outline::{Outline, is_abridged};
use super::tokens::{integer, integer_bits, scalar_bits, split_type, tokens};
use crate::ir::{Diagnostic, Exit, Function};
use crate::read::llvm::body::{phi_source, split_result, without_metadata};
use crate::read::llvm::syntax::{items, locals, name, operands, plain};
use crate::read::text::{first_word, quote};
use crate::verify::pair::form::{
    Action, Interner, Jump, Key, Operand, Register, Routine, Work, WorkKind,
};
use crate::verify::pair::{Relation, Writer};
use foldhash::{HashMap, HashSet};
use std::rc::Rc;

/// Each of these predicates is the opposite of the one after it.
const OPPOSITES: [(&str, &str); 12] = [
    ("fcmp ueq", "one"),
    ("fcmp une", "oeq"),
    ("fcmp ugt", "ole"),
    ("fcmp uge", "olt"),
    ("fcmp ult", "oge"),
    ("fcmp ule", "ogt"),
    ("fcmp uno", "ord"),
    ("icmp ne", "eq"),
    ("icmp uge", "ult"),
    ("icmp ule", "ugt"),
    ("icmp sge", "slt"),
    ("icmp sle", "sgt"),
];

/// Their second operand has no type written before it.
const BINARY: [&str; 14] = [
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
    "icmp",
];

/// Metadata that says nothing of what an instruction does.
const REMARKS: [&str; 5] = ["!dbg", "!DIAssignID", "!prof", "!annotation", "!llvm.access.group"];

#[derive(Clone, Copy)]
struct Line<'a> {
    /// With its `%`, or empty.
    result: &'a str,
    opcode: &'a str,
    /// What follows the opcode, up to the metadata.
    rest: &'a str,
    metadata: &'a str,
}

impl<'a> Line<'a> {
    fn new(code: &'a str) -> Self {
        let (head, metadata) = code.split_at(without_metadata(code).len());
        let (result, operation) = split_result(head);
        let (opcode, rest) = operation.split_at(name(operation).len());
        Self { result, opcode, rest: rest.trim_ascii_start(), metadata }
    }

    /// The type and the pointer of a plain load or store, and what is stored.
    fn access(self) -> Option<(&'a str, &'a str, &'a str)> {
        let mut parts =
            matches!(self.opcode, "load" | "store").then(|| items(self.rest).map(split_type))?;
        let ((kind, stored), (_, pointer)) = (parts.next()?, parts.next()?);
        Some((kind, pointer, stored))
    }
}

/// The type and the operands of `i32 %a, 1`.
fn two_operands(text: &str) -> Option<(&str, [&str; 2])> {
    let mut parts = items(text);
    let (kind, left) = split_type(parts.next()?);
    Some((kind, [left, parts.next()?]))
}

pub fn routine(
    function: &Rc<Function>,
    outline: &Outline,
    keys: &mut Interner<Key>,
) -> Result<Routine, Diagnostic> {
    let instructions = function.instructions.items();
    let lines =
        Vec::from_iter(instructions.iter().map(|it| Line::new(&outline.text[it.span.range()])));
    let mut reader = Reader::new(function, outline, &lines, Writer::new(function, keys))?;
    for block in function.graph.blocks() {
        reader.writer.begin(block);
        let range = function.instructions.range(block);
        let mut indices = range.clone();
        while let Some(index) = indices.next() {
            reader.writer.span = instructions[index].span;
            if index + 1 < range.end && reader.range_test(lines[index], lines[index + 1]).is_some()
            {
                indices.next();
            } else {
                reader.instruction(lines[index])?;
            }
        }
        reader.jump(function, lines[range].last().map_or("", |line| line.opcode));
    }
    reader.writer.routine.check_ssa(true)?;
    Ok(reader.writer.routine)
}

struct Reader<'a> {
    outline: &'a Outline<'a>,
    writer: Writer<'a>,
    /// How often each value is read.
    uses: HashMap<&'a str, usize>,
    /// The `alloca`s that are only loaded and stored, and whole.
    variables: HashSet<&'a str>,
    hints: HashMap<String, Key>,
}

impl<'a> Reader<'a> {
    fn new(
        function: &'a Function,
        outline: &'a Outline,
        lines: &[Line<'a>],
        writer: Writer<'a>,
    ) -> Result<Self, Diagnostic> {
        let mut uses =
            HashMap::from_iter(function.parameters.iter().map(|&it| (function.text(it), 0)));
        for (line, instruction) in lines.iter().zip(function.instructions.items()) {
            if !line.result.is_empty() && uses.insert(line.result, 0).is_some() {
                let message = format!("{} is defined twice", quote(line.result));
                return Err(Diagnostic::new(message, "rename one of the two").at(instruction.span));
            }
        }
        let conditions =
            function.blocks.values().iter().filter_map(|it| Some(function.text(it.condition?)));
        for local in
            lines.iter().flat_map(|line| locals(line.rest).map(|it| it.1)).chain(conditions)
        {
            uses.entry(local).and_modify(|count| *count += 1);
        }
        let mut accesses = HashMap::<_, usize>::default();
        for (kind, pointer, _) in lines.iter().filter_map(|line| line.access()) {
            *accesses.entry((kind, pointer)).or_default() += 1;
        }
        let variables = lines.iter().filter(|line| line.opcode == "alloca").filter(|line| {
            let kind = items(line.rest).next().unwrap_or_default();
            uses.get(line.result) == Some(accesses.get(&(kind, line.result)).unwrap_or(&0))
        });
        let variables = variables.map(|line| line.result).collect();
        Ok(Self { outline, writer, uses, variables, hints: HashMap::default() })
    }

    fn instruction(&mut self, line: Line<'a>) -> Result<(), Diagnostic> {
        if is_abridged(line.rest) || line.rest.contains("blockaddress(") {
            self.writer.doubt(format!("{} cannot be compared", quote(line.rest)));
        }
        let result = (!line.result.is_empty()).then(|| self.writer.register(line.result));
        match (line.opcode, result) {
            ("phi", Some(result)) => {
                let (kind, sources) =
                    (split_type(line.rest).0, items(line.rest).filter_map(phi_source));
                let sources = Vec::from_iter(
                    sources.map(|(value, from)| (plain(from), self.operand(kind, value))),
                );
                self.writer.phi(result, &sources)?;
            }
            ("unreachable", _) => {}
            // Its value is read whole, as it is in the phi that merging the returns gives it to.
            ("ret", _) => {
                let (kind, value) = split_type(line.rest);
                let value = self.operand(kind, value);
                let work = self.writer.work(None, "ret", vec![value]);
                self.writer.push(Action::Work(work));
            }
            _ if self.bookkeeping(line, result).is_some() => {}
            _ => self.work(line, result),
        }
        Ok(())
    }

    /// Gives nothing, and writes nothing, for any other instruction.
    fn bookkeeping(&mut self, line: Line<'a>, result: Option<Register>) -> Option<()> {
        let action = match line.opcode {
            "alloca" if self.variables.contains(line.result) => {
                Action::Copy(result?, Operand::Undefined)
            }
            "load" | "store" => {
                let (kind, pointer, stored) =
                    line.access().filter(|it| self.variables.contains(it.1))?;
                let variable = self.writer.register(pointer);
                match line.opcode {
                    "load" => Action::Copy(result?, Operand::Register(variable)),
                    _ => Action::Copy(variable, self.operand(kind, stored)),
                }
            }
            "xor" => match two_operands(line.rest)? {
                ("i1", [of, "true"] | ["true", of]) => Action::not(result?, self.operand("i1", of)),
                _ => return None,
            },
            "icmp" => {
                let (predicate, rest) = first_word(line.rest);
                let (relation, (kind, values)) = (Relation::named(predicate)?, two_operands(rest)?);
                let (bits, values) = (scalar_bits(kind)?, values.map(|it| self.operand(kind, it)));
                self.writer.compare(result?, relation, bits, values);
                return Some(());
            }
            _ => return None,
        };
        self.writer.push(action);
        Some(())
    }

    /// Reads `x + a <= b` as one comparison. That is how a lowered switch tests a run of cases.
    fn range_test(&mut self, sum: Line<'a>, test: Line<'a>) -> Option<()> {
        let (predicate, rest) = first_word(test.rest);
        if (sum.opcode, test.opcode) != ("add", "icmp") || !predicate.starts_with('u') {
            return None;
        }
        let ((kind, [of, offset]), (_, [tested, bound])) =
            (two_operands(sum.rest)?, two_operands(rest)?);
        let bits = integer_bits(kind)
            .filter(|_| tested == sum.result && self.uses.get(tested) == Some(&1))?;
        let Relation { comparison, is_negated } = Relation::named(predicate)?;
        let sums = comparison.solutions(integer(bound, bits)?, bits, is_negated);
        let among = sums.lowered_by(integer(offset, bits)?, bits);
        let (result, of) = (self.writer.register(test.result), self.operand(kind, of));
        self.writer.push(Action::Test { result, of, bits, among });
        Some(())
    }

    fn work(&mut self, line: Line<'a>, result: Option<Register>) {
        let (mut operation, mut values) = (String::with_capacity(64) + line.opcode, Vec::new());
        let (mut hints, mut is_negated, mut bits, mut previous) = (String::new(), false, None, "");
        let is_scalar_test = line.opcode.ends_with("cmp") && !line.rest.contains('<');
        let mut words = tokens(line.rest).peekable();
        while let Some(mut word) = words.next() {
            let is_predicate = |it: &&(&str, _)| it.0.split_once(' ') == Some((line.opcode, word));
            if let Some(&(_, opposite)) =
                OPPOSITES.iter().filter(|_| is_scalar_test).find(is_predicate)
            {
                (word, is_negated) = (opposite, true);
            }
            let is_callee = word.starts_with('@') && words.peek() == Some(&"(");
            let value = match std::mem::replace(&mut previous, word) {
                "label" => continue,
                _ if word.starts_with('#') => {
                    hints.extend([word, " "]);
                    continue;
                }
                _ if word.starts_with('%') => {
                    self.is_value(word, line).then(|| self.writer.read(word))
                }
                _ if is_callee => None,
                _ => self.constant(word, bits),
            };
            bits = match word {
                "," if BINARY.contains(&line.opcode) => bits,
                "," | "*" | "(" | "[" | "]" | ">" | "}" | "align" => None,
                _ => integer_bits(word).or(bits),
            };
            values.extend(value);
            operation.extend([" ", if value.is_some() { "_" } else { self.outline.alias(word) }]);
        }
        hints.extend(items(line.metadata).filter(|item| !REMARKS.contains(&first_word(item).0)));
        let work = self.writer.work(result, &operation, values);
        let work = Work { hints: self.hints(hints), kind: work_kind(line), ..work };
        self.writer.push(Action::Work(work));
        result.inspect(|&result| self.writer.negate_if(is_negated, result));
    }

    /// Types are named with `%` too, and one may share a value's name.
    fn is_value(&self, local: &str, line: Line) -> bool {
        match (self.uses.contains_key(local), self.outline.is_type(local)) {
            (is_value, is_type) if is_value != is_type => is_value,
            _ => operands(line.rest).any(|operand| std::ptr::eq(operand, local)),
        }
    }

    fn hints(&mut self, text: String) -> Option<Key> {
        let spell = |text: &String| self.writer.keys.id(&self.outline.spell_with_nodes(text));
        (!text.is_empty()).then(|| *self.hints.entry(text).or_insert_with_key(spell))
    }

    /// A constant of one word. `bits` is the width of the type before it, if that is an integer's.
    fn constant(&mut self, word: &str, bits: Option<u32>) -> Option<Operand> {
        let is_float = || {
            let digits = word.trim_start_matches('-');
            digits.starts_with("0x")
                || digits.starts_with(|c: char| c.is_ascii_digit()) && digits.contains('.')
        };
        Some(match word {
            "undef" | "poison" => Operand::Undefined,
            "true" => Operand::Number(1),
            "false" | "null" => Operand::Number(0),
            _ if word.starts_with('@') => self.writer.input(word, &self.outline.global(word)),
            _ if word == "zeroinitializer" || is_float() => {
                Operand::Constant(self.writer.keys.id(&self.outline.spell(word)))
            }
            _ => Operand::Number(integer(word, bits?)?),
        })
    }

    fn operand(&mut self, kind: &str, text: &str) -> Operand {
        let is_word = || tokens(text).nth(1).is_none();
        match scalar_bits(kind) {
            _ if text.starts_with('%') => self.writer.read(text),
            Some(_) if text == "zeroinitializer" => Operand::Number(0),
            bits => is_word().then(|| self.constant(text, bits)).flatten().unwrap_or_else(|| {
                let spelled = self.outline.spell(text);
                // A branch may test it, so it must be a value that can be narrowed.
                if bits.is_some() {
                    self.writer.input(text, &spelled)
                } else {
                    Operand::Constant(self.writer.keys.id(&spelled))
                }
            }),
        }
    }

    /// `last` is the opcode of the block's last instruction, a plain jump aside.
    fn jump(&mut self, function: &Function, last: &str) {
        let (block, exit) =
            (&function.blocks[self.writer.block], function.graph.exit(self.writer.block));
        self.writer.span = block.span;
        let condition = block.condition.map(|text| function.text(text));
        let jump = match (last, exit, condition) {
            ("unreachable", ..) => Jump::Unreachable,
            ("indirectbr" | "callbr" | "catchswitch", ..) => {
                return self.writer.doubt(format!("`{last}` is not supported"));
            }
            ("invoke", ..) => {
                let returns = self.writer.register("the call returns");
                let work = self.writer.work(Some(returns), "the end of an invoke", Vec::new());
                self.writer.push(Action::Work(work));
                Jump::branch(Operand::Register(returns))
            }
            (_, Exit::Branch, Some(condition)) => Jump::branch(self.operand("i1", condition)),
            (_, Exit::Switch, Some(tested)) => {
                let words = Vec::from_iter(tokens(&self.outline.text[block.span.range()]));
                let kind =
                    words.windows(2).rfind(|two| two[0] == "switch").map_or("", |two| two[1]);
                let bits = integer_bits(kind);
                let values =
                    block.cases.iter().map(|&case| match self.operand(kind, function.text(case)) {
                        Operand::Number(value) => Some(value),
                        _ => None,
                    });
                let values = values.collect::<Option<Vec<_>>>();
                let is_whole =
                    |it: &Vec<_>| it.len() + 1 == function.graph.targets(self.writer.block).len();
                let Some((bits, values)) = bits.zip(values.filter(is_whole)) else {
                    return self
                        .writer
                        .doubt(format!("the cases of a switch on {} cannot be read", quote(kind)));
                };
                Jump::switch(self.operand(kind, tested), bits, values)
            }
            (_, Exit::Return, _) => {
                if !matches!(last, "ret" | "resume" | "cleanupret") {
                    let work = self.writer.work(None, "ret void", Vec::new());
                    self.writer.push(Action::Work(work));
                }
                Jump::End
            }
            _ => Jump::Always,
        };
        self.writer.end(jump);
    }
}

fn work_kind(line: Line) -> WorkKind {
    // In a vector or a constant expression, the values are not the instruction's own operands.
    let is_simple = line.rest.starts_with("i1 ") && !line.rest.contains(['<', '(', '{', '[']);
    match line.opcode {
        _ if !is_simple => WorkKind::Plain,
        "and" => WorkKind::And,
        "or" => WorkKind::Or,
        "select" => WorkKind::Select,
        "zext" => WorkKind::Extend,
        _ => WorkKind::Plain,
    }
}
