//! A run's geometry, view by view, and where each subject lies in it.

use super::cases::{self, Cases};
use super::constructs::{Declared, Piece};
use super::lettering;
use super::pen::Pen;
use super::{Drawing, Viewport};
use crate::ir::{BlockId, Edge, Graph, IdVec};
use crate::story::{Moment, Story};
use crate::trace::{Stage, Subject};
use crate::view::layout::{
    Folding, Folds, GraphLayout, Index, IntervalsLayout, Point, Rect, Region, Size, TreeLayout,
    needed_by,
};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

const TREE_BLOCK_HEIGHT: i32 = 22;
/// Around a diagram's contents, for labels and badges.
const MARGIN: i32 = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagrams {
    /// The graph as read, if preparing changes it.
    read: Option<GraphDiagram>,
    prepared: GraphDiagram,
    pub tree: TreeLayout,
    pub intervals: IntervalsLayout,
}

impl Diagrams {
    pub fn new(story: &Story) -> Self {
        let graph = |is_prepared| GraphDiagram::new(story, is_prepared, &GraphOptions::default());
        let widths = chip_widths(story);
        Self {
            read: is_changed(story).then(|| graph(false)),
            prepared: graph(true),
            tree: tree_layout(story, &widths),
            intervals: intervals_layout(story, &widths),
        }
    }

    /// The graph as it is at a moment.
    pub fn graph(&self, moment: &Moment) -> &GraphDiagram {
        self.read.as_ref().filter(|_| moment.stage() == Stage::Read).unwrap_or(&self.prepared)
    }
}

/// Whether preparing changes the graph.
pub(super) fn is_changed(story: &Story) -> bool {
    story.function.graph != story.structure.prepared.graph
}

pub(super) fn chip_widths(story: &Story) -> IdVec<BlockId, i32> {
    let blocks = story.structure.prepared.graph.blocks();
    blocks.map(|block| lettering::chip_width(&story.names().block(block))).collect()
}

pub(super) fn tree_layout(story: &Story, widths: &IdVec<BlockId, i32>) -> TreeLayout {
    TreeLayout::new(&story.dominators, widths, TREE_BLOCK_HEIGHT)
}

pub(super) fn intervals_layout(story: &Story, widths: &IdVec<BlockId, i32>) -> IntervalsLayout {
    let widest = story.chart.order.blocks().iter().map(|&block| widths[block]).max();
    IntervalsLayout::new(&story.structure, &story.chart, widest.unwrap_or_default().max(48))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphOptions {
    pub has_instructions: bool,
    pub folds: Folds,
}

/// The numbers of nodes that an overview tries, and the side of the square that it should fit in.
const OVERVIEW_NODES: [usize; 3] = [40, 32, 24];
const OVERVIEW_SIDE: i32 = 1250;

/// Folds a large function to 40 nodes, or to fewer if their names could not be read all at once.
pub fn overview(story: &Story, kept: &[BlockId]) -> Folds {
    let mut options = GraphOptions::default();
    let fits = |options: &GraphOptions| {
        let bounds = GraphDiagram::new(story, true, options).layout.bounds();
        bounds.width().max(bounds.height()) <= OVERVIEW_SIDE
    };
    for nodes in OVERVIEW_NODES {
        options.folds = Folds::overview(story, kept, nodes);
        if options.folds.is_empty() || fits(&options) {
            break;
        }
    }
    options.folds
}

/// The nodes of the graph as read or as prepared, before they are laid out. Some are folds.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct GraphPlan {
    is_prepared: bool,
    has_instructions: bool,
    folding: Option<Folding>,
    /// What each fold holds, in a few words, by its first block.
    summaries: BTreeMap<BlockId, String>,
    declared: Declared,
}

impl GraphPlan {
    fn new(story: &Story, is_prepared: bool, options: &GraphOptions) -> Self {
        let (whole, folds) = (whole_graph(story, is_prepared), &options.folds);
        let folding =
            (!folds.is_empty()).then(|| Folding::new(whole, &folds.heads(story, whole.len())));
        let heads =
            folding.iter().flat_map(|it| it.heads.values()).filter(|(_, hidden)| *hidden > 0);
        let summaries = heads
            .filter_map(|&(head, _)| Some((head, summary(story, folds.members(story, head))?)));
        let summaries = summaries.collect();
        Self {
            is_prepared,
            has_instructions: options.has_instructions,
            folding,
            summaries,
            declared: Declared::of(story),
        }
    }

