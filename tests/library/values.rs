//! The value passes. Random functions in SSA form run beside the text that `--emit ir` prints.

mod machine;
mod ssa;

use crate::read::{file, read};
use fastrand::Rng;
use machine::Machine;
use ssa::{Copying, Ssa};
use structurizer::BlockId;
use structurizer::generate::Family;
use structurizer::ir::Function;
use structurizer::story::Story;
use structurizer::strategy::{Names, Strategy, structurize};
use structurizer::trace::{Stage, Subject};
use structurizer::transform::values::{self, Flat};
use structurizer::view::listing::RowOptions;
use structurizer::write::{ir, json};

fn written(
    function: &Function,
    strategy: Strategy,
    write: fn(&mut Vec<u8>, Names) -> std::io::Result<()>,
) -> String {
    let mut text = Vec::new();
    write(
        &mut text,
        Names { function, structure: &structurize(&function.graph, strategy, &mut ()) },
    )
    .unwrap();
    String::from_utf8(text).unwrap()
}

fn random_functions() -> impl Iterator<Item = (Ssa, Function)> {
    let families = [Family::Shader, Family::Goto, Family::Wild].into_iter();
    let graphs = families.flat_map(|family| {
        (0..60).map(move |seed| (family.generate(4 + seed as usize % 20, seed), seed))
    });
    graphs.map(|(graph, seed)| {
        let ssa = Ssa::random(graph, &mut Rng::with_seed(seed));
        let function = read(ssa.text()).remove(0);
        (ssa, function)
    })
}

fn sentences(story: &Story, stage: Stage) -> Vec<String> {
    story.steps_of(stage).map(|step| story.moment(step).sentence.to_string()).collect()
}

#[test]
fn every_use_sees_the_value_that_it_sees_in_the_input() {
    let mut all = String::new();
    for (ssa, function) in random_functions() {
        for strategy in Strategy::ALL {
            let text = written(&function, strategy, ir::write);
            for seed in 0..6 {
                assert_eq!(
                    Machine::new(&text, &ssa).run(seed),
                    ssa.run(seed, Copying::Parallel).0,
                    "{text}"
                );
            }
            all += &text;
        }
    }
    assert!(
        ["// undominated", "a later test for the switch in", "and copied on", " old$"]
            .iter()
            .all(|case| all.contains(case))
    );
}

#[test]
fn what_stays_a_value_is_defined_on_every_path_and_nothing_else_moves() {
    for (ssa, function) in random_functions() {
        for strategy in Strategy::ALL {
            let text = written(&function, strategy, ir::write);
            (0..20).for_each(|seed| Machine::new(&text, &ssa).wander(&mut Rng::with_seed(seed)));
            let program = structurize(&function.graph, strategy, &mut ()).program;
            for found in values::undominated(&function, &program) {
                let detour = Flat::new(&function, &program).detour(&function, found).unwrap();
                let (_, before_use) = detour.blocks.split_last().unwrap();
                assert!(!before_use.contains(&function.values.definitions[found.value].block));
                let is_new = detour.new_stretch.is_some() || detour.blocks[0] != BlockId::ENTRY;
                assert!(is_new, "the input has no such path");
            }
        }
    }
}

#[test]
fn sequential_copies_go_wrong_only_where_that_is_pointed_out() {
    let (mut wrong, mut pointed_out) = (0, 0);
    for (ssa, function) in random_functions() {
        let differs = (0..40)
            .any(|seed| ssa.run(seed, Copying::Sequential) != ssa.run(seed, Copying::Parallel));
        let has_hazard = !values::hazards(&function).is_empty();
        assert!(has_hazard || !differs, "{}", ssa.text());
        (wrong, pointed_out) =
            (wrong + usize::from(differs), pointed_out + usize::from(has_hazard));
    }
    // Random runs do not reach every hazard, but few alarms may stay unconfirmed.
    assert!(wrong >= 30 && wrong * 10 >= pointed_out * 8, "{wrong} of {pointed_out}");
}

#[test]
fn swapping_phis_show_both_faults_of_sequential_copies() {
    let function = read(file("swap.dxil")).remove(0);
    assert!(
        written(&function, Strategy::Vkd3d, ir::write)
            .contains("if (%13) $7, $8, $9 = %10, $9, $8\n")
    );
    let copy = r#"{"op":"block","name":"6"},{"op":"copy","edge":0,"to":["$7","$8","$9"],"from":["%10","$9","$8"]}"#;
    assert!(written(&function, Strategy::Vkd3d, json::write).contains(copy));
    let sentences = sentences(&Story::record(function, Strategy::Vkd3d), Stage::Phis);
    assert_eq!(sentences.len(), 7);
    assert!(sentences[1].contains("it runs `$7 = %10` even when `6 → 14` is taken"));
    assert!(sentences[5].contains("it runs `$8 = $9` and then `$9 = $8`"));
}

#[test]
fn a_search_has_one_undominated_value_in_each_of_its_forms() {
    for (name, value) in [("search.dxil", "%26"), ("search.ll", "%26"), ("search.log", "sr19")] {
        let story = Story::record(read(file(name)).remove(0), Strategy::Vkd3d);
        let [sentence] = &sentences(&story, Stage::Temporaries)[..] else { panic!() };
        assert!(
            sentence.starts_with(&format!("`{value}` is defined in"))
                && sentence.contains("through the trampoline")
        );
        let moment = story.moment(story.last_step());
        assert!(moment.witnesses.iter().any(|subject| matches!(subject, Subject::Trampoline(_))));
        let lines = moment
            .rows(&story, RowOptions::default())
            .into_iter()
            .map(|row| story.names().line(row.line));
        assert_eq!(
            lines.filter(|line| line.starts_with(&format!("{value} is kept in $"))).count(),
            1
        );
    }
}

#[test]
fn every_step_about_values_is_told_of_things_that_exist() {
    for (_, function) in random_functions().step_by(5) {
        let story = Story::record(function, Strategy::Vkd3d);
        for step in story.steps_of(Stage::Phis).chain(story.steps_of(Stage::Temporaries)) {
            let moment = story.moment(step);
            assert!(
                moment.focus.iter().chain(&moment.witnesses).all(|&subject| story.has(subject))
            );
        }
    }
}

#[test]
fn a_bare_graph_has_no_stage_about_values() {
    let story = Story::record(read("a -> b").remove(0), Strategy::Vkd3d);
    assert!(story.stages().all(|stage| stage != Stage::Phis && stage != Stage::Temporaries));
}
