//! Writes a flattened sketch as a program.

use super::sketch::{IfForm, Mark, Question, Store};
use super::switches::Switches;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Edge, Id, IdVec};
use crate::program::{
    Builder, JumpKind, Label, LabelKind, Op, Operand, Program, Provenance, Purpose, Selector,
    StatementId, ValueSet,
};
use crate::transform::prepare::{Origin, Prepared};
use foldhash::HashMap;

/// A mark gives two statements at most, such as a slot's store and then its jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    First,
    Second,
}

/// Numbers statements and loops in the order in which they are first written. If it remembers
/// them, they keep their numbers however far the sketch is flattened.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Numbering {
    statements: Vec<[Option<StatementId>; 2]>,
    count: usize,
    labels: HashMap<u32, Label>,
    kinds: IdVec<Label, LabelKind>,
}

impl Numbering {
    /// Remembers the numbers of so many marks.
    pub fn remembering(marks: usize) -> Self {
        let (labels, kinds) = Default::default();
        // Links count statements from 1, as under vkd3d.
        Self { statements: vec![[None; 2]; marks], count: 1, labels, kinds }
    }

    /// Numbers the statements that only a less flattened program has.
    pub fn complete(&mut self) {
        for id in self.statements.as_flattened_mut().iter_mut().filter(|id| id.is_none()) {
            *id = Some(StatementId::new(self.count));
            self.count += 1;
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn statement(&self, mark: u32, part: Part) -> StatementId {
        self.statements[mark as usize][part as usize].expect("the numbering is complete")
    }

    pub fn mark_of(&self, statement: StatementId) -> Option<(u32, Part)> {
        let index = self.statements.as_flattened().iter().position(|&id| id == Some(statement))?;
        Some((index as u32 / 2, [Part::First, Part::Second][index % 2]))
    }

    pub fn label(&self, mark: u32) -> Label {
        self.labels[&mark]
    }

    #[inline]
    fn number(&mut self, mark: u32, part: Part) -> StatementId {
        let mut unremembered = None;
        let known = self.statements.get_mut(mark as usize).map(|both| &mut both[part as usize]);
        *known.unwrap_or(&mut unremembered).get_or_insert_with(|| {
            self.count += 1;
            StatementId::new(self.count - 1)
        })
    }

    fn number_loop(&mut self, mark: u32, kind: LabelKind) -> Label {
        if self.statements.is_empty() {
            return self.kinds.push(kind);
        }
        *self.labels.entry(mark).or_insert_with(|| self.kinds.push(kind))
    }
}

/// What is left to write of an open `if` or `switch`. Each names a mark.
enum Task {
    /// The marks from here to the end of their arm.
    Arm(u32),
    Else(u32),
    Case(u32, ValueSet),
    End(u32),
}

struct Writer<'a> {
    marks: &'a [Mark],
    switches: &'a Switches,
    prepared: &'a Prepared,
    loops: &'a Loops,
    numbering: &'a mut Numbering,
    out: Builder,
    open: Vec<(Label, Option<LoopId>)>,
    tasks: Vec<Task>,
    /// The jump that ends the list, with its mark. It is held back, since a loop needs no final
    /// `continue`.
    last_jump: Option<(JumpKind, Edge, u32)>,
    /// Whether control can get here. Flattening leaves jumps that it cannot.
    is_reached: bool,
}

pub fn emit(
    marks: &[Mark],
    switches: &Switches,
    (prepared, loops): (&Prepared, &Loops),
    numbering: &mut Numbering,
) -> Program {
    let mut writer = Writer {
        marks,
        switches,
        prepared,
        loops,
        numbering,
        out: Builder::with_tables(IdVec::default(), switches.sets.clone(), marks.len()),
        open: Vec::new(),
        tasks: vec![Task::Arm(0)],
        last_jump: None,
        is_reached: true,
    };
    while let Some(task) = writer.tasks.pop() {
        let (op, mark, part) = match task {
            Task::Arm(start) => {
                writer.write_from(start);
                continue;
            }
            Task::Else(mark) => (Op::Else, mark, Part::First),
            Task::Case(mark, set) => (Op::Case(set), mark, Part::Second),
            Task::End(mark) => (Op::End, mark, Part::First),
        };
        writer.end_list();
        writer.push(op, mark, part);
    }
    let Writer { mut out, numbering, .. } = writer;
    numbering.kinds.values().iter().for_each(|&kind| _ = out.label(kind));
    out.finish_trusted()
}

impl Writer<'_> {
    #[inline]
    fn push(&mut self, op: Op, mark: u32, part: Part) {
        self.out.push_from(op, self.numbering.number(mark, part));
    }

