//! What the drawings light, worked out once for all of them.

use super::{ByAddress, State};
use crate::worker::light;
use structurizer::story::Moment;
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;

pub(super) type LightInputs =
    (Option<ByAddress<Moment>>, Option<Subject>, Option<ByAddress<Overlay>>);

impl State {
    pub(super) fn update_light(&mut self) {
        let causes = (
            self.moment.clone().map(ByAddress),
            self.selection,
            self.overlay.clone().map(ByAddress),
        );
        if std::mem::replace(&mut self.lit, causes) == self.lit {
            return;
        }
        let light = |(story, moment)| light(story, moment, self.selection, self.overlay.as_deref());
        self.light = self.story().zip(self.moment.as_deref()).map(light).unwrap_or_default().into();
    }
}
