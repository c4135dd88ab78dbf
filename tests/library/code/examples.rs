//! How particular instructions and loops read.

use super::code_with;
use crate::read::{file, read};
use structurizer::strategy::{Names, Strategy, structurize};
use structurizer::trace::Subject;
use structurizer::view::listing::{Code, Mark};

fn code(bytes: impl AsRef<[u8]>) -> String {
    code_with(bytes, Strategy::Lean, true, usize::MAX)
}

/// On one line.
fn flat(bytes: impl AsRef<[u8]>) -> String {
    Vec::from_iter(code(bytes).split_whitespace()).join(" ")
}

fn llvm(body: &str) -> String {
    flat(format!(
        "define i32 @f(i32 %n, ptr %p, float %x) {{\nstart:\n{}\n}}",
        body.replace("; ", "\n")
    ))
}

#[test]
fn a_load_folds_only_up_to_a_write_that_could_change_it() {
    let load = "%own = alloca i32; %v = load i32, ptr %p";
    assert_eq!(llvm(&format!("{load}; store i32 1, ptr %own; ret i32 %v")), "own = 1; return *p;");
    assert_eq!(
        llvm(&format!("{load}; store i32 1, ptr @g; ret i32 %v")),
        "v = *p; g = 1; return v;"
    );
    assert_eq!(llvm(&format!("{load}; call void @h(); ret i32 %v")), "v = *p; h(); return v;");
    assert_eq!(llvm(&format!("{load}; br label %b; b:; ret i32 %v")), "v = *p; return v;");
}

#[test]
fn operators_keep_their_sign_and_their_order() {
    let sum = "%a = add i32 %n, -1; %b = sub i32 %n, %a; %c = lshr i32 %b, 2; %d = mul i32 %c, 3";
    assert_eq!(llvm(&format!("{sum}; ret i32 %d")), "return ((n - (n - 1)) u>> 2) * 3;");
    let choose = |test| llvm(&format!("%c = {test}; %d = xor i1 %c, true; ret i1 %d"));
    assert_eq!(choose("icmp ult i32 %n, 4"), "return n u>= 4;");
    assert_eq!(choose("fcmp olt float %x, 0x3F50624DE0000000"), "return !(x < 0.001);");
    assert_eq!(choose("fcmp fast olt float %x, 1.000000e+00"), "return x >= 1.0;");
}

#[test]
fn an_unknown_or_unused_instruction_is_still_shown() {
    let body = "%a = atomicrmw add ptr %p, i32 %n seq_cst; %b = mul i32 %n, 2; ret i32 %a";
    assert_eq!(llvm(body), "a = atomicrmw(add, p, n, seq_cst); b = n * 2; return a;");
    let spirv =
        "%f = OpFunction %void None %t\n%b = OpLabel\nOpFrobnicateXYZ %x 3\nOpKill\nOpFunctionEnd";
    assert_eq!(flat(spirv), "OpFrobnicateXYZ(x, 3); discard;");
    assert_eq!(flat("@f(a: int) { b: int = twiddle a; print b; }"), "b = twiddle(a); print(b);");
}

#[test]
fn loops_read_as_while_or_do() {
    let head = "br label %h; h:; %i = phi i32 [ 0, %start ], [ %j, %l ]";
    let (step, end) = ("call void @g(i32 %i); %j = add i32 %i, 1", "e:; ret i32 0");
    let first = format!(
        "{head}; %c = icmp slt i32 %i, %n; br i1 %c, label %l, label %e; l:; {step}; br label %h; {end}"
    );
    let last = format!(
        "{head}; br label %l; l:; {step}; %c = icmp slt i32 %j, %n; br i1 %c, label %h, label %e; {end}"
    );
    assert_eq!(llvm(&first), "i = 0; while (i < n) { g(i); i++; } return 0;");
    assert_eq!(llvm(&last), "i = 0; do { g(i); i++; } while (i < n); return 0;");
}

#[test]
fn phis_that_swap_are_assigned_at_once_and_only_on_their_edge() {
    let phis = "%a = phi i32 [ 0, %start ], [ %b, %h ]; %b = phi i32 [ 1, %start ], [ %a, %h ]";
    let body = format!(
        "br label %h; h:; {phis}; %c = call i1 @g(); br i1 %c, label %h, label %e; e:; ret i32 %a"
    );
    assert_eq!(llvm(&body), "a = 0; b = 1; while (g()) { (a, b) = (b, a); } return a;");
}

