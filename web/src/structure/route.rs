//! A jump's route, as arrows from stop to stop down the left of the code.

use super::ROW;
use super::boxes::RowsInSight;
use super::folding::UnfoldedRows;
use foldhash::HashMap;
use structurizer::trace::Subject;
use yew::prelude::*;

/// The positions of the stops that have a row yet.
pub fn locate(visible: &UnfoldedRows, route: &[Subject]) -> Vec<usize> {
    let mut indices: HashMap<_, _> = route.iter().map(|&stop| (stop, None)).collect();
    for index in (0..visible.rows.len()).filter(|_| !route.is_empty()) {
        for subject in visible.subjects(index) {
            indices.entry(subject).and_modify(|found| _ = found.get_or_insert(index));
        }
    }
    let mut stops: Vec<_> = route
        .iter()
        .filter_map(|stop| indices[stop])
        .map(|index| visible.position(index))
        .collect();
    stops.dedup();
    stops
}

pub fn view(slice: &RowsInSight, stops: &[usize]) -> Html {
    let point = |position| {
        (slice.left(slice.visible.at(position)) as i32, slice.top(position) + ROW as i32 / 2)
    };
    let legs = stops
        .windows(2)
        .map(|leg| (point(leg[0]), point(leg[1])))
        .filter(|(from, to)| from.1 != to.1);
    let arrows = legs.map(|((x1, y1), (x2, y2))| {
        // A leg leaves below the one that arrives, and going up it keeps outside those going down.
        let (lane, turn) = if y2 > y1 { (13, 4) } else { (6, -4) };
        let (y1, y2) = (y1 + 3, y2 - 3);
        let line =
            format!("M{x1} {y1}H{}q-4 0 -4 {turn}V{}q0 {turn} 4 {turn}H{x2}", lane + 4, y2 - turn);
        html! { <path d={format!("{line}m-4 -3.5l4 3.5l-4 3.5")} /> }
    });
    html! { if stops.len() > 1 { <svg class="route" aria-hidden="true">{ for arrows }</svg> } }
}
