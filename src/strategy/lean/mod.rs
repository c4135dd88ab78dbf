//! The lean strategy: the least overhead that we can find, and then the least nesting.
//!
//! # Method
//!
//! 1. `placement` puts each block under its immediate dominator, but after any loop that it is not
//!    in. `if`s can then do most of the skipping that vkd3d does with loops.
//! 2. `sweep` writes the blocks in that order, as a `sketch`. Control falls out of `if`s for as long
//!    as it can, and takes a `break` or a `continue` only when it would meet control that is headed
//!    elsewhere. Where it cannot jump, the two mix, and a test of the selector parts them again.
//! 3. `streams` is a forward data-flow analysis of what the selector holds, done during the sweep.
//!    `parting` uses it to make each test right with the fewest stores.
//! 4. `wraps` weighs the tests of a first sweep against loops that run once, which would give the
//!    mixed control a `break`. A second sweep uses those loops, and the cheaper sketch wins.
//! 5. `switches` joins the `if`s on one switch's edges into a `switch`, `flatten` takes arms out of
//!    their `if`s where it can, and `emit` writes the program.
//!
//! It is a heuristic. `rival` therefore counts vkd3d's program too, and lean takes that if it is
//! cheaper and moves no block out of a declared loop.
//!
//! # Invariants
//!
//! - No block is copied, and each stays inside exactly the loops that hold it: the natural loops,
//!   and those that the input declares around it.
//! - Every jump targets its innermost loop, so lowering adds nothing.
//! - When a block is written, all control that is headed for it has arrived, and no other.
//! - A selector value is read only in the round of the loop that stored it. One reset at the top of
//!   a body ensures that for all the paths that store nothing.
//!
//! # Example
//!
//! In `a && b`, the graph is `a -> b, no`, `b -> yes, no`, `yes -> end` and `no -> end`. The first
//! sweep finds that the control from `yes` has to pass `no`, and has no loop to leave (left). That
//! costs a test and two stores. A loop that runs once costs 1, so the second sweep wins (right).
//!
//! ```text
//! jump = 0                      loop {
//! a                               a
//! if (a → b) {                    if (a → b) {
//!   b                               b
//!   if (b → yes) {                  if (b → yes) {
//!     yes                             yes
//!     jump = 5                        break
//!   }                               }
//! }                               }
//! if (jump != 5) {                no
//!   no                            break
//! }                             }
//! end                           end
//! ```

mod control;
mod emit;
mod flatten;
mod narrate;
mod parting;
mod placement;
mod replay;
mod rival;
mod siblings;
mod sketch;
mod streams;
mod successors;
mod sweep;
mod switches;
mod wraps;

use super::vkd3d::{BUILD, INTERVALS, OPTIMISE, ORDER};
use super::{About, Context, Deferral, Draft, Frame, Method, Options, Strategy};
use crate::analysis::{LoopId, Loops, Order, declared_members};
use crate::ir::{BlockId, Edge, Graph, IdVec, Lists};
use crate::program::Program;
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::{Prepared, repair};
use emit::{Numbering, emit};
use placement::Placement;
use sketch::{Mark, Sketch};
use successors::Successors;
use sweep::sweep;
use switches::Switches;

const LAUNCHERS: Stage = Stage::Own("Launchers", StageKind::Rewriting);

/// What it takes to write the program again, with only some of the last decisions made.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lean {
    /// Before they are flattened.
    marks: Vec<Mark>,
    switches: Switches,
    numbering: Numbering,
    /// The loops with all that is declared inside them, if that is more than the natural loops hold.
    widened: Option<Loops>,
}

/// A number that is not named otherwise is the index of a [`Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Event {
    Placed(BlockId),
    NaturalInterval(LoopId),
    /// A loop around `near` would spare the control for `far` so much, and cost about `price`.
    Weighed {
        near: BlockId,
        far: BlockId,
        saving: u32,
        price: u32,
    },
    /// The overheads without and with the loops that were worth their price, if those were tried.
    Compared {
        bare: u32,
        wrapped: Option<u32>,
    },
    /// A loop that runs once opens.
    Wrapped(u32),
    Written(u32),
    /// An `if` or a `switch` tells a block's edges apart.
    Branched(u32),
    Jumped(u32),
    /// Control for two blocks has to share a path.
    Mixed([Edge; 2]),
    /// A test of the selector parts the control for a block from that for later ones.
    Tested(u32, BlockId),
    Stored(u32),
    /// A jump goes, as control falls onto an equal one.
    Dropped(u32),
    /// An arm moves out of its `if`.
    Flattened(u32),
}

impl Method for Lean {
    type Event = Event;

