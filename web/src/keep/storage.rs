//! What stays in the browser between visits: typed texts and settings. Storage may be full or off.

use crate::browser;
use web_sys::Storage;

const PREFIX: &str = "structurizer:";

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

/// What follows `prefix` in each key that starts with it.
pub fn keys_after(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter_map(|key| Some(key.strip_prefix(PREFIX)?.strip_prefix(prefix)?.into())).collect()
}
