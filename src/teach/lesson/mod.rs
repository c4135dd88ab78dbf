//! Lessons: guided tours of one graph, read from text files. `docs/lessons.md` gives the format.
//!
//! A page names its place by stage and by block, never by step number. So it survives a change to
//! the passes, and as far as it can, an edit of the graph.

mod anchor;
mod claim;
mod parse;
mod prose;

pub use anchor::Setting;
pub use prose::prose;

use crate::ir::{Diagnostic, Span};
use crate::read::{Source, is_lesson};
use crate::story::Story;
use crate::strategy::{Irreducible, Options, Strategy};
use anchor::Anchor;
use claim::{Claim, Picture};
use parse::InDoubt;

/// The largest file, in bytes, so that a link can hold it.
pub const MAX_LESSON: usize = 64 << 10;
/// The words of `show:`. The first five are the panes.
pub const VIEWS: [&str; 8] =
    ["source", "graph", "dominators", "intervals", "structure", "rules", "lowered", "instructions"];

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
    /// The one that its words are about.
    pub strategy: Strategy,
    /// Likewise.
    pub irreducible: Irreducible,
    /// The edits that it suggests, each made after the one before.
    pub edits: Vec<Edit>,
    at: Anchor,
    /// The page walks from `at` to here, a step at a time.
    until: Option<Anchor>,
    point: Vec<Field>,
    select: Option<Field>,
    ask: Option<Field>,
    claims: Vec<Claim>,
    /// That of its heading.
    span: Span,
    /// What is wrong with a line of its prose, if that was meant as a setting.
    wrong_setting: Option<Diagnostic>,
}

/// A change to the lesson's input.
#[derive(Clone, Debug)]
pub struct Edit {
    old: Field,
    pub new: String,
    /// What the page expects once it is made.
    claims: Vec<Claim>,
}

impl Lesson {
    /// Whether a text means to be a lesson, of whatever version.
    pub fn is_one(text: &str) -> bool {
        is_lesson(text)
    }

    /// Reads a lesson, and checks that its input has all that its pages name.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        Self::read_with(text, InDoubt::Setting).or_else(|fault| {
            let mut lesson = Self::read_with(text, InDoubt::Prose).map_err(|_| fault.clone())?;
            let start = fault.span.map_or(0, |span| span.start);
            let page = lesson.pages.iter().rposition(|page| page.span.start < start).unwrap_or(0);
            let help =
                format!("{}; until then, lines that may be prose are read as prose", fault.help);
            lesson.pages[page].wrong_setting = Some(Diagnostic { help, ..fault });
            Ok(lesson)
        })
    }

    fn read_with(text: &str, in_doubt: InDoubt) -> Result<Self, Diagnostic> {
        let lesson = Self::parse_with(text, in_doubt)?;
        let with = |irreducible| Strategy::ALL.map(|it| Options { irreducible, ..it.into() });
        for options in Irreducible::ALL.into_iter().flat_map(with) {
            let mut pages = lesson.pages.iter().filter(|page| page.options() == options).peekable();
            if pages.peek().is_some() {
                let (story, text) = (lesson.story(options.clone())?, &lesson.input.text);
                pages.try_for_each(|page| page.setting(&story, text).fault.map_or(Ok(()), Err))?;
            }
        }
        Ok(lesson)
    }

    /// The run that the pages about a strategy and a repair speak of.
    pub fn story(&self, options: impl Into<Options>) -> Result<Story, Diagnostic> {
        record(&self.input.text, options.into()).map_err(|fault| {
            let start = self.input.span.start + fault.span.map_or(0, |own| own.start);
            fault.at(Span { start, end: start })
        })
    }

    /// Holds a page's pictures, before and after each edit, against what it expects of them.
    /// A lesson that fails this still opens, since a newer Structurizer may draw differently.
    pub fn check(&self, page: &Page) -> Result<(), Diagnostic> {
        page.wrong_setting.clone().map_or(Ok(()), Err)?;
        let check = |claims: &[Claim], story: &Story, text: &str| {
            let picture = Picture::new(page, story, text);
            claims.iter().try_for_each(|claim| claim.check(&picture))
        };
        let mut text = self.input.text.clone();
        if !page.claims.is_empty() {
            check(&page.claims, &self.story(page.options())?, &text)?;
        }
        for edit in &page.edits {
            text = edit.made_in(&text)?;
            let story = record(&text, page.options()).map_err(|fault| fault.at(edit.old.span))?;
            check(&edit.claims, &story, &text)?;
        }
        Ok(())
    }

    /// What a page's next edit makes of `text`, if that is the input with just the earlier ones.
    pub fn edited(&self, page: &Page, text: &str) -> Option<String> {
        let mut before = self.input.text.clone();
        for edit in &page.edits {
            let after = edit.made_in(&before).ok()?;
            if before == text {
                return Some(after);
            }
            before = after;
        }
        None
    }
}

impl Page {
    /// How the run that its words are about is made.
    pub fn options(&self) -> Options {
        Options { irreducible: self.irreducible, ..self.strategy.into() }
    }
}

fn record(text: &str, options: Options) -> Result<Story, Diagnostic> {
    let mut module = Source::of_text(text)?.parse()?;
    match module.problems.pop() {
        Some(problem) => Err(problem),
        None => Ok(Story::record(module.functions.swap_remove(0), options)),
    }
}

impl Edit {
    fn made_in(&self, text: &str) -> Result<String, Diagnostic> {
        let old = &self.old.text;
        if !text.contains(old) {
            let help = "copy the text to replace exactly, spaces too";
            return Err(self.old.fault(format!("the graph has no `{old}` to edit"), help));
        }
        Ok(text.replacen(old, &self.new, 1))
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

    /// The parts between its commas.
    fn items(&self) -> impl Iterator<Item = Self> {
        self.text.split(',').map(|part| self.part(part.trim()))
    }

    /// The first word, and the rest if there is any.
    fn split(&self) -> (Self, Option<Self>) {
        match self.text.split_once(char::is_whitespace) {
            Some((word, rest)) => (self.part(word), Some(self.part(rest.trim()))),
            None => (self.clone(), None),
        }
    }
}

impl Page {
    /// Whether it lists the rules of structured control flow that its SPIR-V module breaks.
    pub fn shows_rules(&self) -> bool {
        matches!(self.shows, [.., true, _, _])
    }
}
