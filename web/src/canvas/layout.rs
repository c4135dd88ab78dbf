//! The graph with its folds or instructions. The plain one comes laid out with the analysis.

use crate::input::Input;
use crate::state::ByAddress;
use crate::worker::{Analysis, JobEvent, LayOut, use_worker};
use std::rc::Rc;
use structurizer::view::draw::{GraphDiagram, GraphOptions, GraphPlan};
use structurizer::view::layout::GraphLayout;
use yew::prelude::*;

/// So few edges take less time to lay out than to send to a worker.
const FEW_EDGES: usize = 400;

/// An analysis, whether its graph is the prepared one, and how to show that.
pub type Wanted = (ByAddress<Analysis>, bool, Rc<GraphOptions>);

/// Until a worker has laid out a large graph, this gives the last diagram of the same graph, if any.
#[hook]
pub fn use_layout(wanted: Option<Wanted>) -> Option<ByAddress<GraphDiagram>> {
    let (worker, redraw) = (use_worker(), use_force_update());
    let last = use_mut_ref(|| None::<(Wanted, Rc<GraphDiagram>)>);
    use_memo(wanted.clone(), |wanted| {
        worker.cancel();
        let Some(wanted @ (analysis, is_prepared, options)) = wanted else {
            return drop(last.take());
        };
        let plan = GraphPlan::new(&analysis.story, *is_prepared, options);
        let (graph, sizes) = (plan.graph(&analysis.story).clone(), plan.sizes(&analysis.story));
        let (wanted, last, is_small) =
            (wanted.clone(), last.clone(), graph.target_count() <= FEW_EDGES);
        let keep =
            move |layout| last.replace(Some((wanted.clone(), plan.clone().with(layout).into())));
        if is_small {
            return drop(keep(GraphLayout::new(&graph, &sizes)));
        }
        let hear = move |event| {
            if let JobEvent::Reply(layout) = event {
                keep(layout);
                redraw.force_update();
            }
        };
        worker.run(&LayOut { graph, sizes }, &Input::default(), hear.into());
    });
    let ((analysis, is_prepared, _), diagram) = last.borrow().clone()?;
    let wanted = wanted?;
    (wanted.0 == analysis && wanted.1 == is_prepared).then_some(ByAddress(diagram))
}
