use super::{data, functions, stories};
use crate::graphs::{for_many, parse};
use std::collections::BTreeMap;
use structurizer::analysis::{Loops, NextEdges};
use structurizer::debug::findings::{Kind, Linter};
use structurizer::debug::run::RandomEdges;
use structurizer::debug::waves::{
    LaneRule, Mask, OperationKind, Reason, Reconvergence, Wave, ambiguities, operations,
};
use structurizer::ir::{BlockId, Function, Graph};
use structurizer::read::Format;
use structurizer::story::Story;
use structurizer::strategy::{Irreducible, Options, Strategy};

fn rolled(story: &Story, lanes: usize) -> Wave {
    let (graph, exits) = (&story.function.graph, &NextEdges::to_return(&story.function.graph));
    let mut choices: Vec<_> =
        (0..lanes as u32).map(|lane| RandomEdges::new(graph, exits, 1, lane)).collect();
    Wave::run(&story.structure.program, lanes, &mut |lane, visit| choices[lane].pick(visit.block))
}

fn masks(wave: &Wave, block: BlockId) -> Vec<Mask> {
    wave.visits.iter().filter(|visit| visit.block == block).map(|visit| visit.mask).collect()
}

/// With no program: lanes run a block together when they agree in the round of each loop around it.
fn groups(graph: &Graph, loops: &Loops, wave: &Wave) -> BTreeMap<(BlockId, Vec<usize>), Mask> {
    let mut groups = BTreeMap::new();
    for (lane, edges) in wave.edges.iter().enumerate() {
        let (mut rounds, mut block) = (Vec::new(), BlockId::ENTRY);
        for edge in edges.iter().map(Some).chain([None]) {
            rounds.retain(|&(id, _)| loops.holds(id, block));
            match (loops.headed_by(block), rounds.last_mut()) {
                (Some(id), Some((open, round))) if *open == id => *round += 1,
                (headed, _) => rounds.extend(headed.map(|id| (id, 0))),
            }
            let key = (block, rounds.iter().map(|&(_, round)| round).collect());
            *groups.entry(key).or_default() |= 1 << lane;
            let Some(&next) = edge.and_then(|&edge| graph.targets(block).get(edge as usize)) else {
                break;
            };
            block = next;
        }
    }
    groups
}

#[test]
fn lanes_stray_from_the_rounds_of_natural_loops_only_where_that_is_reported() {
    let (mut agreed, mut strayed) = (0, 0);
    for_many(150, 30, |graph| {
        let loops = Loops::find(graph);
        for story in stories(graph).filter(|_| loops.is_reducible()) {
            let (wave, ambiguities) = (rolled(&story, 32), ambiguities(&story));
            let groups = groups(graph, &loops, &wave);
            let is_reported = |block: &BlockId| {
                ambiguities[*block]
                    .is_some_and(|it| matches!(it.reason, Reason::KeptIn | Reason::Scattered))
            };
            for block in graph.blocks() {
                let expected = groups.iter().filter(|(key, _)| key.0 == block).map(|it| *it.1);
                let agrees = masks(&wave, block) == Vec::from_iter(expected);
                assert!(agrees || is_reported(&block), "{:?}", story.strategy);
                strayed += usize::from(!agrees);
            }
            let expected = match (story.strategy, graph.blocks().filter(is_reported).count()) {
                (Strategy::Ramsey, count @ 1..) => Reconvergence::KeptInLoops(count),
                (Strategy::BohmJacopini, count @ 1..) => Reconvergence::ByChance(count),
                _ => Reconvergence::AsTheGraphSays,
            };
            assert_eq!(Reconvergence::of(&story.function, &story.structure), expected);
            agreed += usize::from(expected == Reconvergence::AsTheGraphSays);
        }
    });
    assert!(agreed > 300 && strayed > 300, "{agreed} {strayed}");
}

