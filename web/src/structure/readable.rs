//! Readable code, laid out for the pane's width.

use super::spread::use_room;
use crate::state::ByAddress;
use crate::widgets::syntax_class;
use std::rc::Rc;
use structurizer::ir::{Id, SourceLine};
use structurizer::story::Story;
use structurizer::trace::Subject;
use structurizer::view::listing::{Code, CodeLine, CodeRows, CodeToken, Line, Piece, Row, Symbol};
use yew::prelude::*;

/// The width of a character, and what a row needs beside its words, in pixels.
const CHARACTER: f64 = 7.25;
const MARGINS: f64 = 150.0;
/// Lines are broken again only when the pane gains or loses so many columns.
const COLUMN_STEP: usize = 4;
/// The most blocks that a row names.
const BLOCKS_NAMED: usize = 12;

/// The code that a view shows in place of instructions.
#[derive(Clone, PartialEq)]
pub struct CodeSource {
    pub code: ByAddress<Code>,
    /// The line of the original source that was picked.
    pub line: Option<SourceLine>,
    /// Takes the clicks on rows that come from such a line.
    pub onpick: Callback<(Subject, SourceLine)>,
}

/// Lays the code out for the width of an element.
#[hook]
pub fn use_readable(source: Option<CodeSource>, node: &NodeRef) -> Option<Rc<Readable>> {
    let width = use_room(node, true).map_or(f64::MAX, |room| room.width);
    let columns = ((width - MARGINS) / CHARACTER) as usize / COLUMN_STEP * COLUMN_STEP;
    let readable = use_memo(source.map(|source| (source.code, columns)), |wanted| {
        let (ByAddress(code), columns) = wanted.clone()?;
        let CodeRows { rows, pieces } = code.rows(columns);
        Some(Rc::new(Readable { code, rows: rows.into(), pieces }))
    });
    Option::clone(&readable)
}

pub struct Readable {
    pub code: Rc<Code>,
    pub rows: Rc<Vec<Row>>,
    pieces: Vec<Piece>,
}

impl Readable {
    pub fn line(&self, index: usize) -> &CodeLine {
        &self.code.lines[self.pieces[index].line]
    }

    pub fn tokens(&self, index: usize) -> &[CodeToken] {
        self.code.tokens(&self.pieces[index])
    }

    pub fn is_continued(&self, index: usize) -> bool {
        self.pieces[index].is_continued
    }

    /// What a row stands for beside its own subject.
    pub fn subjects(&self, index: usize) -> &[Subject] {
        if self.is_continued(index) { &[] } else { &self.line(index).subjects }
    }

    /// A row's tokens in their colours. A name that is `chosen` stands out, and `choose` takes the
    /// clicks on names.
    pub fn words(
        &self,
        index: usize,
        chosen: Option<Symbol>,
        choose: Option<&Callback<Symbol>>,
    ) -> Html {
        let runs = self.tokens(index).chunk_by(|a, b| (a.syntax, a.symbol) == (b.syntax, b.symbol));
        let spans = runs.map(|run| {
            let text: String = run.iter().map(|token| self.code.text(token)).collect();
            let CodeToken { syntax, symbol, .. } = run[0];
            let onclick = symbol.zip(choose).map(|(symbol, choose)| {
                choose.reform(move |event: MouseEvent| {
                    event.stop_propagation();
                    symbol
                })
            });
            let is_chosen = symbol.is_some() && symbol == chosen;
            let class = classes!(
                syntax_class(syntax),
                onclick.is_some().then_some("symbol"),
                is_chosen.then_some("chosen")
            );
            if class.is_empty() {
                text.into()
            } else {
                html! { <span {class} {onclick}>{ text }</span> }
            }
        });
        spans.collect()
    }

    /// For a row's margin: the number of its loop, or the names of the blocks that start there.
    pub fn blocks(
        &self,
        story: &Story,
        index: usize,
        selection: Option<Subject>,
        onpick: &Callback<Option<Subject>>,
    ) -> Html {
        let blocks = self.subjects(index).iter().filter_map(|&subject| {
            let Subject::Block(block) = subject else { return None };
            let name = story.names().block(block).into_owned();
            let onclick = onpick.reform(move |event: MouseEvent| {
                event.stop_propagation();
                Some(subject)
            });
            Some(html! { <span class={(selection == Some(subject)).then_some("selected")} data-block={name.clone()} title={format!("Block {name}")} {onclick}>{ name }</span> })
        });
        let label = self.rows[index].line.label().filter(|_| !self.is_continued(index));
        let noun = if matches!(self.rows[index].line, Line::Loop(_)) { "loop" } else { "block" };
        let label =
            label.map(|label| html! { <span>{ format!("{noun} {}", label.index()) }</span> });
        let blocks: Vec<_> = label.into_iter().chain(blocks.take(BLOCKS_NAMED)).collect();
        html! { if !blocks.is_empty() { <span class="blocks">{ for blocks }</span> } }
    }
}
