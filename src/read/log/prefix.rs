//! The prefix of a log line, such as `vkd3d:17054:trace:vsir_cfg_dump_dot`.
//!
//! Builds differ in all of it but its end, which is the name of the function that logs.

pub struct Line<'a> {
    pub prefix: &'a str,
    /// Empty in a log with no prefixes.
    pub function: &'a str,
    pub message: &'a str,
}

/// Takes apart a line that vkd3d's shader compiler wrote.
pub fn split(line: &str) -> Option<Line<'_>> {
    let bytes = line.as_bytes();
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    memchr::memchr_iter(b'v', bytes).find_map(|start| {
        let rest = &line[start..];
        let is_ours = rest.starts_with("vsir_") || rest.starts_with("vkd3d_shader_");
        if !is_ours || bytes[..start].last().is_some_and(is_name) {
            return None;
        }
        let (function, rest) = rest.split_at(rest.bytes().position(|byte| !is_name(&byte))?);
        let message = rest.strip_prefix(':').unwrap_or(rest).strip_prefix([' ', '\t'])?;
        Some(Line { prefix: &line[..start], function, message })
    })
}

/// The thread id: the last number before the log level that is no part of a time.
pub fn thread(prefix: &str) -> &str {
    let levels = ["trace", "warn", "fixme", "err"];
    let level = levels.iter().find_map(|level| prefix.rfind(level));
    let head = &prefix[..level.unwrap_or(prefix.len())];
    let mut fields = head.rsplit(|c: char| !c.is_ascii_alphanumeric() && !".:-".contains(c));
    let id = fields.find_map(|field| without_clock(field).rsplit([':', '-']).find(|id| is_id(id)));
    id.unwrap_or_default()
}

/// What follows the `12:34:56` in a field, if it has one.
fn without_clock(field: &str) -> &str {
    let is_clock = |window: &[u8]| {
        let fits = |(i, byte): (usize, &u8)| match i % 3 {
            2 => *byte == b':',
            _ => byte.is_ascii_digit(),
        };
        window.iter().enumerate().all(fits)
    };
    match field.as_bytes().windows(8).position(is_clock) {
        Some(start) => &field[start + 8..],
        None if field.matches('-').count() > 1 => "",
        None => field,
    }
}

fn is_id(word: &str) -> bool {
    let digits = word.strip_prefix("0x").unwrap_or(word);
    digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (digits.len() > 3 || digits.bytes().any(|byte| byte.is_ascii_digit()))
}
