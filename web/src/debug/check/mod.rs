//! Check: a function before and after somebody's structurizer, side by side.

mod band;
mod job;
mod view;

pub use job::{CheckJob, PairChecker};

use super::parts::stepping_key;
use crate::components::{Cursor, LegendEntry, Move};
use crate::keep::pack;
use crate::state::{Action, Mode, Reducer, State, Store};
use job::{Checking, Shown};
use std::rc::Rc;
use structurizer::ir::{BlockId, Edge};
use structurizer::trace::Subject;
use structurizer::verify::pair::{Likeness, Outcome, Role, Side, Witness};
use structurizer::view::draw::Overlay;
use yew::Html;

#[derive(Clone)]
pub struct Check {
    /// Which input it is of.
    opened: u32,
    job: CheckJob,
    result: Option<Rc<Checking>>,
    /// BEFORE's and AFTER's texts as a link holds them, unless they are too big.
    packed: Option<Rc<(String, String)>>,
    /// The row of the path to a difference.
    cursor: Cursor,
    picked: Option<(Side, BlockId)>,
}

pub enum CheckMessage {
    Ask(CheckJob),
    Heard(Rc<Checking>),
    Move(Move),
    Pick(Option<(Side, BlockId)>),
}

impl Check {
    pub fn new(opened: u32, before: Option<u32>) -> Self {
        let job = CheckJob { before: before.map(|file| usize::from(file > 0)), function: None };
        Self { opened, job, result: None, packed: None, cursor: Cursor::default(), picked: None }
    }

    fn shown(&self) -> Option<&Shown> {
        self.result.as_ref()?.shown.as_ref()
    }

    fn witness(&self) -> Option<&Witness> {
        if let Outcome::Different(witness) = &self.shown()?.outcome { Some(witness) } else { None }
    }

    fn likeness(&self) -> Option<&Likeness> {
        if let Outcome::Alike(likeness) = &self.shown()?.outcome { Some(likeness) } else { None }
    }

    fn name(&self, side: Side, block: BlockId) -> &str {
        self.shown().map_or("", |shown| shown.analyses[side].story.function.block_name(block))
    }

    fn overlay_of(&self, side: Side) -> Overlay {
        let mut overlay = Overlay::default();
        if let Some(witness) = self.witness() {
            let rows = witness.rows().take(self.cursor.now + 1);
            let path = Vec::from_iter(rows.filter_map(|row| Some(row[side]?.block)));
            let edges =
                path.windows(2).rev().map(|two| Subject::Edge(Edge { from: two[0], to: two[1] }));
            overlay.focus.extend(path.last().map(|&block| Subject::Block(block)));
            overlay.witnesses.extend(
                edges
                    .zip(path.iter().rev().skip(1))
                    .flat_map(|(edge, &from)| [edge, Subject::Block(from)]),
            );
        }
        let Some(likeness) = self.likeness() else { return overlay };
        if let Some((own, block)) = self.picked {
            let blocks =
                if own == side { vec![block] } else { likeness.partners_of(own, block).collect() };
            overlay.focus.extend(blocks.into_iter().map(Subject::Block));
        }
        for (block, &role) in
            likeness.roles.iter().filter(|it| side == Side::After && *it.1 != Role::default())
        {
            let classes =
                marks(role).map(|mark| mark.class).chain(role.is_added.then_some("invented"));
            overlay.classes.insert(block, classes.collect());
        }
        overlay
    }
}

fn marks(role: Role) -> impl Iterator<Item = LegendEntry> {
    let launcher = role.is_launcher.then_some(LegendEntry::LAUNCHER);
    launcher.into_iter().chain(role.is_trampoline.then_some(LegendEntry::TRAMPOLINE))
}

fn step(motion: Move) -> Action {
    Check::action(CheckMessage::Move(motion))
}

impl Reducer for Check {
    type Message = CheckMessage;

    fn reduce(&mut self, message: CheckMessage, _: &mut State) {
        let motion = match message {
            CheckMessage::Ask(job) => return *self = Self { job, ..Self::new(self.opened, None) },
            CheckMessage::Pick(picked) => return self.picked = picked,
            CheckMessage::Move(motion) => motion,
            CheckMessage::Heard(result) => {
                self.packed = pack(&result.texts[0]).zip(pack(&result.texts[1])).map(Rc::new);
                (self.job.before, self.result) = (Some(result.before), Some(result));
                Move::To(usize::MAX)
            }
        };
        let last = self.witness().map_or(0, |witness| witness.rows().count().saturating_sub(1));
        self.cursor.go(motion, last);
    }
}

impl Mode for Check {
    fn name(&self) -> &'static str {
        "check"
    }

    fn band(&self, store: &Store) -> Option<Html> {
        Some(band::band(self, store))
    }

    fn workspace(&self, store: &Store) -> Option<Html> {
        (store.input.files.len() == 2).then(|| view::workspace(self, store))
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        stepping_key(key, step)
    }

    fn entered(&self, _: &State) -> Action {
        Action::Show(None)
    }

    fn analysed(&self, state: &State) -> Action {
        if state.opened == self.opened { Action::Pass } else { Action::Leave }
    }

    /// In a link, BEFORE is the first file.
    fn link(&self) -> Option<String> {
        Some("check.0".into())
    }

    fn link_keys(&self) -> Vec<(&'static str, Option<String>)> {
        let Some(result) = &self.result else { return Vec::new() };
        let ([before, after], texts) =
            (result.names.clone(), self.packed.as_deref().cloned().unzip());
        vec![
            ("name", Some(before)),
            ("text", texts.0),
            ("other-name", Some(after)),
            ("other", texts.1),
        ]
    }
}
