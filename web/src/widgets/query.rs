//! The field at the top of a list that it narrows.

use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Takes the focus when its dialog opens. Enter calls `onenter`, to choose the first match.
pub fn query_field(
    label: &'static str,
    query: &UseStateHandle<String>,
    onenter: Option<Callback<()>>,
) -> Html {
    let query = query.setter();
    let oninput = move |event: InputEvent| {
        query.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(onenter) = onenter.as_ref().filter(|_| event.key() == "Enter") {
            event.prevent_default();
            onenter.emit(());
        }
    };
    html! {
        <input class="field" aria-label={label} placeholder={label} autofocus=true spellcheck="false"
            autocomplete="off" {oninput} {onkeydown} />
    }
}
