//! All that the page shows, and every way in which it changes. Nothing here touches the DOM.

mod folding;
mod hooks;
mod inspecting;
mod lighting;
mod loading;
mod mode;
mod outgoing;
mod position;
mod presenting;
mod report;
mod spans;
mod stepping;
mod store;
mod switching;
#[cfg(test)]
pub mod tests;
mod views;

pub use folding::{FoldCommand, FoldScope};
pub use loading::{Destination, Notice, WorkPhase};
pub use mode::{KeyHelp, Mode, ModeGroup, ModeMessage, Opening, Reducer};
pub use outgoing::{Outgoing, use_outgoing};
pub use position::StagePosition;
pub use presenting::{PresenterCommand, Presenting};
pub use report::LogReport;
pub use stepping::{Direction, VisitTarget};
pub use store::{ByAddress, Dispatcher, Store, use_dispatcher, use_mode, use_selector, use_store};
pub use views::{Pane, Views};

use crate::input::{Choice, File, IndexedText, Input, Macros, TextFile};
use crate::worker::{Analysis, AnalysisReply, FileSummary, JobEvent};
use loading::{Listing, Request, RequestCause};
use std::rc::Rc;
use structurizer::ir::{Diagnostic, SourceLine};
use structurizer::story::{Explanation, Moment, Story};
use structurizer::strategy::{Irreducible, Options, Strategy};
use structurizer::trace::{Stage, Subject};
use structurizer::verify::Verdict;
use structurizer::view::draw::{GraphOptions, Light, Overlay};
use structurizer::view::listing::FoldedRows;

/// Cheap to clone: whatever is big is shared.
#[derive(Clone, Default)]
pub struct State {
    pub input: Input,
    pub choice: Choice,
    pub strategy: Strategy,
    pub irreducible: Irreducible,
    /// The text of the chosen file.
    pub text: Rc<IndexedText>,
    pub summary: Rc<FileSummary>,
    /// The text was typed or pasted, so it exists nowhere else.
    pub typed: bool,
    /// The browser's storage did not take the text as it is now.
    pub is_unsaved: bool,
    /// Counts the inputs opened.
    pub opened: u32,
    /// The input came from the address or the history.
    pub restored: bool,
    /// Counts the texts put in the editor. Edits do not count.
    pub generation: u32,
    /// The editor is to take the keyboard.
    pub wants_editor: bool,
    /// The index of a problem that the user has asked to see.
    problem: Option<usize>,

    /// The work under way.
    pub request: Option<Rc<Request>>,
    pub phase: WorkPhase,
    /// What the request has read, until it can be drawn.
    listing: Option<Listing>,
    pub notice: Option<Notice>,
    /// The last good one, which is `outdated` until the text or choice on screen has its own.
    pub analysis: Option<Rc<Analysis>>,
    pub outdated: bool,
    /// The revision of the input and the function that `analysis` is of.
    analysed: Option<(u32, Choice)>,
    pub verdict: Option<Rc<Verdict>>,

    pub step: usize,
    /// The state of the analysis at `step`.
    pub moment: Option<Rc<Moment>>,
    pub selection: Option<Subject>,
    /// The earlier selections from whose explanations the user has come to this one.
    trail: Vec<Subject>,
    /// The selection comes from a click in the text.
    pub is_selected_in_text: bool,
    /// The line of the original source by which the selection was picked, if it was.
    pub source_line: Option<SourceLine>,
    /// Why the selection exists, as of `step`.
    pub explanation: Option<Rc<Explanation>>,
    /// What the drawings light, and what that was worked out from.
    pub light: Rc<Light>,
    lit: lighting::LightInputs,
    pub playing: bool,
    pub pace: Pace,
    /// Stepping passes over the steps that change nothing.
    pub skipping: bool,

    pub mode: Option<Rc<dyn Mode>>,
    /// The mode's, as of the last action.
    pub overlay: Option<Rc<Overlay>>,
    /// How the last log that was opened compares with our results.
    pub report: Option<Rc<LogReport>>,

