//! Dominators by Cooper, Harvey and Kennedy's iteration, with a column of guesses for each pass.

use super::depth_first::reverse_postorder;
use super::frame::left_out;
use super::{Course, Frame, Row};
use crate::analysis::Loops;
use crate::ir::{BlockId, Edge, Graph, IdVec, Lists};
use crate::strategy::Names;
use crate::trace::sentence::{count, say};
use crate::trace::{Sentence, Subject};

/// The most passes that have a column: the latest.
const PASSES_SHOWN: usize = 5;

#[derive(Clone, Copy)]
enum Event {
    Started,
    Guessed { block: BlockId, parent: BlockId },
    Passed { changes: usize },
}

/// The immediate dominator of each block, as far as is known. The entry is its own.
type Guesses = IdVec<BlockId, Option<BlockId>>;

pub struct Passes {
    order: Vec<BlockId>,
    /// Each reachable block's place in `order`, from 1.
    numbers: IdVec<BlockId, usize>,
    /// Those that are reachable, in `order`.
    predecessors: Lists<BlockId, BlockId>,
    events: Vec<Event>,
    is_reducible: bool,
}

impl Passes {
    pub fn record(graph: &Graph) -> Self {
        let (order, successors) = (reverse_postorder(graph), graph.successors());
        let mut numbers = IdVec::filled(0, graph.len());
        order.iter().zip(1..).for_each(|(&block, number)| numbers[block] = number);
        let edges =
            order.iter().flat_map(|&from| successors[from].iter().map(move |&to| (to, from)));
        let predecessors = Lists::grouped(graph.len(), edges);
        let (events, is_reducible) = (vec![Event::Started], Loops::find(graph).is_reducible());
        let mut passes = Self { order, numbers, predecessors, events, is_reducible };
        let mut guesses = passes.first_guesses();
        while !matches!(passes.events.last(), Some(Event::Passed { changes: 0 })) {
            let mut changes = 0;
            for &block in &passes.order[1..] {
                let known = passes.known(block, &guesses).into_iter();
                let parent = known.reduce(|a, b| passes.meet([a, b], &guesses, &mut Vec::new()));
                let parent = parent.expect("the search came here from an earlier block");
                changes += usize::from(guesses[block].replace(parent) != Some(parent));
                passes.events.push(Event::Guessed { block, parent });
            }
            passes.events.push(Event::Passed { changes });
        }
        passes
    }

    fn first_guesses(&self) -> Guesses {
        let mut guesses = Guesses::filled(None, self.numbers.len());
        guesses[BlockId::ENTRY] = Some(BlockId::ENTRY);
        guesses
    }

    /// The predecessors that have a guess.
    fn known(&self, block: BlockId, guesses: &Guesses) -> Vec<BlockId> {
        self.predecessors[block].iter().copied().filter(|&from| guesses[from].is_some()).collect()
    }

    /// Moves the later of two fingers up to its guess until they meet, and notes each place left.
    fn meet(
        &self,
        mut fingers: [BlockId; 2],
        guesses: &Guesses,
        left: &mut Vec<BlockId>,
    ) -> BlockId {
        while fingers[0] != fingers[1] {
            let later =
                &mut fingers[usize::from(self.numbers[fingers[0]] < self.numbers[fingers[1]])];
            left.push(*later);
            *later = guesses[*later].expect("a guess has a guess");
        }
        fingers[0]
    }

