//! Which rows stand out.

use crate::mode::Overlay;
use foldhash::HashSet;
use structurizer::steps::{Explanation, Moment, Subject};
use structurizer::view::listing::Row;

#[derive(Default)]
pub struct Lighting {
    focus: HashSet<Subject>,
    related: HashSet<Subject>,
    /// The index of the overlay's statement.
    pub row: Option<usize>,
    /// The overlay's badges on statements, in order of their rows' indices.
    badges: Vec<(usize, String)>,
}

impl Lighting {
    pub fn new(
        rows: &[Row],
        moment: &Moment,
        explanation: Option<&Explanation>,
        overlay: Option<&Overlay>,
    ) -> Self {
        let mut lighting = Self::default();
        let Some(overlay) = overlay else {
            lighting.focus.extend(moment.focus.first().into_iter().chain(&moment.witnesses));
            lighting.related.extend(explanation.iter().flat_map(|it| &it.related));
            return lighting;
        };
        lighting.focus.extend(overlay.focus.iter().filter(|_| overlay.statement.is_none()));
        lighting.related.extend(&overlay.witnesses);
        let statements = (0..rows.len()).filter(|&index| !rows[index].line.is_inside_block());
        for (statement, index) in statements.enumerate() {
            if overlay.statement == Some(statement) {
                lighting.row = Some(index);
            }
            let badge = overlay.statement_badges.get(&statement);
            lighting.badges.extend(badge.map(|badge| (index, badge.clone())));
        }
        lighting
    }

    pub fn is_focus(&self, row: &Row) -> bool {
        self.focus.contains(&row.subject)
    }

    pub fn is_related(&self, row: &Row) -> bool {
        self.related.contains(&row.subject)
    }

    pub fn badge(&self, index: usize) -> Option<&String> {
        let found = self.badges.binary_search_by_key(&index, |&(index, _)| index).ok()?;
        Some(&self.badges[found].1)
    }
}
