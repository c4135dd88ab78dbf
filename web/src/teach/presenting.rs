//! Presenting: large type, few views, and a clicker's keys. Any mode can be on meanwhile.

use super::lesson;
use crate::browser::{self, use_window_event};
use crate::components::legend;
use crate::state::{Action, Direction, Pane, PresenterCommand, Presenting, use_store};
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use structurizer::trace::{Stage, StageKind};
use wasm_bindgen::JsCast;
use yew::prelude::*;

pub fn present() -> Action {
    browser::document().document_element().map(|root| root.request_fullscreen());
    Action::StartPresenting
}

fn command(key: &str) -> Option<PresenterCommand> {
    Some(match key {
        "PageDown" | "ArrowRight" | "ArrowDown" => PresenterCommand::Go(Direction::Forward),
        "PageUp" | "ArrowLeft" | "ArrowUp" => PresenterCommand::Go(Direction::Back),
        "b" | "B" | "." => PresenterCommand::Blank,
        "a" => PresenterCommand::Follow,
        "Escape" | "p" => PresenterCommand::Stop,
        "F5" => PresenterCommand::Nothing,
        _ => PresenterCommand::Toggle(*Pane::ALL.get(key.parse::<usize>().ok()?.checked_sub(1)?)?),
    })
}

/// The views in which a stage happens.
fn views_of(stage: Stage) -> [Pane; 2] {
    match stage.kind() {
        StageKind::Input => [Pane::Source, Pane::Graph],
        StageKind::Analysis => [Pane::Graph, Pane::Dominators],
        StageKind::Planning => [Pane::Graph, Pane::Intervals],
        StageKind::Writing => [Pane::Intervals, Pane::Structure],
        _ => [Pane::Graph, Pane::Structure],
    }
}

/// It is mounted while the page presents.
#[component]
pub fn Presenter() -> Html {
    let store = use_store();
    let on_command = store.callback(Action::Present);
    use_effect_with((), {
        let (on_command, store) = (on_command.clone(), store.clone());
        move |()| {
            // The views are smaller now, so they must find the step's subjects again.
            store.dispatch(Action::Seek(store.step));
            // It comes first, since a drawing that has the focus would scroll with these keys.
            let options =
                EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
            let listener = EventListener::new_with_options(
                &browser::window(),
                "keydown",
                options,
                move |event| {
                    let press: &KeyboardEvent = event.unchecked_ref();
                    let is_plain = !(press.ctrl_key() || press.meta_key() || press.alt_key());
                    let is_free =
                        is_plain && !browser::is_within(event, "textarea, dialog, .field");
                    if let Some(command) = command(&press.key()).filter(|_| is_free) {
                        event.prevent_default();
                        event.stop_propagation();
                        on_command.emit(command);
                    }
                },
            );
            move || {
                drop(listener);
                browser::document()
                    .fullscreen_element()
                    .inspect(|_| browser::document().exit_fullscreen());
            }
        }
    });
    // A browser keeps the Escape that leaves full screen to itself.
    let was_full = use_mut_ref(|| false);
    use_window_event("fullscreenchange", {
        let store = store.clone();
        move |_: &Event| {
            let is_full = browser::document().fullscreen_element().is_some();
            if was_full.replace(is_full) && !is_full {
                store.dispatch(Action::Present(PresenterCommand::Stop));
            }
        }
    });
    let Some(Presenting { is_pinned, is_blank, .. }) = store.presenting else {
        return Html::default();
    };
    let follows = store.mode.is_none() && !is_pinned && store.views.enlarged.is_none();
    let has_panel = store.mode.as_ref().is_some_and(|mode| mode.panel(&store).is_some());
    let wanted: Vec<_> = match store.moment.as_ref().filter(|_| follows) {
        Some(moment) => views_of(moment.stage()).into(),
        None => Presenting::PRIORITY
            .into_iter()
            .filter(|&it| store.views.shows(it))
            .take(2 - usize::from(has_panel && !is_pinned))
            .chain((lesson::shows_source(&store) && !is_pinned).then_some(Pane::Source))
            .collect(),
    };
    if Pane::ALL.iter().any(|pane| store.views.shows(*pane) != wanted.contains(pane)) {
        store.dispatch(Action::Arrange(store.views.with_panes(&wanted)));
    }
    let button = |label: &str, is_pressed: Option<bool>, command: PresenterCommand| {
        html! {
            <button class="toggle" aria-pressed={is_pressed.map(|it| it.to_string())} onclick={on_command.reform(move |_| command)}>
                { label }
            </button>
        }
    };
    html! {
        <>
            <footer class="presenter">
                <h1 class="unseen">{ "Structurizer" }</h1>
                { legend() }
                <nav aria-label="Presenting">
                    { for Pane::ALL.map(|pane| button(pane.short_title(), Some(store.views.shows(pane)), PresenterCommand::Toggle(pane))) }
                    if is_pinned { { button("Follow the steps", None, PresenterCommand::Follow) } }
                    { button("Blank", None, PresenterCommand::Blank) }
                    { button("Stop presenting", None, PresenterCommand::Stop) }
                </nav>
            </footer>
            if is_blank { <div class="blank" onclick={on_command.reform(|_| PresenterCommand::Nothing)} /> }
        </>
    }
}
