//! What stays in the browser between visits: typed texts and settings. Storage may be full or off.

use crate::browser;
use crate::input::File;
use web_sys::Storage;

const PREFIX: &str = "structurizer:";
const DRAFT: &str = "draft:";
const MAX_DRAFTS: usize = 12;

fn storage() -> Option<Storage> {
    browser::window().local_storage().ok()?
}

pub fn get(key: &str) -> Option<String> {
    storage()?.get_item(&format!("{PREFIX}{key}")).ok()?
}

/// Stores or removes a value, and says whether that worked.
pub fn set(key: &str, value: Option<&str>) -> bool {
    let key = format!("{PREFIX}{key}");
    storage().is_some_and(|storage| match value {
        Some(value) => storage.set_item(&key, value).is_ok(),
        None => storage.remove_item(&key).is_ok(),
    })
}

/// A typed text, known by the time of its first edit in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Draft(pub u64);

impl Draft {
    pub fn start() -> Self {
        Self::all().into_iter().skip(MAX_DRAFTS - 1).for_each(Self::forget);
        Self(js_sys::Date::now() as u64)
    }

    /// Every draft, the newest first.
    pub fn all() -> Vec<Self> {
        let Some(storage) = storage() else { return Vec::new() };
        let keys =
            (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        let parse = |key: String| key.strip_prefix(PREFIX)?.strip_prefix(DRAFT)?.parse().ok();
        let mut drafts: Vec<_> = keys.filter_map(parse).map(Self).collect();
        drafts.sort_by_key(|&draft| std::cmp::Reverse(draft));
        drafts
    }

    pub fn save(self, name: &str, text: &str) -> bool {
        set(&self.key(), Some(&format!("{name}\0{text}")))
    }

    pub fn load(self) -> Option<File> {
        get(&self.key())?.split_once('\0').map(|(name, text)| File::text(name, text))
    }

    pub fn forget(self) {
        set(&self.key(), None);
    }

    fn key(self) -> String {
        format!("{DRAFT}{}", self.0)
    }
}
