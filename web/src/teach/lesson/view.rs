//! A lesson's page: its prose in the band, and its table or question in the panel.

use super::{BUILT_IN, LessonMessage, LessonMode, LoadedLesson};
use crate::components::{self, located, phrase, sentence};
use crate::state::{Action, Direction, Reducer, Store};
use crate::teach::exercise::RoundOptions;
use crate::teach::quiz::Attempt;
use crate::widgets::{Icon, icon_button};
use structurizer::teach::exercise::Difficulty;
use structurizer::teach::lesson::{Page, prose};
use yew::prelude::*;

pub fn band(mode: &LessonMode, store: &Store) -> Html {
    let (lesson, page) = (&mode.loaded.lesson, mode.page());
    let tab = |(index, page): (usize, &Page)| {
        let done = if index <= mode.page { "--done:100%" } else { "--done:0%" };
        html! {
            <button aria-current={(index == mode.page).then_some("step")} title={page.title.clone()} style={done}
                onclick={store.callback(move |_| LessonMode::action(LessonMessage::Turn(index)))}>{ index + 1 }</button>
        }
    };
    // While a question is open, a click on a name would answer it.
    let story = store.story().filter(|_| mode.quiz.is_none());
    let paragraph = |text: &String| {
        let phrases = prose(text, story).into_iter().map(|(it, is_stressed)| match is_stressed {
            true => html! { <strong>{ phrase(&it) }</strong> },
            false => phrase(&it),
        });
        html! { <p>{ for phrases }</p> }
    };
    let step = match (store.fault(), &mode.quiz, &mode.course, &store.moment) {
        (Some(fault), ..) => located(&store.text, fault),
        (_, Some(quiz), ..) => quiz.prompt(),
        _ if !mode.walks() => Html::default(),
        (_, _, Some(course), _) => sentence(&course.frame.sentence),
        (.., moment) => moment.iter().map(|moment| sentence(&moment.sentence)).collect(),
    };
    html! {
        <>
            <nav class="stages" aria-label="Pages">
                <span class="aside">{ &lesson.title }</span>
                { for lesson.pages.iter().enumerate().map(tab) }
            </nav>
            <div class="stepper">
                <div class="turning"><h2>{ &page.title }</h2>{ controls(mode, store) }</div>
                <div class="narration" tabindex="0">
                    <div class="prose" aria-live="polite" aria-atomic="true">{ for page.paragraphs.iter().map(paragraph) }</div>
                    <div data-narration="" aria-live="polite" aria-atomic="true">{ step }</div>
                </div>
            </div>
        </>
    }
}

fn controls(mode: &LessonMode, store: &Store) -> Html {
    let can_go = |way| mode.step_beyond(way).or(mode.page_beyond(way)).is_some();
    let go = |way| store.callback(move |_| LessonMode::action(LessonMessage::Step(way)));
    let next = mode.loaded.number.map(|number| number + 1);
    let (label, onclick) = match (mode.quiz.as_ref().and_then(|quiz| quiz.onwards()), next) {
        (Some(Attempt::Show), _) => ("Skip", go(Direction::Forward)),
        (Some(_), _) => ("Check", go(Direction::Forward)),
        _ if can_go(Direction::Forward) => ("Next", go(Direction::Forward)),
        (_, Some(next)) if BUILT_IN.contains(&next) => {
            ("Next lesson", store.callback(move |_| LoadedLesson::own(next).open(0)))
        }
        (_, Some(_)) => {
            let options = RoundOptions { only: None, difficulty: Some(Difficulty::Easy), seed: 1 };
            ("Try the exercises", store.callback(move |_| options.start()))
        }
        (_, None) => ("Finish", store.callback(|_| Action::Leave)),
    };
    let steps = mode.setting.as_ref().filter(|_| mode.walks()).map(|it| it.steps.clone());
    let count = steps.map(|it| format!("Step {} of {}", mode.step - it.start() + 1, it.count()));
    let (loaded, page) = (mode.loaded.clone(), mode.page);
    let is_edited = *store.text.string != *loaded.lesson.input.text;
    html! {
        <>
            <div class="actions">
                { icon_button(Icon::BACK, "Back", can_go(Direction::Back).then(|| go(Direction::Back))) }
                <button class={if label == "Skip" { "outlined" } else { "primary" }} {onclick}>{ label }</button>
                <span class="muted">{ count }</span>
            </div>
            if is_edited {
                <button class="outlined" title="The words speak of the graph as it was" onclick={store.callback(move |_| loaded.open(page))}>
                    { "Restore the lesson's graph" }
                </button>
            }
        </>
    }
}

pub fn panel(mode: &LessonMode, store: &Store) -> Option<Html> {
    let Some(quiz) = &mode.quiz else {
        return mode.course.as_ref().map(|course| course.panel(store, Html::default()));
    };
    let on = store.callback(|attempt| LessonMode::action(LessonMessage::Attempt(attempt)));
    let onwards = store.callback(|_| LessonMode::action(LessonMessage::Step(Direction::Forward)));
    let has_more = mode.page_beyond(Direction::Forward).is_some();
    let onwards =
        html! { if has_more { <button class="primary" onclick={onwards}>{ "Go on" }</button> } };
    let body = html! { <div class="work-area">{ quiz.view(store.story()?, &on, onwards) }</div> };
    Some(components::panel("Your answer", Html::default(), body))
}
