//! The question in the band, and the means to answer it in the panel.

use super::{Exercise, ExerciseMessage, RoundOptions, parse_seed};
use crate::components;
use crate::state::{Action, Direction, Reducer, Store};
use crate::teach::quiz::{AnswerOutcome, on_single_click};
use crate::widgets::{Tab, TabBar, counted, segments};
use structurizer::teach::exercise::{Difficulty, Kind};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn band(exercise: &Exercise, store: &Store) -> Html {
    let Exercise { options, questions, current, quiz, .. } = exercise;
    let outcomes = &exercise.score.outcomes;
    let tab = |only: Option<Kind>| {
        let (options, is_current) = (RoundOptions { only, ..*options }, only == options.only);
        let done = if is_current { 100 * outcomes.len() / questions.len().max(1) } else { 0 };
        Tab {
            name: only.map_or("Every kind", Kind::title).into(),
            tooltip: None,
            is_current,
            percent_done: done,
            onclick: store
                .callback(move |_| if is_current { Action::Pass } else { options.enter() }),
        }
    };
    let kinds =
        Kind::ALL.into_iter().filter(|&it| it.suits(store.strategy) || Some(it) == options.only);
    let right = outcomes.iter().filter(|&&outcome| outcome == AnswerOutcome::Right).count();
    let (place, words) = match quiz {
        Some(quiz) => (format!("Question {} of {}", current + 1, questions.len()), quiz.prompt()),
        None if options.only.is_some_and(|kind| !kind.suits(store.strategy)) => {
            let words = format!(
                "Under {} there is no such stage. Choose another kind, or another strategy.",
                store.strategy.name()
            );
            ("No question".into(), words.into())
        }
        None if questions.is_empty() => (
            "No question".into(),
            "This graph gives no question of that kind. Choose another kind, or a random graph."
                .into(),
        ),
        None => {
            let words = format!(
                "You had {right} of {} right at the first attempt.",
                counted(questions.len(), "question")
            );
            ("Round complete".into(), words.into())
        }
    };
    let marks = outcomes.iter().map(|outcome| match outcome {
        AnswerOutcome::Right => html! { <span class="right" title="Right">{ "✓" }</span> },
        AnswerOutcome::Corrected => html! { <span title="Corrected">{ "✗" }</span> },
        AnswerOutcome::Shown => html! { <span title="Shown">{ "–" }</span> },
    });
    html! {
        <>
            <TabBar label="Kinds of question" tabs={Vec::from_iter([None].into_iter().chain(kinds.map(Some)).map(tab))} />
            <div class="stepper">
                <div class="score"><strong>{ place }</strong><p>{ for marks }</p></div>
                <div class="narration" tabindex="0" data-narration="" aria-live="polite" aria-atomic="true">{ words }</div>
            </div>
        </>
    }
}

fn click(store: &Store, action: impl Fn() -> Action + 'static) -> Callback<MouseEvent> {
    on_single_click(store.callback(move |_| action()))
}

pub fn panel(exercise: &Exercise, store: &Store) -> Html {
    let options = exercise.options;
    let work = match (&exercise.quiz, store.story()) {
        (Some(quiz), Some(story)) => {
            let is_last = exercise.current + 1 == exercise.questions.len();
            let onwards = html! {
                <button class="primary" onclick={click(store, || Exercise::action(ExerciseMessage::Go(Direction::Forward)))}>
                    { if is_last { "Finish" } else { "Next question" } }
                </button>
            };
            quiz.view(
                story,
                &store.callback(|it| Exercise::action(ExerciseMessage::Attempt(it))),
                onwards,
            )
        }
        _ => html! {
            <div class="placeholder">
                <button class="primary" onclick={click(store, move || RoundOptions { seed: options.seed.wrapping_add(1), ..options }.start())}>
                    { if options.difficulty.is_some() { "Another graph" } else { "Another round" } }
                </button>
                <button class="outlined" onclick={click(store, || Action::Leave)}>{ "Step through this graph" }</button>
            </div>
        },
    };
    let harder = store.callback(move |index: usize| {
        RoundOptions { difficulty: Some(Difficulty::ALL[index]), ..options }.start()
    });
    let onseed = store.callback(move |seed| RoundOptions { seed, ..options }.start());
    let body = html! {
        <>
            <div class="work-area">{ work }</div>
            <div class="footnote plan">
                { "Random graph" }
                { segments("Difficulty", &["Easy", "Medium", "Hard"], options.difficulty.map_or(usize::MAX, |it| it as usize), harder) }
                <SeedField seed={options.seed} {onseed} />
            </div>
        </>
    };
    let start_over = html! {
        if !exercise.score.outcomes.is_empty() {
            <button onclick={click(store, || Exercise::action(ExerciseMessage::StartOver))}>{ "Start over" }</button>
        }
    };
    components::panel("Your answer", start_over, body)
}

#[derive(Properties, PartialEq)]
struct SeedFieldProps {
    seed: u32,
    onseed: Callback<u32>,
}

/// Keeps what is typed, and says so if that is no seed.
#[component]
fn SeedField(SeedFieldProps { seed, onseed }: &SeedFieldProps) -> Html {
    let typed = use_state(|| seed.to_string());
    use_effect_with((*seed, typed.setter()), |(seed, typed)| typed.set(seed.to_string()));
    let text = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(text(&event))
    };
    let onseed = onseed.clone();
    let onchange =
        move |event| parse_seed(&text(&event)).into_iter().for_each(|it| onseed.emit(it));
    let fault = parse_seed(&typed).err();
    html! {
        <>
            <label>
                { "Seed" }
                <input class="field" inputmode="numeric" value={(*typed).clone()}
                    aria-invalid={fault.is_some().to_string()} {oninput} {onchange} />
            </label>
            if let Some(fault) = &fault { <div role="alert">{ components::fault("", fault) }</div> }
        </>
    }
}
