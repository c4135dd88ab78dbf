//! The body of `main`: one structured construct for each `if`, `switch` and `loop`.

use super::{Built, Frame};
use crate::ir::BlockId;
use crate::program::{Condition, ControlFlow, Op, Operand, Selector, Test};
use crate::write::shader::{Shader, runs};
use rspirv::dr;
use rspirv::spirv::{LoopControl, SelectionControl, StorageClass, Word};

pub fn write(mut frame: Frame, shader: &Shader) -> Built<Frame> {
    let mut declare = |name: &str| frame.variable(name, StorageClass::Function, frame.uint);
    let edge = declare("edge");
    let selectors = shader.selectors().into_iter();
    let selectors = selectors.map(|selector| (selector, declare(&selector.to_string()))).collect();
    frame.start_lane()?;
    let mut body =
        Body { frame, shader, edge, selectors, selections: Vec::new(), loops: Vec::new() };
    let flow = ControlFlow::new(shader.program);
    let mut at = 0;
    while let Some(&op) = shader.program.ops.get(at) {
        if body.is_reached() || matches!(op, Op::Else | Op::Case(_) | Op::End) {
            body.op(&flow, at)?;
        } else if op.is_opener() {
            // Code that nothing reaches is left out, as it would belong to no construct.
            at = flow.end(at);
        }
        at += 1;
    }
    if body.is_reached() {
        body.frame.builder.ret()?;
    }
    Ok(body.frame)
}

struct Body<'a> {
    frame: Frame,
    shader: &'a Shader<'a>,
    /// The variable that holds the edge which the last block took.
    edge: Word,
    /// In order, each with its variable.
    selectors: Vec<(Selector, Word)>,
    selections: Vec<Selection>,
    loops: Vec<Loop>,
}

/// An `if` or a `switch`.
struct Selection {
    /// The labels of the arms that are yet to come, the next last.
    arms: Vec<Word>,
    merge: Merge,
}

struct Loop {
    header: Word,
    continue_target: Word,
    merge: Merge,
}

/// The block after a construct.
struct Merge {
    label: Word,
    is_reached: bool,
}

impl Merge {
    fn reach(&mut self) -> Word {
        self.is_reached = true;
        self.label
    }
}

