//! A choice among a few options, all in sight.

use yew::prelude::*;

pub fn segments(
    label: &'static str,
    options: &[&str],
    chosen: usize,
    choose: Callback<usize>,
) -> Html {
    let buttons = options.iter().enumerate().map(|(index, &option)| {
        html! {
            <button aria-pressed={(index == chosen).to_string()} onclick={choose.reform(move |_| index)}>
                { option }
            </button>
        }
    });
    html! { <div class="segments" role="group" aria-label={label}>{ for buttons }</div> }
}
