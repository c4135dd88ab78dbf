//! A computation as a Bril program.

use super::{Change, Computation, Effect, FREE_STEPS, MULTIPLIER};
use crate::ir::{BlockId, Id};
use serde_json::{Value, json};

enum Item {
    Label(String),
    /// The result, if any, and then the words of the operation.
    Instruction(Option<String>, String),
}

fn assign(result: &str, operation: impl Into<String>) -> Item {
    Item::Instruction(Some(result.into()), operation.into())
}

fn type_of(operation: &str) -> &'static str {
    if operation.starts_with("eq ") { "bool" } else { "int" }
}

impl Computation {
    /// `@main(seed: int)` in Bril's text form. It prints one number, and always ends.
    pub fn bril(&self) -> String {
        let line = |item| match item {
            Item::Label(name) => format!(".{name}:\n"),
            Item::Instruction(None, operation) => format!("  {operation};\n"),
            Item::Instruction(Some(result), operation) => {
                format!("  {result}: {} = {operation};\n", type_of(&operation))
            }
        };
        format!("@main(seed: int) {{\n{}}}\n", String::from_iter(self.bril_items().map(line)))
    }

    /// The same as JSON.
    pub fn bril_json(&self) -> String {
        let object = |item| {
            let (result, operation) = match item {
                Item::Label(name) => return json!({ "label": name }),
                Item::Instruction(result, operation) => (result, operation),
            };
            let mut words = operation.split(' ');
            let mut object = json!({ "op": words.next() });
            if let Some(number) = operation.strip_prefix("const ") {
                object["value"] = number.parse::<u32>().ok().into();
            } else {
                let labels =
                    Vec::from_iter(words.clone().filter_map(|word| word.strip_prefix('.')));
                object["args"] = words.filter(|word| !word.starts_with('.')).collect();
                if !labels.is_empty() {
                    object["labels"] = labels.into();
                }
            }
            if let Some(result) = result {
                (object["dest"], object["type"]) = (result.into(), type_of(&operation).into());
            }
            object
        };
        let instructions = Value::from_iter(self.bril_items().map(object));
        let main = json!({ "name": "main", "args": [{ "name": "seed", "type": "int" }], "instrs": instructions });
        format!("{:#}\n", json!({ "functions": [main] }))
    }

    fn bril_items(&self) -> impl Iterator<Item = Item> {
        let widest = self.graph.blocks().map(|it| self.graph.targets(it).len()).max().unwrap_or(0);
        // `left / span` is 1 for the free steps, and then 0 for as long as a way out can take.
        let span = FREE_STEPS + self.graph.len() as u32;
        let numbers = (0..=widest.max(2) as u32).map(|number| (format!("k{number}"), number));
        let named = [
            ("factor", MULTIPLIER),
            ("shift", 1 << 16),
            ("span", span),
            ("left", span + FREE_STEPS),
        ];
        let constants = numbers.chain(named.map(|(name, number)| (name.into(), number)));
        let constants = constants.map(|(name, number)| assign(&name, format!("const {number}")));
        let copies = [("v0", "id seed"), ("v1", "id k1"), ("v2", "id k2"), ("noise", "id seed")];
        let start = [Item::Label("b0".into())]
            .into_iter()
            .chain(constants)
            .chain(copies.map(|(to, from)| assign(to, from)));
        start.chain(self.graph.blocks().flat_map(|block| self.bril_block(block)))
    }

    fn bril_block(&self, block: BlockId) -> Vec<Item> {
        let (Effect { change, target, source }, n) = (self.effects[block], block.index());
        let (target, source) = (format!("v{target}"), format!("v{source}"));
        let effect = |operation: String| Item::Instruction(None, operation);
        let mut items = Vec::from_iter((n > 0).then(|| Item::Label(format!("b{n}"))));
        items.extend([
            assign("noise", "mul noise factor"),
            assign("noise", format!("add noise {source}")),
        ]);
        match change {
            Change::Mix => items.push(assign(&target, format!("add {target} noise"))),
            Change::Swap => items.extend(
                [("old", &*target), (&target, &source), (&source, "old")]
                    .map(|(to, from)| assign(to, format!("id {from}"))),
            ),
            Change::Nothing => {}
        }
        let labels =
            Vec::from_iter(self.graph.targets(block).iter().map(|to| format!(".b{}", to.index())));
        let (count, way) = (labels.len(), self.way_out(block));
        match count {
            0 => items.extend([effect(format!("print noise {target}")), effect("ret".into())]),
            1 => items.push(effect(format!("jmp {}", labels[0]))),
            _ => items.extend([
                assign("high", "div noise shift"),
                assign("pick", format!("div high k{count}")),
                assign("pick", format!("mul pick k{count}")),
                assign("pick", "sub high pick"),
                assign("left", "sub left k1"),
                assign("free", "div left span"),
                assign("pick", format!("sub pick k{way}")),
                assign("pick", "mul pick free"),
                assign("pick", format!("add pick k{way}")),
            ]),
        }
        // Bril has no switch.
        for edge in 0..count.saturating_sub(1) {
            let (rung, is_last) = (format!("b{n}_{}", edge + 1), edge + 2 == count);
            let otherwise = if is_last { labels[edge + 1].clone() } else { format!(".{rung}") };
            items.extend([
                assign("taken", format!("eq pick k{edge}")),
                effect(format!("br taken {} {otherwise}", labels[edge])),
            ]);
            items.extend((!is_last).then_some(Item::Label(rung)));
        }
        items
    }
}
