//! The body of `main`: one structured construct for each `if` and `loop`.

use super::{Built, Frame};
use crate::ir::BlockId;
use crate::structure::{Condition, Op, Selector, Test};
use crate::write::shader::{Shader, runs};
use rspirv::spirv::{LoopControl, SelectionControl, StorageClass, Word};

pub fn write(mut frame: Frame, shader: &Shader) -> Built<Frame> {
    let mut declare = |name: &str| frame.variable(name, StorageClass::Function, frame.uint);
    let edge = declare("edge");
    let selectors = shader.selectors().into_iter();
    let selectors = selectors.map(|selector| (selector, declare(&selector.to_string()))).collect();
    frame.start_lane()?;
    let mut body = Body { frame, shader, edge, selectors, ifs: Vec::new(), loops: Vec::new() };
    let (ops, links) = (&shader.program.ops, shader.program.links());
    let mut at = 0;
    while let Some(&op) = ops.get(at) {
        match op {
            Op::Else | Op::EndIf | Op::EndLoop => body.op(op, false)?,
            _ if body.is_reached() => body.op(op, ops[links[at]] == Op::Else)?,
            // Code that nothing reaches is left out, as it would belong to no construct.
            Op::If(_) => at = links[links[at]],
            Op::Loop(_) => at = links[at],
            _ => {}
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
    ifs: Vec<If>,
    loops: Vec<Loop>,
}

struct If {
    otherwise: Word,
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

    fn op(&mut self, op: Op, has_else: bool) -> Built<()> {
        const MATCHED: &str = "brackets match, and jumps lie in loops";
        let is_reached = self.is_reached();
        let builder = &mut self.frame.builder;
        match op {
            Op::Block(block) => self.visit(block),
            Op::If(test) => self.begin_if(test, has_else),
            Op::Else => {
                let open = self.ifs.last_mut().expect(MATCHED);
                if is_reached {
                    builder.branch(open.merge.reach())?;
                }
                builder.begin_block(Some(open.otherwise)).map(drop)
            }
            Op::EndIf => {
                let mut open = self.ifs.pop().expect(MATCHED);
                if is_reached {
                    builder.branch(open.merge.reach())?;
                }
                self.begin_merge(open.merge)
            }
            Op::Loop(_) => self.begin_loop(),
            Op::EndLoop => {
                let open = self.loops.pop().expect(MATCHED);
                if is_reached {
                    builder.branch(open.continue_target)?;
                }
                builder.begin_block(Some(open.continue_target))?;
                builder.branch(open.header)?;
                self.begin_merge(open.merge)
            }
            Op::Break => builder.branch(self.loops.last_mut().expect(MATCHED).merge.reach()),
            Op::Continue => builder.branch(self.loops.last().expect(MATCHED).continue_target),
            Op::Return => builder.ret(),
            Op::Set { selector, value } => {
                let (variable, value) = (self.variable(selector), self.frame.constant(value));
                self.frame.builder.store(variable, value, None, [])
            }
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
        self.ifs.push(If { otherwise, merge: Merge { label, is_reached: !has_else } });
        builder.begin_block(Some(then)).map(drop)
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
        let (variable, values) = match &condition {
            Condition::Equals { selector, value } => (self.variable(*selector), &[*value][..]),
            Condition::Took { edge, .. } => (self.edge, &[*edge][..]),
            Condition::TookAny { edges, .. } => (self.edge, &self.shader.program.edge_sets[*edges]),
        };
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

    fn variable(&self, selector: Selector) -> Word {
        let index = self.selectors.binary_search_by_key(&selector, |&(own, _)| own);
        self.selectors[index.expect("a selector that is read is set")].1
    }
}
