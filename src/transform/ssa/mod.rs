//! Static single assignment form for a function that has variables, after Cytron and others.
//!
//! [`place`] puts phis on the iterated dominance frontiers of each variable's assignments, and
//! [`rename`] finds the definition that each read sees. Only the phis that a read needs get sources
//! and stay, which gives *pruned* form. [`write`] spells the result. No block is added, so a phi in
//! an entry that has predecessors has one more source, for the start of the function.

mod place;
mod rename;
mod write;

use crate::analysis::Dominators;
use crate::ir::{Access, BlockId, Diagnostic, Function, IdVec, Lists, Text, VariableId, id};

/// Phis and their sources can grow as the square of a function. This many of each are allowed, and
/// [`PHIS_PER_ACCESS`] more for each mention of a variable.
const MAX_PHIS: usize = 1_000_000;
const PHIS_PER_ACCESS: usize = 16;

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
    /// Whether some block reads a variable without assigning it first. If none does, it gets no phi.
    pub crosses_blocks: IdVec<VariableId, bool>,
    /// Each block's phis. Renaming drops those that are not needed.
    placed: Lists<BlockId, DefinitionId>,
    /// Those of the phis that are needed, in block order.
    sources: Lists<DefinitionId, Source>,
    /// For each access: what it reads, or the definition that it makes.
    held: Vec<Held>,
}

/// The function in SSA form, unless it is so already. Its blocks and graph stay as they are.
/// A form that is [too large](Ssa::find) is refused.
pub fn form(function: &Function) -> Result<Option<Function>, Diagnostic> {
    if function.variables.is_empty() {
        return Ok(None);
    }
    Ok(Some(Ssa::find(function)?.write(function)))
}

/// Refuses a `count` of phis, or of their sources, that is past the limit.
fn check_size(function: &Function, count: usize) -> Result<(), Diagnostic> {
    let limit = MAX_PHIS + PHIS_PER_ACCESS * function.variables.accesses.len();
    if count > limit {
        let message = format!(
            "in SSA form this function would have more than {limit} phis or sources of phis, which is the limit for its size"
        );
        return Err(Diagnostic::new(message, "split it into smaller functions"));
    }
    Ok(())
}

impl Ssa {
    /// Refuses a function that needs far more phis than it has instructions.
    pub fn find(function: &Function) -> Result<Self, Diagnostic> {
        let mut ssa = place::phis(function)?;
        ssa.rename(function)?;
        Ok(ssa)
    }

    /// The phis of a block that some read needs.
    pub fn phis_of(&self, block: BlockId) -> impl Iterator<Item = DefinitionId> {
        self.placed[block].iter().copied()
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
    let long_forms = instructions.flat_map(|it| function.variables.long_forms(it.text));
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
