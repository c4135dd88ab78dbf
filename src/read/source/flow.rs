//! A function's blocks while it is read. They hold tokens, since which names are variables is
//! known only at the function's end.

use super::copies::Copy;
use super::tokens::Tokens;
use crate::ir::{Exit, IdVec, Span, id};
use std::ops::Range;

id!(DraftId);

/// One statement, or one of the variables of a declaration.
pub struct Statement {
    /// A declaration's type, which each of its variables repeats.
    pub prefix: Range<usize>,
    pub tokens: Range<usize>,
    /// Its part of the function's assignments, once those are found.
    pub assignments: Range<usize>,
    pub copy: Option<Box<Copy>>,
}

impl Statement {
    pub fn plain(tokens: Range<usize>) -> Self {
        Self { prefix: 0..0, tokens, assignments: 0..0, copy: None }
    }
}

pub struct Draft {
    pub name: String,
    /// What stands for the block in the text if it holds nothing.
    pub origin: Span,
    pub contents: Option<Span>,
    pub statements: Range<usize>,
    pub condition: Option<Statement>,
    pub exit: Exit,
    /// Those of a jump or a branch, or a switch's default.
    targets: [Option<DraftId>; 2],
    /// A switch's values, each with its target.
    pub cases: Vec<(Range<usize>, DraftId)>,
    /// For the header of a loop statement: where `break` and `continue` lead.
    pub loop_exits: [Option<DraftId>; 2],
    /// For the same: the last block that was begun inside it.
    pub last_in_loop: Option<DraftId>,
    /// The user named it, so it stays even if it is empty.
    pub is_labelled: bool,
    pub is_placed: bool,
    /// A jump from further on leads here.
    is_header: bool,
    incoming: usize,
}

impl Draft {
    /// Whether a structured program tests its condition just once. It has no test where the edges
    /// meet, and one for each case of a switch.
    pub fn is_tested_once(&self) -> bool {
        self.exit == Exit::Branch && self.targets[0] != self.targets[1]
    }

    pub fn targets(&self) -> impl Iterator<Item = DraftId> {
        self.targets.into_iter().flatten().chain(self.cases.iter().map(|case| case.1))
    }
}

#[derive(Default)]
pub struct Drafts {
    pub drafts: IdVec<DraftId, Draft>,
    pub statements: Vec<Statement>,
    order: Vec<DraftId>,
    /// There is none after a jump, until the next block begins.
    pub current: Option<DraftId>,
}

impl Drafts {
    pub fn clear(&mut self) {
        self.drafts = IdVec::with_capacity(32);
        self.statements.clear();
        self.order.clear();
        self.current = None;
    }

    pub fn fresh(&mut self) -> DraftId {
        self.drafts.push(Draft {
            name: String::new(),
            origin: Span::default(),
            contents: None,
            statements: 0..0,
            condition: None,
            exit: Exit::Return,
            targets: [None; 2],
            cases: Vec::new(),
            loop_exits: [None; 2],
            last_in_loop: None,
            is_labelled: false,
            is_placed: false,
            is_header: false,
            incoming: 0,
        })
    }

    /// Makes `id` the next block, which the current one runs into.
    pub fn begin(&mut self, id: DraftId, name: String, origin: Span) {
        self.jump(id);
        let (draft, next) = (&mut self.drafts[id], self.statements.len());
        (draft.name, draft.origin, draft.is_placed) = (name, origin, true);
        draft.statements = next..next;
        self.order.push(id);
        self.current = Some(id);
    }

    /// Notes that the loop statement whose header is `head` ends here.
    pub fn end_loop(&mut self, head: DraftId) {
        self.drafts[head].last_in_loop = self.order.last().copied();
    }

    /// Begins `id` only if something jumps to it.
    pub fn resume(&mut self, id: DraftId, name: String, origin: Span) {
        if self.drafts[id].incoming > 0 {
            self.begin(id, name, origin);
        }
    }

    pub fn push(&mut self, statement: Statement, tokens: &Tokens) {
        let is_whole = statement.prefix.end == statement.tokens.start;
        let start = if is_whole { statement.prefix.start } else { statement.tokens.start };
        self.cover(tokens.span(start..statement.tokens.end));
        self.statements.push(statement);
        self.drafts[self.current.expect("a block is open")].statements.end += 1;
    }

    /// Counts `span` as a part of the current block.
    pub fn cover(&mut self, span: Span) {
        if let Some(current) = self.current {
            let contents = self.drafts[current].contents.get_or_insert(span);
            *contents =
                Span { start: contents.start.min(span.start), end: contents.end.max(span.end) };
        }
    }

    pub fn jump(&mut self, to: DraftId) {
        self.end(Exit::Jump, &[to]);
    }

    pub fn end(&mut self, exit: Exit, targets: &[DraftId]) {
        if let Some(current) = self.current.take() {
            self.drafts[current].exit = exit;
            self.drafts[current].targets = [0, 1].map(|index| targets.get(index).copied());
            targets.iter().for_each(|&to| self.count_edge(to));
        }
    }

    pub fn add_case(&mut self, switch: DraftId, value: Range<usize>, to: DraftId) {
        self.drafts[switch].cases.push((value, to));
        self.count_edge(to);
    }

    pub fn set_default(&mut self, switch: DraftId, to: DraftId) {
        self.drafts[switch].targets[0] = Some(to);
        // The switch lies before its default, so this edge makes no header of that.
        self.drafts[to].incoming += 1;
    }

    fn count_edge(&mut self, to: DraftId) {
        let target = &mut self.drafts[to];
        target.incoming += 1;
        target.is_header |= target.is_placed;
    }

    /// The blocks in order, without those that only pass control on, as after `if (c) break;`.
    /// Such a block stays where it gives a loop its own header or its single latch.
    pub fn finish(&mut self) -> Vec<DraftId> {
        let mut onward = IdVec::filled(None, self.drafts.len());
        let mut is_behind = IdVec::filled(false, self.drafts.len());
        for &id in &self.order {
            is_behind[id] = true;
            let draft = &self.drafts[id];
            let is_needed = !draft.statements.is_empty() || draft.is_labelled || draft.is_header;
            if let (Exit::Jump, Some(to), false) = (draft.exit, draft.targets[0], is_needed)
                && id != self.order[0]
                && (!is_behind[to] || draft.incoming == 1)
            {
                onward[id] = Some(to);
                self.drafts[to].incoming = self.drafts[to].incoming + draft.incoming - 1;
            }
        }
        for &id in self.order.iter().rev() {
            onward[id] = onward[id].map(|to| onward[to].unwrap_or(to));
        }
        let targets = self.drafts.values_mut().iter_mut().flat_map(|draft| {
            draft.loop_exits =
                draft.loop_exits.map(|to| to.filter(|&to| draft.is_header && is_behind[to]));
            let own = draft.targets.iter_mut().chain(&mut draft.loop_exits).flatten();
            own.chain(draft.cases.iter_mut().map(|case| &mut case.1))
        });
        targets.for_each(|to| *to = onward[*to].unwrap_or(*to));
        let mut last_kept = IdVec::filled(None, self.drafts.len());
        let mut kept = Vec::with_capacity(self.order.len());
        for &id in &self.order {
            kept.extend(onward[id].is_none().then_some(id));
            last_kept[id] = kept.last().copied();
        }
        for draft in self.drafts.values_mut() {
            draft.last_in_loop = draft.last_in_loop.and_then(|last| last_kept[last]);
        }
        kept
    }
}
