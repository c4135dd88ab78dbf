//! The comparison, in the band, so that all four views can show our side of it.

use super::{Compare, LogReport};
use crate::components::Stepper;
use crate::debug::parts::{button, toolbar};
use crate::input::Choice;
use crate::opening;
use crate::state::{Action, Reducer, Store};
use crate::widgets::{counted, grouped};
use structurizer::debug::compare::{Comparison, ExcerptLine, Outcome, STAGES};
use structurizer::ir::Span;
use structurizer::read::Format;
use yew::prelude::*;

pub fn band(compare: &Compare, store: &Store) -> Html {
    let (tools, body) = match LogReport::of_function(store) {
        Some(comparison) => (stages(comparison, store), findings(compare, comparison, store)),
        None => (Html::default(), absence(store)),
    };
    html! { <>{ toolbar("Compare with a log", tools) }<div class="comparison">{ body }</div><Stepper /></> }
}

fn absence(store: &Store) -> Html {
    let (words, can_open) = match (store.summary.format, LogReport::of(store)) {
        _ if store.fault().is_some() => ("This file has no graph that can be read.", true),
        (Some(Format::Log), None) => ("Comparing…", false),
        (Some(Format::Log), _) => {
            ("The comparison broke down; structurize compare has more memory.", false)
        }
        _ => ("Open a log that vkd3d wrote with VKD3D_SHADER_DEBUG=trace, or paste one.", true),
    };
    let open =
        can_open.then(|| button("outlined", "Open a log…", (|_| opening::choose(false)).into()));
    html! { <div class="choices">{ words }{ open }</div> }
}

fn stages(comparison: &Comparison, store: &Store) -> Html {
    let now = store.moment.as_ref().map(|moment| moment.stage());
    let buttons = STAGES.into_iter().zip(&comparison.outcomes).map(|(stage, outcome)| {
        let (class, glyph, words) = match outcome {
            Outcome::Agrees => ("agrees", "✓", "agrees"),
            Outcome::Differs(_) => ("differs", "✗", "differs"),
            Outcome::Cut => ("agrees", "…", "agrees until the log stops"),
            Outcome::Unknown => ("muted", "–", "not compared"),
            Outcome::Torn => ("muted", "?", "mixed up with another thread's lines"),
        };
        let label = AttrValue::from(format!("{}: {words}", stage.name()));
        html! {
            <button {class} title={&label} aria-label={&label} aria-current={(now == Some(stage)).then_some("step")}
                onclick={store.callback(move |_| Compare::action(Some(stage)))}>
                <b>{ glyph }</b>{ stage.name() }
            </button>
        }
    });
    html! { <nav class="outcomes" aria-label="Stages">{ for buttons }</nav> }
}

fn findings(compare: &Compare, comparison: &Comparison, store: &Store) -> Html {
    let line = |span: Span| grouped(store.text.lines_of(span).start + 1);
    let refused_at = comparison.refusal.as_ref().map(|it| format!(" See line {}.", line(it.span)));
    html! {
        <>
            <div class="choices">
                <p role="status" class={classes!("summary", if comparison.agrees() { "agrees" } else { "differs" })}>
                    { comparison.summary() }{ refused_at }
                </p>
                { others(store) }
            </div>
            if let Some((_, difference)) = compare.difference(store) {
                <div class="sides">
                    { side(&format!("The log, at line {}", line(difference.span)), &difference.logged) }
                    { side("Ours, as the step below explains", &difference.ours) }
                </div>
            }
        </>
    }
}

/// How the log's other functions fare, and the way to the next that disagrees.
fn others(store: &Store) -> Option<Html> {
    let report = LogReport::of(store).filter(|report| report.comparisons.len() > 1)?;
    let (all, Choice { file, function: now }) = (report.disagreeing(), store.choice);
    let next = all.clone().find(|&it| it > now).or(all.clone().next()).filter(|&it| it != now);
    let functions = counted(report.comparisons.len(), "function");
    let words = match all.count() {
        0 => format!("All {functions} agree."),
        count => format!("At odds: {} of {functions}.", grouped(count)),
    };
    let next = next.map(|function| {
        let choose = store.callback(move |_| Action::Choose(Choice { file, function }));
        button("outlined", "Next that differs", choose)
    });
    Some(html! { <><span class="muted">{ words }</span>{ next }</> })
}

fn side(title: &str, lines: &[ExcerptLine]) -> Html {
    let rows = lines.iter().map(|line| {
        html! {
            <div class={line.differs.then_some("odd")}>
                { &line.before }if line.differs { <mark>{ &line.changed }</mark> }{ &line.after }
            </div>
        }
    });
    let nothing = lines.is_empty().then_some("(no line)");
    html! { <section><h3>{ title }</h3><pre tabindex="0">{ for rows }{ nothing }</pre></section> }
}
