//! What one function does on its own, between two pieces of work.

use super::{Machine, Move, Stop, Stuck};
use crate::verify::pair::facts::{Address, Symbol, Value};
use crate::verify::pair::form::{Action, Jump, Operand, Register, Side, Switch, WorkKind};
use crate::verify::pair::liveness::Position;
use crate::verify::pair::numbers::Numbers;
use foldhash::HashSet;

/// An address that is made of more is matched as other work is. That bounds all recursion.
const MAX_ADDRESS_SIZE: usize = 32;

impl<'a> Machine<'a, '_> {
    /// Runs one side as far as it can go alone. Called again, it gives the same.
    pub(super) fn advance(&mut self, side: Side) -> Result<Stop<'a>, Stuck> {
        let (routine, mut jumps, mut seen) = (self.routines[side], 0, HashSet::default());
        loop {
            self.spend(1)?;
            let Position { block, index } = self.progress.at[side];
            let body = &routine.blocks[block];
            if let Some(instruction) = body.instructions.get(index) {
                if let Some(stop) = self.act(side, &instruction.action)? {
                    return Ok(stop);
                }
                self.progress.at[side].index += 1;
                continue;
            }
            let (target, value) = match &body.jump {
                Jump::End => return Ok(Stop::End),
                Jump::Unreachable => return Ok(Stop::Unreachable),
                Jump::Always => (0, None),
                Jump::Switch(switch) => match self.decide(side, switch)? {
                    Ok(decision) => decision,
                    Err(stop) => return Ok(stop),
                },
            };
            self.jump(side, target, value)?;
            jumps += 1;
            if jumps > routine.blocks.len() {
                let at = self.progress.at[side];
                let live = self.liveness[side].at(at);
                self.spend(8 + 4 * live.len())?;
                if !seen
                    .insert((at, Vec::from_iter(live.iter().map(|&it| self.registers[side][it]))))
                {
                    return Ok(Stop::Spins);
                }
            }
        }
    }

    fn act(&mut self, side: Side, action: &'a Action) -> Result<Option<Stop<'a>>, Stuck> {
        let value = match *action {
            Action::Copy(_, source) => self.read(side, source),
            // Not even `undef` can make these go either way.
            Action::Test { ref among, .. } if among.is_empty() => Value::Number(0),
            Action::Test { ref among, bits, .. } if *among == Numbers::of_bits(bits) => {
                Value::Number(1)
            }
            Action::Test { of, bits, ref among, .. } => {
                let value = self.read_integer(side, of, bits);
                self.facts.test(value, among, &mut self.sets).ok_or(Stuck::IllTyped)?
            }
            Action::Require(operand) => {
                return Ok((!self.is_defined(side, operand)).then_some(Stop::Undefined(operand)));
            }
            Action::Work(ref work) if work.kind == WorkKind::Address => {
                let operands = Vec::from_iter(work.operands.iter().map(|&it| self.read(side, it)));
                if operands.iter().map(|&it| self.facts.size(it)).sum::<usize>() >= MAX_ADDRESS_SIZE
                {
                    return Ok(Some(Stop::Work(work)));
                }
                self.spend(8)?;
                Value::Address(
                    self.facts.addresses.push(Address { operation: work.operation, operands }),
                )
            }
            Action::Work(ref work) => return Ok(Some(Stop::Work(work))),
        };
        action.result().inspect(|&result| self.write(side, result, value));
        Ok(None)
    }

    /// Reads an operand, and learns that it has no more than some bits.
    fn read_integer(&mut self, side: Side, operand: Operand, bits: u32) -> Value {
        if let Value::Symbol(id) = self.read(side, operand) {
            let symbol = self.facts.symbols[id];
            let fitting = self.sets[symbol.range].intersection(&Numbers::of_bits(bits));
            // Nothing fits only if the types are wrong.
            if !fitting.is_empty() {
                let range = self.sets.id(fitting);
                self.learn(id, Symbol { range, ..symbol });
            }
        }
        self.read(side, operand)
    }

    /// BEFORE's runs on which it is `undef` need no check, so there it is defined from now on.
    fn is_defined(&mut self, side: Side, operand: Operand) -> bool {
        match self.read(side, operand) {
            Value::Symbol(id) | Value::Lies(id, _) if self.facts.symbols[id].may_be_undefined => {
                if side == Side::Before {
                    self.learn(id, Symbol { may_be_undefined: false, ..self.facts.symbols[id] });
                }
                side == Side::Before
            }
            value => value != Value::Undefined,
        }
    }

    /// The index of the target that a switch takes and the number that it sees, or why it waits.
    fn decide(
        &mut self,
        side: Side,
        switch: &Switch,
    ) -> Result<Result<(usize, Option<u64>), Stop<'a>>, Stuck> {
        if !self.is_defined(side, switch.on) {
            return Ok(Err(Stop::Undefined(switch.on)));
        }
        let (id, ranges) = match self.read_integer(side, switch.on, switch.bits) {
            Value::Number(number) => return Ok(Ok((switch.target(number), Some(number)))),
            Value::Lies(id, set) => {
                (id, vec![set, self.sets.minus(self.facts.symbols[id].range, set)])
            }
            Value::Symbol(id) => {
                self.spend(switch.cases.len())?;
                let range = &self.sets[self.facts.symbols[id].range];
                let values = switch.cases.iter().map(|&(value, _)| value);
                let possible = Vec::from_iter(values.filter(|&value| range.contains(value)));
                if possible.is_empty() {
                    return Ok(Ok((0, None)));
                }
                let others = range.minus(&Numbers::listed(possible.iter().copied()));
                let ranges = [others].into_iter().chain(possible.into_iter().map(Numbers::only));
                (id, ranges.filter(|it| !it.is_empty()).map(|it| self.sets.id(it)).collect())
            }
            _ => return Err(Stuck::IllTyped),
        };
        Ok(Err(Stop::Open(id, ranges)))
    }

    fn jump(&mut self, side: Side, target: usize, seen: Option<u64>) -> Result<(), Stuck> {
        let from = self.progress.at[side].block;
        let to = self.routines[side].function.graph.targets(from)[target];
        let copies = self.liveness[side].copies(from, to).to_vec();
        self.spend(copies.len())?;
        let values = Vec::from_iter(copies.iter().map(|copy| self.read(side, copy.source)));
        for (copy, value) in copies.iter().zip(values) {
            self.write(side, copy.result, value);
        }
        self.moves.push(Move { side, to, seen });
        self.progress.at[side] = Position { block: to, index: 0 };
        self.progress.has_jumped[side] = true;
        Ok(())
    }

    /// Takes a choice that only AFTER has for bookkeeping. Says whether the run goes on, and has not
    /// forked. `options` are for 0 and for 1.
    pub(super) fn choose(
        &mut self,
        result: Register,
        condition: Operand,
        options: [Operand; 2],
    ) -> Result<bool, Stuck> {
        let [no, yes] = options.map(|option| self.read(Side::After, option));
        let test = Switch { on: condition, bits: 1, cases: vec![(0, 1)] };
        let value = match self.decide(Side::After, &test)? {
            _ if yes == no => yes,
            Ok((target, _)) => [yes, no][target],
            Err(Stop::Open(symbol, ranges)) => {
                self.fork(symbol, &ranges);
                return Ok(false);
            }
            Err(_) => Value::Undefined,
        };
        self.write(Side::After, result, value);
        self.progress.at[Side::After].index += 1;
        Ok(true)
    }
}
