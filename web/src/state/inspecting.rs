//! The Inspect arrangement, which shows a function's result and its findings.
//!
//! The panes stay at the last step there. [`State::step`] still says where Steps will open, and
//! choosing a finding moves it to the step that explains it.

use super::{Action, State};
use structurizer::debug::findings::{Finding, Severity};
use structurizer::read::Format;
use structurizer::story::{Event, Moment};

impl Action {
    /// Whether it moves through the steps, which only the stepped views can show.
    pub(super) fn is_stepping(&self) -> bool {
        matches!(
            self,
            Self::Seek(_)
                | Self::SeekStage(_)
                | Self::Step(_)
                | Self::StepStage(_)
                | Self::StepSelection(_)
                | Self::TogglePlaying
        )
    }
}

/// Whether something that the user has brought opens in Inspect. What people type does not, unless
/// it comes from a file, and a bare graph never does.
pub(super) fn is_real(format: Format, is_pasted: bool) -> bool {
    match format {
        Format::Cfg | Format::Branches => false,
        Format::Code | Format::Bril | Format::Dot => !is_pasted,
        _ => true,
    }
}

impl State {
    pub fn findings(&self) -> &[Finding] {
        self.analysis.as_ref().map_or(&[], |analysis| &analysis.findings)
    }

    /// The index of the finding that the step and the selection are at.
    pub fn chosen_finding(&self) -> Option<usize> {
        let last = self.story()?.last_step();
        let is_at = |index: &usize| {
            self.findings().get(*index).is_some_and(|finding| {
                finding.step.unwrap_or(last) == self.step
                    && finding.subjects.first() == self.selection.as_ref()
                    && (finding.step.is_some() || self.selection.is_some())
            })
        };
        [self.last_finding].into_iter().chain(0..self.findings().len()).find(is_at)
    }

    pub(super) fn choose_finding(&mut self, index: usize) {
        let Some(finding) = self.findings().get(index).cloned() else { return };
        self.last_finding = index;
        self.stop_at(Some(finding.step.unwrap_or(usize::MAX)));
        self.select(finding.subjects.first().copied());
    }

    pub(super) fn inspect(&mut self, is_wanted: bool) {
        if is_wanted {
            self.leave();
            self.playing = false;
        }
        (self.views.inspecting, self.views.enlarged) = (is_wanted, None);
        self.resumes_inspecting = false;
        if is_wanted && self.graph.folds.is_empty() {
            self.fold_to_overview();
        }
    }

    /// Brings back the stepped views for an action that needs them. Gives whether that is all that
    /// it should do: an arrow key goes to a chosen finding's step, and not past it.
    pub(super) fn begin_stepping(&mut self, action: &Action) -> bool {
        let was_at_finding = self.views.inspecting && self.chosen_finding().is_some();
        if self.views.inspecting {
            self.inspect(false);
        }
        self.leave_overview();
        was_at_finding && matches!(action, Action::Step(_))
    }

    /// Makes the views and the moment fit the arrangement, after any change.
    pub(super) fn settle_arrangement(&mut self) {
        // A mode or a talk borrows the stepped views.
        if self.mode.is_some() || self.presenting.is_some() {
            self.resumes_inspecting |= std::mem::take(&mut self.views.inspecting);
            self.leave_overview();
        } else if std::mem::take(&mut self.resumes_inspecting) {
            self.inspect(true);
        }
        let wanted =
            self.views.inspecting.then(|| self.chosen_finding().or(self.opening_finding()));
        if wanted == self.inspected {
            return;
        }
        match wanted {
            None => self.seek(self.step),
            Some(chosen) => {
                self.moment = self.result(chosen).map(Into::into);
                self.select(self.selection);
            }
        }
        self.inspected = wanted;
    }

    /// The first error is lit unasked, until the user looks at something else.
    fn opening_finding(&self) -> Option<usize> {
        let is_untouched = self.selection.is_none() && self.inspected != Some(None);
        let first = self.findings().first().filter(|first| first.severity == Severity::Error);
        (is_untouched && first.is_some()).then_some(0)
    }

    /// The last moment, in which nothing is lit but a finding.
    fn result(&self, finding: Option<usize>) -> Option<Moment> {
        let (story, now) = (self.story()?, self.moment.as_deref()?);
        let last = story.last_step();
        let mut moment = if now.step == last { now.clone() } else { story.moment(last) };
        (moment.event, moment.focus, moment.witnesses) = (Event::Idle, Vec::new(), Vec::new());
        if let Some(index) = finding {
            (moment.focus, moment.witnesses) = self.findings()[index].lit(story);
        }
        Some(moment)
    }
}
