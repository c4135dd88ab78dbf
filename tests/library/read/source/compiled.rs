//! Random C functions run as the system's compiler made them, and as each printed form says.

use crate::read::read;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;
use structurizer::ir::Function;
use structurizer::strategy::{Names, Strategy, structurize};
use structurizer::transform::ssa;
use structurizer::view::listing::Rows;
use structurizer::write::{ir, text};

const FUNCTIONS: usize = 40;
const RUNS: usize = 8;
const CALLS: usize = 60;
const LABELS: usize = 3;
const VARIABLES: [&str; 4] = ["x", "y", "z", "cond"];

/// `c(n)` prints `n` and gives the next of some choices. A run ends after [`CALLS`] of them.
const HARNESS: &str = r#"
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>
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
    alarm(5); /* A wrong form may loop with no call. */
    if (!setjmp(stop)) function();
    puts("");
}
"#;

struct Writer {
    random: Rng,
    calls: u32,
    labels: usize,
    /// A jump into a scope would leave its variable without a value.
    is_in_scope: bool,
}

impl Writer {
    fn call(&mut self) -> String {
        self.calls += 1;
        let [a, b] = self.variables();
        let shown = match self.random.u32(..12) {
            0..=3 => return format!("c({})", self.calls),
            4 => format!("{a}++"),
            5 => format!("--{a} + {b}--"),
            6 => format!("{a} *= {b} + 3"),
            7 => format!("{a} = {b}++"),
            8 if self.random.u32(..8) == 0 => format!("{a} & 1 ? {b}++ : {b}"),
            _ => a.into(),
        };
        format!("c({} + 10000 * (({shown}) % 97))", self.calls)
    }

    /// Two that differ.
    fn variables(&mut self) -> [&'static str; 2] {
        let mut names = VARIABLES;
        self.random.shuffle(&mut names);
        [names[0], names[1]]
    }

