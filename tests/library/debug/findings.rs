//! What is listed, and what is not for fear of a false alarm.

use super::data;
use structurizer::debug::findings::{Finding, Kind, Linter, Severity};
use structurizer::generate::Family;
use structurizer::read::Format;
use structurizer::story::Event;
use structurizer::{Irreducible, Options, Source, Story, Strategy};

fn findings_under(strategy: Strategy, bytes: &[u8]) -> Vec<Finding> {
    let source = Source::decode(bytes).unwrap();
    let linter = Linter::new(source.format, &source.text, strategy);
    source.parse().unwrap().functions.iter().flat_map(|function| linter.check(function)).collect()
}

/// Each finding as "severity kind".
fn listed(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let findings = findings_under(Strategy::Vkd3d, bytes.as_ref());
    findings.iter().map(|it| format!("{} {}", it.severity.name(), it.kind.name())).collect()
}

fn text(path: &str) -> String {
    String::from_utf8(data(path)).unwrap()
}

fn dxil(body: &str) -> String {
    format!(
        "target triple = \"dxil-ms-dx\"\ndefine void @main() {{\n{}\n}}",
        body.replace("; ", "\n")
    )
}

const NOTHING: [&str; 0] = [];

#[test]
fn a_miscompiled_phi_is_listed_once_and_leads_to_its_step() {
    let bytes = data("files/swap.dxil");
    for strategy in Strategy::ALL {
        let story = Story::record(super::functions(&bytes).remove(0), strategy);
        let findings = findings_under(strategy, &bytes);
        assert_eq!(findings.len(), 3);
        for (finding, phi) in findings.iter().zip(["%7", "%8", "%9"]) {
            assert_eq!((finding.kind, finding.severity), (Kind::Miscompile, Severity::Error));
            let in_code = phi.replace('%', "_");
            let words = format!("miscompiles `{phi}` (`{in_code}` in the code)");
            assert!(finding.sentence.to_string().contains(&words), "{}", finding.sentence);
            assert!(matches!(story.events()[finding.step.unwrap()], Event::Hazard(_)));
            assert!(finding.subjects.iter().all(|&subject| story.has(subject)));
        }
    }
}

#[test]
fn sound_shaders_have_no_finding() {
    for name in ["search.dxil", "search.log", "waterfall.log", "bytecode.ll", "terrain.dxil"] {
        assert_eq!(listed(data(&format!("files/{name}"))), NOTHING, "{name}");
    }
}

#[test]
fn vkd3d_is_blamed_only_for_what_it_reads() {
    let swap = text("files/swap.ll");
    assert_eq!(listed(&swap), ["error miscompile"; 3]);
    assert_eq!(listed(swap.replace("dxil-ms-dx", "x86_64").replace("dx.", "my.")), NOTHING);
    assert_eq!(listed(swap.replace("!{!\"cs\",", "!{!\"lib\",")), NOTHING);
    let two_latches = "void f() { top: if (a) goto top; if (b) goto top; }";
    assert_eq!(listed(two_latches), NOTHING);
}

#[test]
fn a_hazard_without_effect_is_no_miscompile() {
    let round = |phis: &str, after: &str| {
        listed(dxil(&format!(
            "e:; br label %h; h:; {phis}; br i1 undef, label %h, label %x; x:; {after}"
        )))
    };
    let swap = "%a = phi i32 [ 0, %e ], [ %b, %h ]; %b = phi i32 [ 1, %e ], [ %a, %h ]";
    assert_eq!(round(swap, "ret i32 %a"), ["error miscompile"; 2]);
    assert_eq!(round(swap, "ret void"), NOTHING);
    let debug_only = "call void @llvm.dbg.value(metadata i32 %a, i64 0, metadata !1); ret void";
    assert_eq!(round(swap, debug_only), NOTHING);
    assert_eq!(round("%a = phi i32 [ 0, %e ], [ 1, %h ]", "ret i32 %a"), ["error miscompile"]);
    assert_eq!(round("%a = phi i32 [ 1, %e ], [ 1, %h ]", "ret i32 %a"), NOTHING);
}

