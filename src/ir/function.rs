//! Functions as read: a graph, with the names and instructions of its blocks.

use super::{
    Aggregates, BlockId, Declarations, Diagnostic, Graph, IdVec, Lists, Log, Phi, SourceFiles,
    SourceLine, Span, Values, Variables,
};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Everything that one file holds.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The functions that have a body, in input order, but a hull shader's phases as they run.
    pub functions: Vec<Function>,
    /// The parts that could not be read. One broken function does not lose the others.
    pub problems: Vec<Diagnostic>,
}

impl From<Function> for Module {
    fn from(function: Function) -> Self {
        Self { functions: vec![function], problems: Vec::new() }
    }
}

impl Extend<Result<Function, Diagnostic>> for Module {
    fn extend<Results: IntoIterator<Item = Result<Function, Diagnostic>>>(
        &mut self,
        results: Results,
    ) {
        for result in results {
            match result {
                Ok(function) => self.functions.push(function),
                Err(problem) => self.problems.push(problem),
            }
        }
    }
}

/// A string kept by a [`Function`]; [`Function::text`] gives it back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Text(Span);

impl Text {
    /// Where this lies in `whole`, of which it is a part.
    pub fn within(self, whole: Self) -> Range<usize> {
        (self.0.start - whole.0.start) as usize..(self.0.end - whole.0.start) as usize
    }

    pub(super) fn is_before(self, other: Self) -> bool {
        self.0.start < other.0.start
    }

    pub(crate) fn part(self, range: Range<usize>) -> Self {
        let start = self.0.start as usize;
        debug_assert!(start + range.end <= self.0.end as usize);
        Self((start + range.start..start + range.end).into())
    }

    /// Which of `items`, whose texts are in order, are parts of this.
    pub(super) fn covers<T>(self, items: &[T], text: impl Fn(&T) -> Self) -> Range<usize> {
        let first = items.partition_point(|item| text(item).0.start < self.0.start);
        let inside = items[first..].iter().take_while(|item| text(item).0.end <= self.0.end);
        first..first + inside.count()
    }
}

/// The part that a function plays in a hull shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Phase {
    /// Runs once for each control point.
    ControlPoint,
    /// Runs once for the patch, in DXIL.
    PatchConstant,
    /// Works out some of the patch constants, in shader model 5.
    Fork,
    /// Runs after the fork phases.
    Join,
}

impl Phase {
    /// Its name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::ControlPoint => "control-point",
            Self::PatchConstant => "patch-constant",
            Self::Fork => "fork",
            Self::Join => "join",
        }
    }
}

/// One function as read.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Function {
    /// No other function of its module has it.
    pub name: String,
    /// Its part, if it is one of a hull shader.
    pub phase: Option<Phase>,
    /// Its control flow.
    pub graph: Graph,
    /// What the graph does not say about each block.
    pub blocks: IdVec<BlockId, Block>,
    /// Each block's instructions in order.
    pub instructions: Lists<BlockId, Instruction>,
    #[doc(hidden)]
    pub values: Values,
    #[doc(hidden)]
    pub variables: Variables,
    #[doc(hidden)]
    pub aggregates: Aggregates,
    /// Whether its instructions are statements that a person wrote, and so shown by default.
    pub is_source: bool,
    /// Whether SPIR-V's rules of structured control flow bind it, as they do a shader but no kernel.
    pub needs_structure: bool,
    /// In source code, the sorted names of all the functions that its file defines, with `::name`
    /// for a method.
    pub defined: Arc<[String]>,
    /// The names of its parameters, where its instructions' meaning is known.
    pub parameters: Vec<Text>,
    /// What its module declares, where its instructions' meaning is known.
    pub declarations: Option<Arc<Declarations>>,
    /// The files that its module was compiled from.
    pub sources: Arc<SourceFiles>,
    /// Names in its instructions, each with what debug information says that the source calls it.
    pub source_names: Vec<(Text, Text)>,
    /// vkd3d's own results, if the function comes from a log. They can be huge, so they stay
    /// where the file was read.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub log: Option<Log>,
    /// What the reader ignored or had to choose, as sentences for the user.
    pub notes: Vec<String>,
    pub(super) strings: String,
    /// The words of its code, once they have been asked for.
    #[cfg_attr(feature = "serde", serde(skip))]
    words: OnceLock<foldhash::HashSet<Box<str>>>,
}

/// A block as read.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Block {
    /// No other block of its function has it.
    pub name: Text,
    /// Where it stands in the input.
    pub span: Span,
    /// What a branch or switch tests, where the input says.
    pub condition: Option<Text>,
    /// The value of each case of a switch, where the input says. The default has none.
    pub cases: Vec<Text>,
    /// Where the input declares that this block's construct ends, as SPIR-V does. It is no edge.
    pub merge_target: Option<BlockId>,
    /// Where the input declares that this block's loop continues. It is no edge.
    pub continue_target: Option<BlockId>,
    /// Whether something other than its branch follows a SPIR-V merge instruction.
    pub has_stray_merge: bool,
    /// The line of the original source that its jump comes from.
    pub exit_line: Option<SourceLine>,
    /// For the header of a loop statement in source code: the last block that is written inside it.
    pub last_in_loop: Option<BlockId>,
}

/// One line of a block. The final jump is one only if it does more, such as return a value.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Instruction {
    /// As the input spells it.
    pub text: Text,
    /// Where it stands in the input.
    pub span: Span,
    /// The line of the original source that it comes from.
    pub line: Option<SourceLine>,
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

    /// A string that this function keeps.
    pub fn text(&self, text: Text) -> &str {
        &self.strings[text.0.range()]
    }

    /// The name of a block of the input.
    pub fn block_name(&self, block: BlockId) -> &str {
        self.text(self.blocks[block].name)
    }

    /// A block's instructions other than phis, each with its index among all.
    pub(crate) fn instructions_but_phis(
        &self,
        block: BlockId,
    ) -> impl Iterator<Item = (usize, &Instruction)> {
        let index = |phi: &Phi| self.values.definitions[phi.value].instruction as usize;
        let mut phis = self.values.phis_of(block).iter().map(index).peekable();
        let all = self.instructions[block].iter().enumerate();
        all.filter(move |(index, _)| phis.next_if_eq(index).is_none())
    }

    /// The value of a switch's case, or its index where the input gives none.
    pub fn case(&self, switch: BlockId, case: usize) -> String {
        let given = self.blocks[switch].cases.get(case);
        given.map_or_else(|| case.to_string(), |&text| self.text(text).into())
    }

    /// A name for a variable that the structurizer adds: `wanted`, with underscores after it if the
    /// function's own code has that word.
    pub(crate) fn unused_name(&self, mut wanted: String) -> String {
        // Values in SSA form have a sigil, so only variables can clash.
        if self.is_source || !self.variables.is_empty() {
            let words = self.words.get_or_init(|| {
                let lines = self.instructions.items().iter().map(|instruction| instruction.text);
                let texts = lines.chain(self.blocks.values().iter().filter_map(|it| it.condition));
                let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
                texts.flat_map(|text| self.text(text).split(is_gap)).map(Box::from).collect()
            });
            while words.contains(&*wanted) {
                wanted.push('_');
            }
        }
        wanted
    }

    pub(crate) fn keep(&mut self, text: &str) -> Text {
        let start = self.strings.len();
        self.strings.push_str(text);
        Text((start..self.strings.len()).into())
    }
}
