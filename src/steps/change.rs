//! A rewrite's before and after, as two short excerpts.

use super::Subject;
use crate::analysis::IntervalId;
use crate::structure::{Item, ItemId, Rewrite, Tree};
use crate::view::listing::{Line, Row, Rows};

/// The most rows in a row that an excerpt shows between those that the rewrite touches.
const CONTEXT: usize = 2;

/// The rows of an excerpt start at depth 0 and have no `parent` or `closer`.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Vec<Row>,
    pub after: Vec<Row>,
    /// The items that the rewrite adds, removes, moves or depends on.
    pub touched: Vec<ItemId>,
    /// The loop concerned, with the number of jumps to it before and after.
    pub jumps: Option<(IntervalId, u32, u32)>,
}

impl Change {
    pub(super) fn new(rewrite: Rewrite, before: &Tree, after: &Tree) -> Self {
        let brackets = |end_if| {
            let (opener, divider) = after.if_brackets(end_if);
            vec![opener, divider, end_if]
        };
        let target_of = |id| match before[id] {
            Item::Jump(jump) => Some(jump.target),
            Item::EndLoop { id, .. } => Some(id),
            _ => None,
        };
        let loop_brackets = |end_loop| match before[end_loop] {
            Item::EndLoop { opener, .. } => vec![opener, before.previous(end_loop), end_loop],
            _ => unreachable!("not an EndLoop"),
        };
        // The item that names the loop, those touched, and the ends of what the excerpt spans.
        let (key, mut touched, span) = match rewrite {
            Rewrite::DropContinue { jump } => (jump, loop_brackets(before.next(jump)), Vec::new()),
            Rewrite::MakeSelection { jump, closer } => {
                (jump, brackets(after.previous(closer)), vec![before.previous(closer)])
            }
            Rewrite::Hoist { end_if } => {
                let (moved, twin) = before.hoistable(end_if).expect("it was hoisted");
                (moved, brackets(end_if).into_iter().chain(twin).collect(), Vec::new())
            }
            Rewrite::RemoveLoop { end_loop } => {
                let body = vec![
                    before.next(loop_brackets(end_loop)[0]),
                    before.previous(before.previous(end_loop)),
                ];
                (end_loop, loop_brackets(end_loop), body)
            }
            Rewrite::Absorb { end_if, arm, closer } => {
                let other_closer = before.arm_closer(end_if, arm.other());
                (before.previous(other_closer), brackets(end_if), vec![before.previous(closer)])
            }
        };
        touched.push(key);
        let jumps = target_of(key).map(|id| (id, before.jumps_to(id), after.jumps_to(id)));
        let [before, after] = [before, after].map(|tree| excerpt(tree, &touched, &span));
        Self { before, after, touched, jumps }
    }

    /// The touched items that are still there afterwards.
    pub(super) fn subjects(&self) -> Vec<Subject> {
        self.after
            .iter()
            .filter(|row| self.touched.contains(&row.item))
            .map(|row| row.subject)
            .collect()
    }
}

fn excerpt(tree: &Tree, touched: &[ItemId], span: &[ItemId]) -> Vec<Row> {
    let rows = Rows::new(None).of_tree(tree, |_| true);
    let is_touched = |row: &Row| touched.contains(&row.item);
    let is_spanned = |row: &Row| is_touched(row) || span.contains(&row.item);
    let (Some(first), Some(last)) =
        (rows.iter().position(is_spanned), rows.iter().rposition(is_spanned))
    else {
        return Vec::new();
    };
    let rows = &rows[first..=last];
    let least_depth = |rows: &[Row]| rows.iter().map(|row| row.depth).min().unwrap_or(0);
    let base = least_depth(rows);
    let mut shown = Vec::new();
    for run in rows.chunk_by(|a, b| !is_touched(a) && !is_touched(b)) {
        if run.len() <= CONTEXT {
            shown.extend_from_slice(run);
        } else {
            shown.extend(run.first().filter(|row| row.closer.is_none()));
            shown.push(Row { line: Line::Gap, depth: least_depth(run), mark: None, ..run[1] });
        }
    }
    shown
        .into_iter()
        .map(|row| Row { depth: row.depth - base, parent: None, closer: None, ..row })
        .collect()
}
