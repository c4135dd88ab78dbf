//! What AFTER has added to BEFORE, given that the two are alike.

use super::form::{Action, Jump, Operand, Register, Routine, Side, Switch, WorkKind};
use crate::analysis::{DepthFirst, Loops};
use crate::ir::{BlockId, Id, IdVec, Lists};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How two functions that are alike correspond.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Likeness {
    /// Each block of BEFORE with each of AFTER that does its work, in order.
    pub partners: Vec<[BlockId; 2]>,
    /// What each block of AFTER does for the structurizer.
    pub roles: IdVec<BlockId, Role>,
    /// What AFTER has more of than BEFORE.
    pub overhead: Overhead,
}

/// The part that a block of AFTER plays, beyond its partner's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role {
    /// It has no partner.
    pub is_added: bool,
    /// It gives a flag a constant.
    pub is_launcher: bool,
    /// It branches on a flag.
    pub is_trampoline: bool,
}

/// Counts over the blocks that can be reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overhead {
    /// Phis and variables that get a constant somewhere, and serve only to steer branches.
    pub flags: usize,
    /// The places that give a flag a constant.
    pub stores: usize,
    /// The branches on a flag.
    pub tests: usize,
    /// Loops.
    pub loops: usize,
    /// Blocks.
    pub blocks: usize,
    /// The other phis and variables, which carry values.
    pub copies: usize,
    /// The second and later blocks that do the work of one.
    pub duplicates: usize,
}

impl Likeness {
    pub(super) fn find(routines: [&Routine; 2], met: &BTreeSet<[BlockId; 2]>) -> Self {
        let partners = with_namesakes(routines, met);
        let [before, after] = routines.map(Steering::find);
        let mut roles = after.roles.clone();
        for &[own, other] in &partners {
            let (role, old) = (&mut roles[other], before.roles[own]);
            role.is_added = false;
            role.is_launcher &= !old.is_launcher;
            role.is_trampoline &= !old.is_trampoline;
        }
        let works = |side: Side, block: BlockId| routines[side].has_work(block);
        let working = Vec::from_iter(
            met.iter().filter(|it| works(Side::Before, it[0]) && works(Side::After, it[1])),
        );
        let [originals, versions] =
            [0, 1].map(|side| BTreeSet::from_iter(working.iter().map(|it| it[side])).len());
        let more = |count: fn(&Overhead) -> usize| {
            count(&after.counts).saturating_sub(count(&before.counts))
        };
        let overhead = Overhead {
            flags: more(|it| it.flags),
            stores: more(|it| it.stores),
            tests: more(|it| it.tests),
            loops: more(|it| it.loops),
            blocks: more(|it| it.blocks),
            copies: more(|it| it.copies),
            duplicates: versions.saturating_sub(originals),
        };
        Self { partners, roles, overhead }
    }

    /// The blocks of the other side that go with one.
    pub fn partners_of(&self, side: Side, block: BlockId) -> impl Iterator<Item = BlockId> {
        let pairs = self.partners.iter().filter(move |pair| pair[side] == block);
        pairs.map(move |pair| pair[side.other()])
    }
}

/// A block that does nothing meets no other. If most names were kept, its name tells its partner.
fn with_namesakes(routines: [&Routine; 2], met: &BTreeSet<[BlockId; 2]>) -> Vec<[BlockId; 2]> {
    let [before, after] = routines.map(|routine| &routine.function);
    let kept = met.iter().filter(|it| before.block_name(it[0]) == after.block_name(it[1])).count();
    let mut partners = met.clone();
    if 2 * kept > met.len() {
        let idle = |side: Side| {
            let blocks =
                routines[side].blocks.ids().filter(move |&it| !routines[side].has_work(it));
            blocks.map(move |block| (routines[side].function.block_name(block), block))
        };
        let names = HashMap::from_iter(idle(Side::Before));
        partners
            .extend(idle(Side::After).filter_map(|(name, block)| Some([*names.get(name)?, block])));
    }
    partners.into_iter().collect()
}

/// One function's flags, and what is done with them.
struct Steering {
    counts: Overhead,
    roles: IdVec<BlockId, Role>,
}

/// A value that bookkeeping passes on, in a block or as it leaves one.
struct Flow {
    block: BlockId,
    from: Operand,
    to: Register,
}

