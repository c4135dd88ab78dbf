//! Writes a flattened sketch as a tree, with the order and the intervals that it comes to.

use super::fans::Fans;
use super::outline::Outline;
use super::sketch::{Mark, Question, Shape, Store};
use crate::analysis::{Interval, IntervalId, Intervals, LoopId, Order};
use crate::ir::{BlockId, Edge, Exit, IdVec, Lists};
use crate::steps::{Event, Observer};
use crate::structure::build::branch_condition;
use crate::structure::{Condition, EdgeSet, Item, ItemId, Jump, JumpKind, Selector, Test, Tree};

pub struct Written {
    pub tree: Tree,
    pub order: Order,
    pub intervals: Intervals,
    pub edge_sets: Lists<EdgeSet, u32>,
}

/// What is left to write of an open `if`.
enum Task {
    /// The marks from here to the end of their arm.
    Arm(u32),
    Else(ItemId),
    EndIf(ItemId, Option<ItemId>),
}

struct Writer<'a, O> {
    marks: &'a [Mark],
    fans: &'a Fans,
    outline: &'a Outline<'a>,
    observer: &'a mut O,
    tree: Tree,
    blocks: Vec<BlockId>,
    intervals: IdVec<IntervalId, Interval>,
    edge_sets: Lists<EdgeSet, u32>,
    open: Vec<(IntervalId, ItemId)>,
    tasks: Vec<Task>,
    /// The jump that ends the list. It is held back, since a loop needs no final `continue`.
    last_jump: Option<(JumpKind, Edge)>,
    /// Whether control can get here. Flattening leaves jumps that it cannot.
    is_reached: bool,
}

pub fn emit(
    marks: &[Mark],
    fans: &Fans,
    outline: &Outline,
    observer: &mut impl Observer,
) -> Written {
    let loops = marks.iter().filter(|mark| matches!(mark, Mark::Loop(_))).count();
    let mut writer = Writer {
        marks,
        fans,
        outline,
        observer,
        tree: Tree::with_capacity(marks.len(), loops),
        blocks: Vec::with_capacity(outline.blocks.len()),
        intervals: IdVec::with_capacity(loops),
        edge_sets: Lists::default(),
        open: Vec::new(),
        tasks: vec![Task::Arm(0)],
        last_jump: None,
        is_reached: true,
    };
    while let Some(task) = writer.tasks.pop() {
        writer.run(task);
    }
    let Writer { tree, blocks, intervals, edge_sets, .. } = writer;
    let order = Order::new(blocks, outline.graph.len());
    Written { tree, intervals: Intervals::new(intervals, outline.loops, &order), order, edge_sets }
}

