//! The words for each step, and the witnesses that they rest on.

mod aggregates;
mod analysis;
mod lean;
mod prepare;
mod program;
mod values;

use super::sentence::{count, say};
use super::{Event, Moment, Sentence, Stage, Story, Subject};
use crate::structure::{Strategy, Tree};
use crate::verify::{Difference, Fault, Verdict};

/// A sentence and its witnesses.
pub(super) type Narration = (Sentence, Vec<Subject>);

impl Story {
    /// `before` is the tree ahead of the step, if that is a rewrite.
    pub(super) fn narrate(&self, moment: &Moment, before: Option<&Tree>) -> Narration {
        if self.structure.method == Strategy::Lean
            && let Some(own) = self.narrate_lean(moment.event)
        {
            return own;
        }
        let tree = || moment.tree.as_ref().expect("the program is built");
        let plain = |sentence| (sentence, Vec::new());
        match moment.event {
            Event::Idle(stage) => plain(say!(self.names(), idle(stage))),
            Event::Read => plain(self.read()),
            Event::Split { copy, round } => plain(self.split(copy, round.into())),
            Event::Offsets { copy } => plain(self.offsets(copy)),
            Event::Phi { value } => self.phi(value),
            Event::Hazard(hazard) => plain(self.ssa_names().hazard(hazard)),
            Event::Undominated(found) => self.undominated(found),
            Event::Ladder { switch } => self.ladder(switch),
            Event::Unreachable => plain(self.set_aside()),
            Event::Dispatcher { header } => self.dispatcher(header),
            Event::MergedLatches { latch } => self.merged_latches(latch),
            Event::Dominator { block } => self.dominator(block),
            Event::BackEdge { natural } => self.back_edge(natural),
            Event::Placed { block } => self.placed(block),
            Event::NaturalInterval { natural } => self.natural_interval(natural),
            Event::Skip { edge, service } => self.skip(edge, service),
            Event::Written { item } => self.written(tree(), item),
            Event::Jumped { item } => plain(self.jumped(tree(), item)),
            Event::FellThrough { edge } => plain(self.fell_through(edge)),
            Event::Rewrote(rewrite) => {
                plain(self.rewrote(rewrite, before.expect("a rewrite has a before")))
            }
            Event::KeptLoop { end_loop } => plain(self.kept_loop(tree(), end_loop)),
            Event::Trampoline { crossed, jump } => plain(self.trampoline(crossed, jump)),
            Event::Launcher { jump, innermost } => {
                (self.launcher(jump, innermost), vec![Subject::Trampoline(innermost)])
            }
            Event::Outdone { overhead } => plain(self.outdone(overhead)),
            Event::Wrapped { id } => self.wrapped(id),
            Event::Branched { item } => plain(self.branched(item)),
            Event::Tested { item, near } => plain(self.tested(item, near)),
            Event::Stored { item } => plain(self.stored(item)),
            Event::Lowered => plain(self.lowered()),
        }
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

    fn lowered(&self) -> Sentence {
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

    /// The equivalence checker's verdict, in words.
    pub fn describe(&self, verdict: &Verdict) -> Sentence {
        let names = self.names();
        let Difference { path, expected, fault } = match verdict {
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
            Fault::JumpsOutsideLoop => say!(names, "jumps with no loop around it"),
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
        Stage::Prepare => "The graph has no switch and needs no repair, so it stays as it is.",
        Stage::Loops => "No edge leads to a block that dominates its source, so there is no loop.",
        Stage::Intervals => {
            "Every edge leads to the next block in the order, so no interval is needed."
        }
        Stage::Optimise => "The program has no loop, so there is nothing to rewrite.",
        Stage::Trampolines => "Every jump targets its innermost loop, so no trampoline is needed.",
        Stage::Launchers => "With no trampoline to tell, no jump needs a launcher.",
        _ => "This stage has nothing to do.",
    }
}
