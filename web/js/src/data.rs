//! A run's results as plain, flat values that speak of blocks by name.

use serde::Serialize;
use std::borrow::Cow;
use structurizer::ir::{BlockId, Function};
use structurizer::story::{Moment, Story};
use structurizer::strategy::{Names, Structure};
use structurizer::verify;
use structurizer::view::listing::{self, Mark, RowOptions};

#[derive(Serialize)]
pub struct Outcome<'a> {
    name: &'a str,
    notes: Vec<String>,
    blocks: Vec<Block<'a>>,
    order: Vec<Cow<'a, str>>,
    intervals: Vec<Interval>,
    program: Vec<Row<'a>>,
    lowered: Vec<Row<'a>>,
    counts: Counts,
}

#[derive(Serialize)]
struct Block<'a> {
    name: Cow<'a, str>,
    successors: Vec<Cow<'a, str>>,
    dominator: Option<Cow<'a, str>>,
    invented: bool,
    original: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct Interval {
    begin: u32,
    end: u32,
    synthetic: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    depth: u32,
    text: String,
    block: Option<Cow<'a, str>>,
    mark: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    natural_loops: usize,
    synthetic_loops: usize,
    trampolines: usize,
    copies: usize,
    overhead: usize,
    depth: usize,
    repairs: usize,
}

impl<'a> Outcome<'a> {
    pub fn new(story: &'a Story) -> Self {
        let (structure, end) = (&story.structure, story.moment(story.last_step()));
        let intervals = story.chart.intervals.iter().map(|(label, interval)| Interval {
            begin: interval.begin,
            end: interval.end,
            synthetic: structure.loop_of(label).is_none(),
        });
        Self {
            name: &story.function.name,
            notes: notes(&story.function, structure),
            blocks: structure.prepared.graph.blocks().map(|id| block(story, id)).collect(),
            order: named(story.names(), story.chart.order.blocks()),
            intervals: intervals.collect(),
            program: rows(story, &end, false),
            lowered: rows(story, &end, true),
            counts: counts(structure),
        }
    }
}

fn named<'a>(names: Names<'a>, blocks: &[BlockId]) -> Vec<Cow<'a, str>> {
    blocks.iter().map(|&block| names.block(block)).collect()
}

fn block(story: &Story, id: BlockId) -> Block<'_> {
    let (names, prepared) = (story.names(), &story.structure.prepared);
    Block {
        name: names.block(id),
        successors: named(names, prepared.graph.targets(id)),
        dominator: story.dominators.parent(id).map(|parent| names.block(parent)),
        invented: prepared.is_invented(id),
        original: prepared.is_copy(id).then(|| names.block(prepared.uncopied(id))),
    }
}

fn rows<'a>(story: &'a Story, moment: &Moment, is_lowered: bool) -> Vec<Row<'a>> {
    let names = story.names();
    let row = |row: listing::Row| Row {
        depth: row.depth,
        text: names.line(row.line),
        block: if let listing::Line::Block(block) = row.line {
            Some(names.block(block))
        } else {
            None
        },
        mark: row.mark.map(Mark::name),
    };
    moment
        .rows(story, RowOptions { is_lowered, ..RowOptions::default() })
        .into_iter()
        .map(row)
        .collect()
}

pub fn notes(function: &Function, structure: &Structure) -> Vec<String> {
    function.notes.iter().cloned().chain(structure.prepared.splitting_note()).collect()
}

pub fn counts(structure: &Structure) -> Counts {
    let counts = structure.counts();
    Counts {
        natural_loops: counts.natural_loops,
        synthetic_loops: counts.synthetic_loops,
        trampolines: counts.trampolines,
        copies: counts.copies,
        overhead: counts.overhead(),
        depth: counts.depth,
        repairs: structure.prepared.repairs.count(),
    }
}

#[derive(Serialize)]
pub struct Step<'a> {
    stage: &'static str,
    sentence: String,
    quiet: bool,
    ready: Vec<Cow<'a, str>>,
    program: Vec<Row<'a>>,
}

impl<'a> Step<'a> {
    pub fn new(story: &'a Story, moment: &Moment) -> Self {
        Self {
            stage: moment.stage().name(),
            sentence: moment.sentence.to_string(),
            quiet: story.is_quiet(moment.step),
            ready: named(story.names(), moment.chart.ready.as_deref().unwrap_or_default()),
            program: rows(story, moment, false),
        }
    }
}

#[derive(Serialize)]
pub struct Verdict {
    kind: &'static str,
    sentence: String,
}

impl Verdict {
    pub fn new(story: &Story, verdict: &verify::Verdict) -> Self {
        let kind = match verdict {
            verify::Verdict::Equivalent => "equivalent",
            verify::Verdict::Differs(_) => "different",
            verify::Verdict::NotChecked => "unchecked",
        };
        Self { kind, sentence: story.describe(verdict).to_string() }
    }
}
