//! Runs both functions from one state to the next ones.

mod bookkeeping;

use super::facts::{Facts, Symbol, SymbolId, Value};
use super::form::{Key, Operand, Register, Routine, Side, Work};
use super::globals::Partners;
use super::join::State;
use super::liveness::{Liveness, Position};
use super::numbers::{SetId, Sets};
use crate::ir::{BlockId, IdVec};
use foldhash::HashMap;
use std::collections::BTreeSet;

/// Why a search cannot go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stuck {
    OutOfFuel,
    /// A branch tests something that is no integer.
    IllTyped,
}

/// Where a function's bookkeeping has led.
pub enum Stop<'a> {
    Work(&'a Work),
    /// A branch, which each of these ranges of a symbol decides.
    Open(SymbolId, Vec<SetId>),
    End,
    Unreachable,
    /// It needs a value that may be `undef`.
    Undefined(Operand),
    /// It loops for ever, and does no work.
    Spins,
}

/// What AFTER does wrong.
#[derive(Clone, Copy)]
pub enum Fault {
    /// Other work than BEFORE's, or none.
    Operation,
    /// The same work, but the operand of this index differs.
    Operand {
        index: usize,
        values: [Value; 2],
        /// A register of BEFORE that has the value which AFTER gives instead.
        mistaken_for: Option<Register>,
    },
    Unreachable,
    Undefined(Operand),
    /// This side alone loops for ever.
    Spins(Side),
}

/// A jump that a run takes.
#[derive(Clone, Copy)]
pub struct Move {
    pub side: Side,
    pub to: BlockId,
    /// What its switch saw, if that is one number.
    pub seen: Option<u64>,
}

/// The end of one run from a state.
pub struct Arrival {
    pub at: [Position; 2],
    pub moves: Vec<Move>,
    pub result: Result<State, Fault>,
}

enum Undo {
    Register(Side, Register, Value),
    Symbol(SymbolId, Symbol),
}

/// How far a run has come since its state.
#[derive(Clone, Copy)]
struct Progress {
    at: [Position; 2],
    has_jumped: [bool; 2],
    has_forked: bool,
}

/// A run that is yet to be made.
struct Fork {
    progress: Progress,
    undo_count: usize,
    move_count: usize,
    assumption: (SymbolId, SetId),
}

