//! The variables of a function that is not in SSA form: where each is assigned and read.
//!
//! An instruction assigns one variable at most, after all its reads. A condition only reads.
//! What may change in any other way (in part, through a pointer, inside an expression) lives in
//! memory and is no variable.

use super::{IdVec, Text, id};
use serde::{Deserialize, Serialize};

id!(
    /// A variable, by its first mention in the input.
    VariableId
);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// Variables of different scopes may share a name.
    pub name: Text,
    /// Whether it holds something on entry.
    pub is_parameter: bool,
}

/// A variable's name where it is assigned or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub variable: VariableId,
    pub at: Text,
    pub is_assignment: bool,
}

/// Empty for a function that is in SSA form as read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variables {
    pub declared: IdVec<VariableId, Variable>,
    /// In the order of their texts.
    pub accesses: Vec<Access>,
    /// Instructions that assign and read with one mention, in order, each with its long form.
    pub(super) long_forms: Vec<(Text, Text)>,
}

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.declared.is_empty()
    }

    /// The text that holds an instruction's accesses: `i = i + 1` for `i++`, and otherwise its own.
    pub fn long_form(&self, instruction: Text) -> Text {
        let found = instruction.covers(&self.long_forms, |forms| forms.0);
        self.long_forms[found].first().map_or(instruction, |forms| forms.1)
    }

    /// The accesses in a [long form](Self::long_form) or a condition, from left to right.
    pub fn accesses_in(&self, text: Text) -> &[Access] {
        &self.accesses[self.places_in(text)]
    }

    /// Where those stand in [`Self::accesses`].
    pub fn places_in(&self, text: Text) -> std::ops::Range<usize> {
        text.covers(&self.accesses, |access| access.at)
    }
}