#[test]
fn reconvergence_knows_declared_loops_even_paths_and_irreducible_graphs() {
    let of = |text: &str, strategy| {
        let story = Story::record(parse(text), strategy);
        Reconvergence::of(&story.function, &story.structure)
    };
    let source = "void f() { while (a()) { if (b()) { work(); break; } } after(); }";
    assert_eq!(of(source, Strategy::Vkd3d), Reconvergence::AsTheGraphSays);
    assert_eq!(of(source, Strategy::Lean), Reconvergence::AsDeclared);
    assert_eq!(of("h -> h, a\na -> b", Strategy::Ramsey), Reconvergence::KeptInLoops(2));
    assert_eq!(
        of("a -> b, c\nb -> d\nc -> d", Strategy::BohmJacopini),
        Reconvergence::AsTheGraphSays
    );
    assert_eq!(of("a -> b, c\nb -> c", Strategy::BohmJacopini), Reconvergence::ByChance(1));
    assert_eq!(of("e -> a, b\na -> b\nb -> a, x", Strategy::Lean), Reconvergence::Unsaid);
}

#[test]
fn every_strategy_and_repair_reports_shared_headers_and_several_entries() {
    for strategy in Strategy::ALL.into_iter().filter(|&it| it != Strategy::BohmJacopini) {
        for irreducible in Irreducible::ALL {
            let reasons = |text| {
                let story = Story::record(parse(text), Options { irreducible, ..strategy.into() });
                let ambiguities = ambiguities(&story);
                let coded =
                    ambiguities.iter().filter(|it| !story.structure.prepared.is_invented(it.0));
                Vec::from_iter(coded.filter_map(|(_, &it)| Some(it?.reason)))
            };
            let count = if irreducible == Irreducible::Split { 3 } else { 2 };
            assert_eq!(
                reasons("e -> a, b, x\na -> b\nb -> a, x"),
                vec![Reason::SeveralEntries; count]
            );
            assert_eq!(reasons("e -> h, x\nh -> h, l\nl -> h, x"), [Reason::SharedHeader; 2]);
        }
    }
}

#[test]
fn work_before_a_break_runs_once_but_work_in_a_waterfall_runs_each_round() {
    let cases: [(_, &[Mask]); 2] =
        [("case-work-before-break", &[0b1111]), ("case-waterfall", &[0b0101, 0b1010])];
    for ((name, expected), strategy) in
        cases.iter().flat_map(|it| [Strategy::Vkd3d, Strategy::Lean].map(|s| (it, s)))
    {
        let function = functions(&data(&format!("traces/{name}.cfg"))).remove(0);
        let story = Story::record(function, strategy);
        let named = |names: &[&str]| {
            let mut blocks = story.function.graph.blocks();
            blocks.find(|&block| names.contains(&story.function.block_name(block))).unwrap()
        };
        // The odd lanes go round once more.
        let (head, mut rounds) = (named(&["head"]), [0, 1, 0, 1]);
        let wave = Wave::run(&story.structure.program, 4, &mut |lane, visit| {
            Some(if visit.block == head { std::mem::take(&mut rounds[lane]) } else { 0 })
        });
        let work = named(&["A", "work"]);
        assert_eq!(masks(&wave, work), *expected);
        let last = wave.visits.iter().rposition(|visit| visit.block == work).unwrap();
        assert_eq!(wave.by_round(last, head).last(), Some(&0b1010));
    }
}

fn ambiguous(function: Function) -> Vec<(String, Reason)> {
    let story = Story::record(function, Strategy::Vkd3d);
    let (ambiguities, blocks) = (ambiguities(&story), story.function.graph.blocks());
    let named = |block| Some((story.function.block_name(block).into(), ambiguities[block]?.reason));
    blocks.filter_map(named).collect()
}

fn assert_ambiguities(function: Function, expected: &[(&str, Reason)]) {
    let expected: Vec<_> = expected.iter().map(|&(name, why)| (name.to_owned(), why)).collect();
    assert_eq!(ambiguous(function), expected);
}

