//! What a module says outside its functions: types, constants, names and metadata.

use super::Span;
use foldhash::HashMap;
use std::sync::OnceLock;

/// A language of instructions whose meaning is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum InstructionSet {
    /// LLVM's, and so DXIL's.
    Llvm,
    /// SPIR-V's.
    Spirv,
    /// That of the listings in vkd3d's log.
    Vsir,
    /// Bril's.
    Bril,
}

/// The declarations of a module, which its functions share. Most uses of a function need none, so
/// they are kept as text and indexed at the first look-up.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Declarations {
    /// The language that they and the functions are written in.
    pub instruction_set: InstructionSet,
    text: String,
    #[cfg_attr(feature = "serde", serde(skip))]
    index: OnceLock<HashMap<String, Span>>,
}

/// Lists the parts of a text that can be looked up, each with its key.
pub(crate) type Indexer = fn(&str) -> Vec<(String, &str)>;

impl Declarations {
    pub(crate) fn new(instruction_set: InstructionSet, text: String) -> Self {
        Self { instruction_set, text, index: OnceLock::new() }
    }

    /// The last part that has a key. Every look-up must give the same `indexer`.
    pub(crate) fn get(&self, key: &str, indexer: Indexer) -> Option<&str> {
        let index = self.index.get_or_init(|| {
            let parts = indexer(&self.text).into_iter();
            parts.map(|(key, part)| (key, Span::of(part, &self.text))).collect()
        });
        index.get(key).map(|span| &self.text[span.range()])
    }
}
