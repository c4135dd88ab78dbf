//! How time and peak memory grow from 10,000 to 100,000 blocks. Linear growth is 10x.
//!
//! Each run has a process of its own. In one process, only the small graph would find its memory
//! warm.
//!
//! `cargo bench --bench growth -- JOB [reversed|shuffled]` times `json`, `text` or `steps` in place
//! of `stats`, and lists the blocks in another order.

#[expect(dead_code, reason = "a run here is never repeated in its process")]
mod support;

use cap::Cap;
use mimalloc::MiMalloc;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Instant;
use structurizer::generate::{Family, relisted};
use structurizer::ir::{Function, Graph};
use structurizer::read::Source;
use structurizer::story::Story;
use structurizer::strategy::{Names, Strategy, structurize};
use structurizer::view::listing::Rows;
use structurizer::write;

/// The program's allocator, with a count of its bytes.
#[global_allocator]
static MEMORY: Cap<MiMalloc> = Cap::new(MiMalloc, usize::MAX);

const SIZES: [usize; 2] = [10_000, 100_000];
const RUNS: usize = 5;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--once", job, strategy] => once(job, Strategy::named(strategy).unwrap()),
        [job] => table(job, "generated"),
        [job, order, ..] => table(job, order),
        [] => {
            table("stats", "generated");
            awkward_table();
        }
    }
}

/// Inputs on which an obvious method is quadratic.
fn awkward_table() {
    type Text = fn(usize) -> String;
    fn lines(count: usize, line: fn(usize) -> String) -> String {
        (1..=count).map(line).collect()
    }
    let inputs: [(&str, &str, Text); 5] = [
        ("a two-way chain entered at both ends", "stats", |size| {
            let chain = lines(size, |n| format!("b{n} -> b{}, b{}\n", n - 1, n + 1));
            format!("entry -> b1, b{size}\n{chain}")
        }),
        ("guards that share an exit", "frontiers", |size| {
            lines(size, |n| format!("b{n} -> b{}, fail\n", n + 1))
        }),
        ("a DOT subgraph that is reopened", "read", |size| {
            format!("digraph {{ {} }}", lines(size, |n| format!("b{n} -> subgraph s {{ a }}\n")))
        }),
        ("refused DOT graphs", "read", |size| lines(size, |_| "digraph { a -> b\n".into())),
        ("refused Bril functions", "read", |size| lines(size, |n| format!("@f{n} {{ print x\n"))),
    ];
    println!("\n| input | job | time at 100,000 | growth |\n| --- | --- | ---: | ---: |");
    for (name, job, text) in inputs {
        let [small, large] = SIZES.map(|size| measure(job, &text(size), Strategy::Vkd3d).0);
        println!("| {name} | {job} | {large:.0} ms | {:.0}x |", large / small);
    }
}

fn table(job: &str, order: &str) {
    println!("\n{job}, in {order} order: the time at 100,000 blocks, and its growth from 10,000\n");
    let names = Strategy::ALL.map(Strategy::name).join(" | ");
    println!("| family | {names} | memory |\n| --- |{}", " ---: |".repeat(Strategy::ALL.len() + 1));
    // A wild graph is often cut off near its entry.
    for family in Family::ALL.into_iter().filter(|&family| family != Family::Wild) {
        let texts = SIZES.map(|size| listing(&family.generate(size, support::first_seed()), order));
        let mut memory = 0.0;
        print!("| {family:?} |");
        for strategy in Strategy::ALL {
            let [small, large] = texts.each_ref().map(|text| measure(job, text, strategy));
            memory = f64::max(memory, large.1 / small.1);
            print!(" {:.0} ms, {:.0}x |", large.0, large.0 / small.0);
        }
        println!(" {memory:.1}x |");
    }
}

/// The graph as text, with the blocks after its entry in some order.
fn listing(graph: &Graph, order: &str) -> String {
    let mut blocks = Vec::from_iter(graph.blocks());
    match order {
        "generated" => {}
        "reversed" => blocks[1..].reverse(),
        "shuffled" => fastrand::Rng::with_seed(support::first_seed()).shuffle(&mut blocks[1..]),
        _ => panic!("there is no order {order:?}"),
    }
    write::cfg::to_string(&relisted(graph, &blocks))
}

/// The best milliseconds and peak bytes, from text to output.
fn measure(job: &str, text: &str, strategy: Strategy) -> (f64, f64) {
    let run = |_| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--once", job, strategy.name()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = child.spawn().unwrap();
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        let (time, bytes) = report.split_once(' ').unwrap();
        (time.parse::<f64>().unwrap(), bytes.parse().unwrap())
    };
    (0..RUNS).map(run).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn once(job: &str, strategy: Strategy) {
    let text = io::read_to_string(io::stdin()).unwrap();
    let (start, before) = (Instant::now(), MEMORY.allocated());
    let module = Source::decode(text.as_bytes()).unwrap().parse();
    if job != "read" {
        run(job, module.unwrap().functions.remove(0), strategy).unwrap();
    }
    print!("{} {}", start.elapsed().as_secs_f64() * 1e3, MEMORY.max_allocated() - before);
}

fn run(job: &str, function: Function, strategy: Strategy) -> io::Result<()> {
    if job == "steps" {
        std::hint::black_box(Story::record(function, strategy));
        return Ok(());
    }
    if job == "frontiers" {
        return write::bril::write(&mut io::sink(), &function, write::bril::Relation::Frontiers);
    }
    let structure = &structurize(&function.graph, strategy, &mut ());
    let (names, mut out) =
        (Names { function: &function, structure }, io::BufWriter::new(io::sink()));
    match job {
        "stats" => write::stats::write(&mut out, names),
        "json" => write::json::write(&mut out, names),
        "text" => write::text::write(
            &mut out,
            names,
            &Rows::new(None).marked(&structure.labelled, &structure.crossings, |_| true),
        ),
        _ => panic!("there is no job {job:?}"),
    }
}
