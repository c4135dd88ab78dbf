//! Where a view's camera is, where it is going, and why.

use super::camera::{Camera, Pair};
use super::glide::Glide;
use super::picture::Picture;
use crate::state::Pane;
use structurizer::ir::{BlockId, Edge};
use structurizer::steps::Subject;
use structurizer::view::layout::Rect;

const QUICK: f64 = 180.0;
const JOURNEY: f64 = 550.0;

#[derive(Default)]
pub struct Steering {
    pub camera: Camera,
    pub glide: Option<Glide>,
    /// The user has moved the camera, so a new size or layout must not reset it.
    is_manual: bool,
}

impl Steering {
    /// Where the camera comes to rest.
    pub fn goal(&self) -> Camera {
        self.glide.as_ref().map_or(self.camera, |glide| glide.goal)
    }

    fn go(&mut self, goal: Camera, milliseconds: f64) {
        self.glide = Glide::new(self.camera, goal, milliseconds);
        if self.glide.is_none() {
            self.camera = goal;
        }
    }

    /// Moves as the user asks.
    pub fn steer(&mut self, goal: Camera, bounds: Rect, is_smooth: bool) {
        self.is_manual = true;
        self.go(goal.tethered(bounds), if is_smooth { QUICK } else { 0.0 });
    }

    pub fn advance(&mut self, time: f64) {
        match self.glide.as_mut().and_then(|glide| glide.at(time)) {
            Some(camera) => self.camera = camera,
            None => (self.camera, self.glide) = (self.goal(), None),
        }
    }

    pub fn go_home(&mut self, picture: &Picture) {
        let bounds = picture.sheet().bounds();
        let entry = picture.locate(Subject::Block(BlockId::ENTRY)).unwrap_or(bounds);
        // Bars take more room on the left of the order than edges do on its right.
        let entry = if picture.pane == Pane::Intervals { entry.moved(-40, 0) } else { entry };
        let places = picture.places(picture.selection.is_some());
        self.is_manual = false;
        self.go(self.camera.home(bounds, entry).showing(&places, bounds), 0.0);
    }

    /// Shows everything, or comes back to a readable scale if it does already.
    pub fn fit(&mut self, picture: &Picture) {
        let bounds = picture.sheet().bounds();
        let (was_fitted, fitted) = (self.goal(), self.camera.fitting(bounds));
        self.go_home(picture);
        if was_fitted != fitted && self.camera != fitted {
            self.steer(fitted, bounds, false);
        }
    }

    pub fn resize(&mut self, size: Pair, picture: &Picture) {
        if size != self.camera.size {
            self.go(Camera { size, ..self.goal() }, 0.0);
            if !self.is_manual {
                self.go_home(picture);
            }
        }
    }

    /// Keeps the selection, or else the middle of the pane, where it was in the old layout.
    pub fn change_sheet(&mut self, old: &Picture, new: &Picture) {
        let bounds = new.sheet().bounds();
        let is_small = |picture: &Picture| self.goal().sight().holds(picture.sheet().bounds());
        let is_same_run = old.analysis == new.analysis;
        let middle = || old.sheet().block_in(self.goal().sight()).map(Subject::Block);
        let anchor = new.selection.filter(|&it| is_same_run && old.locate(it).is_some());
        let anchor = anchor.or_else(middle).filter(|&it| new.story().has(it));
        let places = anchor.and_then(|it| old.locate(it).zip(new.locate(it)));
        match places.filter(|_| self.is_manual || !is_small(old)) {
            Some((from, to)) => {
                let corner = |rect: Rect| [rect.centre().x, rect.top].map(f64::from);
                let (from, to, goal) = (corner(from), corner(to), self.goal());
                let centre = [0, 1].map(|axis| goal.centre[axis] + to[axis] - from[axis]);
                self.go(Camera { centre, ..goal }.tethered(bounds), 0.0);
                if !self.is_manual && self.camera.fitting(bounds).scale >= self.camera.scale {
                    self.go_home(new);
                }
            }
            None => self.go_home(new),
        }
    }

    /// Brings the step's subjects, or the selection, into sight. A far move is a cut.
    pub fn follow(&mut self, picture: &Picture, follows_selection: bool) {
        let goal =
            self.goal().showing(&picture.places(follows_selection), picture.sheet().bounds());
        if goal != self.goal() {
            let is_near = goal.sight().meets(self.camera.sight());
            self.go(goal, if is_near { QUICK } else { 0.0 });
        }
    }

    /// Travels to an edge's target, or back to its source if the target is in sight already.
    pub fn travel(&mut self, picture: &Picture, edge: Edge) {
        let mut ends: Vec<_> = [edge.to, edge.from]
            .iter()
            .filter_map(|&it| picture.locate(Subject::Block(it)))
            .collect();
        ends.sort_by_key(|&end| self.camera.sight().holds(end));
        self.go(self.camera.showing(&ends, picture.sheet().bounds()), JOURNEY);
    }
}
