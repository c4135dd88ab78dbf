//! The Export menu: what is on screen, as a file.

mod png;
mod saving;

use crate::state::{Action, ByAddress, Outgoing, use_dispatcher, use_outgoing};
use crate::widgets::{Menu, menu_item};
use crate::worker::Form;
use saving::{Saving, Task};
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::trace::StageKind;
use structurizer::view::draw::View;
use yew::prelude::*;

/// The menu, and the exports that are under way.
#[component]
pub fn ExportMenu() -> Html {
    let (dispatcher, redraw) = (use_dispatcher(), use_force_update());
    let tasks = use_mut_ref(Vec::<ByAddress<Task>>::new);
    let saving = |task: ByAddress<Task>| {
        let (tasks, ended) = (tasks.clone(), task.clone());
        let (dispatcher, redraw) = (dispatcher.clone(), redraw.clone());
        let on_end = move |fault: Option<Diagnostic>| {
            tasks.borrow_mut().retain(|task| *task != ended);
            redraw.force_update();
            dispatcher.dispatch(fault.map_or(Action::Pass, |it| Action::Notify(Some(it.into()))));
        };
        html! { <Saving key={Rc::as_ptr(&task.0).addr()} task={task.clone()} {on_end} /> }
    };
    let under_way: Html = tasks.borrow().iter().cloned().map(saving).collect();
    let on_start = move |task: Task| {
        tasks.borrow_mut().push(ByAddress(task.into()));
        redraw.force_update();
    };
    html! {
        <>
            <Menu label="Export" class="export"><ExportItems {on_start} /></Menu>
            <div class="exporting" role="status">{ under_way }</div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ExportItemsProps {
    on_start: Callback<Task>,
}

#[component]
fn ExportItems(ExportItemsProps { on_start }: &ExportItemsProps) -> Html {
    let Outgoing { state, is_result } = use_outgoing();
    let on_choice = |form| {
        let (state, on_start) = (state.clone(), on_start.clone());
        Callback::from(move |_| _ = Task::new(&state, form).map(|task| on_start.emit(task)))
    };
    let Some(stage) = state.moment.as_ref().map(|moment| moment.stage()) else {
        return html! { <p class="muted">{ "There is nothing to export yet." }</p> };
    };
    let view_row = |view: View| {
        let button = |(name, form): (&str, Form)| {
            html! {
                <button aria-label={format!("{} as {name}", view.title())} onclick={on_choice(form)}
                    disabled={view == View::Structure && stage.kind() < StageKind::Writing}>{ name }</button>
            }
        };
        let forms =
            [("SVG", Form::Svg(view)), ("PNG", Form::Png(view)), ("TikZ", Form::Tikz(view))];
        html! { <div class="forms"><span>{ view.title() }</span>{ for forms.map(button) }</div> }
    };
    let item = |(title, detail, form)| menu_item(title, detail, on_choice(form));
    let handout = format!("Each step of {}, as a page to print", stage.name());
    let has_code = state.story().is_some_and(|story| story.function.declarations.is_some());
    let wholes = [
        ("Handout", &*handout, Form::Handout),
        ("Graph as DOT", "The graph as read, for Graphviz", Form::Dot),
        ("Program as text", "The result, marked or lowered as on screen", Form::Text),
        ("Readable code", "The lowered result, with expressions and source lines", Form::Code),
        ("SPIR-V", "Its control flow as a compute shader", Form::Spirv),
        ("WGSL", "The same, for WebGPU", Form::Wgsl),
        ("WebAssembly", "Its control flow as text, with labelled jumps", Form::Wat),
    ];
    html! {
        <>
            <h3>{ if is_result { "The result's views" } else { "This step" } }</h3>
            { for View::ALL.map(view_row) }
            <h3>{ if is_result { "The result" } else { "This function" } }</h3>
            { for wholes.into_iter().filter(|it| has_code || !matches!(it.2, Form::Code)).map(item) }
        </>
    }
}
