//! Draws the dominator tree.

use super::figure::{Figure, Kind};
use super::pen::Pen;
use super::{Emphasis, Scene};
use crate::story::Event;
use crate::trace::Subject;
use crate::view::layout::TreeLayout;

pub fn draw(scene: Scene, layout: &TreeLayout, pen: &mut Pen) {
    let Scene { story, moment, light } = scene;
    for block in pen.sees(&layout.line_index) {
        let wire = pen.line("wire", &layout.line(&story.dominators, block));
        if !moment.has_dominator(block) {
            pen.ghost(wire);
            continue;
        }
        // The way from the root down to the selected block is the list of its dominators.
        let leads_to_selection = light.brightest().next().is_some_and(|subject| {
            matches!(subject, Subject::Block(below) if story.dominators.dominates(block, below))
                && light.on(subject) == Emphasis::Selected
        });
        let emphasis = match moment.event {
            Event::Dominator(found)
                if found == block && light.on(Subject::Block(block)) >= Emphasis::Focus =>
            {
                Emphasis::Focus
            }
            _ if leads_to_selection => Emphasis::Related,
            _ => Emphasis::Plain,
        };
        pen.add(Figure { emphasis, shapes: vec![wire], ..Figure::new(Kind::Edge) });
    }
    for block in pen.sees(&layout.block_index) {
        let rect = layout.blocks[block].unwrap_or_default();
        if moment.has_dominator(block) {
            pen.chip(scene.block(block), rect);
        } else {
            pen.ghost(pen.rect("plate", rect, 5));
        }
    }
}
