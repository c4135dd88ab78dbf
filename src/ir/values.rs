//! The values of a function in SSA form: where each is defined and used, and its phis.
//!
//! Only what an instruction of the function defines, once, is a value. Parameters, globals,
//! constants and variables that are assigned again can be read anywhere, so no pass moves them.

use super::{BlockId, IdVec, Text, id};

id!(
    /// A value, by the place of its definition in the input.
    ValueId
);

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Value {
    /// The name, as a part of the defining instruction's text.
    pub name: Text,
    pub block: BlockId,
    /// The defining instruction's index among those of the block.
    pub instruction: u32,
}

/// A value's name where it is read: in an instruction, a condition or a phi's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Use {
    pub value: ValueId,
    pub at: Text,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Phi {
    pub value: ValueId,
    /// In block order, one for each predecessor at most.
    pub sources: Vec<PhiSource>,
    /// For a phi in the entry: what it takes as the function starts.
    pub initial: Option<Text>,
}

impl Phi {
    pub fn source(&self, from: BlockId) -> Option<Text> {
        let index = self.sources.binary_search_by_key(&from, |source| source.from).ok()?;
        Some(self.sources[index].operand)
    }
}

/// What a phi takes when control comes from a block.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PhiSource {
    pub from: BlockId,
    /// A value or a constant, as a part of the phi's text.
    pub operand: Text,
}

/// Each list is in input order.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Values {
    pub definitions: IdVec<ValueId, Value>,
    pub uses: Vec<Use>,
    pub phis: Vec<Phi>,
    /// The values other than phis that are written as temporaries. A reader leaves this empty.
    pub moved: Vec<ValueId>,
}

impl Values {
    /// The uses that lie in an instruction, a condition or an operand.
    pub fn uses_in(&self, text: Text) -> &[Use] {
        &self.uses[text.covers(&self.uses, |used| used.at)]
    }

    /// The values that an instruction defines.
    pub fn defined_in(&self, text: Text) -> impl Iterator<Item = ValueId> + use<> {
        text.covers(self.definitions.values(), |value| value.name).map(super::Id::new)
    }

    pub fn phis_of(&self, block: BlockId) -> &[Phi] {
        let home = |phi: &Phi| self.definitions[phi.value].block;
        let rest = &self.phis[self.phis.partition_point(|phi| home(phi) < block)..];
        &rest[..rest.partition_point(|phi| home(phi) == block)]
    }

    pub fn is_phi(&self, instruction: Text) -> bool {
        self.defined_in(instruction).any(|value| self.phi(value).is_some())
    }

    pub fn is_temporary(&self, value: ValueId) -> bool {
        self.phi(value).is_some() || self.moved.binary_search(&value).is_ok()
    }

    /// The phi that defines `value`, if one does.
    pub fn phi(&self, value: ValueId) -> Option<&Phi> {
        let index = self.phis.binary_search_by_key(&value, |phi| phi.value).ok()?;
        Some(&self.phis[index])
    }
}
