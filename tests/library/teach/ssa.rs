//! Random Bril programs run beside their SSA form, along random paths.

use crate::graphs::{for_many, parse};
use fastrand::Rng;
use std::collections::{HashMap, HashSet};
use structurizer::analysis::Dominators;
use structurizer::ir::{BlockId, Function, Graph};
use structurizer::trace::Stage;
use structurizer::transform::ssa::{self, Ssa};
use structurizer::view::listing::RowOptions;
use structurizer::write::ir;

/// `a.1` looks like a version of `a`, and only the first two hold anything on entry.
const VARIABLES: [&str; 5] = ["a", "a.1", "b", "c", "d"];

/// Each assignment is a call of a function of its own, which tells it from the others.
pub fn random_program(graph: &Graph, rng: &mut Rng) -> Function {
    let (mut text, mut calls) = (String::from("@main(a: int, a.1: int) {\n"), 0);
    for block in graph.blocks() {
        text += &format!(".n{}:\n", block.number());
        let assignments = rng.usize(..3);
        let mut variable = || VARIABLES[rng.usize(..VARIABLES.len())];
        for _ in 0..assignments {
            calls += 1;
            text += &format!("{}: int = call @f{calls} {};\n", variable(), variable());
        }
        text += &match graph.targets(block) {
            [] => format!("print {};\nret;\n", variable()),
            [to] => format!("jmp .n{};\n", to.number()),
            [yes, no, ..] => format!("br {} .n{} .n{};\n", variable(), yes.number(), no.number()),
        };
    }
    let assign_all = VARIABLES.map(|name| format!("{name}: int = call @never;\n")).concat();
    parse(&format!("{text}.unreachable:\n{assign_all}}}"))
}

/// What each read sees along a path: a function's name, a parameter's, or `None`.
fn reads(function: &Function, path: &[BlockId]) -> Vec<Option<String>> {
    let mut held: HashMap<&str, _> = ["a", "a.1"].map(|name| (name, Some(name.to_owned()))).into();
    let (mut seen, mut from) = (Vec::new(), None);
    for &block in path {
        let taken = function.values.phis_of(block).iter().map(|phi| {
            let operand =
                from.map_or(phi.initial, |from| phi.source(from)).expect("each edge has one");
            let name = function.text(function.values.definitions[phi.value].name);
            (name, held.get(function.text(operand)).cloned().flatten())
        });
        held.extend(taken.collect::<Vec<_>>());
        let texts = function.instructions[block]
            .iter()
            .map(|it| it.text)
            .chain(function.blocks[block].condition);
        for text in texts {
            match function.text(text).split([' ', ':']).collect::<Vec<_>>()[..] {
                [_, "=", "phi", ..] => {}
                [target, "", "int", "=", "call", callee, read] => {
                    seen.push(held.get(read).cloned().flatten());
                    held.insert(target, Some(callee.into()));
                }
                ["print", read] | [read] => seen.push(held.get(read).cloned().flatten()),
                ref other => panic!("{other:?}"),
            }
        }
        from = Some(block);
    }
    seen
}

#[test]
fn every_read_sees_the_same_assignment_along_random_paths() {
    let (mut rng, mut entry_phis) = (Rng::with_seed(1), 0);
    for_many(300, 30, |graph| {
        let function = random_program(graph, &mut rng);
        let renamed = ssa::form(&function).unwrap().unwrap();
        let names =
            renamed.values.definitions.values().iter().map(|value| renamed.text(value.name));
        assert_eq!(
            names.chain(["a", "a.1"]).collect::<HashSet<_>>().len(),
            renamed.values.definitions.len() + 2
        );
        for used in &renamed.values.uses {
            assert_eq!(
                renamed.text(used.at),
                renamed.text(renamed.values.definitions[used.value].name)
            );
        }
        entry_phis += renamed.values.phis_of(BlockId::ENTRY).len();
        for _ in 0..8 {
            let next = |&block: &BlockId| rng.choice(function.graph.targets(block)).copied();
            let path: Vec<_> = std::iter::successors(Some(BlockId::ENTRY), next).take(60).collect();
            assert_eq!(reads(&renamed, &path), reads(&function, &path), "{path:?}");
        }
    });
    assert!(entry_phis > 10);
}

#[test]
fn phis_stand_exactly_where_the_iterated_frontier_is_live() {
    let mut rng = Rng::with_seed(2);
    for_many(150, 20, |graph| {
        let function = random_program(graph, &mut rng);
        let (graph, found) = (&function.graph, Ssa::find(&function).unwrap());
        let dominators = Dominators::find(graph);
        for variable in function.variables.declared.ids() {
            let in_text = |text| {
                let own = function
                    .variables
                    .accesses_in(text)
                    .iter()
                    .filter(|it| it.variable == variable);
                own.map(|access| access.is_assignment).rev()
            };
            let accesses =
                |block| ssa::texts(&function, block).flat_map(in_text).collect::<Vec<_>>();
            let (mut joins, mut live) = (HashSet::new(), HashSet::new());
            for _ in graph.blocks() {
                for block in graph.blocks() {
                    if accesses(block).contains(&true) || joins.contains(&block) {
                        joins.extend(super::course::frontier(graph, &dominators, block));
                    }
                    let is_read_later = graph.targets(block).iter().any(|to| live.contains(to));
                    if accesses(block).first().map_or(is_read_later, |assigns| !assigns) {
                        live.insert(block);
                    }
                }
            }
            let has_phi = |&block: &BlockId| {
                found.phis_of(block).any(|phi| found.definitions[phi].variable == variable)
            };
            assert_eq!(graph.blocks().filter(has_phi).collect::<HashSet<_>>(), &joins & &live);
        }
    });
}

