//! The variables of a function that is not in SSA form: where each is assigned and read.
//!
//! An instruction assigns each variable once at most, after all its reads. A condition only reads.
//! What may change in any other way, such as in part or through a pointer, lives in memory and is
//! no variable.

use super::{IdVec, Text, id};

id!(
    /// A variable, by its first mention in the input.
    VariableId
);

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Variable {
    /// Variables of different scopes may share a name.
    pub name: Text,
    /// Whether it holds something on entry.
    pub is_parameter: bool,
}

/// A variable's name where it is assigned or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Access {
    pub variable: VariableId,
    pub at: Text,
    pub is_assignment: bool,
}

/// A local that is no variable, so that it keeps its name in SSA form.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct InMemory {
    pub name: String,
    /// As in "its address is taken". Code stands in backticks.
    pub reason: String,
}

/// Empty for a function that is in SSA form as read.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Variables {
    pub declared: IdVec<VariableId, Variable>,
    /// In the order of their texts.
    pub accesses: Vec<Access>,
    /// Instructions that assign and read with one mention, in order, with each of their long forms.
    pub(super) long_forms: Vec<(Text, Text)>,
    pub in_memory: Vec<InMemory>,
}

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.declared.is_empty()
    }

    /// The texts that hold an instruction's accesses, in the order in which they run. Those of
    /// `x = a[i++]` are `x = a[i]` and `i = i + 1`. Most instructions have just their own.
    pub fn long_forms(&self, instruction: Text) -> impl Iterator<Item = Text> {
        let found = &self.long_forms[instruction.covers(&self.long_forms, |forms| forms.0)];
        found.iter().map(|forms| forms.1).chain(found.is_empty().then_some(instruction))
    }

    /// The accesses in a [long form](Self::long_forms) or a condition, from left to right.
    pub fn accesses_in(&self, text: Text) -> &[Access] {
        &self.accesses[self.places_in(text)]
    }

    /// Where those stand in [`Self::accesses`].
    pub fn places_in(&self, text: Text) -> std::ops::Range<usize> {
        text.covers(&self.accesses, |access| access.at)
    }
}
