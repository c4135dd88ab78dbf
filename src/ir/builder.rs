//! Builds a function from blocks that name each other, in any order.

use super::naming::Naming;
use super::{
    Access, Block, BlockId, Declarations, Diagnostic, Exit, Function, Graph, Id, IdVec, InMemory,
    Instruction, InstructionSet, Lists, MAX_BLOCKS, MAX_EDGES, SourceLine, Span, Text, Value,
    Variable, VariableId, id,
};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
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

struct Mention {
    span: Span,
    block: Option<BlockId>,
}

/// Call [`begin`](Self::begin) and [`end`](Self::end) around each block's contents.
#[derive(Default)]
pub struct FunctionBuilder<'a> {
    /// Until `finish`, its blocks' targets hold label indexes.
    function: Function,
    /// A label is an index here.
    labels: IndexMap<Cow<'a, str>, Mention, RandomState>,
    instructions: Vec<Instruction>,
    naming: Naming<'a>,
    /// The latest instruction or condition: its address in the caller's memory, and our copy.
    latest: (usize, Text),
    line: Option<SourceLine>,
}

impl<'a> FunctionBuilder<'a> {
    pub fn new(name: impl Into<String>) -> Self {
        let mut builder = Self::default();
        builder.function.name = name.into();
        builder
    }

    /// Makes room for about so many blocks, instructions and bytes of text. It comes first.
    pub fn reserve(&mut self, blocks: usize, instructions: usize, text: usize) {
        self.labels.reserve(blocks);
        self.function.blocks = IdVec::with_capacity(blocks);
        self.function.graph = Graph::with_capacity(blocks, 2 * blocks);
        self.function.instructions = Lists::with_capacity(blocks, instructions);
        self.function.strings.reserve(text);
    }

    /// Says what the instructions are written in, for a language that has no declarations.
    pub fn instruction_set(&mut self, set: InstructionSet) {
        self.function.declarations = Some(Declarations::new(set, String::new()).into());
    }

    pub fn label(&mut self, name: impl Into<Cow<'a, str>>, span: Span) -> Label {
        let entry = self.labels.entry(name.into());
        let label = Label::new(entry.index());
        entry.or_insert(Mention { span, block: None });
        label
    }

    /// Starts the next block, whose label is written at `span`.
    pub fn begin(&mut self, label: Label, span: Span) -> Result<BlockId, Diagnostic> {
        let (name, mention) = self.labels.get_index_mut(label.index()).expect("it is our label");
        if mention.block.is_some() {
            let message = format!("block `{name}` is defined twice");
            return Err(Diagnostic::new(message, "rename one of the two, or remove it").at(span));
        }
        if self.function.blocks.len() == MAX_BLOCKS {
            let message = "this function has more than 1,000,000 blocks, which is the limit";
            return Err(Diagnostic::new(message, "split it into smaller functions").at(span));
        }
        let name = self.function.keep(name);
        let block = self.function.blocks.push(Block { name, span, ..Block::default() });
        mention.block = Some(block);
        Ok(block)
    }

    /// Gives the instructions and jumps that follow their line in the original source.
    pub fn source_line(&mut self, line: Option<SourceLine>) {
        self.line = line;
    }

    /// Says what the original source calls `name`.
    pub fn source_name(&mut self, name: &str, in_source: &str) {
        let names = (self.function.keep(name), self.function.keep(in_source));
        self.function.source_names.push(names);
    }

    pub fn instruction(&mut self, text: &str, span: Span) {
        let text = self.keep_latest(text);
        self.instructions.push(Instruction { text, span, line: self.line });
    }

    pub fn condition(&mut self, text: &str) {
        self.open_block().condition = Some(self.keep_latest(text));
    }

    /// Says that `name` holds something on entry, so that an assignment makes no value of it.
    pub fn parameter(&mut self, name: &str) {
        self.naming.parameters.push(self.function.keep(name));
    }

    /// Says that the latest instruction defines `name`, which is a slice of its text.
    pub fn defines(&mut self, name: &str) {
        let block = BlockId::new(self.function.blocks.len() - 1);
        let instruction = self.instructions.len() as u32 - 1;
        self.naming.definitions.push(Value { name: self.place(name), block, instruction });
    }

    /// Says that the latest instruction or condition reads `name`, which is its next such slice.
    /// Names that turn out to be no values are passed over.
    pub fn reads(&mut self, name: &str) {
        self.naming.uses.push(self.place(name));
    }

    /// Makes a phi of the latest definition, which takes `operand`, a slice of its instruction,
    /// after the block `from`. Call [`reads`](Self::reads) for the operand too.
    pub fn phi_source(&mut self, operand: &str, from: impl Into<Cow<'a, str>>) {
        let phi = self.naming.definitions.len() - 1;
        self.naming.phi_sources.push((phi, self.place(operand), from.into()));
    }

