//! Source lines, embedded source and the names of values.

use super::{file, instructions, outline, read, text_file, try_read};
use structurizer::ir::Function;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::trace::Subject;

/// The line of each instruction and then of the jump, block by block.
fn lines(function: &Function) -> Vec<Vec<u32>> {
    let of_block = |block| {
        let own = function.instructions[block].iter().map(|instruction| instruction.line);
        let all = own.chain([function.blocks[block].exit_line]);
        all.map(|line| line.map_or(0, |line| line.number)).collect()
    };
    function.graph.blocks().map(of_block).collect()
}

fn source_names(function: &Function) -> Vec<String> {
    let pairs = function.source_names.iter();
    pairs.map(|&(own, name)| format!("{}={}", function.text(own), function.text(name))).collect()
}

#[test]
fn dxil_has_the_lines_names_and_source_of_its_debug_chunk() {
    let module = try_read(file("raymarch-Zi.dxil")).unwrap();
    let ([source], [function]) = (module.sources(), &module.functions[..]) else { panic!() };
    assert_eq!(source.path, "raymarch.ps.hlsl");
    assert_eq!(source.text.as_deref(), Some(text_file("raymarch.ps.hlsl").trim_end()));
    assert_eq!(lines(function)[0], [0, 0, 0, 25, 25, 26, 26, 26, 26]);
    assert_eq!(source_names(function)[..3], ["%2=position.x", "%2=position.x", "%3=position.y"]);
}

#[test]
fn a_debug_chunk_changes_no_instruction_and_a_damaged_one_is_passed_over() {
    let mut bytes = file("raymarch-Zi.dxil");
    let with = read(&bytes).remove(0);
    let start = bytes.windows(4).position(|tag| tag == b"ILDB").unwrap();
    bytes[start + 40..start + 400].fill(0xff);
    let without = read(&bytes).remove(0);
    assert!(without.sources.is_empty());
    assert_eq!((outline(&with), instructions(&with)), (outline(&without), instructions(&without)));
}

#[test]
fn loops_are_known_by_their_lines() {
    let story = Story::record(read(file("raymarch-Zi.dxil")).remove(0), Strategy::Vkd3d);
    let (structure, moment) = (&story.structure, story.moment(story.last_step()));
    let labels = structure.loops.iter().filter_map(|(id, _)| structure.label_of(id));
    let titles = labels.map(|label| story.explain(Subject::Label(label), &moment).title);
    let places: Vec<_> = titles.map(|it| it.split_once(" on ").unwrap().1.to_owned()).collect();
    assert_eq!(places, ["line 10", "line 7", "line 26"]);
}

#[test]
fn llvm_locations_lead_to_their_files() {
    let function = &read(
        r#"define i32 @f(i32 %n) !dbg !2 {
          %a = add i32 %n, 1, !dbg !4
            #dbg_value(i32 %a, !7, !DIExpression(), !4)
          %b = mul i32 %a, 2, !dbg !5, !tbaa !9
          %c = mul i32 %b, 2, !dbg !DILocation(line: 0, scope: !2)
          ret i32 %c, !dbg !4
        }
        !1 = !DIFile(filename: "a.c", directory: "/")
        !2 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1)
        !3 = distinct !DISubprogram(name: "g", file: !6, line: 1)
        !4 = !DILocation(line: 3, column: 1, scope: !2)
        !5 = !DILocation(line: 8, scope: !3, inlinedAt: !4)
        !6 = !DIFile(filename: "lib/b.h", directory: "/")
        !7 = !DILocalVariable(name: "next", scope: !2)"#,
    )[0];
    let own = function.instructions.items().iter();
    let places: Vec<_> = own.filter_map(|it| Some(function.describe_line(it.line?))).collect();
    assert_eq!(places, ["line 3", "line 8 of b.h", "line 3"]);
    assert_eq!(source_names(function), ["%a=next"]);
}

#[test]
fn a_spirv_line_lasts_to_the_end_of_its_block() {
    let module = try_read(
        r#"OpCapability Shader
        %file = OpString "a.frag"
        OpSource GLSL 450 %file "// OpModuleProcessed client vulkan100
#line 1
one \"1\"
tw"
        OpSourceContinued "o"
        %main = OpFunction %void None %fn
        OpLine %file 1 0
        %a = OpLabel
        %1 = OpLoad %int %x
        OpNoLine
        %2 = OpLoad %int %x
        OpLine %file 2 0
        OpBranch %b
        %b = OpLabel
        OpReturn
        OpFunctionEnd"#,
    )
    .unwrap();
    assert_eq!(module.sources()[0].text.as_deref(), Some("one \"1\"\ntwo"));
    assert_eq!(lines(&module.functions[0]), [vec![1, 0, 2], vec![0]]);
}

#[test]
fn non_semantic_debug_information_is_read_by_name_or_number() {
    for [source, variable, line, value] in [
        ["DebugSource", "DebugLocalVariable", "DebugLine", "DebugValue"],
        ["35", "26", "103", "29"],
    ] {
        let module = try_read(format!(
            r#"OpCapability Shader
            %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
            %path = OpString "a.hlsl"
            %text = OpString "float x;"
            %name = OpString "x"
            %seven = OpConstant %uint 7
            %source = OpExtInst %void %set {source} %path %text
            %x = OpExtInst %void %set {variable} %name %type %source %seven
            %main = OpFunction %void None %fn
            %a = OpLabel
            %1 = OpExtInst %void %set {line} %source %seven %seven %seven %seven
            %2 = OpLoad %int %p
            %3 = OpExtInst %void %set {value} %x %2 %empty
            OpReturn
            OpFunctionEnd"#
        ))
        .unwrap();
        let function = &module.functions[0];
        assert_eq!(module.sources()[0].text.as_deref(), Some("float x;"));
        assert_eq!(instructions(function), ["%2 = OpLoad %int %p"]);
        assert_eq!(
            (lines(function), source_names(function)),
            (vec![vec![7, 7]], vec!["%2=x".into()])
        );
    }
}
