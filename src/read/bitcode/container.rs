//! The DXBC container, and the other wrappers around bitcode. Its hash is not checked.

use crate::ir::Diagnostic;

const BITCODE: &[u8] = b"BC\xc0\xde";
const WRAPPER: &[u8] = b"\xde\xc0\x17\x0b";

/// Whether `bytes` start as a container, a DXIL chunk or bitcode does.
pub fn is_wrapped_or_bare(bytes: &[u8]) -> bool {
    [b"DXBC", BITCODE, WRAPPER].iter().any(|magic| bytes.starts_with(magic)) || is_program(bytes)
}

/// The bitcode, after its magic number.
pub fn bitcode(bytes: &[u8]) -> Result<&[u8], Diagnostic> {
    unwrap(if bytes.starts_with(b"DXBC") { program_chunk(bytes)? } else { bytes })
}

/// The bitcode that a container has beside its program, in the chunk with a tag.
pub fn companion<'a>(bytes: &'a [u8], tag: &[u8]) -> Option<&'a [u8]> {
    let mut chunks = chunks(bytes).filter(|_| bytes.starts_with(b"DXBC"))?;
    chunks.clone().find(|chunk| chunk.starts_with(b"DXIL"))?;
    let chunk = chunks.find(|chunk| chunk.starts_with(tag))?;
    unwrap(slice(chunk, Some(8), word(chunk, 4))?).ok()
}

fn unwrap(bytes: &[u8]) -> Result<&[u8], Diagnostic> {
    let bitcode = if is_program(bytes) {
        slice(&bytes[8..], word(bytes, 16), word(bytes, 20))
    } else if bytes.starts_with(WRAPPER) {
        slice(bytes, word(bytes, 8), word(bytes, 12))
    } else {
        Some(bytes)
    };
    bitcode
        .and_then(|bitcode| bitcode.strip_prefix(BITCODE))
        .ok_or_else(|| damaged("its program holds no whole bitcode"))
}

fn is_program(bytes: &[u8]) -> bool {
    bytes.get(8..12) == Some(b"DXIL")
}

/// The container from the start of each chunk on.
fn chunks(container: &[u8]) -> Option<impl Iterator<Item = &[u8]> + Clone> {
    let offsets = slice(container, Some(32), word(container, 28)?.checked_mul(4))?.as_chunks().0;
    Some(offsets.iter().filter_map(|&offset| container.get(u32::from_le_bytes(offset) as usize..)))
}

/// `STAT` and `ILDB` hold modules too: one with no bodies, and one with debug information.
fn program_chunk(container: &[u8]) -> Result<&[u8], Diagnostic> {
    let chunks =
        chunks(container).ok_or_else(|| damaged("its list of chunks does not fit in it"))?;
    let find = |tag: &[u8]| chunks.clone().find(|chunk| chunk.starts_with(tag));
    let is_cut = word(container, 24).is_some_and(|size| size > container.len());
    if find(b"SHEX").or(find(b"SHDR")).is_some() && find(b"DXIL").is_none() {
        let message =
            "this is shader model 4 or 5 bytecode, whose control flow is already structured";
        return Err(Diagnostic::new(
            message,
            "compile the shader to DXIL, as with `dxc -T ps_6_0`",
        ));
    }
    match find(b"DXIL").or(find(b"ILDB").filter(|_| !is_cut)) {
        Some(chunk) => slice(chunk, Some(8), word(chunk, 4))
            .ok_or_else(|| damaged("its DXIL chunk runs past its end")),
        None if is_cut => Err(damaged("it ends before its DXIL chunk")),
        None => {
            let help =
                "open the compiled shader, rather than its root signature or reflection data";
            Err(Diagnostic::new("this DXBC container holds no shader code", help))
        }
    }
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn slice(bytes: &[u8], start: Option<usize>, length: Option<usize>) -> Option<&[u8]> {
    bytes.get(start?..)?.get(..length?)
}

pub fn damaged(how: &str) -> Diagnostic {
    let help = "compile it again, or copy it again in binary mode";
    Diagnostic::new(format!("this DXIL file is cut short or corrupt: {how}"), help)
}
