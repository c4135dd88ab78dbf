//! The Share dialog: a link, a frame for course notes, or the text as a file.

use super::address::{packed, url_of};
use crate::browser;
use crate::state::{State, use_store};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[component]
pub fn Share() -> Html {
    let store = use_store();
    let save = {
        let store = store.clone();
        move |_| browser::save(&text_file_name(&store), store.text.string.as_bytes())
    };
    let save =
        html! { <button class="outlined" onclick={save}>{ "Save the text as a file" }</button> };
    if packed(&store.text).is_none() {
        return html! {
            <>
                <p>{ "This input is too big for a link. Send the file instead: it opens here with a drop." }</p>
                <p>{ save }</p>
            </>
        };
    }
    let frame = format!(
        r#"<iframe src="{}" title="Structurizer" width="100%" height="560" style="border:0"></iframe>"#,
        url_of(&store, true).replace('&', "&amp;")
    );
    let is_local = browser::window()
        .location()
        .hostname()
        .is_ok_and(|host| ["", "localhost", "127.0.0.1"].contains(&host.as_str()));
    html! {
        <>
            <Copyable label="Link to this step" text={url_of(&store, false)} />
            <Copyable label="Frame for course notes" text={frame} />
            <p class="muted">
                { "The link holds the whole text, so whoever has it can read your input. No server receives it." }
                if is_local {
                    { " This page runs on your own machine: others must put the part from # on after the address of theirs." }
                }
            </p>
            <p>{ save }</p>
        </>
    }
}

/// A binary file is shown as its disassembly, which must not pass for the file itself.
fn text_file_name(state: &State) -> String {
    let name = state.file_name();
    let is_text =
        [".cfg", ".dot", ".log", ".ll", ".txt"].iter().any(|ending| name.ends_with(ending));
    if is_text { name.into() } else { format!("{name}.txt") }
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
