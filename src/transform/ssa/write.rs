//! Spells a function with a name for each definition: `x.2 = phi [x.1, entry], [x.3, body]`.

use super::{DefinitionId, Held, Ssa};
use crate::ir::{
    AggregateCopy, BlockId, Function, Id, IdVec, Instruction, Lists, Phi, PhiSource, Span, Text,
    Use, Value, ValueId, Values, VariableId,
};
use std::ops::Range;

impl Ssa {
    /// What a variable is called while it holds something.
    pub fn name(&self, function: &Function, variable: VariableId, held: Held) -> String {
        let variable = function.variables.declared[variable];
        let name = function.text(variable.name);
        match held.and_then(|id| self.definitions[id].version) {
            Some(version) => format!("{name}.{version}"),
            None if variable.is_parameter => name.into(),
            None => "undef".into(),
        }
    }

    /// One of [`texts`](super::texts), renamed.
    pub fn renamed(&self, function: &Function, text: Text) -> String {
        self.line(function, text).text
    }

    fn line(&self, function: &Function, text: Text) -> Line {
        self.continued(Line::default(), function, text)
    }

    fn continued(&self, mut line: Line, function: &Function, text: Text) -> Line {
        let (whole, mut copied) = (function.text(text), 0);
        for (access, held) in self.accesses_in(function, text) {
            let place = access.at.within(text);
            line.text += &whole[copied..place.start];
            line.mention(&self.name(function, access.variable, held), held, access.is_assignment);
            copied = place.end;
        }
        line.text += &whole[copied..];
        line
    }

    /// A phi's line, and where its operands are: first that for the start, if it has one.
    fn phi_line(&self, function: &Function, phi: DefinitionId) -> (Line, Vec<Range<usize>>) {
        let (definition, mut line) = (self.definitions[phi], Line::default());
        let name = |held| self.name(function, definition.variable, held);
        line.mention(&name(Some(phi)), Some(phi), true);
        let start = (definition.block == BlockId::ENTRY).then_some((None, "on entry"));
        let sources = self.sources(phi).iter().map(|it| (it.held, function.block_name(it.from)));
        let mut operands = Vec::new();
        for (held, from) in start.into_iter().chain(sources) {
            line.text += if operands.is_empty() { " = phi [" } else { ", [" };
            operands.push(line.mention(&name(held), held, false));
            line.text.extend([", ", from, "]"]);
        }
        (line, operands)
    }

    pub(super) fn write(&self, function: &Function) -> Function {
        let mut writer = Writer { function: function.clone(), ids: self.value_ids(function) };
        (writer.function.values, writer.function.variables) = Default::default();
        writer.function.variables.in_memory.clone_from(&function.variables.in_memory);
        let (mut instructions, mut copies) =
            (Lists::default(), function.aggregates.copies.iter().peekable());
        for block in function.graph.blocks() {
            let (start, mut own) = (function.blocks[block].span.start, Vec::new());
            for phi in self.phis_of(block) {
                let (line, mut operands) = self.phi_line(function, phi);
                let text = writer.keep(&line, block, own.len());
                let initial = (block == BlockId::ENTRY).then(|| text.part(operands.remove(0)));
                let sources = self.sources(phi).iter().zip(operands);
                let sources =
                    sources.map(|(it, at)| PhiSource { from: it.from, operand: text.part(at) });
                let (value, sources) = (writer.ids[phi], sources.collect());
                writer.function.values.phis.push(Phi { value, sources, initial });
                own.push(Instruction { text, span: Span { start, end: start }, line: None });
            }
            let phis = own.len();
            for (index, &instruction) in function.instructions[block].iter().enumerate() {
                let is_here = |(_, copy): &(_, &AggregateCopy)| {
                    (copy.block, copy.instruction as usize) == (block, index)
                };
                if let Some((copy, _)) = copies.next_if(is_here) {
                    writer.function.aggregates.copies[copy].instruction = (own.len() - phis) as u32;
                }
                for text in function.variables.long_forms(instruction.text) {
                    let line = self.line(function, text);
                    own.push(Instruction {
                        text: writer.keep(&line, block, own.len()),
                        ..instruction
                    });
                }
            }
            writer.function.blocks[block].condition =
                function.blocks[block].condition.map(|text| {
                    if !self.names_condition(function, block) {
                        return writer.keep(&self.line(function, text), block, 0);
                    }
                    let name = format!("{}.cond", function.block_name(block));
                    let line = Line {
                        text: format!("{name} = "),
                        defined: Vec::from_iter(Some(0..name.len())),
                        uses: Vec::new(),
                    };
                    let value = writer.function.values.definitions.next_id();
                    let text = writer.keep(&self.continued(line, function, text), block, own.len());
                    own.push(Instruction { text, span: function.blocks[block].span, line: None });
                    let at = writer.function.keep(&name);
                    writer.function.values.uses.push(Use { value, at });
                    at
                });
            instructions.push(own);
        }
        writer.function.instructions = instructions;
        writer.function
    }

    /// Whether a block's condition gets a value of its own. An edge's copies test it again, and a call in
    /// it must run only once.
    fn names_condition(&self, function: &Function, block: BlockId) -> bool {
        let Some(text) = function.blocks[block].condition else { return false };
        let has_copies = |&to: &BlockId| self.phis_of(to).next().is_some();
        !function.variables.accesses_in(text).iter().any(|access| access.at == text)
            && function.is_source
            && function.graph.targets(block).iter().any(has_copies)
    }

    /// Values count in the order of the text, and a use may come before its definition there.
    fn value_ids(&self, function: &Function) -> IdVec<DefinitionId, ValueId> {
        let (mut ids, mut count) = (IdVec::filled(ValueId::new(0), self.definitions.len()), 0);
        for block in function.graph.blocks() {
            let places = super::places(function, block);
            let assignments =
                places.filter(|&place| function.variables.accesses[place].is_assignment);
            for id in self.phis_of(block).chain(assignments.filter_map(|place| self.held[place])) {
                ids[id] = ValueId::new(count);
                count += 1;
            }
            count += usize::from(self.names_condition(function, block));
        }
        ids
    }
}

#[derive(Default)]
struct Line {
    text: String,
    defined: Vec<Range<usize>>,
    uses: Vec<(DefinitionId, Range<usize>)>,
}

impl Line {
    fn mention(&mut self, name: &str, held: Held, is_definition: bool) -> Range<usize> {
        let place = self.text.len()..self.text.len() + name.len();
        self.text += name;
        match held {
            _ if is_definition => self.defined.push(place.clone()),
            Some(id) => self.uses.push((id, place.clone())),
            None => {}
        }
        place
    }
}

struct Writer {
    function: Function,
    ids: IdVec<DefinitionId, ValueId>,
}

impl Writer {
    fn keep(&mut self, line: &Line, block: BlockId, instruction: usize) -> Text {
        let text = self.function.keep(&line.text);
        let Values { definitions, uses, .. } = &mut self.function.values;
        for place in line.defined.iter().cloned() {
            definitions.push(Value {
                name: text.part(place),
                block,
                instruction: instruction as u32,
            });
        }
        let used =
            |(id, at): &(_, Range<_>)| Use { value: self.ids[*id], at: text.part(at.clone()) };
        uses.extend(line.uses.iter().map(used));
        text
    }
}
