//! Takes out what text picks up on its way through a terminal, a web page or a build log.

use super::log;
use super::text::{is_number, lines};
use crate::ir::Span;
use std::borrow::Cow;

/// How many lines say whether a text has a margin.
const SAMPLE: usize = 1000;

const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// The text as it was written. Every line keeps its number.
pub fn restore(mut text: Cow<'_, str>) -> Cow<'_, str> {
    for step in [without_colours, with_plain_spaces, without_timestamps, without_line_numbers] {
        if let Some(changed) = step(&text) {
            text = changed.into();
        }
    }
    text
}

/// Whether a line that is left after [`restore`] still seems to have a number or a time in front.
pub fn has_margin(line: &str) -> bool {
    let is_place = |word: &str| word.split(':').skip(1).any(is_number);
    // The rows of a table of numbers start so too.
    let is_numbered = line.starts_with(|c: char| c.is_ascii_digit()) && !line.ends_with(',');
    is_numbered || line.split_whitespace().take(4).any(is_place)
}

/// As from `spirv-dis --color`.
fn without_colours(text: &str) -> Option<String> {
    memchr::memchr(0x1b, text.as_bytes())?;
    let mut pieces = text.split('\x1b');
    let mut plain = String::from(pieces.next()?);
    for piece in pieces {
        let is_in_code = |c: char| c.is_ascii_digit() || c == ';';
        let rest = piece.strip_prefix('[').map(|code| code.trim_start_matches(is_in_code));
        match rest.and_then(|rest| rest.strip_prefix(['m', 'K'])) {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\x1b", piece]),
        }
    }
    Some(plain)
}

/// Replaces no-break spaces and their like. A text that has them only between quotes means them.
fn with_plain_spaces(text: &str) -> Option<String> {
    let is_odd = |c: char| !c.is_ascii() && c.is_whitespace() || c == ZERO_WIDTH_SPACE;
    let is_pasted =
        |line: &str| !line.is_ascii() && line.split('"').step_by(2).any(|it| it.contains(is_odd));
    (!text.is_ascii() && lines(text).any(is_pasted))
        .then(|| text.replace(ZERO_WIDTH_SPACE, "").replace(is_odd, " "))
}

fn without_timestamps(text: &str) -> Option<String> {
    let stamped = sample(text).filter_map(after_timestamp).count();
    // The reader of logs finds its own way through a prefix, and needs the thread's id in it.
    (is_most(stamped, sample(text).count()) && !log::has_prefixed_graph(text))
        .then(|| without_margin(text, after_timestamp))
}

fn without_line_numbers(text: &str) -> Option<String> {
    let count = sample(text).count();
    let numbers = Vec::from_iter(sample(text).filter_map(|line| Some(line_number(line)?.0)));
    if is_most(numbers.len(), count) && numbers.is_sorted_by(|a, b| a < b) {
        return Some(without_margin(text, |line| Some(line_number(line)?.1)));
    }
    // From a table on a web page, the numbers come on lines of their own.
    let alone = Vec::from_iter(sample(text).filter_map(|line| line.trim().parse::<u32>().ok()));
    let is_column = alone.len() >= (count / 2).max(3) && alone.is_sorted_by(|&a, &b| a < b);
    is_column.then(|| without_margin(text, |line| is_number(line.trim()).then_some("")))
}

fn sample(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter(|line| !line.trim().is_empty()).take(SAMPLE)
}

/// A selection may start inside its first line, and a long line may have been wrapped.
fn is_most(marked: usize, lines: usize) -> bool {
    marked >= 2 && lines - marked <= 1 + marked / 4
}

/// `after` gives what follows the margin of a line that has one. The blanks that all those
/// lines then start with belong to the margin too.
fn without_margin(text: &str, after: fn(&str) -> Option<&str>) -> String {
    let blanks = |rest: &str| rest.len() - rest.trim_ascii_start().len();
    let rests = lines(text).filter_map(after).filter(|rest| !rest.trim().is_empty());
    let gap = rests.map(blanks).min().unwrap_or(0);
    let mut bare = String::with_capacity(text.len());
    for whole in text.split_inclusive(['\n', '\r']) {
        let (line, end) = whole.split_at(whole.trim_end_matches(['\n', '\r']).len());
        bare.extend([after(line).map_or(line, |rest| &rest[gap.min(blanks(rest))..]), end]);
    }
    bare
}

/// The number and the rest of `12  text`, `12: text`, `12 | text`, `12. text` or `12) text`.
fn line_number(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_ascii_start();
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let ends_word = |rest: &&str| rest.is_empty() || rest.starts_with([' ', '\t']);
    let rest = (rest.trim_ascii_start().strip_prefix([':', '|', '│', '→']))
        .or(Some(rest.strip_prefix(['.', ')']).unwrap_or(rest)).filter(ends_word))?;
    // In the graph notation, a number is a name.
    let is_name = rest.trim_ascii_start().starts_with("->") || line.contains(" → ");
    Some((digits.parse().ok().filter(|_| !is_name)?, rest))
}

/// The rest of a line that starts with a time of day, perhaps after a date, or with seconds.
fn after_timestamp(line: &str) -> Option<&str> {
    let is_in_date = |word: &str| word.len() <= 3 || is_number(word) || word.contains('T');
    let is_clock =
        |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', _, b':', b'0'..=b'6']);
    let start = &line.as_bytes()[..line.len().min(40)];
    let Some(clock) = start.windows(6).position(is_clock) else { return after_seconds(line) };
    let (date, time) = line.split_at(clock);
    if !date.split([' ', '\t', '-', '/', '.', ',', '[', '(']).all(is_in_date)
        || date.contains(['#', ';', '"', '>'])
        || date.contains("//")
    {
        return None;
    }
    let rest = time.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,+-Z".contains(c));
    let zone = [" AM", " PM", " GMT", " UTC"].iter().find_map(|word| rest.strip_prefix(word));
    let rest = zone.unwrap_or(rest);
    Some(after_tag(rest.strip_prefix([']', ')']).unwrap_or(rest)))
}

/// A logger may follow the time with a level, or with the `host program[123]:` of syslog.
fn after_tag(line: &str) -> &str {
    let is_tag = |word: &&str| {
        let level = word.trim_matches(['[', ']', ':']);
        matches!(level, "TRACE" | "DEBUG" | "INFO" | "WARN" | "WARNING" | "ERROR")
    };
    let is_process = |word: &&str| {
        word.strip_suffix("]:").and_then(|it| it.split_once('[')).is_some_and(|it| is_number(it.1))
    };
    let mut words = line.split_ascii_whitespace();
    let tag = words.next().filter(is_tag).or_else(|| words.next().filter(is_process));
    tag.map_or(line, |tag| &line[Span::of(tag, line).end as usize..])
}

/// `[  12.345678]` or `12.345`.
fn after_seconds(line: &str) -> Option<&str> {
    let line = line.strip_prefix('[').unwrap_or(line).trim_ascii_start();
    let (seconds, rest) = line.split_at(line.find([' ', '\t', ']']).unwrap_or(line.len()));
    let (whole, fraction) = seconds.split_once('.')?;
    (is_number(whole) && is_number(fraction) && !rest.trim_ascii_start().starts_with("->"))
        .then(|| rest.strip_prefix(']').unwrap_or(rest))
}
