//! The panes, in columns whose widths the user can drag.

use super::why::Why;
use crate::canvas::DrawnPane;
use crate::inspect::{Explained, Findings, Outline};
use crate::source::SourcePane;
use crate::state::{Pane, State, use_mode, use_selector};
use crate::structure::StructurePane;
use crate::teach::Greeting;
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
/// What the columns hold, which decides how they share the width.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    SteppedGraph,
    /// Instructions make longer lines of source.
    SteppedCode,
    InspectedGraph,
    InspectedCode,
    /// A large function's overview needs the width to be read.
    InspectedOverview,
}

/// By [`Contents`], until the user drags a divider.
const SHARES: [Shares; 5] = [
    [0.0, 2150.0, 2800.0, 2250.0, 2800.0],
    [0.0, 2550.0, 2400.0, 2250.0, 2800.0],
    [2300.0, 3600.0, 4800.0, 2000.0, 2900.0],
    [2300.0, 3600.0, 2700.0, 2000.0, 5000.0],
    [2100.0, 3600.0, 3700.0, 2000.0, 4200.0],
];

impl Contents {
    fn of(state: &State) -> Self {
        let has_code = state.story().is_some_and(|it| !it.function.instructions.items().is_empty());
        let is_large = state.analysis.as_ref().is_some_and(|it| !it.overview.is_empty());
        match (state.views.inspecting, has_code) {
            (false, false) => Self::SteppedGraph,
            (false, true) => Self::SteppedCode,
            (true, false) => Self::InspectedGraph,
            (true, true) if is_large => Self::InspectedOverview,
            (true, true) => Self::InspectedCode,
        }
    }
}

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
    let (contents, all_shares) = (use_selector(|state| Contents::of(state)), use_state(|| SHARES));
    let shares = all_shares[contents as usize];
    let resize = Callback::from(move |shares| {
        let mut next = *all_shares;
        next[contents as usize] = shares;
        all_shares.set(next);
    });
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
                if index > 0 { { divider(&node, shares, resize.clone(), [shown[index - 1], column], total) } }
                <div class="column" style={format!("--share:{}", shares[column] as u32)}>
                    if let Some(panel) = panel_in(column) {
                        { panel.clone() }
                    } else {
                        { for panes.map(|&shown| html! { <key={shown.key()}>{ pane(shown) }</> }) }
                    }
                    if has_own(column) { <Findings /><Outline /><Explained />if !has_finding { <Why /> } }
                    if column == SOURCE && !has_findings { <Greeting /><Why /> }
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
    shares: Shares,
    resize: Callback<Shares>,
    [left, right]: [usize; 2],
    total: f64,
) -> Html {
    let percent = (100.0 * shares[left] / total) as u32;
    let shift = move |by: f64| {
        let mut next = shares;
        let by = by.min(next[right] - MIN_SHARE).max(MIN_SHARE - next[left]);
        (next[left], next[right]) = (next[left] + by, next[right] - by);
        resize.emit(next);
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