    pub views: Views,
    pub presenting: Option<Presenting>,
    /// A mode or a talk has borrowed the stepped views from Inspect.
    resumes_inspecting: bool,
    /// If `moment` was made for Inspect, the finding that it lights.
    inspected: Option<Option<usize>>,
    /// The one that was clicked last, which tells apart two at the same place.
    last_finding: usize,
    pub graph: Rc<GraphOptions>,
    pub fold_scope: FoldScope,
    pub program_folds: Rc<FoldedRows>,
    pub dialog: Option<Dialog>,
    requests: u32,
    mode_groups: &'static [ModeGroup],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Functions,
    Search,
    Share,
    Repair,
    Glossary,
    Help,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    Slow,
    #[default]
    Normal,
    Fast,
}

pub enum Action {
    /// Does nothing.
    Pass,
    /// Several actions in turn, with nothing drawn between them.
    Sequence(Vec<Action>),
    Open(Vec<File>),
    OpenAt(Vec<File>, Destination),
    /// Opens what the address or the history holds, without adding to the history.
    Restore(File, Destination),
    Paste(String),
    /// Opens the file that the notice is about, fault and all.
    OpenRefused,
    Choose(Choice),
    /// Shows one of a file's problems in its text.
    ShowProblem {
        file: usize,
        problem: usize,
    },
    /// The editor has taken the keyboard.
    EditorFocused,
    Edit(Rc<str>),
    SetMacros(Macros),
    Strategy(Strategy),
    Repair(Irreducible),
    /// A reply to a request, which a newer one may have replaced by now.
    Heard(Option<Rc<Request>>, JobEvent<AnalysisReply>),
    Cancel,
    Retry,
    Notify(Option<Notice>),
    /// Whether the browser's storage took the typed text.
    Stored(bool),

    /// Goes to a step, or to the last if it is past the end.
    Seek(usize),
    SeekStage(Stage),
    Step(Direction),
    StepStage(Direction),
    /// Goes to the nearest step that touches the selection.
    StepSelection(Direction),
    TogglePlaying,
    /// Play's next step is due.
    Tick,
    Pace(Pace),
    ToggleSkipping,

    Select(Option<Subject>),
    /// A click on a thing, which selects it unless the mode takes it.
    Pick(Option<Subject>),
    /// A click on a line of the original source, or on code that comes from one.
    PickLine(Option<Subject>, SourceLine),
    /// Selects the block at a line of the text, counted from 0.
    SelectLine(usize),
    /// Selects the nearest thing of a kind.
    Visit(VisitTarget, Direction),

    Enter(Rc<dyn Mode>),
    /// Enters the mode that [`Mode::link`] would describe so.
    EnterLinked(String),
    /// A message for the mode that is on, which [`Reducer::action`] makes.
    Send(ModeMessage),
    Leave,
    /// The open log has been compared with our results.
    Compared(LogReport),
    StartPresenting,
    Present(PresenterCommand),

    /// Goes to Inspect, or back to the stepped views.
    Inspect(bool),
    ChooseFinding(usize),
    Arrange(Views),
    TogglePane(Pane),
    Enlarge(Option<Pane>),
    Lower(bool),
    ToggleInstructions,
    ToggleGraphInstructions,
    Fold(FoldCommand),
    FoldProgram(FoldedRows),
    Show(Option<Dialog>),
}

impl State {
    pub fn new(mode_groups: &'static [ModeGroup]) -> Self {
        Self { mode_groups, ..Self::default() }
    }

