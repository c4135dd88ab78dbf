use super::{conditions, graph, instructions, names, outline, phis, read, text_file, try_read};
use structurizer::ir::{Function, LogEnd, Phase};

const SWAP: &str = "l1>l2 l2>l2,l3 l3>";

/// A log with `prefix(line number)` in place of all before each logging function.
fn with_prefix(log: &str, prefix: impl Fn(usize) -> String) -> Vec<String> {
    let lines = log.lines().filter_map(|line| line.splitn(4, ':').nth(3));
    lines.enumerate().map(|(number, line)| format!("{}{line}\n", prefix(number))).collect()
}

fn trace(function: &Function) -> Vec<&str> {
    function.log.as_ref().unwrap().lines().map(|(line, _)| line).collect()
}

#[test]
fn blocks_get_their_instructions_conditions_and_phis() {
    let text = text_file("swap.log");
    let [function] = &read(&text)[..] else { panic!() };
    assert_eq!((function.name.as_str(), outline(function).as_str()), ("main", SWAP));
    assert_eq!(instructions(function).len(), 14);
    assert_eq!(conditions(function), ["sr11"]);
    assert_eq!(
        phis(function),
        ["sr5 = l1:l(0) l2:sr8", "sr6 = l1:sr4 l2:sr7", "sr7 = l1:sr2 l2:sr6"]
    );
    let place = &text[function.blocks.values()[2].span.range()];
    assert!(place.starts_with("label l3") && place.ends_with("ret"));
    assert_eq!(function.log.as_ref().unwrap().end, LogEnd::Continues);
}

#[test]
fn the_rungs_of_a_ladder_test_their_cases_and_feed_phis() {
    let function = &read(text_file("bytecode.log"))[0];
    assert_eq!((function.graph.len(), &function.notes[..]), (23, &[][..]));
    assert_eq!(conditions(function).last(), Some(&"sr6 == l(6)"));
    for phi in &function.values.phis {
        let block = function.values.definitions[phi.value].block;
        let mut sources: Vec<_> = phi.sources.iter().map(|source| source.from).collect();
        sources.sort();
        sources.dedup();
        assert_eq!(sources, function.graph.predecessors()[block]);
    }
}

#[test]
fn threads_interleave_under_any_prefix() {
    let (swap, search) = (text_file("swap.log"), text_file("search.log"));
    let prefixes: [fn(usize, usize) -> String; 4] = [
        |id, _| format!("vkd3d:{id}:trace:"),
        |id, line| format!("81.{line:03}:0020:{id:04x}:trace:vkd3d:"),
        |id, line| format!("2026-01-05T10:11:{:02}.5Z vkd3d:{id:04x}:trace:", line % 60),
        |id, line| format!("[{id}] 10:11:{:02} ", line % 60),
    ];
    for prefix in prefixes {
        let first = with_prefix(&swap, |line| prefix(250, line));
        let second = with_prefix(&search, |line| prefix(251, line));
        let mixed =
            second.iter().enumerate().flat_map(|(i, line)| first.get(i).into_iter().chain([line]));
        let functions = read(mixed.map(String::as_str).collect::<String>());
        assert_eq!(names(&functions), ["shader1", "shader2"]);
        for (function, alone) in functions.iter().zip([&swap, &search]) {
            let alone = &read(alone)[0];
            assert_eq!(trace(function), trace(alone));
            assert_eq!(instructions(function), instructions(alone));
        }
    }
}

#[test]
fn a_log_needs_no_prefix() {
    let log = text_file("swap.log");
    let bare: String =
        log.lines().map(|line| format!("{}\n", line.split_once(' ').unwrap().1)).collect();
    let (bare, prefixed) = (&read(bare)[0], &read(log)[0]);
    assert_eq!(instructions(bare), instructions(prefixed));
    assert_eq!(trace(bare), trace(prefixed));
    assert_eq!(graph(trace(bare).join("\n")), SWAP);
}

#[test]
fn split_lines_are_joined() {
    let log = text_file("swap.log");
    let split = "dominates: 1...\nvkd3d:17054:trace:vsir_cfg_compute_dominators Block 1 dominates: ... 2 3\n";
    let split = log.replacen("dominates: 1 2 3\n", split, 1);
    assert_eq!(trace(&read(split)[0]), trace(&read(log)[0]));
}

