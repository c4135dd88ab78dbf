//! A rewrite's before and after, as two short excerpts.

use super::{Line, Row, Rows};
use crate::program::{Label, Op, Program, StatementId};
use crate::story::Moment;
use std::ops::Range;

/// The most rows in a row that an excerpt shows between those that the rewrite touches.
const CONTEXT: usize = 2;

/// The rows of an excerpt start at depth 0 and have no `parent` or `closer`.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Vec<Row>,
    pub after: Vec<Row>,
    /// The statements that the rewrite adds, removes, moves or depends on.
    pub touched: Vec<StatementId>,
    /// The label concerned, with the number of jumps to it before and after.
    pub jumps: Option<(Label, usize, usize)>,
}

impl Change {
    /// That of a step, if it is a rewrite.
    pub fn at(moment: &Moment) -> Option<Self> {
        let (edit, program) = (moment.edit.as_ref()?, moment.program.as_ref()?);
        let sides = [&edit.before, program];
        let [before, after] = sides.map(|side| excerpt(side, &edit.touched, &edit.context));
        let jumps = edit.label.map(|label| {
            let [before, after] = sides.map(|side| side.jumps_to(label).count());
            (label, before, after)
        });
        Some(Self { before, after, touched: edit.touched.clone(), jumps })
    }
}

fn excerpt(program: &Program, touched: &[StatementId], span: &[StatementId]) -> Vec<Row> {
    let is_named =
        |statement: &StatementId| touched.contains(statement) || span.contains(statement);
    let ops = whole_statements(program, |at| is_named(&program.provenance(at).statement));
    let rows = Rows::new(None).part(program, ops);
    let is_touched = |row: &Row| touched.contains(&row.statement);
    let is_spanned = |row: &Row| is_named(&row.statement);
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

/// The shortest run of ops that holds all those wanted, and cuts no construct.
fn whole_statements(program: &Program, is_wanted: impl Fn(usize) -> bool) -> Range<usize> {
    let mut wanted = (0..program.ops.len()).filter(|&at| is_wanted(at));
    let Some(first) = wanted.next() else { return 0..0 };
    let last = wanted.next_back().unwrap_or(first);
    let nesting = |op: Op| i32::from(op.is_opener()) - i32::from(op == Op::End);
    let (mut start, mut end, mut depth) = (first, first, 0);
    while end <= last || depth > 0 {
        if depth == 0 && matches!(program.ops[end], Op::Else | Op::Case(_) | Op::End) {
            while depth < 1 {
                start -= 1;
                depth += nesting(program.ops[start]);
            }
        }
        depth += nesting(program.ops[end]);
        end += 1;
    }
    start..end
}
