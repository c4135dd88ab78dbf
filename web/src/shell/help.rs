//! The help sheet.

use super::keys::BINDINGS;
use crate::components::LegendEntry;
use crate::state::use_store;
use yew::prelude::*;

const NOTATION: &str = "\
entry -> head        # comes first
head  -> body, done  # true, false
body  -> switch head, a, b
done  -> return";

#[component]
pub fn Help() -> Html {
    let mode_keys = use_store().mode.as_ref().map_or(&[][..], |mode| mode.keys());
    let term = |kind: LegendEntry| html! { <><dt>{ kind.glyph() }{ kind.name }</dt><dd>{ kind.meaning }</dd></> };
    html! {
        <>
        <div class="halves">
            <section>
                <h3>{ "What this is" }</h3>
                <p>
                    { "A graph may jump anywhere, but SPIR-V, WGSL and HLSL have only if, loop, and break or \
                       continue of the innermost loop. Step through an algorithm that turns the one into the \
                       other, or open a shader to see what goes wrong in it. Click anything to see it in every view and \
                       learn why it exists." }
                </p>
                <h3>{ "Legend" }</h3>
                <dl>{ for LegendEntry::ALL.map(term) }</dl>
                <h3>{ "Writing a graph" }</h3>
                <pre>{ NOTATION }</pre>
                <h3>{ "Keys in a drawing" }</h3>
                <dl>{ for crate::canvas::KEYS.iter().map(|(keys, meaning)| binding(keys, meaning)) }</dl>
            </section>
            <section>
                if !mode_keys.is_empty() {
                    <h3>{ "In this mode" }</h3>
                    <dl>{ for mode_keys.iter().map(|(keys, meaning)| binding(keys, meaning)) }</dl>
                }
                <h3>{ "Keys" }</h3>
                <dl>
                    { for BINDINGS.iter().map(|it| binding(it.keys, it.meaning)) }
                    { binding(&["Tab"], "In the editor, indent; Shift outdents") }
                </dl>
            </section>
        </div>
        <details>
            <summary>{ "Licences" }</summary>
            <pre>{ licences() }</pre>
        </details>
        </>
    }
}

fn licences() -> Option<String> {
    crate::browser::document().get_element_by_id("licences")?.text_content()
}

fn binding(keys: &[&str], meaning: &str) -> Html {
    let keys = keys.iter().map(|&key| html! { <kbd>{ caption(key) }</kbd> });
    html! { <><dt>{ for keys }</dt><dd>{ meaning }</dd></> }
}

fn caption(key: &str) -> String {
    match key {
        "ArrowLeft" => "←".into(),
        "ArrowRight" => "→".into(),
        "ArrowUp" => "↑".into(),
        "ArrowDown" => "↓".into(),
        "Escape" => "Esc".into(),
        " " => "Space".into(),
        _ if key.len() > 1 => key.into(),
        _ if key != key.to_ascii_lowercase() => format!("Shift {key}"),
        _ => key.to_ascii_uppercase(),
    }
}
