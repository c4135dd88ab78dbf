//! The bar at the top: what to open, what to show, and the ways out.

use super::strategy::StrategyMenu;
use crate::browser;
use crate::debug::DebugMenu;
use crate::examples::{Example, GROUPS};
use crate::export::ExportMenu;
use crate::keep::{KeptList, storage};
use crate::opening::OpenMenu;
use crate::state::{Action, Dialog, Pace, Pane, use_dispatcher, use_selector, use_store};
use crate::teach::LearnMenu;
use crate::widgets::{Icon, Menu, counted, grouped, menu_item, segments};
use crate::worker::title;
use yew::prelude::*;

#[component]
pub fn TopBar() -> Html {
    let dispatcher = use_dispatcher();
    let inspecting = use_selector(|state| state.views.inspecting);
    let show = |dialog| dispatcher.callback(move |_| Action::Show(Some(dialog)));
    html! {
        <header class="top">
            <h1>{ Icon::LOGO.view() }<span>{ "Structurizer" }</span></h1>
            <ExamplesMenu />
            <OpenMenu />
            <FunctionPicker />
            <StrategyMenu />
            { segments("Arrangement", &["Inspect", "Steps"], usize::from(!inspecting), dispatcher.callback(|index| Action::Inspect(index == 0))) }
            <span class="spacer" />
            <LearnMenu />
            <DebugMenu />
            <button title="Find a block (/)" onclick={show(Dialog::Search)}>{ "Find" }</button>
            <Menu label="View" class="settings"><Settings /></Menu>
            <ExportMenu />
            <button onclick={show(Dialog::Share)}>{ "Share" }</button>
            <button onclick={show(Dialog::Help)}>{ "Help" }</button>
        </header>
    }
}

#[component]
fn FunctionPicker() -> Html {
    let (files, functions, chosen) = use_selector(|state| {
        (state.input.files.len(), state.summary.functions, state.choice.function)
    });
    let (file, function) = use_selector(|state| {
        (state.file_name().to_owned(), state.story().map(|story| title(&story.function)))
    });
    let onclick = use_dispatcher().callback(|_| Action::Show(Some(Dialog::Functions)));
    let among = match (files, functions) {
        (2.., _) => format!("+{}", counted(files - 1, "file")),
        (_, 2..) => format!("{} of {}", grouped(chosen + 1), grouped(functions)),
        _ => String::new(),
    };
    // The only function of a file goes by the file's name.
    let function = function.filter(|_| functions > 1);
    html! {
        <button class="subject outlined" title="List the functions (F)" aria-haspopup="dialog" {onclick}>
            <span class={classes!("file", function.is_some().then_some("muted"))}>{ file }</span>
            if let Some(function) = function { <span>{ function }</span> }
            if !among.is_empty() { <span class="among muted">{ among }</span> }
            { Icon::DOWN.view() }
        </button>
    }
}

#[component]
fn ExamplesMenu() -> Html {
    let (dispatcher, forgotten) = (use_dispatcher(), use_state(Vec::new));
    let item = |example: &'static Example| {
        menu_item(example.title, example.idea, dispatcher.callback(|_| example.open()))
    };
    let groups = GROUPS.map(|(title, examples)| {
        html! { <section><h3>{ title }</h3>{ for examples.iter().map(item) }</section> }
    });
    html! { <Menu label="Examples" class="examples"><div>{ for groups }</div><KeptList {forgotten} /></Menu> }
}

const THEMES: [&str; 3] = ["system", "light", "dark"];

/// Applies the theme that the user chose last.
pub fn restore_theme() {
    storage::get("theme").inspect(|theme| apply_theme(theme));
}

fn apply_theme(theme: &str) {
    browser::document().document_element().map(|root| root.set_attribute("data-theme", theme));
}

#[component]
fn Settings() -> Html {
    let store = use_store();
    let theme = use_state(|| {
        let theme = browser::document().document_element()?.get_attribute("data-theme")?;
        THEMES.iter().position(|&known| known == theme)
    });
    let set_theme = Callback::from({
        let theme = theme.setter();
        move |index: usize| {
            apply_theme(THEMES[index]);
            storage::set("theme", Some(THEMES[index]));
            theme.set(Some(index));
        }
    });
    let check = |label, checked, onchange: Callback<Event>| {
        html! { <label class="button"><input type="checkbox" {checked} {onchange} />{ label }</label> }
    };
    let pane = |pane: Pane| {
        check(
            pane.title(),
            store.views.shows(pane),
            store.callback(move |_| Action::TogglePane(pane)),
        )
    };
    let set_pace =
        store.callback(|index: usize| Action::Pace([Pace::Slow, Pace::Normal, Pace::Fast][index]));
    let skip_quiet = store.callback(|_| Action::ToggleSkipping);
    html! {
        <div class="stays">
            <h3>{ "Panes" }</h3>
            { for Pane::ALL.map(pane) }
            <h3>{ "Stepping" }</h3>
            { check("Skip steps that change nothing", store.skipping, skip_quiet) }
            <h3>{ "Speed of play" }</h3>
            { segments("Speed of play", &["Slow", "Normal", "Fast"], store.pace as usize, set_pace) }
            <h3>{ "Theme" }</h3>
            { segments("Theme", &["System", "Light", "Dark"], theme.unwrap_or(0), set_theme) }
        </div>
    }
}
