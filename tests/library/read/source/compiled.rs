//! Random C functions run as the system's compiler made them, and as their graphs say.

use crate::read::read;
use fastrand::Rng;
use std::fmt::Write;
use std::process::Command;
use structurizer::ir::{BlockId, Exit, Function};

const FUNCTIONS: usize = 150;
const RUNS: u32 = 8;
const CALLS: usize = 60;
const LABELS: usize = 3;

/// `c(n)` prints `n` and gives the next of some choices. A run ends after [`CALLS`] of them.
const HARNESS: &str = r#"
#include <setjmp.h>
#include <stdio.h>
static unsigned state, calls;
static jmp_buf stop;
static int c(int n) {
    if (calls++ == CALLS) longjmp(stop, 1);
    printf("%d ", n);
    state = state * 1664525u + 1013904223u;
    return (state >> 16) % 4;
}
static void run(void (*function)(void), unsigned seed) {
    state = seed, calls = 0;
    if (!setjmp(stop)) function();
    puts("");
}
"#;

struct Writer {
    random: Rng,
    calls: u32,
    labels: usize,
}

impl Writer {
    fn call(&mut self) -> String {
        self.calls += 1;
        format!("c({})", self.calls)
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.u32(..3 + 2 * depth.min(2)) {
            0 | 1 => self.call() + " > 1",
            2 => format!("!{}", self.call()),
            3 => format!("{} && {}", self.condition(depth - 1), self.condition(depth - 1)),
            4 => format!("{} || {}", self.condition(depth - 1), self.condition(depth - 1)),
            5 => format!("!({})", self.condition(depth - 1)),
            _ => format!("({})", self.condition(depth - 1)),
        }
    }

    fn statement(&mut self, depth: u32, jumps: &[&str]) -> String {
        let inner = |writer: &mut Self| writer.statement(depth - 1, jumps);
        let in_loop = |writer: &mut Self| writer.statement(depth - 1, &["break", "continue"]);
        match self.random.u32(..if depth == 0 { 5 } else { 18 }) {
            0 | 1 => self.call() + ";",
            2 => ";".into(),
            3 if self.random.bool() => format!("goto l{};", self.random.usize(..LABELS)),
            3 | 4 => format!("{};", self.random.choice(jumps).unwrap_or(&"return")),
            5 | 6 => format!("if ({}) {}", self.condition(2), inner(self)),
            7 | 8 => format!("if ({}) {} else {}", self.condition(2), inner(self), inner(self)),
            9 => format!("while ({}) {}", self.condition(2), in_loop(self)),
            10 => format!("do {} while ({});", in_loop(self), self.condition(2)),
            11 => format!("do {} while (0);", in_loop(self)),
            12 => format!(
                "for ({}; {}; {}) {}",
                self.call(),
                self.condition(2),
                self.call(),
                in_loop(self)
            ),
            13 => format!("for (;;) {{ {}; {} }}", self.call(), in_loop(self)),
            14 => {
                let mut cases = ["case 0", "case 1", "case 3", "default"];
                self.random.shuffle(&mut cases);
                let (value, jumps) = (self.call(), [jumps, &["break"]].concat());
                let arms = cases[..self.random.usize(..=4)].iter();
                let arms =
                    arms.map(|case| format!("{case}: {}\n", self.statement(depth - 1, &jumps)));
                format!("switch ({value}) {{\n{}}}", arms.collect::<String>())
            }
            15 if self.labels < LABELS => format!("{{ {} {} }}", self.label(), inner(self)),
            _ => format!("{{\n{}\n{}\n{}\n}}", inner(self), inner(self), inner(self)),
        }
    }

    /// With a call, so that every cycle has one.
    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}: {};", self.labels - 1, self.call())
    }

    fn function(&mut self, index: usize) -> String {
        self.labels = 0;
        let body = [(); 3].map(|()| self.statement(4, &[])).join("\n");
        let rest: String = (self.labels..LABELS).map(|_| self.label()).collect();
        format!("void f{index}(void) {{\n{body}\n{rest}\n}}\n")
    }
}

fn walk(function: &Function, mut state: u32) -> String {
    let (mut block, mut trace) = (BlockId::ENTRY, Vec::new());
    while trace.len() < CALLS {
        let (info, targets) = (&function.blocks[block], function.graph.targets(block));
        let (mut text, mut choice) = ("", 0);
        for call in function.instructions[block].iter().map(|line| line.text).chain(info.condition)
        {
            text = function.text(call);
            trace.push(text.split_once("c(").unwrap().1.split(')').next().unwrap());
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            choice = (state >> 16) % 4;
        }
        block = match function.graph.exit(block) {
            Exit::Return => break,
            Exit::Jump => targets[0],
            Exit::Branch => {
                let holds = if text.contains('>') { choice > 1 } else { choice != 0 };
                targets[usize::from(holds == (text.matches('!').count() % 2 == 1))]
            }
            Exit::Switch => {
                let case =
                    info.cases.iter().position(|&case| function.text(case) == choice.to_string());
                targets[case.map_or(0, |case| case + 1)]
            }
        };
    }
    trace.iter().take(CALLS).map(|call| format!("{call} ")).collect()
}

#[test]
fn graphs_run_as_the_compiled_functions_do() {
    let mut writer = Writer { random: Rng::with_seed(7), calls: 0, labels: 0 };
    let texts: Vec<_> = (0..FUNCTIONS).map(|index| writer.function(index)).collect();
    let mut program =
        format!("#define CALLS {CALLS}{HARNESS}{}int main(void) {{\n", texts.concat());
    for index in 0..FUNCTIONS {
        writeln!(program, "for (int seed = 0; seed < {RUNS}; seed++) run(f{index}, seed);")
            .unwrap();
    }
    let binary = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-functions");
    let source = binary.with_extension("c");
    std::fs::write(&source, program + "}").unwrap();
    assert!(
        Command::new("cc").arg("-w").arg(source).arg("-o").arg(&binary).status().unwrap().success()
    );
    let output = String::from_utf8(Command::new(binary).output().unwrap().stdout).unwrap();
    let mut traces = output.lines();
    for (function, text) in read(texts.concat()).iter().zip(&texts) {
        for seed in 0..RUNS {
            assert_eq!(walk(function, seed), traces.next().unwrap(), "{text}");
        }
    }
    assert_eq!(traces.next(), None);
}
