//! The names of the enumerants that a reader of the disassembly meets most.

use rspirv::grammar::OperandKind as Kind;
use rspirv::spirv::{self, Decoration};

pub const ALIGNED: u32 = spirv::MemoryAccess::ALIGNED.bits();
pub const WITH_SCOPE: u32 = spirv::MemoryAccess::MAKE_POINTER_AVAILABLE.bits()
    | spirv::MemoryAccess::MAKE_POINTER_VISIBLE.bits();
pub const BUILT_IN: u32 = Decoration::BuiltIn as u32;
pub const STRING_DECORATIONS: [u32; 3] = [
    Decoration::LinkageAttributes as u32,
    Decoration::UserSemantic as u32,
    Decoration::UserTypeGOOGLE as u32,
];

/// The name, or else the number.
pub fn name(kind: Kind, word: u32) -> String {
    macro_rules! names {
        ($($value:ident)*; $($mask:ident)*) => {
            match kind {
                $(Kind::$value => spirv::$value::from_u32(word).map(|value| format!("{value:?}")),)*
                $(Kind::$mask => spirv::$mask::from_bits(word).map(|mask| flags(mask.iter_names().map(|flag| flag.0))),)*
                _ => None,
            }
        };
    }
    let name = names!(
        AddressingModel BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel GroupOperation
        ImageFormat MemoryModel SourceLanguage StorageClass;
        FunctionControl ImageOperands LoopControl MemoryAccess SelectionControl
    );
    match name {
        Some(name) if kind == Kind::Dim => name.trim_start_matches("Dim").into(),
        name => name.unwrap_or_else(|| word.to_string()),
    }
}

/// `Lod|ConstOffset` of `LOD` and `CONST_OFFSET`.
fn flags(names: impl Iterator<Item = &'static str>) -> String {
    let capitalised = |word: &str| format!("{}{}", &word[..1], word[1..].to_ascii_lowercase());
    let names: Vec<String> = names.map(|name| name.split('_').map(capitalised).collect()).collect();
    if names.is_empty() { "None".into() } else { names.join("|") }
}
