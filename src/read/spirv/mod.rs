//! SPIR-V. A binary is disassembled, and then read as text.

mod binary;
mod debug;
mod enumerants;
mod form;
mod meaning;
mod names;
mod text;

pub use binary::{disassemble, is_spirv};
pub use form::pair;
pub use meaning::Spirv;
pub use text::{is_spirv_line, opcode, read};
