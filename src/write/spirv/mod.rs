//! A function's lowered control flow as a SPIR-V compute shader for Vulkan 1.1.

mod body;
mod frame;

use super::shader::Shader;
use crate::ir::{Diagnostic, Function};
use crate::program::{DepthLimit, Program};
use frame::Frame;
use rspirv::binary::Assemble;

/// The most values of one `OpSwitch`, by the specification's universal limits.
const MAX_CASE_VALUES: usize = 16_383;
/// The highest id bound, by the same.
pub(crate) const MAX_BOUND: u32 = 4_194_303;

type Built<T = rspirv::spirv::Word> = Result<T, rspirv::dr::Error>;

pub fn to_bytes(function: &Function, program: &Program) -> Result<Vec<u8>, Diagnostic> {
    let program = program.with_switches_up_to(MAX_CASE_VALUES);
    let shader = Shader::new(&function.graph, &program);
    shader.check_depth(DepthLimit::SPIRV)?;
    let module = Frame::begin().and_then(|frame| body::write(frame, &shader)?.finish());
    let Ok(module) = module else { unreachable!("every instruction goes into an open block") };
    if module.header.as_ref().is_some_and(|header| header.bound > MAX_BOUND) {
        let message = "the shader would need more than 4,194,303 ids, which is SPIR-V's limit";
        return Err(Diagnostic::new(message, "shrink the graph"));
    }
    Ok(module.assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}
