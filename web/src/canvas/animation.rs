//! A smooth move of the camera.

use super::camera::Camera;
use crate::browser;
use gloo_render::{AnimationFrame, request_animation_frame};
use yew::Callback;

pub struct CameraAnimation {
    from: Camera,
    pub goal: Camera,
    milliseconds: f64,
    started: Option<f64>,
    /// Dropping it cancels the next frame.
    next: Option<AnimationFrame>,
}

impl CameraAnimation {
    /// There is none for a user who asks for less motion.
    pub fn new(from: Camera, goal: Camera, milliseconds: f64) -> Option<Self> {
        let query = browser::window().match_media("(prefers-reduced-motion: reduce)");
        let is_welcome = !query.ok().flatten().is_some_and(|query| query.matches());
        let animation = Self { from, goal, milliseconds, started: None, next: None };
        (is_welcome && from != goal && milliseconds > 0.0).then_some(animation)
    }

    pub fn await_frame(&mut self, on_frame: Callback<f64>) {
        self.next = Some(request_animation_frame(move |time| on_frame.emit(time)));
    }

    /// Where the camera is at a time, unless it has arrived.
    pub fn at(&mut self, time: f64) -> Option<Camera> {
        let part = (time - *self.started.get_or_insert(time - 16.0)) / self.milliseconds;
        (part < 1.0).then(|| self.from.towards(self.goal, part * part * (3.0 - 2.0 * part)))
    }
}
