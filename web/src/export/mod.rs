//! The Export menu: what is on screen, as a file.

mod files;
mod png;

use crate::state::{Action, Outgoing, use_dispatcher, use_outgoing};
use crate::widgets::{Menu, menu_item};
use files::Export;
use structurizer::ir::Diagnostic;
use structurizer::trace::StageKind;
use structurizer::view::draw::View;
use yew::prelude::*;

#[component]
pub fn ExportMenu() -> Html {
    html! { <Menu label="Export" class="export"><ExportItems /></Menu> }
}

#[component]
fn ExportItems() -> Html {
    let Outgoing { state, is_result } = use_outgoing();
    let refuse = use_dispatcher().callback(|fault: Diagnostic| Action::Notify(Some(fault.into())));
    let on_choice = |export| {
        let (state, refuse) = (state.clone(), refuse.clone());
        Callback::from(move |_| {
            files::save(&state, export, &refuse).unwrap_or_else(|fault| refuse.emit(fault));
        })
    };
    let Some(stage) = state.moment.as_ref().map(|moment| moment.stage()) else {
        return html! { <p class="muted">{ "There is nothing to export yet." }</p> };
    };
    let view_row = |view: View| {
        let button = |(form, export): (&str, Export)| {
            html! {
                <button aria-label={format!("{} as {form}", view.title())} onclick={on_choice(export)}
                    disabled={view == View::Structure && stage.kind() < StageKind::Writing}>{ form }</button>
            }
        };
        let forms =
            [("SVG", Export::Svg(view)), ("PNG", Export::Png(view)), ("TikZ", Export::Tikz(view))];
        html! { <div class="forms"><span>{ view.title() }</span>{ for forms.map(button) }</div> }
    };
    let item = |(title, detail, export)| menu_item(title, detail, on_choice(export));
    let handout = format!("Each step of {}, as a page to print", stage.name());
    let has_code = state.story().is_some_and(|story| story.function.declarations.is_some());
    let wholes = [
        ("Handout", &*handout, Export::Handout(stage)),
        ("Graph as DOT", "The graph as read, for Graphviz", Export::Dot),
        ("Program as text", "The result, marked or lowered as on screen", Export::Text),
        ("Readable code", "The lowered result, with expressions and source lines", Export::Code),
        ("SPIR-V", "Its control flow as a compute shader", Export::Spirv),
        ("WGSL", "The same, for WebGPU", Export::Wgsl),
        ("WebAssembly", "Its control flow as text, with labelled jumps", Export::Wat),
    ];
    html! {
        <>
            <h3>{ if is_result { "The result's views" } else { "This step" } }</h3>
            { for View::ALL.map(view_row) }
            <h3>{ if is_result { "The result" } else { "This function" } }</h3>
            { for wholes.into_iter().filter(|it| has_code || !matches!(it.2, Export::Code)).map(item) }
        </>
    }
}
