//! The lean strategy: right, within its two rules, and as cheap and flat as it claims.

use super::listed;
use crate::graphs::{for_many, parse};
use std::collections::BTreeSet;
use structurizer::Id;
use structurizer::generate::Family;
use structurizer::ir::{BlockId, Function, Graph};
use structurizer::program::{Counts, Op};
use structurizer::story::Story;
use structurizer::strategy::{DeclaredLoop, LoopEnd, Options};
use structurizer::strategy::{Strategy, Structure, structurize};
use structurizer::trace::Subject;
use structurizer::verify::{Verdict, check};
use structurizer::view::listing::RowOptions;

fn run(graph: &Graph, strategy: Strategy) -> Structure {
    let structure = structurize(graph, strategy, &mut ());
    assert_eq!(check(graph, &structure.program), Verdict::Equivalent);
    structure
}

fn counts(text: &str) -> Counts {
    let lean = run(&parse(text).graph, Strategy::Lean);
    assert_eq!(lean.method, Strategy::Lean);
    lean.counts()
}

/// The input's blocks in each `loop` of the program that is not synthetic.
fn real_loops(structure: &Structure) -> BTreeSet<BTreeSet<BlockId>> {
    let (mut open, mut closed) = (Vec::new(), BTreeSet::new());
    for &op in structure.program.ops.iter() {
        match op {
            _ if op.is_opener() => open.push((op.label(), BTreeSet::new())),
            Op::Block(block) => open.iter_mut().for_each(|(_, blocks)| _ = blocks.insert(block)),
            Op::End => {
                let (id, blocks) = open.pop().unwrap();
                closed.extend(id.and_then(|label| structure.loop_of(label)).map(|_| blocks));
            }
            _ => {}
        }
    }
    closed
}

#[test]
fn it_copies_no_block_moves_none_and_never_costs_more() {
    let mut borrowed = 0;
    for_many(1500, 60, |graph| {
        let (lean, vkd3d) = (run(graph, Strategy::Lean), run(graph, Strategy::Vkd3d));
        let written = lean.program.ops.iter().filter(|op| matches!(op, Op::Block(_))).count();
        assert_eq!(written, graph.blocks().filter(|&block| lean.loops.reaches(block)).count());
        if lean.prepared.repairs.dispatchers == 0 {
            assert_eq!(real_loops(&lean), real_loops(&vkd3d));
        }
        assert!(lean.counts().overhead() <= vkd3d.counts().overhead());
        borrowed += usize::from(lean.method == Strategy::Vkd3d);
    });
    assert!(borrowed < 5, "vkd3d's result was the better one {borrowed} times");
}

#[test]
fn it_takes_vkd3ds_program_where_that_costs_less() {
    let graph = parse("1 -> switch 3, 4, 2\n2 -> 5, 4\n3 -> return\n4 -> 5\n5 -> return").graph;
    let (lean, vkd3d) = (run(&graph, Strategy::Lean), run(&graph, Strategy::Vkd3d));
    assert_eq!((lean.method, lean.program.ops), (Strategy::Vkd3d, vkd3d.program.ops));
}

#[test]
fn it_needs_a_fraction_of_the_overhead() {
    for (family, times) in [(Family::Shader, 4), (Family::Goto, 2)] {
        let total = |strategy| -> usize {
            (0..40)
                .map(|seed| {
                    run(&family.generate(10 + 4 * seed, seed as u64), strategy).counts().overhead()
                })
                .sum()
        };
        assert!(times * total(Strategy::Lean) <= total(Strategy::Vkd3d), "{family:?}");
    }
}

#[test]
fn plain_graphs_have_no_overhead() {
    for seed in 0..300 {
        let graph = Family::Plain.generate(4 + seed, seed as u64);
        assert_eq!(run(&graph, Strategy::Lean).counts().overhead(), 0, "seed {seed}");
    }
}

#[test]
fn known_shapes_cost_what_they_must() {
    for (text, overhead) in [
        ("a -> b, c\nb -> b, c", 0),
        // Cases that meet stand together, whatever their order.
        ("s -> switch a, b, c\na -> m\nb -> end\nc -> m\nm -> end", 0),
        // A switch that is a loop's only way out is asked again after it.
        ("h -> s\ns -> switch h, a, b\na -> end\nb -> end", 0),
        ("a -> b, no\nb -> yes, no\nyes -> end\nno -> end", 1),
        // Two short circuits share one loop.
        ("t -> a, c\na -> x, b\nb -> x, end\nx -> end\nc -> y, d\nd -> y, end\ny -> end", 1),
        ("h -> a, no\na -> yes, h\nyes -> end\nno -> end", 3),
    ] {
        assert_eq!(counts(text).overhead(), overhead, "{text}");
    }
}

#[test]
fn guards_stay_flat() {
    let guards = |leave: fn(usize) -> String| -> String {
        let line = |i| {
            if i % 2 == 0 {
                format!("g{i} -> {}, g{}\n", leave(i), i + 1)
            } else {
                format!("g{i} -> g{}, {}\n", i + 1, leave(i))
            }
        };
        (0..200).map(line).collect()
    };
    let returning = counts(&guards(|i| format!("r{i}")));
    assert_eq!((returning.overhead(), returning.depth), (0, 1));
    for leave in [|_| "done".into(), |_| "g0".into()] {
        let looping = counts(&(guards(leave) + "g200 -> g0, done"));
        assert_eq!((looping.overhead(), looping.depth), (0, 2));
    }
}

