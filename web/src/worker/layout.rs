//! The job that lays out a graph with folds or instructions.

use super::{Files, Job};
use serde::{Deserialize, Serialize};
use structurizer::ir::{BlockId, Graph, IdVec};
use structurizer::view::layout::{GraphLayout, Size};

#[derive(Serialize, Deserialize)]
pub struct LayOut {
    pub graph: Graph,
    pub sizes: IdVec<BlockId, Size>,
}

impl Job for LayOut {
    const NAME: &str = "layout";
    type Reply = GraphLayout;

    fn run(self, _: &mut Files, reply: &dyn Fn(&GraphLayout)) {
        reply(&GraphLayout::new(&self.graph, &self.sizes));
    }
}
