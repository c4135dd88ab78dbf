//! What a step of a course analysis shows, and the parts that all of them word alike.

use crate::ir::{BlockId, Edge};
use crate::strategy::Names;
use crate::trace::sentence::{Listed, say};
use crate::trace::{Sentence, Subject};
use crate::view::draw::Overlay;

/// The most rows of a table. A longer one keeps those around its current row.
const ROWS: usize = 100;
/// The most names in a cell or a list. A textbook's graph has no more blocks.
const NAMED: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub sentence: Sentence,
    pub overlay: Overlay,
    pub tables: Vec<Table>,
    /// What the badges of the overlay say.
    pub legend: &'static str,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// The index of the first of `rows`, among `total`.
    pub first: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// What the first cell names.
    pub subject: Option<Subject>,
    /// How far it is indented, in a table that shows a tree.
    pub depth: usize,
    pub is_current: bool,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// It may have several lines.
    pub text: String,
    /// This step wrote it.
    pub is_new: bool,
}

impl Frame {
    pub(super) fn new(legend: &'static str) -> Self {
        Self { legend, ..Self::default() }
    }

    pub(super) fn focus(&mut self, subject: Option<Subject>) {
        self.overlay.focus.extend(subject);
    }

    pub(super) fn witness_blocks(&mut self, blocks: &[BlockId]) {
        self.overlay.witnesses.extend(blocks.iter().copied().map(Subject::Block));
    }

    pub(super) fn witness_edges(&mut self, edges: &[Edge]) {
        self.overlay.witnesses.extend(edges.iter().copied().map(Subject::Edge));
    }

    pub(super) fn badge(&mut self, subject: Subject, text: String) {
        self.overlay.badges.insert(subject, text);
    }

    /// Adds a table of `total` rows, and asks `row` only for those that it keeps.
    pub(super) fn table(
        &mut self,
        columns: &[&str],
        total: usize,
        current: Option<usize>,
        row: &mut dyn FnMut(usize) -> Row,
    ) {
        let first = current.unwrap_or(0).saturating_sub(ROWS / 2).min(total.saturating_sub(ROWS));
        let row = |index| Row { is_current: Some(index) == current, ..row(index) };
        let rows = (first..total.min(first + ROWS)).map(row).collect();
        let columns = columns.iter().map(|&column| column.into()).collect();
        self.tables.push(Table { columns, rows, first, total });
    }
}

impl Row {
    pub(super) fn of_block(names: Names, block: BlockId) -> Self {
        Self { subject: Some(Subject::Block(block)), ..Self::default() }
            .with(&names.block(block), false)
    }

    pub(super) fn with(mut self, text: &str, is_new: bool) -> Self {
        self.cells.push(Cell { text: text.into(), is_new: is_new && !text.is_empty() });
        self
    }
}

/// Names for a cell, with a dash for none.
pub(super) fn listed(names: Names, blocks: &[BlockId]) -> String {
    let mut parts: Vec<_> = blocks.iter().take(NAMED).map(|&block| names.block(block)).collect();
    parts.extend((blocks.len() > NAMED).then(|| format!("{} more", blocks.len() - NAMED).into()));
    if parts.is_empty() { "–".into() } else { parts.join(", ") }
}

/// A list that is a step's result, and so is given whole for any graph of a textbook.
pub(super) fn in_full(blocks: &[BlockId]) -> Listed<'_, BlockId> {
    Listed(blocks, NAMED)
}

/// Says which blocks an analysis passes over, if any.
pub(super) fn left_out(names: Names) -> Option<Sentence> {
    let blocks = names.function.graph.blocks();
    let dead: Vec<_> = blocks.filter(|&block| !names.structure.loops.reaches(block)).collect();
    let verb = if dead.len() == 1 { "it is" } else { "they are" };
    (!dead.is_empty()).then(|| {
        say!(names, " No path from the entry reaches ", &dead[..], ", so ", verb, " left out.")
    })
}
