use super::stories;
use crate::graphs::{for_many, parse};
use structurizer::analysis::NextEdges;
use structurizer::debug::run::{End, RandomEdges, Walk, statements};
use structurizer::ir::BlockId;
use structurizer::program::Op;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::view::listing::{Line, Mark};

fn path(story: &Story, walk: &Walk) -> Vec<BlockId> {
    let ops = walk.stops.iter().map(|stop| story.structure.program.ops[stop.at]);
    ops.filter_map(|op| if let Op::Block(block) = op { Some(block) } else { None }).collect()
}

#[test]
fn a_walk_follows_its_choices_through_the_graph() {
    for_many(200, 40, |graph| {
        for story in stories(graph) {
            let (machine, exits) = (story.machine(), NextEdges::to_return(graph));
            let mut choices = RandomEdges::new(graph, &exits, 7, 0);
            let walk = machine.walk(&[], &mut |block| choices.pick(block));
            let (path, mut edges) =
                (path(&story, &walk), walk.edges_before(usize::MAX).into_iter());
            assert_eq!(path[0], BlockId::ENTRY);
            for pair in path.windows(2) {
                let targets = graph.targets(pair[0]);
                let edge = if targets.len() > 1 { edges.next().unwrap() } else { 0 };
                assert_eq!(pair[1], targets[edge as usize]);
                assert_eq!(story.prepared_edges(pair[0], edge).last().unwrap().to, pair[1]);
            }
            let last = path[path.len() - 1];
            assert_eq!(walk.end == End::Returned, graph.targets(last).is_empty());
            assert!(walk.end == End::Returned || exits.edge(last).is_none());
            assert_eq!(
                machine.walk(&walk.edges_before(usize::MAX), &mut |_| None).stops,
                walk.stops
            );

            let rows = statements(&story.structure);
            for (now, stop) in walk.stops.iter().enumerate().take(60) {
                let row = rows[stop.at].1;
                let is_block = matches!(story.structure.program.ops[stop.at], Op::Block(_));
                assert_eq!(is_block, row.line == Line::Block(stop.block.unwrap_or(BlockId::ENTRY)));
                assert!(story.tell(&machine, &walk, now, row).to_string().ends_with(['.', '?']));
            }
        }
    });
}

#[test]
fn every_reachable_block_can_be_run_to_from_anywhere() {
    for_many(100, 30, |graph| {
        for story in stories(graph) {
            let machine = story.machine();
            let (mut walk, mut now) = (machine.walk(&[], &mut |_| None), 0);
            for block in graph.blocks().rev().flat_map(|block| [block; 2]) {
                let found = machine.reach_block(&walk, now, block);
                assert_eq!(found.is_some(), story.structure.loops.reaches(block));
                (walk, now) = found.unwrap_or((walk, now));
                let op = story.structure.program.ops[walk.stops[now].at];
                assert_eq!(op == Op::Block(block), story.structure.loops.reaches(block));
            }
        }
    });
}

#[test]
fn every_trampoline_can_be_fired() {
    let mut fired = 0;
    for_many(200, 40, |graph| {
        for story in stories(graph) {
            let (machine, rows) = (story.machine(), statements(&story.structure));
            let start = machine.walk(&[], &mut |_| None);
            for (_, row) in rows.iter().filter(|it| it.1.mark == Some(Mark::Trampoline)) {
                let fires = |at: usize, holds| holds && rows[at].1.subject == row.subject;
                let (walk, now) = machine.reach(&start, 0, &fires).unwrap();
                assert!(fires(walk.stops[now].at, walk.stops[now].holds));
                fired += 1;
            }
        }
    });
    assert!(fired > 100);
}

#[test]
fn a_far_jump_is_told_from_launcher_to_target() {
    let story = Story::record(parse("a -> b, c\nb -> b, c"), Strategy::Vkd3d);
    let (machine, rows) = (story.machine(), statements(&story.structure));
    let walk = machine.walk(&[0, 1], &mut |_| None);
    let tell =
        |now: usize| story.tell(&machine, &walk, now, rows[walk.stops[now].at].1).to_string();
    let expected = [
        "`a` runs, and takes `a → b`.",
        "`a → c` does not hold, and the program enters the `else`.",
        "`b` runs, and takes `b → c`.",
        "`b → c` holds, and the program enters the `if`.",
        "The launcher stores `jump = 0` for `break 0`, on the way to `c`.",
        "The program breaks out of loop 1.",
        "At the trampoline of loop 1, `jump` is 0, so `jump == 1` does not hold. The program goes on.",
        "At the trampoline of loop 1, `jump` is 0, so `jump != 2` holds. It passes the jump on, and \
         breaks out of loop 0.",
        "`c` runs.",
        "The program returns, and so does the graph.",
    ];
    assert_eq!(Vec::from_iter((0..walk.stops.len()).map(tell)), expected);
    assert!(story.selectors(&walk, 3).is_empty());
    assert_eq!(story.selectors(&walk, 7)[0].stop, 4);
}

#[test]
fn a_loop_with_no_branch_and_an_edge_that_is_not_there_end_the_walk() {
    let story = Story::record(parse("a -> b, c\nb -> b"), Strategy::Vkd3d);
    assert_eq!(story.machine().walk(&[0], &mut |_| None).end, End::Abandoned);
    assert_eq!(story.machine().walk(&[2], &mut |_| Some(0)).end, End::Waiting);
}

#[test]
fn the_way_from_a_block_to_itself_is_the_shortest() {
    for story in stories(&parse("a -> b\nb -> c, e\nc -> d\nd -> b\ne -> b, f\n").graph) {
        let (machine, head) = (story.machine(), story.function.graph.targets(BlockId::ENTRY)[0]);
        let walk = machine.walk(&[], &mut |_| None);
        let (walk, _) = machine.reach_block(&walk, walk.last(), head).unwrap();
        assert_eq!(walk.edges_before(usize::MAX), [1, 0]);
    }
}
