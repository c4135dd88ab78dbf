//! Loops and arms whose rows are folded away.

use super::{Line, Row};
use crate::ir::BlockId;
use crate::program::StatementId;
use foldhash::{HashMap, HashSet};

/// The loops and arms that are folded, by their opening statements.
pub type FoldedRows = HashSet<StatementId>;

/// The indices of the rows that are not folded away.
pub fn unfolded(rows: &[Row], folds: &FoldedRows) -> impl Iterator<Item = usize> {
    let next = |&index: &usize| {
        let closer = rows[index].closer.filter(|_| folds.contains(&rows[index].statement));
        // An `else` stays, since it opens the next arm.
        let after = |closer: usize| closer + usize::from(rows[closer].line != Line::Else);
        Some(closer.map_or(index + 1, |it| after(it as usize))).filter(|&next| next < rows.len())
    };
    std::iter::successors((!rows.is_empty()).then_some(0), next)
}

/// The folds of another program for the same graph that hide about the same blocks: they start
/// with the same one, and hide no more than twice as many or as few.
pub fn carry_folds(folds: &FoldedRows, from: &[Row], to: &[Row]) -> FoldedRows {
    let mut candidates = HashMap::<_, Vec<_>>::default();
    contents(to)
        .for_each(|(row, first, count)| candidates.entry(first).or_default().push((row, count)));
    let counterpart = |(own, first, count): (&Row, BlockId, usize)| {
        let alike =
            candidates.get(&first)?.iter().filter(|it| it.1.abs_diff(count) <= it.1.min(count));
        let is_loop = |row: &Row| matches!(row.line, Line::Loop(_));
        let nearest = alike.min_by_key(|it| (is_loop(it.0) != is_loop(own), it.1.abs_diff(count)));
        Some(nearest?.0.statement)
    };
    contents(from).filter(|it| folds.contains(&it.0.statement)).filter_map(counterpart).collect()
}

/// Each row that has blocks under it, with the first of them and their number.
fn contents(rows: &[Row]) -> impl Iterator<Item = (&Row, BlockId, usize)> {
    let block = |(index, row): (usize, &Row)| match row.line {
        Line::Block(block) => Some((index, block)),
        _ => None,
    };
    let blocks: Vec<_> = rows.iter().enumerate().filter_map(block).collect();
    rows.iter().enumerate().filter_map(move |(index, row)| {
        let [start, end] =
            [index, row.closer? as usize].map(|at| blocks.partition_point(|it| it.0 < at));
        Some((row, blocks[start..end].first()?.1, end - start))
    })
}
