//! The job behind the panes: reads a file, then structurizes, lays out and checks one function.

use super::{Files, Job};
use crate::input::Choice;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use structurizer::draw::Sheets;
use structurizer::ir::{Diagnostic, Function};
use structurizer::read::Format;
use structurizer::steps::Story;
use structurizer::structure::Strategy;
use structurizer::verify::{Verdict, check};

#[derive(Debug, Serialize, Deserialize)]
pub struct Analyse {
    /// `None` takes the first function that can be read.
    pub choice: Option<Choice>,
    pub strategy: Strategy,
    pub wants_text: bool,
}

/// What the job sends back, in this order. It ends after the first if the file has a fault.
#[derive(Serialize, Deserialize)]
pub enum Finding {
    Listed(Listing, Option<String>),
    Structurized,
    Analysed(Box<Analysis>),
    Checked(Verdict),
}

/// What a file holds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub choice: Choice,
    /// `None` for a file that has no text to show.
    pub format: Option<Format>,
    pub functions: usize,
    /// The parts that could not be read.
    pub problems: Vec<Diagnostic>,
}

impl Listing {
    /// Why the file gave no function at all.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.problems.first().filter(|_| self.functions == 0)
    }
}

/// All that the panes need of one function.
#[derive(Serialize, Deserialize)]
pub struct Analysis {
    pub story: Rc<Story>,
    pub sheets: Sheets,
}

impl Analysis {
    pub fn of(story: Story) -> Self {
        Self { sheets: Sheets::new(&story), story: story.into() }
    }
}

impl Job for Analyse {
    const NAME: &str = "analyse";
    type Reply = Finding;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Finding)) {
        let choice = self.choice.unwrap_or_else(|| first_readable(files));
        let text =
            files.read(choice.file).ok().filter(|_| self.wants_text).map(|read| read.text.clone());
        let (listing, function) = list(files, choice);
        reply(&Finding::Listed(listing, text));
        let Some(function) = function else { return };
        let story = Story::record(function.clone(), self.strategy);
        reply(&Finding::Structurized);
        let analysis = Analysis::of(story);
        let story = analysis.story.clone();
        reply(&Finding::Analysed(analysis.into()));
        reply(&Finding::Checked(check(&function.graph, &story.structure.program)));
    }
}

fn first_readable(files: &mut Files) -> Choice {
    let file =
        (0..files.count()).find(|&file| files.read(file).is_ok_and(|read| read.module.is_ok()));
    Choice { file: file.unwrap_or(0), function: 0 }
}

/// An edit or a link may name a function that is not there, which gives the last one.
fn list(files: &mut Files, mut choice: Choice) -> (Listing, Option<&Function>) {
    let read = files.read(choice.file);
    let format = read.ok().map(|read| read.format);
    match read.and_then(|read| read.module.as_ref()) {
        Ok(module) => {
            let (functions, problems) = (module.functions.len(), module.problems.clone());
            choice.function = choice.function.min(functions - 1);
            (Listing { choice, format, functions, problems }, module.functions.get(choice.function))
        }
        Err(fault) => {
            (Listing { choice, format, functions: 0, problems: vec![fault.clone()] }, None)
        }
    }
}
