//! The root of the page: it owns the state, and runs the work that the state asks for.

use crate::debug::Alerts;
use crate::keep::Keeper;
use crate::mode::Band;
use crate::opening::Inlet;
use crate::shell::{Dialogs, Keys, Notice, Panes, Status, TopBar};
use crate::state::{Action, State, Store};
use crate::teach::Presenter;
use crate::worker::use_worker;
use crate::{browser, crash};
use yew::prelude::*;

#[component]
pub fn App() -> Html {
    let store = Store::new(use_reducer(State::default));
    use_analysis(&store);
    use_effect_with(store.text.string.as_ptr(), {
        let text = store.text.string.clone();
        move |_| crash::protect(text)
    });
    use_effect_with(store.file_name().to_owned(), |name| {
        browser::document().set_title(format!("{name} · Structurizer").trim_start_matches(" · "));
    });
    let embedded = store.views.embedded;
    let presenting = store.presenting.map(|_| "presenting");
    let mode = store.mode.as_ref().map(|mode| mode.name());
    html! {
        <ContextProvider<Store> context={store}>
            <div class={classes!("app", embedded.then_some("embedded"), presenting)} data-mode={mode}>
                if !embedded { <TopBar /> }
                <Band />
                <Notice />
                <Alerts />
                <Panes />
                <Status />
                if presenting.is_some() { <Presenter /> }
            </div>
            <Dialogs />
            if !embedded { <Inlet /> }
            <Keys />
            <Keeper />
        </ContextProvider<Store>>
    }
}

#[hook]
fn use_analysis(store: &Store) {
    let worker = use_worker();
    let asked = store.request.clone();
    let hear = store.callback(move |event| Action::Heard(asked.clone(), event));
    use_effect_with(store.request.clone(), move |request| match request {
        Some(request) => worker.run(&request.job, &request.input, hear),
        None => worker.cancel(),
    });
}
