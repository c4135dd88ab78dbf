//! A binary module as its own words, with an index of what a repair has to know.

use super::body::Body;
use super::grammar::{self, Instruction};
use crate::ir::{BlockId, Diagnostic};
use foldhash::{HashMap, HashSet};
use rspirv::spirv::{Capability, Decoration, MAGIC_NUMBER, MemoryModel, Op, StorageClass};

pub(super) const HEADER_WORDS: usize = 5;
/// Where the header has the bound, which is above every id.
pub(super) const BOUND: usize = 3;
pub(super) use crate::write::spirv::MAX_BOUND;

/// Where an id is defined.
#[derive(Clone, Copy, Default)]
struct Definition {
    /// The instruction's first word, or 0 if there is none.
    at: u32,
    block: Option<BlockId>,
}

#[derive(Default)]
pub(super) struct Words {
    pub words: Vec<u32>,
    pub is_big_endian: bool,
    /// The functions that have blocks.
    pub bodies: Vec<Body>,
    /// The word after the last decoration.
    pub decorations_end: usize,
    /// The first word of the first function.
    pub globals_end: usize,
    capabilities: HashSet<u32>,
    is_opencl: bool,
    definitions: Vec<Definition>,
    /// For each id, the instructions that decorate it.
    decorations: HashMap<u32, Vec<usize>>,
    named: HashSet<u32>,
    opaque_types: HashSet<u32>,
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Diagnostic {
    let help = "repair mends only the structure of control flow; spirv-val says what else is wrong";
    Diagnostic::new(format!("this module is damaged: {what}"), help)
}

impl Words {
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let is_big_endian = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
        let word = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        let (words, rest) = bytes.as_chunks();
        let mut words: Vec<_> = words.iter().copied().map(word).collect();
        if words.len() <= HEADER_WORDS || !rest.is_empty() {
            return Err(damaged("it is cut short"));
        }
        if words[BOUND] > MAX_BOUND {
            return Err(damaged("its bound on ids is above SPIR-V's limit of 4,194,303"));
        }
        words.truncate(end_of_instructions(&words)?);
        let definitions = vec![Definition::default(); words[BOUND] as usize];
        let globals_end = words.len();
        let mut module = Self { is_big_endian, definitions, globals_end, ..Self::default() };
        let mut functions = Vec::new();
        let (mut start, mut block) = (None, None);
        for instruction in Instruction::all(&words, HEADER_WORDS..words.len()) {
            match instruction.op() {
                Some(Op::Function) if start.is_none() => {
                    start = Some(instruction.at);
                    module.globals_end = module.globals_end.min(instruction.at);
                }
                Some(Op::Label) => {
                    block = BlockId::numbered(block.map_or(1, |it: BlockId| it.number() + 1));
                }
                Some(Op::FunctionEnd) => {
                    functions.extend(start.take().map(|start| start..instruction.end()));
                    block = None;
                }
                _ if start.is_none() => module.note_global(instruction),
                _ => {}
            }
            module.define(instruction, block)?;
        }
        if start.is_some() {
            return Err(damaged("it is cut short inside a function"));
        }
        module.words = words;
        for range in functions {
            let body = Body::read(&module, range)?;
            module.bodies.extend(body);
        }
        Ok(module)
    }

    fn define(
        &mut self,
        instruction: Instruction,
        block: Option<BlockId>,
    ) -> Result<(), Diagnostic> {
        let is_free = |id: &&u32| self.definitions.get(**id as usize).is_some_and(|it| it.at == 0);
        let result = match (instruction.op(), instruction.operands()) {
            (Some(op), operands) => grammar::result_index(op).and_then(|at| operands.get(at)),
            // Of an instruction that is newer than the grammar, an id that is still free may be the
            // result. If that is a type, no phi is trusted to carry it.
            (None, [kind, id, ..]) if self.is_defined(*kind) => Some(id).filter(is_free),
            (None, operands) => {
                let kind = operands.first().filter(|_| block.is_none()).filter(is_free);
                kind.inspect(|&&kind| _ = self.opaque_types.insert(kind))
            }
        };
        let Some(&id) = result else { return Ok(()) };
        let slot = self.definitions.get_mut(id as usize);
        *slot.ok_or_else(|| damaged(format_args!("%{id} is not below its bound on ids")))? =
            Definition { at: instruction.at as u32, block };
        Ok(())
    }

