//! The words for the steps of the shared stages, and the witnesses that they rest on.

mod aggregates;
mod analysis;
mod lowering;
mod prepare;
mod values;

use super::{Event, Story};
use crate::strategy::Frame;
use crate::trace::sentence::{count, say};
use crate::trace::{Narration, Sentence, Stage, Subject};
use crate::transform::prepare::Change;
use crate::verify::{Difference, Fault, Verdict};

impl Story {
    pub(super) fn narrate(&self, step: usize, frame: &Frame) -> Narration {
        let sentence = match self.events[step] {
            Event::Idle => {
                let stage = self.stage_at(step);
                say!(
                    self.names(),
                    self.recording.ask(|steps| steps.idle(stage)).unwrap_or(idle(stage)),
                    self.names().in_memory().filter(|_| stage == Stage::Phis)
                )
            }
            Event::Read => self.read(),
            Event::Split { copy, round } => self.split(copy, round.into()),
            Event::Offsets { copy } => self.offsets(copy),
            Event::Phi { value } => return self.phi(value),
            Event::Hazard(hazard) => self.ssa_names().hazard(hazard),
            Event::Deferred { overhead } => self.deferred(overhead),
            Event::Prepared(Change::Ladder { switch }) => return self.ladder(switch),
            Event::Prepared(Change::Split { header, first, count }) => {
                return self.split_cycle(header, first, count as usize);
            }
            Event::Prepared(Change::SplittingStopped) => {
                say!(self.names(), self.structure.prepared.splitting_note())
            }
            Event::Prepared(Change::Unreachable) => self.set_aside(),
            Event::Prepared(Change::Dispatcher { header }) => return self.dispatcher(header),
            Event::Prepared(Change::MergedLatches { latch }) => return self.merged_latches(latch),
            Event::Dominator(block) => return self.dominator(block),
            Event::BackEdge(edge) => return self.back_edge(edge),
            Event::Own(index) => {
                return self
                    .recording
                    .ask(|steps| steps.narrate(self.context(), index as usize, frame));
            }
            Event::Trampoline(trampoline) => self.trampoline(trampoline),
            Event::Launcher(launcher) => {
                return (self.launcher(launcher), vec![Subject::Trampoline(launcher.innermost)]);
            }
            Event::Lowered => self.lowered(),
            Event::Undominated(found) => return self.undominated(found),
        };
        (sentence, Vec::new())
    }

    fn deferred(&self, overhead: u32) -> Sentence {
        let [own, other] = [self.strategy, self.structure.method].map(|strategy| strategy.name());
        let theirs = self.structure.counts().overhead();
        let words = format!(
            "The {own} strategy's own program would have an overhead of {overhead} here, and {other}'s has {theirs}. So {own} takes {other}'s, by the steps that follow."
        );
        say!(self.names(), words)
    }

    fn read(&self) -> Sentence {
        let graph = &self.function.graph;
        let (blocks, edges) =
            (count(graph.len(), "block"), count(graph.successors().items().len(), "edge"));
        say!(
            self.names(),
            format!("The graph has {blocks} and {edges}, and starts at "),
            crate::ir::BlockId::ENTRY,
            ". A GPU cannot jump freely, so these edges must become nested ifs and loops."
        )
    }

    /// The equivalence checker's verdict, in words.
    pub fn describe(&self, verdict: &Verdict) -> Sentence {
        let names = self.names();
        let Difference { path, expected, fault, .. } = match verdict {
            Verdict::Equivalent => {
                return say!(
                    names,
                    "For a single lane, the program runs the same blocks as the graph on every path."
                );
            }
            Verdict::NotChecked => {
                return say!(names, "The program has too many states to check against the graph.");
            }
            Verdict::Differs(difference) => difference,
        };
        let start =
            path.last().map_or(say!(names, "At the start"), |&last| say!(names, "After ", last));
        let wanted =
            expected.map_or(say!(names, "returns"), |block| say!(names, "goes to ", block));
        let instead = match *fault {
            Fault::Runs(block) => say!(names, "runs ", block),
            Fault::Returns => say!(names, "returns"),
            Fault::Spins => say!(names, "loops for ever without running a block"),
            Fault::ReadsUnset(selector) => {
                say!(names, format!("reads the selector {selector} before setting it"))
            }
            Fault::TestsStale(block) => say!(names, "tests ", block, ", which did not run last"),
        };
        let route = (path.len() > 1).then(|| say!(names, " The path there is ", &path[..], "."));
        say!(names, start, " the graph ", wanted, ", but the program ", instead, ".", route)
    }
}

fn idle(stage: Stage) -> &'static str {
    match stage {
        Stage::Phis => {
            "No value depends on the edge by which its block is entered, so there is no phi to replace."
        }
        Stage::Temporaries => {
            "Every definition still dominates its uses, so no other value needs a temporary."
        }
        Stage::Prepare => "The graph needs no repair, so it stays as it is.",
        Stage::Loops => "No edge leads to a block that dominates its source, so there is no loop.",
        Stage::Trampolines => "Every jump targets its innermost loop, so no trampoline is needed.",
        Stage::Launchers => "With no trampoline to tell, no jump needs a launcher.",
        _ => "This stage has nothing to do.",
    }
}
