//! Shrink's panel: what to keep, the work under way, and the result.

use super::{Shrink, ShrinkMessage};
use crate::browser;
use crate::components;
use crate::debug::parts::{button, number, section, toolbar};
use crate::state::{Action, ByAddress, Mode, Reducer, Store, use_store};
use crate::structure::ProgramView;
use crate::widgets::{self, counted};
use crate::worker::use_job;
use structurizer::debug::shrink::Property;
use structurizer::ir::Graph;
use structurizer::view::listing::RowOptions;
use yew::prelude::*;

/// The most lines of the result that are shown.
const SHOWN: usize = 200;

pub fn band() -> Html {
    let hint = "The result has numbers for names and no instructions, so it can be published. \
                The views mark the blocks that it keeps.";
    // The work belongs to the band, as the panel goes while a pane is enlarged.
    toolbar("Shrink", html! { <><Work /><span class="hint">{ hint }</span></> })
}

pub fn panel(shrink: &Shrink, store: &Store) -> Html {
    let message =
        |message: fn() -> ShrinkMessage| store.callback(move |_| Shrink::action(message()));
    let whole = shrink.story.function.graph.len();
    let left = shrink.progress.as_ref().map_or(whole, |progress| progress.0.graph.len());
    let start = match (&shrink.job, shrink.chosen) {
        (Some(_), _) => {
            let label = format!("{} left", counted(left, "block"));
            widgets::progress(
                &label,
                Some((whole - left, whole)),
                message(|| ShrinkMessage::Cancel),
            )
        }
        (_, Some(_)) => button(
            if shrink.progress.is_some() { "outlined" } else { "primary" },
            "Shrink",
            message(|| ShrinkMessage::Start),
        ),
        _ => "This graph has none of these.".into(),
    };
    let choices = (0..shrink.properties.len()).map(|index| choice(shrink, index, store));
    let keep = html! { <><div>{ for choices }</div><div class="choices">{ start }</div></> };
    let body = html! {
        <>{ section("properties", "Find the smallest part that still", keep) }{ result(shrink, store) }</>
    };
    components::panel("Smallest case", Html::default(), body)
}

#[component]
fn Work() -> Html {
    let store = use_store();
    let job = store.mode::<Shrink>().and_then(|shrink| shrink.job.clone());
    use_job(job, &store.input, store.callback(|event| Shrink::action(ShrinkMessage::Heard(event))));
    Html::default()
}

fn choice(shrink: &Shrink, index: usize, store: &Store) -> Html {
    let (property, holds) = shrink.properties[index];
    let (words, field) = match property {
        Property::DeeperThan(depth) if holds => {
            let set = store.callback(|depth| Shrink::action(ShrinkMessage::Depth(depth as usize)));
            (
                "nests deeper".into(),
                Some(number("than", depth as u32, [0, shrink.depth as u32 - 1], set)),
            )
        }
        _ => (property.predicate(), None),
    };
    html! {
        <div class="property" title={(!holds).then_some("This graph does not")}>
            <label>
                <input type="radio" name="property" disabled={!holds} checked={shrink.chosen == Some(index)}
                    onchange={store.callback(move |_| Shrink::action(ShrinkMessage::Choose(index)))} />
                { words }
            </label>
            { field }
        </div>
    }
}

fn size(graph: &Graph) -> String {
    format!("{} and {}", counted(graph.len(), "block"), counted(graph.target_count(), "edge"))
}

fn result(shrink: &Shrink, store: &Store) -> Html {
    let (Some((shrunk, tries)), Some(file)) = (shrink.progress.as_deref(), shrink.result()) else {
        let words = html! { <p class="muted">{ "To keep a command of yours failing, use " }<code>{ "structurize shrink" }</code>{ "." }</p> };
        return section("", "On the command line", words);
    };
    let text = file.text.clone();
    let end = text.match_indices('\n').nth(SHOWN).map_or(text.len(), |(end, _)| end);
    let shown = format!("{}{}", &text[..end], if end < text.len() { "\n…" } else { "" });
    let open = store.callback({
        let file = file.clone();
        move |_| Action::Sequence(vec![Action::Leave, Action::Open(vec![file.clone().into()])])
    });
    let save = Callback::from(move |_| browser::save(&file.name, text.as_bytes()));
    let verdict = if shrink.is_minimal {
        "No single block or edge can go."
    } else {
        "It was stopped, so more may go."
    };
    let (before, after) = (size(&shrink.story.function.graph), size(&shrunk.graph));
    let tried = counted(*tries, "graph");
    let body = html! {
        <>
            <p role="status">
                <strong>{ after }</strong>{ format!(", down from {before}, with {tried} tried. {verdict}") }
            </p>
            <pre tabindex="0">{ shown }</pre>
            <div class="choices">{ button("primary", "Open it", open) }{ button("outlined", "Save", save) }</div>
        </>
    };
    let preview = shrink.preview.clone().map(|(story, moment)| {
        let code = html! {
            <ProgramView story={ByAddress(story)} moment={ByAddress(moment)} options={RowOptions::default()}
                selection={None} explanation={None} onselect={Callback::noop()} />
        };
        section("grows", "Its program", code)
    });
    html! { <>{ section("result", "Result", body) }{ preview }</> }
}
