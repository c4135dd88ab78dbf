//! Brings each value to where it is used, in the new graph.
//!
//! A phi's operands, and a value whose definition no longer dominates its use, travel along the
//! routes in new phis. A pointer or an image cannot, so it is computed again where it is used.

use super::additions::Additions;
use super::body::Body;
use super::flow::{Flow, HopId, Node};
use super::grammar::{Instruction, Word};
use super::phis::{Phi, PhiId, Phis, Value};
use super::words::{Words, damaged};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Diagnostic, Exit, IdVec, Lists};
use foldhash::HashMap;
use rspirv::spirv::{Capability, Op, StorageClass};

/// The longest chain of pointers or images that is computed again.
const MAX_CHAIN: usize = 100;
/// The most phis of one function, before any are shared.
const MAX_PHIS: usize = 8_000_000;

/// A new instruction. A literal stands in it as an id that is known everywhere.
pub(super) struct Added {
    pub op: Op,
    pub operands: Vec<Value>,
}

/// What the block at the end of some routes wants of the blocks that they start from.
#[derive(Clone, Copy)]
enum Cargo {
    Value(u32),
    /// The operands of one of its phis.
    Operand(PhiId),
}

pub(super) struct Values<'a, 'b> {
    pub module: &'a Words,
    pub body: &'a Body,
    pub flow: &'a Flow,
    pub additions: &'a mut Additions<'b>,
    pub sources: Lists<Node, Node>,
    pub dominators: Dominators,
    pub phis: Phis,
    /// The input's phis, by id.
    pub own_phis: HashMap<u32, PhiId>,
    /// The words to change, by their index in the module.
    pub patches: Vec<(usize, Value)>,
    /// What follows each block's phis, and what comes just before its branch.
    pub prologues: HashMap<BlockId, Vec<Added>>,
    pub epilogues: HashMap<BlockId, Vec<Added>>,
    old_dominators: Dominators,
    /// For each block, the highest that dominates it by a chain of links that both graphs have. A
    /// value from above that has one name in both blocks.
    anchors: IdVec<BlockId, BlockId>,
    /// The operands of each of the input's phis, sorted by block.
    own_operands: Lists<PhiId, (BlockId, u32)>,
    brought: HashMap<(u32, BlockId), Value>,
    /// The phis that still lack their operands.
    unfilled: Vec<(PhiId, HopId, Cargo)>,
}

impl<'a, 'b> Values<'a, 'b> {
    /// Finds what each instruction but the branches will read.
    pub fn new(
        module: &'a Words,
        body: &'a Body,
        flow: &'a Flow,
        additions: &'a mut Additions<'b>,
    ) -> Result<Self, Diagnostic> {
        let mut values = Self {
            module,
            body,
            flow,
            additions,
            sources: flow.graph.predecessors(),
            dominators: Dominators::find(&flow.graph),
            phis: Phis::default(),
            own_phis: HashMap::default(),
            patches: Vec::new(),
            prologues: HashMap::default(),
            epilogues: HashMap::default(),
            old_dominators: Dominators::find(&body.graph),
            anchors: body.graph.blocks().collect(),
            own_operands: Lists::default(),
            brought: HashMap::default(),
            unfilled: Vec::new(),
        };
        for at in 0..values.old_dominators.preorder().len() {
            let block = values.old_dominators.preorder()[at];
            let parent = values.old_dominators.parent(block);
            if let Some(parent) = parent.filter(|&parent| values.still_dominates(parent, block)) {
                values.anchors[block] = values.anchors[parent];
            }
            values.adopt_phis(block)?;
        }
        let mut kinds = Vec::new();
        for (block, place) in body.blocks.iter() {
            let returns = body.graph.exit(block) == Exit::Return;
            let terminator = returns.then(|| module.instruction(place.terminator_at));
            for instruction in place.inside(&module.words).chain(terminator) {
                values.patch(instruction, block, &mut kinds)?;
            }
        }
        Ok(values)
    }

    fn adopt_phis(&mut self, block: BlockId) -> Result<(), Diagnostic> {
        let (module, flow) = (self.module, self.flow);
        let arrival = flow.arrivals[block].expect("a reachable block has routes");
        let node = flow.hops[arrival].node;
        let has_old_sources = self.sources[node].iter().all(|&from| flow.origins[from].is_some());
        for instruction in self.body.blocks[block].inside(&module.words).filter(|it| it.is(Op::Phi))
        {
            let &[kind, id, ref pairs @ ..] = instruction.operands() else {
                return Err(damaged("an OpPhi is incomplete"));
            };
            let operand =
                |&[value, label]: &[u32; 2]| Ok((self.body.labelled(module, label)?, value));
            let operands: Result<Vec<_>, Diagnostic> =
                pairs.as_chunks().0.iter().map(operand).collect();
            let phi = self.own_operands.push(operands?);
            self.own_operands[phi].sort_unstable();
            let is_pinned = has_old_sources || module.is_annotated(id);
            self.phis.all.push(Phi { id: Some(id), is_pinned, ..Phi::new(node, kind) });
            self.own_phis.insert(id, phi);
            self.unfilled.push((phi, arrival, Cargo::Operand(phi)));
        }
        Ok(())
    }

