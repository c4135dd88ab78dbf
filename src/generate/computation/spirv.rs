//! A computation as a Vulkan compute shader.

use super::{Change, Computation, Effect, FREE_STEPS, MULTIPLIER, VARIABLES};
use crate::ir::{BlockId, Id, IdVec};
use foldhash::HashMap;
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error, InsertPoint, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    FunctionControl, MemoryModel, StorageClass, Word,
};

const LANES: u32 = 32;
/// Sets the lanes' first pseudo-random numbers far apart.
const SPREAD: u32 = 2_654_435_761;

/// The variables, then the pseudo-random number and the count of blocks run.
type Values = [Word; VARIABLES + 2];

impl Computation {
    /// A binary in SSA form, with no merge instruction. Each of its 32 lanes takes a path of its
    /// own, which ends, and writes one number to its element of buffer 0.
    pub fn spirv(&self) -> Vec<u8> {
        let words =
            Shader::begin(self).and_then(Shader::finish).expect("each instruction is in a block");
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

struct Shader<'a> {
    computation: &'a Computation,
    builder: Builder,
    uint: Word,
    lane: Word,
    results: Word,
    labels: IdVec<BlockId, Word>,
    constants: HashMap<u32, Word>,
}

impl<'a> Shader<'a> {
    /// Leaves the entry block open.
    fn begin(computation: &'a Computation) -> Result<Self, Error> {
        let mut builder = Builder::new();
        builder.set_version(1, 3);
        builder.capability(Capability::Shader);
        builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let (void, uint) = (builder.type_void(), builder.type_int(32, 0));
        let array = builder.type_runtime_array(uint);
        let buffer = builder.type_struct([array]);
        let [index, results] = [(StorageClass::Input, uint), (StorageClass::StorageBuffer, buffer)]
            .map(|(class, of)| {
                let pointer = builder.type_pointer(None, class, of);
                builder.variable(pointer, None, class, None)
            });
        builder.decorate(
            index,
            Decoration::BuiltIn,
            [Operand::BuiltIn(BuiltIn::LocalInvocationIndex)],
        );
        builder.decorate(buffer, Decoration::Block, []);
        builder.member_decorate(buffer, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        for (id, decoration, value) in [
            (array, Decoration::ArrayStride, 4),
            (results, Decoration::DescriptorSet, 0),
            (results, Decoration::Binding, 0),
        ] {
            builder.decorate(id, decoration, [Operand::LiteralBit32(value)]);
        }
        let signature = builder.type_function(void, []);
        let main = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
        builder.entry_point(ExecutionModel::GLCompute, main, "main", [index]);
        builder.execution_mode(main, ExecutionMode::LocalSize, [LANES, 1, 1]);
        let labels = IdVec::from_iter(computation.graph.blocks().map(|_| builder.id()));
        builder.begin_block(Some(labels[BlockId::ENTRY]))?;
        let lane = builder.load(uint, None, index, None, [])?;
        Ok(Self {
            computation,
            builder,
            uint,
            lane,
            results,
            labels,
            constants: HashMap::default(),
        })
    }

    fn finish(mut self) -> Result<Vec<u32>, Error> {
        let (computation, [zero, one, two, spread]) =
            (self.computation, [0, 1, 2, SPREAD].map(|it| self.constant(it)));
        let initial =
            [self.lane, one, two, self.builder.i_mul(self.uint, None, self.lane, spread)?, zero];
        let (mut at_ends, mut joins) = (IdVec::default(), Vec::new());
        at_ends.push(self.block(BlockId::ENTRY, initial)?);
        for block in computation.graph.blocks().skip(1) {
            self.builder.begin_block(Some(self.labels[block]))?;
            let values = computation.inherited(block, &at_ends).unwrap_or_else(|| {
                let phis = std::array::from_fn(|_| self.builder.id());
                joins.push((block, phis));
                phis
            });
            at_ends.push(self.block(block, values)?);
        }
        for (block, phis) in joins {
            self.builder.select_block(Some(block.index()))?;
            for (variable, &phi) in phis.iter().enumerate().rev() {
                let sources = computation.sources[block].chunk_by(PartialEq::eq);
                let sources =
                    sources.map(|from| (at_ends[from[0]][variable], self.labels[from[0]]));
                self.builder.insert_phi(InsertPoint::Begin, self.uint, Some(phi), sources)?;
            }
        }
        self.builder.end_function()?;
        Ok(self.builder.module().assemble())
    }

    fn constant(&mut self, value: u32) -> Word {
        *self
            .constants
            .entry(value)
            .or_insert_with(|| self.builder.constant_bit32(self.uint, value))
    }

    /// Fills and ends the open block.
    fn block(&mut self, block: BlockId, mut values: Values) -> Result<Values, Error> {
        let (Effect { change, target, source }, uint) =
            (self.computation.effects[block], self.uint);
        let [zero, one, multiplier, number] =
            [0, 1, MULTIPLIER, block.number()].map(|it| self.constant(it));
        let builder = &mut self.builder;
        let mut noise = builder.i_mul(uint, None, values[VARIABLES], multiplier)?;
        for term in [values[source], number] {
            noise = builder.i_add(uint, None, noise, term)?;
        }
        let steps = builder.i_add(uint, None, values[VARIABLES + 1], one)?;
        values[VARIABLES..].copy_from_slice(&[noise, steps]);
        match change {
            Change::Mix => values[target] = builder.i_add(uint, None, values[target], noise)?,
            Change::Swap => values.swap(target, source),
            Change::Nothing => {}
        }
        match *self.computation.graph.targets(block) {
            [] => {
                let result = builder.bitwise_xor(uint, None, noise, values[target])?;
                let pointer = builder.type_pointer(None, StorageClass::StorageBuffer, uint);
                let element =
                    builder.access_chain(pointer, None, self.results, [zero, self.lane])?;
                builder.store(element, result, None, [])?;
                builder.ret()?;
            }
            [only] => builder.branch(self.labels[only])?,
            _ => self.choose(block, noise, steps)?,
        }
        Ok(values)
    }

    fn choose(&mut self, block: BlockId, noise: Word, steps: Word) -> Result<(), Error> {
        let labels =
            Vec::from_iter(self.computation.graph.targets(block).iter().map(|&to| self.labels[to]));
        let numbers = [0, 16, labels.len() as u32, FREE_STEPS, self.computation.way_out(block)];
        let [zero, shift, count, free_steps, way_out] = numbers.map(|it| self.constant(it));
        let (uint, boolean, builder) = (self.uint, self.builder.type_bool(), &mut self.builder);
        let high = builder.shift_right_logical(uint, None, noise, shift)?;
        let roll = builder.u_mod(uint, None, high, count)?;
        let is_free = builder.u_less_than(boolean, None, steps, free_steps)?;
        let pick = builder.select(uint, None, is_free, roll, way_out)?;
        if let [yes, no] = labels[..] {
            let is_first = builder.i_equal(boolean, None, pick, zero)?;
            return builder.branch_conditional(is_first, yes, no, []);
        }
        let cases = (0..).map(Operand::LiteralBit32).zip(labels.iter().copied()).skip(1);
        builder.switch(pick, labels[0], cases)
    }
}
