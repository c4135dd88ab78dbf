//! What stands out at a step, given the selection, and what the program has become by then.

use super::Overlay;
use crate::ir::{BlockId, Edge};
use crate::program::{Label, Op, Selector};
use crate::story::{Moment, Story};
use crate::trace::Subject;
use foldhash::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Emphasis {
    /// Something else is lit.
    Receded,
    Plain,
    /// Part of the reason for the step, or tied to the selection.
    Related,
    Focus,
    Selected,
}

impl Emphasis {
    pub(super) fn class(self) -> Option<&'static str> {
        match self {
            Self::Receded => Some("receded"),
            Self::Plain => None,
            Self::Related => Some("related"),
            Self::Focus => Some("focus"),
            Self::Selected => Some("selected"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Light {
    /// The brightest first. A subject may be listed twice.
    lit: Vec<(Subject, Emphasis)>,
    emphases: HashMap<Subject, Emphasis>,
    badges: HashMap<Subject, String>,
    classes: HashMap<BlockId, Vec<&'static str>>,
    /// As an [`Overlay`] has them.
    pub(super) statement: Option<usize>,
    pub(super) statement_badges: HashMap<usize, String>,
    launchers: HashSet<Edge>,
    /// The loops that the program still has, with whether each has its trampoline.
    loops: Option<HashMap<Label, bool>>,
}

impl Light {
    pub fn new(story: &Story, moment: &Moment, selection: Option<Subject>) -> Self {
        let mut light = Self::default();
        if let Some(subject) = selection.filter(|&subject| story.has(subject)) {
            light.shine([subject], Emphasis::Selected);
            light.shine(story.explain(subject, moment).related, Emphasis::Related);
            if let Subject::Label(id) = subject {
                let interval = moment.interval(story, id).unwrap_or(story.chart.intervals[id]);
                let members = story.chart.blocks_in(interval).iter().copied();
                light.shine(members.map(Subject::Block), Emphasis::Related);
            }
        } else {
            light.shine(moment.witnesses.iter().copied(), Emphasis::Related);
        }
        light.shine(moment.focus.iter().copied(), Emphasis::Focus);
        light.finish(moment)
    }

    /// Lights an overlay and the bare selection, and nothing that explains the step.
    pub fn of_overlay(overlay: &Overlay, moment: &Moment, selection: Option<Subject>) -> Self {
        let Overlay { badges, classes, statement, statement_badges, .. } = overlay.clone();
        let mut light = Self { badges, classes, statement, statement_badges, ..Self::default() };
        light.shine(selection, Emphasis::Selected);
        light.shine(overlay.focus.iter().copied(), Emphasis::Focus);
        light.shine(overlay.witnesses.iter().copied(), Emphasis::Related);
        light.finish(moment)
    }

    fn finish(mut self, moment: &Moment) -> Self {
        self.lit.sort_by_key(|&(_, emphasis)| std::cmp::Reverse(emphasis));
        self.emphases.extend(self.lit.iter().rev().copied());
        let Some(program) = &moment.program else { return self };
        let labels = program.ops.iter().filter_map(|op| op.label());
        self.loops =
            Some(labels.map(|label| (label, moment.crossings.has_trampoline(label))).collect());
        let jumps = moment.crossings.launchers().iter().map(|launcher| launcher.jump as usize);
        let stores = (0..program.ops.len())
            .filter(|&at| matches!(program.ops[at], Op::Set(Selector::JUMP, _)));
        let launchers = jumps.chain(stores).map(|at| program.provenance(at));
        self.launchers
            .extend(launchers.filter(|it| moment.shows(it.statement)).filter_map(|it| it.edge()));
        self
    }

    fn shine(&mut self, subjects: impl IntoIterator<Item = Subject>, emphasis: Emphasis) {
        self.lit.extend(subjects.into_iter().map(|subject| (subject, emphasis)));
    }

    pub fn on(&self, subject: Subject) -> Emphasis {
        self.emphases.get(&subject).copied().unwrap_or(Emphasis::Plain)
    }

    /// Everything that is lit, the brightest first.
    pub fn brightest(&self) -> impl Iterator<Item = Subject> {
        self.lit.iter().map(|&(subject, _)| subject)
    }

    pub(super) fn badge(&self, subject: Subject) -> Option<&str> {
        self.badges.get(&subject).map(String::as_str)
    }

    pub(super) fn classes(&self, block: BlockId) -> &[&'static str] {
        self.classes.get(&block).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_launcher(&self, edge: Edge) -> bool {
        self.launchers.contains(&edge)
    }

    pub(super) fn has_trampoline(&self, id: Label) -> bool {
        self.loops.as_ref().is_some_and(|loops| loops.get(&id) == Some(&true))
    }

    pub(super) fn is_rewritten_away(&self, id: Label) -> bool {
        self.loops.as_ref().is_some_and(|loops| !loops.contains_key(&id))
    }
}
