//! The passes, the checker and the steps.

mod analyses;
mod checker;
mod lean;
mod program;
mod ramsey;
mod reference;
mod repairs;
mod sound;
mod splitting;
mod steps;
mod textbook;
mod vkd3d;

use structurizer::view::listing::{Row, RowOptions};
use structurizer::{Story, Strategy};

/// A graph's finished program, as the page lists it.
fn listed(graph: &str, strategy: Strategy) -> String {
    let story = Story::record(crate::graphs::parse(graph), strategy);
    let rows = story.moment(story.last_step()).rows(&story, RowOptions::default());
    let line = |row: &Row| {
        format!("{}{}\n", "  ".repeat(row.depth as usize), story.names().line(row.line))
    };
    rows.iter().map(line).collect()
}
