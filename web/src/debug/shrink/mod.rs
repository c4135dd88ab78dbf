//! Shrink: reduces the graph in a worker while a property holds.

mod view;

use crate::mode::{Mode, Overlay, Reducer};
use crate::state::{Action, State, Store};
use crate::worker::{Event, Files, Job};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::rc::Rc;
use structurizer::ir::{Edge, Graph, Id};
use structurizer::shrink::{Property, Shrunk, shrink};
use structurizer::steps::{Story, Subject};
use structurizer::structure::Strategy;
use yew::Html;

/// The time between two reports of progress, in milliseconds.
const REPORT_MS: f64 = 150.0;
/// The blocks that are left are marked once they are no more than this.
const MARKED: usize = 500;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Reduce {
    graph: Rc<Graph>,
    property: Property,
    strategy: Strategy,
}

/// The smallest graph so far, and the number of those tried.
type Progress = (Shrunk, usize);

impl Job for Reduce {
    const NAME: &str = "shrink";
    type Reply = Progress;

    fn run(self, _: &mut Files, reply: &dyn Fn(&Progress)) {
        let (mut tries, mut due) = (0, js_sys::Date::now() + REPORT_MS);
        let Ok(result) = shrink::<Infallible>(&self.graph, &mut |candidate, best| {
            if js_sys::Date::now() > due {
                reply(&(best.clone(), tries));
                due = js_sys::Date::now() + REPORT_MS;
            }
            tries += 1;
            Ok(self.property.holds(candidate, self.strategy))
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
    job: Option<Reduce>,
    progress: Option<Rc<Progress>>,
    /// The search ran to its end, so nothing more can go.
    is_minimal: bool,
}

pub enum Order {
    Choose(usize),
    Depth(usize),
    Start,
    Heard(Event<Progress>),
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
            .map(|property| (property, property.holds(&story.function.graph, story.strategy)));
        let chosen = properties.iter().position(|&(_, holds)| holds);
        Self { story, properties, depth, chosen, job: None, progress: None, is_minimal: false }
    }
}

impl Reducer for Shrink {
    type Action = Order;

    fn reduce(&mut self, order: Order, _: &mut State) {
        let mut job = None;
        match order {
            Order::Heard(Event::Reply(progress)) => return self.progress = Some(progress.into()),
            Order::Heard(Event::Done) => return self.is_minimal = self.job.take().is_some(),
            Order::Heard(Event::Failed(_)) | Order::Cancel => return self.job = None,
            Order::Choose(index) => self.chosen = Some(index),
            Order::Depth(depth) => {
                self.properties[Self::DEEPER].0 = Property::DeeperThan(depth);
                self.chosen = Some(Self::DEEPER);
            }
            Order::Start => {
                let (graph, strategy) =
                    (self.story.function.graph.clone().into(), self.story.strategy);
                job = self.chosen.map(|it| Reduce {
                    graph,
                    property: self.properties[it].0,
                    strategy,
                });
            }
        }
        (self.job, self.progress, self.is_minimal) = (job, None, false);
    }
}

impl Mode for Shrink {
    fn name(&self) -> &'static str {
        "shrink"
    }

    fn panel(&self, store: &Store) -> Option<Html> {
        Some(view::panel(self, store))
    }

    /// Marks the blocks that are left with their new numbers.
    fn overlay(&self, _: &State) -> Option<Overlay> {
        let Shrunk { graph, origins } = &self.progress.as_ref()?.0;
        let mut overlay = Overlay::default();
        for (block, &origin) in graph.blocks().zip(origins).filter(|_| graph.len() <= MARKED) {
            overlay.focus.push(Subject::Block(origin));
            overlay.badges.insert(Subject::Block(origin), block.number().to_string());
            let targets = graph.targets(block).iter().map(|to| origins[to.index()]);
            let edges = targets.map(|to| Subject::Edge(Edge { from: origin, to }));
            overlay.witnesses.extend(edges.filter(|&edge| self.story.has(edge)));
        }
        Some(overlay)
    }

    fn analysed(&self, _: &State) -> Action {
        super::enter(self.name().into())
    }

    fn link(&self) -> Option<String> {
        Some(self.name().into())
    }
}
