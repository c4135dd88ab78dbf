//! Lesson files: the page's own, one of each version, and faulty ones.

use super::story;
use structurizer::story::Event;
use structurizer::strategy::Strategy;
use structurizer::teach::course::Topic;
use structurizer::teach::exercise::{Question, Task};
use structurizer::teach::glossary::terms_in;
use structurizer::teach::lesson::{Lesson, Page, Setting, prose};
use structurizer::trace::{Phrase, Stage, Subject};

const VERSION_1: &str = include_str!("../../data/lessons/version-1.lesson");

/// The page's own lessons, in the order of its menu.
fn course() -> Vec<(String, Lesson)> {
    let catalogue = include_str!("../../../web/src/teach/lesson/catalogue.rs");
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/lessons")).unwrap();
    let read = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let lesson = Lesson::read(&std::fs::read_to_string(path).unwrap()).expect(&name);
        (name, lesson)
    };
    let mut lessons: Vec<_> = files.map(|file| read(file.unwrap().path())).collect();
    lessons.sort_by_key(|(name, _)| catalogue.find(&format!("\"{name}\"")).expect(name));
    lessons
}

/// A lesson of one page, on the graph of `VERSION_1`.
fn lesson_with(page: &str) -> Lesson {
    let start = VERSION_1.split("## ").next().unwrap();
    Lesson::read(&format!("{start}## Page\n{page}")).unwrap()
}