    const ABOUT: About = About {
        name: "lean",
        summary: "Our own: the fewest added loops, stores and tests that it can find",
        stages: &[
            Stage::Prepare,
            Stage::Dominators,
            Stage::Loops,
            ORDER,
            INTERVALS,
            BUILD,
            LAUNCHERS,
            OPTIMISE,
        ],
    };

    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Draft, Self), Deferral> {
        let (prepared, loops) = repair(options.start(graph));
        let widened = widen(&prepared, &loops, options);
        let kept_loops = widened.as_ref().unwrap_or(&loops);
        let order = Order::find(&prepared.graph, kept_loops);
        let (program, overhead, kept) =
            nest(&Placement::new(&prepared, kept_loops, &order), observer);
        let start = || options.start(graph);
        if widened.is_none() && rival::is_cheaper(overhead, start, (&prepared, &loops, order)) {
            return Err(Deferral { to: Strategy::Vkd3d, overhead });
        }
        Ok((Draft { prepared, loops, program }, Self { widened, ..kept }))
    }

    fn stage(event: Event) -> Stage {
        match event {
            Event::Placed(_) => ORDER,
            Event::NaturalInterval(_) | Event::Weighed { .. } | Event::Compared { .. } => INTERVALS,
            Event::Stored(_) => LAUNCHERS,
            Event::Dropped(_) | Event::Flattened(_) => OPTIMISE,
            _ => BUILD,
        }
    }

    fn is_quiet(event: Event) -> bool {
        matches!(event, Event::Weighed { saving, price, .. } if saving <= price)
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        Some(match stage {
            Stage::Prepare => {
                "The graph needs no repair, and lean leaves switches whole, so it stays as it is."
            }
            INTERVALS => "The graph has no loop, and no synthetic one would save anything.",
            LAUNCHERS => {
                "Every edge gets to its target by falling and jumping, with no test on the way, so no launcher is needed."
            }
            OPTIMISE => {
                "No jump can go and no arm can move out of its if, so the program stays as it is."
            }
            _ => return None,
        })
    }

    fn statement_count(&self) -> usize {
        self.numbering.count()
    }

    fn subjects(&self, run: Context, event: Event) -> Vec<Subject> {
        narrate::Narrator { run, lean: self }.subjects(event)
    }

    fn replay(&self, run: Context, events: &[Event], done: usize) -> Frame {
        replay::frame(self, run, events, done)
    }

    fn narrate(&self, run: Context, event: Event, frame: &Frame) -> Narration {
        narrate::Narrator { run, lean: self }.event(event, frame)
    }

    fn explain(&self, run: Context, events: &[Event], subject: Subject) -> Option<Narration> {
        narrate::Narrator { run, lean: self }.explain(events, subject)
    }
}

/// The loops with all that is declared inside them, unless the natural loops hold that already.
fn widen(prepared: &Prepared, loops: &Loops, options: &Options) -> Option<Loops> {
    let original = |block| prepared.original(block);
    let mut members = declared_members(&prepared.graph, loops, &options.declared_loops, original);
    members.retain(|&(block, id)| !loops.holds(id, block));
    (!members.is_empty()).then(|| {
        let by_header = members.iter().map(|&(block, id)| (loops[id].header, block));
        let held = Lists::grouped(prepared.graph.len(), by_header);
        Loops::find_holding(&prepared.graph, |header| &held[header])
    })
}

/// Returns the program with its overhead.
fn nest<O: Observer<Event>>(placement: &Placement, observer: &mut O) -> (Program, usize, Lean) {
    placement.blocks.iter().for_each(|&block| observer.record(Event::Placed(block)));
    placement.loops.iter().rev().for_each(|(id, _)| observer.record(Event::NaturalInterval(id)));
    let (prepared, loops) = (placement.prepared, placement.loops);
    let mut successors = Successors::new(placement);
    let (Sketch { mut marks, overhead, .. }, is_wrapped) =
        best_sketch(placement, &mut successors, observer);
    let switches = Switches::gather(&mut marks, &successors, prepared);
    if O::IS_LISTENING {
        // Only now is it known which sweep counts, and which of its marks a `switch` has taken in.
        let mut events = Vec::new();
        sweep(placement, &mut successors, &is_wrapped, Vec::new(), &mut events);
        let survives = |&event: &Event| match event.mark().map(|at| marks[at as usize]) {
            Some(Mark::Slot { jump: None, .. }) => !matches!(event, Event::Jumped(_)),
            mark => mark != Some(Mark::Nothing),
        };
        events.into_iter().filter(survives).for_each(|event| observer.record(event));
    }
    let unflattened = if O::IS_LISTENING { marks.clone() } else { Vec::new() };
    let mut numbering = Numbering::remembering(unflattened.len());
    flatten::flatten(&mut marks, |event| {
        observer.record(event);
        true
    });
    let program = emit(&marks, &switches, (prepared, loops), &mut numbering);
    numbering.complete();
    (
        program,
        overhead + prepared.overhead(),
        Lean { marks: unflattened, switches, numbering, widened: None },
    )
}

/// Returns the loops that it has too. The second sweep nearly always wins, so it takes over the
/// first one's memory.
fn best_sketch(
    placement: &Placement,
    successors: &mut Successors,
    observer: &mut impl Observer<Event>,
) -> (Sketch, IdVec<BlockId, bool>) {
    let unwrapped = IdVec::filled(false, placement.graph.len());
    let mut bare = sweep(placement, successors, &unwrapped, Vec::new(), &mut ());
    let Some(is_wrapped) = wraps::choose(placement, &mut bare, observer) else {
        return (bare, unwrapped);
    };
    let wrapped = sweep(placement, successors, &is_wrapped, bare.marks, &mut ());
    let overheads = [bare.overhead, wrapped.overhead].map(|overhead| overhead as u32);
    observer.record(Event::Compared { bare: overheads[0], wrapped: Some(overheads[1]) });
    if wrapped.overhead <= bare.overhead {
        (wrapped, is_wrapped)
    } else {
        (sweep(placement, successors, &unwrapped, wrapped.marks, &mut ()), unwrapped)
    }
}

impl Event {
    /// The mark that it is about.
    fn mark(self) -> Option<u32> {
        use Event::{Branched, Dropped, Flattened, Jumped, Stored, Tested, Wrapped, Written};
        match self {
            Wrapped(at)
            | Written(at)
            | Branched(at)
            | Jumped(at)
            | Tested(at, _)
            | Stored(at)
            | Dropped(at)
            | Flattened(at) => Some(at),
            _ => None,
        }
    }
}
