//! The job that groups a graph into its folds and lays it out, with or without instructions.

use super::{Files, Job};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use structurizer::view::draw::{GraphDiagram, GraphOptions};

/// Its input is that of a [`StoredStory`](super::StoredStory).
#[derive(Serialize, Deserialize)]
pub struct LayOut {
    pub is_prepared: bool,
    pub options: Rc<GraphOptions>,
}

impl Job for LayOut {
    const NAME: &str = "layout";
    type Reply = GraphDiagram;

    fn run(self, files: &mut Files, reply: &dyn Fn(&GraphDiagram)) {
        reply(&GraphDiagram::new(files.story(), self.is_prepared, &self.options));
    }
}
