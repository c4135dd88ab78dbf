//! Under the code: where the chosen name is assigned, and where it is read.

use super::readable::Readable;
use crate::widgets::{Icon, counted, icon_button};
use structurizer::ir::Function;
use structurizer::view::listing::Symbol;
use yew::prelude::*;

/// The most rows in each list.
const SHOWN: usize = 60;

/// The indices of the rows that assign a symbol, and of those that read it.
pub struct Mentions {
    symbol: Symbol,
    name: String,
    lists: [Vec<usize>; 2],
}

impl Mentions {
    pub fn new(readable: &Readable, symbol: Symbol) -> Self {
        let (mut name, mut lists) = (None, [Vec::new(), Vec::new()]);
        for index in 0..readable.rows.len() {
            for token in readable.tokens(index).iter().filter(|token| token.symbol == Some(symbol))
            {
                name.get_or_insert(readable.code.text(token));
                let list = &mut lists[usize::from(!token.is_assigned)];
                list.extend((list.last() != Some(&index)).then_some(index));
            }
        }
        Self { symbol, name: name.unwrap_or_default().into(), lists }
    }

    /// `go` takes the index of a row.
    pub fn view(
        &self,
        function: &Function,
        readable: &Readable,
        go: &Callback<usize>,
        close: Callback<MouseEvent>,
    ) -> Html {
        let instruction = match self.symbol {
            Symbol::Value(value) => function.values.definitions.get(value),
            Symbol::Slot(_) => None,
        };
        let instruction =
            instruction.map(|it| function.instructions[it.block][it.instruction as usize].text);
        let list = |(noun, rows): (&str, &Vec<usize>)| {
            let row = |&index: &usize| {
                let line = readable.line(index).source.map(|line| function.describe_line(line));
                html! {
                    <button onclick={go.reform(move |_| index)}>
                        <span class="words">{ readable.words(index, Some(self.symbol), None) }</span>
                        if let Some(line) = line { <span class="muted">{ line }</span> }
                    </button>
                }
            };
            html! {
                if !rows.is_empty() {
                    <h4>{ counted(rows.len(), noun) }</h4>
                    { for rows.iter().take(SHOWN).map(row) }
                    if rows.len() > SHOWN { <p class="muted">{ format!("… and {} more", rows.len() - SHOWN) }</p> }
                }
            }
        };
        html! {
            <div class="mentions" role="group" aria-label={format!("Definition and uses of {}", self.name)}>
                <header>
                    <h3>{ &*self.name }</h3>
                    <code>{ instruction.map(|text| function.text(text)) }</code>
                    { icon_button(Icon::CLOSE, "Close the definition and uses", Some(close)) }
                </header>
                <div tabindex="0">{ for ["definition", "use"].into_iter().zip(&self.lists).map(list) }</div>
            </div>
        }
    }
}