    pub fn apply(&mut self, action: Action) {
        let selection = self.selection;
        self.problem.take_if(|_| action.is_stepping());
        if !(action.is_stepping() && self.begin_stepping(&action)) {
            self.perform(action);
        }
        self.settle_arrangement();
        if self.selection != selection {
            self.unfold_selection();
        }
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Pass => {}
            Action::Sequence(actions) => actions.into_iter().for_each(|action| self.apply(action)),
            Action::Open(files) => self.open_or_add(files),
            Action::OpenAt(files, destination) => self.open(files, RequestCause::Open, destination),
            Action::Restore(file, destination) => {
                self.open(vec![file], RequestCause::Restore, destination)
            }
            Action::Paste(text) => {
                self.open(
                    vec![File::text("pasted", &text)],
                    RequestCause::Paste,
                    Destination::brought(),
                );
            }
            Action::OpenRefused => self.open_refused(),
            Action::Choose(choice) => self.choose(choice, None),
            Action::ShowProblem { file, problem } => self.show_problem(file, problem),
            Action::EditorFocused => self.wants_editor = false,
            Action::Edit(text) => self.edit(text),
            Action::SetMacros(macros) => self.set_macros(macros),
            Action::Strategy(strategy) => self.set_options(Options { strategy, ..self.options() }),
            Action::Repair(irreducible) => {
                self.set_options(Options { irreducible, ..self.options() })
            }
            Action::Heard(request, event) if request == self.request => self.hear(event),
            Action::Heard(..) => {}
            Action::Cancel => (self.request, self.listing) = (None, None),
            Action::Retry => self.analyse_again(),
            Action::Notify(notice) => self.notice = notice,
            Action::Stored(is_saved) => self.is_unsaved = !is_saved,

            Action::Seek(step) => self.stop_at(Some(step)),
            Action::SeekStage(stage) => self.seek_stage(stage),
            Action::Step(direction) => self.step_once(direction),
            Action::StepStage(direction) => self.step_stage(direction),
            Action::StepSelection(direction) => {
                self.stop_at(self.step_touching_selection(direction))
            }
            Action::TogglePlaying => self.toggle_playing(),
            Action::Tick => self.tick(),
            Action::Pace(pace) => self.pace = pace,
            Action::ToggleSkipping => self.skipping ^= true,

            Action::Select(subject) => self.select(subject),
            Action::PickLine(subject, line) => {
                self.apply(Action::Pick(subject));
                self.source_line =
                    Some(line).filter(|_| subject.is_some() && self.selection == subject);
            }
            Action::Pick(subject) => {
                self.apply(self.mode_pick(subject).unwrap_or(Action::Select(subject)));
            }
            Action::SelectLine(line) => self.select_line(line),
            Action::Visit(tour, direction) => self.visit(tour, direction),

            Action::Enter(mode) => self.enter(mode),
            Action::EnterLinked(link) => self.apply(self.entering(&link).unwrap_or(Action::Pass)),
            Action::Send(message) => message.deliver(self),
            Action::Leave => self.leave(),
            Action::Compared(report) => self.report = Some(report.into()),
            Action::StartPresenting => self.start_presenting(),
            Action::Present(command) => self.present(command),

            Action::Inspect(is_wanted) => self.inspect(is_wanted),
            Action::ChooseFinding(index) => self.choose_finding(index),
            Action::Arrange(views) => self.views = views,
            Action::TogglePane(pane) => self.views = self.views.toggled(pane),
            Action::Enlarge(pane) => self.views.enlarged = pane,
            Action::Lower(lowered) => self.lower(lowered),
            Action::ToggleInstructions => self.toggle_instructions(),
            Action::ToggleGraphInstructions => {
                Rc::make_mut(&mut self.graph).has_instructions ^= true;
            }
            Action::Fold(command) => self.fold(command),
            Action::FoldProgram(folds) => self.program_folds = folds.into(),
            Action::Show(dialog) => self.dialog = dialog,
        }
    }

    /// What the user has chosen. The story on screen may still be of an earlier choice.
    pub fn options(&self) -> Options {
        Options { irreducible: self.irreducible, ..self.strategy.into() }
    }

    pub fn story(&self) -> Option<&Story> {
        self.analysis.as_ref().map(|analysis| &*analysis.story)
    }

    pub fn place(&self) -> StagePosition {
        self.story().map_or(StagePosition::End, |story| StagePosition::of(story, self.step))
    }

    pub fn file_name(&self) -> &str {
        self.input.files.get(self.choice.file).map_or("", |file| &file.name)
    }

    pub fn text_file(&self) -> TextFile {
        TextFile { name: self.file_name().into(), text: self.text.string.clone() }
    }

    /// Why the text on screen has no picture of its own.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.summary.fault()
    }
}
