//! Where a view's camera is, where it is going, and why.

use super::animation::CameraAnimation;
use super::camera::{Camera, Pair};
use super::content::PaneContent;
use crate::state::Pane;
use structurizer::ir::{BlockId, Edge};
use structurizer::trace::Subject;

use structurizer::view::layout::Rect;

const QUICK: f64 = 180.0;
const JOURNEY: f64 = 550.0;

#[derive(Default)]
pub struct CameraControl {
    pub camera: Camera,
    pub animation: Option<CameraAnimation>,
    /// The user has moved the camera, so a new size or layout must not reset it.
    is_manual: bool,
}

impl CameraControl {
    /// Where the camera comes to rest.
    pub fn goal(&self) -> Camera {
        self.animation.as_ref().map_or(self.camera, |animation| animation.goal)
    }

    fn go(&mut self, goal: Camera, milliseconds: f64) {
        self.animation = CameraAnimation::new(self.camera, goal, milliseconds);
        if self.animation.is_none() {
            self.camera = goal;
        }
    }

    /// Moves as the user asks.
    pub fn steer(&mut self, goal: Camera, bounds: Rect, is_smooth: bool) {
        self.is_manual = true;
        self.go(goal.tethered(bounds), if is_smooth { QUICK } else { 0.0 });
    }

    pub fn advance(&mut self, time: f64) {
        match self.animation.as_mut().and_then(|animation| animation.at(time)) {
            Some(camera) => self.camera = camera,
            None => (self.camera, self.animation) = (self.goal(), None),
        }
    }

    pub fn go_home(&mut self, content: &PaneContent) {
        let bounds = content.diagram().bounds();
        let entry = content.locate(Subject::Block(BlockId::ENTRY)).unwrap_or(bounds);
        // Bars take more room on the left of the order than edges do on its right.
        let entry = if content.pane == Pane::Intervals { entry.moved(-40, 0) } else { entry };
        let places = content.places(content.selection.is_some());
        self.is_manual = false;
        self.go(showing(self.camera.home(bounds, entry), &places, content), 0.0);
    }

    /// Shows everything, or comes back to a readable scale if it does already.
    pub fn fit(&mut self, content: &PaneContent) {
        let bounds = content.diagram().bounds();
        let (was_fitted, fitted) = (self.goal(), self.camera.fitting(bounds));
        self.go_home(content);
        if was_fitted != fitted && self.camera != fitted {
            self.steer(fitted, bounds, false);
        }
    }

    pub fn resize(&mut self, size: Pair, content: &PaneContent) {
        if size != self.camera.size {
            self.go(Camera { size, ..self.goal() }, 0.0);
            if !self.is_manual {
                self.go_home(content);
            }
        }
    }

    /// Keeps the selection, or else the middle of the pane, where it was in the old layout.
    pub fn change_diagram(&mut self, old: &PaneContent, new: &PaneContent) {
        let bounds = new.diagram().bounds();
        let is_small =
            |content: &PaneContent| self.goal().sight().holds(content.diagram().bounds());
        let is_same_run = old.analysis == new.analysis;
        let middle = || old.diagram().block_in(self.goal().sight()).map(Subject::Block);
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
    pub fn follow(&mut self, content: &PaneContent, follows_selection: bool) {
        let goal = showing(self.goal(), &content.places(follows_selection), content);
        if goal != self.goal() {
            let is_near = goal.sight().meets(self.camera.sight());
            self.go(goal, if is_near { QUICK } else { 0.0 });
        }
    }

    /// Travels to an edge's target, or back to its source if the target is in sight already.
    pub fn travel(&mut self, content: &PaneContent, edge: Edge) {
        let mut ends: Vec<_> = [edge.to, edge.from]
            .iter()
            .filter_map(|&it| content.locate(Subject::Block(it)))
            .collect();
        ends.sort_by_key(|&end| self.camera.sight().holds(end));
        self.go(self.camera.showing(&ends, content.diagram().bounds()), JOURNEY);
    }
}

/// On a projector, places that lie apart are worth a smaller scale.
fn showing(camera: Camera, places: &[Rect], content: &PaneContent) -> Camera {
    let show = if content.is_presented { Camera::framing } else { Camera::showing };
    show(camera, places, content.diagram().bounds())
}
