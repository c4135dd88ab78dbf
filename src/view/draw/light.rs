//! What stands out at a step, given the selection, and what the program has become by then.

use super::Overlay;
use crate::analysis::IntervalId;
use crate::ir::Edge;
use crate::steps::{Moment, Story, Subject};
use crate::structure::Item;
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
    launchers: HashSet<Edge>,
    /// The loops that the program still has, with whether each has its trampoline.
    loops: Option<HashMap<IntervalId, bool>>,
}

impl Light {
    pub fn new(story: &Story, moment: &Moment, selection: Option<Subject>) -> Self {
        let mut light = Self::default();
        if let Some(subject) = selection.filter(|&subject| story.has(subject)) {
            light.shine([subject], Emphasis::Selected);
            light.shine(story.explain(subject, moment).related, Emphasis::Related);
            if let Subject::Loop(id) = subject {
                let interval = moment.interval(story, id).unwrap_or(story.structure.intervals[id]);
                let blocks = &story.structure.order.blocks()[..interval.end as usize];
                let members = blocks[interval.begin as usize..].iter().copied();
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
        let mut light = Self { badges: overlay.badges.clone(), ..Self::default() };
        light.shine(selection, Emphasis::Selected);
        light.shine(overlay.focus.iter().copied(), Emphasis::Focus);
        light.shine(overlay.witnesses.iter().copied(), Emphasis::Related);
        light.finish(moment)
    }

    fn finish(mut self, moment: &Moment) -> Self {
        self.lit.sort_by_key(|&(_, emphasis)| std::cmp::Reverse(emphasis));
        self.emphases.extend(self.lit.iter().rev().copied());
        let Some(tree) = &moment.tree else { return self };
        let loops = self.loops.insert(HashMap::default());
        for (_, &item) in tree.items() {
            match item {
                Item::Jump(jump) if jump.has_launcher => _ = self.launchers.insert(jump.edge),
                Item::Store(Some(edge)) => _ = self.launchers.insert(edge),
                Item::EndLoop { id, has_trampoline, .. } => _ = loops.insert(id, has_trampoline),
                _ => {}
            }
        }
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

    pub(super) fn has_launcher(&self, edge: Edge) -> bool {
        self.launchers.contains(&edge)
    }

    pub(super) fn has_trampoline(&self, id: IntervalId) -> bool {
        self.loops.as_ref().is_some_and(|loops| loops.get(&id) == Some(&true))
    }

    pub(super) fn is_rewritten_away(&self, id: IntervalId) -> bool {
        self.loops.as_ref().is_some_and(|loops| !loops.contains_key(&id))
    }
}
