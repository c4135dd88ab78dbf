//! What holds of every layout, checked on its geometry alone.

use super::crossings;
use crate::graphs::{for_many, parse};
use std::collections::BTreeSet;
use structurizer::analysis::{Dominators, Loops};
use structurizer::generate::Family;
use structurizer::ir::{BlockId, Edge, Graph, IdVec};
use structurizer::strategy::{Strategy, structurize};
use structurizer::view::layout::{
    Folding, Folds, GraphLayout, Index, Point, Rect, Size, TreeLayout,
};
use structurizer::{Function, Story};

/// Blocks of many widths and heights, as names and instructions make them.
fn sizes(graph: &Graph) -> IdVec<BlockId, Size> {
    let mut rng = fastrand::Rng::with_seed(graph.target_count() as u64);
    let spread = [0, 12, 150][graph.len() % 3];
    let size = |_| Size::new(60 + 2 * rng.i32(0..=spread), 28 + rng.i32(0..=spread / 2));
    graph.blocks().map(size).collect()
}

fn lay_out(graph: &Graph) -> GraphLayout {
    GraphLayout::new(graph, &sizes(graph))
}

/// Each graph as read, and as each strategy prepares it.
fn for_many_layouts(mut test: impl FnMut(&Graph, &GraphLayout)) {
    for_many(300, 70, |graph| {
        test(graph, &lay_out(graph));
        for strategy in Strategy::ALL {
            let prepared = structurize(graph, strategy, &mut ()).prepared.graph;
            if prepared != *graph {
                test(&prepared, &lay_out(&prepared));
            }
        }
    });
}

fn segments(layout: &GraphLayout) -> Vec<(Edge, Rect)> {
    let own = |&route| layout.points(route).windows(2).map(move |ends| (route, ends));
    let all = layout.routes().iter().flat_map(own);
    all.map(|(route, ends)| (route.edge, Rect::through(ends))).collect()
}

fn assert_apart(rects: &[Rect]) {
    for (index, a) in rects.iter().enumerate() {
        let touching = rects[..index].iter().find(|b| a.grown(4, 4).meets(**b));
        assert_eq!(touching, None, "{a:?}");
    }
}

#[test]
fn blocks_keep_apart_with_the_entry_on_top() {
    for_many_layouts(|graph, layout| {
        assert_apart(layout.blocks.values());
        let loops = Loops::find(graph);
        for block in graph.blocks().skip(1).filter(|&block| loops.reaches(block)) {
            assert!(layout.blocks[BlockId::ENTRY].bottom < layout.blocks[block].top);
        }
    });
}

#[test]
fn every_edge_runs_at_right_angles_from_border_to_border() {
    let is_on = |rect: Rect, point| {
        rect.holds(Rect::at(point)) && !rect.grown(-1, -1).holds(Rect::at(point))
    };
    for_many_layouts(|graph, layout| {
        assert_eq!(layout.routes().len(), BTreeSet::from_iter(graph.edges()).len());
        for edge in graph.edges() {
            let points = layout.points(layout.route(edge).unwrap());
            assert!(is_on(layout.blocks[edge.from], points[0]), "{edge:?} {points:?}");
            assert!(is_on(layout.blocks[edge.to], points[points.len() - 1]), "{edge:?} {points:?}");
            let is_along_an_axis =
                |ends: &[Point]| (ends[0].x == ends[1].x) != (ends[0].y == ends[1].y);
            assert!(points.windows(2).all(is_along_an_axis), "{edge:?} {points:?}");
        }
    });
}

#[test]
fn no_edge_passes_through_a_block() {
    for_many_layouts(|_, layout| {
        for (edge, segment) in segments(layout) {
            for (block, rect) in layout.blocks.iter() {
                let margin = if block == edge.from || block == edge.to { -1 } else { 3 };
                assert!(!rect.grown(margin, margin).meets(segment), "{edge:?} {block:?}");
            }
        }
    });
}

