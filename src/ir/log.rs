//! What vkd3d said of a function, kept so that it can be held against our own results.

use super::Span;

#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The trace, from `digraph cfg {` on, as `--emit vkd3d` prints one: no prefix, no split line.
    text: String,
    spans: Vec<Span>,
    /// The indexes of the lines that may be another thread's, in order.
    doubtful: Vec<usize>,
    pub end: LogEnd,
}

/// What comes after a function's trace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LogEnd {
    /// Nothing. The trace may be whole, or cut anywhere, even inside its last line.
    #[default]
    Stops,
    /// vkd3d went on to another function or pass.
    Continues,
    /// vkd3d gave up, with the message at `span`.
    Refused { reason: String, span: Span },
}

impl Log {
    /// Each line of the trace, with its place in the file.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Span)> {
        self.text.lines().zip(self.spans.iter().copied())
    }

    /// Whether threads wrote at once, so that the line at `index` may be another's.
    pub fn is_doubtful(&self, index: usize) -> bool {
        self.doubtful.binary_search(&index).is_ok()
    }

    /// Adds a line, or the rest of the last one if that was split.
    pub(crate) fn push(&mut self, line: &str, span: Span, is_doubtful: bool) {
        let split = self.text.strip_suffix("...\n").zip(self.spans.last_mut());
        match split.and_then(|split| Some((split, line.split_once(": ...")?))) {
            Some(((head, first), (_, rest))) => {
                *first = first.to(span);
                self.text.truncate(head.len());
                self.text.push_str(rest);
            }
            None => {
                self.spans.push(span);
                self.text.push_str(line);
            }
        }
        self.text.push('\n');
        self.doubtful.extend(is_doubtful.then_some(self.spans.len() - 1));
    }
}
