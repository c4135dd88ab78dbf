//! The panes, in columns whose widths the user can drag.

use super::why::Why;
use crate::canvas::DrawnPane;
use crate::inspect::{Explained, Findings, Outline};
use crate::source::SourcePane;
use crate::state::{Pane, use_mode, use_selector};
use crate::structure::StructurePane;
use web_sys::Element;
use yew::prelude::*;

/// The first column is Inspect's own.
const COLUMNS: [&[Pane]; 5] = [
    &[],
    &[Pane::Source],
    &[Pane::Graph],
    &[Pane::Dominators, Pane::Intervals],
    &[Pane::Structure],
];
const FINDINGS: usize = 0;
const SOURCE: usize = 1;
/// The column that a mode's panel takes.
const PANEL: usize = 3;
type Shares = [f64; COLUMNS.len()];
const STEPS_SHARES: Shares = [0.0, 2000.0, 2900.0, 2300.0, 2800.0];
const INSPECT_SHARES: Shares = [2300.0, 3600.0, 2500.0, 2000.0, 5200.0];
/// With no instructions there is little code, and the graph is what there is to see.
const BARE_SHARES: Shares = [2300.0, 3600.0, 4800.0, 2000.0, 2900.0];
/// What an arrow key moves a divider by.
const KEY_SHARE: f64 = 200.0;
const MIN_SHARE: f64 = 800.0;

/// What a pane holds.
fn pane(pane: Pane) -> Html {
    match pane {
        Pane::Source => html! { <SourcePane /> },
        Pane::Structure => html! { <StructurePane /> },
        Pane::Graph | Pane::Dominators | Pane::Intervals => html! { <DrawnPane {pane} /> },
    }
}

#[component]
pub fn Panes() -> Html {
    let (views, is_stale, is_busy) =
        use_selector(|state| (state.views, state.outdated, state.request.is_some()));
    let (mode, node, has_finding) =
        (use_mode(), use_node_ref(), use_selector(|state| state.chosen_finding().is_some()));
    let is_bare = use_selector(|state| {
        state.story().is_some_and(|it| it.function.instructions.items().is_empty())
    });
    let (of_steps, of_inspect, of_bare) =
        (use_state(|| STEPS_SHARES), use_state(|| INSPECT_SHARES), use_state(|| BARE_SHARES));
    let shares = match (views.inspecting, is_bare) {
        (false, _) => of_steps,
        (true, false) => of_inspect,
        (true, true) => of_bare,
    };
    let has_findings = views.inspecting && views.enlarged.is_none();
    let has_own = |column| column == FINDINGS && has_findings;
    let shows = |pane: &&Pane| views.shows(**pane);
    let mode = mode.filter(|_| views.enlarged.is_none());
    let panel = mode.and_then(|(mode, store)| mode.panel(&store));
    let panel_in = |column| panel.as_ref().filter(|_| column == PANEL);
    let shown: Vec<_> = (0..COLUMNS.len())
        .filter(|&it| {
            has_own(it) || panel_in(it).is_some() || COLUMNS[it].iter().any(|pane| shows(&pane))
        })
        .collect();
    let total: f64 = shown.iter().map(|&column| shares[column]).sum();
    let columns = shown.iter().enumerate().map(|(index, &column)| {
        let panes = COLUMNS[column].iter().filter(shows);
        html! {
            <key={column}>
                if index > 0 { { divider(&node, &shares, [shown[index - 1], column], total) } }
                <div class="column" style={format!("--share:{}", shares[column] as u32)}>
                    if let Some(panel) = panel_in(column) {
                        { panel.clone() }
                    } else {
                        { for panes.map(|&shown| html! { <key={shown.key()}>{ pane(shown) }</> }) }
                    }
                    if has_own(column) { <Findings /><Outline /><Explained />if !has_finding { <Why /> } }
                    if column == SOURCE && !has_findings { <Why /> }
                </div>
            </>
        }
    });
    html! {
        <main ref={&node} class={classes!("panes", is_stale.then_some("stale"))}
            aria-busy={is_busy.to_string()}>
            <>{ for columns }</>
            if !has_findings && !views.shows(Pane::Source) { <Why /> }
        </main>
    }
}

fn divider(
    panes: &NodeRef,
    shares: &UseStateHandle<Shares>,
    [left, right]: [usize; 2],
    total: f64,
) -> Html {
    let (shares, percent) = (shares.clone(), (100.0 * shares[left] / total) as u32);
    let shift = move |by: f64| {
        let mut next = *shares;
        let by = by.min(next[right] - MIN_SHARE).max(MIN_SHARE - next[left]);
        (next[left], next[right]) = (next[left] + by, next[right] - by);
        shares.set(next);
    };
    let onkeydown = {
        let shift = shift.clone();
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowLeft" => shift(-KEY_SHARE),
                "ArrowRight" => shift(KEY_SHARE),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let panes = panes.clone();
    let onpointermove = move |event: PointerEvent| {
        let divider = event.target_unchecked_into::<Element>();
        if let Some(panes) =
            panes.cast::<Element>().filter(|_| divider.has_pointer_capture(event.pointer_id()))
        {
            let pixels = f64::from(event.client_x()) - divider.get_bounding_client_rect().x();
            shift(pixels / f64::from(panes.client_width()) * total);
        }
    };
    html! {
        <div class="divider" role="separator" tabindex="0" aria-orientation="vertical"
            aria-label="Width of the column before" aria-valuenow={percent.to_string()}
            {onkeydown} {onpointerdown} {onpointermove} />
    }
}