#[test]
fn the_pages_own_lessons_get_the_pictures_that_they_expect() {
    let mut faults = Vec::new();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for (name, lesson) in course() {
        faults.extend(lesson.pages.iter().filter_map(|page| {
            Some(format!("{name}, {}: {}", page.title, lesson.check(page).err()?))
        }));
        let last = lesson.pages.last().unwrap();
        let words = squeezed(&last.paragraphs.concat());
        assert!(!last.edits.is_empty(), "{name} ends with no edit");
        assert!(last.edits.iter().all(|edit| words.contains(&squeezed(&edit.new))), "{name}");
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// All that a page shows beside its prose: its steps, its question and its selection's card.
fn words_around(lesson: &Lesson, page: &Page) -> Vec<String> {
    let story = lesson.story(page.options()).unwrap();
    let Setting { topic, steps, select, ask, .. } = page.setting(&story, &lesson.input.text);
    let course = topic.map(|topic| topic.record(story.names()).unwrap());
    let (mut words, walks) = (Vec::new(), steps.start() < steps.end());
    for step in steps.clone() {
        let frame = course.as_ref().map(|course| course.frame(story.names(), step));
        words.extend(frame.iter().flat_map(|it| &it.tables).flat_map(|it| it.columns.clone()));
        let sentence = frame.map_or_else(|| story.moment(step).sentence, |frame| frame.sentence);
        words.extend(walks.then(|| sentence.to_string()));
    }
    let card = |subject| story.explain(subject, &story.moment(*steps.start())).sentence;
    words.extend(select.map(|subject| card(subject).to_string()));
    if let Some(question) = ask {
        words.extend([
            Task::new(&story, question).prompt.to_string(),
            question.kind().rule().into(),
        ]);
    }
    words
}

#[test]
fn the_course_uses_no_term_before_the_page_that_introduces_it() {
    let (mut known, mut early) = (Vec::new(), Vec::new());
    let terms = |text: &str| terms_in(text).into_iter().map(|(_, term)| term.name);
    for (name, lesson) in course() {
        for page in &lesson.pages {
            let mut words = words_around(&lesson, page);
            for phrase in page.paragraphs.iter().flat_map(|paragraph| prose(paragraph, None)) {
                match phrase {
                    (Phrase::Text(text), true) => known.extend(terms(&text)),
                    (Phrase::Text(text), false) => words.push(text),
                    _ => {}
                }
            }
            for text in words {
                let unknown = terms(&text).filter(|term| !known.contains(term));
                early.extend(
                    unknown.map(|term| format!("{name}, {}: {term} in {text}", page.title)),
                );
            }
        }
    }
    assert!(known.contains(&"Launcher") && early.is_empty(), "{early:#?}");
}

#[test]
fn a_page_that_expects_another_picture_is_told_what_there_is() {
    let check = |claims: &str| {
        let lesson = lesson_with(&format!("at: end of launchers\npoint: rows, test\n{claims}"));
        lesson.check(&lesson.pages[0]).map_err(|fault| fault.message)
    };
    for (right, wrong, found) in [
        ("6 blocks", "5 blocks", "has 6"),
        ("2 loops", "1 loop", "has 2"),
        ("2 intervals", "3 intervals", "has 2"),
        ("0 synthetic loops", "2 synthetic loops", "has 0"),
        ("0 labelled blocks", "2 labelled blocks", "has 0"),
        ("1 trampoline", "2 trampolines", "has 1"),
        ("2 launchers", "1 launcher", "has 2"),
        ("lit lines 2 4", "lit line 2", "are [2, 4]"),
        ("says launcher", "says dispatcher", "say so"),
        ("next is left of done", "done is left of next", "not drawn so"),
        ("done hangs under rows", "done hangs under test", "under `rows`"),
        ("cells comes before next", "next comes before cells", "not written so"),
        ("jump test -> done reads break 0", "jump test -> done reads break", "reads `break 0`"),
    ] {
        assert_eq!(check(&format!("expect: {right}")), Ok(()));
        assert!(
            check(&format!("expect: {right}, {wrong}")).unwrap_err().ends_with(found),
            "{wrong}"
        );
    }
    let edited =
        |edit| check(&format!("expect: 1 trampoline\nedit: {edit}\nexpect: 0 trampolines"));
    assert_eq!(edited("done, cells => next, cells"), Ok(()));
    assert!(edited("entry => start").unwrap_err().ends_with("has 1"));
    assert!(edited("exit => start").unwrap_err().contains("no `exit` to edit"));
}

#[test]
fn a_page_names_its_strategy_and_that_ones_stages() {
    let own =
        Strategy::Ramsey.stages().filter(|it| Strategy::Vkd3d.stage_named(it.name()).is_none());
    let stage = own.last().unwrap();
    let name = stage.name().to_lowercase();
    let lesson = lesson_with(&format!("## Second\nat: {name}\nstrategy: ramsey\n## Third"));
    let strategies: Vec<_> = lesson.pages.iter().map(|page| page.strategy).collect();
    assert_eq!(strategies, [Strategy::Vkd3d, Strategy::Ramsey, Strategy::Ramsey]);
    let story = lesson.story(Strategy::Ramsey).unwrap();
    let steps = lesson.pages[2].setting(&story, &lesson.input.text).steps;
    assert_eq!(story.stage_at(*steps.start()), stage);
    assert!(Lesson::read(&VERSION_1.replace("dominators cells", &name)).is_err());
}

#[test]
fn settings_are_told_from_prose() {
    let lesson = lesson_with("Ask: back-edges\nWords.\n\nPOINT : rows, test -> done");
    let setting = lesson.pages[0].setting(&lesson.story(Strategy::Vkd3d).unwrap(), "");
    assert_eq!((setting.ask, setting.point.len()), (Some(Question::BackEdges), 2));
    assert_eq!(lesson.pages[0].paragraphs, ["Words."]);
    for words in [
        "https://example.com/notes has more",
        "Ask: why?",
        "Point: a loop has one header and so\nit has one way in.",
        "Note: rows",
        "Ask: your neighbour",
        "Strategy: divide and conquer",
        "Edit: fixed a typo",
        "Expect: a surprise",
        "Here is what to\nexpect: two loops.",
    ] {
        assert_eq!(lesson_with(words).pages[0].paragraphs, [words.replace('\n', " ")]);
    }
}

#[test]
fn a_misspelt_first_line_still_marks_a_lesson() {
    for line in ["structuriser lesson 1", "Structurizer leson 1", "structurizer-lesson"] {
        assert!(Lesson::is_one(&VERSION_1.replace("structurizer lesson 1", line)), "{line}");
    }
    for graph in ["# structurizer lesson 1\na -> b", "structurizer_lesson -> b"] {
        assert!(!Lesson::is_one(graph), "{graph}");
    }
}

#[test]
fn a_file_of_version_1_opens_however_it_was_saved() {
    for text in [VERSION_1.into(), format!("\u{feff}\n{}", VERSION_1.replace('\n', " \r\n"))] {
        assert!(Lesson::is_one(&text));
        let lesson = Lesson::read(&text).unwrap();
        let story = lesson.story(Strategy::Vkd3d).unwrap();
        assert_eq!(
            (&*lesson.title, &*lesson.file_name),
            ("Every feature of version 1", "two loops.cfg")
        );
        let [first, walk, pointing, analysis, question] =
            [0, 1, 2, 3, 4].map(|page| lesson.pages[page].setting(&story, &lesson.input.text));
        assert_eq!((first.steps, lesson.pages[0].paragraphs.len()), (0..=0, 2));
        assert!(
            matches!(story.events()[*walk.steps.start()], Event::Dominator(block) if block.number() == 3)
        );
        assert_eq!(walk.steps.end() + 1, story.steps_of(Stage::Dominators).end);
        use Subject::{Block, Edge, Label, Statement, Trampoline};
        assert!(matches!(
            pointing.point[..],
            [Block(_), Edge(_), Statement(_), Label(_), Trampoline(_)]
        ));
        assert_eq!(lesson.pages[3].shows, [true, false, false, true, true, false, true, true]);
        assert_eq!((pointing.select.is_some(), analysis.topic), (true, Some(Topic::Frontiers)));
        assert!(matches!(question.ask, Some(Question::LoopBlocks(_))));
        let spell = |(phrase, is_stressed)| match phrase {
            Phrase::Text(text) if is_stressed => format!("<{text}>"),
            Phrase::Text(text) => text,
            Phrase::Code(text) => format!("({text})"),
            Phrase::Subject(text, _) => format!("[{text}]"),
        };
        assert_eq!(
            prose(&lesson.pages[0].paragraphs[0], Some(&story))
                .into_iter()
                .map(spell)
                .collect::<String>(),
            "A <new term>, (code), the block [rows], the edge [test → done], 2 * 3 * 4 and <b>no markup</b>."
        );
    }
}

#[test]
fn a_fault_is_told_with_its_place() {
    for (old, new, expected) in [
        ("lesson 1", "lesson 2", "1:21 this lesson is of version 2"),
        ("lesson 1", "lesson", "1:1 a lesson's first line must be"),
        ("structurizer", "structuriser", "1:1 a lesson's first line must be"),
        ("select: next", "strategy: ramsy", "30:11 there is no strategy `ramsy`"),
        ("select: next", "expect: 2 lops", "30:9 `2 lops` is nothing that a page can expect"),
        ("select: next", "edit: rows", "30:7 this edit has no `=>`"),
        ("select: next", "point: line 6", "30:8 this graph has no `line 6`"),
        ("# Every", "Every", "3:1 the lesson's title must come here"),
        ("rows\n```", "rows\n", "7:1 this graph has no end"),
        ("next  -> rows", "rows -> next", "12:1 block `rows` is defined twice"),
        ("## Defaults", "Defaults", "15:1 a page must come here"),
        ("until:", "untill:", "23:1 there is no setting `untill`"),
        (
            "at: dominators cells",
            "at: dominator cells",
            "22:5 there is no stage or analysis `dominator`",
        ),
        ("at: dominators cells", "at: dominators cell", "22:16 this graph has no `cell`"),
        ("at: dominators cells", "at: loops entry", "22:5 this graph has no step `loops entry`"),
        ("end of dominators", "read", "23:8 the page cannot walk"),
        ("graph, dominators", "graph, tree", "24:14 there is no view `tree`"),
        ("trampoline cells", "trampoline rows", "29:58 this graph has no `trampoline rows`"),
        ("frontiers test", "ssa", "33:5 this function assigns no variable twice"),
        ("loop test -> cells", "loop test -> done", "36:6 this graph has no question"),
    ] {
        let text = VERSION_1.replacen(old, new, 1);
        let fault = Lesson::read(&text).unwrap_err();
        let (line, column) = fault.span.unwrap().line_and_column(&text);
        assert!(
            format!("{line}:{column} {fault}").starts_with(expected),
            "{line}:{column} {fault}"
        );
    }
}

#[test]
fn no_cut_or_gap_makes_a_lesson_panic() {
    let text = VERSION_1.replace("rows", "rōws");
    let places: Vec<_> = text.char_indices().map(|(place, _)| place).collect();
    for pair in places.windows(2) {
        for damaged in [text[..pair[0]].into(), format!("{}{}", &text[..pair[0]], &text[pair[1]..])]
        {
            if let Some(span) = Lesson::read(&damaged).err().and_then(|fault| fault.span) {
                assert!(damaged.get(span.range()).is_some());
            }
        }
    }
}

#[test]
fn a_page_makes_do_on_an_edited_graph() {
    let (lesson, edited) = (Lesson::read(VERSION_1).unwrap(), story("rows -> other"));
    let settings: Vec<_> = lesson.pages.iter().map(|page| page.setting(&edited, "")).collect();
    assert_eq!(*settings[1].steps.start(), edited.steps_of(Stage::Dominators).start);
    assert_eq!((settings[2].point.len(), settings[4].ask), (1, None));
}

#[test]
fn prose_that_looks_like_a_wrong_setting_stays_and_is_pointed_out() {
    for (before, page, expected) in [
        ("This file", 0, "this setting stands before the first page"),
        ("select: next", 2, "this graph has no `be careful`"),
    ] {
        let line = "Point: be careful";
        let text = VERSION_1.replacen(before, &format!("{line}\n{before}"), 1);
        let lesson = Lesson::read(&text).unwrap();
        assert!((lesson.summary.clone() + &lesson.pages[page].paragraphs.concat()).contains(line));
        assert_eq!(lesson.check(&lesson.pages[page]).unwrap_err().message, expected);
    }
}
