//! Each rule, what is said of it, and the one edit that mends it.

use structurizer::debug::findings::{Finding, Kind, Linter};
use structurizer::read::Format;
use structurizer::verify::structured::{Constructs, Rule};
use structurizer::{Function, Source, Strategy};

/// Blocks such as `a>b,c`, with `a[m]>…` for a selection, `a[m,c]>…` for a loop and `a>>…` for a
/// switch, as assembly.
fn assembly(blocks: &str) -> String {
    let mut text = String::from("%main = OpFunction %void None %type\n");
    for block in blocks.split_whitespace() {
        let ids =
            |list: &str| Vec::from_iter(list.split_terminator(',').map(|it| format!("%{it}")));
        let (head, targets) = block.split_once('>').unwrap_or((block, ""));
        let (name, merge) = head.trim_end_matches(']').split_once('[').unwrap_or((head, ""));
        text += &format!("%{name} = OpLabel\n");
        text += &match &ids(merge)[..] {
            [] => String::new(),
            [merge] => format!("OpSelectionMerge {merge} None\n"),
            both => format!("OpLoopMerge {} None\n", both.join(" ")),
        };
        text += &match (targets.starts_with('>'), &ids(targets.trim_start_matches('>'))[..]) {
            (_, []) => "OpReturn\n".into(),
            (true, [default, cases @ ..]) => {
                let cases = cases.iter().enumerate().map(|(value, to)| format!(" {value} {to}"));
                format!("OpSwitch %x {default}{}\n", String::from_iter(cases))
            }
            (_, [only]) => format!("OpBranch {only}\n"),
            (_, both) => format!("OpBranchConditional %x {}\n", both.join(" ")),
        };
    }
    text + "OpFunctionEnd\n"
}

fn function(blocks: &str) -> Function {
    structurizer::parse(assembly(blocks).as_bytes()).unwrap().functions.remove(0)
}

fn broken(blocks: &str) -> Vec<Rule> {
    Constructs::of(&function(blocks)).violations().iter().map(|it| it.rule).collect()
}

fn findings(text: &str) -> Vec<Finding> {
    let source = Source::of_text(text).unwrap();
    let linter = Linter::new(source.format, text, Strategy::Lean).only(&[Kind::Invalid]);
    linter.check(&source.parse().unwrap().functions[0])
}

#[test]
fn valid_structures_break_no_rule() {
    for blocks in [
        "a[m]>b,c b>m c>m m",
        "a[m]>b,c b c m",
        "e>h h[m,c]>m c>h m u>c",
        "a[m]>b,m b>c,m c>m m",
        "e>h h[m,h]>h,m m",
        "e>h h[m,c]>b b[n]>x,n x>m n>c,m c>h,m m",
        "e>h h[m,c]>b b>m c>h m",
        "e>h h[m,c]>c,m c[n]>x,n x>n n>h m",
        "e>h h[m,c]>c,m c[n,c]>c,n n>h m",
        "s[m]>>d,a,a,b a>d d>b b[n]>m,n n>m m",
        "e>h h[m,c]>s s[n]>>a,b a>c b>m n>c c>h m",
    ] {
        assert_eq!(broken(blocks), [], "{blocks}");
    }
}

#[test]
fn each_rule_is_found_and_explained_with_a_path() {
    for (blocks, rule) in [
        ("h[m,h]>h,m m", Rule::EntryTargeted),
        ("a[m]>m m", Rule::MisplacedMerge),
        ("a[m]>b,m b[m]>c,m c>m m", Rule::SharedMerge),
        ("e>h h[m,m]>m m>h", Rule::MergeIsContinueTarget),
        ("a[a]>b,c b c", Rule::OwnMerge),
        ("a>b b[a]>c,d c d", Rule::MergeNotDominated),
        ("e>h h[m,c]>b,m b[c]>x,c x>c c>h m", Rule::MergeOutsideParent),
        ("e>h h[m,e]>b,m b>h m", Rule::ContinueNotDominated),
        ("e>h h>h,m m", Rule::UndeclaredLoop),
        ("e>h h[m,c]>c,m c>m m", Rule::NoBackEdge),
        ("e>h h[m,c]>b,m b>h,c c>h m", Rule::SecondBackEdge),
        ("e>h h[m,c]>b,m b>c,d c>d d>h m", Rule::BackEdgeOutsideContinue),
        ("e>h h[m,h]>b,m b>h m", Rule::OwnContinueTarget),
        ("e>h h[m,c]>c c>d,m d>h m", Rule::ContinueLeftEarly),
        ("e>h h[m,c]>c c[d]>r,d r d>h m", Rule::ContinueLeftEarly),
        ("a[m]>b,m b[n]>m,n n>m m", Rule::UnstructuredExit),
        ("e>h h[m,c]>i i[n,d]>b b>m,d d>i n>c c>h m", Rule::UnstructuredExit),
        ("a[m]>b,m b m>b", Rule::UnstructuredEntry),
        ("e>h h[m,c]>c,m c>h m>c", Rule::ContinueFromOutside),
        ("a>b,c b c", Rule::MissingMerge),
        ("a>>b b", Rule::MissingMerge),
        ("e>h h[m,c]>s s[n]>>n,m n>c c>h m", Rule::CaseNotDominated),
        ("s[m]>>m,a,b,c a>b,c b>m c>m m", Rule::CaseFallsToSeveral),
        ("s[m]>>a,b,c a>c b>c c>m m", Rule::CaseFallenIntoTwice),
        ("s[m]>>m,a,b b>a a>m m", Rule::CaseOutOfOrder),
        ("s[m]>>d,b,a a>d d>b b>m m", Rule::CaseOutOfOrder),
    ] {
        let function = function(blocks);
        let constructs = Constructs::of(&function);
        let found = constructs.violations().into_iter().find(|it| it.rule == rule).expect(blocks);
        assert!(constructs.explain(found, &function).fault.to_string().contains('`'));
        let witness = constructs.witness(found);
        assert!(!witness.is_empty(), "{blocks}");
        for pair in witness.windows(2) {
            let from = &function.blocks[pair[0]];
            let is_declared = [from.merge_target, from.continue_target].contains(&Some(pair[1]));
            assert!(is_declared || function.graph.targets(pair[0]).contains(&pair[1]), "{blocks}");
        }
    }
}

