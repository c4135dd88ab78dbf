//! Moving through the steps, and through the things that can be selected.

use super::State;
use super::folding::blocks_of;
use structurizer::trace::{Stage, StageKind, Subject};
use structurizer::view::listing::{Mark, RowOptions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

impl Direction {
    /// The indices below `count` that lie this way from `start`, nearest first.
    pub fn beyond(self, start: usize, count: usize) -> impl Iterator<Item = usize> {
        let next = move |&index: &usize| match self {
            Self::Back => index.checked_sub(1),
            Self::Forward => Some(index + 1).filter(|&next| next < count),
        };
        std::iter::successors(next(&start), next)
    }

    /// The same in a ring, which with no `start` begins at one end.
    pub fn around(self, start: Option<usize>, count: usize) -> impl Iterator<Item = usize> {
        (1..=count).map(move |distance| match self {
            Self::Back => (start.unwrap_or(0) + count - distance) % count,
            Self::Forward => (start.unwrap_or(count - 1) + distance) % count,
        })
    }
}

/// A kind of thing that can be visited one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VisitTarget {
    Blocks,
    Marks(Mark),
}

impl State {
    /// Whether the structure is on screen in its lowered form.
    pub fn is_lowered(&self) -> bool {
        self.views.lowered && self.has_reached_lowering()
    }

    /// Whether the structure is as Inspect has it. A tool that is started there keeps readable code.
    fn has_inspects_structure(&self) -> bool {
        let is_tool = self.mode.as_ref().is_some_and(|mode| mode.shows_result());
        let is_readable = self.story().is_some_and(|it| it.function.declarations.is_some());
        self.views.inspecting
            || self.resumes_inspecting && is_tool && is_readable && self.presenting.is_none()
    }

    /// Whether the arrangement starts with instructions, as Inspect does and source code in Steps.
    pub fn starts_with_instructions(&self) -> bool {
        self.views.inspecting || self.story().is_some_and(|story| story.function.is_source)
    }

    fn has_instructions(&self) -> bool {
        match self.has_inspects_structure() {
            true => !self.views.hides_code,
            false => self.views.instructions != self.starts_with_instructions(),
        }
    }

    pub(super) fn toggle_instructions(&mut self) {
        match self.has_inspects_structure() {
            true => self.views.hides_code ^= true,
            false => self.views.instructions ^= true,
        }
    }

    pub fn row_options(&self) -> RowOptions {
        RowOptions { is_lowered: self.is_lowered(), has_instructions: self.has_instructions() }
    }

    /// The nearest step that touches the selection.
    pub fn step_touching_selection(&self, direction: Direction) -> Option<usize> {
        let is_stepped = self.mode.as_ref().is_none_or(|mode| !mode.shows_result());
        let (story, selection) = (self.story()?, self.selection.filter(|_| is_stepped)?);
        direction.beyond(self.step, story.step_count()).find(|&step| story.touches(step, selection))
    }

    fn has_reached_lowering(&self) -> bool {
        self.moment.as_ref().is_some_and(|moment| moment.stage().kind() == StageKind::Lowered)
    }

    pub(super) fn seek(&mut self, step: usize) {
        if let Some(moment) = self.story().map(|story| story.moment(step)) {
            (self.step, self.moment, self.inspected) = (moment.step, Some(moment.into()), None);
            self.select(self.selection);
        }
    }

    pub(super) fn stop_at(&mut self, step: Option<usize>) {
        self.playing = false;
        step.into_iter().for_each(|step| self.seek(step));
    }

    /// Whoever walks into the lowering has come to see it.
    fn walk_to(&mut self, step: Option<usize>) {
        let lowering = self.story().map(|story| story.steps_of(Stage::Lower).start);
        self.views.lowered |= step.is_some() && step == lowering;
        self.stop_at(step);
    }

    pub(super) fn seek_stage(&mut self, stage: Stage) {
        self.walk_to(self.story().map(|story| story.steps_of(stage).start));
    }

