//! One row of code.

use crate::components::LegendEntry;
use structurizer::story::Story;
use structurizer::view::listing::{Line, Mark, Row, Style, Token};
use yew::prelude::*;

pub fn kind_of(mark: Mark) -> LegendEntry {
    match mark {
        Mark::Launcher => LegendEntry::LAUNCHER,
        Mark::Trampoline => LegendEntry::TRAMPOLINE,
    }
}

/// A row's words, after its glyph if it has one.
pub fn words(story: &Story, row: &Row) -> Html {
    let tokens = story.names().tokens(row.line);
    let class = classes!(
        row.line.is_inside_block().then_some("instruction"),
        matches!(row.line, Line::Block(_)).then_some("block"),
        tokens.iter().any(|token| token.style == Style::Invented).then_some("invented"),
    );
    let view = |token: &Token| match class_of(token.style) {
        Some(class) => html! { <span {class}>{ &*token.text }</span> },
        None => Html::from(&*token.text),
    };
    with_glyph(story, row, class, tokens.iter().map(view).collect())
}

/// Any words for a row, lit as its mark has it and after its glyph.
pub fn with_glyph(story: &Story, row: &Row, class: Classes, words: Html) -> Html {
    let kind = match row.line {
        Line::Loop(id) | Line::Labelled(id) => Some(LegendEntry::of_loop(story, id)),
        _ => row.mark.map(kind_of),
    };
    html! {
        <span class={classes!("words", row.mark.map(Mark::name), class)}>
            if let Some(kind) = kind { { kind.glyph() }<span class="unseen">{ kind.name }{ ": " }</span> }
            { words }
        </span>
    }
}

fn class_of(style: Style) -> Option<&'static str> {
    match style {
        Style::Keyword => Some("keyword"),
        Style::Punctuation | Style::Comment => Some("muted"),
        Style::Natural => Some("natural label"),
        Style::Synthetic => Some("synthetic label"),
        Style::Block | Style::Invented | Style::Code => None,
    }
}
