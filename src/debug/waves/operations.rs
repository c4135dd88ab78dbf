//! Finds the operations whose results depend on other lanes, by their names in each language.

use crate::ir::{BlockId, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    Wave,
    /// It reads the neighbours of a pixel, as does sampling with an implicit level of detail.
    Derivative,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub block: BlockId,
    pub kind: OperationKind,
    pub name: String,
}

// A `*` at either end of a name stands for any letters there. One line per language:
// DXIL, SPIR-V, vkd3d, HLSL, GLSL.
const WAVE: &str = "\
    waveA* waveIsFirstLane waveMatch waveMulti* wavePrefix* waveRead* quadOp quadRead* quadVote \
    OpGroupNonUniform* OpSubgroup* OpGroupAll OpGroupAny OpGroupBroadcast \
    wave_* quad_read* \
    WaveActive* WaveIsFirstLane WaveMatch WaveMulti* WavePrefix* WaveRead* QuadA* QuadRead* \
    subgroup* ballotARB readFirstInvocationARB readInvocationARB anyInvocation* allInvocations*";
const DERIVATIVE: &str = "\
    sample sampleBias sampleCmp sampleCmpBias calculateLOD writeSamplerFeedback \
    writeSamplerFeedbackBias \
    OpDPd* OpFwidth* *ImplicitLod OpImageQueryLod \
    dsx* dsy* deriv_rt* sample_b sample_b_cl_s sample_c sample_c_cl_s sample_cl_s lod \
    ddx ddx_* ddy ddy_* fwidth* Sample SampleBias SampleCmp SampleCmpBias CalculateLevelOfDetail* \
    tex1D tex2D tex3D texCUBE tex2Dbias tex2Dproj \
    dFdx* dFdy* texture textureOffset textureProj textureProjOffset textureQueryLod texture2D \
    textureCube";

/// DXIL's derivatives are all `dx.op.unary`, and differ in their first argument.
const DXIL_DERIVATIVES: [(&str, &str); 4] = [
    ("(i32 83,", "DerivCoarseX"),
    ("(i32 84,", "DerivCoarseY"),
    ("(i32 85,", "DerivFineX"),
    ("(i32 86,", "DerivFineY"),
];

/// The operations of `blocks`, in order.
pub fn operations(function: &Function, blocks: &[BlockId]) -> Vec<Operation> {
    let tables = [(OperationKind::Wave, WAVE), (OperationKind::Derivative, DERIVATIVE)];
    let patterns: Vec<_> = tables
        .iter()
        .flat_map(|&(kind, table)| table.split(' ').map(move |it| (kind, it)))
        .collect();
    let mut found = Vec::new();
    for &block in blocks {
        let instructions = function.instructions[block].iter().map(|instruction| instruction.text);
        for text in instructions.chain(function.blocks[block].condition) {
            each_name(function.text(text), &mut |name| {
                let is_numbered = DXIL_DERIVATIVES.iter().any(|&(_, own)| own == name);
                let kind = patterns.iter().find(|(_, pattern)| fits(pattern, name)).map(|it| it.0);
                let kind = kind.or(is_numbered.then_some(OperationKind::Derivative));
                found.extend(kind.map(|kind| Operation { block, kind, name: name.into() }));
            });
        }
    }
    found
}

fn fits(pattern: &str, name: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => name.ends_with(end),
        (_, Some(start)) => name.starts_with(start),
        _ => name == pattern,
    }
}

/// Gives the name of each thing that an instruction does: its opcode, or what it calls.
fn each_name<'a>(text: &'a str, take: &mut dyn FnMut(&'a str)) {
    let is_outside_name = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    if let Some((_, call)) = text.split_once("@dx.op.") {
        let numbered = DXIL_DERIVATIVES.iter().find(|(opcode, _)| call.contains(opcode));
        let name = call.split(is_outside_name).next().unwrap_or_default();
        return take(numbered.filter(|_| name == "unary").map_or(name, |&(_, name)| name));
    }
    let mut rest = text;
    while !rest.is_empty() {
        let is_first = rest.len() == text.len();
        let (name, after) = rest.split_at(rest.find(is_outside_name).unwrap_or(rest.len()));
        let next = after.trim_ascii_start();
        let has_operand = is_first && next.starts_with(|c: char| c.is_ascii_lowercase());
        if has_operand || next.starts_with('(') || name.starts_with("Op") {
            // vkd3d spells a texture's kind and a texel offset as parts of the opcode.
            take(name.trim_end_matches("_indexable").trim_end_matches("_aoffimmi"));
        }
        rest = after.trim_start_matches(is_outside_name);
    }
}
