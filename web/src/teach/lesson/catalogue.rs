//! Where lessons come from: the page's own, a file, or a link.

use crate::input::{File, TextFile};
use crate::keep::{pack, unpack};
use crate::state::{Action, Destination, Opening};
use structurizer::ir::Diagnostic;
use structurizer::teach::lesson::Lesson;

macro_rules! lessons {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../lessons/", $name, ".lesson")))),*]
    };
}

/// The page's own lessons in order, each by its name in links.
const OWN: [(&str, &str); 11] = lessons!(
    "structure",
    "dominators",
    "loops",
    "ssa",
    "order",
    "selections",
    "trampolines",
    "launchers",
    "merges",
    "strategies",
    "irreducible"
);

pub const BUILT_IN: std::ops::Range<usize> = 0..OWN.len();

pub struct LoadedLesson {
    pub lesson: Lesson,
    /// Its index, if it is one of the page's own.
    pub number: Option<usize>,
    /// How a link names it: by its name, or by `~` and its whole text.
    source: String,
    /// The whole file.
    text: String,
}

impl LoadedLesson {
    pub fn own(number: usize) -> Self {
        let (name, text) = OWN[number];
        let lesson = Lesson::parse(text).expect("the tests read each");
        Self { lesson, number: Some(number), source: name.into(), text: text.into() }
    }

    fn of(text: &str) -> Result<Self, Diagnostic> {
        let lesson = Lesson::read(text)?;
        let packed = pack(text).ok_or_else(|| {
            Diagnostic::new("this lesson is too big for a link", "split it in two")
        })?;
        Ok(Self { lesson, number: None, source: format!("~{packed}"), text: text.into() })
    }

    pub fn named(source: &str) -> Result<Self, Diagnostic> {
        match (source.strip_prefix('~'), OWN.iter().position(|&(name, _)| name == source)) {
            (Some(packed), _) => Self::of(&unpack(packed)?),
            (_, Some(number)) => Ok(Self::own(number)),
            _ => Err(Diagnostic::new(
                "this link names a lesson that is not here",
                "choose one under Learn",
            )),
        }
    }

    /// The lesson's file, with `graph` in place of its own.
    pub fn file_with(&self, graph: &str) -> TextFile {
        let (name, own) = (&self.lesson.file_name, self.lesson.input.span.range());
        let ending = if graph.ends_with('\n') { "" } else { "\n" };
        let text = [&self.text[..own.start], graph, ending, &self.text[own.end..]].concat();
        let stem = name.rsplit_once('.').map_or(&**name, |(stem, _)| stem);
        TextFile { name: format!("{stem}.lesson"), text: text.into() }
    }

    pub fn link(&self, page: usize) -> String {
        format!("lesson.{page}.{}", self.source)
    }

    /// The lesson's graph, and the setting that starts the lesson once that is analysed.
    pub fn opening(&self, page: usize) -> Opening {
        let destination = Destination {
            mode: Some(self.link(page)),
            strategy: self.lesson.pages.get(page).map(|page| page.strategy),
            irreducible: self.lesson.pages.get(page).map(|page| page.irreducible),
            ..Destination::default()
        };
        (File::text(&self.lesson.file_name, &self.lesson.input.text), destination)
    }

    pub fn open(&self, page: usize) -> Action {
        let (file, destination) = self.opening(page);
        Action::OpenAt(vec![file], destination)
    }
}

/// What to open in place of a text, if that is a lesson. It opens at the page of `linked`.
pub fn open_lesson(text: &str, linked: Option<&str>) -> Option<Result<Opening, Diagnostic>> {
    let page =
        linked.and_then(|link| link.strip_prefix("lesson.")?.split('.').next()?.parse().ok());
    Lesson::is_one(text).then(|| Ok(LoadedLesson::of(text)?.opening(page.unwrap_or(0))))
}
