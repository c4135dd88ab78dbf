//! The source lines that blocks, loops and jumps are known by.

use crate::ir::{BlockId, SourceLine};
use crate::program::{Label, Op, Operand};
use crate::strategy::Names;
use crate::trace::Subject;
use crate::transform::prepare::Origin;

impl Names<'_> {
    /// The line of the original source that a subject comes from, if debug information tells.
    pub fn source_line(self, subject: Subject) -> Option<SourceLine> {
        if self.function.sources.is_empty() {
            return None;
        }
        let program = &self.structure.labelled;
        match subject {
            Subject::Block(block) => self.function.source_line(block),
            Subject::Edge(edge) => self.exit_line(edge.from),
            Subject::Label(label) | Subject::Trampoline(label) => self.loop_line(label),
            Subject::Statement(statement) => {
                let at = program.position(statement)?;
                match (program.ops[at], program.ops[at].operand()) {
                    (_, Some(Operand::Edge(block))) => self.exit_line(block),
                    (Op::Return, _) => self.exit_line(program.ops[at.checked_sub(1)?].runs()?),
                    _ => self.exit_line(program.provenance(at).edge()?.from),
                }
            }
        }
    }

    /// " on line 14", or nothing.
    pub fn on_line(self, subject: Subject) -> String {
        let line = self.source_line(subject);
        line.map_or(String::new(), |line| format!(" on {}", self.function.describe_line(line)))
    }

    fn exit_line(self, block: BlockId) -> Option<SourceLine> {
        let block = match self.structure.prepared.origins[block] {
            Origin::Rung { switch, .. } => switch,
            _ => block,
        };
        self.function.blocks.get(block)?.exit_line.or_else(|| self.function.source_line(block))
    }

    /// Compilers move a loop's test to its end, where it keeps the line of the `for`.
    fn loop_line(self, label: Label) -> Option<SourceLine> {
        let (loops, id) = (&self.structure.loops, self.structure.loop_of(label)?);
        let tests = |&&latch: &&BlockId| self.structure.prepared.graph.targets(latch).len() > 1;
        let test = loops.latches(id).iter().filter(tests).find_map(|&latch| self.exit_line(latch));
        test.or_else(|| self.exit_line(loops[id].header))
    }
}
