//! A rewrite's before and after.

use super::row::words;
use structurizer::ir::Id;
use structurizer::steps::{Change, Story};
use structurizer::view::listing::Row;
use yew::prelude::*;

pub fn view(story: &Story, change: &Change) -> Html {
    let side = |title: &str, rows: &[Row], jumps: Option<(usize, u32)>| {
        let rows = rows.iter().map(|row| {
            let is_touched = change.touched.contains(&row.item);
            html! {
                <div class={classes!("row", is_touched.then_some("focus"))} style={format!("padding-left:{}px", row.depth * 10)}>
                    { words(story, row) }
                </div>
            }
        });
        html! {
            <div class="side">
                <h3>
                    { title }
                    if let Some((id, jumps)) = jumps {
                        <span>{ crate::widgets::counted(jumps as usize, "jump") }{ format!(" to loop {id}") }</span>
                    }
                </h3>
                <div class="excerpt" tabindex="0"><div>{ for rows }</div></div>
            </div>
        }
    };
    html! {
        <div class="change">
            { side("Before", &change.before, change.jumps.map(|(id, before, _)| (id.index(), before))) }
            { side("After", &change.after, change.jumps.map(|(id, _, after)| (id.index(), after))) }
        </div>
    }
}