    /// Notes the operands of an instruction that may get another id.
    fn patch(
        &mut self,
        instruction: Instruction,
        block: BlockId,
        kinds: &mut Vec<Word>,
    ) -> Result<(), Diagnostic> {
        if instruction.is(Op::Phi) || instruction.is_merge() || instruction.is_line() {
            return Ok(());
        }
        let is_reached = self.old_dominators.reaches(block);
        kinds.clear();
        for (index, &word) in instruction.operands().iter().enumerate() {
            let Some(home) = self.module.home(word, &self.body.range) else { continue };
            let is_in_reach = !is_reached || self.still_dominates(home, block);
            let phi = self.own_phis.get(&word).copied();
            if is_in_reach && phi.is_none() {
                continue;
            }
            if kinds.is_empty() {
                instruction.classify(kinds);
            }
            let value = match (kinds[index], phi.filter(|_| is_in_reach)) {
                (Word::Use, Some(phi)) => Value::Phi(phi),
                (Word::Use, None) => self.value(word, block)?,
                (Word::Unknown, Some(phi)) => {
                    self.phis.all[phi].is_pinned = true;
                    continue;
                }
                (Word::Unknown, None) if self.old_dominators.dominates(home, block) => {
                    return Err(too_new(instruction, word));
                }
                _ => continue,
            };
            self.patches.push((instruction.at + 1 + index, value));
        }
        Ok(())
    }

    fn still_dominates(&self, home: BlockId, block: BlockId) -> bool {
        let nodes = self.flow.node_of(home).zip(self.flow.node_of(block));
        nodes.is_some_and(|(home, node)| self.dominators.dominates(home, node))
    }

    /// What holds an id's value in a reachable block.
    pub fn value(&mut self, id: u32, block: BlockId) -> Result<Value, Diagnostic> {
        self.value_within(id, block, MAX_CHAIN)
    }

    fn value_within(&mut self, id: u32, block: BlockId, chain: usize) -> Result<Value, Diagnostic> {
        let module = self.module;
        let Some(home) = module.home(id, &self.body.range) else { return Ok(Value::Id(id, None)) };
        // An `OpSampledImage` has to be in the block of its user, and a copy of that may be elsewhere.
        let is_left_behind =
            chain < MAX_CHAIN && module.definition(id).is_some_and(|it| it.is(Op::SampledImage));
        if self.still_dominates(home, block) && !is_left_behind {
            let phi = self.own_phis.get(&id).map(|&phi| Value::Phi(phi));
            return Ok(phi.unwrap_or(Value::Id(id, self.flow.node_of(home))));
        }
        if !self.old_dominators.dominates(home, block) {
            return Err(damaged(format_args!("%{id} is used where it may not have been defined")));
        }
        let kind = module.type_of(id)?;
        let recipe = module.definition(id).filter(|&it| module.is_opaque(kind) && self.is_pure(it));
        let place = if recipe.is_some() { block } else { self.anchors[block] };
        if let Some(&value) = self.brought.get(&(id, place)) {
            return Ok(value);
        }
        let value = match recipe {
            Some(recipe) if chain > 0 => self.recompute(recipe, block, chain - 1)?,
            None if !module.is_opaque(kind) || self.is_variable_pointer(kind) => {
                let arrival = self.flow.arrivals[place].expect("a reachable block has routes");
                self.carry(arrival, Cargo::Value(id))?
            }
            _ => return Err(cannot_carry(id)),
        };
        self.brought.insert((id, place), value);
        Ok(value)
    }

    /// Whether an instruction gives the same pointer or image whenever it has the same operands.
    fn is_pure(&self, instruction: Instruction) -> bool {
        match instruction.op() {
            Some(Op::Load) => {
                let pointer =
                    instruction.operands().get(2).and_then(|&it| self.module.type_of(it).ok());
                pointer.and_then(|it| self.storage_class(it)) == Some(StorageClass::UniformConstant)
            }
            op => matches!(
                op,
                Some(
                    Op::AccessChain
                        | Op::InBoundsAccessChain
                        | Op::PtrAccessChain
                        | Op::InBoundsPtrAccessChain
                        | Op::UntypedAccessChainKHR
                        | Op::UntypedInBoundsAccessChainKHR
                        | Op::UntypedPtrAccessChainKHR
                        | Op::RawAccessChainNV
                        | Op::ImageTexelPointer
                        | Op::SampledImage
                        | Op::Image
                        | Op::CopyObject
                        | Op::CompositeExtract
                        | Op::Select
                        | Op::Bitcast
                        | Op::Undef
                        | Op::ConvertUToAccelerationStructureKHR
                )
            ),
        }
    }

    fn storage_class(&self, kind: u32) -> Option<StorageClass> {
        let is_pointer =
            |it: &Instruction| it.is(Op::TypePointer) || it.is(Op::TypeUntypedPointerKHR);
        StorageClass::from_u32(*self.module.definition(kind).filter(is_pointer)?.operands().get(1)?)
    }