    /// Why `block` gets `parent`, given the guesses before.
    fn guessed(
        &self,
        names: Names,
        block: BlockId,
        parent: BlockId,
        guesses: &Guesses,
        frame: &mut Frame,
    ) -> Sentence {
        let (known, all) = (self.known(block, guesses), &self.predecessors[block]);
        let waiting: Vec<_> = all.iter().copied().filter(|from| !known.contains(from)).collect();
        let mut climbed = Vec::new();
        known.iter().copied().reduce(|a, b| self.meet([a, b], guesses, &mut climbed));
        frame.witness_edges(&Vec::from_iter(known.iter().map(|&from| Edge { from, to: block })));
        frame.witness_blocks(&climbed);
        frame.witness_blocks(&[parent]);
        let move_up = |&from: &BlockId| say!(names, from, " moves up to ", guesses[from]);
        let reason = match (&known[..], &climbed[..]) {
            ([_], _) if waiting.is_empty() => say!(names, " has the one predecessor ", parent, "."),
            ([_], _) => say!(
                names,
                " has no guess yet for ",
                &waiting[..],
                ", so only its predecessor ",
                parent,
                " counts."
            ),
            (_, moves) => {
                let moves = match moves {
                    [only] => say!(names, ": ", move_up(only)),
                    [first, second] => say!(names, ": ", move_up(first), ", and ", move_up(second)),
                    _ => say!(names, ", past ", moves),
                };
                say!(
                    names,
                    " joins ",
                    &known[..],
                    ". Climb their guesses, always from the block with the higher RPO number",
                    moves,
                    ". They meet at ",
                    parent,
                    "."
                )
            }
        };
        let outcome = match guesses[block] {
            None => say!(names, " That is the first guess."),
            Some(old) if old == parent => say!(names, " The guess stays."),
            Some(old) => say!(names, " That replaces ", old, "."),
        };
        say!(names, block, reason, outcome)
    }
}

impl Course for Passes {
    fn steps(&self) -> usize {
        self.events.len()
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        let Event::Guessed { block, .. } = self.events[step] else { return None };
        Some(Subject::Block(block))
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let mut frame = Frame::new("place in reverse postorder (RPO)");
        // A pass has a step for each block but the entry, and one to sum up.
        let length = self.order.len();
        let pass = step.div_ceil(length).max(1);
        let guess_in = |pass: usize, index: usize| {
            let at = Some((pass - 1) * length + index).filter(|&at| at <= step && index > 0)?;
            if let Event::Guessed { parent, .. } = self.events[at] { Some(parent) } else { None }
        };
        frame.focus(self.subject(step));
        frame.sentence = match self.events[step] {
            Event::Started => say!(
                names,
                "Cooper, Harvey and Kennedy keep one guess at each block's immediate dominator. They visit the blocks in reverse postorder (RPO), set each guess to where the predecessors' guesses meet, and repeat until a whole pass changes nothing.",
                left_out(names)
            ),
            Event::Guessed { block, parent } => {
                let mut guesses = self.first_guesses();
                for &event in &self.events[..step] {
                    if let Event::Guessed { block, parent } = event {
                        guesses[block] = Some(parent);
                    }
                }
                self.guessed(names, block, parent, &guesses, &mut frame)
            }
            Event::Passed { changes: 0 } => say!(
                names,
                format!(
                    "Pass {pass} changed nothing, so the guesses are the immediate dominators. "
                ),
                match pass {
                    _ if self.is_reducible =>
                        "This graph is reducible, and such a graph never needs more than one pass to find them and one to be sure.",
                    ..=2 =>
                        "This graph is irreducible, so it could have taken more passes, but here the first guesses were right.",
                    _ =>
                        "This graph is irreducible: only a cycle with several entries makes more than two passes necessary.",
                }
            ),
            Event::Passed { changes } => say!(
                names,
                format!(
                    "Pass {pass} made {}. A guess may rest on one that changed after it, so another pass follows.",
                    count(changes, "change")
                )
            ),
        };
        for &block in &self.order {
            frame.badge(Subject::Block(block), self.numbers[block].to_string());
        }
        let shown = pass.saturating_sub(PASSES_SHOWN) + 1..=pass;
        let headings: Vec<_> = shown.clone().map(|pass| format!("Pass {pass}")).collect();
        let columns: Vec<_> =
            ["Block", "RPO"].into_iter().chain(headings.iter().map(String::as_str)).collect();
        let current = self.subject(step).map(|_| step % length);
        frame.table(&columns, length, current, &mut |index| {
            let row = Row::of_block(names, self.order[index]).with(&(index + 1).to_string(), false);
            shown.clone().fold(row, |row, column| {
                let guess = guess_in(column, index);
                let is_new = column == pass && (pass == 1 || guess != guess_in(pass - 1, index));
                match guess {
                    Some(guess) => row.with(&names.block(guess), is_new),
                    None => row.with(if index == 0 { "–" } else { "" }, false),
                }
            })
        });
        frame
    }
}