    /// The graph of the nodes.
    fn graph<'a>(&'a self, story: &'a Story) -> &'a Graph {
        self.folding.as_ref().map_or(whole_graph(story, self.is_prepared), |it| &it.graph)
    }

    /// The room that each node takes.
    fn sizes(&self, story: &Story) -> IdVec<BlockId, Size> {
        let captions = self.graph(story).blocks().map(|node| self.caption(story, node));
        captions.map(|(title, lines)| lettering::block_size(&title, &lines)).collect()
    }

    fn head(&self, node: BlockId) -> (BlockId, u32) {
        self.folding.as_ref().map_or((node, 0), |folding| folding.heads[node])
    }

    fn caption<'a>(&'a self, story: &'a Story, node: BlockId) -> (String, Vec<Cow<'a, str>>) {
        let (block, hidden) = self.head(node);
        let name = lettering::short_name(&story.names().block(block)).into_owned();
        let roles = self.declared.roles(block).iter().map(Cow::from);
        match (hidden, self.has_instructions) {
            (0, true) => {
                let original = story.structure.prepared.uncopied(block);
                (name, roles.chain(lettering::instructions(&story.function, original)).collect())
            }
            (0, false) => (name, roles.collect()),
            _ => {
                let summary = self.summaries.get(&block).map(|summary| format!(" {summary}"));
                (format!("{name} +{hidden}{}", summary.unwrap_or_default()), Vec::new())
            }
        }
    }
}

/// The sign of a loop if some blocks hold any, with their number if there are several.
fn summary(story: &Story, blocks: &[BlockId]) -> Option<String> {
    let loops = &story.structure.loops;
    let end = story.chart.order.position(*blocks.last()?);
    let is_whole =
        |id: &_| loops.latches(*id).iter().all(|&it| story.chart.order.position(it) <= end);
    match blocks.iter().filter_map(|&block| loops.headed_by(block)).filter(is_whole).count() {
        0 => None,
        1 => Some(lettering::NATURAL.into()),
        count => Some(format!("{}{count}", lettering::NATURAL)),
    }
}

/// The nodes of a graph, with their layout.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphDiagram {
    plan: GraphPlan,
    pub layout: GraphLayout,
    pub(super) constructs: Index<Piece>,
    pub(super) cases: Cases,
}

impl GraphDiagram {
    pub fn new(story: &Story, is_prepared: bool, options: &GraphOptions) -> Self {
        let plan = GraphPlan::new(story, is_prepared, options);
        let layout = GraphLayout::new(plan.graph(story), &plan.sizes(story));
        let constructs = plan.declared.pieces(&layout, |node| plan.head(node).0);
        let diagram = Self { plan, layout, constructs, cases: Cases::new() };
        Self { cases: cases::place(story, &diagram), ..diagram }
    }

    pub fn is_prepared(&self) -> bool {
        self.plan.is_prepared
    }

    /// The graph, without any folds.
    pub fn graph<'a>(&self, story: &'a Story) -> &'a Graph {
        whole_graph(story, self.plan.is_prepared)
    }

    /// A node's first block, and the number of others that it hides.
    pub fn head(&self, node: BlockId) -> (BlockId, u32) {
        self.plan.head(node)
    }

    /// The node that shows a block, unless this graph has no such block.
    pub fn node(&self, block: BlockId) -> Option<BlockId> {
        match &self.plan.folding {
            Some(folding) => folding.nodes.get(block).copied(),
            None => self.layout.blocks.get(block).map(|_| block),
        }
    }

    /// The edge that an edge between nodes stands for.
    pub fn original(&self, shown: Edge) -> Edge {
        self.plan.folding.as_ref().map_or(shown, |folding| folding.original(shown))
    }

    pub fn has_folds(&self) -> bool {
        self.plan.folding.is_some()
    }

    /// A node's title, and the lines below it.
    pub fn caption<'a>(&'a self, story: &'a Story, node: BlockId) -> (String, Vec<Cow<'a, str>>) {
        self.plan.caption(story, node)
    }

    fn line(&self, edge: Edge) -> Option<&[Point]> {
        let shown = Edge { from: self.node(edge.from)?, to: self.node(edge.to)? };
        Some(self.layout.points(self.layout.route(shown)?))
    }
}

fn whole_graph(story: &Story, is_prepared: bool) -> &Graph {
    if is_prepared { &story.structure.prepared.graph } else { &story.function.graph }
}

