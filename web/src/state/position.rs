//! A step, named so that it still means something after the graph has changed.

use std::fmt;
use structurizer::story::Story;
use structurizer::trace::Stage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StagePosition {
    /// So many steps into a stage.
    At(Stage, usize),
    #[default]
    End,
}

impl StagePosition {
    pub fn of(story: &Story, step: usize) -> Self {
        let stage = story.stage_at(step);
        if step == story.last_step() {
            Self::End
        } else {
            Self::At(stage, step - story.steps_of(stage).start)
        }
    }

    /// The nearest step that a story has.
    pub fn step(self, story: &Story) -> usize {
        let Self::At(stage, offset) = self else { return story.last_step() };
        let steps = story.steps_of(stage);
        (steps.start + offset.min(steps.len().saturating_sub(1))).min(story.last_step())
    }

    /// Reads what [`fmt::Display`] writes. Anything else is the end.
    pub fn parse(text: &str) -> Self {
        let at = text
            .rsplit_once('.')
            .and_then(|(name, offset)| Some(Self::At(Stage::named(name)?, offset.parse().ok()?)));
        at.unwrap_or_default()
    }
}

impl fmt::Display for StagePosition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(stage, offset) => write!(f, "{}.{offset}", stage.name().to_ascii_lowercase()),
            Self::End => f.write_str("end"),
        }
    }
}
