//! Shrink: reduces the graph in a worker while a property holds.

mod view;

use super::parts::stepping_key;
use crate::input::TextFile;
use crate::state::{Action, Mode, Reducer, State, Store};
use crate::worker::{Files, Job, JobEvent};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::rc::Rc;
use structurizer::debug::shrink::{Property, Shrunk, shrink};
use structurizer::ir::{Edge, Function, Graph, Id};
use structurizer::story::{Moment, Story};
use structurizer::strategy::Options;
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use structurizer::write::cfg;
use yew::Html;

/// The time between two reports of progress, in milliseconds.
const REPORT_MS: f64 = 150.0;
/// The most blocks of a result that is marked in the views, and shown as a program.
const SMALL: usize = 500;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ShrinkJob {
    graph: Rc<Graph>,
    property: Property,
    options: Options,
}

/// The smallest graph so far, and the number of those tried.
type ShrinkProgress = (Shrunk, usize);

impl Job for ShrinkJob {
    const NAME: &str = "shrink";
    type Reply = ShrinkProgress;

    fn run(self, _: &mut Files, reply: &dyn Fn(&ShrinkProgress)) {
        let (mut tries, mut due) = (0, js_sys::Date::now() + REPORT_MS);
        let Ok(result) = shrink::<Infallible>(&self.graph, &mut |candidate, best| {
            if js_sys::Date::now() > due {
                reply(&(best.clone(), tries));
                due = js_sys::Date::now() + REPORT_MS;
            }
            tries += 1;
            Ok(self.property.holds(candidate, self.options.clone()))
        });
        reply(&(result, tries));
    }
}

#[derive(Clone)]
pub struct Shrink {
    story: Rc<Story>,
    /// Each with whether the graph has it.
    properties: [(Property, bool); 6],
    depth: usize,
    chosen: Option<usize>,
    job: Option<ShrinkJob>,
    progress: Option<Rc<ShrinkProgress>>,
    /// The result's program, if that is small.
    preview: Option<(Rc<Story>, Rc<Moment>)>,
    /// The search ran to its end, so nothing more can go.
    is_minimal: bool,
}

pub enum ShrinkMessage {
    Choose(usize),
    Depth(usize),
    Start,
    Heard(JobEvent<ShrinkProgress>),
    Cancel,
}

impl Shrink {
    /// The index of the property that has a number.
    const DEEPER: usize = 1;

    pub fn new(story: Rc<Story>) -> Self {
        use Property::*;
        let depth = story.structure.counts().depth;
        let deeper = DeeperThan(depth.saturating_sub(1));
        let properties = [Trampoline, deeper, StrategiesDiffer, Irreducible, Latches, Unreachable]
            .map(|property| (property, property.holds(&story.function.graph, story.options())));
        let chosen = properties.iter().position(|&(_, holds)| holds);
        Self {
            story,
            properties,
            depth,
            chosen,
            job: None,
            progress: None,
            preview: None,
            is_minimal: false,
        }
    }

    fn finish(&mut self, is_minimal: bool) {
        (self.job, self.is_minimal) = (None, is_minimal);
        let graph = self.progress.as_ref().map(|it| &it.0.graph).filter(|it| it.len() <= SMALL);
        self.preview = graph.map(|graph| {
            let story =
                Story::record(Function::numbered("main", graph.clone()), self.story.options());
            let moment = story.moment(usize::MAX);
            (story.into(), moment.into())
        });
    }
}

impl Reducer for Shrink {
    type Message = ShrinkMessage;

    fn reduce(&mut self, message: ShrinkMessage, _: &mut State) {
        let mut job = None;
        match message {
            ShrinkMessage::Heard(JobEvent::Reply(progress)) => {
                return self.progress = Some(progress.into());
            }
            ShrinkMessage::Heard(JobEvent::Done) => return self.finish(true),
            ShrinkMessage::Heard(JobEvent::Failed(_)) | ShrinkMessage::Cancel => {
                return self.finish(false);
            }
            ShrinkMessage::Choose(index) => self.chosen = Some(index),
            ShrinkMessage::Depth(depth) => {
                self.properties[Self::DEEPER].0 = Property::DeeperThan(depth);
                self.chosen = Some(Self::DEEPER);
            }
            ShrinkMessage::Start => {
                let (graph, options) =
                    (self.story.function.graph.clone().into(), self.story.options());
                job = self.chosen.map(|it| ShrinkJob {
                    graph,
                    property: self.properties[it].0,
                    options,
                });
            }
        }
        (self.job, self.progress, self.preview) = (job, None, None);
    }
}

impl Mode for Shrink {
    fn name(&self) -> &'static str {
        "shrink"
    }

    fn band(&self, _: &Store) -> Option<Html> {
        Some(view::band())
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        Some(view::panel(self, store))
    }

    /// Marks the blocks that are left with their new numbers.
    fn overlay(&self, _: &State) -> Option<Overlay> {
        let Shrunk { graph, origins } = &self.progress.as_ref()?.0;
        let mut overlay = Overlay::default();
        for (block, &origin) in graph.blocks().zip(origins).filter(|_| graph.len() <= SMALL) {
            overlay.focus.push(Subject::Block(origin));
            overlay.badges.insert(Subject::Block(origin), block.number().to_string());
            let targets = graph.targets(block).iter().map(|to| origins[to.index()]);
            let edges = targets.map(|to| Subject::Edge(Edge { from: origin, to }));
            overlay.witnesses.extend(edges.filter(|&edge| self.story.has(edge)));
        }
        Some(overlay)
    }

    fn shows_result(&self) -> bool {
        true
    }

    fn key(&self, key: &str, _: &State) -> Option<Action> {
        stepping_key(key, |_| Action::Pass)
    }

    fn entered(&self, _: &State) -> Action {
        Action::Seek(usize::MAX)
    }

    fn analysed(&self, _: &State) -> Action {
        Action::EnterLinked(self.name().into())
    }

    fn result(&self) -> Option<TextFile> {
        let (shrunk, _) = self.progress.as_deref().filter(|_| self.job.is_none())?;
        Some(TextFile { name: "shrunk.cfg".into(), text: cfg::to_string(&shrunk.graph).into() })
    }

    fn link(&self) -> Option<String> {
        Some(self.name().into())
    }
}
