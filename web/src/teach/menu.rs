//! The Learn menu.

use super::exercise::RoundOptions;
use super::lesson::{BUILT_IN, LoadedLesson};
use super::{analysis, present};
use crate::state::{Action, Dialog, use_dispatcher};
use crate::widgets::{Menu, menu_item};

use structurizer::teach::course::Topic;
use structurizer::teach::exercise::Difficulty;
use yew::prelude::*;

#[component]
pub fn LearnMenu() -> Html {
    html! { <Menu label="Learn" class="learn"><LearnItems /></Menu> }
}

#[component]
fn LearnItems() -> Html {
    let dispatcher = use_dispatcher();
    let lesson = |number| {
        let loaded = LoadedLesson::own(number);
        let (title, summary) =
            (format!("{}. {}", number + 1, loaded.lesson.title), loaded.lesson.summary.clone());
        menu_item(&title, &summary, dispatcher.callback(move |_| loaded.open(0)))
    };
    let analysis = |topic: Topic| {
        menu_item(
            topic.title(),
            topic.summary(),
            dispatcher.callback(move |_| analysis::enter(topic, 0)),
        )
    };
    let exercise = |(title, difficulty): (&str, Option<Difficulty>)| {
        let seed = || 1 + (js_sys::Math::random() * 999.0) as u32;
        let start = dispatcher
            .callback(move |_| RoundOptions { only: None, difficulty, seed: seed() }.start());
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
            <section><h3>{ "Lessons" }</h3>{ for BUILT_IN.map(lesson) }</section>
            <section><h3>{ "Course analyses of this graph" }</h3>{ for Topic::ALL.map(analysis) }</section>
            <section>
                <h3>{ "Exercises" }</h3>
                { for exercises.map(exercise) }
                <h3>{ "In class" }</h3>
                { menu_item("Present", "Large type, and a clicker's keys (P)", dispatcher.callback(|_| present())) }
                { menu_item("Glossary", "What the words mean (G)", dispatcher.callback(|_| Action::Show(Some(Dialog::Glossary)))) }
                </section>
        </>
    }
}
