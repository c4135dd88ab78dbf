use super::{assert_alike, assert_differs, assert_verdict, edited};
use structurizer::verify::pair::Conclusion;

const HEAD: &str = r#"OpCapability Shader | OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" | OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %images Binding 0 | OpDecorate %limit SpecId 0
    %void = OpTypeVoid | %fn = OpTypeFunction %void | %bool = OpTypeBool | %u = OpTypeInt 32 0
    %k0 = OpConstant %u 0 | %k1 = OpConstant %u 1 | %limit = OpSpecConstant %u 4
    %image = OpTypeImage %u 1D 0 0 0 2 R32ui | %array = OpTypeArray %image %limit
    %to_array = OpTypePointer UniformConstant %array | %to_image = OpTypePointer UniformConstant %image
    %to_u = OpTypePointer Private %u | %images = OpVariable %to_array UniformConstant
    %a = OpVariable %to_u Private | %b = OpVariable %to_u Private
    %one = OpFunction %void None %fn | %l1 = OpLabel | OpStore %a %k1 | OpReturn | OpFunctionEnd
    %two = OpFunction %void None %fn | %l2 = OpLabel | OpStore %b %k0 | OpReturn | OpFunctionEnd"#;

/// The image is fetched in a loop, and used after it.
const BODY: &str = "%main = OpFunction %void None %fn | %entry = OpLabel | OpBranch %loop
    %loop = OpLabel | %i = OpPhi %u %k0 %entry %next %loop | FETCH | %next = OpIAdd %u %i %k1
    %more = OpULessThan %bool %next %limit | OpBranchConditional %more %loop %done
    %done = OpLabel | %r1 = OpFunctionCall %void %one | %r2 = OpFunctionCall %void %two
    %v = OpLoad %u %a | OpImageWrite %t %k0 %v | OpReturn | OpFunctionEnd";
const FETCH: &str = "%p = OpAccessChain %to_image %images %i | %t = OpLoad %image %p";

fn module(body: &str) -> String {
    format!("{HEAD}\n{body}\n").replace("FETCH", FETCH).replace('|', "\n")
}

#[test]
fn a_handle_may_be_computed_again_near_its_use() {
    let moved =
        module(&edited(&edited(BODY, "FETCH |", ""), "OpImageWrite", "FETCH | OpImageWrite"));
    assert_alike(&module(BODY), &moved);
    assert_differs(&module(BODY), &edited(&moved, "%images %i", "%images %next"), "OpImageWrite");
    let decorated = edited(&module(BODY), "OpDecorate", "OpDecorate %t NonUniform\nOpDecorate");
    assert_differs(&decorated, &moved, "OpImageWrite");
}

#[test]
fn globals_of_one_shape_are_told_by_their_uses() {
    let before = module(BODY);
    let exchange =
        |text: &str, a: &str, b: &str| text.replace(a, "\0").replace(b, a).replace('\0', b);
    let reordered = exchange(&exchange(&before, "%a =", "%b ="), "%one", "%two");
    assert_alike(&before, &reordered);
    assert_differs(&before, &edited(&before, "OpLoad %u %a", "OpLoad %u %b"), "in `one`");
    assert_differs(&before, &exchange(&before, "%void %one", "%void %two"), "OpStore");
}

#[test]
fn what_says_nothing_new_may_be_dropped() {
    let with = |more: &str| {
        edited(&module(BODY), "%image =", &format!("{}\n%image =", more.replace('|', "\n")))
    };
    let size = "OpDecorate %size BuiltIn WorkgroupSize | %v3 = OpTypeVector %u 3 | %size = OpConstantComposite %v3 %k1 %k1 %k1";
    assert_alike(&with(size), &module(BODY));
    assert_verdict(
        &with(&edited(size, "%k1", "%limit")),
        &module(BODY),
        Conclusion::Undecided,
        "workgroup size",
    );
    let list = "OpTypeForwardPointer %to PhysicalStorageBuffer | %node = OpTypeStruct %u %to | %to = OpTypePointer PhysicalStorageBuffer %node";
    assert_alike(&with(list), &with(list));
    assert_verdict(
        &with(list),
        &with(&edited(list, "%u %to", "%to %u")),
        Conclusion::Undecided,
        "recursive types",
    );
    assert_alike(&with(&edited(list, "%u %to", "%u")), &module(BODY));
}

#[test]
fn types_constants_and_decorations_count() {
    let before = module(BODY);
    for (old, new, conclusion) in [
        ("Binding 0", "Binding 1", Conclusion::Different),
        ("OpConstant %u 1", "OpConstant %u 2", Conclusion::Different),
        ("OpSpecConstant %u 4", "OpSpecConstant %u 5", Conclusion::Different),
        ("OpTypeInt 32 0", "OpTypeInt 32 1", Conclusion::Different),
        ("OpLoad %u %a", "OpLoad %u %a Volatile", Conclusion::Different),
        ("LocalSize 1", "LocalSize 2", Conclusion::Undecided),
        ("GLSL450", "Vulkan", Conclusion::Undecided),
        ("OpImageWrite", "OpUnknown9999 1\nOpImageWrite", Conclusion::Undecided),
    ] {
        assert_verdict(&before, &edited(&before, old, new), conclusion, "");
    }
}
