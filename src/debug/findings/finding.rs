//! One entry of the list.

use crate::ir::{BlockId, Edge, Function, SourceLine, Span};
use crate::story::Story;
use crate::trace::{Sentence, Subject};
use serde::{Deserialize, Serialize};

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// A module breaks SPIR-V's rules of structured control flow.
    Invalid,
    /// vkd3d gives a phi the wrong value.
    Miscompile,
    /// vkd3d refuses the graph.
    Refusal,
    /// A vkd3d log differs from our results.
    Log,
    /// The lanes that run a wave operation together change, or may.
    Wave,
    /// The program nests past the limit of a language.
    Depth,
    /// The reader had to choose, or left something out.
    Reader,
}

impl Kind {
    /// In the order in which they are listed.
    pub const ALL: [Self; 7] = [
        Self::Invalid,
        Self::Miscompile,
        Self::Refusal,
        Self::Log,
        Self::Wave,
        Self::Depth,
        Self::Reader,
    ];

    /// Its name in commands, JSON and the page.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Miscompile => "miscompile",
            Self::Refusal => "refusal",
            Self::Log => "log",
            Self::Wave => "wave",
            Self::Depth => "depth",
            Self::Reader => "reader",
        }
    }

    /// The kind with that [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

/// How much a finding matters. The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    /// The shader goes wrong.
    Error,
    /// It goes wrong for some target, or on some input.
    Warning,
    /// Nothing goes wrong, so it fails no build.
    Note,
}

impl Severity {
    /// The gravest comes first.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    /// Its name in messages, JSON and the page.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// Something that is wrong with a function, or worth knowing of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// What it is about.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub sentence: Sentence,
    /// Its place in the file's text, unless it is about the whole function.
    pub span: Option<Span>,
    /// Its block of the input, likewise.
    pub block: Option<BlockId>,
    /// Its line of the original source, if debug information tells.
    pub line: Option<SourceLine>,
    /// What the views show of it. The one to select comes first.
    pub subjects: Vec<Subject>,
    /// A path through the input's graph that shows the fault, or nothing.
    pub witness: Vec<BlockId>,
    /// What to change, where that is known.
    pub fix: Option<Sentence>,
    /// The step of the [`Story`] that explains it, if one does.
    pub step: Option<usize>,
}

impl Finding {
    pub(crate) fn new(kind: Kind, severity: Severity, sentence: Sentence) -> Self {
        let (subjects, witness) = (Vec::new(), Vec::new());
        let (span, block, line, fix, step) = (None, None, None, None, None);
        Self { kind, severity, sentence, span, block, line, subjects, witness, fix, step }
    }

    /// Places it at a block of the input.
    pub(crate) fn at(mut self, function: &Function, block: BlockId) -> Self {
        self.subjects.push(Subject::Block(block));
        Self { span: Some(function.blocks[block].span), block: Some(block), ..self }
    }

    /// The blocks that a drawing must show for it to be understood.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        let of_subjects = self.subjects.iter().flat_map(|subject| match *subject {
            Subject::Block(block) => vec![block],
            Subject::Edge(edge) => vec![edge.from, edge.to],
            _ => Vec::new(),
        });
        of_subjects.chain(self.witness.iter().copied())
    }

    /// What the views put in focus for it, with its witness's edges, and then that path's blocks.
    pub fn lit(&self, story: &Story) -> (Vec<Subject>, Vec<Subject>) {
        let edges = self.witness.windows(2).map(|ends| Edge { from: ends[0], to: ends[1] });
        let edges = edges.filter(|&edge| {
            let from = &story.function.blocks[edge.from];
            let is_declared = [from.merge_target, from.continue_target].contains(&Some(edge.to));
            is_declared || story.has(Subject::Edge(edge))
        });
        let focus = self.subjects.iter().copied().chain(edges.map(Subject::Edge));
        (focus.collect(), self.witness.iter().copied().map(Subject::Block).collect())
    }

    /// Whether it should fail a build.
    pub fn is_fault(&self) -> bool {
        self.severity != Severity::Note
    }
}