#[test]
fn blocks_are_in_ambiguity_where_two_programs_share_the_graph() {
    use Reason::*;
    assert_ambiguities(parse("a -> b, c\nb -> d\nc -> d"), &[]);
    assert_ambiguities(parse("h -> A, l\nl -> h\nA -> B"), &[("A", OnTheWayOut)]);
    let arm = "h -> body, after\nbody -> A, h\nA -> B, C\nB -> C\nC -> after\nafter -> end";
    assert_ambiguities(parse(arm), &["A", "B", "C"].map(|name| (name, OnTheWayOut)));
    let shared = parse("e -> h, x\nh -> h, l\nl -> h, x");
    assert_ambiguities(shared, &[("h", SharedHeader), ("l", SharedHeader)]);
    let entries = parse("e -> a, b, x\na -> b\nb -> a, x");
    assert_ambiguities(entries, &[("a", SeveralEntries), ("b", SeveralEntries)]);
    assert_ambiguities(functions(&data("files/waterfall.dxil")).remove(0), &[("10", HeldIn)]);
}

#[test]
fn a_declared_loop_settles_the_ambiguity() {
    let spirv = "%main = OpFunction %void None %type\n%entry = OpLabel\nOpBranch %head
        %head = OpLabel\nOpLoopMerge %after %next None\nOpBranchConditional %c %work %next
        %work = OpLabel\n%sum = OpGroupNonUniformIAdd %uint %scope Reduce %one\nOpBranch %after
        %next = OpLabel\nOpBranch %head\n%after = OpLabel\nOpReturn\nOpFunctionEnd\n";
    let function = parse(spirv);
    let found = operations(&function, &Vec::from_iter(function.graph.blocks()));
    assert_eq!(found[0].name, "OpGroupNonUniformIAdd");
    let ambiguities = ambiguous(function);
    assert!(matches!(&ambiguities[..], [(name, Reason::MovedOut)] if name.ends_with("work")));
}

#[test]
fn operations_are_known_in_every_language() {
    use OperationKind::{Derivative, Wave};
    use structurizer::ir::{Exit, FunctionBuilder, Span, Undefined};
    for (text, expected) in [
        ("%1 = call i64 @dx.op.waveActiveOp.i64(i32 119, i64 1)", Some((Wave, "waveActiveOp"))),
        ("%1 = call i32 @dx.op.waveGetLaneIndex(i32 111)", None),
        ("%1 = call float @dx.op.unary.f32(i32 85, float %0)", Some((Derivative, "DerivFineX"))),
        ("%1 = call float @dx.op.unary.f32(i32 13, float %0)", None),
        ("%1 = call %r @dx.op.sample.f32(i32 60, %h %0)", Some((Derivative, "sample"))),
        ("%1 = call %r @dx.op.sampleLevel.f32(i32 62, %h %0)", None),
        ("%2 = OpImageSampleImplicitLod %v %1", Some((Derivative, "OpImageSampleImplicitLod"))),
        ("%2 = OpImageSampleExplicitLod %v %1", None),
        ("wave_read_lane_first sr6 <s:uint>, sr5", Some((Wave, "wave_read_lane_first"))),
        ("sample_b_aoffimmi(1,0,0) sr1, sr2", Some((Derivative, "sample_b"))),
        ("sample_l sr1, sr2", None),
        ("data[8 + lane] = WaveActiveSum(1)", Some((Wave, "WaveActiveSum"))),
        ("colour += albedo.Sample (linear, uv)", Some((Derivative, "Sample"))),
        ("lod = WaveHeight(sample) + ddx_scale", None),
        ("é = subgroupAdd(x)", Some((Wave, "subgroupAdd"))),
        ("x = texture(image, uv)", Some((Derivative, "texture"))),
        ("x = textureLod(image, uv, 0.0)", None),
        ("map.WriteSamplerFeedback(t, s, uv)", Some((Derivative, "WriteSamplerFeedback"))),
        ("map.WriteSamplerFeedbackLevel(t, s, uv, 0)", None),
        ("x = texCUBEbias(s, v)", Some((Derivative, "texCUBEbias"))),
        ("x = texture3D(s, v)", Some((Derivative, "texture3D"))),
        ("x = texture2DProj(s, v)", Some((Derivative, "texture2DProj"))),
        ("x = texture2DProjLod(s, v, 0.0)", None),
        ("x = textureClampARB(s, v, 1.0)", Some((Derivative, "textureClampARB"))),
        ("code = sparseTextureARB(s, v, x)", Some((Derivative, "sparseTextureARB"))),
        ("x = addInvocationsNonUniformAMD(y)", Some((Wave, "addInvocationsNonUniformAMD"))),
        ("x = sample(uv) + Sample(uv) + wave_height(uv) + lod(uv)", None),
        ("sample(uv)", None),
        ("x = material.texture(0)", None),
        ("%1 = call float @ddx(float %0)", None),
    ] {
        let (mut builder, span) = (FunctionBuilder::new("main"), Span::default());
        let label = builder.label("only", span);
        let block = builder.begin(label, span).unwrap();
        builder.instruction(text, span);
        builder.end(Exit::Return, &[], span);
        let found = operations(&builder.finish(Undefined::Refused).unwrap(), &[block]);
        let found: Vec<_> = found.iter().map(|found| (found.kind, &*found.name)).collect();
        assert_eq!(found, Vec::from_iter(expected), "{text}");
    }
}

