//! Draws the block order, its intervals, and the edges that need them.

use super::Scene;
use super::figure::{Figure, Kind};
use super::lettering::{self, Font};
use super::pen::Pen;
use crate::ir::{Edge, Id};
use crate::program::Label;
use crate::strategy::{ChartState, Interval};
use crate::trace::Subject;
use crate::view::layout::{IntervalsLayout, Point, Rect};

/// The most ready blocks that are listed.
const READY_SHOWN: usize = 24;
const LABEL_HEIGHT: i32 = 18;

pub fn draw(scene: Scene, layout: &IntervalsLayout, pen: &mut Pen) {
    let Scene { story, moment, .. } = scene;
    for id in pen.sees(&layout.bar_index) {
        if let Some(interval) = moment.interval(story, id) {
            bar(scene, id, interval, layout.bar(id, interval), pen);
        }
    }
    for (edge, id) in pen.sees(&layout.edge_index) {
        let is_served = story.structure.loops.is_back_edge(edge)
            || moment.chart.served.as_ref().is_none_or(|served| served.contains(&edge));
        if let Some(interval) = moment.interval(story, id).filter(|_| is_served) {
            arc(scene, edge, interval, &layout.arc(&story.chart, edge, id), pen);
        }
    }
    for block in pen.sees(&layout.block_index) {
        let position = story.chart.order.position(block);
        let rect = layout.block(position);
        let at = Point::new(rect.left - 5, rect.centre().y);
        let number = pen.text("position", Font::Small, at, &position.to_string());
        if moment.chart.is_placed[position as usize] {
            pen.chip(Figure { shapes: vec![number], ..scene.block(block) }, rect);
        } else {
            pen.ghost(pen.rect("plate", rect, 5));
        }
    }
    ready(scene, layout, pen);
}

/// Lists the ready blocks beside the empty positions, the latest arrival first.
fn ready(scene: Scene, layout: &IntervalsLayout, pen: &mut Pen) {
    let ChartState { ready, is_placed, .. } = &scene.moment.chart;
    let ready = ready.as_deref().unwrap_or_default();
    let next = is_placed.partition_point(|&is_placed| is_placed) as u32;
    if ready.is_empty() || next == 0 {
        return;
    }
    let more = ready.len().saturating_sub(READY_SHOWN);
    let heading = if more > 0 { format!("ready: {}", ready.len()) } else { "ready".into() };
    let at = layout.waiting(next - 1).centre().moved(0, 5);
    let shapes = vec![pen.text("heading", Font::Small, at, &heading)];
    pen.add(Figure { shapes, ..Figure::new(Kind::Badge) });
    for (&block, position) in ready[more..].iter().rev().zip(next..) {
        let mut figure = scene.block(block);
        figure.classes.push("waiting");
        pen.chip(figure, layout.waiting(position));
    }
}

fn bar(scene: Scene, id: Label, interval: Interval, rect: Rect, pen: &mut Pen) {
    let (class, glyph) = lettering::of_label(interval.kind);
    let label = Rect { bottom: rect.top + LABEL_HEIGHT, ..rect };
    let foot = Point::new(rect.centre().x, rect.bottom);
    let stem = [Point::new(foot.x, label.bottom), foot, Point::new(rect.right, foot.y)];
    let mut figure = scene.figure(Kind::Bar, Subject::Label(id));
    figure.classes.push(class);
    figure.class_if("gone", scene.light.is_rewritten_away(id));
    figure.shapes = vec![
        pen.line("stem", &stem),
        pen.rect("tag", label, 5),
        pen.text("number", Font::Chip, label.centre(), &format!("{glyph}{}", id.index())),
    ];
    pen.add(figure);
    if scene.light.has_trampoline(id) {
        let figure = scene.figure(Kind::Badge, Subject::Trampoline(id));
        mark(figure, "trampoline", lettering::TRAMPOLINE, foot, pen);
    }
}

fn arc(scene: Scene, edge: Edge, interval: Interval, points: &[Point; 4], pen: &mut Pen) {
    let (subject, classes) = (Subject::Edge(edge), vec![lettering::of_label(interval.kind).0]);
    pen.add(Figure { shapes: pen.arrow(points), classes, ..scene.figure(Kind::Edge, subject) });
    if scene.light.has_launcher(edge) {
        let figure = scene.figure(Kind::Badge, subject);
        mark(figure, "launcher", lettering::LAUNCHER, points[0].moved(1, 2), pen);
    }
}

pub(super) fn mark(figure: Figure, class: &'static str, glyph: &str, at: Point, pen: &mut Pen) {
    let shapes = vec![pen.text("mark", Font::Name, at.moved(0, -1), glyph)];
    pen.add(Figure { shapes, classes: vec![class], ..figure });
}
