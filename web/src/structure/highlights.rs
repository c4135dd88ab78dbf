//! Which rows stand out.

use foldhash::HashSet;
use structurizer::story::{Explanation, Moment};
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use structurizer::view::listing::Row;

#[derive(Default)]
pub struct RowHighlights {
    focus: HashSet<Subject>,
    related: HashSet<Subject>,
    /// The index of the overlay's statement.
    pub row: Option<usize>,
    /// The overlay's badges on statements, in order of their rows' indices.
    badges: Vec<(usize, String)>,
}

impl RowHighlights {
    pub fn new(
        rows: &[Row],
        moment: &Moment,
        explanation: Option<&Explanation>,
        overlay: Option<&Overlay>,
        is_readable: bool,
    ) -> Self {
        let mut highlights = Self::default();
        let Some(overlay) = overlay else {
            highlights.focus.extend(moment.focus.first().into_iter().chain(&moment.witnesses));
            highlights.related.extend(explanation.iter().flat_map(|it| &it.related));
            return highlights;
        };
        // The overlay counts the plain program's statements, which are not readable code's.
        let has_statement = overlay.statement.is_some() && !is_readable;
        highlights.focus.extend(overlay.focus.iter().filter(|_| !has_statement));
        highlights.related.extend(&overlay.witnesses);
        if is_readable {
            return highlights;
        }
        let statements = (0..rows.len()).filter(|&index| !rows[index].line.is_inside_block());
        for (statement, index) in statements.enumerate() {
            if overlay.statement == Some(statement) {
                highlights.row = Some(index);
            }
            let badge = overlay.statement_badges.get(&statement);
            highlights.badges.extend(badge.map(|badge| (index, badge.clone())));
        }
        highlights
    }

    pub fn is_focus(&self, row: &Row) -> bool {
        self.focus.contains(&row.subject)
    }

    pub fn is_related(&self, row: &Row) -> bool {
        self.related.contains(&row.subject)
    }

    pub fn stands_out(&self, index: usize, row: &Row) -> bool {
        self.is_focus(row) || self.is_related(row) || self.row == Some(index)
    }

    pub fn badge(&self, index: usize) -> Option<&String> {
        let found = self.badges.binary_search_by_key(&index, |&(index, _)| index).ok()?;
        Some(&self.badges[found].1)
    }
}
