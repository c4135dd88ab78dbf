//! The words for splitting copies.

use crate::ir::{CopyId, TypeKind};
use crate::story::Story;
use crate::trace::Sentence;
use crate::trace::sentence::{Code, code, count, say};
use crate::transform::aggregates::{Part, Split};

impl Story {
    pub(super) fn split(&self, copy: CopyId, round: usize) -> Sentence {
        let (names, split) = (self.names(), Split::new(&self.function, copy));
        let before = split.parts(round - 1);
        let mut opened = before.iter().filter(|part| split.type_of(part).depth() > 0);
        let first = opened.next().expect("each round opens something");
        let (kind, parts) = self.opening(&split, first);
        let start = if round == 1 {
            let statement = code(&*split.statement);
            say!(
                names,
                statement,
                " copies ",
                kind,
                ", but an instruction moves one vector at most."
            )
        } else {
            say!(names, code(&first.sides[0].text), " is still ", kind, ".")
        };
        let others = match opened.count() {
            0 => None,
            1 => Some(" One other part opens with it.".into()),
            others => Some(format!(" {others} other parts open with it.")),
        };
        let dynamic = match (split.saved.first(), split.dynamic.first()) {
            _ if round > 1 => None,
            (Some((name, index)), _) => Some(say!(
                names,
                " The index ",
                code(index),
                " is worked out once, and each path holds it as ",
                code(name),
                "."
            )),
            (None, Some(index)) => {
                Some(say!(names, " Only a run knows ", code(index), ", so it stays in each path."))
            }
            _ => None,
        };
        let end = (round == split.rounds()).then_some(" Nothing is left to split.");
        say!(names, start, " It becomes ", parts, ".", others, dynamic, end)
    }

    /// What an aggregate is, and what it opens into.
    fn opening(&self, split: &Split, whole: &Part) -> (Sentence, Sentence) {
        let (names, ty) = (self.names(), split.type_of(whole));
        let name = (!ty.name.is_empty()).then(|| say!(names, " ", code(&ty.name)));
        let (kind, parts) = match ty.shape {
            TypeKind::Struct(ref fields) => {
                let fields: Vec<_> = fields.iter().map(|field| Code(&field.name)).collect();
                ("a struct", say!(names, "one copy per field: ", &fields[..]))
            }
            TypeKind::Matrix { major, .. } => {
                let vector = if major.is_row { "row" } else { "column" };
                (
                    "a matrix",
                    say!(names, format!("one copy per {vector}, since it is {vector}-major")),
                )
            }
            TypeKind::Array { length: Some(length), .. } => {
                let is_loop = split.open(whole)[0].loops.len() > whole.loops.len();
                let elements = count(length as usize, "element");
                let parts = match is_loop {
                    true => format!("a loop over its {elements}, which are too many to write out"),
                    false => format!("a copy for each of its {elements}"),
                };
                ("an array", say!(names, parts))
            }
            _ => unreachable!("only an aggregate of known length opens"),
        };
        (say!(names, kind, name), parts)
    }

    pub(super) fn offsets(&self, copy: CopyId) -> Sentence {
        let (names, split) = (self.names(), Split::new(&self.function, copy));
        let parts = split.parts(split.rounds());
        let example = parts.iter().rev().find_map(|part| {
            let side =
                &part.sides[usize::from(part.sides[1].text.len() > part.sides[0].text.len())];
            let register = side.location(split.type_of(part))?;
            Some(say!(
                names,
                " So ",
                code(&side.text),
                ", the path ",
                code(side.path()),
                ", is ",
                code(register),
                "."
            ))
        });
        let unknown = parts.iter().find(|part| split.locations(part).is_none()).map(|part| {
            say!(
                names,
                " The file does not give the sizes that ",
                code(&part.sides[0].text),
                " needs, so it keeps its path."
            )
        });
        let rule = "Paths become registers of four components. A struct, an array and each element start a new one, as does what would straddle two.";
        let buffer = split.whole.sides.iter().any(|side| side.is_in_buffer).then_some(
            " A structured buffer has bytes instead, and aligns each number only to its own size.",
        );
        say!(names, rule, buffer, example, unknown)
    }
}
