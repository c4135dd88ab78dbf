//! Typed texts in the browser's storage. None is removed unless the user asks.
//!
//! `draft:ID` holds a text's name, a NUL and the text. `edited:ID` may hold the time of its last
//! edit, and `macros:ID` its macros.

use super::storage;
use crate::input::{Macros, TextFile};
use crate::state::{Destination, Opening};
use std::cmp::Reverse;
use std::rc::Rc;

const TEXT: &str = "draft:";
const EDITED: &str = "edited:";
const MACROS: &str = "macros:";

/// The time of a text's first edit, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct KeptText {
    pub id: KeptId,
    pub file: TextFile,
    pub macros: Rc<Macros>,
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
        let macros = Macros::parse(&storage::get(&self.key(MACROS)).unwrap_or_default()).into();
        Some(KeptText { id: self, file, macros, edited: edited.unwrap_or(self.0) })
    }

    pub fn forget(self) {
        for kind in [TEXT, EDITED, MACROS] {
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

    /// Says whether storage took the text. Failing removes nothing.
    pub fn save(&self) -> bool {
        let Self { id, file: TextFile { name, text }, macros, edited } = self;
        let is_saved = storage::set(&id.key(TEXT), Some(&format!("{name}\0{text}")));
        if is_saved {
            storage::set(&id.key(EDITED), Some(&edited.to_string()));
        }
        is_saved && storage::set(&id.key(MACROS), macros.to_text().as_deref())
    }

    pub fn opening(self, destination: Destination) -> Opening {
        (self.file.into(), Destination { is_typed: true, macros: self.macros, ..destination })
    }
}
