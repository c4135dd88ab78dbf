//! The Share dialog: a link, a frame for course notes, or the text as a file.

use super::address::{packed, url_of};
use crate::browser;
use crate::input::TextFile;
use crate::state::{Outgoing, State, use_outgoing};
use crate::widgets::{code_list, counted};
use structurizer::read::Format;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[component]
pub fn Share() -> Html {
    let Outgoing { state, is_result } = use_outgoing();
    let save = {
        let state = state.clone();
        move |_| save_text(&state)
    };
    let save =
        html! { <button class="outlined" onclick={save}>{ "Save the text as a file" }</button> };
    let included = &state.summary.dependencies.included;
    let headers = html! {
        if !included.is_empty() {
            <p class="warning">
                { format!("It will open without {} (", counted(included.len(), "header")) }
                { code_list(included) }{ "), and so may show another graph. Headers can be dropped on the page afterwards." }
            </p>
        }
    };
    if packed(&state.text).is_none() {
        return html! {
            <>
                <p>{ "This input is too big for a link. Send the file instead: it opens here with a drop." }</p>
                { headers }
                <p>{ save }</p>
            </>
        };
    }
    let frame = format!(
        r#"<iframe src="{}" title="Structurizer" width="100%" height="560" style="border:0"></iframe>"#,
        url_of(&state, true).replace('&', "&amp;")
    );
    let is_local = browser::window()
        .location()
        .hostname()
        .is_ok_and(|host| ["", "localhost", "127.0.0.1"].contains(&host.as_str()));
    html! {
        <>
            <Copyable label="Link to this step" text={url_of(&state, false)} />
            <Copyable label="Frame for course notes" text={frame} />
            { headers }
            <p class="muted">
                if is_result {
                    { "The link holds only the result, and nothing of your input." }
                } else {
                    { "The link holds the whole text" }
                    if !state.input.macros.is_empty() { { " and your macros" } }
                    { ", so whoever has it can read your input. No server receives it." }
                }
                if is_local {
                    { " This page runs on your own machine: others must put the part from # on after the address of theirs." }
                }
            </p>
            <p>{ save }</p>
        </>
    }
}

/// Offers the text on screen as a file, or the whole document that it is part of.
pub fn save_text(state: &State) {
    let document = state.mode.as_ref().and_then(|mode| mode.document(state));
    let alone = || TextFile { name: text_file_name(state), ..state.text_file() };
    let TextFile { name, text } = document.unwrap_or_else(alone);
    browser::save(&name, text.as_bytes());
}

/// A binary file is shown as its disassembly, which must not pass for the file itself.
fn text_file_name(state: &State) -> String {
    let name = state.file_name();
    let is_text =
        [".cfg", ".dot", ".log", ".ll", ".txt"].iter().any(|ending| name.ends_with(ending));
    let is_source = state.summary.format == Some(Format::Code) && name.contains('.');
    if is_text || is_source { name.into() } else { format!("{name}.txt") }
}

#[derive(Properties, PartialEq)]
struct CopyableProps {
    label: AttrValue,
    text: AttrValue,
}

#[component]
fn Copyable(CopyableProps { label, text }: &CopyableProps) -> Html {
    let (field, caption) = (use_node_ref(), use_state(|| "Copy"));
    let copy = {
        let (field, caption, text) = (field.clone(), caption.setter(), text.clone());
        move |_| {
            field.cast::<HtmlInputElement>().inspect(|field| field.select());
            let (caption, text) = (caption.clone(), text.clone());
            spawn_local(async move {
                // Only secure pages have a clipboard.
                let clipboard = browser::window().navigator().clipboard();
                let is_copied = clipboard.is_object()
                    && JsFuture::from(clipboard.write_text(&text)).await.is_ok();
                caption.set(if is_copied { "Copied" } else { "Copy by hand" });
            });
        }
    };
    html! {
        <div class="copyable">
            <label>{ label }<input ref={field} class="field" readonly=true value={text} /></label>
            <button class="outlined" aria-live="polite" onclick={copy}>{ *caption }</button>
        </div>
    }
}
