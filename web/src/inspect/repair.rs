//! Repairing a SPIR-V module: the offer under its findings, and the dialog with the result.

use crate::browser;
use crate::components::{fault, plain, severity_glyph};
use crate::input::File;
use crate::state::{Action, Dialog, use_dispatcher, use_selector};
use crate::widgets::{counted, progress};
use crate::worker::{self, Fate, JobEvent, RepairResult, use_job};
use std::rc::Rc;
use structurizer::debug::findings::{Kind, Severity};
use structurizer::ir::Diagnostic;
use structurizer::repair::Change;
use structurizer::verify::structured::SCOPE;
use yew::prelude::*;

/// An item of the list of findings, for a function that SPIR-V's rules bind.
#[component]
pub fn RepairOffer() -> Html {
    let onclick = use_dispatcher().callback(|_| Action::Show(Some(Dialog::Repair)));
    let (is_shader, is_invalid) = use_selector(|state| {
        let mut faults = state.findings().iter().filter(|finding| finding.is_fault());
        let is_shader = state.story().is_some_and(|story| story.function.needs_structure);
        (is_shader, faults.any(|finding| finding.kind == Kind::Invalid))
    });
    html! {
        if is_shader {
            <li class="muted offer">
                if is_invalid { <button class="primary" {onclick}>{ "Repair the module" }</button> }
                <span>{ SCOPE }</span>
            </li>
        }
    }
}

#[component]
pub fn Repair() -> Html {
    let dispatcher = use_dispatcher();
    let (input, file, name) = use_selector(|state| {
        (state.input.clone(), state.choice.file, repaired_name(state.file_name()))
    });
    let outcome = use_state(|| None::<Result<Rc<RepairResult>, Diagnostic>>);
    let setter = outcome.setter();
    let listener = Callback::from(move |event: JobEvent<Result<RepairResult, _>>| match event {
        JobEvent::Reply(reply) => setter.set(Some(reply.map(Rc::new))),
        JobEvent::Failed(reason) => {
            let (message, help) =
                (format!("the repair broke down ({reason})"), "try the command line");
            setter.set(Some(Err(Diagnostic::new(message, help))));
        }
        JobEvent::Done => {}
    });
    use_job(Some(worker::Repair { file }), &input, listener);
    let result = match &*outcome {
        None => return progress("Repairing", None, dispatcher.callback(|_| Action::Show(None))),
        Some(Err(problem)) => return fault("", problem),
        Some(Ok(result)) => result,
    };
    let save = {
        let (name, result) = (name.clone(), result.clone());
        move |_| browser::save(&name, &result.bytes)
    };
    let open = {
        let (name, result) = (name.clone(), result.clone());
        dispatcher.callback(move |_| {
            Action::Open(vec![File::blob(name.clone(), browser::blob(&result.bytes))])
        })
    };
    let line = |(fate, text): &(Fate, String)| match fate {
        Fate::Kept => html! { <span>{ "  " }{ text }</span> },
        Fate::Removed => html! { <del>{ "- " }{ text }</del> },
        Fate::Added => html! { <ins>{ "+ " }{ text }</ins> },
    };
    html! {
        <>
            <ul>{ for result.changes.iter().map(change) }</ul>
            <div class="lines" tabindex="0" role="group" aria-label="The lines that changed">
                { for result.blocks.iter().map(|block| html! { <pre>{ for block.iter().map(line) }</pre> }) }
                if result.unlisted > 0 { <p class="muted">{ "And " }{ counted(result.unlisted, "more block") }{ "." }</p> }
            </div>
            <p class="muted">{ "Its structure is now valid, and it is proved to do for each lane what the input does. " }{ SCOPE }</p>
            <div class="actions">
                <button class="primary" onclick={save}>{ "Save " }{ name }</button>
                <button class="outlined" onclick={open}>{ "Open it here" }</button>
            </div>
        </>
    }
}

fn change(Change { function, sentence, chosen_lanes }: &Change) -> Html {
    let warning =
        |lanes| html! { <p>{ severity_glyph(Severity::Warning) }{ " " }{ plain(lanes) }</p> };
    html! {
        <li>
            <p><b>{ function }{ ": " }</b>{ plain(sentence) }</p>
            { for chosen_lanes.iter().map(warning) }
        </li>
    }
}

/// Such as `shade-repaired.spv`.
fn repaired_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    format!("{}-repaired.spv", name.strip_suffix(".spv").unwrap_or(name))
}