/// Otherwise a reader could not tell where either goes.
#[test]
fn only_edges_with_an_end_in_common_run_together() {
    for_many_layouts(|_, layout| {
        let segments = segments(layout);
        let index = Index::new(segments.iter().map(|&segment| (segment, segment.1)));
        for &(edge, own) in &segments {
            for (other, rect) in index.within(own) {
                let is_parallel = (own.width() == 0) == (rect.width() == 0);
                let is_kin = edge.from == other.from || edge.to == other.to;
                assert!(is_kin || !is_parallel, "{edge:?} {other:?} {own:?} {rect:?}");
            }
        }
    });
}

#[test]
fn a_region_holds_exactly_its_loop_with_the_exits_below() {
    for_many_layouts(|graph, layout| {
        let loops = Loops::find(graph);
        assert_eq!(layout.regions().len(), loops.len());
        for (id, natural) in loops.iter() {
            let region = layout.region(natural.header).unwrap().rect;
            for (block, &rect) in layout.blocks.iter() {
                let is_inside = loops.holds(id, block);
                assert_eq!([region.holds(rect), region.meets(rect)], [is_inside; 2], "{block:?}");
            }
            for (other, inner) in loops.iter().filter(|&(other, _)| other != id) {
                let rect = layout.region(inner.header).unwrap().rect;
                let is_inside = loops.holds(id, inner.header);
                assert_eq!(region.grown(-2, -2).holds(rect), is_inside);
                assert_eq!(region.meets(rect), is_inside || loops.holds(other, natural.header));
            }
            let is_exit = |edge: &Edge| loops.holds(id, edge.from) && !loops.holds(id, edge.to);
            let is_reducible = loops.is_reducible();
            for edge in graph.edges().filter(is_exit).filter(|&edge| !loops.is_back_edge(edge)) {
                assert!(!is_reducible || layout.blocks[edge.to].top > region.bottom, "{edge:?}");
            }
        }
    });
}

fn crossings_of(graph: &Graph) -> usize {
    crossings::count(&crossings::lines_of(&lay_out(graph)))
}

#[test]
fn plain_graphs_have_no_crossings() {
    for seed in 0..400 {
        let size = if seed % 100 == 0 { 3000 } else { 4 + seed as usize % 150 };
        assert_eq!(crossings_of(&Family::Plain.generate(size, seed)), 0, "{size} {seed}");
    }
    for family in [Family::Diamonds, Family::Switch] {
        assert_eq!(crossings_of(&family.generate(100, 0)), 0, "{family:?}");
    }
}

/// Graphviz draws these with 478 and 940 crossings.
#[test]
fn graphs_with_jumps_have_few_crossings() {
    for (family, most) in [(Family::Goto, 717), (Family::Shader, 260)] {
        let graphs = (0..20).map(|index| family.generate(20 + 10 * index as usize, 300 + index));
        let count: usize = graphs.map(|graph| crossings_of(&graph)).sum();
        assert!(count <= most, "{family:?} {count}");
    }
}

#[test]
fn a_graph_that_is_not_planar_has_a_crossing() {
    let utilities = "e -> a, b, c\na -> x, y, z\nb -> x, y, z\nc -> x, y, z";
    assert!(crossings_of(&parse(utilities).graph) > 0);
}

#[test]
fn the_dominator_tree_keeps_blocks_apart_and_below_their_parents() {
    for_many(100, 200, |graph| {
        let dominators = Dominators::find(graph);
        let widths = sizes(graph).values().iter().map(|size| size.width).collect();
        let layout = TreeLayout::new(&dominators, &widths, 22);
        let blocks = &layout.blocks;
        assert_apart(&Vec::from_iter(blocks.values().iter().flatten().copied()));
        for &block in &dominators.preorder()[1..] {
            let parent = dominators.parent(block).unwrap();
            assert!(blocks[parent].unwrap().bottom < blocks[block].unwrap().top);
            for stretch in layout.line(&dominators, block).windows(2).map(Rect::through) {
                assert!(
                    blocks.values().iter().flatten().all(|it| !it.grown(-1, -1).meets(stretch))
                );
            }
        }
    });
}

