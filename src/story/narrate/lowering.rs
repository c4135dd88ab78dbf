//! The words for trampolines, launchers and the lowered program.

use crate::ir::Edge;
use crate::program::{JumpKind, Launcher, Selector, Trampoline};
use crate::story::Story;
use crate::trace::sentence::{JumpName, code, count, say};
use crate::trace::{Sentence, Subject};

impl Story {
    pub(super) fn trampoline(&self, Trampoline { crossed, jump }: Trampoline) -> Sentence {
        let (names, program, at) = (self.names(), &self.structure.labelled, jump as usize);
        let cause = match program.provenance(at).edge() {
            Some(edge @ Edge { from, to }) => {
                say!(names, from, " jumps to ", to, names.on_line(Subject::Edge(edge)), " by ")
            }
            None => say!(names, "The program has a "),
        };
        let rest =
            ", and a GPU leaves one loop at a time, so it needs a trampoline to pass the jump on.";
        say!(names, cause, JumpName::of(program, at), ". That crosses ", crossed, rest)
    }

    pub(in crate::story) fn launcher(&self, Launcher { jump, innermost }: Launcher) -> Sentence {
        let (names, program, at) = (self.names(), &self.structure.labelled, jump as usize);
        let store = |kind: JumpKind, target| code(names.store(Selector::JUMP, kind.code(target)));
        let Some(jump @ JumpName(_, kind, target)) = JumpName::of(program, at) else {
            let middle = ", where its trampoline would pass a stale jump on. So that way needs a launcher too: ";
            return say!(
                names,
                "Control can fall off the end of ",
                innermost,
                middle,
                store(JumpKind::Break, innermost),
                "."
            );
        };
        let (before, after) = match kind {
            _ if target != innermost => {
                (" must get past the trampoline of ", ", so a launcher tells it where to: ")
            }
            JumpKind::Break => (
                " leaves only ",
                ", but its trampoline would pass a stale jump on, so this needs a launcher too: ",
            ),
            JumpKind::Continue => (
                " stays in ",
                ", but vkd3d gives every jump in a loop with a trampoline a launcher: ",
            ),
        };
        let after_block =
            |edge: Edge| say!(names, " after ", edge.from, names.on_line(Subject::Edge(edge)));
        let source = program.provenance(at).edge().map(after_block);
        say!(names, "The ", jump, source, before, innermost, after, store(kind, target), ".")
    }

    pub(super) fn lowered(&self) -> Sentence {
        let counts = self.structure.counts();
        if counts.overhead() == 0 {
            return say!(
                self.names(),
                "The program is ready for a GPU, and needed no synthetic loop and no selector."
            );
        }
        let loops = count(counts.synthetic_loops, "synthetic loop");
        let (stores, tests) =
            (count(counts.stores, "selector store"), count(counts.tests, "selector test"));
        say!(
            self.names(),
            format!(
                "Once lowered, every jump reaches only its innermost loop, as a GPU requires. That took {loops}, {stores} and {tests}."
            )
        )
    }
}
