//! How time and peak memory grow from 10,000 to 100,000 blocks. Linear growth is 10x.

mod support;

use peak_alloc::PeakAlloc;
use std::io::sink;
use std::time::Duration;
use structurizer::generate::{Family, relisted};
use structurizer::ir::{Function, Graph};
use structurizer::listing::{Names, Rows};
use structurizer::read::Source;
use structurizer::steps::Story;
use structurizer::structure::{Strategy, structurize};
use structurizer::write;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SIZES: [usize; 2] = [10_000, 100_000];
const JOBS: [&str; 4] = ["stats", "json", "text", "steps"];

fn main() {
    for strategy in Strategy::ALL {
        println!(
            "\n{}: ms at 100,000 blocks, growth in time, growth in memory; the worst of three listings\n",
            strategy.name()
        );
        println!("| family | {} |\n| --- |{}", JOBS.join(" | "), " ---: |".repeat(JOBS.len()));
        for family in Family::ALL.into_iter().filter(|&family| family != Family::Wild) {
            let [small, large] =
                SIZES.map(|size| listings(&family.generate(size, support::first_seed())));
            print!("| {family:?} |");
            for job in JOBS {
                let mut worst = [0.0; 3];
                for (small, large) in small.iter().zip(&large) {
                    let [small, large] = [small, large].map(|text| measure(job, text, strategy));
                    let figures = [large.0, large.0 / small.0, large.1 / small.1];
                    worst = std::array::from_fn(|index| figures[index].max(worst[index]));
                }
                print!(" {:.0}, {:.1}x, {:.1}x |", worst[0], worst[1], worst[2]);
            }
            println!();
        }
        let wild = write::cfg::to_string(&Family::Wild.generate(SIZES[0], support::first_seed()));
        println!("\nWild, 10,000 blocks, stats: {:.0} ms", measure("stats", &wild, strategy).0);
    }
}

/// The graph as text: as generated, reversed and shuffled.
fn listings(graph: &Graph) -> [String; 3] {
    let mut orders = [(); 3].map(|()| graph.blocks().collect::<Vec<_>>());
    orders[1][1..].reverse();
    fastrand::Rng::with_seed(support::first_seed()).shuffle(&mut orders[2][1..]);
    orders.map(|order| write::cfg::to_string(&relisted(graph, &order)))
}

/// Milliseconds and peak bytes, from text to output.
fn measure(job: &str, text: &str, strategy: Strategy) -> (f64, f64) {
    MEMORY.reset_peak_usage();
    let time = support::best_time(Duration::from_millis(50), || {
        let mut module = Source::decode(text.as_bytes()).unwrap().parse().unwrap();
        run(job, module.functions.remove(0), strategy).unwrap();
    });
    (time, (MEMORY.peak_usage() - MEMORY.current_usage()) as f64)
}

fn run(job: &str, function: Function, strategy: Strategy) -> std::io::Result<()> {
    if job == "steps" {
        std::hint::black_box(Story::record(function, strategy));
        return Ok(());
    }
    let structure = &structurize(&function.graph, strategy, &mut ());
    let (names, mut out) =
        (Names { function: &function, structure }, std::io::BufWriter::new(sink()));
    match job {
        "stats" => write::stats::write(&mut out, names),
        "json" => write::json::write(&mut out, names),
        _ => {
            write::text::write(&mut out, names, &Rows::new(None).of_tree(&structure.tree, |_| true))
        }
    }
}
