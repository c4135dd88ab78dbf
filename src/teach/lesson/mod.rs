//! Lessons: guided tours of one graph, read from text files. `docs/lessons.md` gives the format.
//!
//! A page names its place by stage and by block, never by step number. So it survives a change to
//! the passes, and as far as it can, an edit of the graph.

mod anchor;
mod parse;
mod prose;

pub use anchor::Setting;
pub use prose::prose;

use crate::ir::{Diagnostic, Span};
use crate::read::{Source, is_lesson};
use crate::story::Story;
use crate::strategy::Strategy;
use anchor::Anchor;

/// The largest file, in bytes, so that a link can hold it.
pub const MAX_LESSON: usize = 64 << 10;
/// The words of `show:`. The first five are the panes.
pub const VIEWS: [&str; 7] =
    ["source", "graph", "dominators", "intervals", "structure", "lowered", "instructions"];

#[derive(Clone, Debug)]
pub struct Lesson {
    pub title: String,
    pub summary: String,
    /// The name under which the input opens.
    pub file_name: String,
    /// A graph or a program, in any format that is text.
    pub input: Field,
    pub pages: Vec<Page>,
}

/// A piece of the file, with its place there.
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: String,
    pub paragraphs: Vec<String>,
    /// For each of [`VIEWS`], whether it is on.
    pub shows: [bool; VIEWS.len()],
    at: Anchor,
    /// The page walks from `at` to here, a step at a time.
    until: Option<Anchor>,
    point: Vec<Field>,
    select: Option<Field>,
    ask: Option<Field>,
}

impl Lesson {
    /// Whether a text means to be a lesson, of whatever version.
    pub fn is_one(text: &str) -> bool {
        is_lesson(text)
    }

    /// Reads a lesson, and checks that its input has all that its pages name.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        let lesson = Self::parse(text)?;
        let story = lesson.story()?;
        lesson.pages.iter().try_for_each(|page| page.setting(&story).fault.map_or(Ok(()), Err))?;
        Ok(lesson)
    }

    /// The run that the pages speak of.
    pub fn story(&self) -> Result<Story, Diagnostic> {
        let Field { text, span } = &self.input;
        let module = Source::of_text(text).and_then(|source| source.parse());
        let function = module.and_then(|mut module| match module.problems.pop() {
            Some(problem) => Err(problem),
            None => Ok(module.functions.swap_remove(0)),
        });
        let in_lesson = |fault: Diagnostic| {
            let start = span.start + fault.span.map_or(0, |own| own.start);
            fault.at(Span { start, end: start })
        };
        Ok(Story::record(function.map_err(in_lesson)?, Strategy::Vkd3d))
    }
}

impl Field {
    fn fault(&self, message: String, help: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, help).at(self.span)
    }

    /// A slice of its own text.
    fn part(&self, part: &str) -> Self {
        let Span { start, end } = Span::of(part, &self.text);
        Self {
            text: part.into(),
            span: Span { start: self.span.start + start, end: self.span.start + end },
        }
    }

    /// The first word, and the rest if there is any.
    fn split(&self) -> (Self, Option<Self>) {
        match self.text.split_once(char::is_whitespace) {
            Some((word, rest)) => (self.part(word), Some(self.part(rest.trim()))),
            None => (self.clone(), None),
        }
    }
}
