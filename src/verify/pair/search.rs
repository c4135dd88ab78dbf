//! The searches over the states of two functions: with joins for a proof, and without for a path.

use super::form::{Interner, Key, Routine, Side};
use super::globals::Partners;
use super::join::{State, Widening};
use super::liveness::Position;
use super::machine::{Arrival, Machine, Move, Stuck};
use super::witness::Failure;
use super::{Likeness, Outcome};
use crate::ir::{BlockId, Graph, IdVec};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use indexmap::map::Entry;
use petgraph::visit::DfsPostOrder;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The steps that one search may make, and how many more for each block and instruction.
const FUEL: usize = 20_000_000;
const FUEL_PER_ITEM: usize = 2_000;
/// A state that has been explored so often gives up its ranges when they grow again.
const VISITS_BEFORE_WIDENING: usize = 12;

pub fn decide(routines: [&Routine; 2], keys: &Interner<Key>, partners: &mut Partners) -> Outcome {
    let undecided = |reason: &str| Outcome::Undecided(reason.into());
    if let Some(doubt) = routines.iter().find_map(|routine| routine.doubt.as_ref()) {
        return undecided(doubt);
    }
    let Some(mut machine) = Machine::new(routines, partners) else {
        return undecided("too many values are live at once");
    };
    let bodies = routines.iter().flat_map(|routine| routine.blocks.values());
    let items: usize = bodies.map(|body| 1 + body.phis.len() + body.instructions.len()).sum();
    let ample = FUEL + FUEL_PER_ITEM * items;
    if prove(&mut machine, ample) != Ok(true) {
        machine.met.clear();
        machine.other_hints = None;
        match find_failure(&mut machine, Keep::Every, FUEL) {
            Ok(None) => {}
            Ok(Some(failure)) => return Outcome::Different(failure.witness(&machine, keys, true)),
            Err(Stuck::IllTyped) => return undecided("a branch tests a value that is no integer"),
            Err(Stuck::OutOfFuel) => {
                return match find_failure(&mut machine, Keep::Novel, ample.min(5 * FUEL)) {
                    Ok(Some(failure)) => Outcome::Different(failure.witness(&machine, keys, false)),
                    _ => undecided("neither a proof nor a difference was found within the budget"),
                };
            }
        }
    }
    match machine.other_hints.map(|block| routines[Side::After].function.block_name(block)) {
        Some(block) => {
            undecided(&format!("an instruction in `{block}` has other attributes or metadata"))
        }
        None => Outcome::Alike(Likeness::find(routines, &machine.met)),
    }
}

/// Joins states until none changes. Says whether no run failed.
fn prove(machine: &mut Machine, fuel: usize) -> Result<bool, Stuck> {
    machine.fuel = fuel;
    let finish_times = finish_times(&machine.routines[Side::Before].function.graph);
    let mut states = IndexMap::<_, _, foldhash::fast::RandomState>::default();
    states.insert([Position::START; 2], (machine.start(), 0));
    // In reverse postorder, so that a state has most of its sources before it is explored.
    let mut changed = BTreeSet::from([(Reverse(0), 0)]);
    while let Some((_, index)) = changed.pop_first() {
        let (&at, (state, visits)) = states.get_index_mut(index).expect("no state is removed");
        *visits += 1;
        for Arrival { at, result, .. } in machine.explore(at, state)? {
            let Ok(new) = result else { return Ok(false) };
            let entry = states.entry(at);
            let index = entry.index();
            match entry {
                Entry::Vacant(entry) => _ = entry.insert((new, 0)),
                Entry::Occupied(mut entry) => {
                    let (old, visits) = entry.get_mut();
                    let is_old = *visits >= VISITS_BEFORE_WIDENING;
                    let widening = if is_old { Widening::Always } else { Widening::IfScattered };
                    if !absorb(old, &new, machine, widening) {
                        continue;
                    }
                }
            }
            changed.insert((Reverse(finish_times[at[Side::Before].block]), index));
        }
    }
    Ok(true)
}

/// Joins `new` into `old`, and says whether that changed it.
fn absorb(old: &mut State, new: &State, machine: &mut Machine, widening: Widening) -> bool {
    old != new && {
        let joined = old.join(new, &mut machine.sets, widening);
        std::mem::replace(old, joined) != *old
    }
}

fn finish_times(graph: &Graph) -> IdVec<BlockId, usize> {
    let (mut times, mut walk) =
        (IdVec::filled(0, graph.len()), DfsPostOrder::new(graph, BlockId::ENTRY));
    for (time, block) in std::iter::from_fn(|| walk.next(graph)).enumerate() {
        times[block] = time;
    }
    times
}

/// Which states a search without joins explores.
#[derive(Clone, Copy)]
enum Keep {
    Every,
    /// Those that add something to the join of the earlier ones at their positions.
    Novel,
}

/// Dijkstra's search, where a path is as long as the jumps that BEFORE takes.
fn find_failure(machine: &mut Machine, keep: Keep, fuel: usize) -> Result<Option<Failure>, Stuck> {
    machine.fuel = fuel;
    let start =
        Arrival { at: [Position::START; 2], moves: Vec::new(), result: Ok(machine.start()) };
    let (mut queue, mut serials) = (BTreeMap::from([((0, 0), (start, None))]), 1..);
    let mut legs: Vec<(Vec<Move>, Option<usize>)> = Vec::new();
    let (mut seen, mut joins) = (HashSet::default(), HashMap::default());
    while let Some(((length, _), (Arrival { at, moves, result }, previous))) = queue.pop_first() {
        let state = match result {
            Ok(state) => state,
            Err(fault) => {
                let earlier = std::iter::successors(previous, |&leg: &usize| legs[leg].1);
                let mut path = Vec::from_iter(
                    [moves].into_iter().chain(earlier.map(|leg| legs[leg].0.clone())),
                );
                path.reverse();
                return Ok(Some(Failure { legs: path, at, fault }));
            }
        };
        let is_kept = match (keep, joins.get_mut(&at)) {
            (Keep::Every, _) => seen.insert((at, state.clone())),
            (Keep::Novel, Some(join)) => absorb(join, &state, machine, Widening::IfScattered),
            (Keep::Novel, None) => joins.insert(at, state.clone()).is_none(),
        };
        if is_kept {
            legs.push((moves, previous));
            for (arrival, serial) in machine.explore(at, &state)?.into_iter().zip(&mut serials) {
                let jumps = arrival.moves.iter().filter(|it| it.side == Side::Before).count();
                queue.insert((length + jumps, serial), (arrival, Some(legs.len() - 1)));
            }
        }
    }
    Ok(None)
}
