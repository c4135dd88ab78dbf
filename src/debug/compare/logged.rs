//! The log's side: its lines sorted to their stages, with single spaces and no indentation.

use super::{Ours, STAGES};
use crate::ir::{Log, LogEnd, Span};
use crate::strategy::vkd3d::{BUILD, INTERVALS, OPTIMISE, ORDER};
use crate::trace::{Stage, StageKind};

pub struct Logged {
    /// In the log's order. The second program's lines are those of `Optimise`.
    lines: Vec<(Stage, String, Span)>,
    graph_end: Span,
    /// Whether vkd3d may have had more to say.
    is_open: bool,
    /// The stages with a line that may be another thread's. The two programs count as one.
    torn: Vec<Stage>,
}

impl Logged {
    pub fn sort(log: &Log, ours: &Ours) -> Self {
        let mut results =
            log.lines().enumerate().skip_while(|(_, (line, _))| line.trim_ascii() != "}");
        let graph_end = results.next().map_or(Span::default(), |(_, (_, span))| span);
        let (mut lines, mut torn) = (Vec::new(), Vec::new());
        for (index, (line, span)) in results {
            let mut words: Vec<_> = line.split_ascii_whitespace().collect();
            let stage = match words[..] {
                ["Block", "order:", ..] => ORDER,
                ["Block", number, ..] if number.starts_with(char::is_numeric) => Stage::Dominators,
                ["Block", ..] => continue,
                ["Back", ..] => Stage::Loops,
                ["Natural" | "Synthetic", ..] => INTERVALS,
                _ => BUILD,
            };
            torn.extend(log.is_doubtful(index).then_some(stage));
            // Anything dominates a block that no path reaches, so what is said of one is no fault.
            if stage.kind() == StageKind::Analysis && ours.has_unreachable() {
                if words.iter().take(3).any(|word| ours.is_unreachable(word)) {
                    continue;
                }
                words.retain(|word| !ours.is_unreachable(word));
            }
            lines.push((stage, words.join(" "), span));
        }
        part_programs(&mut lines, ours.story.chart.order.blocks().len());
        Self { lines, graph_end, is_open: log.end != LogEnd::Continues, torn }
    }

    /// Whether a difference in a stage may come from another thread's line.
    pub fn is_torn(&self, stage: Stage) -> bool {
        self.torn.contains(if stage.kind() > StageKind::Writing { &BUILD } else { &stage })
    }

    pub fn lines(&self, stage: Stage) -> (Vec<String>, Vec<Span>) {
        let lines =
            self.lines.iter().filter(|line| rank(line.0) == rank(stage).min(rank(OPTIMISE)));
        lines.map(|(_, line, span)| (with_marks_of(stage, line).to_owned(), *span)).unzip()
    }

    /// With all its marks.
    pub fn last_program(&self) -> Vec<&str> {
        self.lines.iter().filter(|line| line.0 == OPTIMISE).map(|line| &*line.1).collect()
    }

    /// Whether the log stops before it is seen to be past a stage.
    pub fn may_stop_in(&self, stage: Stage) -> bool {
        self.is_open && self.lines.last().is_none_or(|last| rank(last.0) <= rank(stage))
    }

    /// The last line before a stage.
    pub fn before(&self, stage: Stage) -> Span {
        self.lines
            .iter()
            .rfind(|line| rank(line.0) < rank(stage))
            .map_or(self.graph_end, |line| line.2)
    }
}

fn rank(stage: Stage) -> Option<usize> {
    STAGES.iter().position(|&own| own == stage)
}

/// A line of a program, less the marks that are not the business of `stage`.
pub fn with_marks_of(stage: Stage, line: &str) -> &str {
    let mark = match (stage, line.starts_with('}')) {
        (OPTIMISE | Stage::Launchers, true) => line.find(','),
        (OPTIMISE | Stage::Trampolines, false) => line.find(" #"),
        _ => None,
    };
    &line[..mark.unwrap_or(line.len())]
}

/// No heading stands between the two programs. The second starts once all blocks have been seen,
/// or else with the loops around the first block's second appearance.
fn part_programs(lines: &mut [(Stage, String, Span)], blocks: usize) {
    let (mut seen, mut first, mut openers) = (0, None, 0);
    let second = lines.iter().enumerate().find_map(|(index, (_, line, _))| {
        let (is_block, is_opener) = (line.starts_with("block "), line.ends_with("loop {"));
        if (is_block || is_opener) && (seen == blocks || first == Some(line)) {
            return Some(index - openers);
        }
        first = first.or(is_block.then_some(line));
        seen += usize::from(is_block);
        openers = if is_opener { openers + 1 } else { 0 };
        None
    });
    for line in lines.iter_mut().skip(second.unwrap_or(usize::MAX)) {
        line.0 = OPTIMISE;
    }
}
