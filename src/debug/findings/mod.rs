//! What an engineer should know of a function, as one list for the page and the command line.
//!
//! A list that cries wolf is not read. So each check first asks whether its fault can have an
//! effect on this file, and what is merely worth knowing is a [`Severity::Note`].

mod depth;
mod entry;
mod finding;
mod invalid;
mod lanes;
mod log;
mod miscompiles;
mod refusals;
mod tally;

pub use entry::Entry;
pub use finding::{Finding, Kind, Severity};
pub use tally::Tally;

use crate::ir::{BlockId, Function, SourceLine, Span};
use crate::read::Format;
use crate::story::Story;
use crate::strategy::{Options, Strategy, Structure};
use crate::trace::{Phrase, Sentence};
use memchr::memmem;
use std::cell::LazyCell;
use std::ops::Deref;

/// Checks the functions of one file.
#[derive(Clone, Debug)]
pub struct Linter {
    format: Format,
    options: Options,
    /// The program is known to end up as SPIR-V.
    is_for_spirv: bool,
    kinds: Vec<Kind>,
}

impl Linter {
    /// Makes every check that bears on a file. `text` is that of its [`Source`](crate::Source).
    pub fn new(format: Format, text: &str, options: impl Into<Options>) -> Self {
        let options @ Options { strategy, .. } = options.into();
        let is_for_vkd3d = is_for_vkd3d(format, text);
        let applies = |kind: &Kind| match kind {
            Kind::Invalid => matches!(format, Format::Spirv | Format::SpirvText),
            Kind::Miscompile => is_for_vkd3d,
            // A bare graph stands for the input of whichever strategy is chosen.
            Kind::Refusal => is_for_vkd3d || (format, strategy) == (Format::Cfg, Strategy::Vkd3d),
            Kind::Log => format == Format::Log,
            Kind::Wave => {
                !matches!(format, Format::Cfg | Format::Branches | Format::Bril | Format::BrilJson)
            }
            Kind::Depth | Kind::Reader => true,
        };
        let is_for_spirv = is_for_vkd3d || matches!(format, Format::Spirv | Format::SpirvText);
        Self {
            format,
            options,
            is_for_spirv,
            kinds: Kind::ALL.into_iter().filter(applies).collect(),
        }
    }

    /// Leaves out the checks of all other kinds.
    #[must_use]
    pub fn only(mut self, kinds: &[Kind]) -> Self {
        self.kinds.retain(|kind| kinds.contains(kind));
        self
    }

    /// The kinds that it looks for.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// A function's findings, the gravest first.
    pub fn check(&self, function: &Function) -> Vec<Finding> {
        // Recording takes ten times as long as structurizing, and few programs nest too deeply.
        let program = || Structure::of(function, self.options.clone()).program;
        let may_apply = |&kind: &Kind| kind != Kind::Depth || program().excess().is_some();
        let story = LazyCell::new(|| Story::record(function.clone(), self.options.clone()));
        self.find(self.kinds.iter().copied().filter(may_apply), function, &story)
    }

    /// The same, for a run that is recorded already.
    pub fn check_story(&self, story: &Story) -> Vec<Finding> {
        self.find(self.kinds.iter().copied(), &story.function, &story)
    }

    /// `story` may be lazy, so a check looks at it only after its cheap tests.
    fn find(
        &self,
        kinds: impl Iterator<Item = Kind>,
        function: &Function,
        story: &impl Deref<Target = Story>,
    ) -> Vec<Finding> {
        let mut found = Vec::new();
        for kind in kinds {
            match kind {
                Kind::Invalid => found.extend(invalid::find(function)),
                Kind::Miscompile => found.extend(miscompiles::find(story)),
                Kind::Refusal => found.extend(refusals::find(story, self.format)),
                Kind::Log => found.extend(log::find(story)),
                Kind::Wave if lanes::may_change(function, self.options.strategy) => {
                    found.extend(lanes::find(function, story));
                }
                Kind::Wave => {}
                Kind::Depth => found.extend(depth::find(story, self.is_for_spirv)),
                Kind::Reader => found.extend(function.notes.iter().map(|note| reader_note(note))),
            }
        }
        for finding in &mut found {
            finding.line = finding.block.and_then(|block| line_at(function, block, finding.span));
        }
        found.sort_by_key(|finding| finding.severity);
        found
    }
}

/// The source line of a block's instruction at `span`, or else of the block.
fn line_at(function: &Function, block: BlockId, span: Option<Span>) -> Option<SourceLine> {
    let instruction = function.instructions[block].iter().find(|it| Some(it.span) == span);
    instruction.and_then(|it| it.line).or_else(|| function.source_line(block))
}

/// vkd3d structurizes DXIL alone, and of that no library.
fn is_for_vkd3d(format: Format, text: &str) -> bool {
    let has = |words: &str| memmem::find(text.as_bytes(), words.as_bytes()).is_some();
    match format {
        Format::Log => true,
        Format::Dxil | Format::Llvm => {
            ["dxil-ms-dx", "@dx.op.", "!dx.shaderModel"].into_iter().any(has)
                && !has("!{!\"lib\", i32 6,")
        }
        _ => false,
    }
}

/// A note has its code in backticks.
fn reader_note(note: &str) -> Finding {
    let kinds = [Phrase::Text, Phrase::Code].into_iter().cycle();
    let phrases = note.split('`').zip(kinds).map(|(words, phrase)| phrase(words.into()));
    let is_balanced = note.matches('`').count().is_multiple_of(2);
    let phrases = if is_balanced { phrases.collect() } else { vec![Phrase::Text(note.into())] };
    Finding::new(Kind::Reader, Severity::Note, Sentence(phrases))
}