    fn is_defined(&self, id: u32) -> bool {
        self.definitions.get(id as usize).is_some_and(|definition| definition.at != 0)
    }

    fn note_global(&mut self, instruction: Instruction) {
        let (Some(op), &[first, ref rest @ ..]) = (instruction.op(), instruction.operands()) else {
            return;
        };
        let is_opaque = match op {
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                rest.first() != Some(&(StorageClass::PhysicalStorageBuffer as u32))
            }
            Op::TypeArray | Op::TypeStruct => {
                rest.iter().any(|part| self.opaque_types.contains(part))
            }
            Op::TypeVoid
            | Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR => true,
            _ => false,
        };
        self.opaque_types.extend(is_opaque.then_some(first));
        let decorated = match op {
            Op::Decorate | Op::DecorateId | Op::DecorateString => &[first],
            Op::GroupDecorate => rest,
            _ => &[],
        };
        for &id in decorated {
            self.decorations.entry(id).or_default().push(instruction.at);
            self.decorations_end = instruction.end();
        }
        match op {
            Op::Name => _ = self.named.insert(first),
            Op::Capability => _ = self.capabilities.insert(first),
            Op::MemoryModel => self.is_opencl = rest == [MemoryModel::OpenCL as u32],
            _ => {}
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn is_kernel(&self) -> bool {
        self.is_opencl && !self.has(Capability::Shader)
    }

    pub fn instruction(&self, at: usize) -> Instruction<'_> {
        Instruction::at(&self.words, at)
    }

    pub fn definition(&self, id: u32) -> Option<Instruction<'_>> {
        self.is_defined(id).then(|| self.instruction(self.definitions[id as usize].at as usize))
    }

    /// The block that defines an id, if that is one of `body`.
    #[inline]
    pub fn home(&self, id: u32, body: &std::ops::Range<usize>) -> Option<BlockId> {
        let definition = self.definitions.get(id as usize)?;
        definition.block.filter(|_| body.contains(&(definition.at as usize)))
    }

    /// The type of a value.
    pub fn type_of(&self, id: u32) -> Result<u32, Diagnostic> {
        match self.definition(id).map(Instruction::operands) {
            Some(&[kind, result, ..]) if result == id => Ok(kind),
            _ => Err(damaged(format_args!("%{id} is used as a value, and is none"))),
        }
    }

    /// Whether a type is or holds a logical pointer, an image or a sampler, which no phi may carry.
    pub fn is_opaque(&self, kind: u32) -> bool {
        self.opaque_types.contains(&kind)
    }

    pub fn decorations(&self, id: u32) -> impl Iterator<Item = Instruction<'_>> {
        self.decorations.get(&id).into_iter().flatten().map(|&at| self.instruction(at))
    }

    pub fn is_non_uniform(&self, id: u32) -> bool {
        self.decorations(id).any(|it| it.operands() == [id, Decoration::NonUniform as u32])
    }

    /// Whether a name or a decoration would be lost with an id.
    pub fn is_annotated(&self, id: u32) -> bool {
        self.named.contains(&id) || self.decorations.contains_key(&id)
    }

    pub fn to_bytes(&self, words: &[u32]) -> Vec<u8> {
        let bytes = if self.is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
        Vec::from_iter(words.iter().copied().map(bytes)).into_flattened()
    }
}

/// Only padding may follow.
fn end_of_instructions(words: &[u32]) -> Result<usize, Diagnostic> {
    let mut at = HEADER_WORDS;
    while let Some(length) = words.get(at).map(|first| *first as usize >> 16)
        && (1..=words.len() - at).contains(&length)
    {
        at += length;
    }
    if words[at..].iter().any(|&word| word != 0) {
        let byte = 4 * at;
        return Err(damaged(format_args!("the instruction at byte {byte} does not fit the file")));
    }
    Ok(at)
}
