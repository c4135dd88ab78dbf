//! Finds the operations whose results depend on other lanes, by their names in each language.

use crate::ir::{BlockId, Function, InstructionSet, Span, Text};
use crate::read::spirv_opcode;
use std::sync::LazyLock;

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
    /// That of its instruction, or of its block if it is in the condition.
    pub span: Span,
    /// Its instruction or condition.
    pub text: Text,
}

/// How an instruction names what it does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Dxil,
    Spirv,
    Vkd3d,
    Function,
    Method,
}

/// The wave operations, then the derivatives. A `*` stands for any letters.
const NAMES: [(Form, &str, &str); 6] = [
    (
        Form::Dxil,
        "waveA* waveIsFirstLane waveMatch waveMulti* wavePrefix* waveRead* quadOp quadRead* quadVote",
        "Deriv* sample sampleBias sampleCmp sampleCmpBias calculateLOD writeSamplerFeedback \
         writeSamplerFeedbackBias",
    ),
    (
        Form::Spirv,
        "OpGroupNonUniform* OpSubgroup* OpGroupAll OpGroupAny OpGroupBroadcast OpGroupIAdd* \
         OpGroupF* OpGroupUM* OpGroupSM* OpGroupIMulKHR OpGroupBitwise* OpGroupLogical*",
        "OpDPd* OpFwidth* OpImage*ImplicitLod OpImageQueryLod",
    ),
    (
        Form::Vkd3d,
        "wave_* quad_read*",
        "dsx* dsy* deriv_rt* sample sample_b sample_b_cl_s sample_c sample_c_cl_s sample_cl_s lod",
    ),
    // HLSL
    (
        Form::Function,
        "WaveActive* WaveIsFirstLane WaveMatch WaveMulti* WavePrefix* WaveRead* QuadAll QuadAny \
         QuadRead*",
        "ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine fwidth tex1D tex2D tex3D texCUBE tex*bias \
         tex*proj",
    ),
    (
        Form::Method,
        "",
        "Sample SampleBias SampleCmp SampleCmpBias CalculateLevelOfDetail* WriteSamplerFeedback \
         WriteSamplerFeedbackBias",
    ),
    // GLSL
    (
        Form::Function,
        "subgroup* ballotARB readFirstInvocationARB readInvocationARB anyInvocation* allInvocations* \
         *Invocations*AMD writeInvocationAMD ballotThreadNV activeThreadsNV anyThreadNV allThreads*NV \
         shuffle*NV quadSwizzle*NV",
        "dFdx* dFdy* fwidthCoarse fwidthFine texture textureOffset textureProj textureProjOffset \
         textureQueryLod textureQueryLOD texture1D texture2D texture3D textureCube texture*DProj \
         texture*DArray texture3DOES texture3DProjOES texture*DOffset texture*DProjOffset \
         texture*DArrayOffset shadow1D shadow2D shadowCube shadow*DProj shadow*DArray shadow*DOffset \
         shadow*DProjOffset shadow*DArrayOffset shadow2DEXT shadow2DProjEXT textureClampARB \
         textureOffsetClampARB sparseTextureARB sparseTextureOffsetARB sparseTextureClampARB \
         sparseTextureOffsetClampARB textureFootprintNV textureFootprintClampNV",
    ),
];

/// DXIL's derivatives are all `dx.op.unary`, and differ in their first argument.
const DXIL_DERIVATIVES: [(&str, &str); 4] = [
    ("(i32 83,", "DerivCoarseX"),
    ("(i32 84,", "DerivCoarseY"),
    ("(i32 85,", "DerivFineX"),
    ("(i32 86,", "DerivFineY"),
];

/// The operations of `blocks`, in order.
pub fn operations(function: &Function, blocks: &[BlockId]) -> Vec<Operation> {
    let language = function.declarations.as_ref().map(|it| it.instruction_set);
    let is_own = |form, name: &str| {
        let name = if form == Form::Method { format!("::{name}") } else { name.into() };
        function.defined.binary_search(&name).is_ok()
    };
    let mut found = Vec::new();
    for &block in blocks {
        let own = &function.blocks[block];
        let instructions = function.instructions[block].iter().map(|it| (it.text, it.span));
        for (text, span) in instructions.chain(own.condition.map(|text| (text, own.span))) {
            let mut take = |form, name: &str| {
                if let Some(kind) = kind_of(form, name).filter(|_| !is_own(form, name)) {
                    found.push(Operation { block, kind, name: name.into(), span, text });
                }
            };
            match (language, function.text(text)) {
                (Some(InstructionSet::Spirv), code) => take(Form::Spirv, spirv_opcode(code)),
                (Some(InstructionSet::Llvm), code) => {
                    dxil_name(code).into_iter().for_each(|name| take(Form::Dxil, name));
                }
                (_, code) => each_name(code, &mut take),
            }
        }
    }
    found
}

/// The operations that give all active lanes the same truth value.
const VOTES: &str = "waveAnyTrue waveAllTrue OpGroupNonUniformAny OpGroupNonUniformAll \
    OpSubgroupAnyKHR OpSubgroupAllKHR wave_any_true wave_all_true WaveActiveAnyTrue \
    WaveActiveAllTrue subgroupAny subgroupAll anyInvocation anyInvocationARB allInvocations \
    allInvocationsARB";

