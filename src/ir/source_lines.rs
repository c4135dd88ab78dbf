//! The source that a function was compiled from, as far as its debug information tells.

use super::{BlockId, Function, IdVec, Module, id};

id!(
    /// One of the files that a module was compiled from.
    FileId
);

/// The files that a module was compiled from.
pub type SourceFiles = IdVec<FileId, SourceFile>;

/// A file that debug information names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SourceFile {
    /// Its path, as the compiler was given it.
    pub path: String,
    /// Its text if the module embeds it, with each line at the number that the compiler gave it.
    pub text: Option<String>,
}

impl SourceFile {
    /// The path without its folders.
    pub fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// A line of the original source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SourceLine {
    /// The file that it is in.
    pub file: FileId,
    /// Its number, from 1.
    pub number: u32,
}

impl Function {
    /// The line of a block's first instruction that has one, or else that of its jump. Phis are
    /// passed over, since theirs is where a variable was declared.
    pub fn source_line(&self, block: BlockId) -> Option<SourceLine> {
        let exit_line = self.blocks.get(block)?.exit_line;
        let own = |it: &super::Instruction| it.line.filter(|_| !self.values.is_phi(it.text));
        self.instructions[block].iter().find_map(own).or(exit_line)
    }

    /// "line 14", or "line 14 of noise.h" outside the file that the function starts in.
    pub fn describe_line(&self, line: SourceLine) -> String {
        if self.source_line(BlockId::ENTRY).is_none_or(|first| first.file == line.file) {
            return format!("line {}", line.number);
        }
        format!("line {} of {}", line.number, self.sources[line.file].name())
    }
}

impl Module {
    /// The files that it was compiled from, with their text if it embeds that.
    pub fn sources(&self) -> &[SourceFile] {
        self.functions.first().map_or(&[], |function| function.sources.values())
    }
}