#[test]
fn spirv_has_its_names_members_and_swizzles() {
    let code = flat(
        r#"OpCapability Shader
        %glsl = OpExtInstImport "GLSL.std.450"
        OpName %1 "scene"
        OpMemberName %Scene 0 "lights"
        OpDecorate %Scene Block
        OpDecorate %2 BuiltIn FragDepth
        %float = OpTypeFloat 32
        %int = OpTypeInt 32 1
        %v2 = OpTypeVector %float 2
        %v4 = OpTypeVector %float 4
        %zero = OpConstant %int 0
        %one = OpConstant %float 1
        %ones = OpConstantComposite %v2 %one %one
        %lights = OpTypeRuntimeArray %v4
        %Scene = OpTypeStruct %lights
        %uniform = OpTypePointer Uniform %Scene
        %output = OpTypePointer Output %float
        %1 = OpVariable %uniform Uniform
        %2 = OpVariable %output Output
        %f = OpFunction %void None %t
        %i = OpFunctionParameter %int
        %b = OpLabel
        %3 = OpAccessChain %p %1 %zero %i
        %4 = OpLoad %v4 %3
        %5 = OpVectorShuffle %v2 %4 %4 2 0
        %6 = OpExtInst %float %glsl Distance %5 %ones
        OpStore %2 %6
        OpReturn
        OpFunctionEnd"#,
    );
    assert_eq!(code, "FragDepth = distance(scene.lights[i].zx, vec2(1.0));");
}

#[test]
fn dxil_has_its_names_under_its_source_lines() {
    let code = flat(file("raymarch-Zi.dxil"));
    for expected in [
        "// 14: if (d < 0.001) { id = i; return true; } if (d < 0.001) {",
        "= hit_x - spheres[i].x;",
        "} while (i u< sphere_count);",
        "= rsqrt(dot3(",
        "output.SV_Target.w = 1.0;",
    ] {
        assert!(code.contains(expected), "{expected} is not in {code}");
    }
}

#[test]
fn a_listing_of_vkd3d_reads_as_code() {
    let code = flat(file("bytecode.log"));
    assert!(code.contains("sr6 = sr5 & 7; if (sr6"), "{code}");
    assert!(code.contains("if (x0[sr21] == sr5)"), "{code}");
}

#[test]
fn code_stands_for_every_block_and_keeps_every_mark() {
    for (name, strategy) in
        ["search.dxil", "bytecode.dxil"].into_iter().flat_map(|it| Strategy::ALL.map(|s| (it, s)))
    {
        let function = &read(file(name))[0];
        let structure = &structurize(&function.graph, strategy, &mut ());
        let code = Code::new(Names { function, structure }, true).unwrap();
        let subjects: Vec<_> = code.lines.iter().flat_map(|line| &line.subjects).collect();
        assert!(function.graph.blocks().all(|block| subjects.contains(&&Subject::Block(block))));
        let rows = code.rows(usize::MAX).rows;
        let trampolines = rows.iter().filter(|row| row.mark == Some(Mark::Trampoline)).count();
        assert_eq!(
            trampolines,
            structure.program.ops.iter().filter(|op| op.is_trampoline()).count()
        );
    }
}

#[test]
fn a_long_line_breaks_between_arguments() {
    let text = "@f(first_argument: int, second_argument: int) {
        sum: int = add first_argument second_argument; print first_argument sum; }";
    let code = code_with(text, Strategy::Lean, true, 44);
    assert_eq!(code, "print(first_argument,\nfirst_argument + second_argument);\n");
}

#[test]
fn a_long_chain_of_values_makes_no_deep_expression() {
    let chain: String = (1..5000).map(|it| format!("v{it}: int = add v{} v0;\n", it - 1)).collect();
    let code = code(format!("@f(v0: int) {{ {chain} print v4999; }}"));
    assert_eq!(code.matches('+').count(), 4999);
    assert!(code.lines().all(|line| line.len() < 120));
}
