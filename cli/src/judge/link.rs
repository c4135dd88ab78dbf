//! Links to the page, in the format of `docs/page.md`.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

/// The longest packed text that the page puts in a link.
const MAX_PACKED: usize = 64 << 10;

/// Opens a text, and checks it against another if there is one. None if they are too big.
pub fn link(
    page: &str,
    [name, other_name]: &[String; 2],
    before: &str,
    after: Option<&str>,
) -> Option<String> {
    let link = format!("{page}#v=1&name={name}&text={}", pack(before)?);
    let Some(after) = after else { return Some(link) };
    Some(format!("{link}&mode=check.0&other-name={other_name}&other={}", pack(after)?))
}

fn pack(text: &str) -> Option<String> {
    let deflated = miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 6);
    Some(BASE64_URL_SAFE_NO_PAD.encode(deflated)).filter(|packed| packed.len() <= MAX_PACKED)
}
