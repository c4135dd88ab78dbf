//! What a statement reads and writes, in regions that cannot overlap.

use crate::ir::expression::{Body, Effect, Expression, Kind, SlotId, Statement, Storage};
use crate::ir::{BlockId, IdVec, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// A value, which a phi's copy or the next round of a loop may write again.
    Value(ValueId),
    /// A local variable whose address serves only to load and store.
    Private(SlotId),
    /// Everything else that can change.
    Shared,
}

pub struct Memory {
    storage: IdVec<SlotId, Storage>,
    /// The slot that a value points into, where that is known.
    pointees: IdVec<ValueId, Option<SlotId>>,
}

impl Memory {
    /// `order` has each block after its dominators.
    pub fn new(body: &Body, order: &[BlockId]) -> Self {
        let storage = body.slots.values().iter().map(|slot| slot.storage).collect();
        let mut memory = Self { storage, pointees: IdVec::filled(None, body.source_names.len()) };
        for statement in order.iter().flat_map(|&block| &body.blocks[block].statements) {
            if let (Some(value), Kind::AddressOf) = (statement.defined(), &statement.value.kind) {
                memory.pointees[value] = memory.root(&statement.value.operands[0]);
            }
        }
        for statement in body.blocks.values().iter().flat_map(|block| block.all()) {
            let is_tracked =
                statement.defined().is_some_and(|value| memory.pointees[value].is_some());
            let value = if is_tracked { &statement.value.operands[0] } else { &statement.value };
            let places = statement.targets().iter().filter(|target| target.value().is_none());
            places.chain([value]).for_each(|part| memory.note_escapes(part));
        }
        memory
    }

    /// The slot that a place is a part of, where that is known.
    fn root(&self, place: &Expression) -> Option<SlotId> {
        match (&place.kind, &place.operands[..]) {
            (&Kind::Slot(slot), _) => Some(slot),
            (Kind::Dereference, [pointer]) => self.pointees[pointer.value()?],
            (Kind::Member(_) | Kind::Swizzle(_) | Kind::Index, [whole, ..]) => self.root(whole),
            _ => None,
        }
    }

    /// A local whose address is put to any other use may change whenever memory does.
    fn note_escapes(&mut self, expression: &Expression) {
        let escaped = match (&expression.kind, &expression.operands[..]) {
            (Kind::Dereference, [pointer]) if pointer.value().is_some() => return,
            (&Kind::Value(pointer), _) => self.pointees[pointer],
            (Kind::AddressOf, [place]) => self.root(place),
            _ => None,
        };
        if let Some(slot) = escaped.filter(|&slot| self.storage[slot] == Storage::Local) {
            self.storage[slot] = Storage::Memory;
        }
        expression.operands.iter().for_each(|operand| self.note_escapes(operand));
    }

    /// That of a place, unless it cannot change.
    fn region(&self, place: &Expression) -> Option<Region> {
        match self.root(place).map(|slot| (slot, self.storage[slot])) {
            Some((_, Storage::ReadOnly)) => None,
            Some((slot, Storage::Local)) => Some(Region::Private(slot)),
            _ => Some(Region::Shared),
        }
    }

    /// Whether anything that an expression reads passes a test.
    pub fn reads(&self, expression: &Expression, test: &impl Fn(Region) -> bool) -> bool {
        let is_read = match expression.kind {
            Kind::Value(value) => test(Region::Value(value)),
            Kind::Slot(_) | Kind::Dereference => self.region(expression).is_some_and(test),
            Kind::Call(_, Effect::Reads | Effect::Writes) => test(Region::Shared),
            Kind::AddressOf => return self.address_reads(&expression.operands[0], test),
            _ => false,
        };
        is_read || expression.operands.iter().any(|operand| self.reads(operand, test))
    }

    /// The same for finding a place, which does not read the place itself.
    fn address_reads(&self, place: &Expression, test: &impl Fn(Region) -> bool) -> bool {
        let any = |all: &[Expression]| all.iter().any(|operand| self.reads(operand, test));
        match (&place.kind, &place.operands[..]) {
            (Kind::Slot(_) | Kind::Dereference, operands) => any(operands),
            (Kind::Member(_) | Kind::Swizzle(_) | Kind::Index, [whole, index @ ..]) => {
                self.address_reads(whole, test) || any(index)
            }
            _ => self.reads(place, test),
        }
    }

    pub fn writes(&self, statement: &Statement) -> impl Iterator<Item = Region> {
        let targets = statement.targets().iter();
        let assigned = targets.map(|it| it.value().map(Region::Value).or_else(|| self.region(it)));
        assigned.flatten().chain(super::shape::writes(&statement.value).then_some(Region::Shared))
    }
}
