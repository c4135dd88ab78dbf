//! The graph as read and the lowered program, as JSON.
//!
//! It is written piece by piece, because a serializer would recurse on the program's depth.

use crate::ir::{BlockId, Function};
use crate::program::{Condition, ControlFlow, Op, Operand, Program};
use crate::strategy::Names;
use crate::transform::values::{EdgeCopies, edges_with_copies};
use std::io::{self, Write};
use std::ops::Range;

/// Goes before the first function. A comma goes between two.
pub const START: &str = "{\"functions\":[";
pub const END: &str = "]}\n";

/// Writes one member of the `functions` array.
pub fn write(out: &mut impl Write, Names { function, structure }: Names) -> io::Result<()> {
    let mut json = Json { out, function };
    json.raw("{\"name\":")?;
    json.string(&function.name)?;
    json.raw(",\"blocks\":")?;
    json.list(function.graph.blocks(), |json, block| {
        json.raw("{\"name\":")?;
        json.name(block)?;
        json.raw(",\"successors\":")?;
        json.list(function.graph.targets(block).iter().copied(), Json::name)?;
        json.raw("}")
    })?;
    json.raw(",\"program\":[")?;
    json.program(&structure.program.with_switches_up_to(0))?;
    json.raw("]}")
}

struct Json<'a, W> {
    out: &'a mut W,
    function: &'a Function,
}

enum Pending {
    Text(&'static str),
    /// Statements of a list, with whether one has been written before them.
    Ops(Range<usize>, bool),
}

impl<W: Write> Json<'_, W> {
    fn raw(&mut self, text: &str) -> io::Result<()> {
        self.out.write_all(text.as_bytes())
    }

    fn string(&mut self, text: &str) -> io::Result<()> {
        Ok(serde_json::to_writer(&mut self.out, text)?)
    }

    fn name(&mut self, block: BlockId) -> io::Result<()> {
        self.string(self.function.block_name(block))
    }

    fn list<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.raw("[")?;
        for (index, item) in items.enumerate() {
            self.raw(if index == 0 { "" } else { "," })?;
            write(self, item)?;
        }
        self.raw("]")
    }

    fn program(&mut self, program: &Program) -> io::Result<()> {
        let flow = ControlFlow::new(program);
        let mut todo = vec![Pending::Ops(0..program.ops.len(), false)];
        while let Some(pending) = todo.pop() {
            let (at, end) = match pending {
                Pending::Ops(range, _) if range.is_empty() => continue,
                Pending::Ops(range, has_previous) => {
                    self.raw(if has_previous { "," } else { "" })?;
                    (range.start, range.end)
                }
                Pending::Text(text) => {
                    self.raw(text)?;
                    continue;
                }
            };
            let rest = |last: usize| Pending::Ops(last + 1..end, true);
            match program.ops[at] {
                Op::Loop(_) => {
                    self.raw("{\"op\":\"loop\",\"body\":[")?;
                    todo.extend([
                        rest(flow.end(at)),
                        Pending::Text("]}"),
                        Pending::Ops(at + 1..flow.end(at), false),
                    ]);
                }
                Op::If(test) => {
                    let (divider, closer) = (flow.partner(at), flow.end(at));
                    let mut arms = [at + 1..divider, divider + 1..closer];
                    if self.test(program, test.condition, test.is_negated)? {
                        arms.reverse();
                    }
                    let [first, second] = arms.map(|arm| Pending::Ops(arm, false));
                    todo.extend([
                        rest(closer),
                        Pending::Text("]}"),
                        second,
                        Pending::Text("],\"else\":["),
                        first,
                    ]);
                }
                op => {
                    self.simple(op)?;
                    todo.push(rest(at));
                }
            }
        }
        Ok(())
    }

    /// Opens an `if` up to its then arm. Returns whether the arms must swap to honour `is_negated`.
    fn test(
        &mut self,
        program: &Program,
        mut condition: Condition,
        mut is_negated: bool,
    ) -> io::Result<bool> {
        if let Condition::Took(block, edge) = &mut condition
            && is_negated
            && self.function.graph.targets(*block).len() == 2
        {
            (*edge, is_negated) = (*edge ^ 1, false);
        }
        self.raw("{\"op\":\"if\",\"test\":{")?;
        let values = program.values(&condition);
        match condition.operand() {
            Operand::Edge(block) => {
                self.raw("\"block\":")?;
                self.name(block)?;
                self.raw(",\"edges\":")?;
                serde_json::to_writer(&mut self.out, values)?;
            }
            Operand::Selector(selector) => {
                write!(self.out, "\"var\":\"{selector}\",\"equals\":{}", values[0])?;
            }
        }
        self.raw("},\"then\":[")?;
        Ok(is_negated)
    }

    fn copies(&mut self, edge: EdgeCopies) -> io::Result<()> {
        let (to, from) = edge.spelled(self.function);
        self.raw(",{\"op\":\"copy\"")?;
        if edge.is_guarded {
            write!(self.out, ",\"edge\":{}", edge.edge)?;
        }
        for (key, names) in [(",\"to\":", to), (",\"from\":", from)] {
            self.raw(key)?;
            self.list(names.iter().map(String::as_str), Self::string)?;
        }
        self.raw("}")
    }

    fn simple(&mut self, op: Op) -> io::Result<()> {
        match op {
            Op::Block(block) | Op::Copy { of: block, .. } => {
                self.raw("{\"op\":\"block\",\"name\":")?;
                self.name(block)?;
                self.raw("}")?;
                edges_with_copies(self.function, block).try_for_each(|edge| self.copies(edge))
            }
            Op::Set(selector, value) => {
                write!(self.out, "{{\"op\":\"set\",\"var\":\"{selector}\",\"value\":{value}}}")
            }
            Op::Break(_) => self.raw("{\"op\":\"break\"}"),
            Op::Continue(_) => self.raw("{\"op\":\"continue\"}"),
            Op::Return => self.raw("{\"op\":\"return\"}"),
            _ => unreachable!("the program is lowered, and brackets are not simple"),
        }
    }
}
