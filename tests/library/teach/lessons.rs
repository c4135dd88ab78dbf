//! Lesson files: the page's own, one of each version, and faulty ones.

use super::story;
use structurizer::story::Event;
use structurizer::teach::course::Topic;
use structurizer::teach::exercise::Question;
use structurizer::teach::lesson::{Lesson, prose};
use structurizer::trace::{Phrase, Stage, Subject};

const VERSION_1: &str = include_str!("../../data/lessons/version-1.lesson");

#[test]
fn the_pages_own_lessons_name_only_what_their_graphs_have() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/lessons")).unwrap();
    let paths =
        files.map(|file| file.unwrap().path()).filter(|it| it.extension().unwrap() == "lesson");
    let read = |path| {
        Lesson::read(&std::fs::read_to_string(&path).unwrap()).map_err(|fault| (path, fault))
    };
    assert_eq!(paths.map(read).map(Result::unwrap).count(), 8);
}

#[test]
fn a_file_of_version_1_opens_however_it_was_saved() {
    for text in [VERSION_1.into(), format!("\u{feff}\n{}", VERSION_1.replace('\n', " \r\n"))] {
        assert!(Lesson::is_one(&text));
        let lesson = Lesson::read(&text).unwrap();
        let story = lesson.story().unwrap();
        assert_eq!(
            (&*lesson.title, &*lesson.file_name),
            ("Every feature of version 1", "two loops.cfg")
        );
        let [first, walk, pointing, analysis, question] =
            [0, 1, 2, 3, 4].map(|page| lesson.pages[page].setting(&story));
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
        assert_eq!(lesson.pages[3].shows, [true, false, false, true, true, true, true]);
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
        ("lesson 1", "lesson", "1:1 a lesson starts with its version"),
        ("# Every", "Every", "3:1 the lesson's title must come here"),
        ("rows\n```", "rows\n", "7:1 this graph has no end"),
        ("next  -> rows", "rows -> next", "12:1 block `rows` is defined twice"),
        ("## Defaults", "Defaults", "15:1 a page must come here"),
        ("A second", "at: order\nA second", "19:1 this setting stands among the prose"),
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
    let settings: Vec<_> = lesson.pages.iter().map(|page| page.setting(&edited)).collect();
    assert_eq!(*settings[1].steps.start(), edited.steps_of(Stage::Dominators).start);
    assert_eq!((settings[2].point.len(), settings[4].ask), (1, None));
}
