//! What the modes are built from.

use crate::components::Move;
use crate::state::Action;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Takes the page's stepping keys for a mode's own steps, as the story must stay at its end.
pub fn stepping_key(key: &str, action: fn(Move) -> Action) -> Option<Action> {
    let is_the_storys = ["[", "]", ",", "."].contains(&key);
    Move::of_key(key).map(action).or(is_the_storys.then_some(Action::Pass))
}

/// The band's first row.
pub fn toolbar(title: &'static str, tools: Html) -> Html {
    html! { <div class="toolbar"><h2>{ title }</h2>{ tools }</div> }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{ label }</button> }
}

/// A whole number from `least` to `most`. While the text is not one, the last good value stands.
pub fn number(
    label: &'static str,
    value: u32,
    [least, most]: [u32; 2],
    set: Callback<u32>,
) -> Html {
    let read = move |event: &Event| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        text.parse().ok().map(|number: u32| number.clamp(least, most))
    };
    let onchange = move |event: Event| {
        let number = read(&event).unwrap_or(value);
        event.target_unchecked_into::<HtmlInputElement>().set_value(&number.to_string());
        set.emit(number);
    };
    html! {
        <label class="number">
            { label }
            <input class="field" type="number" min={least.to_string()} max={most.to_string()}
                value={value.to_string()} {onchange} />
        </label>
    }
}

pub fn seed(value: u32, roll: Callback<u32>) -> Html {
    const MOST: u32 = 999_999;
    let next = roll.reform(move |_| value % MOST + 1);
    html! { <>{ number("Seed", value, [0, MOST], roll) }{ button("outlined", "Roll", next) }</> }
}

/// A titled part of a panel.
pub fn section(class: &'static str, title: &str, body: Html) -> Html {
    html! { <section class={classes!("part", class)}><h3>{ title }</h3>{ body }</section> }
}

#[derive(Properties, PartialEq)]
pub struct TimelineProps {
    pub label: &'static str,
    pub count: usize,
    pub now: usize,
    /// The contents of a row.
    pub row: Callback<usize, Html>,
    pub onmove: Callback<Move>,
}

/// One row per step, with the current one kept in sight.
#[component]
pub fn Timeline(props: &TimelineProps) -> Html {
    let (window, now) = (crate::widgets::use_list_window(props.count, 22), props.now);
    use_effect_with((now, props.count), {
        let window = window.clone();
        move |_| window.reveal(now..now + 1)
    });
    let rows = window.rows().map(|step| {
        html! {
            <div class={classes!("moment", (step > now).then_some("later"))}
                aria-current={(step == now).then_some("step")}
                onclick={props.onmove.reform(move |_| Move::To(step))}>
                { props.row.emit(step) }
            </div>
        }
    });
    window.view("timeline", props.label, rows.collect(), Html::default())
}
