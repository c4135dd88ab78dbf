//! Back, forward, play and the scrubber.

use crate::state::{Action, Direction, use_store};
use crate::widgets::{Icon, grouped, icon_button};
use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Milliseconds for each step of play, by [`crate::state::Pace`].
const STEP_MS: [u32; 3] = [3000, 1200, 250];

#[component]
pub fn Transport() -> Html {
    let (store, scrubber) = (use_store(), use_node_ref());
    let (step, count) = (store.step, store.story().map_or(0, |story| story.events().len()));
    use_effect_with((store.playing, step), {
        let (tick, pace) = (store.callback(|()| Action::Tick), STEP_MS[store.pace as usize]);
        move |&(playing, _)| {
            let timer = playing.then(|| Timeout::new(pace, move || tick.emit(())));
            move || drop(timer)
        }
    });
    // Set after `max`, which would otherwise clamp it.
    use_effect_with((scrubber.clone(), step, count), |(scrubber, step, _)| {
        scrubber
            .cast::<HtmlInputElement>()
            .inspect(|input| input.set_value_as_number(*step as f64));
    });
    let button = |icon, label, is_enabled: bool, action: fn() -> Action| {
        icon_button(icon, label, is_enabled.then(|| store.callback(move |_| action())))
    };
    let (has_before, has_after) = (count > 0 && step > 0, step + 1 < count);
    let (icon, label) = if store.playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
    let oninput = store.callback(|event: InputEvent| {
        Action::Seek(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize)
    });
    let position = [(step + 1).min(count), count].map(grouped);
    html! {
        <div class="transport">
            { button(Icon::FIRST, "First step", has_before, || Action::Seek(0)) }
            { button(Icon::BACK, "Previous step", has_before, || Action::Step(Direction::Back)) }
            <button class="square primary" title={label} aria-label={label}
                onclick={store.callback(|_| Action::TogglePlaying)}>{ icon.view() }</button>
            { button(Icon::FORWARD, "Next step", has_after, || Action::Step(Direction::Forward)) }
            { button(Icon::LAST, "Last step", has_after, || Action::Seek(usize::MAX)) }
            <span class="count">{ position.join(" / ") }</span>
            <input ref={scrubber} type="range" aria-label="Step" aria-valuetext={position.join(" of ")}
                style={format!("--done:{}%", 100 * step / count.saturating_sub(1).max(1))}
                min="0" max={count.saturating_sub(1).to_string()} {oninput} />
        </div>
    }
}