#[test]
fn a_refused_phase_is_named_and_says_why() {
    let functions = read(text_file("terrain-Od.log"));
    assert_eq!(names(&functions), ["control-point"]);
    assert_eq!(functions[0].phase, Some(Phase::ControlPoint));
    assert_eq!(
        functions[0].notes,
        ["vkd3d refused this function: The control flow graph is not reducible."]
    );
    assert_eq!(trace(&functions[0]).last(), Some(&"Back edge 6 -> 3 with loop: 3 5 6"));
}

#[test]
fn a_log_cut_anywhere_gives_the_whole_graph_or_an_error() {
    let log = text_file("swap.log");
    let whole = log.find("vsir_cfg_dump_dot }").unwrap() + "vsir_cfg_dump_dot }".len();
    for end in (0..log.len()).step_by(13) {
        let read = try_read(&log[..end]).map(|module| outline(&module.functions[0]));
        assert_eq!(read.ok().as_deref(), (end >= whole).then_some(SWAP), "cut at {end}");
    }
}

#[test]
fn a_broken_graph_does_not_lose_the_next_shader() {
    let log = text_file("swap.log");
    let module = try_read(log.replacen("n2 -> n3;", "n2 -> ;", 1) + &log).unwrap();
    assert_eq!(names(&module.functions), ["shader2"]);
    assert_eq!(module.problems[0].message, "this is neither a node nor an edge");
}

#[test]
fn version_2_has_a_channel_in_its_prefix() {
    let log = text_file("swap.log");
    let newer = with_prefix(&log, |_| "vkd3d:00f4:trace:vkd3d:".into()).concat();
    assert!(newer.contains("\nvkd3d:00f4:trace:vkd3d:vsir_cfg_dump_dot digraph cfg {\n"));
    let (newer, older) = (&read(newer)[0], &read(log)[0]);
    assert_eq!((trace(newer), instructions(newer)), (trace(older), instructions(older)));
}

#[test]
fn each_instruction_defines_its_own_destinations() {
    let log = text_file("swap.log");
    let defined = |line: &str| {
        let with_line =
            format!("    label l3\nvkd3d:17054:trace:vsir_program_trace         {line}\n");
        let function = &read(log.replacen("    label l3\n", &with_line, 1))[0];
        let names = function.values.definitions.values().iter().map(|it| function.text(it.name));
        Vec::from_iter(names.filter(|name| name.len() == 5)).join(" ")
    };
    for (line, expected) in [
        ("idiv sr100 <s:uint>, sr101 <s:uint>, l(1) <s:uint>", "sr100"),
        ("idiv null, sr100, sr101, sr102", "sr100"),
        ("udiv sr100, sr101, sr102, sr103", "sr100 sr101"),
        ("udiv_simple sr100, sr101, sr102", "sr100"),
        ("imul_low sr100, sr101, sr102", "sr100"),
        ("sincos_sat sr100, sr101, sr102", "sr100 sr101"),
        ("add [precise(x)] sr100 <s:float>, sr101, sr102", "sr100"),
        ("ld_structured_indexable(structured_buffer, stride=4) sr100.x, sr101, u0[0]", "sr100"),
        ("ld_s_indexable(texture2d) sr100, sr101, sr102, t0[0]", "sr100 sr101"),
        ("imm_atomic_iadd sr100, u0[sr101], sr102, sr103", "sr100"),
        ("store_raw u0[sr100].x, sr101, sr102", ""),
        ("discard_nz sr100 <s:bool>", ""),
    ] {
        assert_eq!(defined(line), expected, "{line}");
    }
}

#[test]
fn a_wrapped_log_is_told_so() {
    let log = text_file("waterfall.log");
    for width in [60, 72, 80, 100, 120] {
        let pieces = log.lines().flat_map(|line| line.as_bytes().chunks(width));
        let error = try_read(Vec::from_iter(pieces).join(&b'\n')).unwrap_err();
        assert_eq!(error.message, format!("this log's lines are wrapped at about {width} columns"));
    }
}

#[test]
fn vkd3d_proton_is_told_to_dump_its_shaders() {
    for log in [
        "12.5:0124:0128:info:vkd3d-proton:vkd3d_get_vk_version: applicationVersion: 2.14.1.",
        "0128:info:vkd3d_get_vk_version: vkd3d-proton - applicationVersion: 2.6.0.",
    ] {
        let error = try_read(log).unwrap_err();
        assert!(error.message.contains("dxil-spirv") && error.help.contains("SHADER_DUMP_PATH"));
    }
}
