//! Checks the two open files against each other, in a worker.

use super::{Check, CheckMessage};
use crate::state::{Action, Reducer, use_store};
use crate::worker::{Analysis, Files, Job, JobEvent, use_job};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use structurizer::debug::findings::Linter;
use structurizer::ir::{Diagnostic, Span};
use structurizer::read::{Format, Refusal, Source, check_sources, could_be_pair};
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::verify::pair::{Checked, Conclusion, Outcome, Overhead, Report, Side};
use yew::prelude::*;

/// What is left open is chosen as the user would expect.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckJob {
    /// The index of the file that is BEFORE.
    pub before: Option<usize>,
    /// The index of the function to show, among those checked.
    pub function: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Checking {
    pub before: usize,
    /// These two have BEFORE's, then AFTER's.
    pub names: [String; 2],
    pub texts: [String; 2],
    /// Whether the files look as if they were opened for this.
    pub is_meant: bool,
    /// Why a file is refused, and where.
    pub refusal: Option<(String, Diagnostic)>,
    pub verdicts: Vec<(String, Conclusion)>,
    pub doubts: Vec<String>,
    pub shown: Option<Shown>,
}

/// One function of both files.
#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub index: usize,
    pub outcome: Outcome,
    pub analyses: [Rc<Analysis>; 2],
    /// What each of our strategies adds to BEFORE, if the two are alike.
    pub ours: Vec<(Strategy, Overhead)>,
}

impl Checking {
    /// A file's name, and the line of a place in it.
    pub fn place(&self, side: Side, span: Option<Span>) -> String {
        let line = span.map(|span| format!(":{}", span.line_and_column(&self.texts[side]).0));
        self.names[side].clone() + &line.unwrap_or_default()
    }
}

impl Job for CheckJob {
    const NAME: &str = "check";
    type Reply = Rc<Checking>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Rc<Checking>)) {
        let names = [0, 1].map(|file| files.path(file).to_owned());
        let sources = [0, 1].map(|file| {
            let read =
                files.read(file).map_err(|problem| (names[file].clone(), problem.clone()))?;
            Ok(Source { format: read.format, text: read.text.clone().into() })
        });
        reply(&Rc::new(match sources {
            [Ok(first), Ok(second)] => self.check(names, [&first, &second]),
            [Err(refusal), _] | [_, Err(refusal)] => {
                Checking { names, refusal: Some(refusal), ..Checking::default() }
            }
        }));
    }
}

impl CheckJob {
    fn check(self, mut names: [String; 2], mut sources: [&Source; 2]) -> Checking {
        let before = self.before.unwrap_or_else(|| likely_before(&names, sources));
        names.swap(0, before);
        sources.swap(0, before);
        let (texts, is_meant) = (sources.map(|it| it.text.to_string()), could_be_pair(sources));
        let mut checking = Checking { before, names, texts, is_meant, ..Checking::default() };
        match check_sources(sources, None) {
            Err(Refusal { side, problem }) => {
                checking.refusal = Some((checking.place(side, problem.span), problem))
            }
            Ok(Report { mut functions, doubts }) => {
                let is_related = |it: &Checked| {
                    it.functions[0].name == it.functions[1].name
                        || matches!(it.outcome, Outcome::Alike(_))
                };
                checking.is_meant &= functions.iter().any(is_related);
                checking.verdicts = functions
                    .iter()
                    .map(|it| (it.functions[0].name.clone(), it.outcome.conclusion()))
                    .collect();
                let worst =
                    (0..functions.len()).rev().max_by_key(|&index| checking.verdicts[index].1);
                let index = self.function.filter(|&index| index < functions.len()).or(worst);
                checking.shown = index.map(|index| Shown::new(index, functions.swap_remove(index)));
                checking.doubts = doubts;
            }
        }
        checking
    }
}

/// A program comes after its graph. Otherwise the names tell, or else a structurizer has added text.
fn likely_before(names: &[String; 2], sources: [&Source; 2]) -> usize {
    let lateness = |file: usize| {
        let (name, can_be_first) =
            (names[file].to_lowercase(), could_be_pair([sources[file], sources[1 - file]]));
        (!can_be_first, name.contains("after"), !name.contains("before"), sources[file].text.len())
    };
    usize::from(lateness(1) < lateness(0))
}

impl Shown {
    fn new(index: usize, Checked { functions, outcome }: Checked) -> Self {
        let is_alike = matches!(outcome, Outcome::Alike(_));
        let ours = is_alike.then(|| Overhead::of_strategies(&functions[Side::Before].graph));
        let strategy = Strategy::default();
        let no_findings = Linter::new(Format::Cfg, "", strategy).only(&[]);
        let analyses =
            functions.map(|it| Rc::new(Analysis::of(Story::record(it, strategy), &no_findings)));
        Self { index, outcome, analyses, ours: ours.unwrap_or_default() }
    }
}

/// Runs the check that the mode waits for, and one unasked whenever two files are opened together.
#[component]
pub fn PairChecker() -> Html {
    let (store, tried) = (use_store(), use_state(|| 0));
    let (opened, mode) =
        (store.opened, store.mode::<Check>().filter(|it| it.opened == store.opened));
    let asked = mode.filter(|check| check.result.is_none()).map(|check| check.job);
    let unasked = (mode.is_none() && *tried != opened && !store.restored).then(CheckJob::default);
    let tried = tried.setter();
    let hear = store.callback(move |event: JobEvent<Rc<Checking>>| {
        tried.set(opened);
        let enter = Action::Enter(Rc::new(Check::new(opened, None)));
        match event {
            JobEvent::Reply(result) if asked.is_some() => {
                Check::action(CheckMessage::Heard(result))
            }
            JobEvent::Reply(result) if result.is_meant => {
                Action::Sequence(vec![enter, Check::action(CheckMessage::Heard(result))])
            }
            JobEvent::Failed(reason) if asked.is_some() => {
                let help = "if memory ran out, `structurize check` has more of it";
                let fault = Diagnostic::new(format!("the check broke down ({reason})"), help);
                Action::Sequence(vec![Action::Leave, Action::Notify(Some(fault.into()))])
            }
            _ => Action::Pass,
        }
    });
    use_job(asked.or(unasked).filter(|_| store.input.files.len() == 2), &store.input, hear);
    Html::default()
}
