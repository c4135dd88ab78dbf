//! The terms of the trade: a sheet of them all, and a note on each where the narration uses it.

use yew::prelude::*;

/// A line has a term, the beginnings of the words that stand for it, and its meaning.
const GLOSSARY: &str = include_str!("../../lessons/glossary.txt");

struct GlossaryEntry {
    term: &'static str,
    stems: &'static str,
    meaning: &'static str,
}

fn entries() -> impl Iterator<Item = GlossaryEntry> {
    GLOSSARY.lines().filter_map(|line| {
        let mut parts = line.split('|').map(str::trim);
        Some(GlossaryEntry { term: parts.next()?, stems: parts.next()?, meaning: parts.next()? })
    })
}

/// Each term in a text, the first time that it comes, with its bytes.
fn terms_in(text: &str) -> Vec<(std::ops::Range<usize>, &'static str)> {
    let (mut found, mut at, lower) = (Vec::<(_, &str)>::new(), 0, text.to_ascii_lowercase());
    let stems: Vec<_> = entries()
        .flat_map(|entry| entry.stems.split(',').map(move |stem| (stem.trim(), entry.meaning)))
        .filter(|(stem, _)| !stem.is_empty() && lower.contains(stem))
        .collect();
    let is_letter = |it: char| it.is_ascii_alphabetic() || it == '-';
    while let Some(start) = lower[at..].find(is_letter).map(|offset| at + offset) {
        let fitting = stems.iter().filter(|(stem, _)| lower[start..].starts_with(stem));
        let longest = fitting.max_by_key(|(stem, _)| stem.len());
        let rest = lower[start + longest.map_or(0, |(stem, _)| stem.len())..]
            .trim_start_matches(is_letter);
        at = lower.len() - rest.len();
        let fresh = longest.filter(|(_, meaning)| found.iter().all(|(_, other)| other != meaning));
        found.extend(fresh.map(|&(_, meaning)| (start..at, meaning)));
    }
    found
}

/// Plain text in which a term tells its meaning to whoever points at it.
pub fn with_terms(text: &str) -> Html {
    let (mut parts, mut written) = (Vec::<Html>::new(), 0);
    for (place, meaning) in terms_in(text) {
        parts.push(text[written..place.start].into());
        written = place.end;
        parts.push(html! { <span class="term" title={meaning}>{ &text[place] }</span> });
    }
    parts.push(text[written..].into());
    parts.into_iter().collect()
}

#[component]
pub fn Glossary() -> Html {
    // Whatever mode is on, the words on screen are in the band.
    let band = crate::browser::document().query_selector(".narration").ok().flatten();
    let in_use = terms_in(&band.and_then(|band| band.text_content()).unwrap_or_default());
    let list = |is_in_use: bool| {
        let own = entries().filter(|entry| {
            in_use.iter().any(|(_, meaning)| *meaning == entry.meaning) == is_in_use
        });
        html! { <dl>{ for own.map(|entry| html! { <><dt>{ entry.term }</dt><dd>{ entry.meaning }</dd></> }) }</dl> }
    };
    html! {
        <div tabindex="0">
            if !in_use.is_empty() { <h3>{ "In this step" }</h3>{ list(true) }<h3>{ "The others" }</h3> }
            { list(false) }
        </div>
    }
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
        assert_eq!(entries().count(), GLOSSARY.lines().count());
    }
}
