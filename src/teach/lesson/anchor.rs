//! Finds what a page names in a run.

use super::{Field, Page};
use crate::ir::{BlockId, Diagnostic, Edge};
use crate::story::Story;
use crate::strategy::Strategy;
use crate::teach::course::Topic;
use crate::teach::exercise::{Kind, Question};
use crate::trace::{Stage, Subject};
use std::ops::RangeInclusive;

/// A run of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Track {
    Stage(Stage),
    Course(Topic),
}

/// Which step of a track.
#[derive(Clone, Debug, Default)]
enum Which {
    #[default]
    Start,
    /// The first that is about this thing.
    About(Field),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Anchor {
    track: Track,
    which: Which,
    written: Field,
}

/// A page, as it applies to one run.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The course analysis that `steps` counts in, or else the main run.
    pub topic: Option<Topic>,
    pub steps: RangeInclusive<usize>,
    pub point: Vec<Subject>,
    /// The lines of the source to light, counted from 0.
    pub lines: Vec<usize>,
    pub select: Option<Subject>,
    pub ask: Option<Question>,
    /// The first thing that the run does not have. The rest makes do without it.
    pub fault: Option<Diagnostic>,
}

impl Default for Anchor {
    fn default() -> Self {
        Self { track: Track::Stage(Stage::Read), which: Which::Start, written: Field::default() }
    }
}

impl Anchor {
    pub(super) fn parse(written: &Field, strategy: Strategy) -> Result<Self, Diagnostic> {
        let (word, which) = match (written.text.strip_prefix("end of "), written.split()) {
            (Some(rest), _) => (written.part(rest.trim()), Which::End),
            (None, (word, rest)) => (word, rest.map_or(Which::Start, Which::About)),
        };
        let all: Vec<_> = strategy.stages().collect();
        let stages: Vec<_> = all.iter().map(|stage| stage.name().to_ascii_lowercase()).collect();
        let stage =
            stages.iter().position(|name| *name == word.text).map(|it| Track::Stage(all[it]));
        let known =
            || Vec::from_iter(stages.iter().map(String::as_str).chain(Topic::ALL.map(Topic::key)));
        let track = stage.or(Topic::named(&word.text).map(Track::Course));
        let track = track.ok_or_else(|| word.unknown("stage or analysis", &known()))?;
        Ok(Self { track, which, written: written.clone() })
    }

    fn topic(&self) -> Option<Topic> {
        if let Track::Course(topic) = self.track { Some(topic) } else { None }
    }

    /// With a fault, it also gives the step that comes nearest.
    fn step(&self, story: &Story) -> Result<usize, (usize, Diagnostic)> {
        let course = self.topic().map(|topic| topic.record(story.names())).transpose();
        let course = course.map_err(|fault| (0, fault.at(self.written.span)))?;
        let mut steps = match (self.track, &course) {
            (Track::Stage(stage), _) => story.steps_of(stage),
            (_, course) => 0..course.as_ref().map_or(0, |course| course.steps()),
        };
        let start = steps.start.min(if course.is_some() { 0 } else { story.last_step() });
        let found = match &self.which {
            Which::Start => steps.next(),
            Which::End => steps.next_back(),
            Which::About(name) => {
                let wanted = Some(subject(story, name).map_err(|fault| (start, fault))?);
                let main = |step| match &course {
                    Some(course) => course.subject(step),
                    None => story.subjects(step).first().copied(),
                };
                let touches = |&step: &usize| {
                    course.is_none() && wanted.is_some_and(|it| story.touches(step, it))
                };
                steps.clone().find(|&step| main(step) == wanted).or_else(|| steps.find(touches))
            }
        };
        let message = || format!("this graph has no step `{}`", self.written.text);
        found.ok_or_else(|| {
            (start, self.written.fault(message(), "step through the graph to see which it has"))
        })
    }
}