const COUNTDOWN: &str = "@main(n: int) {
.test: one: int = const 1; go: bool = gt n one; br go .body .done;
.body: n: int = sub n one; jmp .test;
.done: print n;
}";

#[test]
fn the_value_passes_work_on_the_ssa_form_and_the_program_shows_the_input() {
    let story = super::story(COUNTDOWN);
    let phi = story.moment(story.steps_of(Stage::Phis).start).sentence.to_string();
    assert!(phi.contains("`$n.1 = n.2` on `body → test`. It starts as `n`."), "{phi}");
    let mut text = Vec::new();
    ir::write(&mut text, story.ssa_names()).unwrap();
    let text = String::from_utf8(text).unwrap();
    for line in ["var $n.1 = n ", "n.2: int = sub $n.1 one.1", "$n.1 = n.2", "print $n.1"] {
        assert!(text.contains(line), "{text}");
    }
    let options = RowOptions { has_instructions: true, ..RowOptions::default() };
    let rows = story.moment(usize::MAX).rows(&story, options);
    assert!(rows.iter().any(|row| story.names().line(row.line) == "n: int = sub n one"));
}

#[test]
fn a_counter_in_each_loop_of_a_deep_nest_gets_one_phi() {
    let (depth, mut text) = (2000, String::from("@main {\n"));
    for level in 0..depth {
        text += &format!("i{level}: int = const 0;\n.head{level}:\n");
    }
    for level in (0..depth).rev() {
        text += &format!(
            "i{level}: int = id i{level};\nbr i{level} .head{level} .after{level};\n.after{level}:\n"
        );
    }
    let found = Ssa::find(&parse(&(text + "}"))).unwrap();
    assert_eq!(found.definitions.values().iter().filter(|it| it.cause.is_some()).count(), depth);
}

/// `count` locals that start as 0, and are each given a value that may lead to `fail`.
fn guarded_locals(count: usize, on_success: bool, on_failure: bool) -> Function {
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let uses = |is_wanted| if is_wanted { each(&|n| format!("use(v{n});")) } else { String::new() };
    parse(&format!(
        "void f() {{\n{}{}{} return; fail: {} }}",
        each(&|n| format!("int v{n} = 0;")),
        each(&|n| format!("v{n} = g(); if (v{n} < 0) goto fail;\n")),
        uses(on_success),
        uses(on_failure),
    ))
}

#[test]
fn phis_that_nothing_reads_get_no_sources_and_too_many_are_refused() {
    let count = 1200;
    assert_eq!(
        Ssa::find(&guarded_locals(count, false, false)).unwrap().definitions.len(),
        2 * count
    );
    assert!(
        ssa::form(&guarded_locals(count, true, false)).unwrap().unwrap().values.phis.is_empty()
    );
    let square = guarded_locals(count, false, true);
    assert!(Ssa::find(&square).is_err_and(|refusal| refusal.message.contains("the limit")));
    assert!(ssa::form(&square).is_err());
}

#[test]
fn the_first_step_of_the_phis_says_what_stays_in_memory() {
    for (statements, expected) in [
        ("while (n-- > 1) g(&x);", "`x` stays in memory, since its address is taken."),
        ("return n ? x++ : 0;", "`x` stays in memory, since it is assigned in a part of an"),
        ("SWAP(x, y);", "since `SWAP` is not declared above, and so may write it."),
    ] {
        let story =
            super::story(&format!("int f(int n) {{ int x = 0, y = 1, z = 2; {statements} }}"));
        let step = story.moment(story.steps_of(Stage::Phis).start).sentence.to_string();
        assert!(step.contains(expected), "{step}");
    }
}

#[test]
fn a_condition_that_guards_a_copy_runs_once() {
    let story = super::story("int f(int x) {\nint y = 0;\nif (next(x)) y = 1;\nreturn y;\n}");
    let mut text = Vec::new();
    ir::write(&mut text, story.ssa_names()).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!(text.matches("next(x)").count(), 1, "{text}");
    assert!(text.contains("if (!entry.cond) $y.3 = y.1"), "{text}");
    let function = story.ssa.unwrap();
    let name =
        |used: &structurizer::ir::Use| function.text(function.values.definitions[used.value].name);
    assert!(function.values.uses.iter().all(|used| function.text(used.at) == name(used)));
}
