//! Why the selection exists.

use crate::components::{LegendEntry, mention, sentence};
use crate::state::{Action, ByAddress, Direction, Pane, use_dispatcher, use_selector};
use crate::widgets::{Icon, counted, icon_button};
use structurizer::ir::{BlockId, Edge, Id};
use structurizer::story::Story;
use structurizer::trace::Subject;
use yew::prelude::*;

/// The most instructions listed. The source pane has them all.
const INSTRUCTIONS_SHOWN: usize = 300;
/// The most edges or stops that one line names.
const NAMED: usize = 8;

#[component]
pub fn Why() -> Html {
    let dispatcher = use_dispatcher();
    // Each step makes a new explanation, so the buttons follow the steps too.
    let shown = use_selector(|state| {
        let explanation = state.explanation.clone().filter(|_| !state.is_concealed())?;
        Some((ByAddress(state.analysis.clone()?), state.selection?, ByAddress(explanation)))
    });
    // Under the text, it could cover the place that was just clicked.
    let beside = use_selector(|state| state.is_selected_in_text.then_some("beside"));
    // In Steps, the source has the block's instructions lit.
    let lists_instructions =
        use_selector(|state| state.views.inspecting || !state.views.shows(Pane::Source));
    let Some((analysis, selection, explanation)) = shown else { return Html::default() };
    let story = &analysis.story;
    let step = |icon, label, direction| {
        let action = dispatcher.callback(move |_| Action::StepSelection(direction));
        icon_button(
            icon,
            label,
            dispatcher.current().step_touching_selection(direction).map(|_| action),
        )
    };
    html! {
        <section class={classes!("pane", "why", beside)} aria-label="Selection">
            <header>
                <h2>{ &explanation.title }</h2>
                { step(Icon::BACK, "Previous step about this (,)", Direction::Back) }
                { step(Icon::FORWARD, "Next step about this (.)", Direction::Forward) }
                { icon_button(Icon::CLOSE, "Select nothing (Esc)", Some(dispatcher.callback(|_| Action::Select(None)))) }
            </header>
            <div class="why-body" tabindex="0">
                <div aria-live="polite" aria-atomic="true">
                    <span class="unseen">{ &explanation.title }</span>
                    { sentence(&explanation.sentence) }
                </div>
                { route(story, &explanation.route) }
                if let Subject::Block(block) = selection {
                    { edges(story, block) }
                    if lists_instructions { { instructions(story, block) } }
                }
            </div>
        </section>
    }
}

/// A labelled line of things to select, unless there are none.
fn line(label: &str, items: impl ExactSizeIterator<Item = Html>) -> Html {
    let count = items.len();
    html! {
        if count > 0 {
            <p class="links">
                <span class="muted">{ label }</span>
                { for items.take(NAMED) }
                if count > NAMED { <span class="muted">{ format!("and {} more", count - NAMED) }</span> }
            </p>
        }
    }
}

fn route(story: &Story, route: &[Subject]) -> Html {
    let stops = route.iter().skip(1).map(|&stop| match stop {
        Subject::Block(block) => mention(&story.names().block(block), stop),
        Subject::Trampoline(id) => html! {
            <span>{ LegendEntry::TRAMPOLINE.glyph() }{ " " }{ mention(&format!("after loop {}", id.index()), stop) }{ " →" }</span>
        },
        _ => Html::default(),
    });
    line("Route", stops)
}

/// The block's edges, which is how the keyboard reaches them.
fn edges(story: &Story, block: BlockId) -> Html {
    let names = story.names();
    let link = |edge: Edge, other| mention(&names.block(other), Subject::Edge(edge));
    let targets = story.structure.prepared.graph.targets(block).iter();
    html! {
        <>
            { line("Edge from", story.structure.edges_to(block).into_iter().map(|edge| link(edge, edge.from))) }
            { line("Edge to", targets.map(|&to| link(Edge { from: block, to }, to))) }
        </>
    }
}

fn instructions(story: &Story, block: BlockId) -> Html {
    let (function, block) = (&story.function, story.structure.prepared.uncopied(block));
    let all = function.blocks.get(block).map_or(&[][..], |_| &function.instructions[block]);
    let lines: Vec<_> =
        all.iter().take(INSTRUCTIONS_SHOWN).map(|line| function.text(line.text)).collect();
    html! {
        <>
            if !lines.is_empty() { <pre tabindex="0">{ lines.join("\n") }</pre> }
            if all.len() > lines.len() {
                <p class="muted">{ counted(all.len() - lines.len(), "more instruction") }{ " in the source" }</p>
            }
        </>
    }
}
