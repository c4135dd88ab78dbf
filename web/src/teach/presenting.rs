//! Presenting: large type, at most two views, and a clicker's keys. Any mode can be on meanwhile.

use super::stage;
use crate::browser;
use crate::state::{Action, Direction, Pane, State, Views, use_store};
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use structurizer::steps::Stage;
use wasm_bindgen::JsCast;
use yew::prelude::*;

/// Where there is no room for all, the earlier ones stay.
const KEPT: [Pane; 5] =
    [Pane::Structure, Pane::Graph, Pane::Dominators, Pane::Intervals, Pane::Source];

#[derive(Clone, Copy, PartialEq)]
pub struct Presenting {
    /// The views from before, unless a mode had arranged them.
    before: Option<Views>,
    /// The speaker has chosen the views, which otherwise follow the stage.
    is_pinned: bool,
    is_blank: bool,
}

#[derive(Clone, Copy)]
enum Command {
    Go(Direction),
    Blank,
    Toggle(Pane),
    Follow,
    Stop,
    /// A clicker's "start" button sends F5, which must not reload the page.
    Nothing,
}

pub fn present() -> Action {
    browser::document().document_element().map(|root| root.request_fullscreen());
    Action::InMode(Box::new(|state| {
        let before = state.mode.is_none().then_some(state.views);
        state.presenting.get_or_insert(Presenting { before, is_pinned: false, is_blank: false });
    }))
}

fn command(key: &str) -> Option<Command> {
    Some(match key {
        "PageDown" | "ArrowRight" | "ArrowDown" => Command::Go(Direction::Forward),
        "PageUp" | "ArrowLeft" | "ArrowUp" => Command::Go(Direction::Back),
        "b" | "B" | "." => Command::Blank,
        "a" => Command::Follow,
        "Escape" | "p" => Command::Stop,
        "F5" => Command::Nothing,
        _ => Command::Toggle(*Pane::ALL.get(key.parse::<usize>().ok()?.checked_sub(1)?)?),
    })
}

fn obey(command: Command, state: &mut State) {
    let Some(presenting) = &mut state.presenting else { return };
    // The first key after a blank screen only brings the picture back.
    if std::mem::take(&mut presenting.is_blank) {
        return;
    }
    match command {
        Command::Go(direction) => {
            let key = ["ArrowLeft", "ArrowRight"][direction as usize];
            let taken = state.mode.as_ref().and_then(|mode| mode.key(key, state));
            state.apply(taken.unwrap_or(Action::Step(direction)));
        }
        Command::Blank => presenting.is_blank = true,
        Command::Toggle(pane) => {
            presenting.is_pinned = true;
            state.apply(Action::TogglePane(pane));
            if state.views.shown().count() > 2 {
                let partner = [Pane::Graph]
                    .into_iter()
                    .chain(KEPT)
                    .find(|&it| it != pane && state.views.shows(it));
                show(state, &[pane, partner.unwrap_or(pane)]);
            }
        }
        Command::Follow => presenting.is_pinned = false,
        Command::Stop => {
            let before = state.presenting.take().and_then(|it| it.before);
            if state.mode.is_none() {
                state.apply(Action::Arrange(before.unwrap_or(stage::showing(state, &Pane::ALL))));
            }
        }
        Command::Nothing => {}
    }
}

fn show(state: &mut State, panes: &[Pane]) {
    let mut views = stage::showing(state, panes);
    (views.lowered, views.instructions) = (state.views.lowered, state.views.instructions);
    state.apply(Action::Arrange(views));
}

/// The views in which a stage happens.
fn views_of(stage: Stage) -> [Pane; 2] {
    match stage {
        _ if stage < Stage::Dominators => [Pane::Source, Pane::Graph],
        Stage::Dominators | Stage::Loops => [Pane::Graph, Pane::Dominators],
        Stage::Order | Stage::Intervals => [Pane::Graph, Pane::Intervals],
        Stage::Build => [Pane::Intervals, Pane::Structure],
        _ => [Pane::Graph, Pane::Structure],
    }
}

fn action(command: Command) -> Action {
    Action::InMode(Box::new(move |state| obey(command, state)))
}

/// It is mounted while the page presents.
#[component]
pub fn Presenter() -> Html {
    let store = use_store();
    let on_command = store.callback(action);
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
    let Some(Presenting { is_pinned, is_blank, .. }) = store.presenting else {
        return Html::default();
    };
    let follows = store.mode.is_none() && !is_pinned && store.views.enlarged.is_none();
    let has_panel = store.mode.as_ref().is_some_and(|mode| mode.panel(&store).is_some());
    let wanted: Vec<_> = match store.moment.as_ref().filter(|_| follows) {
        Some(moment) => views_of(moment.stage()).into(),
        None => KEPT
            .into_iter()
            .filter(|&it| store.views.shows(it))
            .take(2 - usize::from(has_panel && !is_pinned))
            .collect(),
    };
    if Pane::ALL.iter().any(|pane| store.views.shows(*pane) != wanted.contains(pane)) {
        store.dispatch(Action::InMode(Box::new(move |state| show(state, &wanted))));
    }
    let button = |label: &str, is_pressed: Option<bool>, command: Command| {
        html! {
            <button class="toggle" aria-pressed={is_pressed.map(|it| it.to_string())} onclick={on_command.reform(move |_| command)}>
                { label }
            </button>
        }
    };
    html! {
        <>
            <nav class="presenter" aria-label="Presenting">
                <h1 class="unseen">{ "Structurizer" }</h1>
                { for Pane::ALL.map(|pane| button(pane.title(), Some(store.views.shows(pane)), Command::Toggle(pane))) }
                if is_pinned { { button("Follow the steps", None, Command::Follow) } }
                { button("Blank", None, Command::Blank) }
                { button("Stop presenting", None, Command::Stop) }
            </nav>
            if is_blank { <div class="blank" onclick={on_command.reform(|_| Command::Nothing)} /> }
        </>
    }
}
