//! All that one drawn pane shows, cheap to clone and to compare.

use crate::state::{ByAddress, Pane};
use crate::worker::Analysis;
use structurizer::ir::{BlockId, Edge};
use structurizer::story::{Moment, Story};
use structurizer::trace::{StageKind, Subject};
use structurizer::view::draw::{Diagram, Diagrams, GraphDiagram, Light, Overlay, Scene};
use structurizer::view::layout::{Folds, Rect};

/// The most subjects that a view tries to have in sight at once.
const FOLLOWED: usize = 12;

#[derive(Clone, PartialEq)]
pub struct PaneContent {
    pub pane: Pane,
    pub analysis: ByAddress<Analysis>,
    pub diagrams: ByAddress<Diagrams>,
    pub moment: ByAddress<Moment>,
    pub light: ByAddress<Light>,
    /// The graph with folds or instructions.
    pub custom: Option<ByAddress<GraphDiagram>>,
    pub selection: Option<Subject>,
    pub overlay: Option<ByAddress<Overlay>>,
    /// It is on a projector, where nobody pans.
    pub is_presented: bool,
}

impl PaneContent {
    pub fn story(&self) -> &Story {
        &self.analysis.story
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene { story: self.story(), moment: &self.moment, light: &self.light }
    }

    pub fn diagram(&self) -> Diagram<'_> {
        let diagrams = &self.diagrams;
        match self.pane {
            Pane::Dominators => Diagram::Tree(&diagrams.tree),
            Pane::Intervals => Diagram::Intervals(&diagrams.intervals),
            _ => Diagram::Graph(self.custom.as_deref().unwrap_or(diagrams.graph(&self.moment))),
        }
    }

    /// Whether the steps have yet to reach what the pane shows.
    pub fn is_early(&self) -> bool {
        match self.pane {
            Pane::Dominators => self.moment.stage().kind() < StageKind::Analysis,
            Pane::Intervals => self.moment.stage().kind() < StageKind::Planning,
            _ => false,
        }
    }

    pub fn has_same_diagram(&self, other: &Self) -> bool {
        match (self.diagram(), other.diagram()) {
            (Diagram::Graph(own), Diagram::Graph(other)) => std::ptr::eq(own, other),
            _ => self.analysis == other.analysis,
        }
    }

    pub fn locate(&self, subject: Subject) -> Option<Rect> {
        self.diagram().locate(self.story(), subject)
    }

    /// Where the step's subjects or the selection's are, the one that matters most first.
    pub fn places(&self, follows_selection: bool) -> Vec<Rect> {
        let (focus, witnesses) = match &self.overlay {
            Some(overlay) => (&overlay.focus, &overlay.witnesses),
            None => (&self.moment.focus, &self.moment.witnesses),
        };
        let subjects: Vec<_> = if follows_selection {
            let is_its = |it: &Subject| Some(*it) == self.selection || !focus.contains(it);
            self.light.brightest().filter(is_its).take(FOLLOWED).collect()
        } else {
            focus.iter().chain(witnesses).copied().take(FOLLOWED).collect()
        };
        let start = |subject| self.diagram().locate_start(self.story(), subject);
        subjects.into_iter().flat_map(|it| [start(it), self.locate(it)]).flatten().collect()
    }

    /// The block at which a subject can be folded or unfolded.
    pub fn fold_at(&self, subject: Subject) -> Option<BlockId> {
        let Diagram::Graph(diagram) = self.diagram() else { return None };
        let structure = &self.story().structure;
        let block = match subject {
            Subject::Block(block) => block,
            Subject::Label(id) => structure.loops[structure.loop_of(id)?].header,
            _ => return None,
        };
        let (head, hidden) = diagram.head(diagram.node(block)?);
        (hidden > 0 || Folds::can_fold(self.story(), block)).then_some(head)
    }

    /// The selected block's first edge, or the one after the selected edge.
    pub fn next_edge(&self) -> Option<Edge> {
        let graph = match self.diagram() {
            Diagram::Graph(diagram) => diagram.graph(self.story()),
            _ => &self.story().structure.prepared.graph,
        };
        let (from, last) = match self.selection? {
            Subject::Block(block) => (block, None),
            Subject::Edge(edge) => (edge.from, Some(edge.to)),
            _ => return None,
        };
        self.locate(Subject::Block(from))?;
        let mut targets = graph.targets(from).to_vec();
        targets.sort_unstable();
        let later = targets.iter().find(|&&to| Some(to) > last);
        later.or(targets.first()).map(|&to| Edge { from, to })
    }
}
