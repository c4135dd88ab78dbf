//! A function's lowered control flow as a SPIR-V compute shader for Vulkan 1.1.

mod body;
mod frame;

use super::shader::Shader;
use crate::ir::{Diagnostic, Function};
use crate::structure::Program;
use frame::Frame;
use rspirv::binary::Assemble;

/// The most constructs around a block, by the specification's universal limits.
pub const MAX_DEPTH: u32 = 1023;
/// The highest id bound, by the same.
const MAX_BOUND: u32 = 4_194_303;

type Built<T = rspirv::spirv::Word> = Result<T, rspirv::dr::Error>;

pub fn to_bytes(function: &Function, program: &Program) -> Result<Vec<u8>, Diagnostic> {
    let shader = Shader::new(&function.graph, program);
    shader.check_depth("SPIR-V", MAX_DEPTH, 0)?;
    let module = Frame::begin().and_then(|frame| body::write(frame, &shader)?.finish());
    let Ok(module) = module else { unreachable!("every instruction goes into an open block") };
    if module.header.as_ref().is_some_and(|header| header.bound > MAX_BOUND) {
        let message = "the shader would need more than 4,194,303 ids, which is SPIR-V's limit";
        return Err(Diagnostic::new(message, "shrink the graph"));
    }
    Ok(module.assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}
