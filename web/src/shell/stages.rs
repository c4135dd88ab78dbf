//! The stages of the run, each a button over its share of the progress.

use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::counted;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[component]
pub fn StageBar() -> Html {
    let (dispatcher, node) = (use_dispatcher(), use_node_ref());
    let (analysis, step) =
        use_selector(|state| (state.analysis.clone().map(ByAddress), state.step));
    let stages: Vec<_> = analysis
        .iter()
        .map(|analysis| &analysis.story)
        .flat_map(|story| story.stages().map(|stage| (stage, story.steps_of(stage))))
        .collect();
    let current = stages.iter().position(|(_, steps)| steps.contains(&step));
    use_effect_with((node.clone(), current), |(node, _)| _ = centre_current(node));
    let buttons = stages.into_iter().map(|(stage, steps)| {
        let done = (step + 1).clamp(steps.start, steps.end) - steps.start;
        html! {
            <button aria-current={steps.contains(&step).then_some("step")}
                title={counted(steps.len(), "step")} style={format!("--done:{}%", 100 * done / steps.len())}
                onclick={dispatcher.callback(move |_| Action::SeekStage(stage))}>
                { stage.name() }
            </button>
        }
    });
    html! { <nav ref={node} class="stages" aria-label="Stages" onclick={drop_focus}>{ for buttons }</nav> }
}

/// A button that kept the focus after a click would go on looking current as the keys step on.
fn drop_focus(event: MouseEvent) {
    if event.detail() > 0 {
        event.target_unchecked_into::<HtmlElement>().blur().ok();
    }
}

/// Matters where the bar is too narrow for all stages.
fn centre_current(bar: &NodeRef) -> Option<()> {
    let bar = bar.cast::<Element>()?;
    let current = bar.query_selector("[aria-current]").ok()??.get_bounding_client_rect();
    bar.scroll_by_with_x_and_y(
        current.x() + (current.width() - f64::from(bar.client_width())) / 2.0,
        0.0,
    );
    Some(())
}
