//! The strategy menu: the algorithm, the repair of irreducible cycles, and the way to compare.

use crate::state::{Action, use_dispatcher, use_selector};
use crate::versus::side_by_side;
use crate::widgets::{Menu, menu_item, segments};
use structurizer::strategy::{Irreducible, Strategy};
use yew::prelude::*;

#[component]
pub fn StrategyMenu() -> Html {
    let dispatcher = use_dispatcher();
    let (strategy, irreducible) = use_selector(|state| (state.strategy, state.irreducible));
    let choice = |other: Strategy| {
        let choose = dispatcher.callback(move |_| Action::Strategy(other));
        html! {
            <div aria-current={(other == strategy).then_some("true")}>
                { menu_item(other.name(), other.summary(), choose) }
            </div>
        }
    };
    let split = if irreducible == Irreducible::Split { ", split" } else { "" };
    let compare = dispatcher.callback(|_| side_by_side());
    html! {
        <Menu label="Strategy" value={format!("{}{split}", strategy.name())} class="strategy">
            { for Strategy::ALL.map(choice) }
            <div class="compare">
                { menu_item("Side by side", "Any two of them, over a table of what each one spends", compare) }
            </div>
            <Repair />
        </Menu>
    }
}

#[component]
fn Repair() -> Html {
    let (irreducible, fallback) = use_selector(|state| {
        let fallback = state.story().and_then(|story| story.structure.prepared.splitting_note());
        (state.irreducible, fallback)
    });
    let choose = use_dispatcher().callback(|index: usize| Action::Repair(Irreducible::ALL[index]));
    let meaning = match irreducible {
        Irreducible::Dispatch => "A selector tells the entries apart, and no block is copied.",
        Irreducible::Split => "Blocks are copied until one entry is left, within a budget.",
    };
    html! {
        <div class="stays">
            <h3>{ "A cycle with several entries" }</h3>
            { segments("Repair", &["Dispatcher", "Node splitting"], irreducible as usize, choose) }
            <p class="muted">{ fallback.as_deref().unwrap_or(meaning) }</p>
        </div>
    }
}
