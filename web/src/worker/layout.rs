//! The job that groups a graph into its folds and lays it out, with or without instructions.

use super::{Encoded, Files, Job};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use structurizer::story::Story;
use structurizer::view::draw::{GraphDiagram, GraphOptions};

#[derive(Serialize, Deserialize)]
pub struct LayOut {
    pub story: Encoded<Story>,
    pub is_prepared: bool,
    pub options: Rc<GraphOptions>,
}

impl Job for LayOut {
    const NAME: &str = "layout";
    type Reply = GraphDiagram;

    fn run(self, _: &mut Files, reply: &dyn Fn(&GraphDiagram)) {
        reply(&GraphDiagram::new(&self.story, self.is_prepared, &self.options));
    }
}