    /// Writes marks up to the end of their arm, or up to an `if` or a `switch`, which it leaves as tasks.
    fn write_from(&mut self, start: u32) {
        for (&mark, at) in self.marks[start as usize..].iter().zip(start..) {
            match mark {
                Mark::Nothing => {}
                Mark::Block(block) => {
                    let statement = self.numbering.number(at, Part::First);
                    self.prepared.write_block(&mut self.out, block, statement);
                }
                Mark::Return => {
                    self.push(Op::Return, at, Part::First);
                    self.is_reached = false;
                }
                Mark::Slot { edge, store, jump } => {
                    if let Some(store) = store {
                        let statement = self.numbering.number(at, Part::First);
                        let purpose = (store == Store::Tag).then_some(Purpose::Edge(edge));
                        let op = Op::Set(Selector::JUMP, store.value(edge));
                        self.out.push_from(op, Provenance { statement, purpose });
                    }
                    if let Some(kind) = jump.filter(|_| self.is_reached) {
                        (self.last_jump, self.is_reached) = (Some((kind, edge, at)), false);
                    }
                }
                Mark::If { question, divider } => return self.open_if(question, at, divider),
                Mark::Switch(index) => return self.open_switch(index as usize, at),
                Mark::Else { .. } | Mark::EndIf | Mark::Case | Mark::EndSwitch => return,
                Mark::Loop(natural) => self.open_loop(natural, at),
                Mark::EndLoop { is_left, .. } => {
                    self.close_loop(at);
                    self.is_reached = is_left;
                }
            }
        }
    }

    fn end_list(&mut self) {
        if let (Some((kind, edge, at)), Some(&(target, _))) =
            (self.last_jump.take(), self.open.last())
        {
            let statement = self.numbering.number(at, Part::Second);
            let from = Provenance { statement, purpose: Some(Purpose::Edge(edge)) };
            self.out.push_from(kind.to(target), from);
        }
        self.is_reached = true;
    }

    fn open_if(&mut self, question: Question, opener: u32, divider: u32) {
        let (Question::Test(test), Mark::Else { form, closer }) =
            (question, self.marks[divider as usize])
        else {
            unreachable!("switches are gathered, and brackets are linked")
        };
        let then_is_first = match form {
            IfForm::Nothing => return self.tasks.push(Task::Arm(closer + 1)),
            IfForm::Fork => !test.is_negated,
            IfForm::Guard { holds_then } => holds_then,
        };
        self.push(Op::If(if then_is_first { test } else { !test }), opener, Part::First);
        let arms = if then_is_first { [opener, divider] } else { [divider, opener] };
        let [first, second] = arms.map(|mark| Task::Arm(mark + 1));
        let (end, rest) = (Task::End(closer), Task::Arm(closer + 1));
        let [last, between] = if form == IfForm::Fork { [end, second] } else { [second, end] };
        self.tasks.extend([rest, last, between, Task::Else(divider), first]);
    }

    fn open_switch(&mut self, index: usize, opener: u32) {
        let switch = &self.switches.all[index];
        self.push(
            Op::Switch(Operand::Edge(self.prepared.uncopied(switch.block))),
            opener,
            Part::First,
        );
        self.tasks.extend([Task::Arm(switch.closer + 1), Task::End(switch.closer)]);
        for &(set, mark) in switch.cases.iter().rev() {
            self.tasks.extend([Task::Arm(mark + 1), Task::Case(mark, set)]);
        }
    }

    fn open_loop(&mut self, natural: Option<LoopId>, at: u32) {
        let header = natural.map(|id| self.loops[id].header);
        let kind = header.map_or(LabelKind::Synthetic, |header| LabelKind::Natural { header });
        let label = self.numbering.number_loop(at, kind);
        self.open.push((label, natural));
        self.push(Op::Loop(label), at, Part::First);
    }

    fn close_loop(&mut self, at: u32) {
        self.last_jump.take_if(|(kind, ..)| *kind == JumpKind::Continue);
        self.end_list();
        let (_, natural) = self.open.pop().expect("brackets match");
        if let Some(latch) = natural.map(|id| self.loops.latches(id)[0])
            && matches!(self.prepared.origins[latch], Origin::Latch { .. })
        {
            self.push(Op::Invented(latch), at, Part::Second);
        }
        self.push(Op::End, at, Part::First);
    }
}
