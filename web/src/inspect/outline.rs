//! The program's natural loops and larger branches, as an indented list.

use crate::components::{LegendEntry, severity_glyph};
use crate::state::{Action, ByAddress, Pane, use_dispatcher, use_selector};
use crate::widgets::{counted, use_list_window};
use crate::worker::Analysis;
use structurizer::debug::findings::Severity;
use structurizer::ir::{BlockId, Exit, Id, IdVec};
use structurizer::program::{Op, Operand};
use structurizer::story::Story;
use structurizer::trace::Subject;
use structurizer::view::listing::Code;
use yew::prelude::*;

const ROW: u32 = 24;
/// Deeper entries are indented no further.
const INDENTS: usize = 8;
/// A branch is listed if it holds this many blocks, and this share of the function's.
const LEAST_BLOCKS: usize = 2;
const LEAST_SHARE: usize = 40;

struct Entry {
    /// The index of its op in the labelled program.
    at: usize,
    subject: Subject,
    depth: usize,
    blocks: usize,
    /// The gravest of the errors and warnings that lie in it, and in no entry inside it.
    severity: Option<Severity>,
}

#[component]
pub fn Outline() -> Html {
    let dispatcher = use_dispatcher();
    let (analysis, selection, has_source) = use_selector(|state| {
        (state.analysis.clone().map(ByAddress), state.selection, state.views.shows(Pane::Source))
    });
    let is_lowered = use_selector(|state| state.is_lowered());
    let entries = use_memo(analysis.clone(), |it| it.as_deref().map(entries).unwrap_or_default());
    let window = use_list_window(entries.len(), ROW);
    let rows = analysis.iter().flat_map(|analysis| {
        entries[window.rows()].iter().map(|entry| {
            let subject = entry.subject;
            html! {
                <button style={format!("--depth:{}", entry.depth.min(INDENTS))}
                    aria-current={(selection == Some(subject)).then_some("true")}
                    onclick={dispatcher.callback(move |_| Action::Select(Some(subject)))}>
                    { words(&analysis.story, analysis.code(is_lowered).map(|code| &**code), entry) }
                </button>
            }
        })
    });
    html! {
        <section class="pane outline" aria-label="Outline" style={format!("--height:{}px", entries.len().max(1) * ROW as usize)}>
            <header>
                <h2>{ "Outline" }</h2>
                <button class="outlined toggle" title="Show the source (1)" aria-pressed={has_source.to_string()}
                    onclick={dispatcher.callback(|_| Action::TogglePane(Pane::Source))}>{ "Source" }</button>
            </header>
            <div class="pane-body">
                { window.view("entries", "Loops and branches", rows.collect(), Html::default()) }
                if analysis.is_some() && entries.is_empty() { <p class="placeholder">{ "No loop, and no large branch." }</p> }
            </div>
        </section>
    }
}

fn words(story: &Story, code: Option<&Code>, entry: &Entry) -> Html {
    let (names, structure) = (story.names(), &story.structure);
    let op = structure.labelled.ops[entry.at];
    let line = names.source_line(entry.subject).map(|line| story.function.describe_line(line));
    let tested = match op.operand() {
        Some(Operand::Edge(block)) => code.and_then(|code| code.test(block)).map(String::from),
        _ => None,
    };
    let text = match (op, switch_of(story, op)) {
        (_, Some(block)) => format!(
            "switch ({})",
            tested.unwrap_or_else(|| names.operand(Operand::Edge(block)).into())
        ),
        (Op::If(test), _) => format!("if ({})", tested.unwrap_or_else(|| names.test(test))),
        _ => op.label().map(|label| format!("loop {}", label.index())).unwrap_or_default(),
    };
    let has_trampoline = op.label().is_some_and(|label| structure.crossings.has_trampoline(label));
    html! {
        <>
            if let Some(label) = op.label() { { LegendEntry::of_loop(story, label).glyph() } }
            <code title={text.clone()}>{ &text }</code>
            if has_trampoline { <span title="It has a trampoline">{ LegendEntry::TRAMPOLINE.glyph() }</span> }
            if let Some(severity) = entry.severity { { severity_glyph(severity) } }
            <span class="muted">{ line.unwrap_or_else(|| counted(entry.blocks, "block")) }</span>
        </>
    }
}

/// The input's switch that an op stands for, or tests a case of.
fn switch_of(story: &Story, op: Op) -> Option<BlockId> {
    let Operand::Edge(block) = op.operand()? else { return None };
    (story.function.graph.exit(block) == Exit::Switch).then_some(block)
}

fn entries(Analysis { story, findings, .. }: &Analysis) -> Vec<Entry> {
    let (program, blocks) = (&story.structure.labelled, story.function.graph.len());
    let mut gravest = IdVec::filled(None, blocks);
    for finding in findings.iter().rev().filter(|finding| finding.is_fault()) {
        finding.block.inspect(|&block| gravest[block] = Some(finding.severity));
    }
    let (sizes, least) = (sizes(&program.ops), LEAST_BLOCKS.max(blocks / LEAST_SHARE));
    let mut has_switch = IdVec::filled(false, blocks);
    let mut is_listed = |at: usize, op: Op| match (op.label(), switch_of(story, op), op.operand()) {
        (Some(label), ..) => story.structure.loop_of(label).is_some(),
        // A ladder of tests is one switch.
        (_, Some(block), _) => {
            sizes[at] >= least && !std::mem::replace(&mut has_switch[block], true)
        }
        (.., operand) => sizes[at] >= least && matches!(operand, Some(Operand::Edge(_))),
    };
    // For each open construct, the innermost entry that is it or lies around it.
    let (mut entries, mut open) = (Vec::<Entry>::new(), Vec::<Option<usize>>::new());
    for (at, &op) in program.ops.iter().enumerate() {
        let mut around = open.last().copied().flatten();
        if let Some((entry, severity)) = around.zip(op.runs().and_then(|block| gravest[block])) {
            entries[entry].severity = entries[entry].severity.into_iter().chain([severity]).min();
        }
        if op.is_opener() && is_listed(at, op) {
            let depth = around.replace(entries.len()).map_or(0, |it| entries[it].depth + 1);
            let subject = Subject::of_op(program, at);
            entries.push(Entry { at, subject, depth, blocks: sizes[at], severity: None });
        }
        open.extend(op.is_opener().then_some(around));
        open.pop_if(|_| op == Op::End);
    }
    entries
}

/// For each op that opens a construct, the number of blocks inside.
fn sizes(ops: &[Op]) -> Vec<usize> {
    let (mut sizes, mut open, mut blocks) = (vec![0; ops.len()], Vec::new(), 0);
    for (at, &op) in ops.iter().enumerate() {
        blocks += usize::from(op.runs().is_some());
        open.extend(op.is_opener().then_some((at, blocks)));
        if let Some((opener, before)) = open.pop_if(|_| op == Op::End) {
            sizes[opener] = blocks - before;
        }
    }
    sizes
}
