//! How time and peak memory grow from 10,000 to 100,000 blocks. Linear growth is 10x.
//!
//! Each run has a process of its own. In one process, only the small graph would find its memory
//! warm.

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
const JOBS: [&str; 4] = ["stats", "json", "text", "steps"];
const RUNS: usize = 5;
/// A wild graph is often cut off near its entry, so several are tried.
const WILD_SEEDS: u64 = 20;

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [flag, job, strategy] if flag == "--once" => once(job, Strategy::named(strategy).unwrap()),
        _ => {
            Strategy::ALL.into_iter().for_each(table);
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

fn table(strategy: Strategy) {
    println!(
        "\n{}: time at 100,000 blocks, and its growth as listed / reversed / shuffled\n",
        strategy.name()
    );
    println!(
        "| family | {} | memory |\n| --- |{}",
        JOBS.join(" | "),
        " ---: |".repeat(JOBS.len() + 1)
    );
    for family in Family::ALL.into_iter().filter(|&family| family != Family::Wild) {
        let [small, large] =
            SIZES.map(|size| listings(&family.generate(size, support::first_seed())));
        let mut memory = 0.0;
        print!("| {family:?} |");
        for job in JOBS {
            let [listed, reversed, shuffled] = [0, 1, 2].map(|listing| {
                let [small, large] =
                    [&small, &large].map(|texts| measure(job, &texts[listing], strategy));
                memory = f64::max(memory, large.1 / small.1);
                (large.0, large.0 / small.0)
            });
            print!(
                " {:.0} ms, {:.0}x / {:.0}x / {:.0}x |",
                listed.0, listed.1, reversed.1, shuffled.1
            );
        }
        println!(" {memory:.1}x |");
    }
    let wild = |seed| {
        write::cfg::to_string(&Family::Wild.generate(SIZES[0], support::first_seed() + seed))
    };
    let times = (0..WILD_SEEDS).map(|seed| measure("stats", &wild(seed), strategy).0);
    println!(
        "\nWild, 10,000 blocks, stats, the slowest of {WILD_SEEDS}: {:.0} ms",
        times.fold(0.0, f64::max)
    );
}

/// The graph as text: as generated, reversed and shuffled.
fn listings(graph: &Graph) -> [String; 3] {
    let mut orders = [(); 3].map(|()| graph.blocks().collect::<Vec<_>>());
    orders[1][1..].reverse();
    fastrand::Rng::with_seed(support::first_seed()).shuffle(&mut orders[2][1..]);
    orders.map(|order| write::cfg::to_string(&relisted(graph, &order)))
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
        _ => write::text::write(
            &mut out,
            names,
            &Rows::new(None).marked(&structure.labelled, &structure.crossings, |_| true),
        ),
    }
}
