//! Dominators and loops, against petgraph and against their definitions.

use crate::graphs::for_many;
use petgraph::algo::dominators::simple_fast;
use petgraph::algo::tarjan_scc;
use petgraph::visit::{DfsPostOrder, Walker};
use std::collections::BTreeSet;
use structurizer::analysis::{Dominators, Loops, cyclic_components, reverse_postorder};
use structurizer::ir::{BlockId, Edge, Id};

#[test]
fn dominators_agree_with_petgraph() {
    for_many(500, 70, |graph| {
        let (ours, theirs) = (Dominators::find(graph), simple_fast(graph, BlockId::ENTRY));
        for block in graph.blocks() {
            assert_eq!(ours.parent(block), theirs.immediate_dominator(block));
            let expected: BTreeSet<_> = theirs.dominators(block).into_iter().flatten().collect();
            assert_eq!(
                graph
                    .blocks()
                    .filter(|&other| ours.dominates(other, block))
                    .collect::<BTreeSet<_>>(),
                expected
            );
        }
    });
}

#[test]
fn orders_and_components_agree_with_petgraph() {
    for_many(500, 70, |graph| {
        let mut postorder: Vec<_> = DfsPostOrder::new(graph, BlockId::ENTRY).iter(graph).collect();
        postorder.reverse();
        assert_eq!(reverse_postorder(graph), postorder);

        let is_kept = |block: &BlockId| block.index() % 7 != 3;
        let kept: Vec<_> = graph.blocks().filter(is_kept).collect();
        let edges = graph.edges().filter(|edge| is_kept(&edge.from) && is_kept(&edge.to));
        let edges = edges.map(|edge| (edge.from.index() as u32, edge.to.index() as u32));
        let theirs = tarjan_scc(&petgraph::Graph::<(), ()>::from_edges(edges));
        let theirs = theirs.iter().filter(|nodes| nodes.len() > 1);
        let theirs = theirs.map(|nodes| nodes.iter().map(|it| BlockId::new(it.index())).collect());
        let ours = cyclic_components(&kept, |block| graph.targets(block));
        let ours: BTreeSet<_> = ours.into_iter().map(BTreeSet::from_iter).collect();
        assert_eq!(ours, theirs.collect());
    });
}

#[test]
fn loops_agree_with_their_definition() {
    for_many(500, 70, |graph| {
        let (loops, dominators) = (Loops::find(graph), Dominators::find(graph));
        let is_back = |edge: &Edge| dominators.dominates(edge.to, edge.from);
        let forward = graph.edges().filter(|edge| dominators.reaches(edge.from) && !is_back(edge));
        let forward = petgraph::Graph::<(), ()>::from_edges(
            forward.map(|edge| (edge.from.index() as u32, edge.to.index() as u32)),
        );
        assert_eq!(loops.is_reducible(), !petgraph::algo::is_cyclic_directed(&forward));
        let predecessors = graph.predecessors();
        for header in graph.blocks().filter(|_| loops.is_reducible()) {
            let mut todo: Vec<_> = graph
                .edges()
                .filter(|edge| edge.to == header && is_back(edge))
                .map(|edge| edge.from)
                .collect();
            let mut body: BTreeSet<_> = todo.first().map(|_| header).into_iter().collect();
            while let Some(block) = todo.pop() {
                if dominators.reaches(block) && body.insert(block) {
                    todo.extend(&predecessors[block]);
                }
            }
            let found = loops.headed_by(header).map_or(&[][..], |id| loops.blocks(id));
            assert_eq!(found.iter().copied().collect::<BTreeSet<_>>(), body);
        }
    });
}
