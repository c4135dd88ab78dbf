//! The Learn menu.

use super::exercise::Plan;
use super::lesson::{Book, SHELF};
use super::{analysis, present};
use crate::state::{Action, Dialog, use_store};
use crate::widgets::{Menu, menu_item};
use crate::{examples, opening};
use structurizer::teach::course::Topic;
use structurizer::teach::exercise::Difficulty;
use yew::prelude::*;

#[component]
pub fn LearnMenu() -> Html {
    let store = use_store();
    // The example that greets a visitor is full of words that the lessons explain.
    let is_greeting =
        store.mode.is_none() && store.opened == 1 && *store.text.string == *examples::SEARCH.text;
    html! {
        <>
            if is_greeting {
                <button class="newcomer" onclick={store.callback(|_| Book::own(0).open(0))}>{ "Start here" }</button>
            }
            <Menu label="Learn" class="learn"><Items /></Menu>
        </>
    }
}

#[component]
fn Items() -> Html {
    let store = use_store();
    let lesson = |number| {
        let book = Book::own(number);
        let (title, summary) =
            (format!("{}. {}", number + 1, book.lesson.title), book.lesson.summary.clone());
        menu_item(&title, &summary, store.callback(move |_| book.open(0)))
    };
    let analysis = |topic: Topic| {
        menu_item(
            topic.title(),
            topic.summary(),
            store.callback(move |_| analysis::enter(topic, 0)),
        )
    };
    let exercise = |(title, difficulty): (&str, Option<Difficulty>)| {
        let seed = || 1 + (js_sys::Math::random() * 999.0) as u32;
        let start = store.callback(move |_| Plan { only: None, difficulty, seed: seed() }.start());
        menu_item(
            title,
            difficulty.map_or("The page asks before it shows", Difficulty::summary),
            start,
        )
    };
    let exercises = [
        ("On this graph", None),
        ("Easy", Some(Difficulty::Easy)),
        ("Medium", Some(Difficulty::Medium)),
        ("Hard", Some(Difficulty::Hard)),
    ];
    html! {
        <>
            <section><h3>{ "Lessons" }</h3>{ for SHELF.map(lesson) }</section>
            <section><h3>{ "Course analyses of this graph" }</h3>{ for Topic::ALL.map(analysis) }</section>
            <section>
                <h3>{ "Exercises" }</h3>
                { for exercises.map(exercise) }
                <h3>{ "In class" }</h3>
                { menu_item("Present", "Large type, and a clicker's keys (P)", store.callback(|_| present())) }
                { menu_item("Glossary", "What the words mean (G)", store.callback(|_| Action::Show(Some(Dialog::Glossary)))) }
                { menu_item("Open a lesson file…", "One that you or your lecturer wrote", (|_| opening::choose(false)).into()) }
            </section>
        </>
    }
}
