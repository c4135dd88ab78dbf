use super::{data, functions};
use crate::graphs::for_many;
use structurizer::Function;
use structurizer::debug::compare::{Comparison, Outcome, compare};
use structurizer::read::Source;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::trace::Stage;
use structurizer::write::vkd3d;

fn text(path: &str) -> String {
    String::from_utf8(data(path)).unwrap()
}

fn compared(log: &str) -> Comparison {
    compare(functions(log.as_bytes()).last().unwrap()).unwrap()
}

#[test]
fn real_logs_agree() {
    for name in ["bytecode", "search", "swap", "waterfall"] {
        assert_eq!(
            compared(&text(&format!("files/{name}.log"))).summary(),
            "The log agrees in every stage."
        );
    }
}

#[test]
fn our_own_traces_agree() {
    for_many(200, 50, |graph| {
        let story = Story::record(Function::numbered("main", graph.clone()), Strategy::Vkd3d);
        let mut trace = Vec::new();
        vkd3d::write(&mut trace, &story).unwrap();
        assert_eq!(
            compared(str::from_utf8(&trace).unwrap()).summary(),
            "The log agrees in every stage."
        );
    });
}

#[test]
fn a_log_that_is_cut_anywhere_agrees_as_far_as_it_goes() {
    let mut summaries = std::collections::BTreeSet::new();
    for name in ["case-continue-outer", "case-entry-loop", "case-guarded-loop"] {
        let trace = text(&format!("traces/{name}.trace"));
        for end in trace.find("Block 2").unwrap()..trace.len() {
            let comparison = compared(&trace[..end]);
            assert!(comparison.agrees(), "{}", &trace[..end]);
            summaries.insert(comparison.summary());
        }
    }
    let log = text("files/waterfall.log");
    for end in log.find("Block 2 dom").unwrap()..log.find("Materializing undom").unwrap() {
        assert!(compared(&log[..end]).agrees(), "{}", &log[..end]);
    }
    assert!(summaries.contains("The log agrees as far as the block order, where it stops."));
    assert!(
        summaries.contains("The log agrees part of the way into the dominators, where it stops.")
    );
}

#[test]
fn every_line_that_is_changed_or_lost_is_noticed() {
    let trace = text("traces/goto-030-4.trace") + "Materializing undominated SSAs\n";
    let lines: Vec<_> = trace.lines().collect();
    let first = lines.iter().position(|line| line.starts_with("Block 2")).unwrap();
    let story = Story::record(functions(trace.as_bytes()).remove(0), Strategy::Vkd3d);
    for index in first..lines.len() - 1 {
        let changed = lines[index].replacen(char::is_numeric, "77", 1);
        let mut edits = vec![[&lines[..index], &lines[index + 1..]].concat()];
        edits.retain(|_| !lines[index].starts_with("Block order"));
        if changed != lines[index] {
            edits.push([&lines[..index], &[&*changed], &lines[index + 1..]].concat());
        }
        for edit in edits {
            let (log, is_in_place) = (edit.join("\n"), edit.len() == lines.len());
            let comparison = compared(&log);
            let (stage, difference) = comparison.differences().next().expect(lines[index]);
            assert!(!is_in_place || difference.span.line_and_column(&log).0 == index + 1);
            assert!(difference.logged.iter().chain(&difference.ours).any(|line| line.differs));
            assert_eq!(story.stage_at(difference.step(stage, &story)), stage);
        }
    }
}

