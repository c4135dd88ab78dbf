//! States, and the join of two.

use super::facts::{Address, Facts, Symbol, SymbolId, Value};
use super::numbers::Sets;
use crate::ir::IdVec;
use foldhash::{HashMap, HashMapExt};

/// A range of more intervals is widened to all numbers.
const MAX_INTERVALS: usize = 256;

/// The values of the live registers at a pair of positions. Equal states have one spelling, since
/// ids are given in order of appearance.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub values: [Vec<Value>; 2],
    pub facts: Facts,
}

impl State {
    /// Keeps only those facts that the values mention.
    pub fn new(values: [Vec<Value>; 2], facts: &Facts, sets: &mut Sets) -> Self {
        let mut join = Join::new([facts; 2], values[0].len(), sets, Widening::Never);
        let values = values.map(|side| side.into_iter().map(|it| join.values(it, it)).collect());
        Self { values, facts: join.joined }
    }

    /// What holds in both.
    pub fn join(&self, new: &Self, sets: &mut Sets, widening: Widening) -> Self {
        let mut join =
            Join::new([&self.facts, &new.facts], self.facts.symbols.len(), sets, widening);
        let [before, after] = [0, 1]
            .map(|side| self.values[side].iter().copied().zip(new.values[side].iter().copied()));
        let has_wildcard =
            before.clone().any(|it| (it.0 == Value::Undefined) != (it.1 == Value::Undefined));
        let (forth, back) = match has_wildcard {
            true => (companions(after.clone()), companions(after.clone().map(|it| (it.1, it.0)))),
            false => Default::default(),
        };
        let before = before.map(|(old, new)| match (old, new) {
            (Value::Undefined, Value::Undefined) => (old, new),
            (Value::Undefined, _) => (back.get(&new).copied().unwrap_or(old), new),
            (_, Value::Undefined) => (old, forth.get(&old).copied().unwrap_or(new)),
            _ => (old, new),
        });
        let before = before.map(|(old, new)| join.values(old, new)).collect();
        let after = after.map(|(old, new)| join.values(old, new)).collect();
        Self { values: [before, after], facts: join.joined }
    }
}

/// For each value that a register of AFTER has in one state, what it has in the other. Among
/// several, `undef` comes first.
fn companions(pairs: impl Iterator<Item = (Value, Value)>) -> HashMap<Value, Value> {
    let mut companions = HashMap::default();
    for (value, other) in pairs {
        let known = companions.entry(value).or_insert(other);
        *known = if other == Value::Undefined { other } else { *known };
    }
    companions
}

/// When a range that grows is given up, so that a loop is not run once for each of its constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widening {
    Never,
    IfScattered,
    Always,
}

struct Join<'a> {
    old: &'a Facts,
    new: &'a Facts,
    sets: &'a mut Sets,
    widening: Widening,
    joined: Facts,
    known: HashMap<(Value, Value), Value>,
    classes: HashMap<(Value, Value), SymbolId>,
}

impl<'a> Join<'a> {
    /// It makes room for about so many `symbols`.
    fn new(
        [old, new]: [&'a Facts; 2],
        symbols: usize,
        sets: &'a mut Sets,
        widening: Widening,
    ) -> Self {
        let joined = Facts { symbols: IdVec::with_capacity(symbols), ..Facts::default() };
        let (known, classes) = (HashMap::new(), HashMap::with_capacity(symbols));
        Self { old, new, sets, widening, joined, known, classes }
    }

    /// The value that is `old` in the one state and `new` in the other. It recurses only as deep as
    /// an address is large.
    fn values(&mut self, old: Value, new: Value) -> Value {
        let (old, new) = (self.old.simplest(old, self.sets), self.new.simplest(new, self.sets));
        match (old, new) {
            (Value::Undefined | Value::Number(_) | Value::Constant(_) | Value::Global(_), _)
                if old == new =>
            {
                old
            }
            (Value::Address(left), Value::Address(right))
                if self.old.addresses[left].operation == self.new.addresses[right].operation =>
            {
                if let Some(&known) = self.known.get(&(old, new)) {
                    return known;
                }
                let (left, right) = (&self.old.addresses[left], &self.new.addresses[right]);
                let pairs = left.operands.iter().zip(&right.operands);
                let operands = pairs.map(|(&old, &new)| self.values(old, new)).collect();
                let id =
                    self.joined.addresses.push(Address { operation: left.operation, operands });
                *self.known.entry((old, new)).or_insert(Value::Address(id))
            }
            _ if self.is_negative(old, new) => {
                let (old, new) = (self.old.not(old, self.sets), self.new.not(new, self.sets));
                let opposite = self.positive(old, new);
                self.joined.not(opposite, self.sets)
            }
            _ => self.positive(old, new),
        }
    }

    /// Of a pair of truth values and its opposite, one is called negative, and is joined by way of
    /// the other.
    fn is_negative(&self, old: Value, new: Value) -> bool {
        let holds_for_least = |facts: &Facts, id, set| {
            let Symbol { range, .. } = facts.symbols[id];
            self.sets[range].bounds().is_some_and(|(least, _)| self.sets[set].contains(least))
        };
        let is_negative = match (old, new) {
            (Value::Lies(id, set), _) => holds_for_least(self.old, id, set),
            (Value::Symbol(_), _) => false,
            (_, Value::Lies(id, set)) => holds_for_least(self.new, id, set),
            _ => (old, new) == (Value::Number(1), Value::Number(0)),
        };
        is_negative && self.old.is_truth(old, self.sets) && self.new.is_truth(new, self.sets)
    }

    fn positive(&mut self, old: Value, new: Value) -> Value {
        if let (Value::Lies(left, left_set), Value::Lies(right, right_set)) = (old, new) {
            let set = self.sets.union(left_set, right_set);
            if self.sets.intersection(set, self.old.symbols[left].range) == left_set
                && self.sets.intersection(set, self.new.symbols[right].range) == right_set
            {
                return Value::Lies(self.class(Value::Symbol(left), Value::Symbol(right)), set);
            }
        }
        Value::Symbol(self.class(old, new))
    }

    fn class(&mut self, old: Value, new: Value) -> SymbolId {
        *self.classes.entry((old, new)).or_insert_with(|| {
            let (left, right) =
                (self.old.summary(old, self.sets), self.new.summary(new, self.sets));
            let range = self.sets.union(left.range, right.range);
            let numbers = &self.sets[range];
            let is_widened = match self.widening {
                Widening::Never => false,
                Widening::IfScattered => numbers.interval_count() > MAX_INTERVALS,
                Widening::Always => numbers.bounds().is_some_and(|(_, greatest)| greatest > 1),
            };
            self.joined.symbols.push(Symbol {
                range: if is_widened && range != left.range { Sets::all() } else { range },
                may_be_undefined: left.may_be_undefined || right.may_be_undefined,
            })
        })
    }
}