#[test]
fn folding_keeps_every_block_and_every_edge_between_folds() {
    for_many(200, 70, |graph| {
        let mut rng = fastrand::Rng::with_seed(graph.len() as u64);
        let story = Story::record(Function::numbered("main", graph.clone()), Strategy::Vkd3d);
        let mut folds = Folds::overview(&story, &[], 40);
        for block in graph.blocks() {
            match rng.u32(0..20) {
                0..3 => folds.fold(&story, block),
                3 => folds.unfold(&story, block),
                4 => folds.reveal(&story, block),
                _ => {}
            }
        }
        let folding = Folding::new(graph, &folds.heads(&story, graph.len()));
        let shown: u32 = folding.heads.values().iter().map(|(_, hidden)| hidden + 1).sum();
        assert_eq!(shown as usize, graph.len());
        let is_between = |edge: &Edge| edge.from != edge.to || folding.heads[edge.to].1 == 0;
        let expected = graph.edges().map(|edge| folding.shown(edge)).filter(is_between);
        assert_eq!(BTreeSet::from_iter(folding.graph.edges()), expected.collect());
        for edge in folding.graph.edges() {
            assert_eq!(folding.shown(folding.original(edge)), edge);
        }
        assert_apart(lay_out(&folding.graph).blocks.values());
    });
}

#[test]
fn a_fold_is_a_loop_an_arm_an_if_region_or_a_straight_run() {
    let text = "a -> b\nb -> c\nc -> d, f\nd -> e\ne -> g\nf -> g\ng -> h\nh -> i\ni -> h, j";
    let story = Story::record(parse(text), Strategy::Vkd3d);
    for (head, expected) in [("a", "ab"), ("c", "cdef"), ("d", "de"), ("h", "hi"), ("j", "")] {
        let name = |&block: &_| story.function.block_name(block);
        let head = story.function.graph.blocks().find(|block| name(block) == head).unwrap();
        let mut folds = Folds::default();
        folds.fold(&story, head);
        let members = BTreeSet::from_iter(folds.members(&story, head).iter().map(name));
        assert_eq!(String::from_iter(members), expected);
    }
}

#[test]
fn a_large_function_folds_to_forty_nodes_around_what_is_kept() {
    for family in [Family::Shader, Family::Goto, Family::Nest, Family::Switch, Family::Diamonds] {
        for strategy in Strategy::ALL {
            let story =
                Story::record(Function::numbered("main", family.generate(300, 1)), strategy);
            let (graph, order) = (&story.structure.prepared.graph, story.chart.order.blocks());
            let nodes =
                |folds: &Folds| Folding::new(graph, &folds.heads(&story, graph.len())).graph.len();
            let kept = [order[100], order[101], order[250]];
            let overview = Folds::overview(&story, &kept, 40);
            assert!(matches!(nodes(&overview), 40 | 41), "{family:?}, {strategy:?}");
            assert!(kept.iter().all(|&block| !overview.holds(&story, block)));

            let near = Folds::neighbourhood(&story, kept[0]);
            assert!(nodes(&near) <= 30 && !near.holds(&story, kept[0]));
        }
    }
}

#[test]
fn a_wide_dominator_tree_is_a_narrow_outline() {
    for family in [Family::Switch, Family::Shader, Family::Goto] {
        let graph = family.generate(2000, 1);
        let layout =
            TreeLayout::new(&Dominators::find(&graph), &IdVec::filled(40, graph.len()), 22);
        assert!(layout.block_index.bounds().unwrap().width() <= 700, "{family:?}");
    }
}

#[test]
fn huge_graphs_need_little_stack_and_few_corners() {
    let test = || {
        for family in [Family::Nest, Family::Ladder, Family::Switch] {
            let graph = family.generate(100_000, 0);
            let layout = GraphLayout::new(&graph, &IdVec::filled(Size::new(60, 28), graph.len()));
            assert!(layout.routes().iter().all(|&route| layout.points(route).len() <= 6));
            TreeLayout::new(&Dominators::find(&graph), &IdVec::filled(40, graph.len()), 22);
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}
