//! All of the module but the body of `main`. It says what `prelude.wgsl` says.

use super::Built;
use crate::write::shader::LANES;
use foldhash::HashMap;
use rspirv::dr::{Builder, Module, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    FunctionControl, MemoryModel, Scope, SelectionControl, StorageClass, Word,
};

pub struct Frame {
    pub builder: Builder,
    pub uint: Word,
    pub boolean: Word,
    /// The id of the function `visit`.
    pub visit: Word,
    slots: Word,
    lane: Word,
    constants: HashMap<u32, Word>,
}

impl Frame {
    /// Builds the module, with an empty block of `main` open. That is where its variables go.
    pub fn begin() -> Built<Self> {
        let mut builder = Builder::new();
        builder.set_version(1, 3);
        builder.capability(Capability::Shader);
        builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let (uint, boolean, visit) = (builder.type_int(32, 0), builder.type_bool(), builder.id());
        let constants = HashMap::default();
        let mut frame = Self { builder, uint, boolean, visit, slots: 0, lane: 0, constants };
        let lanes = frame.constant(LANES);
        let one_per_lane = frame.builder.type_array(uint, lanes);
        frame.slots = frame.variable("slots", StorageClass::Workgroup, one_per_lane);
        frame.lane = frame.variable("lane", StorageClass::Input, uint);
        frame.define_visit()?;
        frame.begin_main()?;
        Ok(frame)
    }

    /// Gives the lane its first slot.
    pub fn start_lane(&mut self) -> Built<()> {
        let (lane, slot) = self.own_slot()?;
        self.builder.store(slot, lane, None, [])
    }

    /// The lane's number, and a pointer to its next slot.
    fn own_slot(&mut self) -> Built<(Word, Word)> {
        let lane = self.builder.load(self.uint, None, self.lane, None, [])?;
        let pointer = self.builder.type_pointer(None, StorageClass::Workgroup, self.uint);
        Ok((lane, self.builder.access_chain(pointer, None, self.slots, [lane])?))
    }

    pub fn finish(mut self) -> Built<Module> {
        self.builder.end_function()?;
        Ok(self.builder.module())
    }

    pub fn constant(&mut self, value: u32) -> Word {
        let define = || self.builder.constant_bit32(self.uint, value);
        *self.constants.entry(value).or_insert_with(define)
    }

    /// Declares a variable: in the open block if there is one, and otherwise for the module.
    pub fn variable(&mut self, name: &str, class: StorageClass, of: Word) -> Word {
        let pointer = self.builder.type_pointer(None, class, of);
        let variable = self.builder.variable(pointer, None, class, None);
        self.builder.name(variable, name);
        variable
    }

    /// Opens the arm that runs if `condition` holds, and returns the label that follows it.
    pub fn begin_if(&mut self, condition: Word) -> Built {
        let (arm, merge) = (self.builder.id(), self.builder.id());
        self.builder.selection_merge(merge, SelectionControl::NONE)?;
        self.builder.branch_conditional(condition, arm, merge, [])?;
        self.builder.begin_block(Some(arm))?;
        Ok(merge)
    }

    fn decorate(&mut self, id: Word, decoration: Decoration, value: u32) {
        self.builder.decorate(id, decoration, [Operand::LiteralBit32(value)]);
    }

    fn buffers(&mut self) -> [Word; 2] {
        let words = self.builder.type_runtime_array(self.uint);
        self.decorate(words, Decoration::ArrayStride, 4);
        let buffer = self.builder.type_struct([words]);
        self.builder.decorate(buffer, Decoration::Block, []);
        self.builder.member_decorate(buffer, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        [("choices", 0), ("path", 1)].map(|(name, binding)| {
            let variable = self.variable(name, StorageClass::StorageBuffer, buffer);
            self.decorate(variable, Decoration::DescriptorSet, 0);
            self.decorate(variable, Decoration::Binding, binding);
            variable
        })
    }

    fn define_visit(&mut self) -> Built<()> {
        let (uint, lanes) = (self.uint, self.constant(LANES));
        let (scope, relaxed) = (self.constant(Scope::Workgroup as u32), self.constant(0));
        let [choices, path] = self.buffers();
        let builder = &mut self.builder;
        builder.decorate(choices, Decoration::NonWritable, []);
        builder.name(self.visit, "visit");
        let signature = builder.type_function(uint, [uint; 3]);
        builder.begin_function(uint, Some(self.visit), FunctionControl::NONE, signature)?;
        let number = builder.function_parameter(uint)?;
        let edges = builder.function_parameter(uint)?;
        let way_out = builder.function_parameter(uint)?;
        builder.begin_block(None)?;
        let (_, slot) = self.own_slot()?;
        let here = self.builder.atomic_i_add(uint, None, slot, scope, relaxed, lanes)?;

        let (record, merge) = self.begin_if_inside(path, here)?;
        self.builder.store(record, number, None, [])?;
        self.builder.branch(merge)?;
        self.builder.begin_block(Some(merge))?;

        let (choice, merge) = self.begin_if_inside(choices, here)?;
        let builder = &mut self.builder;
        let choice = builder.load(uint, None, choice, None, [])?;
        let edge = builder.u_mod(uint, None, choice, edges)?;
        builder.ret_value(edge)?;
        builder.begin_block(Some(merge))?;
        builder.ret_value(way_out)?;
        builder.end_function()
    }

    /// Opens an arm for when `buffer` has an element `index`. Returns that and the next label.
    fn begin_if_inside(&mut self, buffer: Word, index: Word) -> Built<(Word, Word)> {
        let length = self.builder.array_length(self.uint, None, buffer, 0)?;
        let is_inside = self.builder.u_less_than(self.boolean, None, index, length)?;
        let (merge, member) = (self.begin_if(is_inside)?, self.constant(0));
        let pointer = self.builder.type_pointer(None, StorageClass::StorageBuffer, self.uint);
        Ok((self.builder.access_chain(pointer, None, buffer, [member, index])?, merge))
    }

    fn begin_main(&mut self) -> Built {
        let (builder, lane) = (&mut self.builder, self.lane);
        let built_in = Operand::BuiltIn(BuiltIn::LocalInvocationIndex);
        builder.decorate(lane, Decoration::BuiltIn, [built_in]);
        let void = builder.type_void();
        let signature = builder.type_function(void, []);
        let main = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
        builder.name(main, "main");
        builder.entry_point(ExecutionModel::GLCompute, main, "main", [lane]);
        builder.execution_mode(main, ExecutionMode::LocalSize, [LANES, 1, 1]);
        builder.begin_block(None)
    }
}
