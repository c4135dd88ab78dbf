//! One run of the structurizer, and its grade.

use super::link::link;
use crate::console::counted;
use crate::runner::{Ending, Run, Runner};
use std::io::{self, Write};
use std::path::Path;
use structurizer::Diagnostic;
use structurizer::debug::judge::{Case, Form, Marked, mark};
use structurizer::read::Source;
use structurizer::verify::pair::{Conclusion, Outcome, Overhead};
use structurizer::write::diagnostic::Reporter;
use structurizer::write::{Printable, report};

/// The most lines of a command's complaints that are shown.
const LINES_SHOWN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Alike,
    Undecided,
    Different,
    Invalid,
    Crash,
    Timeout,
}

impl Grade {
    pub const ALL: [Self; 6] =
        [Self::Alike, Self::Undecided, Self::Different, Self::Invalid, Self::Crash, Self::Timeout];

    pub fn name(self) -> &'static str {
        ["alike", "undecided", "different", "invalid", "crash", "timeout"][self as usize]
    }

    pub fn conclusion(self) -> Conclusion {
        match self {
            Self::Alike => Conclusion::Alike,
            Self::Undecided => Conclusion::Undecided,
            _ => Conclusion::Different,
        }
    }
}

pub struct Attempt {
    pub case: Case,
    pub grade: Grade,
    form: Form,
    question: Vec<u8>,
    run: Run,
    /// None if the command failed.
    marked: Option<Result<Marked, Diagnostic>>,
}

fn text(bytes: &[u8]) -> String {
    Source::decode(bytes).map(|source| source.text.into_owned()).unwrap_or_default()
}

impl Attempt {
    pub fn make(case: Case, form: Form, runner: &Runner) -> io::Result<Self> {
        let question = case.bytes(form);
        let run = runner.run(&question)?;
        let marked = run.is_success().then(|| {
            if run.stdout.is_empty() {
                return Err(Diagnostic::new(
                    "the command prints nothing",
                    "have it write to standard output",
                ));
            }
            mark([&Source::decode(&question)?, &Source::decode(&run.stdout)?])
        });
        let grade = match (run.ending, &marked) {
            (Ending::Timeout, _) => Grade::Timeout,
            (Ending::Flood, _) | (_, Some(Err(_))) => Grade::Invalid,
            (_, None) => Grade::Crash,
            (_, Some(Ok(marked))) => match marked.report.conclusion() {
                Conclusion::Alike => Grade::Alike,
                Conclusion::Undecided => Grade::Undecided,
                Conclusion::Different => Grade::Different,
            },
        };
        Ok(Self { case, grade, form, question, run, marked })
    }

    /// Any other failure is another bug.
    pub fn fails_as(&self, other: &Self) -> bool {
        (self.grade, self.run.ending) == (other.grade, other.run.ending)
    }

    /// For an answer that is alike: what it adds, and whether it is structured.
    pub fn success(&self) -> Option<(Overhead, bool)> {
        let marked = self.marked.as_ref()?.as_ref().ok().filter(|_| self.grade == Grade::Alike)?;
        let Outcome::Alike(likeness) = &marked.report.functions.first()?.outcome else {
            return None;
        };
        Some((likeness.overhead, marked.is_structured))
    }

    pub fn reason(&self) -> String {
        match &self.marked {
            None => format!("the command {}", self.run.ending),
            Some(Err(problem)) => problem.message.clone(),
            Some(Ok(marked)) => marked.report.objection().unwrap_or_default(),
        }
    }

    fn names(&self) -> [String; 2] {
        let extension = self.form.extension();
        [
            format!("before.{extension}"),
            format!("after.{}", if self.form == Form::Cfg { "txt" } else { extension }),
        ]
    }

    pub fn save(&self, folder: &Path) -> io::Result<()> {
        let mut files = self.names().into_iter().zip([&self.question, &self.run.stdout]);
        std::fs::create_dir_all(folder)
            .and_then(|()| {
                files.try_for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes))
            })
            .map_err(|error| {
                io::Error::other(format!("cannot write to {}: {error}", folder.display()))
            })
    }

    pub fn link(&self, page: &str) -> Option<String> {
        let answer =
            Some(text(&self.run.stdout)).filter(|it| self.marked.is_some() && !it.is_empty());
        link(page, &self.names(), &text(&self.question), answer.as_deref())
    }

    /// The program, and what is wrong with the answer.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (names, texts) = (self.names(), [&self.question, &self.run.stdout].map(|it| text(it)));
        let reporters = [0, 1].map(|side| Reporter::new(&names[side], &texts[side]));
        let size = counted(self.case.size(self.form), "block");
        writeln!(out, "{}, of {size}:\n\n{}", names[0], texts[0])?;
        match &self.marked {
            Some(Ok(marked)) => report::write(out, &marked.report, reporters.each_ref()),
            Some(Err(problem)) => write!(out, "invalid output:\n{}", reporters[1].error(problem)),
            None => {
                writeln!(out, "{}: {}", self.grade.name(), self.reason())?;
                let complaints = String::from_utf8_lossy(&self.run.stderr);
                complaints
                    .lines()
                    .take(LINES_SHOWN)
                    .try_for_each(|line| writeln!(out, "  {:.200}", Printable(line).to_string()))
            }
        }
    }
}
