//! Typed texts in the browser's storage. None is removed unless the user asks.
//!
//! `draft:ID` holds a text's name, a NUL and the text, and `edited:ID` the time of its last edit.

use super::storage;
use crate::input::TextFile;
use std::cmp::Reverse;

const TEXT: &str = "draft:";
const EDITED: &str = "edited:";

/// The time of a text's first edit, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct KeptText {
    pub id: KeptId,
    pub file: TextFile,
    /// The time of its last edit, in milliseconds.
    pub edited: u64,
}

pub fn now() -> u64 {
    js_sys::Date::now() as u64
}

impl KeptId {
    pub fn unused() -> Self {
        let is_free = |id: &Self| storage::get(&id.key(TEXT)).is_none();
        (now()..).map(Self).find(is_free).expect("storage is finite")
    }

    pub fn load(self) -> Option<KeptText> {
        let edited = storage::get(&self.key(EDITED)).and_then(|time| time.parse().ok());
        let record = storage::get(&self.key(TEXT))?;
        let (name, text) = record.split_once('\0')?;
        let file = TextFile { name: name.into(), text: text.into() };
        Some(KeptText { id: self, file, edited: edited.unwrap_or(self.0) })
    }

    pub fn forget(self) {
        for kind in [TEXT, EDITED] {
            storage::set(&self.key(kind), None);
        }
    }

    fn key(self, kind: &str) -> String {
        format!("{kind}{}", self.0)
    }
}

impl KeptText {
    /// All that are stored, the last edited first.
    pub fn all() -> Vec<Self> {
        let ids = storage::keys_after(TEXT).into_iter().filter_map(|id| id.parse().ok());
        let mut all: Vec<_> = ids.filter_map(|id| KeptId(id).load()).collect();
        all.sort_by_key(|kept| Reverse(kept.edited));
        all
    }

    /// Says whether storage took the text. If not, it still has what it had.
    pub fn save(&self) -> bool {
        let Self { id, file: TextFile { name, text }, edited } = self;
        let is_saved = storage::set(&id.key(TEXT), Some(&format!("{name}\0{text}")));
        if is_saved {
            storage::set(&id.key(EDITED), Some(&edited.to_string()));
        }
        is_saved
    }
}