    /// Lets names be defined again. If one is, all the defined names are variables too.
    pub fn allow_reassignment(&mut self) {
        self.naming.allows_reassignment = true;
    }

    /// Declares a variable of a language in which a name alone does not tell which is meant.
    pub fn variable(&mut self, name: &str, is_parameter: bool) -> VariableId {
        let name = self.function.keep(name);
        self.function.variables.declared.push(Variable { name, is_parameter })
    }

    /// Says that a local is no variable, and why.
    pub fn in_memory(&mut self, local: InMemory) {
        self.function.variables.in_memory.push(local);
    }

    /// Says that the latest instruction is short for `text`, after any long forms that it has
    /// already. Those then hold its accesses.
    pub fn long_form(&mut self, text: &str) {
        let short = self.instructions.last().expect("an instruction comes first").text;
        let forms = (short, self.keep_latest(text));
        self.function.variables.long_forms.push(forms);
    }

    /// Says that `name`, the next such slice of the latest text, is `variable`.
    pub fn access(&mut self, variable: VariableId, name: &str, is_assignment: bool) {
        let at = self.place(name);
        self.function.variables.accesses.push(Access { variable, at, is_assignment });
    }

    /// Records the merge and continue targets that the open block declares.
    pub fn declares(&mut self, merge_target: Option<Label>, continue_target: Option<Label>) {
        let block = self.open_block();
        block.merge_target = merge_target.map(|label| BlockId::new(label.index()));
        block.continue_target = continue_target.map(|label| BlockId::new(label.index()));
    }

    /// Records that the open block's merge instruction does not stand just before its branch.
    pub fn has_stray_merge(&mut self) {
        self.open_block().has_stray_merge = true;
    }

    /// Records the last block of the loop statement that the open block heads.
    pub fn declares_last_in_loop(&mut self, last: Option<Label>) {
        let block = self.open_block();
        block.last_in_loop = last.map(|label| BlockId::new(label.index()));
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
        let line = self.line;
        let block = self.open_block();
        block.exit_line = line;
        block.span.end = block.span.end.max(span.end);
        self.function.graph.push(exit, targets.iter().map(|label| BlockId::new(label.index())));
        self.function.instructions.push(self.instructions.drain(..));
    }

    pub fn finish(mut self, undefined: Undefined) -> Result<Function, Diagnostic> {
        if self.function.blocks.is_empty() {
            let message = format!("function `{}` has no block", self.function.name);
            return Err(Diagnostic::new(message, "give it a body"));
        }
        if self.function.graph.target_count() > MAX_EDGES {
            let message = "this function has more than 2,000,000 edges, which is the limit";
            let entry = self.function.blocks[BlockId::ENTRY].span;
            return Err(Diagnostic::new(message, "split it into smaller functions").at(entry));
        }
        let mut blocks = Vec::with_capacity(self.labels.len());
        while let Some((name, &Mention { span, block })) = self.labels.get_index(blocks.len()) {
            blocks.push(match (block, undefined) {
                (Some(block), _) => block,
                (None, Undefined::Returns) => {
                    let block = self.begin(Label::new(blocks.len()), span)?;
                    self.end(Exit::Return, &[], span);
                    block
                }
                (None, Undefined::Refused) => {
                    let message = format!("there is no block `{name}` in this function");
                    return Err(Diagnostic::new(message, "define it, or correct the name").at(span));
                }
            });
        }
        let function = &mut self.function;
        for block in function.graph.blocks() {
            let Block { merge_target, continue_target, last_in_loop, .. } =
                &mut function.blocks[block];
            let targets = function.graph.targets_mut(block).iter_mut();
            for target in targets.chain(merge_target).chain(continue_target).chain(last_in_loop) {
                *target = blocks[target.index()];
            }
        }
        let block = |name: &str| self.labels.get(name)?.block;
        function.values = self.naming.link(function, block);
        if self.naming.is_reassigned(&function.values) {
            function.variables = self.naming.variables(function);
        }
        function.parameters = self.naming.parameters;
        Ok(self.function)
    }

    fn keep_latest(&mut self, text: &str) -> Text {
        self.latest = (text.as_ptr().addr(), self.function.keep(text));
        self.latest.1
    }

    fn place(&self, slice: &str) -> Text {
        let start = slice.as_ptr().addr() - self.latest.0;
        self.latest.1.part(start..start + slice.len())
    }

    fn open_block(&mut self) -> &mut Block {
        self.function.blocks.values_mut().last_mut().expect("`begin` comes first")
    }
}
