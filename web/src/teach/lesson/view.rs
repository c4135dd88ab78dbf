//! A lesson's page: its prose in the band, and its table or question in the panel.

use super::{Book, Change, Reading, SHELF};
use crate::mode::{self, Reducer};
use crate::shell::{phrase, sentence};
use crate::source::located;
use crate::state::{Action, Direction, Store};
use crate::teach::exercise::Plan;
use crate::teach::quiz::Attempt;
use crate::widgets::{Icon, icon_button};
use structurizer::teach::exercise::Difficulty;
use structurizer::teach::lesson::{Page, prose};
use yew::prelude::*;

pub fn band(reading: &Reading, store: &Store) -> Html {
    let (lesson, page) = (&reading.book.lesson, reading.page());
    let tab = |(index, page): (usize, &Page)| {
        let done = if index <= reading.page { "--done:100%" } else { "--done:0%" };
        html! {
            <button aria-current={(index == reading.page).then_some("step")} title={page.title.clone()} style={done}
                onclick={store.callback(move |_| Reading::action(Change::Turn(index)))}>{ index + 1 }</button>
        }
    };
    // While a question is open, a click on a name would answer it.
    let story = store.story().filter(|_| reading.quiz.is_none());
    let paragraph = |text: &String| {
        let phrases = prose(text, story).into_iter().map(|(it, is_stressed)| match is_stressed {
            true => html! { <strong>{ phrase(store, &it) }</strong> },
            false => phrase(store, &it),
        });
        html! { <p>{ for phrases }</p> }
    };
    let step = match (store.fault(), &reading.quiz, &reading.worked, &store.moment) {
        (Some(fault), ..) => located(&store.text, fault),
        (_, Some(quiz), ..) => quiz.prompt(store),
        _ if !reading.walks() => Html::default(),
        (_, _, Some(worked), _) => sentence(store, &worked.frame.sentence),
        (.., moment) => moment.iter().map(|moment| sentence(store, &moment.sentence)).collect(),
    };
    html! {
        <>
            <nav class="stages" aria-label="Pages">
                <span class="aside">{ &lesson.title }</span>
                { for lesson.pages.iter().enumerate().map(tab) }
            </nav>
            <div class="stepper">
                <div class="turning"><h2>{ &page.title }</h2>{ controls(reading, store) }</div>
                <div class="telling" tabindex="0">
                    <div class="prose" aria-live="polite" aria-atomic="true">{ for page.paragraphs.iter().map(paragraph) }</div>
                    <div data-narration="" aria-live="polite" aria-atomic="true">{ step }</div>
                </div>
            </div>
        </>
    }
}

fn controls(reading: &Reading, store: &Store) -> Html {
    let can_go = |way| reading.step_beyond(way).or(reading.page_beyond(way)).is_some();
    let go = |way| store.callback(move |_| Reading::action(Change::Step(way)));
    let next = reading.book.number.map(|number| number + 1);
    let (label, onclick) = match (reading.quiz.as_ref().and_then(|quiz| quiz.onwards()), next) {
        (Some(Attempt::Show), _) => ("Skip", go(Direction::Forward)),
        (Some(_), _) => ("Check", go(Direction::Forward)),
        _ if can_go(Direction::Forward) => ("Next", go(Direction::Forward)),
        (_, Some(next)) if SHELF.contains(&next) => {
            ("Next lesson", store.callback(move |_| Book::own(next).open(0)))
        }
        (_, Some(_)) => {
            let plan = Plan { only: None, difficulty: Some(Difficulty::Easy), seed: 1 };
            ("Try the exercises", store.callback(move |_| plan.start()))
        }
        (_, None) => ("Finish", store.callback(|_| Action::Leave)),
    };
    let steps = reading.setting.as_ref().filter(|_| reading.walks()).map(|it| it.steps.clone());
    let count = steps.map(|it| format!("Step {} of {}", reading.step - it.start() + 1, it.count()));
    let (book, page) = (reading.book.clone(), reading.page);
    let is_edited = *store.text.string != *book.lesson.input.text;
    html! {
        <>
            <div class="actions">
                { icon_button(Icon::BACK, "Back", can_go(Direction::Back).then(|| go(Direction::Back))) }
                <button class={if label == "Skip" { "outlined" } else { "primary" }} {onclick}>{ label }</button>
                <span class="muted">{ count }</span>
            </div>
            if is_edited {
                <button class="outlined" title="The words speak of the graph as it was" onclick={store.callback(move |_| book.open(page))}>
                    { "Restore the lesson's graph" }
                </button>
            }
        </>
    }
}

pub fn panel(reading: &Reading, store: &Store) -> Option<Html> {
    let Some(quiz) = &reading.quiz else {
        return reading.worked.as_ref().map(|worked| worked.panel(store, Html::default()));
    };
    let on = store.callback(|attempt| Reading::action(Change::Attempt(attempt)));
    let onwards = store.callback(|_| Reading::action(Change::Step(Direction::Forward)));
    let has_more = reading.page_beyond(Direction::Forward).is_some();
    let onwards =
        html! { if has_more { <button class="primary" onclick={onwards}>{ "Go on" }</button> } };
    let body =
        html! { <div class="work-area">{ quiz.view(store, store.story()?, &on, onwards) }</div> };
    Some(mode::panel("Your answer", Html::default(), body))
}
