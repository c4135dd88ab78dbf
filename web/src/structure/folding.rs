//! The rows of a program, less those that are folded away.

use super::readable::Readable;
use std::rc::Rc;
use structurizer::trace::Subject;
use structurizer::view::listing::{Line, Row, unfolded};

pub use structurizer::view::listing::FoldedRows as Folds;

/// An *index* counts all rows. A *position* counts only those shown.
pub struct UnfoldedRows {
    pub rows: Rc<Vec<Row>>,
    /// The index at each position.
    shown: Vec<u32>,
    /// The words of the rows, if they are readable code.
    pub readable: Option<Rc<Readable>>,
}

impl UnfoldedRows {
    /// Copies look much like control flow, so they are shown only among instructions.
    pub fn new(rows: Rc<Vec<Row>>, folds: &Folds, has_copies: bool) -> Self {
        let is_wanted = |&index: &usize| {
            has_copies || !matches!(rows[index].line, Line::Copies(_) | Line::Save(_))
        };
        let shown = unfolded(&rows, folds).filter(is_wanted).map(|index| index as u32).collect();
        Self { rows, shown, readable: None }
    }

    #[must_use]
    pub fn with_words(self, readable: Option<Rc<Readable>>) -> Self {
        Self { readable, ..self }
    }

    /// All that a row stands for. A line of readable code may take the place of several rows.
    pub fn subjects(&self, index: usize) -> impl Iterator<Item = Subject> {
        let others = self.readable.iter().flat_map(move |readable| readable.subjects(index));
        [self.rows[index].subject].into_iter().chain(others.copied())
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn index(&self, position: usize) -> usize {
        self.shown[position] as usize
    }

    pub fn at(&self, position: usize) -> &Row {
        &self.rows[self.index(position)]
    }

    /// The position of a row, or of the fold that hides it.
    pub fn position(&self, index: usize) -> usize {
        self.shown.partition_point(|&shown| shown as usize <= index) - 1
    }

    /// How many rows lie folded under the one at a position.
    pub fn folded_under(&self, position: usize) -> usize {
        let (index, next) = (self.index(position), self.shown.get(position + 1));
        let closer = self.rows[index].closer.filter(|_| next != Some(&(index as u32 + 1)));
        closer.map_or(0, |closer| closer as usize - index - 1)
    }

    /// The index of the first row that stands for a subject.
    pub fn find(&self, subject: Subject) -> Option<usize> {
        (0..self.rows.len()).find(|&index| self.subjects(index).any(|own| own == subject))
    }

    /// The indices of the rows that open what a row lies in, innermost first.
    pub fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |&index: &usize| self.rows[index].parent.map(|parent| parent as usize);
        std::iter::successors(parent(&index), parent)
    }
}
