//! The job behind the panes: reads a file, then structurizes, lays out and checks one function.

use super::{Drawn, Files, Job, StoredStory};
use crate::input::{Choice, is_header};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::rc::Rc;
use structurizer::debug::findings::{Finding, Kind, Linter};
use structurizer::ir::{Diagnostic, Function};
use structurizer::read::{Dependencies, Format};
use structurizer::story::Story;
use structurizer::strategy::Options;
use structurizer::verify::{Verdict, check};
use structurizer::view::draw::{Diagrams, GraphDiagram, GraphOptions, overview};
use structurizer::view::layout::{Folds, GraphLayout};
use structurizer::view::listing::Code;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analyse {
    /// `None` takes the first function that can be read.
    pub choice: Option<Choice>,
    pub options: Options,
    pub wants_text: bool,
    /// After a change to the file: what was drawn last, which counts for more than `choice`.
    pub drawn: Option<Drawn>,
}

/// What the job sends back, in this order. It ends after the first if the file has a fault.
#[derive(Serialize, Deserialize)]
pub enum AnalysisReply {
    Listed(FileSummary, Option<String>),
    Structurized,
    Analysed(Box<Analysis>),
    Checked(Verdict),
}

/// What a file holds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FileSummary {
    pub choice: Choice,
    /// `None` for a file that has no text to show.
    pub format: Option<Format>,
    pub functions: usize,
    /// The parts that could not be read.
    pub problems: Vec<Diagnostic>,
    /// The index of a problem that an edit has brought. Nothing new is drawn meanwhile, or each
    /// keystroke could take the user to another function.
    pub new_problem: Option<usize>,
    /// The function to draw or, after a fault, the one that was drawn last.
    pub drawn: Option<Drawn>,
    pub dependencies: Dependencies,
}

impl FileSummary {
    /// Whether it has no function, but may have with a macro or a header.
    pub fn awaits_preprocessor(&self) -> bool {
        self.functions == 0 && may_hide_code(&self.dependencies)
    }

    /// Why there is nothing new to draw.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.problems.get(self.new_problem.or((self.functions == 0).then_some(0))?)
    }
}

fn may_hide_code(Dependencies { hiding, missing, .. }: &Dependencies) -> bool {
    !(hiding.is_empty() && missing.is_empty())
}

/// All that the panes need of one function.
#[derive(Serialize, Deserialize)]
pub struct Analysis {
    pub story: StoredStory,
    /// Or why the function is not drawn.
    pub diagrams: Result<Rc<Diagrams>, Diagnostic>,
    pub findings: Vec<Finding>,
    /// The kinds of finding that were looked for.
    pub checks: Vec<Kind>,
    /// How its graph is folded when it opens.
    pub overview: Folds,
    /// The prepared graph so folded, unless nothing is.
    folded: Option<Rc<GraphDiagram>>,
    /// The marked code and the lowered, each made when it is first shown.
    #[serde(skip)]
    code: [OnceCell<Option<Rc<Code>>>; 2],
}

impl Analysis {
    pub fn of(story: Story, linter: &Linter) -> Self {
        let (findings, checks) = (linter.check_story(&story), linter.kinds().into());
        let faults = findings.iter().filter(|finding| finding.is_fault());
        let overview = overview(&story, &Vec::from_iter(faults.flat_map(Finding::blocks)));
        let diagrams =
            GraphLayout::check(&story.function.graph).map(|()| Diagrams::new(&story).into());
        let options = GraphOptions { folds: overview.clone(), has_instructions: false };
        let folded =
            (!overview.is_empty()).then(|| GraphDiagram::new(&story, true, &options).into());
        let (story, code) = (story.into(), Default::default());
        Self { story, diagrams, findings, checks, overview, folded, code }
    }

    /// The diagram of the overview, if that is what the arguments ask for.
    pub fn overview_diagram(
        &self,
        is_prepared: bool,
        options: &GraphOptions,
    ) -> Option<Rc<GraphDiagram>> {
        let is_it = is_prepared && !options.has_instructions && options.folds == self.overview;
        self.folded.clone().filter(|_| is_it)
    }

    /// The readable code, if the function's instructions have any.
    pub fn code(&self, is_lowered: bool) -> Option<&Rc<Code>> {
        let make = || Code::new(self.story.names(), is_lowered).map(Rc::new);
        self.code[usize::from(is_lowered)].get_or_init(make).as_ref()
    }
}

impl Job for Analyse {
    const NAME: &str = "analyse";
    type Reply = AnalysisReply;

    fn run(self, files: &mut Files, reply: &dyn Fn(&AnalysisReply)) {
        let choice = self.choice.unwrap_or_else(|| first_readable(files));
        let text =
            files.read(choice.file).ok().filter(|_| self.wants_text).map(|read| read.text.clone());
        let linter = files.read(choice.file).ok().map(|read| read.linter(self.options.strategy));
        let (summary, function) = list(files, choice, self.drawn);
        reply(&AnalysisReply::Listed(summary, text));
        let Some((function, linter)) = function.zip(linter) else { return };
        let story = Story::record(function.clone(), self.options);
        reply(&AnalysisReply::Structurized);
        let analysis = Analysis::of(story, &linter);
        let story = analysis.story.value.clone();
        reply(&AnalysisReply::Analysed(analysis.into()));
        reply(&AnalysisReply::Checked(check(&function.graph, &story.structure.program)));
    }
}

/// Headers are opened for the sake of the other files, if there are any.
fn first_readable(files: &mut Files) -> Choice {
    let (headers, others): (Vec<_>, Vec<_>) =
        (0..files.count()).partition(|&file| is_header(files.path(file)));
    let wanted = if others.is_empty() { headers } else { others };
    let file = wanted.iter().find(|&&file| files.read(file).is_ok_and(|read| read.module.is_ok()));
    Choice { file: *file.unwrap_or(&wanted[0]), function: 0 }
}

/// An edit or a link may name a function that is not there, which gives the last one.
fn list(
    files: &mut Files,
    choice: Choice,
    drawn: Option<Drawn>,
) -> (FileSummary, Option<&Function>) {
    let read = files.read(choice.file);
    let format = read.ok().map(|read| read.format);
    let dependencies = read.map(|read| read.dependencies.clone()).unwrap_or_default();
    let mut summary = FileSummary { choice, format, dependencies, drawn, ..FileSummary::default() };
    let module = match read.and_then(|read| read.module.as_ref()) {
        Ok(module) => module,
        Err(fault) => {
            let mut fault = fault.clone();
            // The library's advice is for the command line.
            if fault.span.is_none() && may_hide_code(&summary.dependencies) {
                fault.help = "use Macros, under the source".into();
            }
            return (FileSummary { problems: vec![fault], ..summary }, None);
        }
    };
    (summary.functions, summary.problems) = (module.functions.len(), module.problems.clone());
    summary.new_problem = summary.drawn.as_ref().and_then(|drawn| drawn.new_problem(module));
    if summary.new_problem.is_some() {
        return (summary, None);
    }
    let found = summary.drawn.as_ref().and_then(|drawn| drawn.find(module));
    let function = found.unwrap_or(choice.function.min(summary.functions - 1));
    (summary.choice.function, summary.drawn) = (function, Some(Drawn::new(module, function)));
    (summary, Some(&module.functions[function]))
}