#[test]
fn each_cause_of_a_refusal_is_named_under_every_strategy() {
    for (body, cause) in [
        ("e:; ret void; dead:; ret void", "no path from the entry reaches `dead`"),
        ("e:; br i1 undef, label %a, label %b; a:; br label %b; b:; br label %a", "at `a` and `b`"),
        (
            "e:; br label %h; h:; switch i32 0, label %h [ i32 0, label %h i32 1, label %x ]; x:; ret void",
            "several edges of `h` jump back to `h`",
        ),
    ] {
        for strategy in Strategy::ALL {
            let [finding] = &findings_under(strategy, dxil(body).as_bytes())[..] else {
                panic!("{body}")
            };
            assert_eq!((finding.kind, finding.severity), (Kind::Refusal, Severity::Error));
            assert!(finding.sentence.to_string().contains(cause), "{}", finding.sentence);
        }
    }
}

#[test]
fn a_graph_is_refused_exactly_if_it_needs_a_repair() {
    for seed in 0..200 {
        let graph = Family::Wild.generate(4 + seed as usize % 20, seed);
        let structure = structurizer::structurize(&graph, Strategy::Vkd3d, &mut ());
        let found = listed(structurizer::write::cfg::to_string(&graph));
        let is_refused = found.iter().any(|finding| finding == "warning refusal");
        assert_eq!(is_refused, structure.prepared.repairs.count() > 0, "seed {seed}");
    }
}

#[test]
fn a_wave_operation_is_listed_only_if_its_lanes_can_change() {
    let inside = |test: &str, operation: &str| {
        listed(format!(
            "void main() {{ for (;;) {{ if ({test}) {{ x = {operation}; break; }} y(); }} }}"
        ))
    };
    assert_eq!(inside("c", "WaveActiveSum(1)"), ["warning wave"]);
    assert_eq!(inside("WaveActiveAllTrue(c)", "WaveActiveSum(1)"), NOTHING);
    assert_eq!(inside("WaveActiveAllTrue(c) == f(d)", "WaveActiveSum(1)"), ["warning wave"]);
    assert_eq!(inside("c", "ddx(u)"), ["note wave"]);
    assert_eq!(listed(data("files/waterfall.dxil")), ["note wave"]);

    let after = |test: &str| {
        let sum = "%s = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 1)";
        listed(dxil(&format!(
            "e:; br label %h; h:; %c = call i1 @dx.op.{test}(); br i1 %c, label %x, label %h; x:; {sum}; ret void"
        )))
    };
    assert_eq!(after("isSpecialFloat"), NOTHING);
    assert_eq!(after("waveAllTrue"), NOTHING);
    assert_eq!(after("waveIsFirstLane"), ["warning wave"]);
}

#[test]
fn nesting_is_listed_from_the_first_limit_on() {
    let nest =
        |depth: usize| listed(format!("void f() {{ {} }}", "if (a) ".repeat(depth) + "g();"));
    assert_eq!(nest(20), NOTHING);
    assert_eq!(nest(70), ["warning depth"]);

    let nest = |depth: usize| {
        let block = |n: usize| {
            format!("b{n}:; br i1 undef, label %b{0}, label %x{n}; x{0}:; br label %x{n}; ", n + 1)
        };
        listed(dxil(&format!(
            "{}b{depth}:; br label %x{depth}; x0:; ret void",
            String::from_iter((0..depth).map(block))
        )))
    };
    assert_eq!(nest(70), ["note depth"], "DXIL never becomes WGSL");
    assert_eq!(nest(1030), ["error depth"]);
}

#[test]
fn a_log_is_listed_where_it_differs() {
    let log = text("files/waterfall.log").replace("order: 1 2 3 4", "order: 1 2 4 3");
    let finding = findings_under(Strategy::Vkd3d, log.as_bytes()).remove(0);
    assert_eq!((finding.kind, finding.severity), (Kind::Log, Severity::Error));
    assert!(log[finding.span.unwrap().range()].contains("1 2 4 3") && finding.step.is_some());
    assert_eq!(listed(data("files/terrain-Od.log"))[0], "error log");
}

#[test]
fn findings_are_on_the_program_of_the_chosen_repair() {
    let text = "void main() { if (a) goto y; x: WaveActiveSum(1); y: f(); if (b) goto x; }";
    let function = super::functions(text.as_bytes()).remove(0);
    let [dispatched, split] = Irreducible::ALL.map(|irreducible| {
        let options = Options { irreducible, ..Options::default() };
        let linter = Linter::new(Format::Code, text, options.clone());
        let found = linter.check(&function);
        assert_eq!(found, linter.check_story(&Story::record(function.clone(), options)));
        found
    });
    assert_ne!(dispatched, split);
}