impl Body<'_> {
    fn is_reached(&self) -> bool {
        self.frame.builder.selected_block().is_some()
    }

    fn op(&mut self, flow: &ControlFlow, at: usize) -> Built<()> {
        const MATCHED: &str = "brackets match, and jumps lie in loops";
        let (is_reached, ops) = (self.is_reached(), &flow.program.ops);
        let builder = &mut self.frame.builder;
        match ops[at] {
            Op::Block(block) | Op::Copy { of: block, .. } => self.visit(block),
            Op::If(test) => self.begin_if(test, ops[flow.partner(at)] == Op::Else),
            Op::Switch(operand) => self.begin_switch(operand, flow, at),
            Op::Else | Op::Case(_) => {
                let open = self.selections.last_mut().expect(MATCHED);
                if is_reached {
                    builder.branch(open.merge.reach())?;
                }
                builder.begin_block(open.arms.pop()).map(drop)
            }
            Op::End if ops[flow.partner(at)].operand().is_some() => {
                let mut open = self.selections.pop().expect(MATCHED);
                if is_reached {
                    builder.branch(open.merge.reach())?;
                }
                self.begin_merge(open.merge)
            }
            Op::Loop(_) => self.begin_loop(),
            Op::End => {
                let open = self.loops.pop().expect(MATCHED);
                if is_reached {
                    builder.branch(open.continue_target)?;
                }
                builder.begin_block(Some(open.continue_target))?;
                builder.branch(open.header)?;
                self.begin_merge(open.merge)
            }
            Op::Break(_) => builder.branch(self.loops.last_mut().expect(MATCHED).merge.reach()),
            Op::Continue(_) => builder.branch(self.loops.last().expect(MATCHED).continue_target),
            Op::Return => builder.ret(),
            Op::Set(selector, value) => {
                let (variable, value) =
                    (self.variable(Operand::Selector(selector)), self.frame.constant(value));
                self.frame.builder.store(variable, value, None, [])
            }
            Op::Invented(_) | Op::Labelled(_) => unreachable!("the program is lowered"),
        }
    }

    fn visit(&mut self, block: BlockId) -> Built<()> {
        let frame = &mut self.frame;
        let arguments = self.shader.arguments(block).map(|argument| frame.constant(argument));
        let edge = frame.builder.function_call(frame.uint, None, frame.visit, arguments)?;
        if self.shader.is_trapped(block) {
            let has_no_choice = frame.builder.i_equal(frame.boolean, None, edge, arguments[2])?;
            let merge = frame.begin_if(has_no_choice)?;
            frame.builder.ret()?;
            frame.builder.begin_block(Some(merge))?;
        }
        frame.builder.store(self.edge, edge, None, [])
    }

    fn begin_if(&mut self, test: Test, has_else: bool) -> Built<()> {
        let condition = self.condition(test.condition)?;
        let builder = &mut self.frame.builder;
        let (then, label) = (builder.id(), builder.id());
        let otherwise = if has_else { builder.id() } else { label };
        let [yes, no] = if test.is_negated { [otherwise, then] } else { [then, otherwise] };
        builder.selection_merge(label, SelectionControl::NONE)?;
        builder.branch_conditional(condition, yes, no, [])?;
        self.selections.push(Selection {
            arms: vec![otherwise],
            merge: Merge { label, is_reached: !has_else },
        });
        builder.begin_block(Some(then)).map(drop)
    }

    fn begin_switch(&mut self, operand: Operand, flow: &ControlFlow, at: usize) -> Built<()> {
        let (variable, frame) = (self.variable(operand), &mut self.frame);
        let value = frame.builder.load(frame.uint, None, variable, None, [])?;
        let cases: Vec<_> = flow.cases(at).map(|case| (case, frame.builder.id())).collect();
        let (&(_, default), listed) = cases.split_last().expect("a switch has a case");
        let targets = listed.iter().flat_map(|&(case, label)| {
            let Op::Case(set) = flow.program.ops[case] else { unreachable!("not a case") };
            flow.program
                .set(set)
                .iter()
                .map(move |&value| (dr::Operand::LiteralBit32(value), label))
        });
        let merge = Merge { label: frame.builder.id(), is_reached: false };
        frame.builder.selection_merge(merge.label, SelectionControl::NONE)?;
        frame.builder.switch(value, default, targets)?;
        self.selections
            .push(Selection { arms: cases.iter().rev().map(|case| case.1).collect(), merge });
        Ok(())
    }

    fn begin_loop(&mut self) -> Built<()> {
        let builder = &mut self.frame.builder;
        let [header, body, continue_target, label] = [(); 4].map(|()| builder.id());
        builder.branch(header)?;
        builder.begin_block(Some(header))?;
        builder.loop_merge(label, continue_target, LoopControl::NONE, [])?;
        builder.branch(body)?;
        let merge = Merge { label, is_reached: false };
        self.loops.push(Loop { header, continue_target, merge });
        builder.begin_block(Some(body)).map(drop)
    }

    fn begin_merge(&mut self, merge: Merge) -> Built<()> {
        self.frame.builder.begin_block(Some(merge.label))?;
        if merge.is_reached { Ok(()) } else { self.frame.builder.unreachable() }
    }

    fn condition(&mut self, condition: Condition) -> Built {
        let variable = self.variable(condition.operand());
        let values = self.shader.program.values(&condition);
        let frame = &mut self.frame;
        let (uint, boolean) = (frame.uint, frame.boolean);
        let value = frame.builder.load(uint, None, variable, None, [])?;
        let mut any = None;
        for run in runs(values) {
            let first = frame.constant(*run.start());
            let is_inside = if run.start() == run.end() {
                frame.builder.i_equal(boolean, None, value, first)?
            } else {
                let offset = frame.builder.i_sub(uint, None, value, first)?;
                let span = frame.constant(run.end() - run.start());
                frame.builder.u_less_than_equal(boolean, None, offset, span)?
            };
            any = Some(match any {
                Some(before) => frame.builder.logical_or(boolean, None, before, is_inside)?,
                None => is_inside,
            });
        }
        Ok(any.unwrap_or_else(|| frame.builder.constant_false(boolean)))
    }

    fn variable(&self, operand: Operand) -> Word {
        let Operand::Selector(selector) = operand else { return self.edge };
        let index = self.selectors.binary_search_by_key(&selector, |&(own, _)| own);
        self.selectors[index.expect("a selector that is read is set")].1
    }
}
