//! The structure pane: the program as nested boxes of code.
//!
//! Browsers cannot nest elements as deeply as programs nest, so the rows are one flat, windowed
//! list, and the boxes are drawn behind it.

mod boxes;
mod change;
mod code;
mod enclosing;
mod folding;
mod highlights;
mod mentions;
mod place;
mod readable;
mod route;
mod row;
mod split;
mod spread;
mod values;

pub use code::ProgramView;
pub use readable::CodeSource;
pub use row::words;

use crate::components::{LegendEntry, frame};
use crate::state::{Action, ByAddress, Direction, Pane, VisitTarget, use_dispatcher, use_selector};
use crate::widgets::segments;
use std::rc::Rc;
use structurizer::story::Event;
use structurizer::trace::StageKind;
use structurizer::view::listing::{Change, Mark};
use yew::prelude::*;

/// The height of a row, in pixels.
const ROW: u32 = 22;

#[component]
pub fn StructurePane() -> Html {
    let dispatcher = use_dispatcher();
    let (analysis, moment, overlay) = use_selector(|state| {
        (
            state.analysis.clone().map(ByAddress),
            state.moment.clone().map(ByAddress),
            state.overlay.clone().map(ByAddress),
        )
    });
    let (selection, explanation) = use_selector(|state| {
        (
            state.selection,
            state.explanation.clone().filter(|_| !state.is_concealed()).map(ByAddress),
        )
    });
    let (options, is_in_mode) = use_selector(|state| (state.row_options(), state.mode.is_some()));
    let is_presented = use_selector(|state| state.presenting.is_some());
    let folds = (
        use_selector(|state| state.program_folds.clone()),
        dispatcher.callback(Action::FoldProgram),
    );
    // Once lowered, a program with variables shows what the value passes made of them.
    let lowered = analysis.clone().filter(|_| options.is_lowered);
    let in_ssa = use_memo(lowered, |analysis| analysis.as_ref()?.story.in_ssa().map(Rc::new));
    // Steps that change the program, and lessons that point at its statements, need it as it is.
    let shows_result =
        use_selector(|state| state.mode.as_ref().is_some_and(|it| it.shows_result()));
    let is_settled = moment.as_ref().is_some_and(|moment| {
        moment.stage().kind() == StageKind::Lowered
            && (shows_result || !matches!(moment.event, Event::Undominated(_)))
    });
    let is_plain = is_presented || overlay.is_some() && !shows_result;
    let wants_code = options.has_instructions && is_settled && !is_plain;
    let code =
        analysis.iter().filter(|_| wants_code).find_map(|it| it.code(options.is_lowered).cloned());
    let line = use_selector(|state| state.source_line);
    let code = code.map(|code| CodeSource {
        code: ByAddress(code),
        line,
        onpick: dispatcher.callback(|(subject, line)| Action::PickLine(Some(subject), line)),
    });
    let in_ssa = Option::clone(&in_ssa).filter(|_| code.is_none());
    let change = use_memo(moment.clone(), |moment| Change::at(moment.as_ref()?));
    let (Some(analysis), Some(moment)) = (&analysis, &moment) else {
        return frame(Pane::Structure, Html::default(), Html::default());
    };
    let values = overlay.is_none().then(|| {
        values::view(&analysis.story, moment.event)
            .or_else(|| split::view(&analysis.story, moment.event))
    });
    let values = values.flatten();
    let body = html! {<>
        if moment.program.is_none() && values.is_none() {
            <div class="placeholder">
                <p>{ "The program is written once the strategy has made its plan." }</p>
                if !is_in_mode {
                    <button class="outlined" onclick={dispatcher.callback(|_| Action::Seek(usize::MAX))}>
                        { "Skip to the result" }
                    </button>
                }
            </div>
        } else if moment.program.is_some() {
            <ProgramView story={ByAddress(in_ssa.unwrap_or(analysis.story.value.clone()))} moment={moment.clone()} {options}
                {selection} {explanation} {folds} {is_presented} {code} overlay={overlay.clone()}
                onselect={dispatcher.callback(Action::Select)} onpick={dispatcher.callback(Action::Pick)} />
            if let Some(change) = Option::as_ref(&change).filter(|_| overlay.is_none()) { { change::view(&analysis.story, change) } }
        }
        { values }</>
    };
    frame(Pane::Structure, html! { <StructureTools /> }, body)
}

#[component]
fn StructureTools() -> Html {
    let dispatcher = use_dispatcher();
    let (analysis, options, is_concealed) = use_selector(|state| {
        (state.analysis.clone().map(ByAddress), state.row_options(), state.is_concealed())
    });
    let Some(story) = analysis.as_ref().map(|it| &it.story) else { return Html::default() };
    let next = |kind: LegendEntry, mark| {
        let label = format!("Next {0} (with Shift, the previous {0})", kind.name);
        let onclick = dispatcher.callback(move |event: MouseEvent| {
            let direction = if event.shift_key() { Direction::Back } else { Direction::Forward };
            Action::Visit(VisitTarget::Marks(mark), direction)
        });
        html! { <button class="square" title={label} aria-label={format!("Next {}", kind.name)} {onclick}>{ kind.glyph() }</button> }
    };
    let has_marks = story.structure.program.ops.iter().any(|op| op.is_trampoline());
    let lower = dispatcher.callback(|form| Action::Lower(form == 1));
    html! {
        <>
            if has_marks && !is_concealed { { next(LegendEntry::LAUNCHER, Mark::Launcher) }{ next(LegendEntry::TRAMPOLINE, Mark::Trampoline) } }
            if !story.function.instructions.items().is_empty() {
                <button class="square toggle" title="Show instructions" aria-label="Show instructions"
                    aria-pressed={options.has_instructions.to_string()}
                    onclick={dispatcher.callback(|_| Action::ToggleInstructions)}>
                    { crate::widgets::Icon::LINES.view() }
                </button>
            }
            { segments("Form of the program", &["Marked", "Lowered"], options.is_lowered.into(), lower) }
        </>
    }
}
