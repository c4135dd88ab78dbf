//! Values, and what is known of them.

use super::form::{GlobalId, Key};
use super::numbers::{Numbers, SetId, Sets};
use crate::ir::{IdVec, id};

id!(
    /// An unknown value.
    SymbolId
);

id!(AddressId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Undefined,
    Number(u64),
    Constant(Key),
    Global(GlobalId),
    Symbol(SymbolId),
    /// 1 if the symbol lies in the set, or else 0.
    Lies(SymbolId, SetId),
    Address(AddressId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub range: SetId,
    pub may_be_undefined: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    pub operation: Key,
    pub operands: Vec<Value>,
}

/// What the ids in some values stand for.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    pub symbols: IdVec<SymbolId, Symbol>,
    pub addresses: IdVec<AddressId, Address>,
}

impl Facts {
    pub fn unknown(&mut self) -> Value {
        Value::Symbol(self.symbols.push(Symbol { range: Sets::all(), may_be_undefined: false }))
    }

    /// The one form that all equal values have, given their symbol's range.
    pub fn simplest(&self, value: Value, sets: &mut Sets) -> Value {
        let (Value::Symbol(id) | Value::Lies(id, _)) = value else { return value };
        let Symbol { range, may_be_undefined } = self.symbols[id];
        let Value::Lies(_, set) = value else {
            return match sets[range].bounds() {
                Some((low, high)) if low == high && !may_be_undefined => Value::Number(low),
                _ => value,
            };
        };
        let set = sets.intersection(set, range);
        match sets[set].bounds() {
            None if !may_be_undefined => Value::Number(0),
            _ if set == range && !may_be_undefined => Value::Number(1),
            Some((1, 1)) if self.is_truth(Value::Symbol(id), sets) => Value::Symbol(id),
            _ => Value::Lies(id, set),
        }
    }

    /// Whether it is 0 or 1, unless it is `undef`.
    pub fn is_truth(&self, value: Value, sets: &Sets) -> bool {
        match value {
            Value::Undefined | Value::Number(0 | 1) | Value::Lies(..) => true,
            Value::Symbol(id) => sets[self.symbols[id].range].bounds().is_some_and(|it| it.1 <= 1),
            _ => false,
        }
    }

    /// Whether a value is among some numbers. None if it is no integer.
    pub fn test(&self, value: Value, among: &Numbers, sets: &mut Sets) -> Option<Value> {
        let (id, set) = match value {
            Value::Undefined => return Some(value),
            Value::Number(number) => return Some(Value::Number(among.contains(number).into())),
            Value::Symbol(id) => (id, among.clone()),
            Value::Lies(id, set) => {
                let (all, inside) = (&sets[self.symbols[id].range], &sets[set]);
                let set = match (among.contains(0), among.contains(1)) {
                    (true, true) => all.clone(),
                    (true, false) => all.minus(inside),
                    (false, true) => inside.clone(),
                    (false, false) => Numbers::listed([]),
                };
                (id, set)
            }
            _ => return None,
        };
        Some(self.simplest(Value::Lies(id, sets.id(set)), sets))
    }

    /// The opposite of a truth value.
    pub fn not(&self, value: Value, sets: &mut Sets) -> Value {
        self.test(value, &Numbers::only(0), sets).expect("a truth value is an integer")
    }

    /// The numbers that it may be, and whether it may be `undef` instead.
    pub fn summary(&self, value: Value, sets: &mut Sets) -> Symbol {
        let (range, may_be_undefined) = match value {
            Value::Symbol(id) => return self.symbols[id],
            Value::Undefined => (sets.id(Numbers::listed([])), true),
            Value::Number(number) => (sets.id(Numbers::only(number)), false),
            Value::Lies(id, _) => (sets.id(Numbers::of_bits(1)), self.symbols[id].may_be_undefined),
            _ => (Sets::all(), false),
        };
        Symbol { range, may_be_undefined }
    }

    /// How many addresses it is made of.
    pub fn size(&self, value: Value) -> usize {
        let Value::Address(id) = value else { return 0 };
        1 + self.addresses[id].operands.iter().map(|&operand| self.size(operand)).sum::<usize>()
    }
}
