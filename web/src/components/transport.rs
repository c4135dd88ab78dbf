//! Back, forward, play and the scrubber.

use crate::state::{Action, Direction, use_dispatcher, use_selector};
use crate::widgets::{Icon, grouped, icon_button};
use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Milliseconds for each step of play, by [`crate::state::Pace`].
const STEP_MS: [u32; 3] = [3000, 1200, 250];

#[derive(Clone, Copy)]
pub enum Move {
    /// To a step, or to the last if it is past the end.
    To(usize),
    Back,
    Forward,
    TogglePlaying,
    /// Play's next step is due.
    Tick,
}

impl Move {
    /// What one of the page's stepping keys asks for.
    pub fn of_key(key: &str) -> Option<Self> {
        Some(match key {
            "ArrowLeft" => Self::Back,
            "ArrowRight" => Self::Forward,
            "Home" => Self::To(0),
            "End" => Self::To(usize::MAX),
            " " => Self::TogglePlaying,
            _ => return None,
        })
    }
}

/// A place in a sequence that can be played.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub now: usize,
    pub is_playing: bool,
}

impl Cursor {
    pub fn go(&mut self, motion: Move, last: usize) {
        let is_playing = self.is_playing;
        (self.now, self.is_playing) = match motion {
            Move::To(step) => (step.min(last), false),
            Move::Back => (self.now.saturating_sub(1), false),
            Move::Forward => ((self.now + 1).min(last), false),
            Move::Tick => ((self.now + 1).min(last), true),
            Move::TogglePlaying => (if self.now == last { 0 } else { self.now }, !is_playing),
        };
        self.is_playing &= self.now < last;
    }

    /// The transport beside what is said of the current step.
    pub fn view(self, count: usize, has_more: bool, onmove: Callback<Move>, words: Html) -> Html {
        html! {
            <div class="stepper">
                <TransportControls step={self.now} {count} {has_more} is_playing={self.is_playing} {onmove} />
                <div class="narration" tabindex="0" data-narration="" aria-live="polite" aria-atomic="true">{ words }</div>
            </div>
        }
    }
}

/// The controls for the story's steps.
#[component]
pub fn Transport() -> Html {
    let (step, is_playing) = use_selector(|state| (state.step, state.playing));
    let count = use_selector(|state| state.story().map_or(0, |story| story.step_count()));
    let onmove = use_dispatcher().callback(|motion| match motion {
        Move::To(step) => Action::Seek(step),
        Move::Back => Action::Step(Direction::Back),
        Move::Forward => Action::Step(Direction::Forward),
        Move::TogglePlaying => Action::TogglePlaying,
        Move::Tick => Action::Tick,
    });
    html! { <TransportControls {step} {count} has_more=false {is_playing} {onmove} /> }
}

#[derive(Properties, PartialEq)]
struct TransportControlsProps {
    step: usize,
    count: usize,
    /// Going on from the last step makes more.
    has_more: bool,
    is_playing: bool,
    onmove: Callback<Move>,
}

/// The controls for any sequence of steps.
#[component]
fn TransportControls(
    &TransportControlsProps { step, count, has_more, is_playing, ref onmove }: &TransportControlsProps,
) -> Html {
    let (pace, scrubber) = (use_selector(|state| state.pace), use_node_ref());
    use_effect_with((is_playing, step), {
        let (tick, pace) = (onmove.clone(), STEP_MS[pace as usize]);
        move |&(playing, _)| {
            let timer = playing.then(|| Timeout::new(pace, move || tick.emit(Move::Tick)));
            move || drop(timer)
        }
    });
    // Set after `max`, which would otherwise clamp it.
    use_effect_with((scrubber.clone(), step, count), |(scrubber, step, _)| {
        scrubber
            .cast::<HtmlInputElement>()
            .inspect(|input| input.set_value_as_number(*step as f64));
    });
    let button = |icon, label, is_enabled: bool, motion: Move| {
        icon_button(icon, label, is_enabled.then(|| onmove.reform(move |_| motion)))
    };
    let (has_before, has_after) = (count > 0 && step > 0, step + 1 < count || has_more);
    let (icon, label) = if is_playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
    let oninput = onmove.reform(|event: InputEvent| {
        Move::To(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize)
    });
    let position = [(step + 1).min(count), count].map(grouped);
    html! {
        <div class="transport">
            { button(Icon::FIRST, "First step", has_before, Move::To(0)) }
            { button(Icon::BACK, "Previous step", has_before, Move::Back) }
            <button class="square primary" title={label} aria-label={label} disabled={count == 0}
                onclick={onmove.reform(|_| Move::TogglePlaying)}>{ icon.view() }</button>
            { button(Icon::FORWARD, "Next step", has_after, Move::Forward) }
            { button(Icon::LAST, "Last step", has_after, Move::To(usize::MAX)) }
            <span class="count">{ position.join(" / ") }</span>
            <input ref={scrubber} type="range" aria-label="Step" aria-valuetext={position.join(" of ")}
                style={format!("--done:{}%", 100 * step / count.saturating_sub(1).max(1))}
                min="0" max={count.saturating_sub(1).to_string()} {oninput} />
        </div>
    }
}