#[test]
fn nothing_may_stand_between_a_merge_and_its_branch() {
    let text = assembly("a[m]>b,m b>m m").replace("%m None\n", "%m None\nOpNoLine\n");
    assert!(findings(&text)[0].sentence.to_string().ends_with("the last but one of its block."));
}

#[test]
fn nesting_is_invalid_just_past_the_limit() {
    let nest = |depth| {
        let level = |at: usize| format!("h{at}[m{at}]>h{},m{at} m{at} ", at + 1);
        format!("{} h{depth}", String::from_iter((0..depth).map(level)))
    };
    assert_eq!(broken(&nest(1023)), []);
    assert_eq!(broken(&nest(1024)), [Rule::TooDeep]);
}

#[test]
fn every_violation_is_a_finding_with_its_evidence() {
    let text = assembly("a[m]>b,x b[n]>c,d c d x>n n>m m>p,q p q");
    let (found, function) = (findings(&text), structurizer::parse(text.as_bytes()).unwrap());
    assert_eq!(found.len(), 2);
    assert_eq!(
        found[0].sentence.to_string(),
        "`n`, the merge block of `b`, can be reached without passing that header. A header must \
         strictly dominate its merge block, with merges and continue targets counted as edges."
    );
    let path = found[0].witness.iter().map(|&block| function.functions[0].block_name(block));
    assert_eq!(Vec::from_iter(path), ["a", "x", "n"]);
    assert!(found[1].sentence.to_string().starts_with("`m` branches two ways"));
}

#[test]
fn what_only_spirv_val_accepts_is_noted_and_never_advised() {
    let noted = findings(&assembly("a[m]>b,c b>c,d c>m d>m m"));
    assert!(noted.len() == 1 && !noted[0].is_fault());
    let ladder = function("a>b,c b>c,d c>m d>m m");
    let constructs = Constructs::of(&ladder);
    assert_eq!(constructs.single_edit(&constructs.violations()), None);
}

#[test]
fn only_vkd3d_moves_a_wave_operation_out_of_its_declared_loop() {
    let sum = "%x = OpLabel\n%sum = OpGroupNonUniformIAdd %uint %wave Reduce %one\n";
    let text = assembly("e>h h[m,c]>b,m b[n]>x,n x>m n>c c>h m").replace("%x = OpLabel\n", sum);
    let function = structurizer::parse(text.as_bytes()).unwrap().functions.remove(0);
    let under = |strategy| Linter::new(Format::SpirvText, &text, strategy).check(&function);
    let moved = under(Strategy::Vkd3d);
    assert!(moved[0].is_fault() && moved[0].sentence.to_string().contains("moves out of"));
    assert_eq!(under(Strategy::Lean), []);
}

#[test]
fn a_kernel_needs_no_structure() {
    let body = assembly("a>b,c b c");
    let head = "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n";
    assert_eq!(findings(&format!("{head}{body}")), []);
    assert_eq!(findings(&format!("OpCapability Shader\n{head}{body}")).len(), 1);
}

#[test]
fn the_fix_is_the_one_edit_that_moves_no_block() {
    let fix = |blocks| findings(&assembly(blocks))[0].fix.as_ref().unwrap().to_string();
    assert_eq!(
        fix("a>b,c b>m c>m m>n n"),
        "Give `a` an `OpSelectionMerge` with the merge block `m`."
    );
    assert!(fix("a>b,m b>m m[n,m]>m,n n").ends_with("merge block `m`."));
    assert_eq!(fix("a[b]>b b"), "Drop the merge instruction of `a`.");
    // `x` could be the merge too, but it is declared inside a selection of the loop.
    assert_eq!(
        fix("e>h h>b b[n]>x,n x>m n>c c>h m"),
        "Give `h` an `OpLoopMerge` with the merge block `m` and the continue target `c`."
    );
    assert_eq!(
        fix("e>h h[c,m]>b b[n]>x,n x>m n>c c>h m"),
        "Change the merge instruction of `h` to an `OpLoopMerge` with the merge block `m` and the \
         continue target `c`."
    );
}