#[test]
fn a_wide_switch_stays_shallow() {
    let cases: Vec<_> = (0..200).map(|case| format!("c{case}")).collect();
    for (default, meeting_places) in [("m0", 1), ("other", 1), ("m0", 3), ("other", 7)] {
        for every in [1, 2, 3, 50, 201] {
            let mut text = format!("s -> switch {default}, {}\n", cases.join(", "));
            text.extend(
                (1..200)
                    .filter(|case| case % every == 0)
                    .map(|case| format!("c{case} -> m{}\n", case % meeting_places)),
            );
            let Counts { depth, .. } = counts(&text);
            assert!(
                counts(&text).overhead() == 0 && depth <= 2,
                "{default}, {meeting_places}, {every}: {depth}"
            );
        }
    }
}

#[test]
fn a_state_machine_keeps_its_switch() {
    let graph = "top -> switch done, a, b, c, a\na -> top\nb -> c\nc -> top\ndone -> return";
    let expected = "\
loop 0 {
  top
  switch (top) {
    case 0, 3 {
      a
    }
    case 1, 2 {
      if (top == case 1) {
        b
      }
      c
    }
    default {
      break 0
    }
  }
  top.latch
}
done
return
";
    assert_eq!(listed(graph, Strategy::Lean), expected);
}

#[test]
fn a_jump_is_told_with_all_that_its_edge_needs() {
    let graph = "x -> y\ny -> z\nz -> far, z2\nz2 -> z, y2\ny2 -> y, x2\nx2 -> x, far";
    let story = Story::record(parse(graph), Strategy::Lean);
    let told: String =
        (0..story.step_count()).map(|it| story.moment(it).sentence.to_string()).collect();
    assert!(told.contains("by `break 2`, and needs 2 more jumps to get to `far`"), "{told}");
}

/// For each call in some source code, its name and the number of real loops around it.
fn loop_depths(source: &str, strategy: Strategy) -> Vec<(String, usize)> {
    let function = parse(source);
    let structure = Structure::of(&function, strategy);
    let program = &structure.program;
    assert_eq!(check(&function.graph, program), Verdict::Equivalent);
    let mut depths = Vec::new();
    for (at, block) in program.ops.iter().enumerate().filter_map(|(at, op)| Some((at, op.runs()?)))
    {
        let depth = program.labels_around(at).filter_map(|label| structure.loop_of(label)).count();
        let texts = function.instructions[block].iter().map(|it| function.text(it.text));
        depths.extend(
            texts.filter(|text| text.starts_with("at")).map(|text| (text.to_owned(), depth)),
        );
    }
    depths
}

#[test]
fn a_block_stays_in_the_loops_that_are_declared_around_it() {
    let source = "void f() {
        while (a) { if (b) { at1(); break; } if (c) goto fail; }
        at0();
        for (;;) { do { if (d) { at2(); return; } } while (e); if (g) { at1(); return; } }
        fail: at0();
    }";
    let is_as_written = |(name, depth): &(String, usize)| name.starts_with(&format!("at{depth}"));
    let depths = loop_depths(source, Strategy::Lean);
    assert!(depths.len() == 5 && depths.iter().all(is_as_written), "{depths:?}");
    assert!(!loop_depths(source, Strategy::Vkd3d).iter().all(is_as_written));
}

#[test]
fn any_declaration_gives_a_right_program() {
    let (mut rng, mut widened) = (fastrand::Rng::with_seed(1), 0);
    for_many(800, 40, |graph| {
        let declare = |header| {
            let end = [LoopEnd::Merge, LoopEnd::Last][rng.usize(..2)];
            DeclaredLoop { header, end: end(BlockId::new(rng.usize(..graph.len()))) }
        };
        let options = Options {
            declared_loops: graph.blocks().map(declare).collect(),
            ..Strategy::Lean.into()
        };
        let structure = structurize(graph, options, &mut ());
        assert_eq!(check(graph, &structure.program), Verdict::Equivalent);
        widened += usize::from(real_loops(&structure) != real_loops(&run(graph, Strategy::Lean)));
    });
    assert!(widened > 100, "{widened}");
}

#[test]
fn nesting_past_a_limit_is_named() {
    let warning = |loops: usize| {
        let graph = Family::Nest.generate(2 * loops + 2, 0);
        structurize(&graph, Strategy::Lean, &mut ()).program.depth_warning()
    };
    assert_eq!(warning(61), None);
    assert_eq!(warning(62).unwrap(), "nests 63 deep, past the limit of 62 for WGSL");
    let all = "62 for WGSL, 64 for Direct3D's shader models 4 and 5, 1023 for SPIR-V";
    assert!(warning(1023).unwrap().ends_with(all));
}

#[test]
fn each_of_vkd3ds_trampolines_has_a_fate_and_each_subject_a_counterpart() {
    let mut seen = [0; 2];
    for_many(150, 30, |graph| {
        let [vkd3d, lean] = [Strategy::Vkd3d, Strategy::Lean]
            .map(|strategy| Story::record(Function::numbered("main", graph.clone()), strategy));
        for (own, other) in [(&vkd3d, &lean), (&lean, &vkd3d)] {
            for row in own.moment(own.last_step()).rows(own, RowOptions::default()) {
                let linked = own.counterpart(row.subject, other);
                assert!(linked.is_none_or(|subject| other.has(subject)));
                match row.subject {
                    Subject::Block(block) if own.structure.prepared.is_input(block) => {
                        assert_eq!(linked, Some(row.subject))
                    }
                    Subject::Trampoline(id) => {
                        let fate = vkd3d.fates(&[id], &lean).remove(0);
                        assert!(fate.route.iter().all(|&stop| lean.has(stop)));
                        let is_needed = fate.need == structurizer::story::Need::Trampoline;
                        assert!(!is_needed || lean.structure.counts().trampolines > 0);
                        seen[usize::from(is_needed)] += 1;
                    }
                    _ => {}
                }
            }
        }
    });
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}
