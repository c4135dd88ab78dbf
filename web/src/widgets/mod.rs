//! Parts that know nothing of graphs, for every pane and mode to use.

mod icon;
mod menu;
mod modal;
mod progress;
mod query;
mod segments;
mod tabs;
mod window;

pub use icon::{Icon, icon_button};
pub use menu::{Menu, menu_item};
pub use modal::Modal;
pub use progress::progress;
pub use query::query_field;
pub use segments::segments;
pub use tabs::{Tab, TabBar};
pub use window::{ListWindow, use_list_window};

use structurizer::view::listing::Syntax;
use yew::{Html, html};

/// A number with its digits in groups of three.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A number with its noun, as in "1 block" and "2 blocks".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Names as code with commas between them, cut short if there are many.
pub fn code_list(names: &[String]) -> Html {
    const SHOWN: usize = 12;
    let named = names.iter().take(SHOWN).enumerate();
    html! {
        <>
            { for named.map(|(index, name)| html! { <>if index > 0 { { ", " } }<code>{ name }</code></> }) }
            if names.len() > SHOWN { { format!(" and {} more", grouped(names.len() - SHOWN)) } }
        </>
    }
}

/// The class that colours a token. Names and punctuation stay plain.
pub fn syntax_class(syntax: Syntax) -> Option<&'static str> {
    match syntax {
        Syntax::Keyword => Some("syntax-keyword"),
        Syntax::Function => Some("syntax-function"),
        Syntax::Literal => Some("syntax-literal"),
        Syntax::Label => Some("syntax-label"),
        Syntax::Comment => Some("syntax-comment"),
        Syntax::Name | Syntax::Member | Syntax::Punctuation => None,
    }
}
