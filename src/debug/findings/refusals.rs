//! The graphs that vkd3d refuses. It repairs nothing, so each of our repairs is one reason.

use super::{Finding, Kind, Severity};
use crate::analysis::Loops;
use crate::ir::BlockId;
use crate::read::Format;
use crate::story::{Event, Story};
use crate::strategy::{Irreducible, Strategy};
use crate::trace::sentence::say;
use crate::trace::{Sentence, Stage, Subject};
use crate::transform::prepare::{Change, Origin, Prepared, prepare};

pub(super) fn find(story: &Story, format: Format) -> Vec<Finding> {
    // A bare graph is no shader, so nothing goes wrong until somebody makes it one.
    let severity = if format == Format::Cfg { Severity::Warning } else { Severity::Error };
    // Only vkd3d's own ladders show which latches it would see.
    let is_as_vkd3d =
        story.structure.method == Strategy::Vkd3d && story.irreducible == Irreducible::Dispatch;
    let own = (!is_as_vkd3d).then(|| prepare(Prepared::unchanged(&story.function.graph)));
    let (prepared, loops) = match &own {
        Some((prepared, loops)) => (prepared, loops),
        None => (&story.structure.prepared, &story.structure.loops),
    };
    if prepared.repairs.count() == 0 {
        return Vec::new();
    }
    let predecessors = prepared.graph.predecessors();
    let first_step = story.steps_of(Stage::Prepare).start;
    let findings = prepared.changes.iter().enumerate().filter_map(|(index, &change)| {
        let (reason, blocks) = match change {
            Change::Ladder { .. } | Change::Split { .. } | Change::SplittingStopped => return None,
            Change::Unreachable => unreachable(story),
            Change::Dispatcher { header } => irreducible(story, prepared, header),
            Change::MergedLatches { latch } => {
                several_latches(story, prepared, loops, latch, &predecessors[latch])?
            }
        };
        let sentence = say!(story.names(), "vkd3d refuses this graph: ", reason, ".");
        let mut finding =
            Finding::new(Kind::Refusal, severity, sentence).at(&story.function, *blocks.first()?);
        finding.subjects.extend(blocks[1..].iter().copied().map(Subject::Block));
        let is_told = |step: &usize| story.events().get(*step) == Some(&Event::Prepared(change));
        let step = Some(first_step + index).filter(is_told).or(Some(first_step));
        Some(Finding { step, ..finding })
    });
    findings.collect()
}

/// Why, and the blocks of the input that it concerns.
type Reason = (Sentence, Vec<BlockId>);

fn unreachable(story: &Story) -> Reason {
    let dead: Vec<_> = story.unreachable().collect();
    (say!(story.names(), "no path from the entry reaches ", &dead[..]), dead)
}

fn irreducible(story: &Story, prepared: &Prepared, header: BlockId) -> Reason {
    let entries = originals(prepared, prepared.entries(header));
    (say!(story.names(), "it is irreducible, as a cycle can be entered at ", &entries[..]), entries)
}

/// None for a dispatcher's latches, which the input does not have.
fn several_latches(
    story: &Story,
    prepared: &Prepared,
    loops: &Loops,
    latch: BlockId,
    sources: &[BlockId],
) -> Option<Reason> {
    let Origin::Latch { header } = prepared.origins[latch] else { return None };
    let header = prepared.original(header)?;
    let mut blocks = originals(prepared, sources.iter().copied().filter(|&it| loops.reaches(it)));
    let latches = match blocks[..] {
        [only] => say!(story.names(), "several edges of ", only),
        _ => say!(story.names(), &blocks[..]),
    };
    blocks.insert(0, header);
    Some((
        say!(story.names(), "a loop may have one latch, but ", latches, " jump back to ", header),
        blocks,
    ))
}

/// The blocks of the input that some blocks belong to, in order and each once.
fn originals(prepared: &Prepared, blocks: impl IntoIterator<Item = BlockId>) -> Vec<BlockId> {
    let original = |mut block| {
        while let Origin::Store { from, .. } = prepared.origins[block] {
            block = from;
        }
        prepared.original(block)
    };
    let mut originals: Vec<_> = blocks.into_iter().filter_map(original).collect();
    originals.sort_unstable();
    originals.dedup();
    originals
}
