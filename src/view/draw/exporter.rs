//! Any view of a run at any step, drawn for a file rather than for a screen.

use super::diagrams::{chip_widths, intervals_layout, is_changed, tree_layout};
use super::structure::folded_structure;
use super::{Diagram, Drawing, GraphDiagram, GraphOptions, Light, Scene, Viewport, structure};
use crate::story::{Moment, Story};
use crate::trace::{Stage, StageKind};
use crate::view::layout::{IntervalsLayout, Rect, TreeLayout};
use crate::view::listing::{FoldedRows, Row, RowOptions};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// The most that an excerpt shows of a diagram, each way from its middle, and of the program.
const EXCERPT_REACH: i32 = 380;
const EXCERPT_ROWS: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    Graph,
    Dominators,
    Intervals,
    Structure,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Graph, Self::Dominators, Self::Intervals, Self::Structure];

    /// Its name on the command line and in file names.
    pub fn name(self) -> &'static str {
        ["graph", "dominators", "intervals", "structure"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Control-flow graph", "Dominator tree", "Order and intervals", "Structure"][self as usize]
    }

    /// Those that show what a stage does.
    pub fn of_stage(stage: Stage) -> &'static [Self] {
        match stage.kind() {
            StageKind::Input => &[Self::Graph],
            StageKind::Analysis => &[Self::Graph, Self::Dominators],
            StageKind::Planning => &[Self::Graph, Self::Intervals],
            kind if kind == StageKind::Writing || stage == Stage::Trampolines => {
                &[Self::Intervals, Self::Structure]
            }
            _ => &[Self::Structure],
        }
    }
}

/// Lays out each view when it is first drawn.
pub struct Exporter<'a> {
    pub story: &'a Story,
    options: GraphOptions,
    rows: RowOptions,
    folds: FoldedRows,
    /// As read, and as prepared.
    graphs: [OnceCell<GraphDiagram>; 2],
    tree: OnceCell<TreeLayout>,
    intervals: OnceCell<IntervalsLayout>,
}

impl<'a> Exporter<'a> {
    pub fn new(story: &'a Story, graph: &GraphOptions, rows: RowOptions) -> Self {
        let (folds, graphs, tree, intervals) = Default::default();
        Self { story, options: graph.clone(), rows, folds, graphs, tree, intervals }
    }

    /// The same, with these parts of the [whole](Self::whole) program folded.
    #[must_use]
    pub fn folding(self, folds: FoldedRows) -> Self {
        Self { folds, ..self }
    }

    /// All of a view, in full detail.
    pub fn whole(&self, view: View, moment: &Moment, light: &Light) -> Drawing {
        let scene = Scene { story: self.story, moment, light };
        match self.diagram(view, moment) {
            Some(diagram) => scene.draw(diagram, Viewport::Whole(diagram.bounds())),
            None => folded_structure(scene, &moment.rows(self.story, self.rows), &self.folds),
        }
    }

    /// As much of a view as can be read on a third of a page, around what is lit.
    pub fn excerpt(&self, view: View, moment: &Moment, light: &Light) -> Drawing {
        let scene = Scene { story: self.story, moment, light };
        let Some(diagram) = self.diagram(view, moment) else {
            let rows = moment.rows(self.story, self.rows);
            let find = |subject| rows.iter().position(|row: &Row| row.subject == subject);
            let lit = light.brightest().take(8).find_map(find).unwrap_or(0);
            let end = (lit + EXCERPT_ROWS / 2).max(EXCERPT_ROWS).min(rows.len());
            return structure(scene, &rows, end.saturating_sub(EXCERPT_ROWS)..end);
        };
        let bounds = diagram.bounds();
        let lit = light.brightest().find_map(|it| diagram.locate_start(self.story, it));
        let (x, y) = (bounds.width() / 2, bounds.height() / 2);
        let (x, y) = (x.min(EXCERPT_REACH), y.min(EXCERPT_REACH));
        let top = Rect { bottom: bounds.top, ..bounds };
        let middle = bounds.grown(-x, -y).clamp(lit.unwrap_or(top).centre());
        scene.draw(diagram, Viewport::Whole(Rect::at(middle).grown(x, y)))
    }

    fn diagram(&self, view: View, moment: &Moment) -> Option<Diagram<'_>> {
        let story = self.story;
        Some(match view {
            View::Graph => {
                let is_prepared = moment.stage() != Stage::Read || !is_changed(story);
                let lay_out = || GraphDiagram::new(story, is_prepared, &self.options);
                Diagram::Graph(self.graphs[usize::from(is_prepared)].get_or_init(lay_out))
            }
            View::Dominators => {
                Diagram::Tree(self.tree.get_or_init(|| tree_layout(story, &chip_widths(story))))
            }
            View::Intervals => Diagram::Intervals(
                self.intervals.get_or_init(|| intervals_layout(story, &chip_widths(story))),
            ),
            View::Structure => return None,
        })
    }
}
