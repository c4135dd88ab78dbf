use crate::graphs::for_many;
use std::convert::Infallible;
use structurizer::debug::shrink::{Property, Shrunk, shrink};
use structurizer::generate::Family;
use structurizer::ir::{BlockId, Exit, Graph, Id};
use structurizer::strategy::{Irreducible, Options, Strategy, structurize};

fn shrunk(graph: &Graph, property: Property, strategy: Strategy) -> Shrunk {
    let mut asked = Vec::new();
    let Ok(result) = shrink::<Infallible>(graph, &mut |candidate, _| {
        assert!(!asked.contains(candidate));
        asked.push(candidate.clone());
        Ok(property.holds(candidate, strategy))
    });
    result
}

/// Every graph with one edge less, or one block less whose edges go or lead on to a target of its.
fn neighbours(graph: &Graph) -> Vec<Graph> {
    let lists: Vec<Vec<_>> =
        graph.blocks().map(|it| graph.targets(it).iter().map(|to| to.index()).collect()).collect();
    let mut all = Vec::new();
    for (block, own) in lists.iter().enumerate() {
        for edge in 0..own.len() {
            let mut lists = lists.clone();
            lists[block].remove(edge);
            all.push(lists);
        }
        let heirs = own.iter().copied().filter(|&to| to != block).map(Some).chain([None]);
        for heir in heirs.filter(|_| block > 0) {
            let renumber = |&to: &usize| {
                let to = if to == block { heir? } else { to };
                Some(to - usize::from(to > block))
            };
            let mut lists = lists.clone();
            lists.remove(block);
            all.push(lists.iter().map(|own| own.iter().filter_map(renumber).collect()).collect());
        }
    }
    let build = |lists: Vec<Vec<usize>>| {
        let mut graph = Graph::default();
        for own in lists {
            graph.push(Exit::with_targets(own.len()), own.into_iter().map(BlockId::new));
        }
        graph
    };
    all.into_iter().map(build).collect()
}

#[test]
fn no_single_block_or_edge_can_go_from_the_result() {
    use Property::*;
    let all = [Trampoline, Unreachable, Irreducible, Latches, DeeperThan(4), StrategiesDiffer];
    let mut counts = [0; 6];
    for_many(60, 40, |graph| {
        for (index, property) in all.into_iter().enumerate() {
            for strategy in Strategy::ALL.into_iter().filter(|&it| property.holds(graph, it)) {
                let Shrunk { graph: small, origins } = shrunk(graph, property, strategy);
                assert!(property.holds(&small, strategy));
                assert_eq!(origins.len(), small.len());
                let smaller =
                    neighbours(&small).into_iter().find(|it| property.holds(it, strategy));
                assert_eq!(smaller, None, "{property:?}");
                counts[index] += 1;
            }
        }
    });
    assert!(!counts.contains(&0));
}

#[test]
fn a_thousand_blocks_shrink_to_a_handful() {
    let graph = Family::Shader.generate(1000, 3);
    assert!(shrunk(&graph, Property::Trampoline, Strategy::Vkd3d).graph.len() <= 5);
}

#[test]
fn a_chain_of_cuts_takes_no_sweep_for_each() {
    // Each edge of a ladder can go only after the one before it.
    let (graph, mut tried) = (Family::Ladder.generate(100, 0), 0);
    let Ok(shrunk) = shrink::<Infallible>(&graph, &mut |candidate, _| {
        tried += 1;
        Ok(Property::DeeperThan(98).holds(candidate, Strategy::Vkd3d))
    });
    assert!(shrunk.graph.target_count() < 150);
    assert!(tried < 20 * graph.len(), "{tried}");
}

#[test]
fn origins_name_the_blocks_that_were_kept() {
    let graph = crate::graphs::parse("a -> b\nb -> c\nc -> d, e\nd -> e\ne -> d, f").graph;
    let origins = shrunk(&graph, Property::Irreducible, Strategy::Vkd3d).origins;
    assert_eq!(origins, [2, 3, 4].map(BlockId::new));
}

#[test]
fn the_judges_error_stops_it() {
    assert_eq!(shrink(&Family::Plain.generate(9, 1), &mut |_, _| Err("stop")), Err("stop"));
}

#[test]
fn a_property_is_that_of_the_chosen_repair() {
    let graph = super::functions(b"a -> b, c\nb -> c\nc -> b").remove(0).graph;
    let [dispatched, split] = Irreducible::ALL.map(|irreducible| {
        let options = Options { irreducible, ..Options::default() };
        let depth = structurize(&graph, options.clone(), &mut ()).counts().depth;
        assert!(Property::DeeperThan(depth - 1).holds(&graph, options.clone()));
        assert!(!Property::DeeperThan(depth).holds(&graph, options));
        depth
    });
    assert_ne!(dispatched, split);
}
