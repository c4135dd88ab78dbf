//! A rewrite's before and after.

use super::row::words;
use crate::components::LegendEntry;
use structurizer::ir::Id;
use structurizer::program::Label;
use structurizer::story::Story;
use structurizer::view::listing::{Change, Row};
use yew::prelude::*;

pub fn view(story: &Story, change: &Change) -> Html {
    let noun = |label| {
        if LegendEntry::of_loop(story, label) == LegendEntry::LABELLED { "block" } else { "loop" }
    };
    let side = |title: &str, rows: &[Row], jumps: Option<(Label, usize)>| {
        let rows = rows.iter().map(|row| {
            let is_touched = change.touched.contains(&row.statement);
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
                        <span>{ crate::widgets::counted(jumps, "jump") }{ format!(" to {} {}", noun(id), id.index()) }</span>
                    }
                </h3>
                <div class="excerpt" tabindex="0"><div>{ for rows }</div></div>
            </div>
        }
    };
    html! {
        <div class="change">
            { side("Before", &change.before, change.jumps.map(|(id, before, _)| (id, before))) }
            { side("After", &change.after, change.jumps.map(|(id, _, after)| (id, after))) }
        </div>
    }
}
