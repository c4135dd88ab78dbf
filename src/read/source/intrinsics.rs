//! The functions that HLSL, GLSL and C's library have, and the arguments that they write.
//!
//! A function that is missing here is taken to write them all, which is safe.

use foldhash::HashSet;
use std::sync::LazyLock;

const ONLY_READING: &str = "
    abs acos acosh all and any asdouble asfloat asfloat16 asin asinh asint asint16 assert asuint16
    atan atan2 atanh bitCount bitfieldExtract bitfieldInsert bitfieldReverse ceil
    CheckAccessFullyMapped clamp clip cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse
    ddy_fine degrees determinant dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine distance dot
    dot2add dot4add_i8packed dot4add_u8packed dst equal exp exp2 f16tof32 f32tof16 fabs faceforward
    findLSB findMSB firstbithigh firstbitlow floatBitsToInt floatBitsToUint floor fma fmax fmin fmod
    fprintf frac fract free fwidth fwidthCoarse fwidthFine greaterThan greaterThanEqual imageLoad
    imageSize imageStore intBitsToFloat inverse inversesqrt isfinite isinf isnan ldexp length lerp
    lessThan lessThanEqual lit log log10 log2 mad malloc matrixCompMult max memcpy memset min mix mod
    msad4 mul nonuniformEXT NonUniformResourceIndex normalize not notEqual or outerProduct
    packDouble2x32 packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 packUnorm4x8 pow printf
    putchar puts QuadAll QuadAny radians rcp reflect refract ReportHit reversebits round roundEven
    rsqrt saturate select SetMeshOutputCounts sign sin sinh smoothstep sqrt step strcmp strlen tan
    tanh tex1D tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dlod texCUBE texCUBEbias
    texCUBElod texelFetch texelFetchOffset texture texture2D texture2DLod texture2DProj texture3D
    textureCube textureCubeLod textureGather textureGatherOffset textureGatherOffsets textureGrad
    textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad
    textureProjLod textureProjOffset textureQueryLod textureSize traceRayEXT transpose trunc
    uintBitsToFloat unpackDouble2x32 unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16
    unpackUnorm4x8 WaveMatch";

const ONLY_READING_FAMILIES: [&str; 7] = [
    "WaveActive",
    "WavePrefix",
    "WaveMultiPrefix",
    "WaveReadLane",
    "QuadRead",
    "subgroup",
    "imageAtomic",
];

/// A bit for each argument from `first` on.
const fn from(first: u32) -> u64 {
    u64::MAX << first
}

/// A bit for each argument that a function may write, if it is known.
pub fn outputs(name: &str) -> Option<u64> {
    static READERS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| ONLY_READING.split_ascii_whitespace().collect());
    let is_of = |family: &str| name.starts_with(family);
    Some(match name {
        _ if READERS.contains(name) || ONLY_READING_FAMILIES.into_iter().any(is_of) => 0,
        "sincos" | "modf" | "frexp" | "asuint" => from(1),
        "uaddCarry" | "usubBorrow" | "umulExtended" | "imulExtended" => from(2),
        "TraceRay" => from(7),
        "CallShader" => from(1),
        "atomicAdd" | "atomicAnd" | "atomicOr" | "atomicXor" | "atomicMin" | "atomicMax"
        | "atomicExchange" | "atomicCompSwap" => 1,
        _ if is_of("Process") && name.contains("TessFactors") => from(2),
        _ => 1 | original_value(name)?,
    })
}

/// The same for a method of HLSL's textures and buffers. A lookup's last argument may be its status,
/// whose place depends on the kind of texture, so this counts from the first that it can have.
pub fn method_outputs(name: &str) -> Option<u64> {
    Some(match name {
        "Store" | "Store2" | "Store3" | "Store4" | "Append" | "CalculateLevelOfDetail" => 0,
        "Load" | "Load2" | "Load3" | "Load4" => from(1),
        "Gather" | "GatherRed" | "GatherGreen" | "GatherBlue" | "GatherAlpha" => from(2),
        "Sample" | "SampleLevel" | "SampleCmpLevelZero" => from(3),
        "SampleBias" | "SampleCmp" | "SampleCmpLevel" => from(4),
        "SampleGrad" | "SampleCmpBias" => from(5),
        "SampleCmpGrad" => from(6),
        "GetDimensions" => from(0),
        _ if name.starts_with("GatherCmp") => from(3),
        _ => original_value(name)?,
    })
}

/// Where one of HLSL's atomic operations leaves the value that it found.
fn original_value(name: &str) -> Option<u64> {
    let operation = name.strip_prefix("Interlocked")?;
    Some(if operation.starts_with("Compare") { from(3) } else { from(2) })
}

/// Whether a statement of this word alone, or a call of it, ends the shader.
pub fn is_exit(name: &str) -> bool {
    matches!(
        name,
        "discard"
            | "terminateInvocation"
            | "IgnoreHit"
            | "AcceptHitAndEndSearch"
            | "ignoreIntersectionEXT"
            | "ignoreIntersectionKHR"
            | "ignoreIntersectionNV"
            | "terminateRayEXT"
            | "terminateRayKHR"
            | "terminateRayNV"
            | "EmitMeshTasksEXT"
    )
}
