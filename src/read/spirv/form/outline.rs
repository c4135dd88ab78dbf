//! What each id of a SPIR-V module stands for, in terms that do not depend on ids.

use super::operands;
use crate::ir::{Diagnostic, Id, Span};
use crate::read::spirv::text::Instruction;
use crate::read::text::{push_number, quote};
use crate::verify::pair::Numbers;
use crate::verify::pair::form::{Global, GlobalId, Key, Operand, Pair, Side};
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

/// What an id that is defined outside the functions is.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// A type, a string or a set of instructions.
    Structure,
    Value(Operand),
    /// A specialization constant that a branch may test.
    Input,
}

/// What is known of an id. Nearly every operand is looked up, so it is all in one place.
pub struct Definition<'a> {
    instruction: &'a Instruction<'a>,
    /// None for what is defined in a function.
    pub meaning: Option<(Key, Meaning)>,
    /// The key of a value's type.
    pub kind: Option<Key>,
}

pub struct Outline<'a> {
    pub text: &'a str,
    /// Those in functions too.
    definitions: IndexMap<&'a str, Definition<'a>, RandomState>,
    /// The operands of each id's decorations.
    decorations: HashMap<&'a str, Vec<Vec<&'a str>>>,
    /// For a function, its `OpEntryPoint`s and execution modes.
    entries: HashMap<&'a str, Vec<Instruction<'a>>>,
}