#[test]
fn a_difference_leads_to_the_step_that_decided_it() {
    let log = text("files/waterfall.log");
    let marked = text("traces/case-guarded-loop.trace") + "Materializing undominated SSAs\n";
    for (log, from, to, stage, step) in [
        (&log, "2 dominates: 2 3 4 5", "2 dominates: 2 3 5", Stage::Dominators, "`l4`"),
        (&log, "order: 1 2 3 4 5", "order: 1 2 4 3 5", Stage::named("Order").unwrap(), "`l3`"),
        (&log, "interval 1 - 3", "interval 0 - 3", Stage::named("Intervals").unwrap(), "`l2 → l4`"),
        (&log, "breakc 1", "breakc 0", Stage::named("Build").unwrap(), "`l2 → l4`"),
        (&marked, ", tramp", "", Stage::Trampolines, "loop 1"),
        (&marked, "  # launch", "", Stage::Launchers, "`break 0`"),
    ] {
        let log = log.replacen(from, to, 1);
        let story = Story::record(functions(log.as_bytes()).remove(0), Strategy::Vkd3d);
        let comparison = compared(&log);
        let [(found, difference)] = Vec::from_iter(comparison.differences())[..] else {
            panic!("{to}")
        };
        let sentence = story.moment(difference.step(found, &story)).sentence.to_string();
        assert!(found == stage && sentence.contains(step), "{to}: {sentence}");
    }
}

#[test]
fn an_excerpt_marks_the_words_that_differ() {
    let log = text("files/waterfall.log").replacen("order: 1 2 3 4 5", "order: 1 2 4 3 5", 1);
    let comparison = compared(&log);
    let (_, difference) = comparison.differences().next().unwrap();
    let line = &difference.logged[0];
    assert_eq!([&line.before, &line.changed, &line.after], ["Block order: 1 2 ", "4 3", " 5"]);
    assert_eq!(difference.ours[0].changed, "3 4");
}

#[test]
fn terrain_was_wrongly_refused() {
    let functions = functions(&data("files/terrain-Od.log"));
    let refused = functions.iter().filter_map(compare).find(|it| it.refusal.is_some()).unwrap();
    assert!(!refused.agrees() && refused.differences().next().is_none());
    let start = "The log agrees as far as the loops. vkd3d then wrongly refuses the function";
    assert!(refused.summary().starts_with(start) && refused.summary().contains("largest phase"));
}

#[test]
fn an_irreducible_graph_is_rightly_refused() {
    let node = |n, shape| format!("  n{n} [label=\"{n}\", shape=\"{shape}\"];\n");
    let log = format!(
        "digraph cfg {{\n{}  n1 -> n2;\n  n1 -> n3;\n{}  n2 -> n3;\n{}  n3 -> n2;\n{}}}
Block 1 dominates: 1 2 3 4\nBlock 2 dominates: 2 4\nBlock 3 dominates: 3 4\nBlock 4 dominates: 4
a.dxil:1:2: E9016: The control flow graph is not reducible.\n",
        node(1, "box"),
        node(2, "ellipse"),
        node(3, "ellipse"),
        node(4, "trapezium"),
    );
    let comparison = compared(&log);
    assert!(comparison.agrees() && matches!(comparison.outcomes[0], Outcome::Agrees));
    let end = "the graph has 1 unreachable block and 1 cycle with several entries.";
    assert!(comparison.summary().ends_with(end), "{}", comparison.summary());
}

#[test]
fn a_file_that_is_no_log_has_no_comparison() {
    let module = Source::decode(b"a -> b").unwrap().parse().unwrap();
    assert!(compare(&module.functions[0]).is_none());
}

#[test]
fn another_program_is_held_against_the_graph() {
    let mut with_trampolines = 0;
    for_many(60, 30, |graph| {
        let story = Story::record(Function::numbered("main", graph.clone()), Strategy::Vkd3d);
        let mut trace = Vec::new();
        vkd3d::write(&mut trace, &story).unwrap();
        let trace = String::from_utf8(trace).unwrap();
        let summary = |old: &str, new: &str| {
            let (head, tail) = trace.rsplit_once(old)?;
            Some(compared(&format!("{head}{new}{tail}")).summary())
        };
        if let Some(idle) = summary("ret\n", "ret\nret\n") {
            assert!(idle.ends_with("Its program is still right for its graph."), "{idle}");
        }
        if let Some(broken) = summary(", tramp", "") {
            assert!(broken.contains("Its program is wrong for its graph: after `"), "{broken}");
            with_trampolines += 1;
        }
    });
    assert!(with_trampolines > 10);
}
