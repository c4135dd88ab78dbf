//! Prints a module: its types, globals, functions and metadata.

use super::function::Locals;
use super::stream::Block;
use super::types::{Type, TypeId, Types};
use super::values::{Meaning, Values};
use super::{Fallible, SYMBOL_BLOCK, TOO_LARGE, function, metadata, quoted, symbol};
use crate::read::text::corrupt_line;

const FUNCTION_BLOCK: u64 = 12;

const TRIPLE: u64 = 2;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
const ALIASES: [u64; 2] = [9, 14];

struct Printer<'a> {
    values: Values<'a>,
    text: String,
    limit: usize,
    locals: Locals,
    /// How many nodes of metadata the module has. A function's own come after those.
    node_count: usize,
}

/// `limit` bounds the text, which one long name in many places could blow up.
pub fn print(module: &Block, locals: Locals, limit: usize) -> Fallible<String> {
    let mut printer = Printer::new(module, locals, limit)?;
    printer.text += "; Disassembled from bitcode.\n";
    let triple = module.records().filter(|&(code, _)| code == TRIPLE);
    for line in triple
        .map(|(_, name)| format!("target triple = {}\n", quoted(name)))
        .chain(printer.values.types.definitions())
    {
        add_line(&mut printer.text, &line, limit)?;
    }
    let mut bodies = module.children(FUNCTION_BLOCK);
    for (id, global) in globals(module).enumerate() {
        match global {
            (VARIABLE, &[_, flags, initial, ..]) => {
                printer.variable(id, flags & 1 == 1, initial)?;
            }
            (FUNCTION, &[_, _, 0, ..]) => {
                printer.function(id, Some(bodies.next().ok_or("a function's body is missing")?))?;
            }
            (FUNCTION, _) => printer.function(id, None)?,
            _ => {}
        }
    }
    let Printer { values, mut text, .. } = printer;
    text.push('\n');
    metadata::print(module, &values, "!", &mut |line| add_line(&mut text, &line, limit))?;
    Ok(text)
}

/// The metadata alone, with `!stat.` before each name and number.
pub fn print_reflection(module: &Block, limit: usize) -> Fallible<String> {
    let Printer { values, mut text, .. } = Printer::new(module, Locals::Named, limit)?;
    text += "\n; Reflection data, from the STAT chunk.\n";
    metadata::print(module, &values, "!stat.", &mut |line| add_line(&mut text, &line, limit))?;
    Ok(text)
}

fn globals(module: &Block) -> impl Iterator<Item = (u64, &[u64])> {
    module
        .records()
        .filter(|(code, _)| matches!(*code, VARIABLE | FUNCTION) || ALIASES.contains(code))
}

impl<'a> Printer<'a> {
    fn new(module: &'a Block, locals: Locals, limit: usize) -> Fallible<Self> {
        module.damage.map_or(Ok(()), Err)?;
        let values = Values { types: Types::read(module)?, table: Vec::new() };
        let node_count = metadata::numbered(module)?.len();
        let mut printer = Self { values, text: String::new(), limit, locals, node_count };
        printer.number(module)?;
        Ok(printer)
    }

    /// Gives the globals their types and names, and adds the constants after them.
    fn number(&mut self, module: &'a Block) -> Fallible<()> {
        let Values { types, table } = &mut self.values;
        for (id, global) in globals(module).enumerate() {
            let kind = *global.1.first().ok_or(super::MALFORMED)? as TypeId;
            // A record gives either the pointer's type or, since 3.7, what it points to.
            let pointer = match (global, types.get(kind)?) {
                ((VARIABLE, &[_, flags, ..]), _) if flags & 2 != 0 => {
                    types.make(Type::Pointer(kind, flags >> 2))
                }
                (_, Type::Pointer(..)) => kind,
                _ => types.make(Type::Pointer(kind, 0)),
            };
            table.push((pointer, Meaning::Global(format!("@{id}"))));
        }
        for (_, operands) in module.records_in(SYMBOL_BLOCK)? {
            if let [id, name @ ..] = operands
                && let Some(global) = table.get_mut(*id as usize)
            {
                global.1 = Meaning::Global(symbol('@', name));
            }
        }
        self.values.add_constants(module)
    }

    fn variable(&mut self, id: usize, is_constant: bool, initial_plus_one: u64) -> Fallible<()> {
        let values = &self.values;
        let kind = values.types.text(values.types.part(values.table[id].0, 0)?);
        let (name, keyword) =
            (values.text(id).unwrap_or_default(), if is_constant { "constant" } else { "global" });
        let line = match values.text((initial_plus_one as usize).wrapping_sub(1)) {
            Some(initial) => format!("{name} = {keyword} {kind} {initial}"),
            None => format!("{name} = external {keyword} {kind}"),
        };
        add_line(&mut self.text, &line, self.limit)
    }

    fn function(&mut self, id: usize, body: Option<&'a Block>) -> Fallible<()> {
        let types = &self.values.types;
        let (result, parameters) = types.signature(types.part(self.values.table[id].0, 0)?)?;
        let heading =
            format!("{} {}", types.text(result), self.values.text(id).unwrap_or_default());
        let Some(body) = body else {
            return add_line(
                &mut self.text,
                &format!("\ndeclare {heading}({})", types.list(parameters)),
                self.limit,
            );
        };
        let (parameters, global_count) = (parameters.to_vec(), self.values.table.len());
        let body = match function::print(
            body,
            &parameters,
            &mut self.values,
            self.locals,
            self.node_count,
            self.limit - self.text.len(),
        ) {
            Err(TOO_LARGE) => return Err(TOO_LARGE),
            body => body.unwrap_or_else(|damage| format!("() {{\n{}}}\n", corrupt_line(damage))),
        };
        self.values.table.truncate(global_count);
        add_line(&mut self.text, &format!("\ndefine {heading}{}", body.trim_end()), self.limit)
    }
}

fn add_line(text: &mut String, line: &str, limit: usize) -> Fallible<()> {
    text.extend([line, "\n"]);
    if text.len() > limit { Err(TOO_LARGE) } else { Ok(()) }
}
