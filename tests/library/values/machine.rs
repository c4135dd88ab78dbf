//! Runs the text that `--emit ir` prints, with no help from the library.

use super::ssa::{FUEL, Ssa, Trace, compute};
use fastrand::Rng;
use std::collections::HashMap;
use structurizer::ir::{BlockId, Id};

pub struct Machine<'a> {
    lines: Vec<&'a str>,
    ssa: &'a Ssa,
    names: HashMap<&'a str, u64>,
    block: BlockId,
    trace: Trace,
    /// Decides tests at random, so that it takes paths that no run does.
    chance: Option<&'a mut Rng>,
}

impl<'a> Machine<'a> {
    pub fn new(text: &'a str, ssa: &'a Ssa) -> Self {
        let lines = text.lines().skip(1).map(|line| line.split("//").next().unwrap().trim());
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("var ")).collect();
        Self {
            lines,
            ssa,
            names: HashMap::new(),
            block: BlockId::ENTRY,
            trace: Trace::new(),
            chance: None,
        }
    }

    /// Panics if an SSA value is read before it is defined.
    pub fn wander(self, rng: &'a mut Rng) {
        Self { chance: Some(rng), ..self }.run(0);
    }

    pub fn run(mut self, parameter: u64) -> Trace {
        self.names.insert("%v0", parameter);
        let (mut at, mut loops) = (0, Vec::new());
        for _ in 0..100 * FUEL {
            let Some(&(mut line)) = self.lines.get(at).filter(|_| self.trace.len() < FUEL) else {
                break;
            };
            if let Some((test, rest)) =
                line.strip_prefix("if (").and_then(|rest| rest.split_once(") "))
            {
                line = match (self.holds(test), rest) {
                    (true, _) => rest,
                    (false, "{") => "} else {",
                    (false, _) => "{",
                };
            }
            match line {
                "return" => break,
                "} else {" => at = self.closer(at),
                _ if line.starts_with("switch (") => at = self.case(at),
                _ if line.starts_with("case ") || line == "default {" => at = self.closer(at),
                _ if line.starts_with("break") => {
                    at = loops.pop().map(|(_, closer)| closer).unwrap()
                }
                _ if line.starts_with("continue") => at = loops.last().unwrap().0,
                "}" => {
                    at = loops.last().filter(|(_, closer)| *closer == at).map_or(at, |open| open.0)
                }
                "{" => {}
                _ if line.starts_with("loop ") => loops.push((at, self.closer(at))),
                _ => self.execute(line),
            }
            at += 1;
        }
        self.trace
    }

    /// The line that opens the case which a switch takes, or else the switch's last.
    fn case(&mut self, switch: usize) -> usize {
        let name = &self.lines[switch]["switch (".len()..self.lines[switch].len() - ") {".len()];
        let cases = std::iter::successors(Some(switch + 1), |&at| {
            (self.lines[at] != "}").then(|| self.closer(at) + 1)
        });
        let cases: Vec<_> = cases.collect();
        let value = self.read(name);
        if let Some(rng) = &mut self.chance {
            return cases[rng.usize(..cases.len() - 1)];
        }
        let value = self.choice(name, value).to_string();
        let listing = |word| {
            let lists = |&at: &usize| self.lines[at].split([' ', ',']).any(|own| own == word);
            cases.iter().copied().find(lists)
        };
        listing(&*value).or(listing("default")).unwrap_or(cases[cases.len() - 1])
    }

    /// A selector's value, or the edge that the last block takes for a value of its condition.
    fn choice(&self, name: &str, value: u64) -> usize {
        if name.contains(['%', '$']) { self.ssa.edge(self.block, value) } else { value as usize }
    }

    fn closer(&self, opener: usize) -> usize {
        let mut depth = 1;
        let closer = (opener + 1..self.lines.len()).find(|&at| {
            depth -= i32::from(self.lines[at].starts_with('}'));
            let is_closed = depth == 0;
            depth += i32::from(self.lines[at].ends_with('{'));
            is_closed
        });
        closer.unwrap()
    }

    fn execute(&mut self, line: &'a str) {
        let Some((targets, sources)) = line.split_once(" = ") else {
            return self.block = BlockId::new(line[1..].parse().unwrap());
        };
        let mixed = sources.strip_prefix("mix i64 ");
        let mut values: Vec<_> =
            mixed.unwrap_or(sources).split(", ").map(|name| self.read(name)).collect();
        if mixed.is_some() {
            values = vec![compute(&mut self.trace, targets[2..].parse().unwrap(), values)];
        }
        self.names.extend(targets.split(", ").zip(values));
    }

    fn read(&self, name: &str) -> u64 {
        let unset = (self.chance.is_some() && !name.starts_with('%')).then_some(0);
        let value = name.parse().ok().or(self.names.get(name).copied()).or(unset);
        value.unwrap_or_else(|| panic!("{name} is not defined in\n{}", self.lines.join("\n")))
    }

    fn holds(&mut self, test: &str) -> bool {
        let words: Vec<_> =
            test.split([' ', ',', '{', '}']).filter(|word| !word.is_empty()).collect();
        let name = words[0].trim_start_matches('!');
        let value = self.read(name);
        if let Some(rng) = &mut self.chance {
            return rng.bool();
        }
        let value = self.choice(name, value);
        let is_listed = |word: &&str| word.parse() == Ok(value);
        let matches = if words.len() == 1 { value == 0 } else { words.iter().any(is_listed) };
        matches != (test.contains('!') || words.contains(&"not"))
    }
}
