//! The loops and `if`s that are open at the top of a long list, kept in sight above it.

use super::boxes::RowsInSight;
use super::folding::UnfoldedRows;
use structurizer::view::listing::Line;
use yew::prelude::*;

/// The most rows that are kept, which are the innermost.
const KEPT: usize = 4;
/// A shorter list is soon scrolled through, and keeps none.
const LEAST_ROWS: usize = 60;

/// How many rows at the top of the pane may be covered.
pub fn room(visible: &UnfoldedRows, rows_in_sight: usize) -> usize {
    if visible.len() < LEAST_ROWS { 0 } else { KEPT.min(rows_in_sight / 5) }
}

/// `top` is the position of the first row in sight. `words` draws the row at an index, and `go`
/// scrolls to one.
pub fn view(
    slice: &RowsInSight,
    top: usize,
    room: usize,
    words: impl Fn(usize) -> Html,
    go: &Callback<usize>,
) -> Html {
    let visible = slice.visible;
    // They are those around the first row that they leave uncovered.
    let around = |covered: usize| {
        let first = visible.index((top + covered).min(visible.len() - 1));
        let above = visible.around(first).filter(|&index| visible.position(index) < top + covered);
        above.take(room).collect::<Vec<_>>()
    };
    let mut counts = (1..=room).filter(|_| top > 0);
    let openers = counts.find_map(|count| Some(around(count)).filter(|it| it.len() <= count));
    let rows = openers.iter().flatten().rev().map(|&index| {
        let row = &visible.rows[index];
        html! {
            <div style={format!("padding-left:{}px", slice.left(row))} onclick={go.reform(move |_| index)}>
                { words(index) }
                if let Some(test) = first_arm(visible, index) { <span class="muted">{ "of" }</span>{ words(test) } }
            </div>
        }
    });
    let rows: Vec<_> = rows.collect();
    html! { if !rows.is_empty() { <div class="enclosing" aria-hidden="true">{ for rows }</div> } }
}

/// The row whose arm an `else` ends, since that has the test.
fn first_arm(visible: &UnfoldedRows, index: usize) -> Option<usize> {
    let before = index.checked_sub(1).filter(|_| visible.rows[index].line == Line::Else)?;
    let mut candidates = [before].into_iter().chain(visible.around(before));
    candidates.find(|&it| visible.rows[it].closer == Some(index as u32))
}
