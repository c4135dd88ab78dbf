//! How the state asks the worker for an analysis, and takes in what comes back.
//!
//! Something newly opened replaces what is on screen only once it can be drawn, and all at once,
//! so that a refused or cancelled file loses nothing.

use super::inspecting::is_real;
use super::{Dialog, FoldScope, Pane, StagePosition, State, Views};
use crate::input::{Choice, File, IndexedText, Input, Macros, base_name, is_header};
use crate::worker::{Analyse, Analysis, AnalysisReply, Drawn, FileSummary, JobEvent};
use foldhash::HashSet;
use std::ops::Range;
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::strategy::{Irreducible, Options, Strategy};
use structurizer::trace::Subject;
use structurizer::view::listing::FoldedRows;

/// Where to go in something that is being opened.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    pub function: Option<usize>,
    pub place: StagePosition,
    pub selection: Option<Subject>,
    pub views: Option<Views>,
    /// The folded stretches of the graph's order. Without them it opens on its overview.
    pub graph_folds: Option<(FoldScope, Vec<Range<u32>>)>,
    pub graph_instructions: Option<bool>,
    pub program_folds: FoldedRows,
    /// The index of a problem of the file, to show in its text.
    pub problem: Option<usize>,
    /// It is opened to be typed in.
    pub wants_editor: bool,
    pub strategy: Option<Strategy>,
    pub irreducible: Option<Irreducible>,
    /// What [`super::Mode::link`] gave.
    pub mode: Option<String>,
    /// The text was typed earlier, so it is not what its file holds.
    pub is_typed: bool,
    /// The user has brought it, so a real shader opens in Inspect.
    pub may_inspect: bool,
    pub macros: Rc<Macros>,
    pub headers: Rc<[File]>,
    /// A second file to open with it.
    pub other_file: Option<File>,
}

