//! vkd3d's trace logs. Each graph that it dumps while structurizing is a function.
//!
//! Lines are sorted to their threads, and then told apart by their words, so that a log reads the
//! same with any prefix or none.

mod dump;
mod function;
mod listing;
mod meaning;
mod prefix;
mod threads;
mod topic;
mod wrapping;

pub use meaning::Vsir;

use super::text::{Input, lines};
use crate::ir::{Diagnostic, Function, LogEnd, Module, Phase};
use foldhash::HashMap;
use function::Traced;
use memchr::memmem;
use prefix::Line;
use topic::refusal;

/// Whether a graph in `text` has vkd3d's prefix, whatever else the file holds.
pub fn has_prefixed_graph(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "vsir_cfg_dump_dot").any(|start| {
        let line = lines(&text[start..]).next().and_then(prefix::split);
        line.is_some_and(|line| line.message.starts_with("digraph") || line.message.ends_with(';'))
    })
}

/// Whether `text` is a trace with no prefixes, rather than a graph alone.
pub fn is_bare_trace(text: &str) -> bool {
    let has = |words: &str| memmem::find(text.as_bytes(), words.as_bytes()).is_some();
    has("digraph cfg {") && (has("\nBlock 1 dominates:") || has("\nStructurizing "))
}

pub fn is_log_line(line: &str) -> bool {
    let is_prefixed =
        |found: Line| line[..Input(line).span(found.function).start as usize].ends_with(':');
    line.starts_with("Structurizing ")
        || prefix::split(line).is_some_and(is_prefixed)
        || is_proton(line)
}

/// Whether vkd3d-proton names itself in `text`, in a prefix or in its first message.
fn is_proton(text: &str) -> bool {
    text.contains(":vkd3d-proton:") || text.contains(": vkd3d-proton - ")
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let mut reader = Reader { input: Input(text), shader_count: 0, found: Vec::new() };
    let mut threads = HashMap::<&str, Thread>::default();
    let lines = lines(text).map(str::trim_ascii_end).filter(|line| !line.is_empty());
    let mut take = |line| reader.line(&mut threads, line);
    if has_prefixed_graph(text) || !is_bare_trace(text) {
        wrapping::check(lines.clone(), Input(text))?;
        threads::untangle(lines).for_each(take);
    } else {
        lines.for_each(|message| take(Line { message, ..Line::default() }));
    }
    threads.values_mut().for_each(|thread| reader.close(thread, LogEnd::Stops));
    reader.finish()
}

#[derive(Default)]
struct Thread<'a> {
    /// The latest listing that no function has taken yet.
    listing: Vec<&'a str>,
    /// Whether some of its lines may be another thread's.
    is_listing_doubtful: bool,
    /// The number of the hull shader whose phases are being structurized.
    hull_shader: Option<usize>,
    /// The function being traced, with its place in `Reader::found`.
    open: Option<(usize, Traced<'a>)>,
    /// The graphs of the pass after structurizing are results, not input.
    is_materializing: bool,
}

struct Reader<'a> {
    input: Input<'a>,
    shader_count: usize,
    /// Each function in order of its start, with its shader's number.
    found: Vec<(usize, Option<Result<Function, Diagnostic>>)>,
}

