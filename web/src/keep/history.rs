//! Keeps the address and the drafts up to date, and brings the page back from them.
//!
//! Each thing opened gets an entry in the browser's history. The address follows the page after a
//! pause, but a typed text is stored at every key, and the entry's state names that draft.

use super::storage::{self, Draft};
use super::{Link, address};
use crate::browser::{self, use_window_event};
use crate::state::{Action, State, Store, use_store};
use crate::{examples, opening};
use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, History};
use yew::prelude::*;

const PAUSE_MS: u32 = 250;
/// Names the draft that was on screen last, which the bare address reopens.
const LAST_DRAFT: &str = "last";

#[derive(Default)]
struct HistoryTracker {
    /// The state that was last seen.
    state: State,
    /// Writes that state to the address.
    pending: Option<Timeout>,
    draft: Option<Draft>,
    /// There is typed text that storage did not take.
    at_risk: bool,
}

#[component]
pub fn HistorySync() -> Html {
    let store = use_store();
    let tracker = use_mut_ref(HistoryTracker::default);
    use_effect_with((), {
        let store = store.clone();
        move |()| restore(&store, true)
    });
    use_effect({
        let (store, tracker) = (store.clone(), tracker.clone());
        move || tracker.borrow_mut().follow(&store)
    });
    use_window_event("popstate", {
        let tracker = tracker.clone();
        move |_: &Event| {
            tracker.borrow_mut().pending = None;
            restore(&store, false);
        }
    });
    use_window_event("beforeunload", move |event: &Event| {
        if tracker.borrow().at_risk {
            event.prevent_default();
        }
    });
    Html::default()
}

impl HistoryTracker {
    fn follow(&mut self, state: &State) {
        let last = std::mem::replace(&mut self.state, state.clone());
        if state.input.files.is_empty() {
            return;
        }
        let is_new_entry = state.opened != last.opened && !state.restored && last.opened > 0;
        if is_new_entry {
            write_address(&last);
            history().push_state(&JsValue::NULL, "").ok();
            storage::set(LAST_DRAFT, None);
        }
        if state.generation != last.generation {
            (self.draft, self.at_risk) = (None, false);
            if !state.restored && !is_new_entry {
                history().replace_state(&JsValue::NULL, "").ok();
            }
        }
        if state.typed && state.input != last.input {
            self.save_draft(state);
        }
        let state = state.clone();
        // While an entry of the history is on its way in, the address is already that entry's.
        self.pending =
            (!state.is_opening()).then(|| Timeout::new(PAUSE_MS, move || write_address(&state)));
    }

    fn save_draft(&mut self, state: &State) {
        let draft = *self.draft.get_or_insert_with(|| {
            let draft = Draft::start();
            history().replace_state(&draft.0.to_string().into(), "").ok();
            storage::set(LAST_DRAFT, Some(&draft.0.to_string()));
            draft
        });
        self.at_risk = !draft.save(state.file_name(), &state.text.string);
    }
}

fn history() -> History {
    browser::window().history().expect("the page has a history")
}

/// Each change of the history keeps the browser busy for a while, so none is made in vain.
fn write_address(state: &State) {
    let fragment = address::link_to(state).fragment();
    if browser::window().location().hash().ok().as_ref() != Some(&fragment) {
        let entry = history().state().unwrap_or_default();
        history().replace_state_with_url(&entry, "", Some(&fragment)).ok();
    }
}

fn restore(store: &Store, is_arrival: bool) {
    let fragment = browser::window().location().hash().unwrap_or_default();
    let load = |id: Option<String>| Draft(id?.parse().ok()?).load();
    let draft = load(history().state().ok().and_then(|entry| entry.as_string()));
    match (Link::parse(&fragment), draft, opening::served_name()) {
        (link, Some(draft), _) => {
            let link = link.and_then(Result::ok).unwrap_or_default();
            store.dispatch(Action::Restore(draft, address::destination(&link)));
        }
        (Some(Ok(link)), None, Some(name)) if link.get("name") == Some(&name) => {
            open_served(store.clone(), name, link);
        }
        (None, None, Some(name)) => open_served(store.clone(), name, Link::new()),
        (Some(link), None, _) => {
            match link.and_then(|link| Ok((address::file(&link)?, address::destination(&link)))) {
                Ok((file, destination)) => store.dispatch(Action::Restore(file, destination)),
                Err(fault) => {
                    if is_arrival {
                        store.dispatch(examples::first());
                    }
                    store.dispatch(Action::Notify(Some(fault.into())));
                }
            }
        }
        (None, None, None) => store.dispatch(match load(storage::get(LAST_DRAFT)) {
            Some(draft) => Action::Restore(draft, Default::default()),
            None => examples::first(),
        }),
    }
}

fn open_served(store: Store, name: String, link: Link) {
    spawn_local(async move {
        store.dispatch(match opening::fetch_served(name).await {
            Ok(file) => Action::Restore(file, address::destination(&link)),
            Err(_) => examples::first(),
        });
    });
}
