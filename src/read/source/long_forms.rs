//! Spells `x += y`, `++x` and `x++` with one mention for the read and one for the assignment.

use super::Reader;
use super::assignments::Assignment;
use super::flow::Statement;
use super::spelling::Spelling;
use super::tokens::Kind;
use std::ops::Range;

/// What a long form has in place of some tokens.
pub enum Edit<'s> {
    /// `= x + ` for the operator of `x += y`, perhaps with a `(`.
    Operator(&'s Assignment, bool),
    /// `x = x + 1` for `++x`, perhaps in parentheses.
    Step(&'s Assignment, bool),
    /// The old value of the name.
    Read,
    Text(&'static str),
}

impl Reader<'_> {
    /// What gives each read and assignment a mention of its own: `x = x * (a + b)` for `x *= a + b`.
    /// The steps that must wait for the end, as that of `*p++` must, come second.
    pub fn edits(
        &self,
        statement: &Statement,
        is_value_unused: bool,
    ) -> (Vec<(Range<usize>, Edit<'_>)>, Vec<&Assignment>) {
        let (mut edits, mut later) = (Vec::new(), Vec::new());
        for assignment @ &Assignment { name, operator, start, end, .. } in
            self.variable_assignments(statement)
        {
            let end = end.unwrap_or(statement.tokens.end);
            let is_alone = (start..end) == statement.tokens && is_value_unused;
            match self.tokens.kind(operator) {
                Kind::Update => {
                    let is_loose = self.tokens.outermost(operator + 1..end).any(|at| {
                        use Kind::*;
                        !matches!(
                            self.tokens.kind(at),
                            Name | Number | Dot | Arrow | OpenParen | OpenBracket
                        )
                    });
                    edits.push((operator..operator + 1, Edit::Operator(assignment, is_loose)));
                    edits.extend(is_loose.then_some((end..end, Edit::Text(")"))));
                }
                Kind::Step if is_alone || operator < name => {
                    edits.push((start..end, Edit::Step(assignment, !is_alone)));
                }
                Kind::Step => {
                    edits.extend([(name..name + 1, Edit::Read), (operator..end, Edit::Text(""))]);
                    later.push(assignment);
                }
                _ => {}
            }
        }
        edits.sort_by_key(|(tokens, _)| (tokens.start, tokens.end));
        (edits, later)
    }

    pub fn spell_edited(
        &self,
        statement: &Statement,
        edits: Vec<(Range<usize>, Edit)>,
        out: &mut Spelling,
    ) {
        let (mut at, end) = (statement.tokens.start, statement.tokens.end);
        for (tokens, edit) in edits.into_iter().chain([(end..end, Edit::Text(""))]) {
            out.space(at < tokens.start && self.tokens[at].is_spaced);
            self.spell(at..tokens.start, statement.copy.is_none(), out);
            out.space(!matches!(edit, Edit::Text(_)) && self.tokens[tokens.start].is_spaced);
            match edit {
                Edit::Operator(assignment, is_loose) => {
                    self.spell_operator(assignment, out);
                    out.text.extend(is_loose.then_some('('));
                }
                Edit::Step(step, is_inside) => {
                    out.text.extend(is_inside.then_some('('));
                    self.spell_step(step, out);
                    out.text.extend(is_inside.then_some(')'));
                }
                Edit::Read => self.spell_name(tokens.start, false, out),
                Edit::Text(text) => out.text += text,
            }
            at = tokens.end;
        }
    }

    pub fn spell_step(&self, step: &Assignment, out: &mut Spelling) {
        self.spell_name(step.name, true, out);
        self.spell_operator(step, out);
        out.text.push('1');
    }

    fn spell_operator(&self, assignment: &Assignment, out: &mut Spelling) {
        let sign = self.tokens.text(assignment.operator);
        out.space(true);
        out.text += "= ";
        self.spell_name(assignment.name, false, out);
        out.text.extend([" ", &sign[..sign.len() - 1], " "]);
    }
}