    pub(super) fn step_once(&mut self, direction: Direction) {
        let Some(story) = self.story() else { return };
        let is_wanted =
            |&step: &usize| !self.skipping || !story.is_quiet(step) || step == story.last_step();
        self.walk_to(direction.beyond(self.step, story.step_count()).find(is_wanted));
    }

    pub(super) fn step_stage(&mut self, direction: Direction) {
        let Some(story) = self.story() else { return };
        let starts = story.stages().map(|stage| story.steps_of(stage).start);
        self.walk_to(match direction {
            Direction::Back => starts.filter(|&start| start < self.step).max(),
            Direction::Forward => starts.filter(|&start| start > self.step).min(),
        });
    }

    fn is_at_end(&self) -> bool {
        self.story().is_none_or(|story| self.step == story.last_step())
    }

    pub(super) fn toggle_playing(&mut self) {
        if !self.playing && self.is_at_end() {
            self.seek(0);
        }
        self.playing = !self.playing && !self.is_at_end();
    }

    pub(super) fn tick(&mut self) {
        self.step_once(Direction::Forward);
        self.playing = !self.is_at_end();
    }

    pub(super) fn lower(&mut self, lowered: bool) {
        self.views.lowered = lowered;
        if lowered && !self.has_reached_lowering() {
            self.seek_stage(Stage::Lower);
        }
    }

    pub(super) fn select(&mut self, subject: Option<Subject>) {
        if subject != self.selection {
            let reasons = self.explanation.as_ref().zip(subject);
            let is_followed = reasons.is_some_and(|(why, subject)| why.related.contains(&subject));
            self.trail.retain(|&earlier| is_followed && Some(earlier) != self.selection);
            self.trail.extend(self.selection.filter(|_| is_followed));
            (self.is_selected_in_text, self.problem, self.source_line) = (false, None, None);
        }
        let explained = self.story().zip(self.moment.as_ref()).and_then(|(story, moment)| {
            let subject = subject.filter(|&subject| story.has(subject))?;
            Some((subject, story.explain(subject, moment).into()))
        });
        (self.selection, self.explanation) = explained.unzip();
    }

    pub(super) fn select_line(&mut self, line: usize) {
        let Some(story) = self.story().filter(|_| !self.outdated && line < self.text.line_count())
        else {
            return;
        };
        let line = self.text.line(line);
        let spans = story.function.blocks.iter().map(|(id, block)| (id, block.span.range()));
        // A block that has no line of its own stands where another one names it, so later.
        let here = spans.filter(|(_, span)| span.start <= line.end && line.start < span.end);
        self.select(here.min_by_key(|(_, span)| span.start).map(|(id, _)| Subject::Block(id)));
        self.is_selected_in_text = true;
    }

    pub(super) fn visit(&mut self, tour: VisitTarget, direction: Direction) {
        let Some(analysis) = self.analysis.clone() else { return };
        let story = &analysis.story;
        let stops: Vec<(Subject, bool)> = match tour {
            VisitTarget::Blocks => {
                let placed = story.chart.order.blocks().iter().copied();
                placed
                    .chain(story.unreachable())
                    .map(|block| (Subject::Block(block), true))
                    .collect()
            }
            VisitTarget::Marks(mark) => {
                let all_marked = story.steps_of(Stage::Lower).start - 1;
                self.stop_at((self.step < all_marked).then_some(all_marked));
                let rows =
                    self.moment.iter().flat_map(|moment| moment.rows(story, RowOptions::default()));
                rows.map(|row| (row.subject, row.mark == Some(mark))).collect()
            }
        };
        let position = |wanted: Subject| stops.iter().position(|&(subject, _)| subject == wanted);
        // A look at a stop's causes does not leave the tour. Anything else starts it from its place.
        let visited = self.trail.iter().chain(&self.selection).rev();
        let last_stop = visited.filter_map(|&it| position(it)).find(|&stop| stops[stop].1);
        let start = last_stop.or_else(|| {
            let selection = self.selection?;
            let block = || position(Subject::Block(*blocks_of(story, selection).first()?));
            position(selection).or_else(block)
        });
        if let Some(next) = direction.around(start, stops.len()).find(|&stop| stops[stop].1) {
            self.select(Some(stops[next].0));
        }
    }
}
