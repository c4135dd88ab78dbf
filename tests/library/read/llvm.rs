use super::{conditions, file, graph, instructions, names, outline, phis, read, refusal, try_read};
use structurizer::ir::{Function, Phase};

fn uses(function: &Function) -> Vec<&str> {
    function.values.uses.iter().map(|used| function.text(used.at)).collect()
}

#[test]
fn unnamed_blocks_are_numbered_as_llvm_does() {
    let text = "define i32 @f(i32, %T %1, i1 %c, ...) {
          br i1 %c, label %3, label %5 ; label %9
        ; <label>:3    ; preds = %2
          %4 = add i32 %0, 1
          ; note: not a label
          br label %5
          %6 = phi i32 [ 0, %2 ], [ %4, %3 ]
          ret i32 %6
        }";
    let function = &read(text)[0];
    assert_eq!(outline(function), "2>3,5 3>5 5>");
    assert_eq!(phis(function), ["%6 = 2:0 3:%4"]);
    assert_eq!(uses(function), ["%4", "%6"]);
}

#[test]
fn every_terminator_gives_its_targets() {
    let text = r#"define { i8, i8 } @"a b"() personality ptr @p {
        "the \22start\22":
          %v = invoke i32 @g(ptr @"label %x")
                  to label %s unwind label %pad, !dbg !1
        pad:
          %l = landingpad { ptr, i32 }
                  cleanup
          resume { ptr, i32 } %l
        s:
          switch i32 %v, label %"x;y" [
            i32 -1, label %i ; label %s
            i32 7, label %i
          ], !prof !2
        i: indirectbr ptr blockaddress(@f, %s), [label %s, label %"x;y", label %i]
        "x;y":
          unreachable }"#;
    let function = &read(text)[0];
    assert_eq!(function.name, "a b");
    assert_eq!(outline(function), "the \"start\">s,pad pad> s>x;y,i,i i>s,x;y,i x;y>");
    let cases = function.blocks.values()[2].cases.iter().map(|&case| function.text(case));
    assert_eq!((Vec::from_iter(cases), conditions(function)), (vec!["-1", "7"], vec!["%v"]));
    assert_eq!(instructions(function)[1], "%l = landingpad { ptr, i32 } cleanup");
}

#[test]
fn types_and_debug_records_use_no_value() {
    let text = "define void @f() {
        entry:
          %0 = alloca %1, align 4
          %1 = load %0, %1* %0, !dbg !3, !tbaa !4
          call void @llvm.dbg.value(metadata i32 %1, metadata !5)
            #dbg_value(i32 %1, !20, !DIExpression(), !25)
          br label %next
        next:
          %2 = phi [2 x i8] [ [i8 1, i8 2], %entry ], [ %2, %next ]
          br label %next
        }";
    let function = &read(text)[0];
    assert_eq!(uses(function), ["%0", "%2"]);
    assert_eq!(instructions(function)[1], "%1 = load %0, %1* %0");
    assert_eq!(phis(function), ["%2 = entry:[i8 1, i8 2] next:%2"]);
}

#[test]
fn blocks_may_be_pasted_alone() {
    assert_eq!(graph("a:\n  br i1 %c, label %a, label %b\nb:\n  ret void\n"), "a>a,b b>");
}

#[test]
fn a_broken_function_is_reported_and_the_others_stay() {
    let broken = "define void @f() {\n  br label %gone\n}\n";
    assert_eq!(refusal(broken), "2:12: there is no block `gone` in this function");
    assert_eq!(
        refusal("define void @f() {\na:\n  %x = add i8 1, 1\nb:\n ret void }"),
        "3:3: this block does not end in a jump"
    );
    assert_eq!(
        refusal("define void @f() {\n  br i1 %c, label %0\n}"),
        "2:3: this `br` is incomplete"
    );
    assert_eq!(
        refusal("define void @f() {\n  ret void\n"),
        "1:1: this function has no closing `}`"
    );
    let module = try_read(format!(
        "{broken}define void @g() {{ ret void }}\ndefine void @g() {{ ret void }}"
    ))
    .unwrap();
    assert_eq!((names(&module.functions), module.problems.len()), (vec!["g", "g.2"], 1));
}

#[test]
fn dxil_reads_as_its_disassembly_by_dxc_does() {
    for name in ["bytecode", "search", "swap", "terrain"] {
        let [binary, text] = ["dxil", "ll"].map(|form| read(file(&format!("{name}.{form}"))));
        assert_eq!(names(&binary), names(&text));
        for (binary, text) in binary.iter().zip(&text) {
            assert_eq!((outline(binary), binary.phase), (outline(text), text.phase));
            assert_eq!(instructions(binary), instructions(text));
            assert_eq!((phis(binary), uses(binary)), (phis(text), uses(text)));
        }
    }
}

#[test]
fn a_hull_shader_has_its_phases_named() {
    let functions = read(file("terrain.dxil"));
    assert_eq!(names(&functions), ["main", "patch_constants"]);
    assert_eq!(
        [functions[0].phase, functions[1].phase],
        [Some(Phase::ControlPoint), Some(Phase::PatchConstant)]
    );
    assert!(instructions(&functions[0]).iter().any(|line| line.ends_with(") ; Sqrt")));
}

#[test]
fn bitcode_reads_bare_or_in_any_container() {
    let container = file("swap.dxil");
    let start = container.windows(4).position(|bytes| bytes == b"BC\xc0\xde").unwrap();
    assert_eq!(graph(&container[start..]), "0>6 6>6,14 14>");

    // No hash, and a chunk of an odd size that holds something else, before the program.
    let chunks = [&b"ILDB\x05\0\0\0BC\xc0\xde!"[..], &container[start - 32..]];
    let words = [1, 40 + chunks.concat().len(), 2, 40, 40 + chunks[0].len()]
        .map(|word| (word as u32).to_le_bytes());
    assert_eq!(
        graph([&b"DXBC"[..], &[0; 16], &words.concat(), &chunks.concat()].concat()),
        "0>6 6>6,14 14>"
    );
}

#[test]
fn damage_to_one_body_in_bitcode_spares_the_other() {
    let mut bytes = file("terrain.dxil");
    let at = bytes.len() - 100;
    bytes[at..at + 16].fill(0xff);
    let module = try_read(bytes).unwrap();
    assert_eq!(names(&module.functions), ["patch_constants"]);
    assert!(module.problems[0].message.starts_with("the file is cut short or corrupt here"));
}

#[test]
fn braces_in_a_heading_are_not_the_body() {
    for extras in [
        "!stage !{i32 3} !other !{!{}}",
        "prefix { i32 } { i32 1 }",
        "prefix { i32 } zeroinitializer",
        "prefix %S { i32 1 } prologue %\"a b\" { i8 2 }",
        "prologue <{ i8, ptr }> <{ i8 1, ptr @g }>",
        "prefix [1 x { i8 }] [{ i8 } { i8 1 }]",
        "prefix { i32 }* @prefix",
        "personality i8* bitcast ({ i8 }* @p to i8*)",
        "section \"{\" ; not this {\n",
    ] {
        let body = "{\n  /* on */ br label %2\n2:\n  ret void\n}";
        let text = format!("define void @f({{ i8 }} %0) {extras} {body}");
        assert_eq!(super::graph(text), "1>2 2>", "{extras}");
    }
}

#[test]
fn inline_metadata_is_left_out_of_instructions() {
    let text =
        "define void @f() {\n%v = load i8, ptr @g, !range !{i8 0, i8 2}, !dbg !5\nret void\n}";
    assert_eq!(super::instructions(&super::read(text)[0]), ["%v = load i8, ptr @g"]);
}
