//! What an entry of the browser's history knows beyond its address: where its text is to be found.

use super::kept::{self, KeptId};
use crate::browser;
use crate::input::{File, TextFile};
use std::cell::RefCell;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;
use web_sys::History;

const SERVED: &str = "served:";
const TEXT: &str = "text:";
const OPENED: &str = "opened:";

thread_local! {
    /// The files that entries name, by the time of their opening. They are handles, not contents.
    static OPENED_FILES: RefCell<BTreeMap<u64, File>> = RefCell::default();
}

pub enum Origin {
    /// The address has the text.
    Address,
    Kept(KeptId),
    /// The file of this name that `structurize view` serves, unedited. It may have changed since.
    Served(String),
    /// A typed text that storage did not take.
    Unsaved(TextFile),
    /// A file that is too big for the address. It lasts until the page is loaded again.
    Opened(File),
}

fn history() -> History {
    browser::window().history().expect("the page has a history")
}

impl Origin {
    /// That of the current entry.
    pub fn current() -> Self {
        let state = history().state().ok().and_then(|state| state.as_string()).unwrap_or_default();
        if let Some(name) = state.strip_prefix(SERVED) {
            Self::Served(name.into())
        } else if let Some((name, text)) =
            state.strip_prefix(TEXT).and_then(|it| it.split_once('\0'))
        {
            Self::Unsaved(TextFile { name: name.into(), text: text.into() })
        } else if let Some(Ok(time)) = state.strip_prefix(OPENED).map(str::parse::<u64>) {
            let file = OPENED_FILES.with_borrow(|files| files.get(&time).cloned());
            file.map_or(Self::Address, Self::Opened)
        } else {
            state.parse().map_or(Self::Address, |id| Self::Kept(KeptId(id)))
        }
    }

    /// Makes it that of the current entry.
    pub fn record(&self) {
        let state = match self {
            Self::Address => JsValue::NULL,
            Self::Kept(id) => id.0.to_string().into(),
            Self::Served(name) => format!("{SERVED}{name}").into(),
            Self::Unsaved(TextFile { name, text }) => format!("{TEXT}{name}\0{text}").into(),
            Self::Opened(file) => {
                let time = kept::now();
                OPENED_FILES.with_borrow_mut(|files| files.insert(time, file.clone()));
                format!("{OPENED}{time}").into()
            }
        };
        history().replace_state(&state, "").ok();
    }
}

/// Adds an entry, with the address of the current one unless it is given another.
pub fn push(fragment: Option<&str>) {
    history().push_state_with_url(&JsValue::NULL, "", fragment).ok();
}

pub fn fragment() -> String {
    browser::window().location().hash().unwrap_or_default()
}

/// Each change of the history keeps the browser busy for a while, so none is made in vain.
pub fn set_fragment(new: &str) {
    if fragment() != new {
        let state = history().state().unwrap_or_default();
        history().replace_state_with_url(&state, "", Some(new)).ok();
    }
}
