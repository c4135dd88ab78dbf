//! A computation as LLVM text.

use super::{Change, Computation, Effect, VARIABLES};
use crate::ir::{BlockId, Id, IdVec};

impl Computation {
    /// The function `i32 @f(i32)`, in SSA form. Each block calls `@visit` with its number and a
    /// variable, and the result picks its edge.
    pub fn llvm(&self) -> String {
        let (mut at_ends, mut bodies) = (IdVec::default(), Vec::new());
        for block in self.graph.blocks() {
            let own = || std::array::from_fn(|variable| format!("%v{variable}.{}", block.index()));
            let mut variables = self.inherited(block, &at_ends).unwrap_or_else(own);
            bodies.push(self.llvm_body(block, &mut variables));
            at_ends.push(variables);
        }
        let mut text = String::from("declare i32 @visit(i32, i32)\n\ndefine i32 @f(i32 %seed) {\n");
        for (block, body) in self.graph.blocks().zip(bodies) {
            let n = block.index();
            text += &format!("b{n}:\n");
            for variable in 0..VARIABLES {
                let source = |&from: &BlockId| {
                    format!("[ {}, %b{} ]", at_ends[from][variable], from.index())
                };
                if block == BlockId::ENTRY {
                    text += &format!("  %v{variable}.0 = add i32 %seed, {variable}\n");
                } else if self.has_phis(block) {
                    let sources = Vec::from_iter(self.sources[block].iter().map(source)).join(", ");
                    text += &format!("  %v{variable}.{n} = phi i32 {sources}\n");
                }
            }
            text.extend(body.iter().flat_map(|line| ["  ", line, "\n"]));
        }
        text + "}\n"
    }

    fn llvm_body(&self, block: BlockId, variables: &mut [String; VARIABLES]) -> Vec<String> {
        let (Effect { change, target, source }, n) = (self.effects[block], block.index());
        let mut lines =
            vec![format!("%c{n} = call i32 @visit(i32 {n}, i32 {})", variables[source])];
        match change {
            Change::Mix => {
                lines.push(format!("%m{n} = mul i32 {}, 31", variables[target]));
                lines.push(format!("%a{n} = add i32 %m{n}, %c{n}"));
                variables[target] = format!("%a{n}");
            }
            Change::Swap => variables.swap(target, source),
            Change::Nothing => {}
        }
        let labels = self.graph.targets(block).iter().map(|to| format!("label %b{}", to.index()));
        match &Vec::from_iter(labels)[..] {
            [] => lines.push(format!("ret i32 {}", variables[target])),
            [only] => lines.push(format!("br {only}")),
            [yes, no] => lines.extend([
                format!("%t{n} = icmp slt i32 %c{n}, 1"),
                format!("br i1 %t{n}, {yes}, {no}"),
            ]),
            [default, cases @ ..] => {
                let cases =
                    cases.iter().zip(0..).map(|(label, value)| format!("i32 {value}, {label}"));
                lines.push(format!(
                    "switch i32 %c{n}, {default} [ {} ]",
                    Vec::from_iter(cases).join(" ")
                ));
            }
        }
        lines
    }
}
