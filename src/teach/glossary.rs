//! The terms of the trade, and where a text uses them.

use std::ops::Range;

/// A line has a term, the beginnings of the words that stand for it, and its meaning.
const GLOSSARY: &str = include_str!("glossary.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub name: &'static str,
    stems: &'static str,
    pub meaning: &'static str,
}

/// In alphabetical order.
pub fn terms() -> impl Iterator<Item = Term> {
    GLOSSARY.lines().filter_map(|line| {
        let mut parts = line.split('|').map(str::trim);
        Some(Term { name: parts.next()?, stems: parts.next()?, meaning: parts.next()? })
    })
}

/// Each term in a text, the first time that it comes, with its bytes.
pub fn terms_in(text: &str) -> Vec<(Range<usize>, Term)> {
    let (mut found, mut at, lower) = (Vec::<(_, Term)>::new(), 0, text.to_ascii_lowercase());
    let stems: Vec<_> = terms()
        .flat_map(|term| term.stems.split(',').map(move |stem| (stem.trim(), term)))
        .filter(|(stem, _)| !stem.is_empty() && lower.contains(stem))
        .collect();
    let is_letter = |it: char| it.is_ascii_alphabetic() || it == '-';
    while let Some(start) = lower[at..].find(is_letter).map(|offset| at + offset) {
        let fitting = stems.iter().filter(|(stem, _)| lower[start..].starts_with(stem));
        let longest = fitting.max_by_key(|(stem, _)| stem.len());
        let rest = lower[start + longest.map_or(0, |(stem, _)| stem.len())..]
            .trim_start_matches(is_letter);
        at = lower.len() - rest.len();
        let fresh = longest.filter(|(_, term)| found.iter().all(|(_, other)| other != term));
        found.extend(fresh.map(|&(_, term)| (start..at, term)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_longest_term_once_and_only_at_the_start_of_a_word() {
        let text =
            "Its immediate dominator → dominates it, as it dominates the splatch of Back edges.";
        let found: Vec<_> = terms_in(text).into_iter().map(|(place, _)| &text[place]).collect();
        assert_eq!(found, ["immediate dominator", "dominates", "Back edges"]);
        assert_eq!(terms().count(), GLOSSARY.lines().count());
    }
}
