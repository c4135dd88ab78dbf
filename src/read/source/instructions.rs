//! Writes a function that has been read as the IR.

use super::Reader;
use super::aliases::Names;
use super::assignments::Assignment;
use super::builtin;
use super::copies::Copy;
use super::flow::{Draft, Statement};
use super::spelling::Spelling;
use super::tokens::{Kind, Role};
use crate::ir::{
    AggregateCopy, Diagnostic, Exit, Function, FunctionBuilder, IdVec, Place, Undefined, VariableId,
};

/// The longest name or number that is written again for each case of a switch.
const MAX_REPEATED: usize = 64;

/// The variable that keeps a condition, with its name.
type Keeper = (VariableId, String);

impl<'a> Reader<'a> {
    /// `first` is the first token of the body, which has just been read.
    pub fn build(&mut self, name: String, first: usize) -> Result<Function, Diagnostic> {
        let (order, mut names) = (self.body.flow.finish(), Names::of(first..self.at));
        self.find_assignments(&order);
        self.tell_locals_apart(&mut names);
        let (flow, mut builder) = (&self.body.flow, FunctionBuilder::new(name));
        let bytes = self.tokens.span(first..self.at.max(first + 1)).range().len();
        builder.reserve(order.len(), flow.statements.len(), bytes);
        let locals = self.body.locals.values().iter();
        locals.clone().filter_map(|local| local.in_memory()).for_each(|it| builder.in_memory(it));
        let variables = locals.map(|local| {
            local.is_variable().then(|| builder.variable(local.shown(), local.is_parameter))
        });
        let mut out = Spelling::new(variables.collect());
        let mut labels = IdVec::filled(None, flow.drafts.len());
        for &id in &order {
            labels[id] = Some(builder.label(&*flow.drafts[id].name, flow.drafts[id].origin));
        }
        let label = |id| labels[id].expect("only blocks that stay are targets");
        let (mut targets, mut copies, mut keepers) = (Vec::new(), Vec::new(), [None, None]);
        for &id in &order {
            let draft = &flow.drafts[id];
            let span = draft.contents.unwrap_or(draft.origin);
            let block = builder.begin(label(id), span)?;
            for (index, statement) in flow.statements[draft.statements.clone()].iter().enumerate() {
                self.instruction(statement, None, &mut out, &mut builder);
                if let Some(Copy { ty, places }) = statement.copy.as_deref() {
                    let places = places.each_ref().map(|(place, root)| self.aliased(place, *root));
                    copies.push(AggregateCopy {
                        block,
                        instruction: index as u32,
                        ty: *ty,
                        places,
                    });
                }
            }
            if let Some(condition) = &draft.condition {
                let is_switch = draft.exit == Exit::Switch;
                let keeper = self.must_keep(draft, condition).then(|| {
                    &*keepers[usize::from(is_switch)].get_or_insert_with(|| {
                        let name = self.fresh_name(
                            if is_switch { "switch_value" } else { "cond" },
                            &mut names,
                        );
                        (builder.variable(&name, false), name)
                    })
                });
                self.tested(condition, keeper, &mut out, &mut builder);
            }
            draft.cases.iter().for_each(|case| builder.case(&self.spelled(case.0.clone())));
            builder.declares(draft.loop_exits[0].map(label), draft.loop_exits[1].map(label));
            builder.declares_last_in_loop(draft.last_in_loop.map(label));
            targets.clear();
            targets.extend(draft.targets().map(label));
            builder.end(draft.exit, &targets, span);
        }
        self.add_notes(&mut copies, &mut builder);
        let mut function = builder.finish(Undefined::Refused)?;
        function.aggregates.copies = copies.into();
        Ok(function)
    }