impl<'a> Outline<'a> {
    pub fn read(
        all: &'a [Instruction<'a>],
        text: &'a str,
        pair: &mut Pair,
        side: Side,
    ) -> Result<Self, Diagnostic> {
        let definitions = IndexMap::with_capacity_and_hasher(all.len(), RandomState::default());
        let (decorations, entries) = Default::default();
        let mut outline = Self { text, definitions, decorations, entries };
        for instruction in all {
            outline.index(instruction)?;
        }
        let (mut is_in_function, mut globals) = (false, Vec::new());
        for instruction in all {
            is_in_function |= instruction.opcode == "OpFunction";
            globals.extend(
                (!is_in_function && !outline.is_remark(instruction)).then_some(instruction),
            );
            is_in_function &= instruction.opcode != "OpFunctionEnd";
        }
        let mut ambient = outline.define_all(globals, pair, side);
        for (at, heading) in all.iter().enumerate().filter(|it| it.1.opcode == "OpFunction") {
            let parameters = all[at + 1..]
                .iter()
                .take_while(|it| !matches!(it.opcode, "OpLabel" | "OpFunctionEnd"));
            outline.function(heading, parameters, pair, side);
        }
        for index in 0..outline.definitions.len() {
            let kind = operands(outline.definitions[index].instruction).next();
            outline.definitions[index].kind = kind.and_then(|it| Some(outline.meaning(it)?.0));
        }
        let entries = all.iter().filter(|it| it.opcode == "OpEntryPoint");
        let mut entries = Vec::from_iter(entries.map(|entry| outline.entry(entry, pair)));
        entries.sort_unstable();
        ambient.sort_unstable();
        pair.declare(
            side,
            "their entry points, execution modes or interfaces",
            &entries.join("\n"),
        );
        pair.declare(
            side,
            "their memory model, workgroup size, linkage or recursive types",
            &ambient.join("\n"),
        );
        Ok(outline)
    }

    /// Defines each id after those that it names. A cycle of types is cut at a forward pointer.
    /// Gives what acts though no instruction names it.
    fn define_all(
        &mut self,
        all: Vec<&Instruction<'a>>,
        pair: &mut Pair,
        side: Side,
    ) -> Vec<String> {
        let (forward, mut todo): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.opcode == "OpTypeForwardPointer");
        let mut forward = forward.into_iter().filter_map(|it| operands(it).next());
        let (mut ambient, mut cuts, mut must_wait) = (Vec::new(), HashSet::default(), true);
        while !todo.is_empty() {
            let count = todo.len();
            todo.retain(|instruction| {
                let is_unknown = |word: &str| word.starts_with('%') && self.meaning(word).is_none();
                let decorations =
                    self.decorations.get(instruction.result).into_iter().flatten().flatten();
                if must_wait && operands(instruction).chain(decorations.copied()).any(is_unknown) {
                    return true;
                }
                let spelled = self.structure(instruction, pair);
                let has_id = !instruction.result.is_empty() && !cuts.contains(instruction.result);
                if has_id {
                    self.define(instruction, &spelled, pair, side);
                }
                let sets_size = instruction.opcode.contains("Constant")
                    && spelled.contains("BuiltIn")
                    && !self.repeats_local_size(instruction);
                ambient.extend(
                    (!has_id || sets_size || spelled.contains("LinkageAttributes"))
                        .then_some(spelled),
                );
                false
            });
            if todo.len() == count {
                let cut = forward.find(|id| self.meaning(id).is_none());
                cuts.extend(cut);
                let key = pair.keys.id(&format!("forward pointer {}", cuts.len()));
                cut.inspect(|id| self.set_meaning(id, key, Meaning::Structure));
                must_wait = cut.is_some();
            }
        }
        ambient
    }

    /// Whether a `WorkgroupSize` says only what each entry point's `LocalSize` does.
    fn repeats_local_size(&self, size: &Instruction) -> bool {
        let literal = |id| {
            let constant = self.instruction(id).filter(|it| it.opcode == "OpConstant");
            constant.and_then(|it| operands(it).nth(1))
        };
        let words = || [Some("LocalSize")].into_iter().chain(operands(size).skip(1).map(literal));
        self.entries
            .values()
            .all(|modes| modes.iter().any(|mode| operands(mode).skip(1).map(Some).eq(words())))
    }

    fn index(&mut self, instruction: &'a Instruction<'a>) -> Result<(), Diagnostic> {
        let mut words = operands(instruction);
        let definition = Definition { instruction, meaning: None, kind: None };
        match instruction.opcode {
            "OpGroupDecorate" => {
                let group = words
                    .next()
                    .and_then(|id| self.decorations.get(id))
                    .cloned()
                    .unwrap_or_default();
                words.for_each(|id| self.decorations.entry(id).or_default().extend(group.clone()));
            }
            opcode if is_decoration(opcode) => {
                self.decorations
                    .entry(words.next().unwrap_or_default())
                    .or_default()
                    .push(words.collect());
            }
            "OpEntryPoint" | "OpExecutionMode" | "OpExecutionModeId" => {
                let function = words.find(|word| word.starts_with('%')).unwrap_or_default();
                self.entries.entry(function).or_default().push(*instruction);
            }
            _ if instruction.result.is_empty() => {}
            _ if self.definitions.insert(instruction.result, definition).is_none() => {}
            _ => {
                let message = format!("{} is defined twice", quote(instruction.result));
                let span = Span::of(instruction.text, self.text);
                return Err(Diagnostic::new(message, "give one of the two another id").at(span));
            }
        }
        Ok(())
    }

    /// Whether it only describes the module, or is read along with what it is about.
    pub fn is_remark(&self, instruction: &Instruction) -> bool {
        let set = || self.instruction(operands(instruction).nth(1)?)?.string();
        match instruction.opcode {
            "OpExtInst" | "OpExtInstWithForwardRefsKHR" => set().is_some_and(|name| {
                name.contains("DebugInfo")
                    || name.starts_with("NonSemantic.") && !name.starts_with("NonSemantic.Debug")
            }),
            "OpCapability" | "OpExtension" | "OpName" | "OpMemberName" | "OpLine" | "OpNoLine"
            | "OpNop" | "OpModuleProcessed" | "OpDecorationGroup" | "OpGroupDecorate"
            | "OpEntryPoint" => true,
            opcode => {
                is_decoration(opcode)
                    || opcode.starts_with("OpSource")
                    || opcode.starts_with("OpExecutionMode")
            }
        }
    }

    /// Some words, with a key for each id.
    fn spell(&self, words: impl IntoIterator<Item = &'a str>, doubts: &mut Vec<String>) -> String {
        let mut spelled = String::with_capacity(32);
        for word in words {
            spelled.extend((!spelled.is_empty()).then_some(' '));
            if let Some((key, _)) = self.meaning(word) {
                spelled.push('#');
                push_number(&mut spelled, key.index());
                continue;
            }
            if word.starts_with('%') {
                doubts.push(format!("{} is used before it is defined", quote(word)));
            }
            spelled += word;
        }
        spelled
    }

    /// An id's decorations, in a fixed order.
    pub fn decorations(&self, id: &str, doubts: &mut Vec<String>) -> String {
        let Some(all) = self.decorations.get(id) else { return String::new() };
        let mut all = Vec::from_iter(all.iter().map(|it| self.spell(it.iter().copied(), doubts)));
        all.sort_unstable();
        all.dedup();
        all.iter().flat_map(|decoration| [", ", decoration]).collect()
    }

    fn structure(&self, instruction: &Instruction<'a>, pair: &mut Pair) -> String {
        let is_variable = |id| self.global(id).is_some();
        if instruction.opcode.starts_with("OpUnknown")
            || instruction.opcode == "OpGroupMemberDecorate"
            || operands(instruction).any(is_variable)
        {
            pair.doubts.push(format!("{} cannot be compared", quote(instruction.text)));
        }
        let words = [instruction.opcode].into_iter().chain(operands(instruction));
        let spelled = match (instruction.opcode, &Vec::from_iter(operands(instruction))[..]) {
            // A binary's disassembly and `spirv-dis` write one float in two ways.
            ("OpConstant", &[kind, value])
                if self
                    .instruction(kind)
                    .is_some_and(|it| it.opcode == "OpTypeFloat" && it.operands == "32") =>
            {
                let value = value.parse::<f32>().map_or(value.into(), |value| format!("{value:?}"));
                self.spell(words.take(2), &mut pair.doubts) + " " + &value
            }
            _ => self.spell(words, &mut pair.doubts),
        };
        spelled + &self.decorations(instruction.result, &mut pair.doubts)
    }

    fn define(
        &mut self,
        instruction: &Instruction<'a>,
        spelled: &str,
        pair: &mut Pair,
        side: Side,
    ) {
        let (key, mut words) = (pair.keys.id(spelled), operands(instruction));
        let bits = words.next().and_then(|kind| self.bits(kind));
        let number = words.next().zip(bits).and_then(|(word, bits)| integer(word, bits));
        let meaning = match (instruction.opcode, number) {
            ("OpString" | "OpExtInstImport", _) => Meaning::Structure,
            (opcode, _) if opcode.starts_with("OpType") => Meaning::Structure,
            ("OpVariable" | "OpUntypedVariableKHR", _) => {
                add_global(instruction, key, false, pair, side)
            }
            ("OpUndef", _) => Meaning::Value(Operand::Undefined),
            ("OpConstantTrue", _) => Meaning::Value(Operand::Number(1)),
            ("OpConstantFalse" | "OpConstantNull", _) if bits.is_some() => {
                Meaning::Value(Operand::Number(0))
            }
            ("OpConstant", Some(number)) => Meaning::Value(Operand::Number(number)),
            _ if bits.is_some() => Meaning::Input,
            _ => Meaning::Value(Operand::Constant(key)),
        };
        self.set_meaning(instruction.result, key, meaning);
    }

    fn function<'i>(
        &mut self,
        heading: &Instruction<'a>,
        rest: impl Iterator<Item = &'i Instruction<'a>>,
        pair: &mut Pair,
        side: Side,
    ) where
        'a: 'i,
    {
        let mut shape = self.structure(heading, pair);
        for parameter in rest.filter(|it| it.opcode == "OpFunctionParameter") {
            shape += &format!("; {}", self.decorations(parameter.result, &mut pair.doubts));
        }
        for entry in self
            .entries
            .get(heading.result)
            .into_iter()
            .flatten()
            .filter(|it| it.opcode == "OpEntryPoint")
        {
            shape += &format!("; entry {}", self.entry_name(entry));
        }
        let is_exported = shape.contains("; entry") || shape.contains("LinkageAttributes");
        let key = pair.keys.id(&shape);
        self.set_meaning(heading.result, key, add_global(heading, key, is_exported, pair, side));
    }

    /// Its stage and, where there are several, its name.
    fn entry_name(&self, entry: &Instruction) -> String {
        let name = entry.string().filter(|_| self.entries.len() > 1);
        format!("{} {}", operands(entry).next().unwrap_or_default(), name.unwrap_or_default())
    }

    /// An entry point, with its execution modes, inputs and outputs.
    fn entry(&self, entry: &Instruction<'a>, pair: &mut Pair) -> String {
        let all = operands(entry).nth(1).and_then(|function| self.entries.get(function));
        let modes = all.into_iter().flatten().filter(|it| it.opcode != "OpEntryPoint");
        let interface = operands(entry)
            .skip(3)
            .filter(|id| matches!(self.storage_class(id), Some("Input" | "Output")));
        let parts = modes
            .map(|mode| Vec::from_iter(operands(mode).skip(1)))
            .chain(interface.map(|id| vec![id]));
        let mut parts = Vec::from_iter(parts.map(|words| self.spell(words, &mut pair.doubts)));
        parts.sort_unstable();
        parts.dedup();
        format!("{}: {}", self.entry_name(entry), parts.join(", "))
    }

    fn set_meaning(&mut self, id: &str, key: Key, meaning: Meaning) {
        if let Some(definition) = self.definitions.get_mut(id) {
            definition.meaning = Some((key, meaning));
        }
    }

    pub fn definition(&self, id: &str) -> Option<&Definition<'a>> {
        self.definitions.get(id)
    }

    fn instruction(&self, id: &str) -> Option<&'a Instruction<'a>> {
        Some(self.definition(id)?.instruction)
    }

    pub fn meaning(&self, id: &str) -> Option<(Key, Meaning)> {
        self.definition(id)?.meaning
    }

    pub fn global(&self, id: &str) -> Option<GlobalId> {
        if let (_, Meaning::Value(Operand::Global(id))) = self.meaning(id)? {
            Some(id)
        } else {
            None
        }
    }

    /// The type of a value.
    pub fn type_of(&self, id: &str) -> Option<&'a str> {
        operands(self.instruction(id)?).next()
    }

    /// The width of a boolean or an integer type.
    pub fn bits(&self, kind: &str) -> Option<u32> {
        let definition = self.instruction(kind)?;
        match definition.opcode {
            "OpTypeBool" => Some(1),
            "OpTypeInt" => {
                operands(definition).next()?.parse().ok().filter(|it| (1..=64).contains(it))
            }
            _ => None,
        }
    }

    /// Where a value points, if it is a pointer.
    pub fn storage_class(&self, id: &str) -> Option<&'a str> {
        let kind = self.instruction(self.type_of(id)?).filter(|it| it.opcode.contains("Pointer"));
        operands(kind?).next()
    }

    /// Whether the values of a type are pointers, images or the like.
    pub fn is_handle(&self, kind: &str) -> bool {
        let names = ["Pointer", "Image", "Sampler", "AccelerationStructure"];
        self.instruction(kind).is_some_and(|it| names.iter().any(|name| it.opcode.contains(name)))
    }
}

fn is_decoration(opcode: &str) -> bool {
    opcode.starts_with("OpDecorate") || opcode.starts_with("OpMemberDecorate")
}

fn add_global(
    instruction: &Instruction,
    shape: Key,
    is_exported: bool,
    pair: &mut Pair,
    side: Side,
) -> Meaning {
    let global =
        Global { side, name: instruction.result.into(), shape, is_exported, routine: None };
    Meaning::Value(Operand::Global(pair.globals.push(global)))
}

pub fn integer(word: &str, bits: u32) -> Option<u64> {
    let number = word
        .strip_prefix("0x")
        .map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16));
    Some(number.ok()? as u64 & Numbers::mask(bits))
}