/// The geometry of one view.
#[derive(Clone, Copy)]
pub enum Diagram<'a> {
    Graph(&'a GraphDiagram),
    Tree(&'a TreeLayout),
    Intervals(&'a IntervalsLayout),
}

impl<'a> Diagram<'a> {
    pub fn bounds(self) -> Rect {
        let contents = match self {
            Self::Graph(diagram) => diagram.layout.bounds(),
            Self::Tree(layout) => layout.block_index.bounds().unwrap_or_default(),
            Self::Intervals(layout) => layout.bounds,
        };
        contents.grown(MARGIN, MARGIN)
    }

    /// The box around a subject, if this view shows it.
    pub fn locate(self, story: &Story, subject: Subject) -> Option<Rect> {
        let structure = &story.structure;
        match (self, subject) {
            (_, Subject::Edge(edge)) => self.line(story, edge).map(|line| Rect::through(&line)),
            (Self::Graph(diagram), Subject::Block(block)) => {
                Some(diagram.layout.blocks[diagram.node(block)?])
            }
            (Self::Graph(diagram), Subject::Label(id)) => {
                let node = diagram.node(structure.loops[structure.loop_of(id)?].header)?;
                Some(diagram.layout.region(node).map_or(diagram.layout.blocks[node], |it| it.rect))
            }
            (Self::Tree(layout), Subject::Block(block)) => layout.blocks[block],
            (Self::Intervals(layout), Subject::Block(block)) => structure
                .loops
                .reaches(block)
                .then(|| layout.block(story.chart.order.position(block))),
            (Self::Intervals(layout), Subject::Label(id)) => {
                Some(layout.bar(id, story.chart.intervals[id]))
            }
            (Self::Intervals(layout), Subject::Trampoline(id)) => {
                let bar = layout.bar(id, story.chart.intervals[id]);
                Some(Rect { top: bar.bottom, ..bar })
            }
            _ => None,
        }
    }

    /// Where a subject starts. An edge or a loop may be too long to see whole.
    pub fn locate_start(self, story: &Story, subject: Subject) -> Option<Rect> {
        match subject {
            Subject::Edge(edge) => self.locate(story, Subject::Block(edge.from)),
            _ => (self.locate(story, subject))
                .map(|rect| Rect { bottom: rect.bottom.min(rect.top + 40), ..rect }),
        }
    }

    /// The corners of an edge, if this view shows it.
    pub fn line(self, story: &Story, edge: Edge) -> Option<Vec<Point>> {
        let structure = &story.structure;
        match self {
            Self::Graph(diagram) => diagram.line(edge).map(Vec::from),
            Self::Intervals(layout) => Some(
                layout.arc(&story.chart, edge, needed_by(structure, &story.chart, edge)?).into(),
            ),
            Self::Tree(_) => None,
        }
    }

    /// Some block that lies in an area.
    pub fn block_in(self, area: Rect) -> Option<BlockId> {
        let found = self.blocks().within(area).next()?;
        Some(if let Self::Graph(diagram) = self { diagram.head(found).0 } else { found })
    }

    /// The whole diagram in rough, for a minimap.
    pub fn overview(self, story: &Story) -> Drawing {
        let mut pen = Pen::new(Viewport::Window { area: self.bounds(), scale: 1.0 });
        self.sketch(story, &mut pen);
        pen.finish()
    }

    pub(super) fn blocks(self) -> &'a Index<BlockId> {
        match self {
            Self::Graph(diagram) => &diagram.layout.block_index,
            Self::Tree(layout) => &layout.block_index,
            Self::Intervals(layout) => &layout.block_index,
        }
    }

    /// Draws the outlines of what is in sight, as they are at the last step.
    pub(super) fn sketch(self, story: &Story, pen: &mut Pen) {
        match self {
            Self::Graph(GraphDiagram { layout, .. }) => {
                pen.sketch_boxes("loops", &layout.region_index, |region: Region| region.rect);
                pen.sketch_lines(&layout.route_index, |route| layout.points(route));
            }
            Self::Tree(layout) => {
                pen.sketch_lines(&layout.line_index, |it| layout.line(&story.dominators, it));
            }
            Self::Intervals(layout) => {
                let bar = |id| layout.bar(id, story.chart.intervals[id]);
                pen.sketch_boxes("loops", &layout.bar_index, bar);
                pen.sketch_lines(&layout.edge_index, |(edge, id)| {
                    layout.arc(&story.chart, edge, id)
                });
            }
        }
        pen.sketch_boxes("blocks", self.blocks(), |block| match self {
            Self::Graph(diagram) => diagram.layout.blocks[block],
            _ => self.locate(story, Subject::Block(block)).unwrap_or_default(),
        });
    }
}
