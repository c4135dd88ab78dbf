//! Under source code: the macros that are set or that hide code, and the headers.

use crate::components::fault;
use crate::input::Macros;
use crate::opening;
use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::{code_list, counted, grouped};
use std::collections::BTreeMap;
use std::rc::Rc;
use structurizer::read::Dependencies;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The most macros that are offered. Any other can be typed.
const OFFERED: usize = 40;

#[component]
pub fn PreprocessorSettings() -> Html {
    let (macros, summary) =
        use_selector(|state| (state.input.macros.clone(), ByAddress(state.summary.clone())));
    let onchange = use_dispatcher().callback(Action::SetMacros);
    let Dependencies { included, missing, hiding } = &summary.dependencies;
    let parts = [
        (!macros.is_empty()).then(|| format!("{} set", grouped(macros.iter().len()))),
        (!hiding.is_empty()).then(|| format!("{} hiding code", grouped(hiding.len()))),
        (!missing.is_empty()).then(|| format!("{} missing", counted(missing.len(), "header"))),
    ];
    let counts = Vec::from_iter(parts.into_iter().flatten());
    // It opens by itself only where it may be the way to any picture at all.
    let is_needed = summary.awaits_preprocessor();
    let node = use_node_ref();
    use_effect_with((node.clone(), is_needed), |(node, is_needed)| {
        let details = node.cast::<web_sys::Element>().filter(|_| *is_needed);
        details.map(|details| details.set_attribute("open", ""));
    });
    html! {
        <details ref={node} class="notes preprocessor">
            <summary>
                { "Macros" }
                if !counts.is_empty() { { ": " }{ counts.join(", ") } }
            </summary>
            <div>
                { toggles(&macros, hiding, &onchange) }
                <DefinitionField {macros} {onchange} />
                if !included.is_empty() { <p class="muted">{ "Headers read: " }{ code_list(included) }</p> }
                if !missing.is_empty() {
                    <p>{ "Not found: " }{ code_list(missing) }</p>
                    <p><button class="outlined" onclick={|_| opening::choose(false)}>{ "Add headers…" }</button></p>
                }
            </div>
        </details>
    }
}

/// A button for each macro that is set or hides code. They are in order of name, so none jumps.
fn toggles(macros: &Macros, hiding: &[String], onchange: &Callback<Macros>) -> Html {
    let offered = hiding.iter().take(OFFERED).map(|name| (&**name, None));
    let set = macros.iter().map(|(name, definition)| (name, Some(definition)));
    let all: BTreeMap<_, _> = offered.chain(set).collect();
    let buttons = all.iter().map(|(&name, &definition)| {
        let mut toggled = macros.clone();
        match definition {
            Some(_) => toggled.unset(name),
            None => _ = toggled.set(name),
        }
        html! {
            <button key={name} class="outlined toggle" aria-pressed={definition.is_some().to_string()}
                onclick={onchange.reform(move |_| toggled.clone())}>
                { definition.unwrap_or(name) }
            </button>
        }
    });
    html! { if !all.is_empty() { <div class="macros" role="group" aria-label="Macros">{ for buttons }</div> } }
}

#[derive(Properties, PartialEq)]
struct DefinitionFieldProps {
    macros: Rc<Macros>,
    onchange: Callback<Macros>,
}

#[component]
fn DefinitionField(DefinitionFieldProps { macros, onchange }: &DefinitionFieldProps) -> Html {
    let refusal = use_state_eq(|| None);
    let onkeydown = {
        let (macros, onchange, refusal) = (macros.clone(), onchange.clone(), refusal.setter());
        move |event: KeyboardEvent| {
            let field = event.target_unchecked_into::<HtmlInputElement>();
            refusal.set(None);
            if event.key() == "Enter" && !field.value().is_empty() {
                let mut macros = Macros::clone(&macros);
                match macros.set(&field.value()) {
                    Ok(()) => {
                        field.set_value("");
                        onchange.emit(macros);
                    }
                    Err(diagnostic) => refusal.set(Some(diagnostic)),
                }
            }
        }
    };
    html! {
        <>
            <input class="field" aria-label="Set a macro" placeholder="NAME or NAME=VALUE, then Enter"
                spellcheck="false" autocapitalize="off" autocomplete="off" enterkeyhint="done" {onkeydown} />
            if let Some(refusal) = &*refusal { <div role="alert">{ fault("", refusal) }</div> }
        </>
    }
}