/// Whether a block branches on nothing but a vote, so that its lanes all go one way.
pub(crate) fn is_vote(function: &Function, block: BlockId) -> bool {
    let Some(condition) = function.blocks.get(block).and_then(|block| block.condition) else {
        return false;
    };
    let text = match function.values.uses_in(condition) {
        [only] if only.at == condition => {
            let value = function.values.definitions[only.value];
            function.text(function.instructions[value.block][value.instruction as usize].text)
        }
        _ => {
            let call = as_call(function.text(condition).trim_start_matches('!'));
            return call.is_some_and(|(name, _)| is_name_of_vote(name));
        }
    };
    first_name(text).is_some_and(is_name_of_vote)
}

/// An instruction's opcode, or the first thing that it calls.
pub(super) fn first_name(text: &str) -> Option<&str> {
    let mut first = None;
    each_name(text, &mut |_, name| _ = first.get_or_insert(name));
    first
}

fn is_name_of_vote(name: &str) -> bool {
    VOTES.split_ascii_whitespace().any(|vote| vote == name)
}

/// The name and the arguments of an expression that is one call.
pub(super) fn as_call(text: &str) -> Option<(&str, &str)> {
    let (name, arguments) = text.split_once('(')?;
    let mut depth = 1;
    let close = arguments.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    })?;
    (close + 1 == arguments.len()).then(|| (name.trim(), arguments[..close].trim()))
}

/// A name in [`NAMES`], taken apart at its stars.
struct Pattern {
    start: &'static str,
    /// What stands between two stars, and what follows the last.
    rest: Option<(&'static str, &'static str)>,
}

impl Pattern {
    fn new(text: &'static str) -> Self {
        let Some((start, rest)) = text.split_once('*') else {
            return Self { start: text, rest: None };
        };
        Self { start, rest: Some(rest.split_once('*').unwrap_or(("", rest))) }
    }

    fn fits(&self, name: &str) -> bool {
        name.strip_prefix(self.start).is_some_and(|name| match self.rest {
            None => name.is_empty(),
            Some((middle, end)) => name.strip_suffix(end).is_some_and(|it| it.contains(middle)),
        })
    }
}

fn kind_of(form: Form, name: &str) -> Option<OperationKind> {
    static PATTERNS: LazyLock<[(Form, [Vec<Pattern>; 2]); NAMES.len()]> = LazyLock::new(|| {
        let patterns = |names: &'static str| names.split_whitespace().map(Pattern::new).collect();
        NAMES.map(|(form, waves, derivatives)| (form, [waves, derivatives].map(patterns)))
    });
    let own = PATTERNS.iter().filter(|row| row.0 == form);
    let mut lists =
        own.flat_map(|row| row.1.iter().zip([OperationKind::Wave, OperationKind::Derivative]));
    lists.find(|(patterns, _)| patterns.iter().any(|it| it.fits(name))).map(|(_, kind)| kind)
}

fn is_outside_name(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// The operation of DXIL that an instruction calls, if it calls one.
fn dxil_name(text: &str) -> Option<&str> {
    let mut symbols = memchr::memchr_iter(b'@', text.as_bytes());
    let call = symbols.find_map(|at| text[at..].strip_prefix("@dx.op."))?;
    let name = call.split(is_outside_name).next().unwrap_or_default();
    let numbered = DXIL_DERIVATIVES.iter().find(|it| name == "unary" && call.contains(it.0));
    Some(numbered.map_or(name, |it| it.1))
}

/// Gives the name of each thing that an instruction of any language does: its opcode, or what it
/// calls.
fn each_name<'a>(text: &'a str, take: &mut dyn FnMut(Form, &'a str)) {
    if let Some(name) = dxil_name(text) {
        return take(Form::Dxil, name);
    }
    let is_register =
        |word: &str| word.strip_prefix("sr").is_some_and(|n| n.starts_with(char::is_numeric));
    let mut rest = text;
    while !rest.is_empty() {
        let before = text[..text.len() - rest.len()].trim_ascii_end();
        let (name, after) = rest.split_at(rest.find(is_outside_name).unwrap_or(rest.len()));
        if before.is_empty() && after.split(' ').any(is_register) {
            // vkd3d spells a texture's kind and a texel offset as parts of the opcode.
            take(Form::Vkd3d, name.trim_end_matches("_indexable").trim_end_matches("_aoffimmi"));
        }
        match (before.chars().next_back(), after.trim_ascii_start().starts_with('(')) {
            (Some('.'), true) => take(Form::Method, name),
            // Functions of LLVM, of Bril and of namespaces are the user's.
            (Some('@' | '%'), _) => {}
            (_, true) if before.ends_with("::") => {}
            (_, true) => take(Form::Function, name),
            (None | Some('='), false) if name.starts_with("Op") => take(Form::Spirv, name),
            _ => {}
        }
        rest = after.trim_start_matches(is_outside_name);
    }
}
