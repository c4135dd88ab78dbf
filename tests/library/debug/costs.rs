use crate::graphs::parse;
use structurizer::debug::costs::Costs;
use structurizer::story::{Need, Story};
use structurizer::strategy::Strategy;

const SEARCH: &str = include_str!("../../../web/examples/search.cfg");

#[test]
fn a_loop_that_runs_once_costs_a_loop_only_when_lowered() {
    let function = parse("a -> b, no\nb -> yes, no\nyes -> end\nno -> end");
    let loops = |strategy| {
        let Costs { labelled, lowered, .. } = Costs::of(&function, strategy);
        (labelled.labelled_blocks, labelled.synthetic_loops, lowered.synthetic_loops)
    };
    assert_eq!(loops(Strategy::Vkd3d), (2, 0, 2));
    assert_eq!(loops(Strategy::Ramsey), (1, 0, 1));
    assert_eq!(loops(Strategy::BohmJacopini), (0, 1, 1));
}

#[test]
fn a_trampoline_is_told_from_a_test_of_another_selector() {
    let vkd3d = Story::record(parse(SEARCH), Strategy::Vkd3d);
    let crossed = vkd3d.structure.crossings.trampolines()[0].crossed;
    let fate =
        |strategy| vkd3d.fates(&[crossed], &Story::record(parse(SEARCH), strategy)).remove(0);
    assert_eq!(fate(Strategy::Ramsey).need, Need::Trampoline);
    for strategy in [Strategy::Bahmann, Strategy::BohmJacopini] {
        assert_eq!(fate(strategy).need, Need::Test);
    }
    assert!(fate(Strategy::BohmJacopini).sentence.to_string().contains("stores its way in `next`"));
}
