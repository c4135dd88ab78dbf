//! The Export menu: what is on screen, as a file.

mod files;
mod png;

use crate::state::{Action, Store, use_store};
use crate::widgets::{Menu, menu_item};
use files::Export;
use structurizer::steps::Stage;
use structurizer::view::draw::View;
use yew::prelude::*;

#[component]
pub fn ExportMenu() -> Html {
    html! { <Menu label="Export" class="export"><ExportItems /></Menu> }
}

#[component]
fn ExportItems() -> Html {
    let store = use_store();
    let Some(stage) = store.moment.as_ref().map(|moment| moment.stage()) else {
        return html! { <p class="muted">{ "There is nothing to export yet." }</p> };
    };
    let view_row = |view: View| {
        let button = |(form, export): (&str, Export)| {
            html! {
                <button aria-label={format!("{} as {form}", view.title())} onclick={on_choice(&store, export)}
                    disabled={view == View::Structure && stage < Stage::Build}>{ form }</button>
            }
        };
        let forms =
            [("SVG", Export::Svg(view)), ("PNG", Export::Png(view)), ("TikZ", Export::Tikz(view))];
        html! { <div class="forms"><span>{ view.title() }</span>{ for forms.map(button) }</div> }
    };
    let item = |(title, detail, export)| menu_item(title, detail, on_choice(&store, export));
    let handout = format!("Each step of {}, as a page to print", stage.name());
    let wholes = [
        ("Handout", &*handout, Export::Handout(stage)),
        ("Graph as DOT", "The graph as read, for Graphviz", Export::Dot),
        ("Program as text", "The result, marked or lowered as on screen", Export::Text),
        ("SPIR-V", "Its control flow as a compute shader", Export::Spirv),
        ("WGSL", "The same, for WebGPU", Export::Wgsl),
    ];
    html! {
        <>
            <h3>{ "This step" }</h3>
            { for View::ALL.map(view_row) }
            <h3>{ "This function" }</h3>
            { for wholes.map(item) }
        </>
    }
}

fn on_choice(store: &Store, export: Export) -> Callback<MouseEvent> {
    let store = store.clone();
    Callback::from(move |_| {
        let refuse = store
            .callback(|problem: structurizer::ir::Diagnostic| Action::Notify(Some(problem.into())));
        files::save(&store, export, &refuse).unwrap_or_else(|problem| refuse.emit(problem));
    })
}
