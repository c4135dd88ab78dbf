//! Compute shaders with any graph and no merge instruction, and what they compute.
//!
//! Each block mixes its number into a state that phis carry, and picks an edge by that state. It also
//! reads a value and a pointer of its immediate dominator, which a repair has to bring along.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};
use structurizer::analysis::Dominators;
use structurizer::ir::{BlockId, Exit, Graph, Id, IdVec};

/// After so many blocks a lane takes the shortest way to a return.
const FREE_STEPS: u32 = 60;

/// All that comes before the first block. Lane `%lane` writes to that element of `%out`.
pub const HEAD: &str = r#"
OpCapability Shader
OpCapability GroupNonUniformArithmetic
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize 32 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %array ArrayStride 4
OpMemberDecorate %Out 0 Offset 0
OpDecorate %Out Block
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%array = OpTypeRuntimeArray %uint
%Out = OpTypeStruct %array
%to_out = OpTypePointer StorageBuffer %Out
%to_element = OpTypePointer StorageBuffer %uint
%to_input = OpTypePointer Input %uint
%out = OpVariable %to_out StorageBuffer
%index = OpVariable %to_input Input
"#;

pub struct Program {
    graph: Graph,
    dominators: Dominators,
    /// The edge that starts a shortest way to a return. A block that has no way returns.
    ways_out: IdVec<BlockId, Option<u32>>,
}

impl Program {
    pub fn new(graph: &Graph) -> Self {
        let mut ways_out = IdVec::filled(None, graph.len());
        let (sources, mut todo) = (graph.predecessors(), std::collections::VecDeque::new());
        todo.extend(graph.blocks().filter(|&block| graph.targets(block).is_empty()));
        while let Some(to) = todo.pop_front() {
            for &from in &sources[to] {
                if ways_out[from].is_none() {
                    ways_out[from] =
                        graph.targets(from).iter().position(|&it| it == to).map(|it| it as u32);
                    todo.push_back(from);
                }
            }
        }
        let mut ending = Graph::default();
        for block in graph.blocks() {
            match ways_out[block] {
                Some(_) => ending.push(graph.exit(block), graph.targets(block).iter().copied()),
                None => ending.push(Exit::Return, []),
            };
        }
        Self { dominators: Dominators::find(&ending), graph: ending, ways_out }
    }

    /// What a lane writes.
    pub fn result(&self, lane: u32) -> u32 {
        let mut noises = IdVec::filled(0, self.graph.len());
        let (mut block, mut state) = (BlockId::ENTRY, [lane, 1]);
        for steps in 1.. {
            let above = self.dominators.parent(block).map_or(lane, |parent| noises[parent]);
            let mixed = state[0].wrapping_mul(1_664_525).wrapping_add(above ^ block.number());
            noises[block] = mixed.wrapping_add(state[1]);
            state = if block.number().is_multiple_of(2) {
                [state[1], noises[block]]
            } else {
                [noises[block], state[0]]
            };
            let (Some(way_out), targets) = (self.ways_out[block], self.graph.targets(block)) else {
                break;
            };
            let roll = (noises[block] >> 16) % targets.len() as u32;
            block = targets[if steps < FREE_STEPS { roll } else { way_out } as usize];
        }
        noises[block]
    }

    pub fn assembly(&self) -> String {
        let mut text = String::from(HEAD);
        for number in (0..=self.graph.len().max(FREE_STEPS as usize)).chain([1_664_525]) {
            _ = writeln!(text, "%k{number} = OpConstant %uint {number}");
        }
        text += "%main = OpFunction %void None %signature\n%b0 = OpLabel\n";
        text +=
            "%noise0 = OpLoad %uint %index\n%slot0 = OpAccessChain %to_element %out %k0 %noise0\n";
        text += "OpBranch %b1\n";
        let sources = self.graph.predecessors();
        for &block in self.dominators.preorder() {
            let reached = sources[block].iter().filter(|&&from| self.dominators.reaches(from));
            let mut numbers: Vec<_> = reached.map(|from| from.number()).collect();
            numbers.extend((block == BlockId::ENTRY).then_some(0));
            numbers.dedup();
            self.write_block(&mut text, block, &numbers);
        }
        text + "OpFunctionEnd\n"
    }

    fn write_block(&self, text: &mut String, block: BlockId, sources: &[u32]) {
        let (n, above) = (block.number(), self.dominators.parent(block).map_or(0, BlockId::number));
        _ = writeln!(text, "%b{n} = OpLabel");
        let left_by = |from: u32| match from {
            0 => ["%noise0".into(), "%k1".into(), "%k0".into()],
            _ if from.is_multiple_of(2) => {
                [format!("%y{from}"), format!("%noise{from}"), format!("%steps{from}")]
            }
            _ => [format!("%noise{from}"), format!("%x{from}"), format!("%steps{from}")],
        };
        for (slot, name) in ["x", "y", "s"].into_iter().enumerate() {
            let operands = sources.iter().map(|&from| format!(" {} %b{from}", left_by(from)[slot]));
            _ = writeln!(text, "%{name}{n} = OpPhi %uint{}", String::from_iter(operands));
        }
        _ = writeln!(
            text,
            "%m{n} = OpIMul %uint %x{n} %k1664525
             %t{n} = OpBitwiseXor %uint %noise{above} %k{n}
             %a{n} = OpIAdd %uint %m{n} %t{n}
             %noise{n} = OpIAdd %uint %a{n} %y{n}
             %steps{n} = OpIAdd %uint %s{n} %k1
             %slot{n} = OpAccessChain %to_element %out %k0 %noise0"
        );
        let targets = self.graph.targets(block).iter().map(|to| format!("%b{}", to.index() + 1));
        let (targets, way_out) = (Vec::from_iter(targets), self.ways_out[block].unwrap_or(0));
        let count = targets.len();
        if count > 1 {
            _ = writeln!(
                text,
                "%high{n} = OpShiftRightLogical %uint %noise{n} %k16
                 %roll{n} = OpUMod %uint %high{n} %k{count}
                 %free{n} = OpULessThan %bool %steps{n} %k{FREE_STEPS}
                 %pick{n} = OpSelect %uint %free{n} %roll{n} %k{way_out}"
            );
        }
        _ = match &targets[..] {
            [] => writeln!(text, "OpStore %slot{above} %noise{n}\nOpReturn"),
            [only] => writeln!(text, "OpBranch {only}"),
            [yes, no] if self.graph.exit(block) == Exit::Branch => {
                writeln!(
                    text,
                    "%c{n} = OpIEqual %bool %pick{n} %k0\nOpBranchConditional %c{n} {yes} {no}"
                )
            }
            [default, cases @ ..] => {
                let cases = cases.iter().zip(1..).map(|(to, value)| format!(" {value} {to}"));
                writeln!(text, "OpSwitch %pick{n} {default}{}", String::from_iter(cases))
            }
        };
    }
}

/// Runs one of the SPIR-V tools on some input. It gives the output, or else the complaint.
pub fn tool(name: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(name);
    command.args(["--target-env", "vulkan1.1", "-"]).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("spirv-tools is installed");
    child.stdin.take().expect("it is piped").write_all(input).expect("it reads all its input");
    let output = child.wait_with_output().expect("it ends");
    let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() { Ok(output.stdout) } else { Err(complaint) }
}

pub fn assemble(text: &str) -> Vec<u8> {
    tool("spirv-as", &["-o", "-"], text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}
