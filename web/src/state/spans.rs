//! Where things stand in the text.

use super::State;
use structurizer::ir::{BlockId, CopyId, Span, ValueId};
use structurizer::story::Event;
use structurizer::trace::Subject;

impl State {
    /// Where the text has the fault that stops its picture, or the problem that was asked for.
    pub fn faulty_span(&self) -> Option<Span> {
        self.fault().or_else(|| self.summary.problems.get(self.problem?))?.span
    }

    /// Where the selected block stands, or the branch behind another selection.
    pub fn selected_span(&self) -> Option<Span> {
        match self.selection? {
            Subject::Block(block) => self.span_of(block),
            _ if self.is_concealed() => None,
            _ => self.span_of(self.explanation.as_ref()?.branch?).map(|it| self.text.last_line(it)),
        }
    }

    /// Where the step's value is defined, or else where its main block stands.
    pub fn focus_span(&self) -> Option<Span> {
        if let Some(span) = self.mode.as_ref().and_then(|mode| mode.span(self)) {
            return Some(span);
        }
        let moment = self.moment.as_ref()?;
        let focus = match (&self.overlay, moment.event) {
            (Some(overlay), _) => &overlay.focus,
            (_, Event::Split { copy, .. } | Event::Offsets { copy }) => {
                return self.copy_span(copy);
            }
            (_, Event::Phi { value }) => return self.definition_span(value),
            (_, Event::Hazard(hazard)) => return self.definition_span(hazard.phi()),
            (_, Event::Undominated(found)) => return self.definition_span(found.value),
            _ => &moment.focus,
        };
        focus.iter().find_map(|&subject| match subject {
            Subject::Block(block) => self.span_of(block),
            Subject::Edge(edge) => self.span_of(edge.from),
            _ => None,
        })
    }

    /// Where the function starts, unless it is all that the text holds.
    pub fn function_span(&self) -> Option<Span> {
        let span = self.span_of(BlockId::ENTRY)?;
        (self.summary.functions > 1 || self.text.lines_of(span).start > 20).then_some(span)
    }

    fn span_of(&self, block: BlockId) -> Option<Span> {
        let story = self.story_of_text()?;
        story.function.blocks.get(story.structure.prepared.uncopied(block)).map(|block| block.span)
    }

    fn definition_span(&self, value: ValueId) -> Option<Span> {
        let function = self.story_of_text()?.ssa_names().function;
        let home = function.values.definitions[value];
        Some(function.instructions[home.block][home.instruction as usize].span)
    }

    fn copy_span(&self, copy: CopyId) -> Option<Span> {
        let function = &self.story_of_text()?.function;
        let copy = &function.aggregates.copies[copy];
        Some(function.instructions[copy.block][copy.instruction as usize].span)
    }
}