impl Steering {
    fn find(routine: &Routine) -> Self {
        let walk = DepthFirst::walk(&routine.function.graph);
        let (mut flows, mut worked_on, mut tested) = (Vec::new(), Vec::new(), Vec::new());
        for &block in walk.preorder() {
            let body = &routine.blocks[block];
            for phi in &body.phis {
                let sources = phi.sources.iter().filter(|source| walk.reaches(source.0));
                flows.extend(sources.map(|&(block, from)| Flow { block, from, to: phi.result }));
            }
            for action in body.instructions.iter().map(|it| &it.action) {
                let is_work = matches!(action, Action::Work(work) if work.choice().is_none());
                let operands = action.operands().iter();
                match action.result() {
                    _ if is_work => worked_on.extend(operands.filter_map(|it| it.register())),
                    Some(to) => flows.extend(operands.map(|&from| Flow { block, from, to })),
                    None => {}
                }
            }
            tested.extend(body.jump.operand().and_then(Operand::register).map(|it| (block, it)));
        }
        let count = routine.registers.len();
        let moves = flows.iter().filter_map(|flow| Some((flow.from.register()?, flow.to)));
        let backwards = Lists::grouped(count, moves.clone().map(|(from, to)| (to, from)));
        let forwards = Lists::grouped(count, moves);
        let stores = || flows.iter().filter(|flow| matches!(flow.from, Operand::Number(_)));
        worked_on.extend(compared_integers(routine, &forwards));
        let is_data = closure(&backwards, worked_on);
        let steers = closure(&backwards, tested.iter().map(|it| it.1).collect());
        let is_stored = |flow: &&Flow| steers[flow.to] && !is_data[flow.to];
        let is_flagged = closure(&forwards, stores().filter(is_stored).map(|it| it.to).collect());

        let loops = Loops::find(&routine.function.graph).len();
        let mut counts = Overhead { loops, blocks: walk.preorder().len(), ..Overhead::default() };
        let mut roles =
            IdVec::filled(Role { is_added: true, ..Role::default() }, routine.blocks.len());
        for register in merged(routine, &walk, &flows) {
            let is_flag = is_flagged[register] && steers[register] && !is_data[register];
            *(if is_flag { &mut counts.flags } else { &mut counts.copies }) += 1;
        }
        for flow in stores().filter(is_stored) {
            counts.stores += 1;
            roles[flow.block].is_launcher = true;
        }
        for &(block, _) in tested.iter().filter(|it| is_flagged[it.1]) {
            counts.tests += 1;
            roles[block].is_trampoline = true;
        }
        Self { counts, roles }
    }
}

/// The integers that are compared and may come from work. They are the program's own, not flags.
fn compared_integers(routine: &Routine, forwards: &Lists<Register, Register>) -> Vec<Register> {
    let (mut computed, mut compared) = (Vec::from_iter(routine.inputs.keys().copied()), Vec::new());
    for body in routine.blocks.values() {
        for instruction in &body.instructions {
            match instruction.action {
                Action::Work(ref work)
                    if work.kind != WorkKind::Address && work.choice().is_none() =>
                {
                    computed.extend(work.result)
                }
                Action::Test { of, bits: 2.., .. } => compared.extend(of.register()),
                _ => {}
            }
        }
        if let Jump::Switch(Switch { on, bits: 2.., .. }) = body.jump {
            compared.extend(on.register());
        }
    }
    let is_computed = closure(forwards, computed);
    compared.retain(|&register| is_computed[register]);
    compared
}

/// The phis, and the variables that are assigned in more than one block.
fn merged(routine: &Routine, walk: &DepthFirst, flows: &[Flow]) -> BTreeSet<Register> {
    let phis = walk.preorder().iter().flat_map(|&block| &routine.blocks[block].phis);
    let mut homes = IdVec::filled(None, routine.registers.len());
    let again = flows.iter().filter(|flow| *homes[flow.to].get_or_insert(flow.block) != flow.block);
    phis.map(|phi| phi.result).chain(again.map(|flow| flow.to)).collect()
}

/// What some registers lead to, themselves included.
fn closure(next: &Lists<Register, Register>, mut todo: Vec<Register>) -> IdVec<Register, bool> {
    let mut is_reached = IdVec::from_iter(Register::all(next.len()).map(|_| false));
    while let Some(register) = todo.pop() {
        if !std::mem::replace(&mut is_reached[register], true) {
            todo.extend(&next[register]);
        }
    }
    is_reached
}
