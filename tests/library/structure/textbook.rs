//! Each textbook strategy has the form that its paper promises.

use super::listed;
use crate::graphs::for_many;
use structurizer::generate::Family;
use structurizer::program::Op;
use structurizer::{Strategy, structurize};

const SHORT_CIRCUIT: &str = "a -> b, no\nb -> yes, no\nyes -> end\nno -> end";
const TWO_ENTRIES: &str = "top -> a, b\na -> b\nb -> a, end";

#[track_caller]
fn assert_lists(graph: &str, strategy: Strategy, expected: &str) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&listed(graph, strategy)), words(expected));
}

#[test]
fn the_relooper_tests_its_label_only_where_there_are_several_entries() {
    assert_lists(
        "a -> b, c\nb -> d\nc -> d",
        Strategy::Relooper,
        "a if (a → b) { b } else { c } d return",
    );
    assert_lists(
        SHORT_CIRCUIT,
        Strategy::Relooper,
        "a if (a → b) { b if (b → yes) { yes label = 5 } else { label = 4 } } else { label = 4 }
         if (label == 4) { no } end return",
    );
}

#[test]
fn the_relooper_takes_a_cycle_with_two_entries_as_it_is() {
    assert_lists(
        TWO_ENTRIES,
        Strategy::Relooper,
        "top if (top → a) { label = 2 } else { label = 3 }
         loop 1 { switch (label) {
           case 2 { a label = 3 }
           case 3 { b if (b → a) { label = 2 } else { break 1 } }
         } } end return",
    );
}

#[test]
fn bahmann_leaves_each_loop_at_its_end_and_the_function_once() {
    for_many(400, 60, |graph| {
        let program = structurize(graph, Strategy::Bahmann, &mut ()).program;
        for (at, op) in program.ops.iter().enumerate() {
            match op {
                Op::Break(_) => assert_eq!(program.ops[at + 1..at + 3], [Op::End; 2]),
                Op::Return => assert_eq!(at + 1, program.ops.len()),
                _ => assert!(op.jump().is_none()),
            }
        }
        assert_eq!(program.counts().synthetic_loops, 0);
    });
}

#[test]
fn bahmann_adds_predicates_only_where_the_graph_lacks_the_form() {
    assert_lists(
        "a -> b\nb -> b, c",
        Strategy::Bahmann,
        "a loop 0 { b if (b → c) { break 0 } } c return",
    );
    assert_lists(
        "head -> body, done\nbody -> head",
        Strategy::Bahmann,
        "loop 0 { head if (head → body) { body r = 1 } else { r = 0 } if (r == 0) { break 0 } } done return",
    );
    assert_lists(
        SHORT_CIRCUIT,
        Strategy::Bahmann,
        "a if (a → b) { b if (b → yes) { yes p = 5 } else { p = 4 } } else { p = 4 }
         if (p == 4) { no } end return",
    );
}

#[test]
fn a_selector_never_takes_the_name_of_a_variable() {
    let source = "int f(int *p, int p_) { if (*p && p_) g(); else h(); return 0; }";
    let listing = listed(source, Strategy::Bahmann);
    assert!(listing.contains("if (p__ == ") && !listing.contains(" p = "), "{listing}");
}

#[test]
fn the_folk_theorem_takes_one_loop_whatever_the_graph() {
    for_many(200, 60, |graph| {
        let counts = structurize(graph, Strategy::BohmJacopini, &mut ()).counts();
        assert_eq!((counts.natural_loops, counts.synthetic_loops), (0, 1));
        assert!(counts.depth <= 3);
    });
}

#[test]
fn programs_grow_in_proportion_to_their_graphs() {
    for strategy in Strategy::ALL {
        for family in [Family::Shader, Family::Nest, Family::Ladder, Family::Switch] {
            let graph = family.generate(2000, 1);
            let ops = structurize(&graph, strategy, &mut ()).program.ops.len();
            assert!(
                ops < 10 * (graph.len() + graph.target_count()),
                "{strategy:?}, {family:?}: {ops}"
            );
        }
    }
}