    fn is_variable_pointer(&self, kind: u32) -> bool {
        let has_all = self.module.has(Capability::VariablePointers);
        match self.storage_class(kind) {
            Some(StorageClass::StorageBuffer) => {
                has_all || self.module.has(Capability::VariablePointersStorageBuffer)
            }
            class => has_all && class == Some(StorageClass::Workgroup),
        }
    }

    fn recompute(
        &mut self,
        recipe: Instruction,
        block: BlockId,
        chain: usize,
    ) -> Result<Value, Diagnostic> {
        let (mut kinds, mut operands) = (Vec::new(), Vec::new());
        recipe.classify(&mut kinds);
        for (&word, kind) in recipe.operands().iter().zip(kinds) {
            operands.push(match kind {
                Word::Use => self.value_within(word, block, chain)?,
                _ => Value::Id(word, None),
            });
        }
        let id = self.additions.id();
        self.additions.copy_decorations(recipe.operands()[1], id);
        operands[1] = Value::Id(id, None);
        let op = recipe.op().expect("a pure instruction is known");
        self.prologues.entry(block).or_default().push(Added { op, operands });
        Ok(Value::Id(id, self.flow.node_of(block)))
    }

    /// What holds the cargo when control comes to a hop's node.
    fn carry(&mut self, mut hop: HopId, cargo: Cargo) -> Result<Value, Diagnostic> {
        let flow = self.flow;
        while let ([_], &[feeder]) = (&self.sources[flow.hops[hop].node], &flow.feeders[hop]) {
            if let Some(source) = flow.origins[flow.hops[feeder].node] {
                return self.load(source, cargo);
            }
            hop = feeder;
        }
        if flow.feeders[hop].is_empty() {
            return Ok(Value::Undef);
        }
        let (kind, id) = match cargo {
            Cargo::Value(id) => (self.module.type_of(id)?, Some(id)),
            Cargo::Operand(phi) => (self.phis.all[phi].kind, self.phis.all[phi].id),
        };
        let is_non_uniform = id.is_some_and(|id| self.module.is_non_uniform(id));
        let phi = self.add_phi(Phi { is_non_uniform, ..Phi::new(flow.hops[hop].node, kind) })?;
        self.unfilled.push((phi, hop, cargo));
        Ok(Value::Phi(phi))
    }

    /// What holds the cargo at the end of the block that a route starts from.
    fn load(&mut self, source: BlockId, cargo: Cargo) -> Result<Value, Diagnostic> {
        let id = match cargo {
            Cargo::Value(id) => id,
            Cargo::Operand(phi) => {
                let operands = &self.own_operands[phi];
                let Ok(at) = operands.binary_search_by_key(&source, |operand| operand.0) else {
                    let label = self.body.blocks[source].label;
                    return Err(damaged(format_args!(
                        "an OpPhi has no operand for the block %{label}"
                    )));
                };
                operands[at].1
            }
        };
        self.value(id, source)
    }

    pub fn add_phi(&mut self, phi: Phi) -> Result<PhiId, Diagnostic> {
        if self.phis.all.len() >= MAX_PHIS {
            let message = "the repair would need more than 8,000,000 phis, which is the limit";
            return Err(Diagnostic::new(message, "split the function into smaller ones"));
        }
        Ok(self.phis.all.push(phi))
    }

    pub fn add_operand(&mut self, phi: PhiId, source: Node, value: Value) {
        let phi = &mut self.phis.all[phi];
        let index = self.sources[phi.node].binary_search(&source).expect("a hop takes an edge");
        phi.operands.push((index, value));
    }

    /// Gives every phi its operands, for which there may be more phis.
    pub fn fill_phis(&mut self) -> Result<(), Diagnostic> {
        let (flow, mut done) = (self.flow, 0);
        while let Some(&(phi, hop, cargo)) = self.unfilled.get(done) {
            for &feeder in &flow.feeders[hop] {
                let node = flow.hops[feeder].node;
                let value = match flow.origins[node] {
                    Some(source) => self.load(source, cargo)?,
                    None => self.carry(feeder, cargo)?,
                };
                self.add_operand(phi, node, value);
            }
            done += 1;
        }
        Ok(())
    }
}

pub(super) fn too_new(instruction: Instruction, id: u32) -> Diagnostic {
    let (opcode, byte) = (instruction.opcode(), 4 * instruction.at);
    let message = format!(
        "the instruction at byte {byte}, of opcode {opcode}, is newer than Structurizer's grammar, \
         and may use %{id}, which the repair has to change"
    );
    Diagnostic::new(
        message,
        "mend this function's merges by hand; `structurize lint` lists the faults",
    )
}

fn cannot_carry(id: u32) -> Diagnostic {
    let message = format!(
        "%{id} is a pointer or an image that has to reach its use by another way, but it may not \
         go into a phi and cannot be computed again"
    );
    Diagnostic::new(
        message,
        "compute it in the block that uses it, or run `spirv-opt --legalize-hlsl`",
    )
}
