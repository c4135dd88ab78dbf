//! Names the edges that leave a switch.

use super::GraphDiagram;
use super::lettering::{self, Font};
use crate::ir::{Edge, Exit};
use crate::story::Story;
use crate::view::layout::Point;
use crate::view::layout::labels::CasePlacer;
use std::collections::BTreeMap;

/// A switch with more cases than this has no room to label them.
const LABELLED_CASES: usize = 256;

/// Where each label starts and what it says, by its edge between nodes.
pub type Cases = BTreeMap<Edge, (Point, String)>;

pub fn place(story: &Story, diagram: &GraphDiagram) -> Cases {
    let (graph, layout) = (diagram.graph(story), &diagram.layout);
    let ends_with = |node, exit| matches!(diagram.head(node), (it, 0) if graph.exit(it) == exit);
    let mut placer = CasePlacer::new(layout, |node| ends_with(node, Exit::Branch));
    let routes = layout.routes().iter().filter(|route| ends_with(route.edge.from, Exit::Switch));
    let labels = routes.filter_map(|&route| {
        let text = text(story, diagram, diagram.original(route.edge))?;
        Some((route.edge, (placer.place(route, Font::Small.width(&text)), text)))
    });
    labels.collect()
}

fn text(story: &Story, diagram: &GraphDiagram, edge: Edge) -> Option<String> {
    let targets = diagram.graph(story).targets(edge.from);
    if targets.len() > LABELLED_CASES {
        return None;
    }
    let mut own = (0..targets.len()).filter(|&index| targets[index] == edge.to);
    let value = |case| story.function.case(story.structure.prepared.uncopied(edge.from), case);
    let first = own.next()?.checked_sub(1).map_or("else".into(), value);
    let more = if own.next().is_some() { "…" } else { "" };
    Some(lettering::short_name(&(first + more)).into_owned())
}
