//! Access chains, and the instructions that take composites apart and put them together.

use super::Spirv;
use super::module::Shape;
use crate::ir::expression::{COMPONENTS, Expression, Kind};
use crate::read::meaning::MAX_INDEXES;
use crate::read::spirv::text::words;

/// A part of a new vector: an id, or one of its components.
type Piece<'a> = (&'a str, Option<usize>);

impl<'a> Spirv<'a> {
    /// The place that a pointer and some indexes lead to.
    pub(super) fn place(&mut self, base: &'a str, indexes: &[&'a str]) -> Option<Expression<'a>> {
        let kind = self.module.pointee(self.type_of(base)).unwrap_or_default();
        // GLSL names the members of an anonymous block alone.
        if self.module.name(base) == Some("")
            && let Some(storage) =
                self.scope.value(base).is_none().then(|| self.storage(base)).flatten()
            && let Some(index) = indexes.first().and_then(|first| self.number(first))
            && let Some(name) = self.module.member_name(kind, index)
        {
            let member = self.scope.slot(format!("{base} {index}"), name, storage);
            return self.part(member, self.module.part(kind, index).1, &indexes[1..]);
        }
        let whole = self.id(base).then(Kind::Dereference);
        self.part(whole, kind, indexes)
    }

    pub(super) fn part(
        &mut self,
        mut whole: Expression<'a>,
        mut kind: &'a str,
        indexes: &[&'a str],
    ) -> Option<Expression<'a>> {
        for &index in Some(indexes).filter(|all| all.len() <= MAX_INDEXES)? {
            let number = self.number(index);
            let (shape, part) = self.module.part(kind, number.unwrap_or(0));
            whole = match (shape, number) {
                (Shape::Vector, Some(number)) => whole.component(number),
                (Shape::Struct, Some(number)) => {
                    let name = self.module.member_name(kind, number);
                    match name.or_else(|| self.module.member_built_in(kind, number)) {
                        Some(name) => whole.member(name),
                        None => whole.member(format!("_{number}")),
                    }
                }
                _ => whole.index(self.id(index)),
            };
            kind = part;
        }
        Some(whole)
    }

    pub(super) fn construct(&mut self, kind: &'a str, parts: &[&'a str]) -> Expression<'a> {
        let is_vector = self.module.length(kind).is_some();
        let is_splat = parts.iter().all(|&part| part == parts[0]);
        let piece = |&part: &&'a str| {
            self.extracted(part).filter(|_| is_vector && !is_splat).unwrap_or((part, None))
        };
        let pieces: Vec<_> = parts.iter().map(piece).collect();
        self.join(kind, &pieces)
    }

    /// A vector's components, if the inserts that end with these operands give it all of them.
    pub(super) fn inserted(&self, kind: &str, operands: &[&'a str]) -> Option<Vec<&'a str>> {
        let length =
            self.module.length(kind).filter(|length| (1..=COMPONENTS.len()).contains(length))?;
        let earlier = |&[_, whole, _]: &[&'a str; 3]| {
            let insert = self.definition(whole).filter(|it| it.opcode == "OpCompositeInsert")?;
            Vec::from_iter(words(insert.operands).skip(1).take(4)).try_into().ok()
        };
        let mut components = vec![None; length];
        for [part, _, index] in
            std::iter::successors(operands.try_into().ok(), earlier).take(length)
        {
            *components.get_mut(index.parse::<usize>().ok()?)? = Some(part);
        }
        components.into_iter().collect()
    }

    /// The vector and the component that a value was taken from.
    fn extracted(&self, value: &str) -> Option<Piece<'a>> {
        let definition = self.definition(value).filter(|it| it.opcode == "OpCompositeExtract")?;
        let [_, vector, index] = Vec::from_iter(words(definition.operands).take(4))[..] else {
            return None;
        };
        self.module.length(self.type_of(vector)).filter(|&length| length <= COMPONENTS.len())?;
        Some((vector, Some(index.parse().ok().filter(|&index| index < COMPONENTS.len())?)))
    }

    pub(super) fn shuffle(
        &mut self,
        kind: &'a str,
        [first, second]: [&'a str; 2],
        components: &[&str],
    ) -> Option<Expression<'a>> {
        let length = self.module.length(self.type_of(first))?;
        let piece = |component: &&str| {
            let index: usize = component.parse().ok()?;
            let (vector, index) =
                index.checked_sub(length).map_or((first, index), |rest| (second, rest));
            (index < COMPONENTS.len()).then_some((vector, Some(index)))
        };
        Some(self.join(kind, &components.iter().map(piece).collect::<Option<Vec<_>>>()?))
    }

    /// Neighbours from one vector are written as a swizzle.
    fn join(&mut self, kind: &'a str, pieces: &[Piece<'a>]) -> Expression<'a> {
        let runs = pieces.chunk_by(|a, b| a.0 == b.0 && a.1.is_some() && b.1.is_some());
        let parts = runs.map(|run| {
            let letters: String =
                run.iter().filter_map(|piece| COMPONENTS.chars().nth(piece.1?)).collect();
            let length = self.module.length(self.type_of(run[0].0));
            let is_whole = letters.is_empty()
                || length == Some(letters.len()) && COMPONENTS.starts_with(&letters);
            let vector = self.id(run[0].0);
            if is_whole { vector } else { vector.then(Kind::Swizzle(letters.into())) }
        });
        let mut parts: Vec<_> = parts.collect();
        if parts.len() == 1 && pieces[0].1.is_some() {
            parts.remove(0)
        } else {
            self.composite(kind, parts)
        }
    }
}
