//! Debug information: the lines of instructions, the names of values, and DXC's embedded source.

use super::metadata::{Metadata, integer, string};
use super::syntax::{items, locals};
use crate::ir::{FileId, SourceLine};
use crate::read::sources::{Sources, source_line};
use foldhash::HashMap;

/// The most types that are followed from a variable to one of its parts.
const MAX_TYPES: usize = 16;
/// The most members of a struct among which a part is looked for.
const MAX_MEMBERS: usize = 64;

pub struct DebugInfo<'a> {
    metadata: Metadata<'a>,
    pub sources: Sources,
    /// The file of each scope that was met.
    files: HashMap<&'a str, FileId>,
}

impl<'a> DebugInfo<'a> {
    pub fn new(metadata: Metadata<'a>) -> Self {
        Self { metadata, sources: Sources::default(), files: HashMap::default() }
    }

    /// The line of an instruction's `!dbg`. For inlined code, it is that of the callee.
    pub fn line(&mut self, code: &'a str) -> Option<SourceLine> {
        memchr::memchr(b'!', code.as_bytes())?;
        let location = items(code.rsplit_once("!dbg ")?.1).next()?;
        let metadata = self.metadata;
        let (number, scope) =
            (metadata.field(location, "line")?, metadata.field(location, "scope")?);
        let file = *self.files.entry(scope).or_insert_with(|| {
            let file = metadata.field(scope, "file");
            let path = file.and_then(|file| string(metadata.field(file, "filename")?));
            self.sources.file(&path.unwrap_or_default())
        });
        source_line(file, number)
    }

    /// Takes the files of `!dx.source.contents`, if any instruction has a line.
    pub fn embed_sources(&mut self) {
        if self.files.is_empty() {
            return;
        }
        for file in self.metadata.list("!dx.source.contents") {
            let mut strings = self.metadata.list(file).filter_map(string);
            let Some(file) = strings.next().map(|path| self.sources.file(&path)) else { continue };
            if !self.sources.has_text(file) {
                self.sources.embed(file, &strings.next().unwrap_or_default());
            }
        }
    }

    /// The value that a `dbg.value` or `dbg.declare` is about, and what the source calls it.
    pub fn source_name(&self, code: &'a str) -> Option<(&'a str, String)> {
        let mut operands =
            items(code.split_once('(')?.1).map(|it| it.trim_start_matches("metadata "));
        let (_, value, _) = locals(operands.next()?).last().filter(|local| local.2.is_empty())?;
        let mut nodes = operands.filter(|operand| operand.starts_with('!'));
        let (variable, expression) = (nodes.next()?, nodes.next()?);
        let name = string(self.metadata.field(variable, "name")?)?;
        match Vec::from_iter(self.metadata.fields(expression).take(4))[..] {
            [] => Some((value, name)),
            ["DW_OP_bit_piece" | "DW_OP_LLVM_fragment", offset, size] => {
                let kind = self.metadata.field(variable, "type")?;
                Some((value, name + &self.part(kind, integer(offset)?, integer(size)?)))
            }
            _ => None,
        }
    }

    /// `.x` or `.light.2`: the way to the part of a type that has an offset and a size, in bits.
    fn part(&self, mut kind: &'a str, mut offset: u32, size: u32) -> String {
        let (metadata, mut path) = (self.metadata, String::new());
        let number = |node, key| metadata.field(node, key).and_then(integer).unwrap_or(0);
        for _ in 0..MAX_TYPES {
            let members =
                metadata.field(kind, "elements").into_iter().flat_map(|it| metadata.list(it));
            let member = members.take(MAX_MEMBERS).find(|&member| {
                offset
                    .checked_sub(number(member, "offset"))
                    .is_some_and(|at| at < number(member, "size"))
            });
            if let Some(member) = member {
                path += ".";
                path.extend(metadata.field(member, "name").and_then(string));
                offset -= number(member, "offset");
            } else if metadata.field(kind, "tag") == Some("DW_TAG_array_type") {
                return format!("{path}.{}", offset / size.max(1));
            }
            let Some(base) = metadata.field(member.unwrap_or(kind), "baseType") else { break };
            kind = base;
        }
        path
    }
}
