//! Random macros, conditions and headers give the statements that they give through `cc -E`.

use super::preprocessor::with_headers;
use crate::read::{instructions, read};
use fastrand::Rng;
use std::path::Path;
use std::process::Command;
use structurizer::Function;

const HEADERS: usize = 4;
const DEFINES: [&str; 3] = ["A", "B=-7", "TWICE(x)=((x) * 2u)"];

/// A macro that is a whole statement is shown as written, and one that is two is not.
const START: &str = "#define SHOW(...) shown(); show(__VA_ARGS__);\n\
    #define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)\n#define GLUE(a, b) a ## b\n\
    #define JOIN(a, b) GLUE(a, b)\n#define FIRST(a, ...) a\n#define SELF (SELF + 1)\n";

const OPERANDS: &str = "0 1 2 63 64 0u 1U 3ull 7L 010 0x7fffffffffffffff 0x8000000000000000 \
    0xFFFFFFFFFFFFFFFF 0xffffffff 18446744073709551615u 'a' '\\0' '\\t' '\\377' '\\x7f' '\\\\' \
    A B C D SELF __LINE__ __STDC__ __STDC_VERSION__";
const OPERATORS: &str = "+ - * & | ^ << >> < > <= >= == != && ||";
const NAMES: &str = "A B C D __FILE__ __LINE__ __VERSION_OF_NOTHING__";

struct Writer(Rng);

impl Writer {
    fn pick(&mut self, words: &'static str) -> &'static str {
        self.0.choice(Vec::from_iter(words.split_whitespace())).unwrap()
    }

    fn value(&mut self, depth: u32) -> String {
        let mut inner = || self.value(depth.saturating_sub(1));
        if depth == 0 {
            return self.pick(OPERANDS).into();
        }
        let (a, b, c) = (inner(), inner(), inner());
        match self.0.u32(..9) {
            0 => format!("{} {a}", self.pick("- ~ ! +")),
            1 => format!("({a} ? {b} : {c})"),
            2 => format!("({a}) {} (({b}) | 1)", self.pick("/ %")),
            3 => format!("TWICE({a})"),
            4 => format!("FIRST({a}, {b})"),
            5 => format!("({a})"),
            _ => format!("{a} {} {b}", self.pick(OPERATORS)),
        }
    }

    fn test(&mut self) -> String {
        match self.0.u32(..8) {
            0 => format!("ifdef {}", self.pick(NAMES)),
            1 => format!("ifndef {}", self.pick(NAMES)),
            2 => format!("if defined({}) && !defined {}", self.pick(NAMES), self.pick(NAMES)),
            3 => format!("if __has_include(\"h{}.h\")", self.0.usize(..2 * HEADERS)),
            4 => format!("if ({}) >> {} & 1", self.value(2), self.0.u32(..64)),
            _ => format!("if ({}) < ({})", self.value(2), self.value(1)),
        }
    }

    /// Only the headers from `first_header` on are included, so that there is no cycle.
    fn lines(&mut self, count: usize, depth: u32, first_header: usize) -> String {
        let line = |_| match self.0.u32(..if depth == 0 { 5 } else { 10 }) {
            0 => format!("SHOW({}, TEXT(B + SELF), JOIN(v, __LINE__))\n", self.value(1)),
            1 => format!("#undef {0}\n#define {0} \\\n {1}\n", self.pick("C D"), self.value(1)),
            2 if first_header < HEADERS => {
                format!("#include \"h{}.h\"\n", self.0.usize(first_header..HEADERS))
            }
            3 => "SHOW(__COUNTER__, GLUE(, A), QUOTE(\"\\n\" A))\n".into(),
            2..5 => format!("mark({});\n", self.0.u32(..)),
            _ => {
                let [yes, other, no] = [(); 3].map(|()| self.lines(2, depth - 1, first_header));
                let (first, second) = (self.test(), self.value(2));
                format!("#{first}\n{yes}#elif {second}\n{other}#else\n{no}#endif\n")
            }
        };
        (0..count).map(line).collect()
    }

    fn header(&mut self, index: usize) -> String {
        let text = self.lines(3, 1, index + 1);
        match self.0.u32(..5) {
            0 => format!("#pragma once\n{text}"),
            1 => format!("#ifndef H{index}\n#define H{index}\n{text}#endif\n"),
            2 => format!("#ifndef H{index}\n#define H{index}\n{text}#else\nagain();\n#endif\n"),
            3 => format!("#ifndef H{index}\n#define H{index}\n#endif\n{text}"),
            _ => text,
        }
    }
}

fn statements(function: &Function) -> Vec<String> {
    instructions(function).iter().map(|text| text.replace(' ', "")).collect()
}

#[test]
fn the_preprocessor_agrees_with_the_compilers() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-macros");
    std::fs::create_dir_all(&folder).unwrap();
    for seed in 0..12 {
        let mut writer = Writer(Rng::with_seed(seed));
        let text = format!("{START}void f() {{\n{}}}\n", writer.lines(150, 2, 0));
        let headers = Vec::from_iter((0..HEADERS).map(|n| (format!("h{n}.h"), writer.header(n))));
        for (name, text) in headers.iter().chain([&("main.c".into(), text.clone())]) {
            std::fs::write(folder.join(name), text).unwrap();
        }
        let mut cc = Command::new("cc");
        cc.args(["-E", "-P", "-w", "-std=c17"]).args(DEFINES.map(|define| format!("-D{define}")));
        let output = cc.arg(folder.join("main.c")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let headers = Vec::from_iter(headers.iter().map(|(name, text)| (&**name, &**text)));
        let ours = with_headers(&text, &DEFINES, &headers).module.unwrap().functions;
        let (ours, theirs) = (statements(&ours[0]), statements(&read(output.stdout)[0]));
        assert!(theirs.len() > 100);
        ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "seed {seed}"));
        assert_eq!(ours.len(), theirs.len());
    }
}
