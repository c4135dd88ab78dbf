//! Work under way.

use yew::prelude::*;

/// `done` is so many of so many, where that is known. Quick work ends before this shows.
pub fn progress(label: &str, done: Option<(usize, usize)>, oncancel: Callback<MouseEvent>) -> Html {
    let (value, max) = done.map(|(done, all)| (done.to_string(), all.to_string())).unzip();
    html! {
        <span class="work">
            { label }{ "…" }
            <progress aria-label="Progress" {max} {value} />
            <button class="outlined" onclick={oncancel}>{ "Cancel" }</button>
        </span>
    }
}
