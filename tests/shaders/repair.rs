//! Repaired modules, held against `spirv-val` and run on the driver.

use crate::graphs::for_many;
use crate::programs::{HEAD, Program, assemble, tool};
use crate::validate_spirv;
use crate::vulkan::Driver;
use fastrand::Rng;
use structurizer::Source;
use structurizer::repair::{Repaired, repair};
use structurizer::verify::structured::Constructs;

const LOOP_MERGE: u32 = 246;
const SELECTION_MERGE: u32 = 247;
const LABEL: u32 = 248;
/// No version of SPIR-V has it.
const UNKNOWN: u32 = 60_000;

type Instruction = Vec<u32>;

fn opcode(instruction: &Instruction) -> u32 {
    instruction[0] & 0xffff
}

fn is_merge(instruction: &Instruction) -> bool {
    matches!(opcode(instruction), LOOP_MERGE | SELECTION_MERGE)
}

fn instructions(module: &[u8]) -> Vec<Instruction> {
    let words = Vec::from_iter(module.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let mut rest = &words[5..];
    Vec::from_iter(std::iter::from_fn(|| {
        Some(rest.split_off(..*rest.first()? as usize >> 16)?.to_vec())
    }))
}

fn edited(module: &[u8], edit: impl FnOnce(&mut Vec<Instruction>)) -> Vec<u8> {
    let mut all = instructions(module);
    edit(&mut all);
    module[..20]
        .iter()
        .copied()
        .chain(all.concat().into_iter().flat_map(u32::to_le_bytes))
        .collect()
}

/// Drops a merge instruction, aims one elsewhere, or swaps a loop's two targets.
fn damage(all: &mut Vec<Instruction>, rng: &mut Rng) {
    let labels = Vec::from_iter(all.iter().filter(|it| opcode(it) == LABEL).map(|it| it[1]));
    let Some(at) = rng.choice(Vec::from_iter((0..all.len()).filter(|&at| is_merge(&all[at]))))
    else {
        return;
    };
    let targets = all[at].len() - 2;
    match rng.u8(..5) {
        0 => _ = all.remove(at),
        1 if targets == 2 => all[at].swap(1, 2),
        _ => all[at][rng.usize(1..=targets)] = labels[rng.usize(..labels.len())],
    }
}

fn mended(module: &[u8]) -> Repaired {
    let repaired = repair(module).unwrap();
    validate_spirv(&repaired.bytes);
    repaired
}

fn text(module: &[u8]) -> String {
    Source::decode(module).unwrap().text.into_owned()
}

fn run(driver: &Driver, module: &[u8]) -> Vec<u32> {
    driver.run(&validate_spirv(module), [&[0], &[0; 32]]).unwrap()
}

/// A compute shader with `%k0` to `%k4`, and `%lane` and `%slot` from its entry.
fn shader(annotations: &str, blocks: &str) -> Vec<u8> {
    let head = HEAD.replacen("OpDecorate", &format!("{annotations}\nOpDecorate"), 1);
    let constants = String::from_iter((0..5).map(|it| format!("%k{it} = OpConstant %uint {it}\n")));
    assemble(&format!(
        "{head}{constants}%main = OpFunction %void None %signature
         %entry = OpLabel
         %lane = OpLoad %uint %index
         %slot = OpAccessChain %to_element %out %k0 %lane
         {blocks}
         OpFunctionEnd"
    ))
}

#[test]
fn a_repaired_shader_computes_the_same_even_after_several_faults() {
    let (driver, mut rng) = (Driver::open().unwrap(), Rng::with_seed(16));
    for_many(18, 20, |graph| {
        let program = Program::new(graph);
        let expected = Vec::from_iter((0..32).map(|lane| program.result(lane)));
        let valid = repair(&assemble(&program.assembly())).unwrap().bytes;
        assert_eq!(run(&driver, &valid), expected);
        let damaged = edited(&valid, |all| (0..4).for_each(|_| damage(all, &mut rng)));
        assert_eq!(run(&driver, &repair(&damaged).unwrap().bytes), expected);
    });
}

#[test]
fn one_fault_is_found_as_spirv_val_finds_it_and_mended_in_one_merge() {
    let mut rng = Rng::with_seed(1);
    for_many(30, 24, |graph| {
        let valid = mended(&assemble(&Program::new(graph).assembly())).bytes;
        assert_eq!(repair(&valid).unwrap().bytes, valid);
        let damaged = edited(&valid, |all| damage(all, &mut rng));
        let function = &structurizer::parse(&damaged).unwrap().functions[0];
        let is_valid = Constructs::of(function).violations().is_empty();
        assert_eq!(is_valid, tool("spirv-val", &[], &damaged).is_ok());
        let (old, new) = (instructions(&damaged), instructions(&mended(&damaged).bytes));
        for (these, those) in [(&old, &new), (&new, &old)] {
            let own = Vec::from_iter(these.iter().filter(|it| !those.contains(it)));
            assert!(own.len() <= usize::from(!is_valid) && own.into_iter().all(is_merge));
        }
    });
}

/// Lanes leave the loop in round `lane % 4`, and first count how many leave with them. The tail has
/// two branches that lack their merges.
fn counting_loop(merge: &str) -> Vec<u8> {
    let blocks = format!(
        "%round = OpUMod %uint %lane %k4
         OpBranch %head
         %head = OpLabel
         %i = OpPhi %uint %k0 %entry %next %latch
         {merge}
         OpBranch %test
         %test = OpLabel
         %hit = OpIEqual %bool %i %round
         OpBranchConditional %hit %leave %latch
         %leave = OpLabel
         %peers = OpGroupNonUniformIAdd %uint %k3 Reduce %k1
         OpStore %slot %peers
         OpBranch %after
         %latch = OpLabel
         %next = OpIAdd %uint %i %k1
         %more = OpULessThan %bool %next %k4
         OpBranchConditional %more %head %after
         %after = OpLabel
         OpBranchConditional %hit %a %b
         %a = OpLabel
         OpReturn
         %b = OpLabel
         OpSwitch %lane %c 1 %d
         %c = OpLabel
         OpReturn
         %d = OpLabel
         OpReturn"
    );
    shader("OpName %leave \"leave\"\nOpName %head \"head\"", &blocks)
}

#[test]
fn a_block_stays_in_the_loop_that_is_declared_around_it() {
    let repaired = mended(&counting_loop("OpLoopMerge %after %latch DontUnroll"));
    assert_eq!(repaired.changes[0].chosen_lanes, []);
    assert!(text(&repaired.bytes).contains("DontUnroll"));
    let function = &structurizer::parse(&repaired.bytes).unwrap().functions[0];
    let named = |name| function.graph.blocks().find(|&it| function.block_name(it) == name);
    assert_eq!(Constructs::of(function).loop_header(named("leave").unwrap()), named("head"));

    let whole_wave =
        "%all = OpGroupNonUniformIAdd %uint %k3 Reduce %k1\nOpStore %slot %all\nOpReturn";
    let driver = Driver::open().unwrap();
    let width = run(&driver, &shader("", whole_wave))[0];
    assert_eq!(run(&driver, &repaired.bytes), [width / 4; 32]);
}

#[test]
fn a_wave_operation_whose_lanes_are_not_declared_is_named() {
    let chosen = &mended(&counting_loop("")).changes[0].chosen_lanes;
    assert_eq!(chosen.len(), 1);
    assert!(chosen[0].to_string().starts_with("`OpGroupNonUniformIAdd` in `leave` runs with"));
}

/// A pointer and an image are defined in a loop, and used where it no longer dominates.
fn opaque(from: &str, to: &str) -> Vec<u8> {
    assemble(&include_str!("../data/modules/opaque.spvasm").replace(from, to))
}

#[test]
fn pointers_and_images_are_computed_again_with_their_decorations() {
    let decorated = "OpDecorate %t RelaxedPrecision\nOpDecorate %o Location 0";
    let after = text(&mended(&opaque("OpDecorate %o Location 0", decorated)).bytes);
    assert_eq!(after.matches("RelaxedPrecision").count(), 2);
    assert_eq!(after.matches("OpAccessChain").count(), 5);
    assert_eq!(after.matches("OpVariable").count(), 4);
}

#[test]
fn a_newer_instruction_passes_unless_its_operand_has_to_change() {
    const COPY_OBJECT: u32 = 83;
    let with_unknown = |operand: &str| {
        let module =
            opaque("OpStore %p %c", &format!("%new = OpCopyObject %u {operand}\nOpStore %p %c"));
        edited(&module, |all| {
            all.iter_mut().find(|it| opcode(it) == COPY_OBJECT).unwrap()[0] +=
                UNKNOWN - COPY_OBJECT;
        })
    };
    let repaired = repair(&with_unknown("%n")).unwrap();
    assert!(instructions(&repaired.bytes).iter().any(|it| opcode(it) == UNKNOWN));
    let has_no_result =
        |all: &mut Vec<Instruction>| all.insert(all.len() - 2, vec![2 << 16 | UNKNOWN, 9]);
    assert!(repair(&edited(&opaque("", ""), has_no_result)).is_ok());
    let message = repair(&with_unknown("%hit")).unwrap_err().message;
    assert!(message.contains("of opcode 60000, is newer than"), "{message}");
}

#[test]
fn names_lines_weights_and_dead_code_are_kept() {
    let module = shader(
        "%file = OpString \"a.hlsl\"\nOpName %dead \"dead\"\nOpName %sum \"sum\"",
        "%first = OpIEqual %bool %lane %k0
         OpLine %file 1 0
         OpBranchConditional %first %second %no 7 9
         OpLine %file 2 0
         %second = OpLabel
         OpSwitch %lane %no 1 %yes
         %yes = OpLabel
         OpBranch %end
         %no = OpLabel
         OpBranch %end
         %dead = OpLabel
         %lost = OpIMul %uint %lane %k3
         OpBranch %end
         %end = OpLabel
         %sum = OpPhi %uint %k1 %yes %k2 %no %lost %dead
         OpLine %file 3 0
         OpStore %slot %sum
         OpReturn",
    );
    let after = text(&mended(&module).bytes);
    assert_eq!(after.matches("OpLine").count(), 3);
    for kept in ["%dead = OpLabel", "%sum = OpPhi", "OpIMul", " 7 9"] {
        assert!(after.contains(kept), "{kept}");
    }
}

#[test]
fn a_loop_at_the_entry_gets_a_block_before_it_with_the_variables() {
    let source = include_str!("../data/modules/opaque.spvasm");
    let head = &source[..source.find("%entry =").unwrap()];
    let body = "%entry = OpLabel\n%a = OpVariable %parr Function\n%n = OpLoad %u %in
        %c = OpIEqual %bool %n %k0\nOpBranchConditional %c %entry %end
        %end = OpLabel\nOpReturn\nOpFunctionEnd";
    let repaired = mended(&assemble(&format!("{head}{body}")));
    assert_eq!(structurizer::parse(&repaired.bytes).unwrap().functions[0].graph.len(), 3);
}

#[test]
fn a_valid_function_and_the_byte_order_stay_as_they_are() {
    let other = "OpFunctionEnd\n%other = OpFunction %void None %fn\n%only = OpLabel\nOpReturn\nOpFunctionEnd\nOpNoLine";
    let module = opaque("OpFunctionEnd", other);
    let repaired = repair(&module).unwrap();
    assert_eq!(repaired.changes.len(), 1);
    assert!(repaired.bytes.ends_with(&module[module.len() - 4 * 10..]));
    let swapped =
        |bytes: &[u8]| Vec::from_iter(bytes.chunks(4).flat_map(|it| it.iter().rev().copied()));
    assert_eq!(repair(&swapped(&module)).unwrap().bytes, swapped(&repaired.bytes));
}

#[test]
fn a_damaged_module_is_refused_and_never_breaks_the_repair() {
    let (module, mut rng) = (opaque("", ""), Rng::with_seed(2));
    assert!(repair(text(&module).as_bytes()).unwrap_err().help.contains("spirv-as"));
    assert!(repair(&module[..module.len() - 4]).unwrap_err().message.contains("cut short"));
    let mut refusals = 0;
    for _ in 0..150 {
        let mut damaged = module.clone();
        let at = rng.usize(2..module.len() / 4) * 4 + 2 * rng.usize(..2);
        damaged[at] = rng.u8(..64);
        refusals += usize::from(repair(&damaged).is_err());
    }
    assert!((1..150).contains(&refusals));
}
