//! The DXIL operations that share a function, such as `dx.op.unary`, and differ in their opcode.

/// Runs of names, each with its first opcode.
const NAMES: [(i64, &str); 5] = [
    (
        6,
        "FAbs Saturate IsNaN IsInf IsFinite IsNormal Cos Sin Tan Acos Asin Atan Hcos Hsin Htan Exp \
         Frc Log Sqrt Rsqrt Round_ne Round_ni Round_pi Round_z Bfrev Countbits FirstbitLo \
         FirstbitHi FirstbitSHi FMax FMin IMax IMin UMax UMin IMul UMul UDiv UAddc USubb FMad Fma \
         IMad UMad Msad Ibfe Ubfe Bfi",
    ),
    (83, "DerivCoarseX DerivCoarseY DerivFineX DerivFineY"),
    (135, "WaveAllBitCount WavePrefixBitCount"),
    (163, "Dot4AddI8Packed Dot4AddU8Packed"),
    (
        214,
        "RayQuery_CandidateInstanceContributionToHitGroupIndex RayQuery_CommittedInstanceContributionToHitGroupIndex",
    ),
];

/// From opcode 184 on, each after `RayQuery_`.
const RAY_QUERIES: &str = "CommittedStatus CandidateType CandidateObjectToWorld3x4 \
    CandidateWorldToObject3x4 CommittedObjectToWorld3x4 CommittedWorldToObject3x4 \
    CandidateProceduralPrimitiveNonOpaque CandidateTriangleFrontFace CommittedTriangleFrontFace \
    CandidateTriangleBarycentrics CommittedTriangleBarycentrics RayFlags WorldRayOrigin \
    WorldRayDirection RayTMin CandidateTriangleRayT CommittedRayT CandidateInstanceIndex \
    CandidateInstanceID CandidateGeometryIndex CandidatePrimitiveIndex CandidateObjectRayOrigin \
    CandidateObjectRayDirection CommittedInstanceIndex CommittedInstanceID CommittedGeometryIndex \
    CommittedPrimitiveIndex CommittedObjectRayOrigin CommittedObjectRayDirection";

pub fn name(opcode: i64) -> Option<String> {
    let find = |first, names: &'static str| {
        let index = usize::try_from(opcode.checked_sub(first)?).ok().filter(|&index| index < 48)?;
        names.split(' ').nth(index)
    };
    let name = NAMES.into_iter().find_map(|(first, names)| find(first, names)).map(String::from);
    name.or_else(|| Some(format!("RayQuery_{}", find(184, RAY_QUERIES)?)))
}
