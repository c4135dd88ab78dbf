//! What every strategy spends on the function, and the buttons that put one on a side.

use super::{Side, Versus, VersusMessage};
use crate::input::Choice;
use crate::state::{Reducer, use_dispatcher, use_selector};
use crate::widgets::{counted, grouped};
use crate::worker::{Files, Job, JobEvent, use_job};
use serde::{Deserialize, Serialize};
use structurizer::debug::costs::Costs;
use structurizer::debug::waves::Reconvergence;
use structurizer::program::Counts;
use structurizer::strategy::{Irreducible, Options, Strategy};
use yew::prelude::*;

/// A heading, what it means, and its number.
type Column = (&'static str, &'static str, fn(Counts) -> usize);

const COPIES: Column = ("Copies", "Blocks copied", |it| it.copies);
const LABELS: Column = ("Labels", "Labelled blocks, which run once", |it| it.labelled_blocks);
const OVERHEAD: Column = ("Overhead", "Added loops, stores and tests together", Counts::overhead);
/// Those that both forms of a program have.
const COLUMNS: [Column; 5] = [
    ("Loops", "Added loops, which the graph does not have", |it| it.synthetic_loops),
    ("Stores", "Stores to a selector", |it| it.stores),
    ("Tests", "Tests of a selector", |it| it.tests),
    OVERHEAD,
    ("Depth", "The most constructs around one statement", |it| it.depth),
];

const LANES: &str = "By the graph, lanes run a block together when they are in the same round of \
    each natural loop around it. This compares those loops with the program's, for every block.";

/// Runs each strategy on a function. Each reply has the costs so far, in the order of the menu.
#[derive(Clone, Copy, Serialize, Deserialize, PartialEq)]
pub struct Measure(Choice, Irreducible);

impl Job for Measure {
    const NAME: &str = "measure strategies";
    type Reply = Vec<Costs>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Vec<Costs>)) {
        let (Some(function), mut costs) = (files.function(self.0), Vec::new()) else { return };
        for strategy in Strategy::ALL {
            costs.push(Costs::of(function, Options { irreducible: self.1, ..strategy.into() }));
            reply(&costs);
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct CostTableProps {
    pub strategies: [Strategy; 2],
}

#[component]
pub fn CostTable(&CostTableProps { strategies }: &CostTableProps) -> Html {
    let dispatcher = use_dispatcher();
    let (input, job) = use_selector(|state| {
        let job = state.story_of_text().map(|story| Measure(state.choice, story.irreducible));
        (state.input.clone(), job)
    });
    let (heard, key) = (use_state(|| (None, Vec::new())), job.map(|job| (input.revision, job)));
    let hear = Callback::from({
        let heard = heard.setter();
        move |event| {
            if let JobEvent::Reply(costs) = event {
                heard.set((key, costs));
            }
        }
    });
    use_job(job, &input, hear);
    // While the text has a fault, the programs are the last good ones, and so are these.
    let all: &[Costs] = if key.is_none() || key == heard.0 { &heard.1 } else { &[] };
    let least = |form: fn(&Costs) -> Counts| all.iter().map(|it| form(it).overhead()).min();
    let (least_labelled, least_lowered) = (least(|it| it.labelled), least(|it| it.lowered));
    let row = |(index, strategy): (usize, Strategy)| {
        let button = |(side, place): (Side, &str)| {
            let label = format!("Show {} on the {place}", strategy.name());
            let onclick =
                dispatcher.callback(move |_| Versus::action(VersusMessage::Choose(side, strategy)));
            let is_chosen = strategies[side as usize] == strategy;
            html! {
                <td class="side">
                    <button title={label.clone()} aria-label={label} aria-pressed={is_chosen.to_string()} {onclick} />
                </td>
            }
        };
        html! {
            <tr class={strategies.contains(&strategy).then_some("shown")}>
                <th scope="row" title={strategy.summary()}>{ strategy.name() }</th>
                { for [(Side::Left, "left"), (Side::Right, "right")].map(button) }
                if let Some(costs) = all.get(index) {
                    { cells(&[COPIES], costs.labelled, None) }
                    { cells(&[&[LABELS][..], &COLUMNS].concat(), costs.labelled, least_labelled) }
                    { cells(&COLUMNS, costs.lowered, least_lowered) }
                    <td class="first words">{ lanes(costs.reconvergence) }</td>
                } else {
                    <td class="first words muted" colspan="13">{ "…" }</td>
                }
            </tr>
        }
    };
    html! {
        <div class="costs" tabindex="0" role="region" aria-label="What each strategy spends">
            <table aria-busy={(all.len() < Strategy::ALL.len()).to_string()}>
                <thead>
                    <tr>
                        <td colspan="3" class="words"><h2>{ "Side by side" }</h2></td>
                        <td class="first" />
                        <th class="first words" scope="colgroup" colspan="6">{ "With labelled jumps, as in WebAssembly" }</th>
                        <th class="first words" scope="colgroup" colspan="5">{ "Lowered for a GPU" }</th>
                        <th class="first words" scope="col" rowspan="2" title={LANES}>{ "Lanes meet where" }<br />{ "the graph says" }</th>
                    </tr>
                    <tr>
                        { for ["Strategy", "Left", "Right"].map(|title| html! { <th scope="col">{ title }</th> }) }
                        { headings(&[COPIES]) }{ headings(&[&[LABELS][..], &COLUMNS].concat()) }{ headings(&COLUMNS) }
                    </tr>
                </thead>
                <tbody>{ for Strategy::ALL.into_iter().enumerate().map(row) }</tbody>
            </table>
        </div>
    }
}

fn headings(columns: &[Column]) -> Html {
    let heading = |(index, &(name, title, _)): (usize, &Column)| {
        html! { <th scope="col" class={(index == 0).then_some("first")} {title}>{ name }</th> }
    };
    columns.iter().enumerate().map(heading).collect()
}

/// `least` is the least overhead of any strategy in this form.
fn cells(columns: &[Column], counts: Counts, least: Option<usize>) -> Html {
    let cell = |(index, &(name, _, count)): (usize, &Column)| {
        let is_overhead = name == OVERHEAD.0;
        let class = classes!(
            (index == 0).then_some("first"),
            is_overhead.then_some("overhead"),
            (is_overhead && least == Some(counts.overhead())).then_some("least"),
        );
        html! { <td {class}>{ grouped(count(counts)) }</td> }
    };
    columns.iter().enumerate().map(cell).collect()
}

fn lanes(reconvergence: Reconvergence) -> String {
    match reconvergence {
        Reconvergence::AsTheGraphSays => "Yes".into(),
        Reconvergence::AsDeclared => "No: where the input's loops say".into(),
        Reconvergence::KeptInLoops(count) => {
            format!("No: {} kept in a loop", counted(count, "block"))
        }
        Reconvergence::ByChance(count) => format!("Only by chance, at {}", counted(count, "block")),
        Reconvergence::Unsaid => "It is irreducible, so it does not say".into(),
    }
}
