//! Debug information: `OpLine`, `OpSource`, and the extended sets that say the same and more.

use super::text::{Instruction, words};
use crate::ir::{FileId, FunctionBuilder, SourceLine};
use crate::read::sources::{Sources, source_line};
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct DebugInfo<'a> {
    pub sources: Sources,
    /// The line that is in effect.
    pub line: Option<SourceLine>,
    /// The imported sets of debug instructions.
    sets: HashSet<&'a str>,
    /// Each `OpString`, and for a `DebugLocalVariable` that of its name.
    strings: HashMap<&'a str, Instruction<'a>>,
    /// The constants, if there is such a set, since its operands are ids.
    numbers: HashMap<&'a str, &'a str>,
    /// By the id of its path or of its `DebugSource`.
    files: HashMap<&'a str, FileId>,
    /// The file whose text may be continued.
    continued: Option<FileId>,
}

impl<'a> DebugInfo<'a> {
    /// Takes note of an instruction, and says whether it is only debug information.
    pub fn read(&mut self, instruction: Instruction<'a>, builder: &mut FunctionBuilder) -> bool {
        let Instruction { result, opcode, operands, .. } = instruction;
        let word = |index| words(operands).nth(index).unwrap_or_default();
        match opcode {
            "OpLine" => self.line = self.file(word(0)).and_then(|file| source_line(file, word(1))),
            "OpNoLine" => self.line = None,
            "OpString" => _ = self.strings.insert(result, instruction),
            "OpSource" => {
                let file = self.file(word(2));
                self.start_text(file, instruction.unescaped());
            }
            "OpSourceContinued" => self.continue_text(instruction.unescaped()),
            "OpExtInst" | "OpExtInstWithForwardRefsKHR" if self.sets.contains(word(1)) => {
                self.extended(result, &Vec::from_iter(words(operands).skip(2)), builder);
            }
            "OpExtInstImport" if operands.contains("DebugInfo") => _ = self.sets.insert(result),
            "OpConstant" if !self.sets.is_empty() => {
                self.numbers.insert(result, word(1));
                return false;
            }
            _ => return false,
        }
        true
    }

    /// The numbers are those of NonSemantic.Shader.DebugInfo.100.
    fn extended(&mut self, result: &'a str, words: &[&'a str], builder: &mut FunctionBuilder) {
        match *words {
            ["DebugSource" | "35", path, ref text @ ..] => {
                let file = self.file(path);
                self.files.extend(file.map(|file| (result, file)));
                self.start_text(file, text.first().and_then(|text| self.string(text)));
            }
            ["DebugSourceContinued" | "102", text] => self.continue_text(self.string(text)),
            ["DebugLine" | "103", source, number, ..] => {
                let place = self.files.get(source).zip(self.numbers.get(number));
                self.line = place.and_then(|(&file, number)| source_line(file, number));
            }
            ["DebugNoLine" | "104"] => self.line = None,
            ["DebugLocalVariable" | "26", name, ..] => {
                let name = self.strings.get(name).copied();
                self.strings.extend(name.map(|name| (result, name)));
            }
            ["DebugDeclare" | "28" | "DebugValue" | "29", variable, value, _] => {
                self.string(variable).inspect(|name| builder.source_name(value, name));
            }
            _ => {}
        }
    }

    fn string(&self, id: &str) -> Option<String> {
        self.strings.get(id)?.unescaped()
    }

    fn file(&mut self, path: &'a str) -> Option<FileId> {
        if !self.files.contains_key(path) {
            let file = self.sources.file(&self.string(path)?);
            self.files.insert(path, file);
        }
        Some(self.files[path])
    }

    /// A module may embed a file in both ways.
    fn start_text(&mut self, file: Option<FileId>, text: Option<String>) {
        self.continued = file.filter(|&file| !self.sources.has_text(file));
        self.continue_text(text);
    }

    fn continue_text(&mut self, text: Option<String>) {
        if let Some((file, text)) = self.continued.zip(text) {
            self.sources.embed(file, &text);
        }
    }
}