    /// Says what the function rests on, and drops the copies that cannot be split.
    fn add_notes(&self, copies: &mut Vec<AggregateCopy>, builder: &mut FunctionBuilder) {
        self.notes.iter().for_each(|note| builder.note(note));
        if let Some(at) = self.body.unsplit {
            let operator = self.tokens.text(at);
            builder.note(format!(
                "An `{operator}` whose result is used as a value stays inside its statement. Only those of conditions become branches."
            ));
        }
        if self.body.has_unclear_discard {
            builder.note(
                "Nothing shows whether this is GLSL or HLSL. `discard` leaves the function here, as in GLSL; in HLSL it would go on.",
            );
        }
        if copies.iter().any(|copy| self.types[copy.ty].depth() == 0) {
            builder.note(
                "A copy is left whole, because its type has no known length or too many parts.",
            );
            copies.retain(|copy| self.types[copy.ty].depth() > 0);
        }
    }

    fn aliased(&self, place: &Place, root: usize) -> Place {
        Place {
            root: place.root.replacen(self.tokens.text(root), self.shown(root), 1),
            ..place.clone()
        }
    }

    /// Whether a block's condition must run as a statement, and leave its value to be tested.
    fn must_keep(&self, draft: &Draft, condition: &Statement) -> bool {
        let word = self.tokens.text(condition.tokens.start);
        let is_plain = || match self.scopes.object(word) {
            _ if condition.tokens.len() > 1 || word.len() > MAX_REPEATED => false,
            _ if let Some(local) = self.tokens[condition.tokens.start].role.local() => {
                !self.body.locals[local].is_volatile()
            }
            Some(object) => !object.is_volatile,
            // It may be a macro from another file.
            None => {
                self.tokens.kind(condition.tokens.start) != Kind::Name || !builtin::is_shouted(word)
            }
        };
        self.variable_assignments(condition).next().is_some()
            || !draft.is_tested_once() && !is_plain()
    }

    pub fn variable_assignments(&self, statement: &Statement) -> impl Iterator<Item = &Assignment> {
        let all = self.body.assignments[statement.assignments.clone()].iter();
        all.filter(|assignment| self.body.locals[assignment.local].is_variable())
    }

    fn tested(
        &self,
        condition: &Statement,
        keeper: Option<&Keeper>,
        out: &mut Spelling,
        builder: &mut FunctionBuilder,
    ) {
        if keeper.is_some() {
            self.instruction(condition, keeper, out, builder);
        }
        out.clear();
        match keeper {
            Some((variable, name)) => out.name(name, Some(*variable), false),
            None => self.spell_statement(condition, out),
        }
        builder.condition(&out.text);
        out.report(builder);
    }

    fn instruction(
        &self,
        statement: &Statement,
        keeper: Option<&Keeper>,
        out: &mut Spelling,
        builder: &mut FunctionBuilder,
    ) {
        let Statement { prefix, tokens, .. } = statement;
        let is_whole = prefix.end == tokens.start;
        let begin = |out: &mut Spelling| {
            out.clear();
            if let Some((variable, name)) = keeper {
                out.name(name, Some(*variable), true);
                out.text += " = ";
            }
            self.spell(prefix.clone(), true, out);
            out.space(!is_whole || self.tokens[tokens.start].is_spaced);
        };
        begin(out);
        self.spell_statement(statement, out);
        let start = if is_whole { prefix.start } else { tokens.start };
        builder.instruction(&out.text, self.tokens.span(start..tokens.end));
        let (edits, later) = self.edits(statement, keeper.is_none());
        if !edits.is_empty() {
            begin(out);
            self.spell_edited(statement, edits, out);
            builder.long_form(&out.text);
        }
        out.report(builder);
        // Nothing runs after a `return`.
        for step in later.into_iter().filter(|_| self.tokens.kind(tokens.start) != Kind::Keyword) {
            out.clear();
            self.spell_step(step, out);
            builder.long_form(&out.text);
            out.report(builder);
        }
    }

    fn spell_statement(&self, Statement { tokens, copy, .. }: &Statement, out: &mut Spelling) {
        match self.tokens[tokens.start] {
            // A name alone is only read, even where a condition declares it.
            token if tokens.len() == 1 && matches!(token.role, Role::Assigned(_)) => {
                self.spell_name(tokens.start, false, out);
            }
            // The parts of a copy take their subscripts from its text, so no macro may hide one.
            _ => self.spell(tokens.clone(), copy.is_none(), out),
        }
    }
}