impl Destination {
    /// For what the user has dropped, pasted or named.
    pub fn brought() -> Self {
        Self { may_inspect: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestCause {
    /// The user opened something.
    Open,
    /// The same, for a text that exists nowhere else.
    Paste,
    /// The same, for a file that is known to have a fault.
    Insist,
    /// The address or the browser's history says what to show.
    Restore,
    /// The user chose another function of the input.
    Choose,
    Edit,
}

/// What a file holds, and its text if that was asked for.
pub(super) type Listing = (Rc<FileSummary>, Option<Rc<str>>);

#[derive(Debug)]
pub struct Request {
    pub job: Analyse,
    pub input: Input,
    cause: RequestCause,
    destination: Destination,
    id: u32,
}

impl Request {
    /// Whether it is for another input than the one on screen.
    fn is_new(&self) -> bool {
        !matches!(self.cause, RequestCause::Choose | RequestCause::Edit)
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WorkPhase {
    #[default]
    Reading,
    Structurizing,
    Drawing,
    Checking,
}

/// A message across the page, about something that did not open or finish.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub fault: Diagnostic,
    /// The file at fault, and the place in it.
    pub place: String,
    /// The file, where it has a text to show.
    pub file: Option<File>,
}

impl From<Diagnostic> for Notice {
    fn from(fault: Diagnostic) -> Self {
        Self { fault, place: String::new(), file: None }
    }
}

impl State {
    /// Whether what is on screen is about to be replaced.
    pub fn is_opening(&self) -> bool {
        let request = self.request.as_ref().filter(|_| self.phase < WorkPhase::Checking);
        request.is_some_and(|request| request.cause != RequestCause::Edit)
    }

    pub(super) fn open(
        &mut self,
        mut files: Vec<File>,
        cause: RequestCause,
        destination: Destination,
    ) {
        files.extend(destination.other_file.clone());
        if !files.is_empty() {
            let choice = destination.function.map(|function| Choice { file: 0, function });
            let (headers, macros) = (destination.headers.clone(), destination.macros.clone());
            let input = Input { revision: self.requests + 1, files: files.into(), headers, macros };
            let strategy = destination.strategy.unwrap_or(self.strategy);
            let irreducible = destination.irreducible.unwrap_or(self.irreducible);
            let options = Options { irreducible, ..strategy.into() };
            self.ask(
                Analyse { choice, options, wants_text: true, drawn: None },
                input,
                cause,
                destination,
            );
        }
    }

    pub(super) fn open_refused(&mut self) {
        if let Some(file) = self.notice.take().and_then(|notice| notice.file) {
            self.open(vec![file], RequestCause::Insist, Destination::default());
        }
    }

    /// Shows where a function was refused, beside a function that was not.
    pub(super) fn show_problem(&mut self, file: usize, problem: usize) {
        let function = if file == self.choice.file { self.choice.function } else { 0 };
        self.choose(Choice { file, function }, Some(problem));
    }

    pub(super) fn choose(&mut self, choice: Choice, problem: Option<usize>) {
        let wants_text = choice.file != self.choice.file;
        let job =
            Analyse { choice: Some(choice), options: self.options(), wants_text, drawn: None };
        let place = match self.place() {
            _ if self.views.inspecting => StagePosition::End,
            StagePosition::At(stage, _) => StagePosition::At(stage, 0),
            StagePosition::End => StagePosition::End,
        };
        self.dialog = None;
        self.ask(
            job,
            self.input.clone(),
            RequestCause::Choose,
            Destination { place, problem, ..Destination::default() },
        );
    }

    pub(super) fn edit(&mut self, text: Rc<str>) {
        if self.input.files.is_empty() {
            return;
        }
        self.revise(self.input.edited(self.choice.file, text.clone()));
        (self.text, self.typed) = (IndexedText::new(text).into(), true);
        self.analyse_again();
    }

    pub(super) fn analyse_again(&mut self) {
        self.reanalyse(self.summary.drawn.clone());
    }

    /// What is being opened is opened under the new options.
    pub(super) fn set_options(&mut self, options: Options) {
        (self.strategy, self.irreducible) = (options.strategy, options.irreducible);
        let Some(request) = self.request.clone().filter(|_| self.is_opening()) else {
            return self.analyse_again();
        };
        let job = Analyse { options, ..request.job.clone() };
        self.ask(job, request.input.clone(), request.cause, request.destination.clone());
        self.outdated = true;
    }

    pub(super) fn set_macros(&mut self, macros: Macros) {
        self.preprocess_again(Input { macros: macros.into(), ..self.input.clone() });
    }

    /// Headers that the file on screen lacks are added to it. Other files replace it.
    pub(super) fn open_or_add(&mut self, files: Vec<File>) {
        let missing: HashSet<_> =
            self.summary.dependencies.missing.iter().map(|name| base_name(name)).collect();
        let is_missing = |file: &File| missing.contains(&base_name(&file.name));
        let is_for_it = |file: &File| is_missing(file) || is_header(&file.name);
        if !(files.iter().any(is_missing) && files.iter().all(is_for_it)) {
            return self.open(files, RequestCause::Open, Destination::brought());
        }
        let names: HashSet<_> = files.iter().map(|file| &file.name).collect();
        let earlier = self.input.headers.iter().filter(|old| !names.contains(&old.name));
        let headers = earlier.chain(&files).cloned().collect();
        self.preprocess_again(Input { headers, ..self.input.clone() });
    }

    fn preprocess_again(&mut self, input: Input) {
        self.revise(input);
        self.reanalyse(self.summary.drawn.clone().map(Drawn::whatever_the_problems));
    }

    fn revise(&mut self, input: Input) {
        self.input = Input { revision: self.requests + 1, ..input };
    }

    fn reanalyse(&mut self, drawn: Option<Drawn>) {
        let choice = Some(self.choice);
        let job = Analyse { choice, options: self.options(), wants_text: false, drawn };
        let destination = Destination { place: self.place(), ..Destination::default() };
        self.ask(job, self.input.clone(), RequestCause::Edit, destination);
        self.outdated = true;
    }

    fn ask(&mut self, job: Analyse, input: Input, cause: RequestCause, destination: Destination) {
        self.requests += 1;
        self.request = Some(Request { job, input, cause, destination, id: self.requests }.into());
        (self.phase, self.notice, self.playing) = (WorkPhase::Reading, None, false);
        self.listing = None;
    }

    pub(super) fn hear(&mut self, event: JobEvent<AnalysisReply>) {
        let Some(request) = self.request.clone() else { return };
        match event {
            JobEvent::Reply(AnalysisReply::Listed(summary, text)) => {
                self.list(&request, summary, text)
            }
            JobEvent::Reply(AnalysisReply::Structurized) => self.phase = WorkPhase::Drawing,
            JobEvent::Reply(AnalysisReply::Analysed(analysis)) => {
                self.listing.take().into_iter().for_each(|it| self.adopt(&request, it));
                self.show(&request.destination, *analysis)
            }
            JobEvent::Reply(AnalysisReply::Checked(verdict)) => self.verdict = Some(verdict.into()),
            JobEvent::Done => self.request = None,
            JobEvent::Failed(reason) => {
                let message = format!("the analysis broke down ({reason})");
                let help = "your text is kept; if memory ran out, the command line has more of it";
                self.notice = Some(Diagnostic::new(message, help).into());
                self.request = None;
            }
        }
    }

    fn list(&mut self, request: &Request, mut summary: FileSummary, text: Option<String>) {
        let is_new = request.is_new();
        // A file with no text has nothing to show, a faulty one is not worth a typed text, and a
        // faulty paste may be a slip of the hand. A kept text opens even if it is half typed.
        let is_precious = request.cause == RequestCause::Paste
            || (self.typed && request.cause == RequestCause::Open && !request.destination.is_typed);
        let keeps_screen =
            summary.format.is_none() || (is_precious && !summary.awaits_preprocessor());
        let is_one_file = request.input.files.len() == 1;
        let linked = request.destination.mode.as_deref();
        let of_a_mode = |text| self.mode_groups.iter().find_map(|group| (group.open)(text, linked));
        let edited = (request.cause == RequestCause::Edit).then(|| self.text.string.clone());
        let whole = text.as_deref().filter(|_| is_new).or(edited.as_deref());
        match whole.filter(|_| is_one_file).and_then(of_a_mode) {
            Some(Ok((file, destination))) => {
                let is_restored = request.cause == RequestCause::Restore;
                let cause = if is_restored { RequestCause::Restore } else { RequestCause::Open };
                return self.open(vec![file], cause, destination);
            }
            Some(Err(fault)) if edited.is_some() => summary.problems = vec![fault],
            Some(Err(fault)) => {
                let notice = refusal(&request.input.files[0], &fault, text);
                self.notice = Some(Notice { file: None, ..notice });
                return self.request = None;
            }
            None => {}
        }
        if let Some(fault) = summary.fault().filter(|_| is_new && keeps_screen && is_one_file) {
            self.notice = Some(refusal(&request.input.files[0], fault, text));
            self.request = None;
            return;
        }
        self.phase = WorkPhase::Structurizing;
        let waits = request.cause != RequestCause::Edit && summary.fault().is_none();
        let listing = (summary.into(), text.map(Into::into));
        if waits { self.listing = Some(listing) } else { self.adopt(request, listing) }
    }

    /// Puts a file on screen. Its analysis, if it has one, is still to be shown.
    fn adopt(&mut self, request: &Request, (summary, text): Listing) {
        if request.job.wants_text {
            self.text = IndexedText::new(text.unwrap_or_default()).into();
            self.typed = request.cause == RequestCause::Paste || request.destination.is_typed;
            self.is_unsaved = false;
            self.generation += 1;
            if summary.fault().is_some() {
                self.clear();
                self.leave();
            }
        }
        if request.cause == RequestCause::Restore {
            self.leave();
        }
        if request.is_new() {
            self.opened += 1;
            self.restored = request.cause == RequestCause::Restore;
            let format = summary.format.filter(|_| summary.fault().is_none());
            let is_real =
                format.is_some_and(|it| is_real(it, request.cause == RequestCause::Paste));
            (self.views.inspecting, self.resumes_inspecting) = (false, false);
            self.views = request.destination.views.unwrap_or(self.views);
            self.views.inspecting |= is_real && request.destination.may_inspect;
            self.dialog = (request.input.files.len() > 1).then_some(Dialog::Functions);
        }
        Options { strategy: self.strategy, irreducible: self.irreducible, .. } =
            request.job.options;
        (self.input, self.choice) = (request.input.clone(), summary.choice);
        (self.summary, self.outdated) = (summary, true);
        self.wants_editor = request.destination.wants_editor;
        if (self.wants_editor || request.destination.problem.is_some())
            && !self.views.shows(Pane::Source)
        {
            self.views = self.views.toggled(Pane::Source);
        }
    }

    pub(super) fn show(&mut self, destination: &Destination, analysis: Analysis) {
        let destination = &self.carried_over(destination, &analysis.story);
        self.clear();
        let step = destination.place.step(&analysis.story);
        (self.selection, self.source_line) = (destination.selection, None);
        (self.analysis, self.analysed) = (Some(analysis.into()), Some(self.chosen()));
        (self.program_folds, self.problem) =
            (destination.program_folds.clone().into(), destination.problem);
        if let Some(has_instructions) = destination.graph_instructions {
            Rc::make_mut(&mut self.graph).has_instructions = has_instructions;
        }
        self.fold_to_overview();
        if !self.views.inspecting && destination.place != StagePosition::End {
            self.leave_overview();
        }
        destination.graph_folds.iter().for_each(|(scope, folds)| self.set_folds(*scope, folds));
        (self.phase, self.outdated) = (WorkPhase::Checking, false);
        self.seek(step);
        self.unfold_selection();
        self.resume_mode(destination.mode.as_deref());
    }

    fn clear(&mut self) {
        (self.analysed, self.problem) = (None, None);
        (self.analysis, self.moment, self.verdict) = (None, None, None);
        self.select(None);
    }
}

fn refusal(file: &File, fault: &Diagnostic, text: Option<String>) -> Notice {
    let place = match (fault.span, &text) {
        (Some(span), Some(text)) => {
            let (line, column) = span.line_and_column(text);
            format!("{}:{line}:{column}", file.name)
        }
        _ => file.name.clone(),
    };
    Notice { fault: fault.clone(), place, file: text.map(|_| file.clone()) }
}
