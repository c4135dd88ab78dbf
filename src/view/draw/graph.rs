//! Draws the control-flow graph.

use super::figure::{Figure, Kind};
use super::lettering::{self, Font, INSTRUCTION_HEIGHT, NAME_HEIGHT};
use super::pen::Pen;
use super::{Emphasis, GraphDiagram, Scene, constructs};
use crate::ir::{BlockId, Edge, Exit};
use crate::trace::{Stage, Subject};
use crate::view::layout::{Point, Rect, Region, Route, labels};
use foldhash::HashMap;

/// Tints add up, so loops nested deeper than this have only an outline.
const TINTED_LOOPS: u32 = 4;

pub fn draw(scene: Scene, diagram: &GraphDiagram, pen: &mut Pen) {
    let painter = Painter { scene, diagram, lit_folds: lit_folds(scene, diagram) };
    let mut regions: Vec<Region> = pen.sees(&diagram.layout.region_index).collect();
    regions.sort_by_key(|region| region.depth);
    regions.into_iter().for_each(|region| painter.region(region, pen));
    constructs::draw_regions(&diagram.constructs, pen);
    constructs::draw_lit_edges(scene, diagram, pen);
    pen.sees(&diagram.layout.route_index).for_each(|route| painter.edge(route, pen));
    pen.sees(&diagram.layout.block_index).for_each(|node| painter.block(node, pen));
}

/// A fold is as bright as the brightest thing in it.
fn lit_folds(scene: Scene, diagram: &GraphDiagram) -> HashMap<BlockId, Emphasis> {
    let mut lit = HashMap::default();
    for subject in scene.light.brightest().take_while(|_| diagram.has_folds()) {
        let (Subject::Block(block) | Subject::Edge(Edge { from: block, .. })) = subject else {
            continue;
        };
        if let Some(node) = diagram.node(block).filter(|&node| diagram.head(node).1 > 0) {
            lit.entry(node).or_insert(scene.light.on(subject));
        }
    }
    lit
}

struct Painter<'a> {
    scene: Scene<'a>,
    diagram: &'a GraphDiagram,
    lit_folds: HashMap<BlockId, Emphasis>,
}

impl Painter<'_> {
    fn exists(&self, block: BlockId) -> bool {
        self.scene.moment.has_block(self.scene.story, block)
    }

    fn is_set_aside(&self, block: BlockId) -> bool {
        self.scene.moment.stage() != Stage::Read && !self.scene.story.structure.loops.reaches(block)
    }

    /// The loop that a block heads, once it is found.
    fn found_loop(&self, header: BlockId) -> Option<Subject> {
        let structure = &self.scene.story.structure;
        let natural =
            structure.loops.headed_by(header).filter(|&id| self.scene.moment.has_loop(id));
        natural.and_then(|id| structure.label_of(id)).map(Subject::Label)
    }

    fn region(&self, region: Region, pen: &mut Pen) {
        let Some(subject) = self.found_loop(self.diagram.head(region.header).0) else { return };
        let mut figure = self.scene.figure(Kind::Region, subject);
        figure.class_if("deep", region.depth >= TINTED_LOOPS);
        figure.shapes.push(pen.rect("tint", region.rect, 10));
        pen.add(figure);
        if pen.is_close() && region.rect.height() > 3 * NAME_HEIGHT {
            let shapes = vec![
                pen.rect("disc", Rect::at(region.climb).grown(8, 8), 8),
                pen.text("sign", Font::Chip, region.climb, lettering::NATURAL),
            ];
            let figure = self.scene.figure(Kind::Badge, subject);
            pen.add(Figure { shapes, classes: vec!["natural"], ..figure });
        }
    }

    fn block(&self, node: BlockId, pen: &mut Pen) {
        let ((block, hidden), rect) = (self.diagram.head(node), self.diagram.layout.blocks[node]);
        if !self.exists(block) {
            return pen.ghost(pen.rect("plate", rect, 6));
        }
        let mut figure = self.scene.block(block);
        figure.class_if("dead", self.is_set_aside(block));
        if hidden > 0 {
            figure.classes.push("folded");
            figure.emphasis = self.lit_folds.get(&node).copied().unwrap_or(Emphasis::Plain);
            let behind = rect.moved(3, 3);
            figure.shapes.push(pen.rect("plate", behind, 6));
        }
        let returns =
            hidden == 0 && self.diagram.graph(self.scene.story).exit(block) == Exit::Return;
        figure.shapes.push(pen.rect("plate", rect, if returns { NAME_HEIGHT / 2 } else { 6 }));
        let (title, lines) = self.diagram.caption(self.scene.story, node);
        let middle = Point::new(rect.centre().x, rect.top + NAME_HEIGHT / 2);
        figure.shapes.push(pen.text("name", Font::Name, middle, &title));
        for (line, index) in lines.iter().zip(0..).filter(|_| pen.is_close()) {
            let y = rect.top + NAME_HEIGHT + index * INSTRUCTION_HEIGHT + 6;
            figure.shapes.push(pen.text(
                "instruction",
                Font::Small,
                Point::new(rect.left + 10, y),
                line,
            ));
        }
        pen.add(figure);
    }

    fn edge(&self, route: Route, pen: &mut Pen) {
        let (edge, points) = (self.diagram.original(route.edge), self.diagram.layout.points(route));
        if !self.exists(edge.from) || !self.exists(edge.to) {
            return pen.ghost(pen.line("wire", points));
        }
        let mut figure = self.scene.figure(Kind::Edge, Subject::Edge(edge));
        let is_back = self.scene.story.structure.loops.is_back_edge(edge);
        figure.class_if("natural", is_back && self.found_loop(edge.to).is_some());
        figure.class_if("dead", self.is_set_aside(edge.from));
        figure.shapes = pen.arrow(points);
        if pen.is_close() && self.diagram.head(route.edge.from).1 == 0 {
            self.label(route, pen, &mut figure);
        }
        pen.add(figure);
    }

    /// Says which of its block's choices an edge is.
    fn label(&self, route: Route, pen: &mut Pen, figure: &mut Figure) {
        let (edge, graph) =
            (self.diagram.original(route.edge), self.diagram.graph(self.scene.story));
        if let Some((at, text)) = self.diagram.cases.get(&route.edge) {
            let room = labels::text_box(*at, Font::Small.width(text));
            if pen.shows(room) {
                pen.make_room(room);
            }
            figure.shapes.push(pen.text("case", Font::Small, *at, text));
        } else if let (Exit::Branch, &[yes, no]) = (graph.exit(edge.from), graph.targets(edge.from))
            && yes != no
        {
            let (class, letter) = if edge.to == yes { ("yes", "T") } else { ("no", "F") };
            figure.classes.push(class);
            let at = labels::letter(&self.diagram.layout, route);
            figure.shapes.push(pen.text("choice", Font::Small, at, letter));
        }
    }
}
