//! Seeded programs in SSA form, which can be run, and written in three languages.

use fastrand::Rng;
use std::collections::HashMap;
use std::fmt::Write;
use structurizer::analysis::Dominators;
use structurizer::ir::{BlockId, Exit, Graph, Id};

/// What a run shows of itself: the argument of each call, and then what it returns.
pub type Events = Vec<i32>;

/// `local` is only loaded and stored, `lent` is passed to each call, and each call changes `global`.
const VARIABLES: [&str; 3] = ["local", "lent", "global"];
/// In LLVM, SPIR-V and Bril.
const OPERATORS: [[&str; 3]; 5] = [
    ["add", "IAdd", "add"],
    ["sub", "ISub", "sub"],
    ["mul", "IMul", "mul"],
    ["xor", "BitwiseXor", ""],
    ["and", "BitwiseAnd", ""],
];
const AND: usize = 4;
const COMPARISONS: [[&str; 3]; 3] =
    [["slt", "SLessThan", "lt"], ["sge", "SGreaterThanEqual", "ge"], ["eq", "IEqual", "eq"]];
const CONSTANTS: std::ops::Range<i32> = -3..8;

/// Operands are values, by number.
enum Instruction {
    Constant(i32),
    Phi(Vec<(BlockId, usize)>),
    Binary(usize, usize, usize),
    Compare(usize, usize, usize),
    Select(usize, usize, usize),
    Address(&'static str),
    /// The address of an element of `array`.
    Element(usize),
    Load(usize),
    Store(usize, usize),
    Call(usize),
}

use Instruction::*;

pub struct Program {
    graph: Graph,
    instructions: Vec<Instruction>,
    /// Each block's instructions, and the value that it tests or returns.
    blocks: Vec<(std::ops::Range<usize>, usize)>,
}

/// What a call does to memory, and what it gives.
pub fn call(argument: i32, memory: &mut HashMap<String, i32>, events: &mut Events) -> i32 {
    events.push(argument);
    for name in ["lent", "global"] {
        let old = memory.entry(name.into()).or_default();
        *old = old.wrapping_mul(3).wrapping_add(argument);
    }
    events.len() as i32 * 7 % 11
}

impl Program {
    /// A plain program has only what Bril has.
    pub fn new(shape: &Graph, is_plain: bool, rng: &mut Rng) -> Self {
        let mut graph = Graph::default();
        graph.push(Exit::Jump, [BlockId::new(1)]);
        for block in shape.blocks() {
            let targets = shape.targets(block).iter().take(if is_plain { 2 } else { usize::MAX });
            graph.push(
                Exit::with_targets(targets.len()),
                targets.map(|it| BlockId::new(it.index() + 1)),
            );
        }
        let dominators = Dominators::find(&graph);
        let blocks = vec![(0..0, 0); graph.len()];
        let mut program = Self { graph, instructions: Vec::new(), blocks };
        // The integers that can be used at the end of each block.
        let mut known = vec![Vec::new(); program.graph.len()];
        for &block in dominators.preorder() {
            let inherited = dominators.parent(block).map(|parent| known[parent.index()].clone());
            known[block.index()] =
                program.fill(block, inherited.unwrap_or_default(), is_plain, rng);
        }
        let predecessors = program.graph.predecessors();
        for block in program.graph.blocks() {
            let mut from = predecessors[block].to_vec();
            from.dedup();
            from.retain(|&it| dominators.reaches(it));
            for value in program.blocks[block.index()].0.clone() {
                if let Phi(sources) = &mut program.instructions[value] {
                    sources.extend(from.iter().map(|&it| (it, pick(&known[it.index()], rng))));
                }
            }
        }
        program
    }

