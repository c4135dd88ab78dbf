//! Keeps the address and the kept texts up to date.
//!
//! Each thing opened gets an entry in the browser's history. The address follows the page after a
//! pause, but a typed text is stored at every key, and the entry names that kept text.

use super::entry::{self, Origin};
use super::kept::{self, KeptId, KeptText};
use super::restore::{LAST_KEPT, restore};
use super::{Link, address, storage};
use crate::browser::use_window_event;
use crate::input::File;
use crate::state::{Action, State, Store, use_dispatcher, use_store};
use gloo_timers::callback::Timeout;
use web_sys::Event;
use yew::prelude::*;

const PAUSE_MS: u32 = 250;

#[derive(Default)]
struct HistoryTracker {
    /// The state that was last seen.
    state: State,
    /// Writes that state to the address.
    pending: Option<Timeout>,
    /// The text on screen, as this tab last stored it.
    stored: Option<KeptText>,
    /// The current entry of the history names that kept text.
    is_named: bool,
    /// An earlier entry has the only copy of a typed text.
    has_unsaved_entry: bool,
    /// After Back or Forward, until that entry is on screen: the link to what is there instead.
    left_over: Option<Link>,
    /// While the current entry is that of a mode's result: the origin of the input's entry.
    input_origin: Option<Origin>,
}

#[component]
pub fn HistorySync() -> Html {
    let (store, dispatcher) = (use_store(), use_dispatcher());
    let tracker = use_mut_ref(HistoryTracker::default);
    use_effect_with(dispatcher.clone(), restore);
    use_effect({
        let tracker = tracker.clone();
        move || tracker.borrow_mut().follow(&store)
    });
    use_window_event("popstate", {
        let tracker = tracker.clone();
        move |_: &Event| {
            tracker.borrow_mut().leave_entry();
            restore(&dispatcher);
        }
    });
    use_window_event("beforeunload", move |event: &Event| {
        let mut tracker = tracker.borrow_mut();
        // A browser forgets the entry's origin if the address changes during a reload.
        tracker.pending = None;
        if tracker.state.is_unsaved || tracker.has_unsaved_entry {
            event.prevent_default();
        }
    });
    Html::default()
}

impl HistoryTracker {
    fn leave_entry(&mut self) {
        (self.pending, self.left_over) = (None, Some(address::link_to(&self.state)));
        self.input_origin = None;
    }

    fn follow(&mut self, state: &Store) {
        let last = std::mem::replace(&mut self.state, State::clone(state));
        if state.input.files.is_empty() {
            return;
        }
        let is_new_entry = state.opened != last.opened && !state.restored && last.opened > 0;
        // An entry that could not be opened stays as it is, so going on takes a new one.
        let is_arrival = state.opened != last.opened;
        let has_moved_on = |link: &mut Link| {
            is_arrival
                || state.input != last.input
                || (!state.is_opening() && *link != address::link_to(state))
        };
        let was_left_over = self.left_over.take_if(has_moved_on).is_some();
        if was_left_over && !is_arrival {
            entry::push(None);
            self.is_named = false;
        }
        self.follow_result(&last, state);
        if is_new_entry {
            if !was_left_over {
                write_address(&last);
            }
            entry::push(Some(&address::link_to(state).fragment()));
            storage::set(LAST_KEPT, None);
        }
        let is_new_text = state.generation != last.generation;
        if is_new_text {
            (self.stored, self.is_named) = (None, false);
            self.has_unsaved_entry |= last.is_unsaved;
            if !state.restored && !state.typed && address::packed(&state.text).is_none() {
                Origin::Opened(state.input.files[state.choice.file].clone()).record();
            } else if !state.restored && !is_new_entry {
                Origin::Address.record();
            }
        }
        if state.typed && state.input != last.input {
            let is_saved = self.save(if is_new_text { state } else { &last }, state);
            if is_saved == state.is_unsaved {
                state.dispatch(Action::Stored(is_saved));
            }
        }
        let state = state.clone();
        // While an entry of the history is on its way in, the address is already that entry's.
        let is_own_entry = !state.is_opening() && self.left_over.is_none();
        self.pending = is_own_entry.then(|| Timeout::new(PAUSE_MS, move || write_address(&state)));
    }

    /// A mode's result gets an entry of its own, so that Back still leads to the input. The entry
    /// becomes the input's again when the result goes.
    fn follow_result(&mut self, last: &State, state: &State) {
        let has_result = state.mode_result().is_some();
        if state.opened != last.opened {
            self.input_origin = None;
        } else if has_result && last.mode_result().is_none() {
            write_address(last);
            self.input_origin = Some(Origin::current());
            entry::push(Some(&address::link_to(state).fragment()));
        } else if !has_result || state.input != last.input {
            self.input_origin.take().inspect(Origin::record);
        }
    }

    /// The kept text that an edit of this state's text continues, however that was opened.
    fn continued(&self, before: &State) -> Option<KeptText> {
        match &self.stored {
            // If another tab has edited it since, both versions stay.
            Some(own) => own.id.load().filter(|kept| kept.file == own.file),
            None => {
                // A reader may have tidied the text that it was given.
                let is_it = |kept: &KeptText| {
                    let is_its_text = kept.file == before.text_file()
                        || before.input.files.contains(&File::from(kept.file.clone()));
                    is_its_text && kept.macros == before.input.macros
                };
                KeptText::all().into_iter().find(is_it)
            }
        }
    }

    fn save(&mut self, before: &State, state: &State) -> bool {
        let (continued, file) = (self.continued(before), state.text_file());
        let id = continued.as_ref().map_or_else(KeptId::unused, |kept| kept.id);
        let unchanged = continued.as_ref().filter(|kept| kept.file == file);
        let edited = unchanged.map_or_else(kept::now, |kept| kept.edited);
        let kept = KeptText { id, file, macros: state.input.macros.clone(), edited };
        let is_saved = kept.save();
        if !is_saved {
            Origin::Unsaved(kept.file).record();
            self.stored = continued;
        } else {
            if !self.is_named || continued.is_none() {
                Origin::Kept(id).record();
                storage::set(LAST_KEPT, Some(&id.0.to_string()));
            }
            self.stored = Some(kept);
        }
        self.is_named = is_saved;
        is_saved
    }
}

fn write_address(state: &State) {
    entry::set_fragment(&address::of_page(state).fragment());
}
