//! The two sides of a difference, cut down to what a reader needs.

use serde::{Deserialize, Serialize};

/// The equal lines shown before and after those that differ.
const CONTEXT: usize = 2;
/// The most lines shown from the first that differs.
pub const MOST_CHANGED: usize = 40;
/// The most words shown before, among and after the words that differ.
const WORDS: [usize; 3] = [12, 24, 6];

/// The three parts are the line, end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExcerptLine {
    pub before: String,
    /// The words that the other side does not have here. It may lack only some of the other's.
    pub changed: String,
    pub after: String,
    pub differs: bool,
}

/// Both sides around line `first`, which is the first that differs.
pub fn around(sides: [&[String]; 2], first: usize, is_program: bool) -> [Vec<ExcerptLine>; 2] {
    let same_end = common_end(&sides[0][first..], &sides[1][first..]);
    // Where as many lines differ on each side, a line has a counterpart.
    let is_paired = sides[0].len() == sides[1].len();
    [0, 1].map(|side| {
        let (lines, others) = (sides[side], sides[1 - side]);
        let changed = first..lines.len() - same_end;
        let end = (changed.end + CONTEXT).min(first + MOST_CHANGED).min(lines.len());
        let shown = first.saturating_sub(CONTEXT)..end;
        let indents = indents(&lines[..end], shown.start, is_program);
        let excerpt = shown.zip(indents).map(|(index, indent)| {
            let other = match others.get(index) {
                _ if !changed.contains(&index) => &lines[index],
                Some(other) if is_paired || !is_program && other.len() > 1 && index == first => {
                    other
                }
                _ => "",
            };
            line(&lines[index], other, indent)
        });
        excerpt.collect()
    })
}

fn common_end<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// The depth of each line from `start` on, less the least of them.
fn indents(lines: &[String], start: usize, is_program: bool) -> Vec<usize> {
    let mut depth = 0usize;
    let depths = lines.iter().map(|line| {
        let own = depth.saturating_sub(usize::from(line.starts_with('}')));
        depth = own + usize::from(is_program && line.ends_with('{'));
        own
    });
    let depths: Vec<_> = depths.skip(start).collect();
    let least = depths.iter().copied().min().unwrap_or(0);
    depths.into_iter().map(|depth| depth - least).collect()
}

fn line(text: &str, other: &str, indent: usize) -> ExcerptLine {
    let [words, others] = [text, other].map(|line| Vec::from_iter(line.split(' ')));
    let start = words.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let end = words.len() - common_end(&words[start..], &others[start..]);
    let heading = words[..start].iter().position(|word| word.ends_with(':')).map_or(0, |it| it + 1);
    let mut before = words[..start].to_vec();
    if start > heading + WORDS[0] {
        before.splice(heading..start - WORDS[0], ["…"]);
    }
    let clip = |words: &[&str], most: usize| {
        words[..most.min(words.len())].join(" ") + if words.len() > most { " …" } else { "" }
    };
    let mut parts =
        [before.join(" "), clip(&words[start..end], WORDS[1]), clip(&words[end..], WORDS[2])];
    if !parts[0].is_empty() && start < words.len() {
        parts[0].push(' ');
    }
    if !parts[1].is_empty() && !parts[2].is_empty() {
        parts[2].insert(0, ' ');
    }
    let [before, changed, after] = parts;
    ExcerptLine { before: "  ".repeat(indent) + &before, changed, after, differs: text != other }
}