    /// From 0 to 3, with a call in it.
    fn value(&mut self) -> String {
        let [a, b] = self.variables();
        match self.random.u32(..8) {
            0 => format!("({a} = c(0))"),
            1 => format!("({a} += c(0)) % 4"),
            2 => format!("({a} = {b} = c(0) + {a}) % 4"),
            _ => self.call(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.u32(..3 + 2 * depth.min(2)) {
            0 | 1 => self.value() + " > 1",
            2 => format!("!{}", self.call()),
            3 => format!("{} && {}", self.condition(depth - 1), self.condition(depth - 1)),
            4 => format!("{} || {}", self.condition(depth - 1), self.condition(depth - 1)),
            5 if self.random.u32(..4) == 0 => format!("{}, {}", self.value(), self.value()),
            5 => format!("!({})", self.condition(depth - 1)),
            _ => format!("({})", self.condition(depth - 1)),
        }
    }

    fn statement(&mut self, depth: u32, jumps: &[&str]) -> String {
        let inner = |writer: &mut Self| writer.statement(depth - 1, jumps);
        let in_loop = |writer: &mut Self| writer.statement(depth - 1, &["break", "continue"]);
        match self.random.u32(..if depth == 0 { 5 } else { 20 }) {
            0 | 1 => self.value() + ";",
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
                // With all the cases or none, a printed `default` can only be 2.
                let (has_cases, has_default) = (self.random.u32(..4) > 0, self.random.bool());
                let (value, jumps) = (self.value(), [jumps, &["break"]].concat());
                let arms = cases
                    .iter()
                    .filter(|&&case| if case == "default" { has_default } else { has_cases });
                let arms =
                    arms.map(|case| format!("{case}: {}\n", self.statement(depth - 1, &jumps)));
                format!("switch ({value}) {{\n{}}}", arms.collect::<String>())
            }
            15 if self.labels < LABELS && !self.is_in_scope => {
                format!("{{ {} {} }}", self.label(), inner(self))
            }
            16 | 17 => {
                let ([a, b], outer) =
                    (self.variables(), std::mem::replace(&mut self.is_in_scope, true));
                let scope =
                    format!("{{ unsigned {a} = {b} + 5; {} {} }}", inner(self), inner(self));
                self.is_in_scope = outer;
                scope
            }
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
        format!(
            "void f{index}(void) {{\nunsigned x = 1, y = 2, z = 3, cond = 4;\n{body}\n{rest}\n}}\n"
        )
    }
}

/// The program as a tree, lowered, and as IR, under each strategy.
fn printed_forms(function: &Function) -> Vec<String> {
    let valued = &ssa::form(function).unwrap().unwrap();
    let forms = Strategy::ALL.into_iter().flat_map(|strategy| {
        let structure = &structurize(&function.graph, strategy, &mut ());
        let [mut tree, mut lowered, mut passes] = [const { Vec::new() }; 3];
        let rows =
            Rows::new(Some(function)).marked(&structure.labelled, &structure.crossings, |_| true);
        text::write(&mut tree, Names { function, structure }, &rows).unwrap();
        let names = Names { function: valued, structure };
        let rows = Rows::new(Some(valued)).with_copies(valued);
        text::write(&mut lowered, names, &rows.lowered(&structure.program)).unwrap();
        ir::write(&mut passes, names).unwrap();
        [tree, lowered, passes]
    });
    forms.map(|form| String::from_utf8(form).unwrap()).collect()
}

/// The body of a C function that does what a printed form says. All its names have one scope.
fn as_c(form: &str) -> String {
    let (mut body, mut open) = (String::new(), Vec::new());
    for line in form.lines().skip(1) {
        let line = line.split("//").next().unwrap().trim().replace('.', "_");
        let line = line.trim_start_matches("unsigned ").trim_start_matches("var ");
        let (guard, rest) = split_guard(line);
        let statement = match rest.split(' ').collect::<Vec<_>>()[..] {
            ["{"] | ["switch", .., "{"] => {
                open.push(String::new());
                rest.into()
            }
            ["block", id, "{"] => {
                open.push(format!("break{id}:;"));
                "{".into()
            }
            ["case" | "default", ..] => {
                open.push("break;".into());
                rest.replace(", ", ": case ")
                    .replace("case default", "default")
                    .replace(" {", ": {")
            }
            ["loop", id, "{"] => {
                open.push(format!("break{id}:;"));
                format!("for (;;) {{ continue{id}:;")
            }
            ["}"] => format!("}} {}", open.pop().unwrap_or_default()),
            // The tree's jumps name their loops, so its trampolines have nothing to do.
            ["pass", "on", ..] => continue,
            ["}", "else", "{"] => rest.into(),
            [jump @ ("break" | "continue"), id] => format!("goto {jump}{id};"),
            [first, ..] if first.starts_with('$') && first.ends_with(',') => parallel_copies(rest),
            _ => format!("{rest};"),
        };
        writeln!(body, "{guard}{statement}").unwrap();
    }
    let words = body.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    let reserved = [
        "c", "if", "else", "for", "goto", "break", "continue", "return", "unsigned", "switch",
        "case", "default",
    ];
    let is_name =
        |word: &&str| word.starts_with(|c: char| !c.is_numeric()) && !reserved.contains(word);
    let names = Vec::from_iter(words.filter(is_name).collect::<BTreeSet<_>>());
    format!("{{ unsigned {} = 777;\n{body}", names.join(" = 777, "))
}

/// A line's `if (...)` in C, and what follows it.
fn split_guard(line: &str) -> (String, &str) {
    let Some(rest) = line.strip_prefix("if (") else { return (String::new(), line) };
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    let (test, rest) = rest.split_at(end.unwrap());
    let test = &test.replace("default", "2");
    let test = match test.strip_suffix('}').and_then(|test| test.split_once(" in {")) {
        Some((value, cases)) => {
            let (value, not) = value.strip_suffix(" not").map_or((value, ""), |value| (value, "!"));
            format!("{not}({value} == {})", cases.replace(", ", &format!(" || {value} == ")))
        }
        None => test.into(),
    };
    (format!("if ({test}) "), &rest[2..])
}

fn parallel_copies(line: &str) -> String {
    let (to, from) = line.split_once(" = ").unwrap();
    let writes = to.split(", ").enumerate().map(|(index, to)| format!("{to} = old[{index}];"));
    format!("{{ unsigned old[] = {{{from}}}; {} }}", writes.collect::<String>())
}

/// What a program prints.
fn compile_and_run(program: &str) -> String {
    let binary = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-functions");
    let source = binary.with_extension("c");
    std::fs::write(&source, program).unwrap();
    assert!(
        Command::new("cc").arg("-w").arg(source).arg("-o").arg(&binary).status().unwrap().success()
    );
    String::from_utf8(Command::new(binary).output().unwrap().stdout).unwrap()
}

#[test]
fn printed_forms_run_as_the_compiled_functions_do() {
    let mut writer = Writer { random: Rng::with_seed(7), calls: 0, labels: 0, is_in_scope: false };
    let texts: Vec<_> = (0..FUNCTIONS).map(|index| writer.function(index)).collect();
    let forms: Vec<_> = read(texts.concat()).iter().map(printed_forms).collect();
    let (mut functions, mut main) = (texts.concat(), String::new());
    for (index, forms) in forms.iter().enumerate() {
        let mut names = vec![format!("f{index}")];
        for form in forms {
            names.push(format!("f{index}_{}", names.len()));
            writeln!(functions, "void {}(void) {}", names[names.len() - 1], as_c(form)).unwrap();
        }
        for name in names {
            writeln!(main, "for (int seed = 0; seed < {RUNS}; seed++) run({name}, seed);").unwrap();
        }
    }
    let output = compile_and_run(&format!(
        "#define CALLS {CALLS}{HARNESS}{functions}int main(void) {{\n{main}}}"
    ));
    let lines: Vec<_> = output.lines().collect();
    let mut traces = lines.chunks(RUNS);
    for (text, forms) in texts.iter().zip(&forms) {
        let expected = traces.next().unwrap();
        for form in forms {
            assert_eq!(traces.next().unwrap(), expected, "{text}\n{form}");
        }
    }
    assert_eq!(traces.next(), None);
}
