//! A path to a difference, in words.

use super::facts::Value;
use super::form::{Action, Interner, Jump, Key, Operand, Routine, Side};
use super::liveness::Position;
use super::machine::{Fault, Machine, Move};
use super::numbers::Numbers;
use crate::ir::{BlockId, Span};
use serde::{Deserialize, Serialize};

/// A path on which the two functions part ways. Each array has BEFORE's, then AFTER's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    /// The blocks that each enters, in stretches at whose ends the two are in step.
    pub legs: Vec<[Vec<Visit>; 2]>,
    /// What differs at the end.
    pub difference: String,
    /// Where each has come to in its file, if that is known.
    pub places: [Option<Span>; 2],
    /// Whether no path on which BEFORE takes fewer jumps shows a difference.
    pub is_shortest: bool,
}

/// A block on a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visit {
    /// The block.
    pub block: BlockId,
    /// What the branch to it saw, as in `%flag = true`.
    pub reason: Option<String>,
}

impl Witness {
    /// The path as a table with a column for each side. The last blocks of a leg are those in
    /// which the two meet, so they share a row.
    pub fn rows(&self) -> impl Iterator<Item = [Option<&Visit>; 2]> {
        self.legs.iter().flat_map(|leg| {
            let height = leg[0].len().max(leg[1].len());
            (0..height).map(move |row| {
                leg.each_ref().map(|visits| visits.get((row + visits.len()).checked_sub(height)?))
            })
        })
    }
}

/// A run that fails.
pub(super) struct Failure {
    pub legs: Vec<Vec<Move>>,
    pub at: [Position; 2],
    pub fault: Fault,
}

impl Failure {
    pub fn witness(self, machine: &Machine, keys: &Interner<Key>, is_shortest: bool) -> Witness {
        let routines = machine.routines;
        let mut legs =
            vec![Side::BOTH.map(|_| vec![Visit { block: BlockId::ENTRY, reason: None }])];
        let mut last = [BlockId::ENTRY; 2];
        for moves in self.legs.iter().filter(|moves| !moves.is_empty()) {
            let mut leg = [Vec::new(), Vec::new()];
            for &Move { side, to, seen } in moves {
                let from = std::mem::replace(&mut last[side], to);
                leg[side].push(Visit { block: to, reason: reason(routines[side], from, seen) });
            }
            legs.push(leg);
        }
        let words = Words { machine, keys, at: self.at };
        let places = Side::BOTH.map(|side| Some(words.place(side)));
        Witness { legs, difference: words.difference(self.fault), places, is_shortest }
    }
}

fn reason(routine: &Routine, from: BlockId, seen: Option<u64>) -> Option<String> {
    let Jump::Switch(switch) = &routine.blocks[from].jump else { return None };
    let name = routine.registers.text(switch.on.register()?);
    Some(match (seen, switch.bits) {
        (None, _) => format!("{name} matches no case"),
        (Some(number), 1) => format!("{name} = {}", number != 0),
        (Some(number), bits) if number > Numbers::mask(bits) / 2 => {
            format!("{name} = -{}", Numbers::mask(bits) - number + 1)
        }
        (Some(number), _) => format!("{name} = {number}"),
    })
}

struct Words<'a, 'm, 'g> {
    machine: &'a Machine<'m, 'g>,
    keys: &'a Interner<Key>,
    at: [Position; 2],
}

impl Words<'_, '_, '_> {
    fn difference(&self, fault: Fault) -> String {
        let doing =
            |side| self.code(side).map_or("nothing more".into(), |code| format!("`{code}`"));
        let [before, after] = Side::BOTH.map(doing);
        match fault {
            Fault::Operation => format!("BEFORE runs {before}, but AFTER runs {after}."),
            Fault::Unreachable => {
                format!("BEFORE runs {before}, but AFTER is at a place that it calls unreachable.")
            }
            Fault::Spins(Side::After) => format!("BEFORE runs {before}, but AFTER loops for ever."),
            Fault::Spins(Side::Before) => format!("BEFORE loops for ever, but AFTER runs {after}."),
            Fault::Undefined(operand) => {
                let name = self.operand(Side::After, operand);
                format!("BEFORE runs {before}, but AFTER depends on {name}, which is undefined.")
            }
            Fault::Operand { index, values, mistaken_for } => {
                let operands =
                    Side::BOTH.map(|side| self.action(side).map(|it| it.operands()[index]));
                let [wanted, given] = Side::BOTH.map(|side| {
                    operands[side].map(|operand| self.operand(side, operand)).unwrap_or_default()
                });
                let is_register = matches!(operands[Side::After], Some(Operand::Register(_)));
                let content = match (values[Side::After], mistaken_for) {
                    _ if !is_register => String::new(),
                    (Value::Undefined, _) => ", which is undefined".into(),
                    (Value::Number(number), _) => format!(", which is {number}"),
                    (_, Some(register)) => {
                        let name = self.operand(Side::Before, Operand::Register(register));
                        format!(", which holds BEFORE's {name}")
                    }
                    _ => ", which holds another value".into(),
                };
                format!("BEFORE gives {wanted} to {before}, but AFTER gives {given}{content}.")
            }
        }
    }

    fn operand(&self, side: Side, operand: Operand) -> String {
        match operand {
            Operand::Register(it) => {
                format!("`{}`", self.machine.routines[side].registers.text(it))
            }
            Operand::Number(number) => number.to_string(),
            Operand::Global(id) => format!("`{}`", self.machine.partners.name(id)),
            Operand::Constant(_) => ["a constant", "another constant"][side].into(),
            Operand::Undefined => "`undef`".into(),
        }
    }

    fn action(&self, side: Side) -> Option<&Action> {
        let Position { block, index } = self.at[side];
        Some(&self.machine.routines[side].blocks[block].instructions.get(index)?.action)
    }

    fn place(&self, side: Side) -> Span {
        let (routine, Position { block, index }) = (self.machine.routines[side], self.at[side]);
        let instruction = routine.blocks[block].instructions.get(index);
        instruction.map_or(routine.function.blocks[block].span, |it| it.span)
    }

    /// The work that a side waits at, as its file has it.
    fn code(&self, side: Side) -> Option<String> {
        let Action::Work(work) = self.action(side)? else { return None };
        let (function, span) = (&self.machine.routines[side].function, self.place(side));
        let shown = function.instructions[self.at[side].block].iter().find(|it| it.span == span);
        Some(shown.map_or(self.keys.text(work.operation), |it| function.text(it.text)).into())
    }
}