impl Page {
    /// `text` is the one that `story` was read from.
    pub fn setting(&self, story: &Story, text: &str) -> Setting {
        let mut faults = Vec::new();
        let mut step = |anchor: &Anchor| {
            anchor.step(story).unwrap_or_else(|(nearest, fault)| {
                faults.push(fault);
                nearest
            })
        };
        let first = step(&self.at);
        let mut last = self.until.as_ref().map_or(first, step);
        if let Some(until) =
            self.until.as_ref().filter(|it| it.topic() != self.at.topic() || last < first)
        {
            let help = "name a later step of the same run or analysis";
            faults.push(until.written.fault("the page cannot walk from `at` to here".into(), help));
            last = first;
        }
        let (mut things, mut lines) = (Vec::new(), Vec::new());
        for name in &self.point {
            match name.text.strip_prefix("line ").filter(|_| block(story, &name.text).is_none()) {
                Some(number) => match number.trim().parse::<usize>() {
                    Ok(line @ 1..) if line <= text.lines().count() => lines.push(line - 1),
                    _ => faults.push(lacking(name)),
                },
                None => things.push(name),
            }
        }
        let mut find = |name: &Field| subject(story, name).map_err(|fault| faults.push(fault)).ok();
        let point: Vec<_> = things.into_iter().filter_map(&mut find).collect();
        if lines.is_empty() {
            lines.extend(point.iter().filter_map(|&it| lines_of(story, text, it)).flatten());
        }
        lines.sort_unstable();
        lines.dedup();
        let select = self.select.as_ref().and_then(find);
        let ask = self
            .ask
            .as_ref()
            .and_then(|it| question(story, it).map_err(|fault| faults.push(fault)).ok());
        let fault = faults.into_iter().next();
        Setting { topic: self.at.topic(), steps: first..=last, point, lines, select, ask, fault }
    }
}

/// Where a block stands in the text.
fn lines_of(story: &Story, text: &str, subject: Subject) -> Option<RangeInclusive<usize>> {
    let Subject::Block(block) = subject else { return None };
    let span = story.function.blocks.get(block)?.span;
    text.get(span.range())?;
    let first = span.line_and_column(text).0 - 1;
    Some(first..=first + span.line_ends(text))
}

fn question(story: &Story, written: &Field) -> Result<Question, Diagnostic> {
    let (word, about) = written.split();
    let kind = Kind::named(&word.text)
        .ok_or_else(|| word.unknown("question", &Kind::ALL.map(Kind::key)))?;
    let question = match (kind, about.map(|name| subject(story, &name)).transpose()?) {
        (Kind::Dominator, Some(Subject::Block(block))) => Some(Question::Dominator(block)),
        (Kind::NextBlock, Some(Subject::Block(block))) => Some(Question::NextBlock(block)),
        (Kind::LoopBlocks, Some(Subject::Edge(edge))) => Some(Question::LoopBlocks(edge)),
        (Kind::BackEdges, None) => Some(Question::BackEdges),
        (Kind::MergeNodes, None) => Some(Question::MergeNodes),
        (Kind::Arcs, Some(Subject::Block(header))) => Some(Question::Arcs(header)),
        (Kind::Trampolines, None) => Some(Question::Trampolines),
        (Kind::Launchers, None) => Some(Question::Launchers),
        _ => None,
    };
    question.filter(|&question| kind.asks(story, question)).ok_or_else(|| {
        let help = "`dominator` and `next` take a block other than the entry, `loop` a back edge, `arcs` a header, and the rest nothing";
        written.fault(format!("this graph has no question `{}`", written.text), help)
    })
}

/// Reads `a`, `a -> b`, `jump a -> b`, `loop a` or `trampoline a`.
pub(super) fn subject(story: &Story, name: &Field) -> Result<Subject, Diagnostic> {
    let structure = &story.structure;
    let loop_of =
        |header: &str| structure.label_of(structure.loops.headed_by(block(story, header)?)?);
    let found = block_or_edge(story, &name.text).or_else(|| match name.text.split_once(' ') {
        Some(("loop", header)) => loop_of(header).map(Subject::Label),
        Some(("trampoline", header)) => loop_of(header).map(Subject::Trampoline),
        Some(("jump", edge)) => {
            let (edge, program) = (block_or_edge(story, edge)?, &structure.labelled);
            let is_its = |&at: &usize| {
                program.ops[at].jump().is_some()
                    && program.provenance(at).edge().map(Subject::Edge) == Some(edge)
            };
            (0..program.ops.len()).find(is_its).map(|at| Subject::of_op(program, at))
        }
        _ => None,
    });
    found.filter(|&subject| story.has(subject)).ok_or_else(|| lacking(name))
}

fn lacking(name: &Field) -> Diagnostic {
    let help = "write a block's name, `a -> b`, `jump a -> b`, `loop HEADER` or `trampoline HEADER`, or point at `line NUMBER`";
    name.fault(format!("this graph has no `{}`", name.text), help)
}

pub(super) fn block_or_edge(story: &Story, name: &str) -> Option<Subject> {
    let found = match name.split_once("->").or(name.split_once('→')) {
        Some((from, to)) => {
            Subject::Edge(Edge { from: block(story, from)?, to: block(story, to)? })
        }
        None => Subject::Block(block(story, name)?),
    };
    story.has(found).then_some(found)
}

pub(super) fn block(story: &Story, name: &str) -> Option<BlockId> {
    story.structure.prepared.graph.blocks().find(|&block| story.names().block(block) == name.trim())
}