impl<'a> Reader<'a> {
    fn line(&mut self, threads: &mut HashMap<&'a str, Thread<'a>>, line: Line<'a>) {
        let thread = threads.entry(line.thread).or_default();
        let words = line.message.trim_ascii_start();
        let is_result = line.function.is_empty() || line.function.starts_with("vsir_cfg_");
        // Threads can trade the messages of other functions unnoticed.
        let is_start = words.starts_with("compile_info ") && !line.is_doubtful;
        if words.starts_with("Structurizing ") {
            self.open(thread, words);
        } else if words.starts_with("Materializing undominated") {
            self.close(thread, LogEnd::Continues);
            (thread.is_materializing, thread.hull_shader) = (true, None);
        } else if is_start || listing::is_profile(words) {
            self.close(thread, LogEnd::Continues);
            *thread = Thread::default();
        } else if words == "digraph cfg {" && !thread.is_materializing {
            if thread.open.as_ref().is_none_or(|(_, traced)| traced.has_graph()) {
                self.open(thread, words);
            }
            thread.open.iter_mut().for_each(|(_, traced)| traced.offer(line, self.input));
        } else if let Some((_, traced)) = &mut thread.open {
            if let Some(reason) = refusal(line.message) {
                let span = self.input.span(reason);
                self.close(thread, LogEnd::Refused { reason: reason.into(), span });
            } else if is_result && words.is_empty() {
                // The message is lost, so what follows cannot be held against anything.
                self.close(thread, LogEnd::Stops);
            } else if is_result {
                traced.offer(line, self.input);
            }
        } else if line.function.is_empty() || line.function.ends_with("_trace") {
            thread.listing.extend(Some(words).filter(|words| !words.is_empty()));
            thread.is_listing_doubtful |= line.is_doubtful;
        }
    }

    fn open(&mut self, thread: &mut Thread<'a>, heading: &'a str) {
        self.close(thread, LogEnd::Continues);
        thread.is_materializing = false;
        let mut traced = Traced::new(heading);
        traced.is_listing_doubtful = thread.is_listing_doubtful;
        let opcode = heading.strip_prefix("Structurizing phase ");
        let shader = thread.hull_shader.filter(|_| opcode.is_some()).unwrap_or_else(|| {
            self.shader_count += 1;
            self.shader_count
        });
        thread.hull_shader = opcode.map(|_| shader);
        match opcode {
            Some(opcode) => take_phase(&mut thread.listing, opcode, &mut traced),
            None => traced.listing = std::mem::take(&mut thread.listing),
        }
        thread.open = Some((self.found.len(), traced));
        self.found.push((shader, None));
    }

    fn close(&mut self, thread: &mut Thread<'a>, end: LogEnd) {
        if let Some((place, traced)) = thread.open.take() {
            self.found[place].1 = Some(traced.finish(end, self.input));
        }
    }

    fn finish(self) -> Result<Module, Diagnostic> {
        if self.found.is_empty() && is_proton(self.input.0) {
            let message = "this log is vkd3d-proton's, which structurizes with dxil-spirv and \
                           traces no graph";
            let help = "run the game with VKD3D_SHADER_DUMP_PATH set to a folder, and open the \
                        DXIL files (`.dxil`) that appear there";
            return Err(Diagnostic::new(message, help));
        }
        if self.found.is_empty() {
            let help = "run a shader model 6 (DXIL) shader with VKD3D_SHADER_DEBUG=trace, and keep \
                        the log from `Structurizing` on; older shaders need no structurizing";
            return Err(Diagnostic::new("this vkd3d log holds no control-flow graph", help));
        }
        let mut module = Module::default();
        for (shader, result) in self.found {
            module.extend(result.map(|result| {
                let mut function = result?;
                function.name = match (self.shader_count, function.phase) {
                    (1, None) => "main".into(),
                    (1, Some(phase)) => phase.name().into(),
                    (_, None) => format!("shader{shader}"),
                    (_, Some(phase)) => format!("shader{shader}.{}", phase.name()),
                };
                Ok(function)
            }));
        }
        Ok(module)
    }
}

/// Moves the next phase out of a hull shader's listing.
fn take_phase<'a>(lines: &mut Vec<&'a str>, opcode: &str, traced: &mut Traced<'a>) {
    let mut starts = (0..lines.len()).filter(|&i| listing::phase(lines[i]).is_some());
    if let Some(start) = starts.next() {
        let end = starts.next().unwrap_or(lines.len());
        traced.phase = listing::phase(lines[start]);
        traced.listing = lines.drain(..end).skip(start).collect();
    } else {
        // These are vkd3d 1.17's opcodes. Other versions differ, so the listing comes first.
        traced.phase = match opcode.split(' ').next() {
            Some("145") => Some(Phase::ControlPoint),
            Some("147") => Some(Phase::Fork),
            Some("148") => Some(Phase::Join),
            _ => None,
        };
    }
}
