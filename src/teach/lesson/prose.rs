//! The prose of a page: `code` stands in backticks, and *new terms* between asterisks.

use super::anchor::block_or_edge;
use crate::story::Story;
use crate::trace::Phrase;

/// A paragraph in phrases, each with whether it is stressed. Code that names a block or an edge of
/// `story` stands for it. A mark with no partner is plain text.
pub fn prose(mut text: &str, story: Option<&Story>) -> Vec<(Phrase, bool)> {
    let mut phrases = Vec::new();
    let mut push = |phrase, is_stressed| phrases.push((phrase, is_stressed));
    while let Some(start) = text.find(['`', '*']) {
        let (mark, rest) = text[start..].split_at(1);
        let marked =
            rest.split_once(mark).filter(|(inner, _)| mark == "`" || inner.trim() == *inner);
        let Some((inner, after)) = marked else {
            push(Phrase::Text(text[..=start].into()), false);
            text = rest;
            continue;
        };
        push(Phrase::Text(text[..start].into()), false);
        match story.and_then(|story| block_or_edge(story, inner)) {
            _ if mark == "*" => push(Phrase::Text(inner.into()), true),
            Some(subject) => push(Phrase::Subject(inner.replace("->", "→"), subject), false),
            None => push(Phrase::Code(inner.into()), false),
        }
        text = after;
    }
    push(Phrase::Text(text.into()), false);
    phrases
}
