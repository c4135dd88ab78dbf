//! Static single assignment form for a function that has variables, after Cytron and others.
//!
//! [`place`] puts phis on the iterated dominance frontiers of each variable's assignments,
//! [`rename`] finds the definition that each read sees, and the phis that no read needs are then
//! dropped, which gives *pruned* form. [`write`] spells the result. No block is added, so a phi in
//! an entry that has predecessors has one more source, for the start of the function.

mod place;
mod rename;
mod write;

use crate::analysis::Dominators;
use crate::ir::{Access, BlockId, Function, IdVec, Lists, Text, VariableId, id};

id!(
    /// An assignment or a phi. The phis come first, in the order in which they were placed.
    DefinitionId
);

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub variable: VariableId,
    pub block: BlockId,
    /// For a phi: the block in whose frontier it was found.
    pub cause: Option<BlockId>,
    /// From 1, among the variables of one name. A phi that nothing needs has none.
    pub version: Option<u32>,
}

/// What a variable holds: a definition, or else what it held when the function started.
pub type Held = Option<DefinitionId>;

/// What a phi takes after a block.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub from: BlockId,
    pub held: Held,
}

/// Every decision of the construction.
pub struct Ssa {
    pub dominators: Dominators,
    pub definitions: IdVec<DefinitionId, Definition>,
    /// The variables that reachable blocks assign, in the order in which their phis were placed.
    pub assigned: Vec<VariableId>,
    /// The reachable blocks that assign each variable.
    pub assigned_in: Lists<VariableId, BlockId>,
    /// The block that assigns a variable before anything reads it, and dominates all its accesses.
    pub scopes: IdVec<VariableId, Option<BlockId>>,
    /// Each block's phis, needed or not.
    placed: Lists<BlockId, DefinitionId>,
    /// In block order.
    sources: Lists<DefinitionId, Source>,
    /// For each access: what it reads, or the definition that it makes.
    held: Vec<Held>,
}

/// The function in SSA form, unless it is so already. Its blocks and graph stay as they are.
pub fn form(function: &Function) -> Option<Function> {
    (!function.variables.is_empty()).then(|| Ssa::find(function).write(function))
}

impl Ssa {
    pub fn find(function: &Function) -> Self {
        let mut ssa = place::phis(function);
        ssa.rename(function);
        ssa
    }

    /// The phis of a block that some read needs.
    pub fn phis_of(&self, block: BlockId) -> impl Iterator<Item = DefinitionId> {
        self.placed[block].iter().copied().filter(|&phi| self.definitions[phi].version.is_some())
    }

    pub fn sources(&self, phi: DefinitionId) -> &[Source] {
        &self.sources[phi]
    }

    /// The accesses in one of [`texts`], from left to right, each with what it reads or makes.
    pub fn accesses_in<'a>(
        &'a self,
        function: &'a Function,
        text: Text,
    ) -> impl Iterator<Item = (Access, Held)> {
        let places = function.variables.places_in(text);
        places.map(|place| (function.variables.accesses[place], self.held[place]))
    }
}

/// The texts of a block that can hold accesses, in the order in which they run.
pub fn texts(function: &Function, block: BlockId) -> impl Iterator<Item = Text> {
    let instructions = function.instructions[block].iter();
    let long_forms = instructions.map(|instruction| function.variables.long_form(instruction.text));
    long_forms.chain(function.blocks[block].condition)
}

/// Where a block's accesses stand in the function's list, in the order in which they happen.
fn places(function: &Function, block: BlockId) -> impl Iterator<Item = usize> {
    let variables = &function.variables;
    texts(function, block).flat_map(move |text| {
        let places = variables.places_in(text);
        let assigns = move |place: &usize| variables.accesses[*place].is_assignment;
        places.clone().filter(move |place| !assigns(place)).chain(places.filter(assigns))
    })
}
