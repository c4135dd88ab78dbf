//! The instructions of a source function that copy a whole struct, array or matrix.

use super::{BlockId, IdVec, TypeId, Types, id};
use std::sync::Arc;

id!(CopyId);

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Aggregates {
    /// In input order.
    pub copies: IdVec<CopyId, AggregateCopy>,
    /// All the functions of a file share them.
    pub types: Arc<Types>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AggregateCopy {
    pub block: BlockId,
    /// Its index among the block's instructions other than phis.
    pub instruction: u32,
    pub ty: TypeId,
    /// The destination, then the source.
    pub places: [Place; 2],
}

/// A variable, or a part of one.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Place {
    pub root: String,
    /// The root's type.
    pub ty: TypeId,
    pub steps: Vec<Step>,
}

/// One index of a path: a field's number, or an element's.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Step {
    Constant(u32),
    /// What stands in one of the instruction's outermost `[ ]`, counted from 0. It is taken from
    /// the text when needed, because later passes rename its variables.
    Dynamic {
        subscript: u32,
        is_name: bool,
    },
}
