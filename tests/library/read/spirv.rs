use super::{
    conditions, file, graph, instructions, outline, phis, read, refusal, text_file, try_read,
};

const LOOP: &str = "10>head head>11,14 11>12,14,13 12> 13>head 14>";

#[test]
fn text_and_binary_read_alike() {
    let [text, binary] = ["loop.spvasm", "loop.spv"].map(|name| read(file(name)).remove(0));
    assert_eq!(instructions(&binary), instructions(&text));
    for function in [text, binary] {
        assert_eq!((function.name.as_str(), outline(&function).as_str()), ("main", LOOP));
        assert_eq!(phis(&function), ["%20 = 10:%int64_1 13:%21"]);
        assert_eq!(conditions(&function), ["%22", "%21"]);
        let [_, head, switch, ..] = function.blocks.values() else { panic!() };
        let declared = [head.merge_target, head.continue_target, switch.merge_target];
        assert_eq!(declared.map(|block| function.block_name(block.unwrap())), ["14", "13", "12"]);
        assert_eq!(
            Vec::from_iter(switch.cases.iter().map(|&case| function.text(case))),
            ["5000000000", "-2"]
        );
    }
}

#[test]
fn either_byte_order_reads() {
    let swapped: Vec<_> =
        file("loop.spv").chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(graph(swapped), LOOP);
}

#[test]
fn opcodes_and_enumerants_of_the_future_are_passed_over() {
    let mut bytes = file("loop.spv");
    let unknown_capability_and_opcode = [0x2_0011, 99_999, 0x2_fff0, 7].map(u32::to_le_bytes);
    bytes.splice(20..20, unknown_capability_and_opcode.concat());
    assert_eq!(graph(bytes), LOOP);
}

#[test]
fn a_binary_cut_anywhere_is_refused() {
    let bytes = file("loop.spv");
    assert!((0..bytes.len()).all(|end| try_read(&bytes[..end]).is_err()));
}

#[test]
fn errors_point_at_the_spot() {
    let with = |old, new| refusal(&text_file("loop.spvasm").replacen(old, new, 1));
    assert_eq!(
        with("OpBranch %head", "OpBranch %gone"),
        "20:25: there is no block `gone` in this function"
    );
    assert_eq!(with("OpBranch %head", "OpNop"), "21:16: this block does not end in a jump");
    assert_eq!(with("-2 %13", "-2"), "30:16: this `OpSwitch` is incomplete");
    assert_eq!(with("OpFunctionEnd", ""), "37:16: this function stops here, before its end");
}

#[test]
fn newer_opcodes_may_end_a_block() {
    let module = |last: &[u32]| {
        let start = [0x0723_0203, 0x1_0600, 0, 9, 0, 5 << 16 | 54, 1, 2, 0, 3, 2 << 16 | 248, 4];
        let words = [&start, last, &[1 << 16 | 56]].concat();
        read(Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes))).remove(0)
    };
    let abort = module(&[3 << 16 | 5121, 5, 6]);
    assert_eq!((instructions(&abort), abort.notes.len()), (vec!["OpAbortKHR %5 %6"], 0));
    assert_eq!(
        module(&[1 << 16 | 60_000]).notes,
        ["`OpUnknown60000` is unknown and ends a block, so it is taken to return."]
    );
    let text = |last| {
        format!("%f = OpFunction %v None %t\nOpHintEXT\n%a = OpLabel\n{last}\nOpFunctionEnd")
    };
    assert_eq!(graph(text("OpLeaveEXT")), "a>");
    for last in ["OpRetrun", "OpDemoteToHelperInvocation", "OpTerminateRayNV"] {
        assert_eq!(refusal(&text(last)), "4:1: this block does not end in a jump");
    }
}
