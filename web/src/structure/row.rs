//! One row of code.

use crate::shell::Kind;
use structurizer::listing::{Line, Mark, Row, Style};
use structurizer::steps::Story;
use yew::prelude::*;

pub fn kind_of(mark: Mark) -> Kind {
    match mark {
        Mark::Launcher => Kind::LAUNCHER,
        Mark::Trampoline => Kind::TRAMPOLINE,
    }
}

/// A row's words, after its glyph if it has one.
pub fn words(story: &Story, row: &Row) -> Html {
    let kind = match row.line {
        Line::Loop(id) => Some(Kind::of_loop(story, id)),
        _ => row.mark.map(kind_of),
    };
    let tokens = story.names().tokens(row.line).into_iter().map(|token| {
        html! { <span class={class_of(token.style)}>{ &*token.text }</span> }
    });
    let is_instruction = row.line.is_inside_block();
    html! {
        <span class={classes!("words", row.mark.map(Mark::name), is_instruction.then_some("instruction"))}>
            if let Some(kind) = kind { { kind.glyph() }<span class="unseen">{ kind.name }{ ": " }</span> }
            { for tokens }
        </span>
    }
}

fn class_of(style: Style) -> Option<&'static str> {
    match style {
        Style::Keyword => Some("keyword"),
        Style::Punctuation | Style::Comment => Some("muted"),
        Style::Block => Some("block"),
        Style::Invented => Some("block invented"),
        Style::Natural => Some("natural label"),
        Style::Synthetic => Some("synthetic label"),
        Style::Code => None,
    }
}
