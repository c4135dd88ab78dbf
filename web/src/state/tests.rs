use super::*;
use Direction::{Back, Forward};
use std::cell::Cell;
use structurizer::debug::findings::Linter;
use structurizer::ir::{BlockId, Edge, Function};
use structurizer::read::{Format, Source};
use structurizer::strategy::Strategy;
use structurizer::view::listing::{Mark, Row, RowOptions, unfolded};

const GUARDED: &str = "guard -> body, done\nbody -> body, done\ndone -> return\n";
const NESTED: &str = "entry -> outer\nouter -> middle, done\nmiddle -> inner, next\n\
    inner -> test, middle\ntest -> done, inner\nnext -> outer\ndone -> return\n";

/// Gives the first reply to the state's request, for a file with this text, and returns its function.
fn list(state: &mut State, text: &str) -> Option<Function> {
    let module = Source::decode(text.as_bytes()).unwrap().parse();
    let summary = FileSummary {
        format: Some(Format::Cfg),
        functions: module.is_ok().into(),
        problems: module.clone().err().into_iter().collect(),
        ..FileSummary::default()
    };
    state.hear(JobEvent::Reply(AnalysisReply::Listed(summary, Some(text.into()))));
    module.ok()?.functions.into_iter().next()
}

/// Answers the state's request as a worker would, for a file with this text.
pub fn answer(state: &mut State, text: &str) {
    let options = state.request.as_ref().unwrap().job.options.clone();
    if let Some(function) = list(state, text) {
        let linter = Linter::new(Format::Cfg, text, options.strategy);
        let analysis = Analysis::of(Story::record(function, options), &linter);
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

fn block(state: &State, name: &str) -> BlockId {
    let function = &state.story().unwrap().function;
    function.graph.blocks().find(|&block| function.block_name(block) == name).unwrap()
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
    list(&mut state, "a -> b");
    state.apply(Action::Cancel);
    assert_eq!((state.file_name(), &*state.text.string, state.outdated), ("file", GUARDED, false));
}

#[test]
fn a_strategy_chosen_while_a_file_opens_applies_to_that_file() {
    let mut state = opened(GUARDED);
    state.apply(Action::Open(vec![File::text("other", "a -> b")]));
    state.apply(Action::Strategy(Strategy::Lean));
    answer(&mut state, "a -> b");
    assert_eq!((state.file_name(), state.story().unwrap().strategy), ("other", Strategy::Lean));
}

#[test]
fn a_paste_that_is_no_graph_leaves_the_file() {
    let mut state = opened(GUARDED);
    state.apply(Action::Paste("word".into()));
    answer(&mut state, "word");
    assert_eq!((state.file_name(), state.notice.is_some()), ("file", true));
}

#[test]
fn another_strategy_keeps_the_selection_and_the_folds() {
    let mut state = opened(NESTED);
    let folded = |state: &State| {
        let (story, moment) = state.story().zip(state.moment.as_ref()).unwrap();
        let rows = moment.rows(story, RowOptions::default());
        let shown = unfolded(&rows, &state.program_folds).map(|index| rows[index].subject);
        let (inner, after) = (block(state, "inner"), block(state, "done"));
        let listed = shown.filter(|&it| it == Subject::Block(inner) || it == Subject::Block(after));
        (state.graph.folds.members(story, inner).to_vec(), listed.collect::<Vec<_>>())
    };
    let (story, moment) = state.story().zip(state.moment.as_ref()).unwrap();
    let natural =
        |row: &&Row| row.line.label().is_some_and(|it| story.structure.loop_of(it).is_some());
    let rows = moment.rows(story, RowOptions::default());
    let outer = rows.iter().find(natural).unwrap().statement;
    let selection = Some(Subject::Block(block(&state, "done")));
    state.apply(Action::FoldProgram([outer].into_iter().collect()));
    state.apply(Action::Fold(FoldCommand::Toggle(block(&state, "inner"))));
    state.apply(Action::Select(selection));
    let before = folded(&state);
    assert_eq!((before.0.len(), before.1.len()), (2, 1));
    for strategy in [Strategy::Lean, Strategy::Vkd3d] {
        state.apply(Action::Strategy(strategy));
        answer(&mut state, NESTED);
        assert_eq!((state.selection, &folded(&state)), (selection, &before));
    }
}

#[test]
fn a_tour_goes_on_from_an_edge() {
    let mut state = opened(NESTED);
    let visit = |state: &mut State, target| {
        state.apply(Action::Visit(target, Forward));
        state.selection.unwrap()
    };
    let trampolines = VisitTarget::Marks(Mark::Trampoline);
    let first = visit(&mut state, trampolines);
    let related = &state.explanation.as_ref().unwrap().related;
    let cause = related.iter().copied().find(|it| matches!(it, Subject::Edge(_)));
    state.apply(Action::Select(Some(cause.unwrap())));
    assert_ne!(visit(&mut state, trampolines), first);

    let (from, to) = (block(&state, "middle"), block(&state, "inner"));
    state.apply(Action::Select(None));
    state.apply(Action::Select(Some(Subject::Edge(Edge { from, to }))));
    assert_eq!(visit(&mut state, VisitTarget::Blocks), Subject::Block(to));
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
