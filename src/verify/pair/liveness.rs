//! Which registers may still be read at each position, and which copies each edge makes.

use super::form::{Instruction, Operand, Register, Routine};
use crate::ir::{BlockId, Id, IdVec, Lists};
use foldhash::HashMap;
use std::rc::Rc;

/// The most pairs of a block and a register that is live at its end.
const MAX_LIVE: usize = 50_000_000;

/// The place before an instruction or, after the last, before the jump.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub block: BlockId,
    pub index: usize,
}

impl Position {
    pub const START: Self = Self { block: BlockId::ENTRY, index: 0 };
}

/// What a phi does on one edge.
#[derive(Clone, Copy)]
pub struct EdgeCopy {
    target: BlockId,
    pub result: Register,
    pub source: Operand,
}

pub struct Liveness<'a> {
    routine: &'a Routine,
    /// By the edge's source, in order of target.
    copies: Lists<BlockId, EdgeCopy>,
    live_out: IdVec<BlockId, Vec<Register>>,
    known: HashMap<Position, Rc<[Register]>>,
    /// All false, except while [`Self::at`] walks a block.
    is_live: IdVec<Register, bool>,
}

impl<'a> Liveness<'a> {
    /// None if too much is live.
    pub fn find(routine: &'a Routine) -> Option<Self> {
        let copies = routine.blocks.iter().flat_map(|(target, body)| {
            body.phis.iter().flat_map(move |phi| {
                let copy = move |source| EdgeCopy { target, result: phi.result, source };
                phi.sources.iter().map(move |&(from, source)| (from, copy(source)))
            })
        });
        let copies = Lists::grouped(routine.blocks.len(), Vec::from_iter(copies).into_iter());
        Some(Self {
            routine,
            live_out: live_out(routine, &copies)?,
            copies,
            known: HashMap::default(),
            is_live: IdVec::filled(false, routine.registers.len()),
        })
    }

    pub fn copies(&self, from: BlockId, to: BlockId) -> &[EdgeCopy] {
        let all = &self.copies[from];
        &all[all.partition_point(|it| it.target < to)..all.partition_point(|it| it.target <= to)]
    }

    /// In order.
    pub fn at(&mut self, position: Position) -> Rc<[Register]> {
        let find = || {
            let body = &self.routine.blocks[position.block];
            let tested = body.jump.operand().and_then(Operand::register);
            let mut read =
                Vec::from_iter(self.live_out[position.block].iter().copied().chain(tested));
            read.iter().for_each(|&register| self.is_live[register] = true);
            for Instruction { action, .. } in body.instructions[position.index..].iter().rev() {
                action.result().inspect(|&result| self.is_live[result] = false);
                for register in action.operands().iter().filter_map(|it| it.register()) {
                    self.is_live[register] = true;
                    read.push(register);
                }
            }
            read.retain(|&register| std::mem::take(&mut self.is_live[register]));
            read.sort_unstable();
            read.into()
        };
        self.known.entry(position).or_insert_with(find).clone()
    }
}

#[derive(Clone, Copy)]
enum Access {
    Writes,
    /// Before any write in the block.
    Reads,
    /// For a phi.
    ReadsAtEnd,
}

fn accesses(
    routine: &Routine,
    copies: &Lists<BlockId, EdgeCopy>,
) -> Lists<Register, (BlockId, Access)> {
    let mut accesses = Vec::new();
    let mut written_in = IdVec::filled(None, routine.registers.len());
    for (block, body) in routine.blocks.iter() {
        let phis = body.phis.iter().map(|phi| (&[][..], Some(phi.result)));
        let actions = body.instructions.iter().map(|it| (it.action.operands(), it.action.result()));
        let tested = body.jump.operand();
        for (operands, result) in phis.chain(actions).chain([(tested.as_slice(), None)]) {
            let read = operands.iter().filter_map(|operand| operand.register());
            let exposed = read.filter(|&register| written_in[register] != Some(block));
            accesses.extend(exposed.map(|register| (register, (block, Access::Reads))));
            if let Some(result) = result {
                written_in[result] = Some(block);
                accesses.push((result, (block, Access::Writes)));
            }
        }
        let sources = copies[block].iter().filter_map(|copy| copy.source.register());
        accesses.extend(sources.map(|register| (register, (block, Access::ReadsAtEnd))));
    }
    Lists::grouped(routine.registers.len(), accesses.iter().copied())
}

/// Walks backwards from the reads of each register in turn.
fn live_out(
    routine: &Routine,
    copies: &Lists<BlockId, EdgeCopy>,
) -> Option<IdVec<BlockId, Vec<Register>>> {
    let (accesses, sources) = (accesses(routine, copies), routine.function.graph.predecessors());
    let mut live_out = IdVec::filled(Vec::new(), routine.blocks.len());
    let mut writes = IdVec::filled(None, routine.blocks.len());
    let (mut ends, mut room) = (Vec::new(), MAX_LIVE);
    for register in Register::all(routine.registers.len()) {
        for &(block, access) in &accesses[register] {
            match access {
                Access::Writes => writes[block] = Some(register),
                Access::Reads => ends.extend(&sources[block]),
                Access::ReadsAtEnd => ends.push(block),
            }
        }
        while let Some(block) = ends.pop() {
            if live_out[block].last() != Some(&register) {
                room = room.checked_sub(1)?;
                live_out[block].push(register);
                if writes[block] != Some(register) {
                    ends.extend(&sources[block]);
                }
            }
        }
    }
    Some(live_out)
}
