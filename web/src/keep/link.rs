//! The format of a link's fragment: `v=1&name=…&step=…&text=…`, with the text deflated.
//! A part of the page that has more to keep adds a key. Keys that nobody knows are ignored.

use crate::input::MAX_EDITABLE;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::{deflate, inflate};
use structurizer::ir::Diagnostic;

const VERSION: &str = "1";
/// The longest packed text. Mail and chat programs cut longer addresses.
const MAX_PACKED: usize = 64 << 10;
/// The longest text, which bounds what a link can unpack to.
const MAX_TEXT: usize = 2 * MAX_EDITABLE;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link(Vec<(String, String)>);

impl Link {
    pub fn new() -> Self {
        Self::default().with("v", Some(VERSION))
    }

    /// `None` for a fragment that is not ours.
    pub fn parse(fragment: &str) -> Option<Result<Self, Diagnostic>> {
        let pairs = form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes());
        let link = Self(pairs.into_owned().collect());
        if link.get("v")? != VERSION {
            let message = "this link is from another version of Structurizer";
            return Some(Err(Diagnostic::new(message, "open it in the version that made it")));
        }
        Some(Ok(link))
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: Option<impl Into<String>>) -> Self {
        self.0.retain(|(other, _)| other != key);
        self.0.extend(value.map(|value| (key.into(), value.into())));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// Whether a switch is there, and not turned off.
    pub fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !["0", "false"].contains(&value))
    }

    pub fn fragment(&self) -> String {
        format!(
            "#{}",
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish()
        )
    }
}

/// A text as a link carries it, unless it is too big.
pub fn pack(text: &str) -> Option<String> {
    let deflated =
        (text.len() <= MAX_TEXT).then(|| deflate::compress_to_vec(text.as_bytes(), 6))?;
    Some(BASE64_URL_SAFE_NO_PAD.encode(deflated)).filter(|packed| packed.len() <= MAX_PACKED)
}

pub fn unpack(packed: &str) -> Result<String, Diagnostic> {
    let text = BASE64_URL_SAFE_NO_PAD.decode(packed).ok().and_then(|deflated| {
        String::from_utf8(inflate::decompress_to_vec_with_limit(&deflated, MAX_TEXT).ok()?).ok()
    });
    let message = "the text in this link is cut short, damaged or too large";
    text.ok_or_else(|| Diagnostic::new(message, "ask for the link again, or for the file"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_any_value_and_text() {
        let text = "a&b=c #é\r\n";
        let link = Link::new().with("name", Some(text)).with("text", pack(text));
        let parsed = Link::parse(&link.fragment()).unwrap().unwrap();
        assert_eq!(parsed.get("name"), Some(text));
        assert_eq!(unpack(parsed.get("text").unwrap()).unwrap(), text);
    }

    #[test]
    fn refuses_other_versions_and_ignores_other_fragments() {
        assert!(Link::parse("#v=2").unwrap().is_err());
        assert!(Link::parse("#section").is_none());
    }

    #[test]
    fn bounds_what_it_unpacks() {
        let bomb = deflate::compress_to_vec(&vec![b'a'; MAX_TEXT + 1], 6);
        assert!(unpack(&BASE64_URL_SAFE_NO_PAD.encode(bomb)).is_err());
        let longest = "a".repeat(MAX_TEXT);
        assert_eq!(unpack(&pack(&longest).unwrap()).unwrap(), longest);
    }

    #[test]
    fn refuses_a_link_that_is_cut_short() {
        let packed = pack("entry -> head\nhead -> body, done\nbody -> head\n").unwrap();
        assert!((1..packed.len()).all(|end| unpack(&packed[..end]).is_err()));
    }
}
