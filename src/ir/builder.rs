//! Builds a function from blocks that name each other, in any order.

use super::{
    Block, BlockId, Diagnostic, Exit, Function, Id, IdVec, Instruction, MAX_BLOCKS, Span, id,
};
use foldhash::HashMap;
use std::borrow::Cow;

id!(
    /// A block's name, which may be used before the block is defined.
    Label
);

/// What becomes of a label that is used but never defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undefined {
    /// It is a block that returns. Such blocks come last, in order of mention.
    Returns,
    Refused,
}

struct Mention<'a> {
    name: Cow<'a, str>,
    span: Span,
    block: Option<BlockId>,
}

/// Call [`begin`](Self::begin) and [`end`](Self::end) around each block's contents.
#[derive(Default)]
pub struct FunctionBuilder<'a> {
    /// Until `finish`, its graph's targets hold label indexes.
    function: Function,
    labels: HashMap<Cow<'a, str>, Label>,
    mentions: IdVec<Label, Mention<'a>>,
    instructions: Vec<Instruction>,
}

impl<'a> FunctionBuilder<'a> {
    pub fn new(name: impl Into<String>) -> Self {
        let mut builder = Self::default();
        builder.function.name = name.into();
        builder
    }

    pub fn label(&mut self, name: impl Into<Cow<'a, str>>, span: Span) -> Label {
        *self.labels.entry(name.into()).or_insert_with_key(|name| {
            self.mentions.push(Mention { name: name.clone(), span, block: None })
        })
    }

    /// Starts the next block, whose label is written at `span`.
    pub fn begin(&mut self, label: Label, span: Span) -> Result<BlockId, Diagnostic> {
        let mention = &mut self.mentions[label];
        if mention.block.is_some() {
            let message = format!("block `{}` is defined twice", mention.name);
            return Err(Diagnostic::new(message, "rename one of the two, or remove it").at(span));
        }
        if self.function.blocks.len() == MAX_BLOCKS {
            let message = "this function has more than 1,000,000 blocks, which is the limit";
            return Err(Diagnostic::new(message, "split it into smaller functions").at(span));
        }
        let name = self.function.keep(&mention.name);
        let block = self.function.blocks.push(Block { name, span, ..Block::default() });
        mention.block = Some(block);
        Ok(block)
    }

    pub fn instruction(&mut self, text: &str, span: Span) {
        self.instructions.push(Instruction { text: self.function.keep(text), span });
    }

    pub fn condition(&mut self, text: &str) {
        self.open_block().condition = Some(self.function.keep(text));
    }

    /// Gives the next case of a switch its value.
    pub fn case(&mut self, value: &str) {
        let value = self.function.keep(value);
        self.open_block().cases.push(value);
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.function.notes.push(sentence.into());
    }

    /// Ends the open block with the jump written at `span`.
    pub fn end(&mut self, exit: Exit, targets: &[Label], span: Span) {
        debug_assert!(exit == Exit::with_targets(targets.len()) || exit == Exit::Switch);
        let block = self.open_block();
        block.span.end = block.span.end.max(span.end);
        self.function.graph.push(exit, targets.iter().map(|label| BlockId::new(label.index())));
        self.function.instructions.push(self.instructions.drain(..));
    }

    pub fn finish(mut self, undefined: Undefined) -> Result<Function, Diagnostic> {
        let mut blocks = Vec::with_capacity(self.mentions.len());
        for label in self.mentions.ids() {
            let Mention { ref name, span, block } = self.mentions[label];
            blocks.push(match (block, undefined) {
                (Some(block), _) => block,
                (None, Undefined::Returns) => {
                    let block = self.begin(label, span)?;
                    self.end(Exit::Return, &[], span);
                    block
                }
                (None, Undefined::Refused) => {
                    let message = format!("there is no block `{name}` in this function");
                    return Err(Diagnostic::new(message, "define it, or correct the name").at(span));
                }
            });
        }
        let graph = &mut self.function.graph;
        for block in graph.blocks() {
            for target in graph.targets_mut(block) {
                *target = blocks[target.index()];
            }
        }
        Ok(self.function)
    }

    fn open_block(&mut self) -> &mut Block {
        self.function.blocks.values_mut().last_mut().expect("`begin` comes first")
    }
}
