//! Colours a line of any of the formats. It looks at one line alone, and knows no grammar.

use crate::widgets::syntax_class;
use structurizer::read::Format;
use structurizer::view::listing::Syntax;
use yew::prelude::*;

/// The rest of a longer line stays plain, as a browser pays for each element.
const MAX_COLOURED: usize = 240;

const C_KEYWORDS: &str = "break case cbuffer const continue default discard do else enum extern for \
    goto if in inout layout out return sizeof static struct switch typedef uniform while";
/// With a number or two after it, as in `float4x4`, each is a type too.
const C_TYPES: &str =
    "bool bvec char double float half int ivec long mat short uint unsigned uvec vec void";

pub fn line(text: &str, format: Option<Format>) -> Html {
    let format = format.unwrap_or(Format::Cfg);
    let (mut pieces, mut plain_from, mut at) = (Vec::new(), 0, 0);
    while at < text.len().min(MAX_COLOURED) {
        let (length, syntax) = token(&text[..at], &text[at..], format);
        if let Some(class) = syntax.and_then(syntax_class) {
            let (plain, word) = (&text[plain_from..at], &text[at..at + length]);
            pieces.push(html! { <>{ plain }<span {class}>{ word }</span></> });
            plain_from = at + length;
        }
        at += length;
    }
    html! { <>{ for pieces }{ &text[plain_from..] }</> }
}

/// The length of the token that `rest` starts with, and what it is.
fn token(before: &str, rest: &str, format: Format) -> (usize, Option<Syntax>) {
    let is_c = matches!(format, Format::Code | Format::Dot);
    let marks: &[&str] = match format {
        Format::Dxil | Format::Llvm | Format::Spirv | Format::SpirvText => &[";"],
        Format::Code | Format::Dot => &["//"],
        Format::Log | Format::BrilJson => &[],
        _ => &["#", "//"],
    };
    let continues_comment =
        is_c && before.trim().is_empty() && (rest.starts_with("* ") || rest.starts_with("*/"));
    if marks.iter().any(|mark| rest.starts_with(mark)) {
        return (rest.len(), Some(Syntax::Comment));
    }
    if continues_comment || is_c && rest.starts_with("/*") {
        return (rest.find("*/").map_or(rest.len(), |end| end + 2), Some(Syntax::Comment));
    }
    if let Some(inside) = rest.strip_prefix('"') {
        return (inside.find('"').map_or(rest.len(), |end| end + 2), Some(Syntax::Literal));
    }
    let first = rest.chars().next().unwrap_or_default();
    let is_number = first.is_ascii_digit();
    let is_in_word =
        |it: char| it.is_alphanumeric() || it == '_' || it == '.' && (is_number || !is_c);
    if !is_in_word(first) && !(if is_c { "#" } else { "%@!" }).contains(first) {
        return (first.len_utf8(), None);
    }
    let tail = &rest[first.len_utf8()..];
    let (word, after) =
        rest.split_at(first.len_utf8() + tail.find(|it| !is_in_word(it)).unwrap_or(tail.len()));
    (word.len(), word_syntax(before.trim(), word, after, format))
}

fn word_syntax(before: &str, word: &str, after: &str, format: Format) -> Option<Syntax> {
    let is_in = |words: &str, word: &str| words.split(' ').any(|it| it == word);
    let is_opcode = || (before.is_empty() || before.ends_with('=')) && !after.starts_with(':');
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == 'x');
    let is_keyword = match format {
        Format::Code => word.starts_with('#') || is_in(C_KEYWORDS, word) || is_in(C_TYPES, stem),
        Format::Dot => is_in("digraph edge graph node subgraph", word),
        Format::Cfg | Format::Branches => {
            return is_in("return switch", word).then_some(Syntax::Keyword);
        }
        Format::Log => {
            return is_in("branch label phi ret switch", word).then_some(Syntax::Keyword);
        }
        _ => word.starts_with(char::is_alphabetic) && is_opcode(),
    };
    match word.as_bytes()[0] {
        _ if is_keyword => Some(Syntax::Keyword),
        b'0'..=b'9' => Some(Syntax::Literal),
        b'@' => Some(Syntax::Function),
        _ => (format == Format::Code && after.starts_with('(')).then_some(Syntax::Function),
    }
}
