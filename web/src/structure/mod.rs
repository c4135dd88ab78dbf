//! The structure pane: the program as nested boxes of code.
//!
//! Browsers cannot nest elements as deeply as programs nest, so the rows are one flat, windowed
//! list, and the boxes are drawn behind it.

mod boxes;
mod change;
mod code;
mod lighting;
mod outline;
mod route;
mod row;
mod split;
mod values;

pub use code::Code;
pub use row::words;

use crate::shell::{Kind, frame};
use crate::state::{Action, Direction, Pane, Same, Store, Tour, use_store};
use crate::widgets::segments;
use std::rc::Rc;
use structurizer::steps::{RowOptions, Stage};
use structurizer::view::listing::Mark;
use yew::prelude::*;

/// The height of a row, in pixels.
const ROW: u32 = 22;

#[component]
pub fn StructurePane() -> Html {
    let store = use_store();
    // Once lowered, a program with variables shows what the value passes made of them.
    let lowered = store.analysis.clone().filter(|_| store.is_lowered()).map(Same);
    let in_ssa = use_memo(lowered, |analysis| analysis.as_ref()?.story.in_ssa().map(Rc::new));
    let (Some(analysis), Some(moment)) = (&store.analysis, &store.moment) else {
        return frame(&store, Pane::Structure, Html::default(), Html::default());
    };
    let options =
        RowOptions { is_lowered: store.is_lowered(), has_instructions: store.has_instructions() };
    let explanation = store.explanation.clone().filter(|_| !store.is_concealed()).map(Same);
    let values = store.overlay.is_none().then(|| {
        values::view(&analysis.story, moment.event)
            .or_else(|| split::view(&analysis.story, moment.event))
    });
    let values = values.flatten();
    let body = html! {<>
        if moment.stage() < Stage::Build && values.is_none() {
            <div class="placeholder">
                <p>{ "The program is written once the order and its intervals are known." }</p>
                if store.mode.is_none() {
                    <button class="outlined" onclick={store.callback(|_| Action::Seek(usize::MAX))}>
                        { "Skip to the result" }
                    </button>
                }
            </div>
        } else if moment.stage() >= Stage::Build {
            <Code story={Same(Option::clone(&in_ssa).unwrap_or(analysis.story.clone()))} moment={Same(moment.clone())} {options}
                selection={store.selection} {explanation} overlay={store.overlay.clone().map(Same)}
                onselect={store.callback(Action::Select)} onpick={store.callback(Action::Pick)} />
            if let Some(change) = moment.change.as_ref().filter(|_| store.overlay.is_none()) { { change::view(&analysis.story, change) } }
        }
        { values }</>
    };
    frame(&store, Pane::Structure, tools(&store), body)
}

fn tools(store: &Store) -> Html {
    let Some(story) = store.story() else { return Html::default() };
    let next = |kind: Kind, mark| {
        let label = format!("Next {0} (with Shift, the previous {0})", kind.name);
        let onclick = store.callback(move |event: MouseEvent| {
            let direction = if event.shift_key() { Direction::Back } else { Direction::Forward };
            Action::Visit(Tour::Marks(mark), direction)
        });
        html! { <button class="square" title={label} aria-label={format!("Next {}", kind.name)} {onclick}>{ kind.glyph() }</button> }
    };
    let has_marks =
        story.events()[story.steps_of(Stage::Trampolines)].iter().any(|event| !event.is_quiet());
    let lower = store.callback(|form| Action::Lower(form == 1));
    html! {
        <>
            if has_marks && !store.is_concealed() { { next(Kind::LAUNCHER, Mark::Launcher) }{ next(Kind::TRAMPOLINE, Mark::Trampoline) } }
            if !story.function.instructions.items().is_empty() {
                <button class="square toggle" title="Show instructions" aria-label="Show instructions"
                    aria-pressed={store.has_instructions().to_string()}
                    onclick={store.callback(|_| Action::ToggleInstructions)}>
                    { crate::widgets::Icon::LINES.view() }
                </button>
            }
            { segments("Form of the program", &["Marked", "Lowered"], store.is_lowered().into(), lower) }
        </>
    }
}
