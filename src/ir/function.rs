//! Functions as read: a graph, with the names and instructions of its blocks.

use super::{BlockId, Diagnostic, Graph, IdVec, Lists, Span};
use serde::{Deserialize, Serialize};

/// Everything that one file holds.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The functions that have a body, in input order.
    pub functions: Vec<Function>,
    /// The parts that could not be read. One broken function does not lose the others.
    pub problems: Vec<Diagnostic>,
}

impl From<Function> for Module {
    fn from(function: Function) -> Self {
        Self { functions: vec![function], problems: Vec::new() }
    }
}

/// A string kept by a [`Function`]; [`Function::text`] gives it back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text(Span);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub graph: Graph,
    pub blocks: IdVec<BlockId, Block>,
    pub instructions: Lists<BlockId, Instruction>,
    /// What the reader ignored or had to choose, as sentences for the user.
    pub notes: Vec<String>,
    strings: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub name: Text,
    pub span: Span,
    /// What a branch or switch tests, where the input says.
    pub condition: Option<Text>,
    /// The value of each case of a switch, where the input says. The default has none.
    pub cases: Vec<Text>,
}

/// One line of a block, other than its final jump.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Instruction {
    pub text: Text,
    pub span: Span,
}

impl Function {
    /// A function whose blocks are named by their numbers.
    pub fn numbered(name: &str, graph: Graph) -> Self {
        let mut function = Self { name: name.into(), ..Self::default() };
        for block in graph.blocks() {
            let name = function.keep(&block.number().to_string());
            function.blocks.push(Block { name, ..Block::default() });
            function.instructions.push([]);
        }
        Self { graph, ..function }
    }

    pub fn text(&self, text: Text) -> &str {
        &self.strings[text.0.range()]
    }

    pub fn block_name(&self, block: BlockId) -> &str {
        self.text(self.blocks[block].name)
    }

    pub(crate) fn keep(&mut self, text: &str) -> Text {
        let start = self.strings.len();
        self.strings.push_str(text);
        Text((start..self.strings.len()).into())
    }
}