#[test]
fn a_function_that_the_file_defines_is_no_operation() {
    let source = "float fwidth(float x) { return x; }
        float Sample(float x) { return x; }
        struct Light { float SampleBias(float x) { return x; } };
        void main() { x = fwidth(x) + light.SampleBias(x) + map.Sample(s, x) + ddx(x); }";
    let main = functions(source.as_bytes()).pop().unwrap();
    let found = operations(&main, &Vec::from_iter(main.graph.blocks()));
    assert_eq!(Vec::from_iter(found.iter().map(|found| &found.name)), ["Sample", "ddx"]);
}

fn rules(bytes: &[u8]) -> Vec<LaneRule> {
    let story = Story::record(functions(bytes).remove(0), Strategy::Vkd3d);
    let function = story.ssa_names().function;
    let rules = function.graph.blocks().map(|block| LaneRule::of(function, block));
    rules.filter(|&rule| rule != LaneRule::Free).collect()
}

#[test]
fn the_first_lane_passes_a_test_against_its_own_value() {
    use LaneRule::*;
    assert_eq!(rules(&data("files/waterfall.cs.hlsl")), [FirstTakes(0)]);
    assert_eq!(rules(&data("files/waterfall.dxil")), [FirstTakes(0), Constant]);
    assert_eq!(rules(&data("files/waterfall.log"))[0], FirstTakes(0));
    for (statements, expected) in [
        ("uint f = WaveReadLaneFirst(k); if (k != f)", &[FirstTakes(1)][..]),
        ("bool b = subgroupBroadcastFirst(k) == k; if (b)", &[FirstTakes(0)]),
        ("if (WaveIsFirstLane())", &[OnlyFirstTakes(0)]),
        ("if (WaveActiveAnyTrue(k))", &[Uniform]),
        ("if (WaveReadLaneFirst(k) == j)", &[]),
        ("if (WaveReadLaneFirst(k) + 1 == k)", &[]),
        ("uint f = WaveReadLaneFirst(k); k++; if (k == f)", &[]),
        ("uint f = WaveReadLaneFirst(k); if (j) if (k == f)", &[]),
    ] {
        let source = format!("void main(uint k, uint j) {{ {statements} g(); }}");
        assert_eq!(rules(source.as_bytes()), expected, "{statements}");
    }
}

#[test]
fn a_wave_operation_is_a_finding_under_the_strategies_that_part_its_lanes() {
    let found = |source: &str, strategy| {
        let linter = Linter::new(Format::Code, source, strategy).only(&[Kind::Wave]);
        String::from_iter(linter.check(&parse(source)).iter().map(|it| it.sentence.to_string()))
    };
    let after_loop = "void main() { while (more()) step(); x = WaveActiveSum(1); }";
    let after_if = "void main() { if (a) step(); x = WaveActiveSum(1); }";
    for strategy in Strategy::ALL {
        let (loop_words, if_words) = (found(after_loop, strategy), found(after_if, strategy));
        match strategy {
            Strategy::Ramsey => assert!(loop_words.contains("ends up inside loop 0")),
            Strategy::BohmJacopini => assert!(loop_words.contains("one block per round")),
            _ => assert_eq!(loop_words, ""),
        }
        assert_eq!(if_words.contains("equally long"), strategy == Strategy::BohmJacopini);
    }
}
