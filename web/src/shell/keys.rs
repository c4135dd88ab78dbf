//! The keys of the whole page, in one table that the help sheet also prints.

use crate::browser::{self, use_window_event};
use crate::opening;
use crate::state::{
    Action, Dialog, Direction, FoldCommand, Pane, Store, VisitTarget, use_dispatcher,
};
use Direction::{Back, Forward};
use structurizer::view::listing::Mark;
use yew::prelude::*;

pub struct Binding {
    /// As `KeyboardEvent.key` names them.
    pub keys: &'static [&'static str],
    pub meaning: &'static str,
    /// Gets the index of the key that was pressed.
    act: fn(&Store, usize),
}

const fn bind(
    keys: &'static [&'static str],
    meaning: &'static str,
    act: fn(&Store, usize),
) -> Binding {
    Binding { keys, meaning, act }
}

const WAY: [Direction; 2] = [Back, Forward];

pub const BINDINGS: &[Binding] = &[
    bind(&["ArrowLeft", "ArrowRight"], "Previous or next step", |store, key| {
        store.dispatch(Action::Step(WAY[key]))
    }),
    bind(&["Home", "End"], "First or last step", |store, key| {
        store.dispatch(Action::Seek([0, usize::MAX][key]))
    }),
    bind(&["[", "]"], "Previous or next stage", |store, key| {
        store.dispatch(Action::StepStage(WAY[key]))
    }),
    bind(&[",", "."], "Previous or next step about the selection", |store, key| {
        store.dispatch(Action::StepSelection(WAY[key]))
    }),
    bind(&[" "], "Play or pause", |store, _| store.dispatch(Action::TogglePlaying)),
    bind(&["B", "b"], "Previous or next block", |store, key| {
        store.dispatch(Action::Visit(VisitTarget::Blocks, WAY[key]))
    }),
    bind(&["T", "t"], "Previous or next trampoline", |store, key| {
        store.dispatch(Action::Visit(VisitTarget::Marks(Mark::Trampoline), WAY[key]))
    }),
    bind(&["L", "l"], "Previous or next launcher", |store, key| {
        store.dispatch(Action::Visit(VisitTarget::Marks(Mark::Launcher), WAY[key]))
    }),
    bind(&["Escape"], "Leave the editor, mode or selection", |store, _| {
        store.dispatch(if store.mode.is_some() { Action::Leave } else { Action::Select(None) })
    }),
    bind(&["w"], "Marked or Lowered", |store, _| {
        store.dispatch(Action::Lower(!store.is_lowered()))
    }),
    bind(&["1", "2", "3", "4", "5"], "Show or hide a pane", |store, key| {
        store.dispatch(Action::TogglePane(Pane::ALL[key]))
    }),
    bind(&["i"], "Inspect or Steps", |store, _| {
        store.dispatch(Action::Inspect(!store.views.inspecting))
    }),
    bind(&["n"], "Focus the graph on the selection", |store, _| {
        store.dispatch(Action::Fold(FoldCommand::ToggleNeighbourhood))
    }),
    bind(&["/"], "Find a block", |store, _| store.dispatch(Action::Show(Some(Dialog::Search)))),
    bind(&["f"], "List the functions", |store, _| {
        store.dispatch(Action::Show(Some(Dialog::Functions)))
    }),
    bind(&["o"], "Open files", |_, _| opening::choose(false)),
    bind(&["g"], "The glossary", |store, _| store.dispatch(Action::Show(Some(Dialog::Glossary)))),
    bind(&["p"], "Present; B then blanks the screen", |store, _| {
        store.dispatch(crate::teach::present())
    }),
    bind(&["?"], "This sheet", |store, _| store.dispatch(Action::Show(Some(Dialog::Help)))),
];

#[component]
pub fn Keys() -> Html {
    let dispatcher = use_dispatcher();
    let is_pointing = use_mut_ref(|| false);
    use_window_event("pointerdown", {
        let is_pointing = is_pointing.clone();
        move |_: &PointerEvent| *is_pointing.borrow_mut() = true
    });
    use_window_event("keydown", move |event: &KeyboardEvent| {
        let (key, store) = (event.key(), dispatcher.current());
        if ["Tab", "ArrowUp", "ArrowDown"].contains(&&*key) {
            *is_pointing.borrow_mut() = false;
        }
        if key == "Escape" && browser::is_within(event, "textarea") {
            event.target_unchecked_into::<web_sys::HtmlElement>().blur().ok();
        }
        if !is_ours(event, *is_pointing.borrow()) {
            return;
        }
        let taken = store.mode.as_ref().and_then(|mode| mode.key(&key, &store));
        let picked = || store.mode_pick(store.selection.filter(|_| key == "Enter"));
        if let Some(action) = taken.or_else(picked) {
            event.prevent_default();
            return store.dispatch(action);
        }
        let pressed = BINDINGS.iter().find_map(|binding| {
            Some((binding, binding.keys.iter().position(|&bound| bound == key)?))
        });
        if let Some((binding, index)) = pressed {
            event.prevent_default();
            (binding.act)(&store, index);
        }
    });
    Html::default()
}

/// Whether neither the browser nor the focused element has a use for the key. A button that has
/// the focus only because it was clicked has none for Space.
fn is_ours(event: &KeyboardEvent, is_pointing: bool) -> bool {
    let owners = match event.key().as_str() {
        " " if is_pointing || browser::is_within(event, "[aria-disabled]") => {
            "textarea, dialog, select, input:not([type=range]), .menu-list"
        }
        " " | "Enter" => "textarea, dialog, select, input:not([type=range]), button, summary, a",
        _ => "textarea, dialog, select, input:not([type=range], [type=file], [type=checkbox])",
    };
    // Many layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
    let is_shortcut = (event.ctrl_key() || event.meta_key() || event.alt_key())
        && !event.get_modifier_state("AltGraph");
    !is_shortcut && !event.default_prevented() && !browser::is_within(event, owners)
}
