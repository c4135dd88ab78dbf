//! The graph with its folds or instructions, which a worker lays out. The plain graph and the
//! overview come laid out with the analysis.

use super::content::PaneContent;
use crate::state::{Action, ByAddress, use_dispatcher};
use crate::worker::{Analysis, JobEvent, LayOut, use_worker};
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::view::draw::{GraphDiagram, GraphOptions};
use yew::prelude::*;

/// An analysis, and whether its graph is the prepared one.
type WhichGraph = (ByAddress<Analysis>, bool);

/// How a graph is to be drawn now.
pub enum Layout {
    /// With no diagram, the graph is drawn plain.
    Ready(Option<ByAddress<GraphDiagram>>),
    /// The last one of the same graph, while a worker makes the next.
    Outdated(Option<ByAddress<GraphDiagram>>),
    /// A worker is making the graph's first.
    Awaited,
}

/// Only the graph's pane has `options`.
#[hook]
pub fn use_layout(content: Option<&PaneContent>, options: Option<Rc<GraphOptions>>) -> Layout {
    let (worker, dispatcher, redraw) = (use_worker(), use_dispatcher(), use_force_update());
    let wanted: Option<(WhichGraph, _)> = content
        .map(|it| (it.analysis.clone(), it.diagrams.graph(&it.moment).is_prepared()))
        .zip(options);
    let last = use_mut_ref(|| None);
    use_memo(wanted.clone(), |wanted| {
        let Some(((analysis, is_prepared), options)) = wanted.clone() else {
            last.take();
            return worker.cancel();
        };
        let (wanted, last) = (wanted.clone(), last.clone());
        let keep = move |diagram| last.replace(wanted.clone().zip(Some(diagram)));
        let overview = analysis.overview_diagram(is_prepared, &options);
        if overview.is_some() || *options == GraphOptions::default() {
            keep(overview.map(ByAddress));
            return worker.cancel();
        }
        let hear = move |event: JobEvent<GraphDiagram>| {
            keep(match event {
                JobEvent::Reply(diagram) => Some(ByAddress(diagram.into())),
                JobEvent::Done => return,
                JobEvent::Failed(reason) => {
                    let message = format!("the layout broke down ({reason})");
                    let help = "the graph is drawn without folds or instructions";
                    dispatcher
                        .dispatch(Action::Notify(Some(Diagnostic::new(message, help).into())));
                    None
                }
            });
            redraw.force_update();
        };
        let job = LayOut { is_prepared, options };
        worker.run(&job, analysis.story.input(), hear.into());
    });
    let last = last.borrow().clone();
    match (wanted, last) {
        (None, _) => Layout::Ready(None),
        (Some(wanted), Some((done, diagram))) if done == wanted => Layout::Ready(diagram),
        (Some(wanted), Some((done, diagram))) if done.0 == wanted.0 => Layout::Outdated(diagram),
        _ => Layout::Awaited,
    }
}