pub struct Machine<'a, 'g> {
    pub routines: [&'a Routine; 2],
    pub partners: &'a mut Partners<'g>,
    pub sets: Sets,
    /// How many more steps may be made.
    pub fuel: usize,
    /// Each block of BEFORE with those of AFTER that start its work or, if it has none, make its choice.
    pub met: BTreeSet<[BlockId; 2]>,
    /// A block of AFTER with work whose hints are not BEFORE's.
    pub other_hints: Option<BlockId>,
    liveness: [Liveness<'a>; 2],
    /// Those that are not live hold what earlier runs left.
    registers: [IdVec<Register, Value>; 2],
    facts: Facts,
    progress: Progress,
    undos: Vec<Undo>,
    moves: Vec<Move>,
    forks: Vec<Fork>,
}

impl<'a, 'g> Machine<'a, 'g> {
    /// None if too much is live.
    pub fn new(routines: [&'a Routine; 2], partners: &'a mut Partners<'g>) -> Option<Self> {
        Some(Self {
            routines,
            partners,
            sets: Sets::new(),
            fuel: 0,
            met: BTreeSet::new(),
            other_hints: None,
            liveness: [Liveness::find(routines[0])?, Liveness::find(routines[1])?],
            registers: routines.map(|it| IdVec::filled(Value::Undefined, it.registers.len())),
            facts: Facts::default(),
            progress: Progress {
                at: [Position::START; 2],
                has_jumped: [false; 2],
                has_forked: false,
            },
            undos: Vec::new(),
            moves: Vec::new(),
            forks: Vec::new(),
        })
    }

    /// The state as both functions start.
    pub fn start(&mut self) -> State {
        let (mut facts, mut inputs) = (Facts::default(), HashMap::<Key, Value>::default());
        let values = Side::BOTH.map(|side| {
            let value = |register| match self.routines[side].inputs.get(register) {
                Some(&key) => *inputs.entry(key).or_insert_with(|| facts.unknown()),
                None => Value::Undefined,
            };
            let live = self.liveness[side].at(Position::START);
            live.iter().map(value).collect()
        });
        State::new(values, &facts, &mut self.sets)
    }

    /// Makes every run from a state, each up to the next place where runs may meet.
    pub fn explore(&mut self, at: [Position; 2], state: &State) -> Result<Vec<Arrival>, Stuck> {
        for side in Side::BOTH {
            let live = self.liveness[side].at(at[side]);
            for (&register, &value) in live.iter().zip(&state.values[side]) {
                self.registers[side][register] = value;
            }
        }
        self.facts.clone_from(&state.facts);
        self.progress = Progress { at, has_jumped: [false; 2], has_forked: false };
        self.undos.clear();
        self.moves.clear();
        self.forks.clear();
        let mut arrivals = Vec::new();
        loop {
            if let Some(result) = self.run()? {
                let size = result.as_ref().map_or(0, |it| it.values[0].len() + it.values[1].len());
                // What is kept holds memory, so it costs more than a step.
                self.spend(32 + 4 * (size + self.moves.len()))?;
                arrivals.push(Arrival { at: self.progress.at, moves: self.moves.clone(), result });
            }
            let Some(fork) = self.forks.pop() else { return Ok(arrivals) };
            self.resume(fork);
        }
    }

    /// Gives nothing if the run ends well, or forks.
    fn run(&mut self) -> Result<Option<Result<State, Fault>>, Stuck> {
        loop {
            let before = self.advance(Side::Before)?;
            if matches!(before, Stop::Unreachable | Stop::Undefined(_)) {
                return Ok(None);
            }
            let after = self.advance(Side::After)?;
            let Progress { has_jumped, has_forked, .. } = self.progress;
            let fault = match (before, &after) {
                (Stop::Open(symbol, ranges), _) => {
                    if matches!(after, Stop::Open(same, _) if same == symbol) {
                        let blocks = self.progress.at.map(|at| at.block);
                        let is_idle = !self.routines[Side::Before].has_work(blocks[Side::Before]);
                        self.met.extend(is_idle.then_some(blocks));
                        // If only one had moved, a cycle of states could hide that it alone spins.
                        if has_jumped == [true; 2] {
                            return Ok(Some(Ok(self.state())));
                        }
                    }
                    self.fork(symbol, &ranges);
                    return Ok(None);
                }
                (_, Stop::Open(symbol, ranges)) => {
                    self.fork(*symbol, ranges);
                    return Ok(None);
                }
                (Stop::End, Stop::End) | (Stop::Spins, Stop::Spins) => return Ok(None),
                (Stop::Work(before), Stop::Work(after)) => match self.work(before, after) {
                    Ok(()) if has_forked || has_jumped != [false; 2] => {
                        return Ok(Some(Ok(self.state())));
                    }
                    Ok(()) => continue,
                    Err(fault) => fault,
                },
                (_, Stop::Unreachable) => Fault::Unreachable,
                (_, &Stop::Undefined(operand)) => Fault::Undefined(operand),
                (_, Stop::Spins) => Fault::Spins(Side::After),
                (Stop::Spins, _) => Fault::Spins(Side::Before),
                _ => Fault::Operation,
            };
            let Stop::Work(work) = after else { return Ok(Some(Err(fault))) };
            let Some((result, (condition, options))) = work.result.zip(work.choice()) else {
                return Ok(Some(Err(fault)));
            };
            if !self.choose(result, condition, options)? {
                return Ok(None);
            }
        }
    }

    /// Does the next work of both, if it is the same.
    fn work(&mut self, before: &Work, after: &Work) -> Result<(), Fault> {
        if before.operation != after.operation || before.operands.len() != after.operands.len() {
            return Err(Fault::Operation);
        }
        for (index, (&left, &right)) in before.operands.iter().zip(&after.operands).enumerate() {
            let values = [self.read(Side::Before, left), self.read(Side::After, right)];
            if !self.allows(values) {
                let live = self.liveness[Side::Before].at(self.progress.at[Side::Before]);
                let holds_it = |&it: &Register| self.registers[Side::Before][it] == values[1];
                let mistaken_for = live.iter().copied().find(holds_it);
                return Err(Fault::Operand { index, values, mistaken_for });
            }
        }
        let blocks = self.progress.at.map(|at| at.block);
        if self.progress.has_jumped[Side::Before] || self.met.is_empty() {
            self.met.insert(blocks);
        }
        if before.hints != after.hints {
            self.other_hints = Some(blocks[Side::After]);
        }
        let value = self.facts.unknown();
        for (side, work) in [(Side::Before, before), (Side::After, after)] {
            work.result.inspect(|&result| self.write(side, result, value));
            self.progress.at[side].index += 1;
        }
        Ok(())
    }

    /// Whether AFTER's value may stand for BEFORE's. It recurses only as deep as an address is large.
    fn allows(&mut self, values: [Value; 2]) -> bool {
        match values.map(|value| self.facts.simplest(value, &mut self.sets)) {
            [before, after] if before == after => true,
            [Value::Undefined, _] => true,
            [Value::Global(before), Value::Global(after)] => self.partners.pair(before, after),
            [Value::Address(before), Value::Address(after)] => {
                let [before, after] = [before, after].map(|id| self.facts.addresses[id].clone());
                let mut operands = before.operands.into_iter().zip(after.operands);
                before.operation == after.operation && operands.all(|pair| self.allows(pair.into()))
            }
            _ => false,
        }
    }

    fn state(&mut self) -> State {
        let values = Side::BOTH.map(|side| {
            let live = self.liveness[side].at(self.progress.at[side]);
            live.iter().map(|&register| self.registers[side][register]).collect()
        });
        State::new(values, &self.facts, &mut self.sets)
    }

    fn fork(&mut self, symbol: SymbolId, ranges: &[SetId]) {
        self.forks.extend(ranges.iter().rev().map(|&range| Fork {
            progress: Progress { has_forked: true, ..self.progress },
            undo_count: self.undos.len(),
            move_count: self.moves.len(),
            assumption: (symbol, range),
        }));
    }

    fn resume(&mut self, fork: Fork) {
        for undo in self.undos.drain(fork.undo_count..).rev() {
            match undo {
                Undo::Register(side, register, value) => self.registers[side][register] = value,
                Undo::Symbol(id, symbol) => self.facts.symbols[id] = symbol,
            }
        }
        self.moves.truncate(fork.move_count);
        self.progress = fork.progress;
        let (symbol, range) = fork.assumption;
        self.learn(symbol, Symbol { range, ..self.facts.symbols[symbol] });
    }

    fn read(&mut self, side: Side, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => {
                self.facts.simplest(self.registers[side][register], &mut self.sets)
            }
            Operand::Number(number) => Value::Number(number),
            Operand::Constant(key) => Value::Constant(key),
            Operand::Global(id) => Value::Global(self.partners.in_before(id)),
            Operand::Undefined => Value::Undefined,
        }
    }

    fn write(&mut self, side: Side, register: Register, value: Value) {
        let old = std::mem::replace(&mut self.registers[side][register], value);
        self.undos.push(Undo::Register(side, register, old));
    }

    fn learn(&mut self, id: SymbolId, symbol: Symbol) {
        let old = std::mem::replace(&mut self.facts.symbols[id], symbol);
        self.undos.push(Undo::Symbol(id, old));
    }

    fn spend(&mut self, steps: usize) -> Result<(), Stuck> {
        self.fuel = self.fuel.checked_sub(steps).ok_or(Stuck::OutOfFuel)?;
        Ok(())
    }
}
