//! Runs the LLVM and SPIR-V text of the mutant tests on numbers. It shares nothing with the checker.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

const MOST_CALLS: usize = 60;
const MOST_STEPS: usize = 4_000;
const UNDEFINED: i32 = 0x5eed_0000;

struct Line<'a> {
    result: &'a str,
    opcode: &'a str,
    operands: Vec<&'a str>,
}

pub struct Machine<'a> {
    /// The constants, and the last function.
    lines: Vec<Line<'a>>,
    labels: HashMap<&'a str, usize>,
}

fn line(text: &str) -> Option<Line<'_>> {
    let is_noise = |word: &&str| ["", "=", "i1", "i32", "label"].contains(word);
    let words = text.split(';').next()?.split(|c: char| c.is_whitespace() || ",[]()".contains(c));
    let mut words = Vec::from_iter(words.filter(|word| !is_noise(word)));
    if let Some(label) = words.first()?.strip_suffix(':') {
        return Some(Line { result: label, opcode: "OpLabel", operands: Vec::new() });
    }
    let result = if words[0].starts_with('%') { &words.remove(0)[1..] } else { "" };
    let opcode = words.remove(0);
    let has_type = opcode.starts_with("Op") && !result.is_empty();
    Some(Line { result, opcode, operands: words.into_iter().skip(has_type.into()).collect() })
}

fn mixed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Machine<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines = Vec::<Line>::new();
        for (text, mut line) in text.lines().filter_map(|text| Some((text, line(text)?))) {
            match lines.last_mut() {
                // A case of LLVM's switch.
                Some(last) if text.trim_start().starts_with("i32") => {
                    last.operands.push(line.opcode);
                    last.operands.append(&mut line.operands);
                }
                _ => lines.push(line),
            }
        }
        let start =
            lines.iter().rposition(|it| matches!(it.opcode, "define" | "OpFunction")).unwrap();
        let body = lines.split_off(start + 1);
        lines.retain(|it| it.opcode.starts_with("OpConstant"));
        lines.extend(body);
        let labels = lines.iter().enumerate().filter(|it| it.1.opcode == "OpLabel");
        Self { labels: labels.map(|(at, line)| (line.result, at)).collect(), lines }
    }

    /// The arguments of each call and return. The seed decides what the calls give.
    pub fn run(&self, seed: u64) -> Vec<Vec<i32>> {
        let (mut values, mut trace) = (HashMap::from([("seed", seed as i32)]), Vec::new());
        let (mut at, mut block) = (0, "");
        for _ in 0..MOST_STEPS {
            let Line { result, opcode, ref operands } = self.lines[at];
            let value = |word: &str| match word.strip_prefix('%') {
                Some(name) => values.get(name).copied().unwrap_or(UNDEFINED),
                None if word == "true" || word == "false" => (word == "true").into(),
                None => word.parse().unwrap_or(UNDEFINED),
            };
            let of = Vec::from_iter(operands.iter().map(|word| value(word)));
            let target = match (opcode, &operands[..]) {
                ("br" | "OpBranch", [only]) => Some(only),
                ("br" | "OpBranchConditional", [_, yes, no]) => {
                    Some(if of[0] == 1 { yes } else { no })
                }
                ("switch" | "OpSwitch", [_, default, cases @ ..]) => Some(
                    cases
                        .chunks(2)
                        .find(|case| value(case[0]) == of[0])
                        .map_or(default, |case| &case[1]),
                ),
                _ => None,
            };
            if let Some(target) = target {
                at = self.labels[&target[1..]];
                let phis = self.lines[at + 1..]
                    .iter()
                    .take_while(|it| matches!(it.opcode, "phi" | "OpPhi"));
                let source = |phi: &Line| {
                    value(phi.operands.chunks(2).find(|it| &it[1][1..] == block).unwrap()[0])
                };
                values.extend(Vec::from_iter(phis.map(|phi| (phi.result, source(phi)))));
                continue;
            }
            at += 1;
            let computed = match (opcode, &of[..]) {
                ("phi" | "OpPhi", _) => continue,
                ("OpLabel", _) => {
                    block = result;
                    continue;
                }
                ("OpStore", _) => {
                    values.insert(&operands[0][1..], of[1]);
                    continue;
                }
                (
                    "call" | "OpFunctionCall" | "ret" | "OpReturn" | "unreachable"
                    | "OpUnreachable",
                    _,
                ) => {
                    trace.push(of);
                    if trace.len() == MOST_CALLS || result.is_empty() {
                        break;
                    }
                    (mixed((seed, trace.len())) % 5) as i32 - 1
                }
                ("OpConstant" | "OpLoad", &[value]) | ("OpVariable", &[_, value]) => value,
                ("OpConstantTrue" | "OpConstantFalse", _) => (opcode == "OpConstantTrue").into(),
                ("OpUndef" | "OpVariable", _) => UNDEFINED,
                ("add", &[a, b]) => a.wrapping_add(b),
                ("xor", &[a, b]) => a ^ b,
                ("OpLogicalNot", &[a]) => a ^ 1,
                ("OpLogicalOr", &[a, b]) => a | b,
                ("OpIEqual" | "OpINotEqual", &[a, b]) => {
                    ((a == b) == (opcode == "OpIEqual")).into()
                }
                ("icmp", &[_, a, b]) => compare(operands[0], a, b).into(),
                _ => mixed((opcode, of)) as i32,
            };
            values.insert(result, computed);
        }
        trace
    }
}

fn compare(predicate: &str, a: i32, b: i32) -> bool {
    let order = if predicate.starts_with('u') { (a as u32).cmp(&(b as u32)) } else { a.cmp(&b) };
    match predicate.trim_start_matches(['s', 'u']) {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}
