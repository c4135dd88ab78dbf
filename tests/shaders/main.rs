//! The shaders, judged by `spirv-val`, naga and Mesa's software driver.

#[path = "../library/graphs.rs"]
mod graphs;
mod programs;
mod repair;
mod vulkan;

use graphs::{for_many, parse};
use structurizer::generate::Family;
use structurizer::ir::{BlockId, Function, Graph, Id};
use structurizer::program::{Builder, Condition, LabelKind, Op, Operand, Program, Selector, Test};
use structurizer::strategy::{Strategy, structurize};
use structurizer::verify::{Verdict, check};
use structurizer::write::shader::LANES;
use structurizer::write::{spirv, wgsl};
use vulkan::Driver;

const STEPS: usize = 40;

fn programs(graph: &Graph) -> impl Iterator<Item = (Function, Program)> {
    Strategy::ALL.into_iter().map(|strategy| {
        (Function::numbered("main", graph.clone()), structurize(graph, strategy, &mut ()).program)
    })
}

fn validate_spirv(bytes: &[u8]) -> Vec<u32> {
    programs::tool("spirv-val", &[], bytes).unwrap_or_else(|error| panic!("{error}"));
    bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect()
}

/// Also compiles it to SPIR-V. naga recurses on the nesting.
fn validate_wgsl(text: &str) -> Vec<u32> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let compile = || {
        let module = naga::front::wgsl::parse_str(text)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(&module).unwrap();
        let options = naga::back::spv::Options { lang_version: (1, 3), ..Default::default() };
        naga::back::spv::write_vec(&module, &info, &options, None).unwrap()
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20);
        thread.spawn_scoped(scope, compile).unwrap().join().unwrap()
    })
}

fn can_return(graph: &Graph, from: BlockId) -> bool {
    reachable(graph, from).into_iter().any(|block| graph.targets(block).is_empty())
}

fn reachable(graph: &Graph, from: BlockId) -> Vec<BlockId> {
    let (mut found, mut todo) = (Vec::new(), vec![from]);
    while let Some(block) = todo.pop() {
        if !found.contains(&block) {
            found.push(block);
            todo.extend(graph.targets(block));
        }
    }
    found
}

/// Each lane must follow its choices through the graph, and then edges of the graph to the end.
fn assert_runs_as(driver: &Driver, code: &[u32], graph: &Graph) {
    let (lanes, mut rng) = (LANES as usize, fastrand::Rng::with_seed(graph.len() as u64));
    let choices: Vec<_> = (0..STEPS * lanes).map(|_| rng.u32(..)).collect();
    let blank = vec![0; (STEPS + graph.len() + 1) * lanes];
    let recorded = driver.run(code, [&choices, &blank]).unwrap();
    for lane in 0..lanes {
        let numbers = recorded[lane..].iter().step_by(lanes).take_while(|&&number| number != 0);
        let path: Vec<_> = numbers.map(|&number| BlockId::new(number as usize - 1)).collect();
        assert_eq!(path[0], BlockId::ENTRY);
        for (step, pair) in path.windows(2).enumerate() {
            let targets = graph.targets(pair[0]);
            match choices.get(step * lanes + lane) {
                Some(&choice) => assert_eq!(pair[1], targets[choice as usize % targets.len()]),
                None => assert!(targets.contains(&pair[1])),
            }
        }
        let last = path[path.len() - 1];
        let gave_up = path.len() == STEPS + 1 && !can_return(graph, last);
        assert!(graph.targets(last).is_empty() || gave_up, "lane {lane} stops early: {path:?}");
    }
}

#[test]
fn validators_accept_every_shader() {
    let mut refusals = 0;
    for_many(120, 60, |graph| {
        let has_exits =
            reachable(graph, BlockId::ENTRY).into_iter().all(|block| can_return(graph, block));
        for (function, program) in programs(graph) {
            validate_spirv(&spirv::to_bytes(&function, &program).unwrap());
            let text = wgsl::to_string(&function, &program);
            assert_eq!(text.is_ok(), has_exits);
            match text {
                Ok(text) => _ = validate_wgsl(&text),
                Err(_) => refusals += 1,
            }
        }
    });
    assert!(refusals > 0);
}

#[test]
fn a_driver_records_the_graphs_paths() {
    let driver = Driver::open().unwrap();
    let endless = parse("a -> b, e\nb -> c, d\nc -> b\nd -> b").graph;
    let test = |graph: &Graph| {
        for (function, program) in programs(graph) {
            let code = validate_spirv(&spirv::to_bytes(&function, &program).unwrap());
            assert_runs_as(&driver, &code, graph);
            if let Ok(text) = wgsl::to_string(&function, &program) {
                assert_runs_as(&driver, &validate_wgsl(&text), graph);
            }
        }
    };
    test(&endless);
    for_many(20, 17, test);
}