impl<O: Observer> Writer<'_, O> {
    fn run(&mut self, task: Task) {
        match task {
            Task::Arm(start) => self.write_from(start as usize),
            Task::Else(opener) => {
                self.end_list();
                let divider = self.tree.push(Item::Else);
                self.tasks.insert(self.tasks.len() - 1, Task::EndIf(opener, Some(divider)));
            }
            Task::EndIf(opener, divider) => {
                self.end_list();
                let divider = divider.unwrap_or_else(|| self.tree.push(Item::Else));
                self.tree.push(Item::EndIf { opener, divider });
            }
        }
    }

    /// Writes marks up to the end of their arm, or up to an `if`, which it leaves as tasks.
    fn write_from(&mut self, start: usize) {
        for (index, &mark) in self.marks.iter().enumerate().skip(start) {
            match mark {
                Mark::Nothing => {}
                Mark::Block(block) => self.write_block(block),
                Mark::Return => {
                    self.tree.push(Item::Return);
                    self.is_reached = false;
                }
                Mark::Slot { edge, store, jump } => {
                    if let Some(store) = store {
                        let item =
                            self.tree.push(Item::Store((store == Store::Tag).then_some(edge)));
                        self.observer.record(Event::Stored { item });
                    }
                    if let Some(kind) = jump.filter(|_| self.is_reached) {
                        (self.last_jump, self.is_reached) = (Some((kind, edge)), false);
                    }
                }
                Mark::If { question, divider } => {
                    return self.open_if(question, index as u32, divider);
                }
                Mark::Else { .. } | Mark::EndIf => return,
                Mark::Loop(natural) => self.open_loop(natural),
                Mark::EndLoop { is_left, .. } => {
                    self.close_loop();
                    self.is_reached = is_left;
                }
            }
        }
    }

    #[inline]
    fn write_block(&mut self, block: BlockId) {
        self.blocks.push(block);
        self.observer.record(Event::Placed { block });
        self.observer.record(Event::Written { item: self.tree.push(Item::Block(block)) });
    }

    fn end_list(&mut self) {
        if let (Some((kind, edge)), Some(&(target, _))) = (self.last_jump.take(), self.open.last())
        {
            let item = self.tree.push(Item::Jump(Jump {
                kind,
                target,
                edge,
                test: None,
                has_launcher: false,
            }));
            self.observer.record(Event::Jumped { item });
        }
        self.is_reached = true;
    }

    fn open_if(&mut self, question: Question, opener: u32, divider: u32) {
        let Mark::Else { shape, closer } = self.marks[divider as usize] else {
            unreachable!("it is linked")
        };
        self.tasks.push(Task::Arm(closer + 1));
        if shape == Shape::Nothing {
            return;
        }
        let mut test = self.test(question);
        let then_is_first =
            if let Shape::Guard { holds_then } = shape { holds_then } else { !test.is_negated };
        test.is_negated ^= !then_is_first;
        let (first, second) = if then_is_first { (opener, divider) } else { (divider, opener) };
        let item = self.tree.push(Item::If(test));
        self.observer.record(match question {
            Question::Edges(..) => Event::Branched { item },
            Question::Selector { near, .. } => Event::Tested { item, near },
        });
        let between = if shape == Shape::Fork { Task::Else(item) } else { Task::EndIf(item, None) };
        self.tasks.extend([Task::Arm(second + 1), between, Task::Arm(first + 1)]);
    }

    /// The test that holds for the then arm.
    fn test(&mut self, question: Question) -> Test {
        let (near, far) = match question {
            Question::Edges(near, far) => (near, far),
            Question::Selector { value, is_negated, .. } => {
                return Test {
                    condition: Condition::Equals { selector: Selector::JUMP, value },
                    is_negated,
                };
            }
        };
        let fans = self.fans;
        let (block, near, far) =
            (fans.nearest(near).edge.from, fans.indexes(near), fans.indexes(far));
        if self.outline.graph.exit(block) != Exit::Switch {
            return Test {
                condition: branch_condition(self.outline.prepared, block),
                is_negated: near != [0],
            };
        }
        // The shorter list is spelled out, and of equal ones that without the default.
        let is_negated = (far.len(), far.contains(&0)) < (near.len(), near.contains(&0));
        let condition = match if is_negated { far } else { near } {
            &[edge] => Condition::Took { block, edge },
            edges => {
                let set = self.edge_sets.push(edges.iter().copied());
                self.edge_sets[set].sort_unstable();
                Condition::TookAny { block, edges: set }
            }
        };
        Test { condition, is_negated }
    }

    fn open_loop(&mut self, natural: Option<LoopId>) {
        let begin = self.blocks.len() as u32;
        let id = self.intervals.push(Interval { begin, end: begin, natural });
        self.open.push((id, self.tree.push(Item::Loop(id))));
        self.observer.record(
            natural.map_or(Event::Wrapped { id }, |natural| Event::NaturalInterval { natural }),
        );
    }

    fn close_loop(&mut self) {
        self.last_jump.take_if(|(kind, _)| *kind == JumpKind::Continue);
        self.end_list();
        let (id, opener) = self.open.pop().expect("brackets match");
        let latch =
            self.intervals[id].natural.map(|natural| self.outline.loops.latches(natural)[0]);
        if let Some(latch) = latch.filter(|&latch| self.outline.is_new_latch(latch)) {
            self.write_block(latch);
        }
        self.intervals[id].end = self.blocks.len() as u32;
        self.tree.push(Item::EndLoop { id, opener, has_trampoline: false });
    }
}
