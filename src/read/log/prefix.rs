//! The prefix of a log line, such as `vkd3d:17054:trace:vsir_cfg_dump_dot`.
//!
//! Builds differ in all of it but its end, which is the name of the function that logs.

#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    pub thread: &'a str,
    /// Empty in a log with no prefixes.
    pub function: &'a str,
    /// Whether it is no warning or error.
    pub is_trace: bool,
    pub message: &'a str,
    /// Whether the message may be another thread's.
    pub is_doubtful: bool,
}

const LEVELS: [&str; 5] = ["trace", "warn", "fixme", "err", "message"];

/// Takes apart a line that vkd3d wrote.
pub fn split(line: &str) -> Option<Line<'_>> {
    let start =
        memchr::memchr_iter(b'v', line.as_bytes()).find(|&at| line[at..].starts_with("vkd3d:"));
    start.and_then(|start| split_own(&line[start..])).or_else(|| split_hosted(line))
}

/// Takes apart a line that starts with vkd3d's own prefix. Version 2.0 has a channel after the level.
pub fn split_own(line: &str) -> Option<Line<'_>> {
    let rest = line.strip_prefix("vkd3d:")?;
    let blank = memchr::memchr2(b' ', b'\t', rest.as_bytes());
    let (prefix, message) = blank.map_or((rest, ""), |at| (&rest[..at], &rest[at + 1..]));
    // On fields this short, an array pattern is quicker than the search that a `char` sets up.
    let mut fields = prefix.trim_end_matches(':').split([':']);
    let (thread, level, function) = (fields.next()?, fields.next()?, fields.next_back()?);
    let line = Line { thread, function, is_trace: level == "trace", message, is_doubtful: false };
    LEVELS.contains(&level).then_some(line)
}

/// Takes apart a line of the shader compiler under any other prefix, such as Wine's.
fn split_hosted(line: &str) -> Option<Line<'_>> {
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
        let prefix = &line[..start];
        let level = LEVELS.iter().find_map(|level| prefix.rfind(level));
        let (head, level) = prefix.split_at(level.unwrap_or(prefix.len()));
        let is_trace = level.is_empty() || level.starts_with("trace");
        Some(Line { thread: thread(head), function, is_trace, message, is_doubtful: false })
    })
}

/// The thread id: the last number before the log level that is no part of a time.
fn thread(head: &str) -> &str {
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
