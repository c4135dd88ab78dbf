//! The root of the page: it owns the state, and runs the work that the state asks for.

use crate::debug::{LogWatcher, PairChecker};
use crate::functions::Surveyor;
use crate::keep::HistorySync;
use crate::opening::FileReceiver;
use crate::shell::{Band, Dialogs, Keys, NoticeBar, Panes, Status, TopBar, UnsavedBar};
use crate::state::{
    Action, ByAddress, Dispatcher, ModeGroup, State, use_dispatcher, use_mode, use_selector,
};
use crate::teach::Presenter;
use crate::worker::use_worker;
use crate::{browser, crash, debug, teach, versus};
use yew::prelude::*;

pub const MODE_GROUPS: &[ModeGroup] = &[versus::MODES, teach::MODES, debug::MODES];

#[component]
pub fn App() -> Html {
    let dispatcher = use_memo((), |()| Dispatcher::new(State::new(MODE_GROUPS)));
    html! {
        <ContextProvider<Dispatcher> context={(*dispatcher).clone()}>
            <Surveyor><Layout /><Dialogs /></Surveyor>
            <LogWatcher />
            <Keys />
            <HistorySync />
            <Effects />
            <PairChecker />
        </ContextProvider<Dispatcher>>
    }
}

#[component]
fn Layout() -> Html {
    let (embedded, inspecting) =
        use_selector(|state| (state.views.embedded, state.views.inspecting));
    let presenting = use_selector(|state| state.presenting.map(|_| "presenting"));
    let mode = use_selector(|state| state.mode.as_ref().map(|mode| mode.name()));
    html! {
        <>
            <div class={classes!("app", embedded.then_some("embedded"), inspecting.then_some("inspecting"), presenting)} data-mode={mode}>
                if !embedded { <TopBar /> }
                if !inspecting { <Band /> }
                <NoticeBar />
                <UnsavedBar />
                <Workspace />
                if presenting.is_some() { <Presenter /> } else { <Status /> }
            </div>
            if !embedded { <FileReceiver /> }
        </>
    }
}

#[component]
fn Workspace() -> Html {
    let own = use_mode().and_then(|(mode, store)| mode.workspace(&store));
    own.unwrap_or_else(|| html! { <Panes /> })
}

/// What the state causes outside the views: the analysis, the window's title and the crash sheet.
#[component]
fn Effects() -> Html {
    let (dispatcher, worker) = (use_dispatcher(), use_worker());
    let (request, text, name) = use_selector(|state| {
        (state.request.clone(), ByAddress(state.text.clone()), state.file_name().to_owned())
    });
    use_effect_with(request, move |request| {
        let asked = request.clone();
        let hear = dispatcher.callback(move |event| Action::Heard(asked.clone(), event));
        match request {
            Some(request) => worker.run(&request.job, &request.input, hear),
            None => worker.cancel(),
        }
    });
    use_effect_with(text, |text| crash::protect(text.string.clone()));
    use_effect_with(name, |name| {
        browser::document().set_title(format!("{name} · Structurizer").trim_start_matches(" · "));
    });
    Html::default()
}
