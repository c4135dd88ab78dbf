//! The question in the band, and the means to answer it in the panel.

use super::{Change, Exercise, Plan};
use crate::mode::{self, Reducer};
use crate::state::{Action, Store};
use crate::teach::quiz::Outcome;
use crate::widgets::{counted, segments};
use structurizer::structure::Strategy;
use structurizer::teach::exercise::{Difficulty, Kind};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn band(exercise: &Exercise, store: &Store) -> Html {
    let Exercise { plan, questions, outcomes, quiz, .. } = exercise;
    let tab = |only: Option<Kind>| {
        let (plan, is_current) = (Plan { only, ..*plan }, only == plan.only);
        let done = if is_current { 100 * outcomes.len() / questions.len().max(1) } else { 0 };
        html! {
            <button aria-current={is_current.then_some("step")} style={format!("--done:{done}%")}
                onclick={store.callback(move |_| plan.enter())}>
                { only.map_or("Every kind", Kind::title) }
            </button>
        }
    };
    let right = outcomes.iter().filter(|&&outcome| outcome == Outcome::Right).count();
    let (place, words) = match quiz {
        Some(quiz) => {
            (format!("Question {} of {}", outcomes.len() + 1, questions.len()), quiz.prompt(store))
        }
        None if plan.only.is_some_and(Kind::follows_vkd3d) && store.strategy != Strategy::Vkd3d => {
            (
                "No question".into(),
                "These questions follow vkd3d's rules. Choose that strategy.".into(),
            )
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
        Outcome::Right => html! { <span class="right" title="Right">{ "✓" }</span> },
        Outcome::Corrected => html! { <span title="Corrected">{ "✗" }</span> },
        Outcome::Shown => html! { <span title="Shown">{ "–" }</span> },
    });
    html! {
        <>
            <nav class="stages" aria-label="Kinds of question">{ tab(None) }{ for Kind::ALL.map(Some).map(tab) }</nav>
            <div class="stepper">
                <div class="score"><strong>{ place }</strong><p>{ for marks }</p></div>
                <div class="telling" tabindex="0" data-narration="" aria-live="polite" aria-atomic="true">{ words }</div>
            </div>
        </>
    }
}

pub fn panel(exercise: &Exercise, store: &Store) -> Html {
    let plan = exercise.plan;
    let work = match (&exercise.quiz, store.story()) {
        (Some(quiz), Some(story)) => {
            let is_last = exercise.outcomes.len() + 1 == exercise.questions.len();
            let onwards = html! {
                <button class="primary" onclick={store.callback(|_| Exercise::action(Change::Onwards))}>
                    { if is_last { "Finish" } else { "Next question" } }
                </button>
            };
            quiz.view(
                store,
                story,
                &store.callback(|it| Exercise::action(Change::Attempt(it))),
                onwards,
            )
        }
        _ => html! {
            <div class="placeholder">
                <button class="primary" onclick={store.callback(move |_| Plan { seed: plan.seed.wrapping_add(1), ..plan }.start())}>
                    { if plan.difficulty.is_some() { "Another graph" } else { "Another round" } }
                </button>
                <button class="outlined" onclick={store.callback(|_| Action::Leave)}>{ "Step through this graph" }</button>
            </div>
        },
    };
    let harder = store.callback(move |index: usize| {
        Plan { difficulty: Some(Difficulty::ALL[index]), ..plan }.start()
    });
    let reseed = store.callback(move |event: Event| {
        let seed = event.target_unchecked_into::<HtmlInputElement>().value().parse();
        seed.map_or(Action::Pass, |seed| Plan { seed, ..plan }.start())
    });
    let body = html! {
        <>
            <div class="work-area">{ work }</div>
            <div class="footnote plan">
                { "Random graph" }
                { segments("Difficulty", &["Easy", "Medium", "Hard"], plan.difficulty.map_or(usize::MAX, |it| it as usize), harder) }
                <label>{ "Seed" }<input class="field" type="number" min="0" value={plan.seed.to_string()} onchange={reseed} /></label>
            </div>
        </>
    };
    mode::panel("Your answer", Html::default(), body)
}
