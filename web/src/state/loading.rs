//! How the state asks the worker for an analysis, and takes in what comes back.
//!
//! Something newly opened replaces what is on screen only once it has been read, so that a refused
//! or cancelled file loses nothing.

use super::{Dialog, Place, State, Views};
use crate::input::{Choice, File, Input};
use crate::source::Text;
use crate::teach::open_lesson;
use crate::worker::{Analyse, Analysis, Event, Finding, Listing};
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::steps::Subject;
use structurizer::structure::Strategy;

/// Where to go in something that is being opened.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub function: Option<usize>,
    pub place: Place,
    pub selection: Option<Subject>,
    pub views: Option<Views>,
    pub strategy: Option<Strategy>,
    /// What [`crate::mode::Mode::link`] gave.
    pub mode: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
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

#[derive(Debug)]
pub struct Request {
    pub job: Analyse,
    pub input: Input,
    cause: Cause,
    setting: Setting,
    id: u32,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Reading,
    Structurizing,
    Drawing,
    Checking,
}

/// A message across the page, about something that did not open or finish.
#[derive(Clone, Debug)]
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
        let request = self.request.as_ref().filter(|_| self.phase < Phase::Checking);
        request.is_some_and(|request| request.cause != Cause::Edit)
    }

    pub(super) fn open(&mut self, files: Vec<File>, cause: Cause, setting: Setting) {
        if !files.is_empty() {
            let choice = setting.function.map(|function| Choice { file: 0, function });
            let input = Input { revision: self.requests + 1, files: files.into() };
            let strategy = setting.strategy.unwrap_or(self.strategy);
            self.ask(
                Analyse { choice, strategy, wants_text: true, known_problems: None },
                input,
                cause,
                setting,
            );
        }
    }

    pub(super) fn open_refused(&mut self) {
        if let Some(file) = self.notice.take().and_then(|notice| notice.file) {
            self.open(vec![file], Cause::Insist, Setting::default());
        }
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        let wants_text = choice.file != self.choice.file;
        let job = Analyse {
            choice: Some(choice),
            strategy: self.strategy,
            wants_text,
            known_problems: None,
        };
        let place = match self.place() {
            Place::At(stage, _) => Place::At(stage, 0),
            Place::End => Place::End,
        };
        self.dialog = None;
        self.ask(job, self.input.clone(), Cause::Choose, Setting { place, ..Setting::default() });
    }

    pub(super) fn edit(&mut self, text: Rc<str>) {
        if self.input.files.is_empty() {
            return;
        }
        self.input = self.input.edited(self.requests + 1, self.choice.file, text.clone());
        (self.text, self.typed) = (Text::new(text).into(), true);
        self.analyse_again();
    }

    pub(super) fn analyse_again(&mut self) {
        let drawn = (self.listing.functions > 0).then_some(self.listing.problems.len());
        let (choice, known_problems) = (Some(self.choice), self.listing.problems_before.or(drawn));
        let job = Analyse { choice, strategy: self.strategy, wants_text: false, known_problems };
        let setting = Setting { place: self.place(), ..Setting::default() };
        self.ask(job, self.input.clone(), Cause::Edit, setting);
        self.outdated = true;
    }

    fn ask(&mut self, job: Analyse, input: Input, cause: Cause, setting: Setting) {
        self.requests += 1;
        self.request = Some(Request { job, input, cause, setting, id: self.requests }.into());
        (self.phase, self.notice, self.playing) = (Phase::Reading, None, false);
    }

    pub(super) fn hear(&mut self, event: Event<Finding>) {
        let Some(request) = self.request.clone() else { return };
        match event {
            Event::Reply(Finding::Listed(listing, text)) => self.list(&request, listing, text),
            Event::Reply(Finding::Structurized) => self.phase = Phase::Drawing,
            Event::Reply(Finding::Analysed(analysis)) => self.show(&request.setting, *analysis),
            Event::Reply(Finding::Checked(verdict)) => self.verdict = Some(verdict.into()),
            Event::Done => self.request = None,
            Event::Failed(reason) => {
                let message = format!("the analysis broke down ({reason})");
                let help = "your text is kept; if memory ran out, the command line has more of it";
                self.notice = Some(Diagnostic::new(message, help).into());
                self.request = None;
            }
        }
    }

    fn list(&mut self, request: &Request, listing: Listing, text: Option<String>) {
        let is_new = !matches!(request.cause, Cause::Choose | Cause::Edit);
        // A file with no text has nothing to show, and a faulty one is not worth a typed text.
        let keeps_screen = listing.format.is_none()
            || (self.typed && matches!(request.cause, Cause::Open | Cause::Paste));
        let is_one_file = request.input.files.len() == 1;
        match text.as_deref().filter(|_| is_new && is_one_file).and_then(open_lesson) {
            Some(Ok((file, setting))) => {
                let is_restored = request.cause == Cause::Restore;
                let cause = if is_restored { Cause::Restore } else { Cause::Open };
                return self.open(vec![file], cause, setting);
            }
            Some(Err(fault)) => {
                let notice = refusal(&request.input.files[0], &fault, text);
                self.notice = Some(Notice { file: None, ..notice });
                return self.request = None;
            }
            None => {}
        }
        if let Some(fault) = listing.fault().filter(|_| is_new && keeps_screen && is_one_file) {
            self.notice = Some(refusal(&request.input.files[0], fault, text));
            self.request = None;
            return;
        }
        if request.job.wants_text {
            self.text = Text::new(text.unwrap_or_default().into()).into();
            self.typed = request.cause == Cause::Paste;
            self.generation += 1;
            if listing.fault().is_some() {
                self.clear();
                self.leave();
            }
        }
        if request.cause == Cause::Restore {
            self.leave();
        }
        if is_new {
            self.opened += 1;
            self.restored = request.cause == Cause::Restore;
            self.views = request.setting.views.unwrap_or(self.views);
            self.dialog = (!is_one_file).then_some(Dialog::Functions);
        }
        self.strategy = request.job.strategy;
        (self.input, self.choice) = (request.input.clone(), listing.choice);
        (self.listing, self.phase, self.outdated) = (listing.into(), Phase::Structurizing, true);
    }

    fn show(&mut self, setting: &Setting, analysis: Analysis) {
        self.clear();
        let step = setting.place.step(&analysis.story);
        self.selection = setting.selection;
        self.analysis = Some(analysis.into());
        Rc::make_mut(&mut self.graph).folds.clear();
        (self.phase, self.outdated) = (Phase::Checking, false);
        self.seek(step);
        self.resume_mode(setting.mode.as_deref());
    }

    fn clear(&mut self) {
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
