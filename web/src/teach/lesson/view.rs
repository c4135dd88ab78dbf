//! A lesson's page: its prose in the band, and its table or question in the panel.

use super::{LessonMessage, LessonMode};
use crate::components::{self, fault, located, phrase, sentence};
use crate::state::{Action, Direction, Reducer, Store};
use crate::teach::quiz::{Attempt, on_single_click};
use crate::widgets::{Icon, Tab, TabBar, icon_button};
use structurizer::strategy::{Irreducible, Options};
use structurizer::teach::lesson::{Page, prose};
use yew::prelude::*;

pub fn band(mode: &LessonMode, store: &Store) -> Html {
    let (lesson, page) = (&mode.loaded.lesson, mode.page());
    let tab = |(index, page): (usize, &Page)| Tab {
        name: (index + 1).to_string().into(),
        tooltip: Some(page.title.clone().into()),
        is_current: index == mode.page,
        percent_done: if index <= mode.page { 100 } else { 0 },
        onclick: store.callback(move |_| LessonMode::action(LessonMessage::Turn(index))),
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
    let is_astray = store.options() != page.options();
    let step = match (store.fault(), &mode.quiz, &mode.course, &store.moment) {
        (Some(fault), ..) => located(&store.text, fault),
        _ if is_astray => other_strategy(mode, store),
        (_, Some(quiz), ..) => quiz.prompt(),
        _ if !mode.walks() => Html::default(),
        (_, _, Some(course), _) => sentence(&course.frame.sentence),
        (.., moment) => moment.iter().map(|moment| sentence(&moment.sentence)).collect(),
    };
    html! {
        <>
            <TabBar label="Pages" aside={lesson.title.clone()} tabs={Vec::from_iter(lesson.pages.iter().enumerate().map(tab))} />
            <div class="stepper">
                <div class="turning"><h2>{ &page.title }</h2>{ controls(mode, store) }</div>
                <div class="narration" tabindex="0">
                    <div class={classes!("prose", is_astray.then_some("muted"))} aria-live="polite" aria-atomic="true">{ for page.paragraphs.iter().map(paragraph) }</div>
                    <div data-narration="" aria-live="polite" aria-atomic="true">{ step }</div>
                    if let Some(unmet) = &mode.unmet { <div class="unmet">{ fault("", unmet) }</div> }
                </div>
            </div>
        </>
    }
}

fn other_strategy(mode: &LessonMode, store: &Store) -> Html {
    let is_same_strategy = mode.page().strategy == store.strategy;
    let name = |options: Options| match options.irreducible {
        _ if !is_same_strategy => options.strategy.name(),
        Irreducible::Dispatch => "the dispatcher",
        Irreducible::Split => "node splitting",
    };
    let (own, shown, mode) = (name(mode.page().options()), name(store.options()), mode.clone());
    html! {
        <p>
            { format!("This page is about {own}, but the views now show {shown}. ") }
            <button class="outlined" onclick={store.callback(move |_| mode.choose_options())}>
                { "Back to " }{ own }
            </button>
        </p>
    }
}

fn controls(mode: &LessonMode, store: &Store) -> Html {
    let go = |way| store.callback(move |_| LessonMode::action(LessonMessage::Step(way)));
    let (label, onclick) = match mode.quiz.as_ref().and_then(|quiz| quiz.onwards()) {
        Some(Attempt::Show) => ("Skip", on_single_click(go(Direction::Forward))),
        Some(_) => ("Check", on_single_click(go(Direction::Forward))),
        None if mode.can_go(Direction::Forward) => ("Next", go(Direction::Forward)),
        None => {
            let lesson = mode.clone();
            (mode.sequel().0, on_single_click(store.callback(move |_| lesson.sequel().1)))
        }
    };
    let edit = mode.edit(store).map(|_| {
        let (mode, state) = (mode.clone(), store.clone());
        on_single_click(store.callback(move |_| mode.edit(&state).unwrap_or(Action::Pass)))
    });
    let steps = mode.setting.as_ref().filter(|_| mode.walks()).map(|it| it.steps.clone());
    let count = steps.map(|it| format!("Step {} of {}", mode.step - it.start() + 1, it.count()));
    let (loaded, page) = (mode.loaded.clone(), mode.page);
    let is_edited = *store.text.string != *loaded.lesson.input.text;
    html! {
        <>
            <div class="actions">
                { icon_button(Icon::BACK, "Back", mode.can_go(Direction::Back).then(|| go(Direction::Back))) }
                <button class={if label == "Skip" { "outlined" } else { "primary" }} {onclick}>{ label }</button>
                <span class="muted">{ count }</span>
            </div>
            if let Some(onclick) = edit {
                <button class="outlined" {onclick}>{ "Make the edit for me" }</button>
            } else if is_edited {
                <button class="outlined" title="The words speak of the graph as it was" onclick={on_single_click(store.callback(move |_| loaded.open(page)))}>
                    { "Restore the lesson's graph" }
                </button>
            }
        </>
    }
}

pub fn panel(mode: &LessonMode, store: &Store) -> Option<Html> {
    let Some(quiz) = &mode.quiz else {
        let course = mode.course.as_ref().map(|course| course.panel(store, Html::default()));
        return course.or_else(|| mode.page().shows_rules().then(|| super::rules::view(store)));
    };
    let on = store.callback(|attempt| LessonMode::action(LessonMessage::Attempt(attempt)));
    let onwards = store.callback(|_| LessonMode::action(LessonMessage::Step(Direction::Forward)));
    let has_more = mode.page_beyond(Direction::Forward).is_some();
    let onwards = html! { if has_more { <button class="primary" onclick={on_single_click(onwards)}>{ "Go on" }</button> } };
    let body = html! { <div class="work-area">{ quiz.view(store.story()?, &on, onwards) }</div> };
    Some(components::panel("Your answer", Html::default(), body))
}