    fn add(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    fn fill(
        &mut self,
        block: BlockId,
        mut known: Vec<usize>,
        is_plain: bool,
        rng: &mut Rng,
    ) -> Vec<usize> {
        let (start, mut pointers) = (self.instructions.len(), Vec::new());
        if block == BlockId::ENTRY {
            known.extend(CONSTANTS.map(|number| self.add(Constant(number))));
        } else if rng.bool() {
            known.extend((0..rng.usize(1..4)).map(|_| self.add(Phi(Vec::new()))));
        }
        let constant = |number: i32| (number - CONSTANTS.start) as usize;
        for _ in 0..rng.usize(..3) * rng.usize(..6) {
            let (a, b) = (pick(&known, rng), pick(&known, rng));
            let instruction = match rng.usize(..if is_plain { 4 } else { 9 }) {
                0..3 => Binary(rng.usize(..if is_plain { 3 } else { OPERATORS.len() }), a, b),
                3 => Call(a),
                4 => Select(self.add(Compare(rng.usize(..3), a, b)), pick(&known, rng), b),
                kind => {
                    let address = match rng.usize(..5) {
                        variable @ 0..3 => Address(VARIABLES[variable]),
                        _ => Element(self.add(Binary(AND, b, constant(1)))),
                    };
                    pointers.push(self.add(address));
                    let pointer = pick(&pointers, rng);
                    if kind < 7 { Load(pointer) } else { Store(pointer, a) }
                }
            };
            let is_value = !matches!(instruction, Store(..));
            known.extend(Some(self.add(instruction)).filter(|_| is_value));
        }
        let (a, b) = (pick(&known, rng), pick(&known, rng));
        let last = match self.graph.exit(block) {
            Exit::Branch => self.add(Compare(rng.usize(..3), a, b)),
            Exit::Switch if rng.bool() => self.add(Binary(AND, a, constant(7))),
            _ => a,
        };
        self.blocks[block.index()] = (start..self.instructions.len(), last);
        known
    }

    /// Runs at most so many blocks, and says whether it returned.
    pub fn run(&self, most: usize) -> (Events, bool) {
        let (mut values, mut places) = (vec![0i32; self.instructions.len()], HashMap::new());
        let (mut memory, mut events) = (HashMap::<String, i32>::new(), Events::new());
        let (mut from, mut block) = (BlockId::ENTRY, BlockId::ENTRY);
        for _ in 0..most {
            let ((own, last), before) = (self.blocks[block.index()].clone(), values.clone());
            for at in own {
                values[at] = match self.instructions[at] {
                    Constant(number) => number,
                    Phi(ref sources) => before[sources.iter().find(|it| it.0 == from).unwrap().1],
                    Binary(operator, a, b) => {
                        let (a, b) = (values[a], values[b]);
                        [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a ^ b, a & b]
                            [operator]
                    }
                    Compare(kind, a, b) => {
                        [values[a] < values[b], values[a] >= values[b], values[a] == values[b]]
                            [kind]
                            .into()
                    }
                    Select(test, a, b) => values[if values[test] != 0 { a } else { b }],
                    Address(name) => places.insert(at, name.to_owned()).map_or(0, |_| 0),
                    Element(index) => {
                        places.insert(at, format!("array[{}]", values[index])).map_or(0, |_| 0)
                    }
                    Load(pointer) => memory.get(&places[&pointer]).copied().unwrap_or(0),
                    Store(pointer, a) => {
                        memory.insert(places[&pointer].clone(), values[a]).unwrap_or(0)
                    }
                    Call(a) => call(values[a], &mut memory, &mut events),
                };
            }
            let (targets, tested) = (self.graph.targets(block), values[last]);
            let edge = match self.graph.exit(block) {
                Exit::Return => return (events.into_iter().chain([tested]).collect(), true),
                Exit::Jump => 0,
                Exit::Branch => usize::from(tested == 0),
                Exit::Switch => {
                    (1..targets.len()).find(|&edge| edge as i32 - 1 == tested).unwrap_or(0)
                }
            };
            (from, block) = (block, targets[edge]);
        }
        (events, false)
    }

    /// Writes each block that can run with `label`, `instruction` and `exit`.
    fn write(
        &self,
        label: impl Fn(usize) -> String,
        instruction: impl Fn(usize, &Instruction) -> String,
        exit: impl Fn(usize, &[usize]) -> String,
    ) -> String {
        let (mut text, dominators) = (String::new(), Dominators::find(&self.graph));
        for block in self.graph.blocks().filter(|&block| dominators.reaches(block)) {
            let (own, last) = self.blocks[block.index()].clone();
            let targets: Vec<_> = self.graph.targets(block).iter().map(|it| it.index()).collect();
            let own = own.map(|at| instruction(at, &self.instructions[at]));
            for line in [label(block.index())].into_iter().chain(own).chain([exit(last, &targets)])
            {
                writeln!(text, "{line}").unwrap();
            }
        }
        text
    }

    pub fn llvm(&self) -> String {
        let name = |value: usize| match self.instructions[value] {
            Constant(number) => number.to_string(),
            Address("global") => "@global".into(),
            Address(name) => format!("%{name}"),
            _ => format!("%v{value}"),
        };
        let instruction = |at, instruction: &Instruction| {
            let operation = match *instruction {
                Constant(_) | Address(_) => return String::new(),
                Store(pointer, a) => {
                    return format!("store i32 {}, ptr {}", name(a), name(pointer));
                }
                Phi(ref all) => format!(
                    "phi i32 {}",
                    join(all, ", ", |it| format!("[ {}, %b{} ]", name(it.1), it.0.index()))
                ),
                Binary(it, a, b) => format!("{} i32 {}, {}", OPERATORS[it][0], name(a), name(b)),
                Compare(it, a, b) => {
                    format!("icmp {} i32 {}, {}", COMPARISONS[it][0], name(a), name(b))
                }
                Select(test, a, b) => {
                    format!("select i1 {}, i32 {}, i32 {}", name(test), name(a), name(b))
                }
                Element(index) => {
                    format!("getelementptr [2 x i32], ptr %array, i32 0, i32 {}", name(index))
                }
                Load(pointer) => format!("load i32, ptr {}, align 4", name(pointer)),
                Call(a) => format!("call i32 @emit(i32 {}, ptr %lent)", name(a)),
            };
            format!("%v{at} = {operation}")
        };
        let exit = |last, targets: &[usize]| match targets {
            [] => format!("ret i32 {}", name(last)),
            [to] => format!("br label %b{to}"),
            [yes, no] => format!("br i1 {}, label %b{yes}, label %b{no}", name(last)),
            [default, cases @ ..] => {
                let cases = join(cases.iter().enumerate(), " ", |(case, to)| {
                    format!("i32 {case}, label %b{to}")
                });
                format!("switch i32 {}, label %b{default} [ {cases} ]", name(last))
            }
        };
        let blocks = self.write(|block| format!("b{block}:"), instruction, exit);
        let variables = "%local = alloca i32\n%lent = alloca i32\n%array = alloca [2 x i32]";
        format!(
            "@global = global i32 0\ndefine i32 @main() {{\n{variables}\nbr label %b0\n{blocks}}}"
        )
    }

    pub fn spirv(&self) -> String {
        let name = |value: usize| match self.instructions[value] {
            Address(name) => format!("%{name}"),
            _ => format!("%v{value}"),
        };
        let instruction = |at, instruction: &Instruction| {
            let operation = match *instruction {
                Constant(_) | Address(_) => return String::new(),
                Store(pointer, a) => return format!("OpStore {} %v{a}", name(pointer)),
                Phi(ref all) => format!(
                    "Phi %int {}",
                    join(all, " ", |it| format!("%v{} %b{}", it.1, it.0.index()))
                ),
                Binary(it, a, b) => format!("{} %int %v{a} %v{b}", OPERATORS[it][1]),
                Compare(it, a, b) => format!("{} %bool %v{a} %v{b}", COMPARISONS[it][1]),
                Select(test, a, b) => format!("Select %int %v{test} %v{a} %v{b}"),
                Element(index) => format!("AccessChain %pointer %array %v{index}"),
                Load(pointer) => format!("Load %int {}", name(pointer)),
                Call(a) => format!("FunctionCall %int %emit %v{a} %lent"),
            };
            format!("%v{at} = Op{operation}")
        };
        let exit = |last, targets: &[usize]| match targets {
            [] => format!("OpReturnValue %v{last}"),
            [to] => format!("OpBranch %b{to}"),
            [yes, no] => format!("OpBranchConditional %v{last} %b{yes} %b{no}"),
            [default, cases @ ..] => {
                let cases =
                    join(cases.iter().enumerate(), " ", |(case, to)| format!("{case} %b{to}"));
                format!("OpSwitch %v{last} %b{default} {cases}")
            }
        };
        let blocks = self.write(|block| format!("%b{block} = OpLabel"), instruction, exit);
        let constants =
            join(CONSTANTS.enumerate(), "\n", |(at, it)| format!("%v{at} = OpConstant %int {it}"));
        let locals = join(["local", "lent", "array"], "\n", |it| {
            format!("%{it} = OpVariable %pointer Function")
        });
        format!(
            "OpCapability Shader\n%int = OpTypeInt 32 1\n{constants}
            %private = OpTypePointer Private %int\n%global = OpVariable %private Private
            %main = OpFunction %int None %type\n%start = OpLabel\n{locals}
            OpBranch %b0\n{blocks}OpFunctionEnd"
        )
    }

    /// Without phis, so that its variables are assigned more than once. It must be plain.
    pub fn bril(&self) -> String {
        let instruction = |at, instruction: &Instruction| match *instruction {
            Constant(number) => format!("v{at}: int = const {number};"),
            Phi(_) => format!("v{at}: int = id next{at};"),
            Binary(it, a, b) => format!("v{at}: int = {} v{a} v{b};", OPERATORS[it][2]),
            Compare(it, a, b) => format!("v{at}: bool = {} v{a} v{b};", COMPARISONS[it][2]),
            Call(a) => format!("v{at}: int = call @emit v{a};"),
            _ => unreachable!("it is plain"),
        };
        let block = std::cell::Cell::new(0);
        let exit = |last, targets: &[usize]| {
            let phis = targets.iter().flat_map(|&to| self.blocks[to].0.clone());
            let copies = join(phis, "", |at| {
                let Phi(sources) = &self.instructions[at] else { return String::new() };
                let source = sources.iter().find(|it| it.0.index() == block.get()).unwrap().1;
                format!("next{at}: int = id v{source};\n")
            });
            match targets {
                [] => format!("ret v{last};"),
                [to] => format!("{copies}jmp .b{to};"),
                _ => format!("{copies}br v{last} .b{} .b{};", targets[0], targets[1]),
            }
        };
        let label = |index| {
            block.set(index);
            format!(".b{index}:")
        };
        format!("@main: int {{\n{}}}", self.write(label, instruction, exit))
    }
}

/// Most often one of the latest, as in real code.
fn pick(values: &[usize], rng: &mut Rng) -> usize {
    let among = if rng.usize(..4) == 0 { values.len() } else { values.len().min(4) };
    values[values.len() - 1 - rng.usize(..among)]
}

fn join<T>(all: impl IntoIterator<Item = T>, between: &str, each: impl Fn(T) -> String) -> String {
    Vec::from_iter(all.into_iter().map(each)).join(between)
}
