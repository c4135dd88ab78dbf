//! A structured program in our own JSON or text form, which names the blocks of some graph.

mod json;
mod text;

use super::text::{Input, quote};
use crate::ir::{BlockId, Diagnostic, Function};
use crate::program::{Builder, Label, LabelKind, Op, Program, Selector};
use foldhash::HashMap;
use indexmap::IndexSet;

pub fn is_program(text: &str) -> bool {
    text::is_program(text) || json::is_program(text)
}

/// One function's program, still unread.
pub struct Written<'a> {
    pub name: String,
    body: &'a str,
    parse: fn(&'a str, &mut Assembler<'a>) -> Result<(), Diagnostic>,
}

pub fn split(text: &str) -> Result<Vec<Written<'_>>, Diagnostic> {
    if text::is_program(text) { Ok(text::split(text)) } else { json::split(text) }
}

impl<'a> Written<'a> {
    /// The program, and the names of its selectors by number. `text` is the whole file.
    pub fn read(
        &self,
        function: &'a Function,
        text: &'a str,
    ) -> Result<(Program, Vec<String>), Diagnostic> {
        let blocks = function.graph.blocks().map(|it| (function.block_name(it), it)).collect();
        let (builder, selectors, loops, places) = Default::default();
        let mut assembler =
            Assembler { input: Input(text), function, blocks, builder, selectors, loops, places };
        (self.parse)(self.body, &mut assembler)?;
        let Assembler { input, builder, selectors, places, .. } = assembler;
        let program = builder.finish().map_err(|malformed| {
            input.error(places[malformed.at], "this statement is out of place", malformed.reason)
        })?;
        Ok((program, selectors.into_iter().collect()))
    }
}

/// Turns names into ids.
struct Assembler<'a> {
    input: Input<'a>,
    function: &'a Function,
    blocks: HashMap<&'a str, BlockId>,
    builder: Builder,
    selectors: IndexSet<String, foldhash::fast::RandomState>,
    /// Those that are open, the innermost last.
    loops: Vec<Label>,
    /// Where each op is written.
    places: Vec<&'a str>,
}

impl<'a> Assembler<'a> {
    fn push(&mut self, op: Op, at: &'a str) {
        self.builder.push(op);
        self.places.push(at);
    }

    fn block(&self, name: &str, at: &str) -> Result<BlockId, Diagnostic> {
        self.blocks.get(name).copied().ok_or_else(|| {
            self.input.error(
                at,
                format!("the graph has no block {}", quote(name)),
                "use the names that BEFORE has",
            )
        })
    }

    fn selector(&mut self, name: &str) -> Selector {
        Selector(self.selectors.insert_full(name.into()).0 as u32)
    }

    fn open_loop(&mut self, at: &'a str) -> Label {
        let label = self.builder.label(LabelKind::Synthetic);
        self.loops.push(label);
        self.push(Op::Loop(label), at);
        label
    }

    fn innermost_loop(&self, at: &str) -> Result<Label, Diagnostic> {
        let outside = || self.input.error(at, "this jump is in no loop", "put a loop around it");
        self.loops.last().copied().ok_or_else(outside)
    }
}