#[test]
fn a_short_path_buffer_holds_the_start_of_the_path() {
    let (function, program) = programs(&parse("a -> b\nb -> b, c").graph).next().unwrap();
    let code = validate_spirv(&spirv::to_bytes(&function, &program).unwrap());
    let recorded = Driver::open().unwrap().run(&code, [&[0; 4096], &[0; 40]]).unwrap();
    assert_eq!(recorded, [&[1; 32][..], &[2; 8]].concat());
}

/// Sets of edges, a selector of its own, a one-shot loop, dead code, a copy and no final `return`.
#[test]
fn any_program_can_be_written() {
    let leads_to_b = |edge: u32| edge % 3 != 1 && edge < 58;
    let targets: Vec<_> = (0..60).map(|edge| if leads_to_b(edge) { "b" } else { "c" }).collect();
    let function = parse(&format!("a -> {}\nb -> c", targets.join(", ")));
    let [a, b, c] = [0, 1, 2].map(BlockId::new);
    let mut builder = Builder::default();
    let edges = builder.set((0..60).filter(|&edge| leads_to_b(edge)));
    let unless = |condition: Condition| Op::If(!Test::from(condition));
    let (selector, [once, dead]) =
        (Selector(5), [(); 2].map(|()| builder.label(LabelKind::Synthetic)));
    builder.extend([Op::Set(selector, 0), Op::Loop(once), Op::Block(a)]);
    builder.extend([unless(Condition::TookAny(a, edges)), Op::Break(once), Op::Else]);
    builder.extend([Op::Set(selector, 7), Op::Break(once), Op::End]);
    builder.extend([Op::Loop(dead), Op::Block(c), Op::Break(dead), Op::End, Op::End]);
    let (switch, [zero, other]) =
        (Op::Switch(Operand::Selector(selector)), [0, 7].map(|it| Op::Case(builder.set([it]))));
    builder.extend([
        switch,
        zero,
        Op::Copy { block: BlockId::new(3), of: c },
        other,
        Op::Block(b),
        Op::Block(c),
        Op::End,
    ]);
    let program = builder.finish().unwrap();
    assert_eq!(check(&function.graph, &program), Verdict::Equivalent);
    let driver = Driver::open().unwrap();
    let code = validate_spirv(&spirv::to_bytes(&function, &program).unwrap());
    assert_runs_as(&driver, &code, &function.graph);
    let code = validate_wgsl(&wgsl::to_string(&function, &program).unwrap());
    assert_runs_as(&driver, &code, &function.graph);
}

#[test]
fn nesting_is_refused_just_past_each_limit() {
    let nested = |depth: u32| {
        let graph = Family::Nest.generate(2 * (depth as usize - 1), 0);
        let structure = structurize(&graph, Strategy::Vkd3d, &mut ());
        assert_eq!(structure.counts().depth, depth as usize);
        (Function::numbered("main", graph), structure.program)
    };
    let (function, program) = nested(62);
    validate_wgsl(&wgsl::to_string(&function, &program).unwrap());
    let (function, program) = nested(63);
    let message = wgsl::to_string(&function, &program).unwrap_err().message;
    assert_eq!(message, "the shader would nest 63 deep, past the limit of 62 for WGSL");
    let (function, program) = nested(1023);
    assert!(spirv::to_bytes(&function, &program).is_ok());
    let (function, program) = nested(1024);
    assert!(spirv::to_bytes(&function, &program).is_err());
}

#[test]
fn wgsl_names_a_block_of_the_loop_that_has_no_exit() {
    let function = parse("start -> on, done\non -> spin\nspin -> spin");
    let program = structurize(&function.graph, Strategy::Vkd3d, &mut ()).program;
    assert!(wgsl::to_string(&function, &program).unwrap_err().message.contains("`spin`"));
}

#[test]
fn no_name_of_the_input_is_kept() {
    let function = parse("secret -> secret, hidden");
    let program = structurize(&function.graph, Strategy::Vkd3d, &mut ()).program;
    let binary = spirv::to_bytes(&function, &program).unwrap();
    let both = wgsl::to_string(&function, &program).unwrap() + &String::from_utf8_lossy(&binary);
    assert!(!both.contains("secret") && !both.contains("hidden"));
}
