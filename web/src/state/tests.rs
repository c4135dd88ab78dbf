use super::*;
use Direction::{Back, Forward};
use std::cell::Cell;
use structurizer::debug::findings::Linter;
use structurizer::read::{Format, Source};
use structurizer::strategy::Strategy;
use structurizer::view::listing::Mark;

const GUARDED: &str = "guard -> body, done\nbody -> body, done\ndone -> return\n";

/// Answers the state's request as a worker would, for a file with this text.
pub fn answer(state: &mut State, text: &str) {
    let module = Source::decode(text.as_bytes()).unwrap().parse();
    let summary = FileSummary {
        format: Some(Format::Cfg),
        functions: module.is_ok().into(),
        problems: module.clone().err().into_iter().collect(),
        ..FileSummary::default()
    };
    state.hear(JobEvent::Reply(AnalysisReply::Listed(summary, Some(text.into()))));
    for function in module.into_iter().flat_map(|module| module.functions) {
        let linter = Linter::new(Format::Cfg, text, Strategy::default());
        let analysis = Analysis::of(Story::record(function, Strategy::default()), &linter);
        state.hear(JobEvent::Reply(AnalysisReply::Analysed(analysis.into())));
    }
    state.hear(JobEvent::Done);
}

fn opened(text: &str) -> State {
    let mut state = State::default();
    state.apply(Action::Open(vec![File::text("file", text)]));
    answer(&mut state, text);
    state
}

fn edit(state: &mut State, text: &str) {
    state.apply(Action::Edit(text.into()));
    answer(state, text);
}

#[test]
fn an_edit_keeps_the_stage_and_a_fault_keeps_the_picture() {
    let mut state = opened(GUARDED);
    state.apply(Action::SeekStage(Stage::named("order").unwrap()));
    edit(&mut state, "a -> b\n");
    assert_eq!(state.place(), StagePosition::At(Stage::named("order").unwrap(), 0));
    edit(&mut state, "a -> b\nnonsense");
    assert!(state.fault().is_some() && state.outdated);
    assert_eq!(state.story().unwrap().function.graph.len(), 2);
}

#[test]
fn a_cancelled_file_leaves_all_as_it_was() {
    let mut state = opened(GUARDED);
    state.apply(Action::Open(vec![File::text("other", "a -> b")]));
    state.apply(Action::Cancel);
    assert_eq!((state.file_name(), &*state.text.string, state.outdated), ("file", GUARDED, false));
}

#[test]
fn play_starts_over_at_the_end_and_stops_there() {
    let mut state = opened(GUARDED);
    let last = state.step;
    state.apply(Action::TogglePlaying);
    for step in 0..last {
        assert_eq!((state.step, state.playing), (step, true));
        state.apply(Action::Tick);
    }
    assert_eq!((state.step, state.playing), (last, false));
}

#[test]
fn skipping_passes_over_quiet_steps() {
    let mut state = opened(GUARDED);
    [Action::Seek(0), Action::ToggleSkipping, Action::Step(Forward)]
        .into_iter()
        .for_each(|action| state.apply(action));
    assert_eq!(state.place(), StagePosition::At(Stage::Dominators, 0));
}

#[test]
fn visiting_a_mark_goes_on_to_where_it_exists() {
    let mut state = opened(GUARDED);
    state.apply(Action::Seek(0));
    state.apply(Action::Visit(VisitTarget::Marks(Mark::Trampoline), Back));
    assert!(matches!(state.selection, Some(Subject::Trampoline(_))));
    assert!(matches!(state.place(), StagePosition::At(Stage::Launchers, _)));
}

#[test]
fn every_step_has_a_place_that_leads_back_to_it() {
    let state = opened(GUARDED);
    let story = state.story().unwrap();
    for step in 0..=story.last_step() {
        assert_eq!(
            StagePosition::parse(&StagePosition::of(story, step).to_string()).step(story),
            step
        );
    }
}

#[test]
fn a_subscriber_hears_only_of_what_it_selects_and_only_while_it_lives() {
    let mut state = opened(GUARDED);
    state.update_light();
    let dispatcher = Dispatcher::new(state);
    let (subscriber, redraws) = (dispatcher.subscribe(), Rc::new(Cell::new(0)));
    let count = redraws.clone();
    let drawn =
        |store: &Store| (store.moment.clone().map(ByAddress), ByAddress(store.light.clone()));
    subscriber.replace(dispatcher.current().watch(drawn, move || count.update(|n| n + 1)).1);
    for action in [Action::Show(Some(Dialog::Help)), Action::Pace(Pace::Fast), Action::Pass] {
        dispatcher.dispatch(action);
    }
    assert_eq!(redraws.get(), 0);
    dispatcher.dispatch(Action::Step(Back));
    assert_eq!(redraws.get(), 1);
    drop(subscriber);
    dispatcher.dispatch(Action::Step(Back));
    assert_eq!(redraws.get(), 1);
}
