//! What a page expects of its picture, so that its words cannot drift away from it unnoticed.

use super::anchor::{Setting, block, subject};
use super::{Field, Page};
use crate::ir::Diagnostic;
use crate::program::{Counts, LabelKind};
use crate::story::{Moment, Story};
use crate::trace::Subject;
use crate::verify::structured::Constructs;
use crate::view::draw::{Diagram, Diagrams};
use crate::view::listing::{Line, Mark, Row, RowOptions};

#[derive(Clone, Debug)]
pub(super) struct Claim {
    written: Field,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Count(usize, Counter),
    /// The lines of the source that are lit, from 1.
    Lit(Vec<usize>),
    Says(String),
    Relation(Field, Relation, Field),
}

#[derive(Clone, Copy, Debug)]
enum Relation {
    LeftOf,
    Under,
    Before,
    Reads,
}

const RELATIONS: [(&str, Relation); 4] = [
    (" reads ", Relation::Reads),
    (" is left of ", Relation::LeftOf),
    (" hangs under ", Relation::Under),
    (" comes before ", Relation::Before),
];

type Counter = fn(&Picture) -> usize;

const COUNTERS: [(&str, Counter); 11] = [
    ("blocks", |it| it.story.function.graph.len()),
    ("intervals", |it| it.moment.chart.begins.values().iter().flatten().count()),
    ("loops", |it| it.count_rows(|row| matches!(row.line, Line::Loop(_)))),
    ("synthetic loops", |it| {
        let kinds = it.story.structure.labelled.labels();
        let is_natural = |label| matches!(kinds[label], LabelKind::Natural { .. });
        it.count_rows(|row| matches!(row.line, Line::Loop(label) if !is_natural(label)))
    }),
    ("labelled blocks", |it| it.count_rows(|row| matches!(row.line, Line::Labelled(_)))),
    ("trampolines", |it| it.count_marks(Mark::Trampoline)),
    ("launchers", |it| it.count_marks(Mark::Launcher)),
    ("violations", |it| Constructs::of(&it.story.function).violations().len()),
    ("copied blocks", |it| it.counts.copies),
    ("stores", |it| it.counts.stores),
    ("tests", |it| it.counts.tests),
];

/// What the views show at the last step of a page.
pub(super) struct Picture<'a> {
    story: &'a Story,
    moment: Moment,
    diagrams: Diagrams,
    rows: Vec<Row>,
    /// Those of the finished program, in the form that is shown.
    counts: Counts,
    lit_lines: Vec<usize>,
    /// The step's sentence, and the cells of its tables.
    words: Vec<String>,
}

impl<'a> Picture<'a> {
    pub fn new(page: &Page, story: &'a Story, text: &str) -> Self {
        let Setting { topic, steps, lines, .. } = page.setting(story, text);
        let course = topic.and_then(|topic| topic.record(story.names()).ok());
        let moment = story.moment(if topic.is_some() { 0 } else { *steps.end() });
        let words = match course.map(|course| course.frame(story.names(), *steps.end())) {
            Some(frame) => {
                let rows = frame.tables.into_iter().flat_map(|table| table.rows);
                let cells = rows.flat_map(|row| row.cells).map(|cell| cell.text);
                cells.chain([frame.sentence.to_string()]).collect()
            }
            None => vec![moment.sentence.to_string()],
        };
        let [.., is_lowered, _] = page.shows;
        let rows = moment.rows(story, RowOptions { is_lowered, ..RowOptions::default() });
        let lit_lines = lines.iter().map(|line| line + 1).collect();
        let structure = &story.structure;
        let counts = if is_lowered { &structure.program } else { &structure.labelled }.counts();
        Self { story, moment, diagrams: Diagrams::new(story), rows, counts, lit_lines, words }
    }

    fn count_rows(&self, is_wanted: impl Fn(&Row) -> bool) -> usize {
        self.rows.iter().filter(|row| is_wanted(row)).count()
    }

    /// A lowered trampoline has several rows, and is still one.
    fn count_marks(&self, mark: Mark) -> usize {
        let marked = self.rows.iter().filter(|row| row.mark == Some(mark));
        marked.map(|row| row.subject).collect::<foldhash::HashSet<_>>().len()
    }

    fn first_row(&self, thing: Subject) -> Option<usize> {
        self.rows.iter().position(|row| row.subject == thing)
    }

    /// What the picture has instead, if the relation does not hold.
    fn deny(
        &self,
        first: &Field,
        relation: Relation,
        second: &Field,
    ) -> Result<Option<String>, Diagnostic> {
        let (story, names) = (self.story, self.story.names());
        let thing = subject(story, first)?;
        let unless = |holds: bool, found: &str| (!holds).then(|| found.to_owned());
        Ok(match relation {
            Relation::LeftOf => {
                let graph = Diagram::Graph(self.diagrams.graph(&self.moment));
                let [first, second] =
                    [thing, subject(story, second)?].map(|it| graph.locate(story, it));
                let holds = first.zip(second).is_some_and(|(a, b)| a.right <= b.left);
                unless(holds, "the graph is not drawn so")
            }
            Relation::Under => {
                let parent = block(story, &first.text).and_then(|it| story.dominators.parent(it));
                let name = parent.map_or("nothing".into(), |parent| names.block(parent));
                unless(name == second.text, &format!("it hangs under `{name}`"))
            }
            Relation::Before => {
                let rows = self.first_row(thing).zip(self.first_row(subject(story, second)?));
                unless(rows.is_some_and(|(a, b)| a < b), "the structure is not written so")
            }
            Relation::Reads => {
                let rows = self.rows.iter().filter(|row| row.subject == thing);
                let lines: Vec<_> = rows.map(|row| names.line(row.line)).collect();
                let wanted = second.text.replace("->", "→");
                let holds = lines.iter().any(|line| line.trim_end_matches(" {") == wanted);
                unless(holds, &format!("it reads `{}`", lines.join(" ")))
            }
        })
    }
}

impl Claim {
    pub fn parse(written: Field) -> Result<Self, Diagnostic> {
        let form = Form::parse(&written).ok_or_else(|| {
            let help = "write such as `2 loops`, `lit lines 2 6`, `says WORDS`, `a is left of b`, `a hangs under b`, `a comes before b` or `a reads CODE`";
            written.fault(format!("`{}` is nothing that a page can expect", written.text), help)
        })?;
        Ok(Self { written, form })
    }

    pub fn check(&self, picture: &Picture) -> Result<(), Diagnostic> {
        let found = match &self.form {
            Form::Count(count, counter) => Some(counter(picture))
                .filter(|found| found != count)
                .map(|found| format!("the picture has {found}")),
            Form::Lit(lines) => (*lines != picture.lit_lines)
                .then(|| format!("the lit lines are {:?}", picture.lit_lines)),
            Form::Says(words) => (!picture.words.iter().any(|said| said.contains(words)))
                .then(|| "neither the step nor its tables say so".into()),
            Form::Relation(first, relation, second) => picture.deny(first, *relation, second)?,
        };
        found.map_or(Ok(()), |found| {
            let message = format!("this page expects `{}`, but {found}", self.written.text);
            Err(self.written.fault(message, "its words may no longer fit the picture"))
        })
    }
}

impl Form {
    fn parse(written: &Field) -> Option<Self> {
        let text = &written.text;
        if let Some(words) = text.strip_prefix("says ") {
            return Some(Self::Says(words.trim().into()));
        }
        if let Some(lines) = text.strip_prefix("lit lines ").or(text.strip_prefix("lit line ")) {
            let lines = lines.split_whitespace().map(|line| line.parse().ok());
            return lines.collect::<Option<_>>().map(Self::Lit);
        }
        let related = RELATIONS.iter().find_map(|&(words, relation)| {
            let (first, second) = text.split_once(words)?;
            Some(Self::Relation(written.part(first.trim()), relation, written.part(second.trim())))
        });
        related.or_else(|| {
            let (count, noun) = text.split_once(' ')?;
            let is_it = |name: &str| name.trim_end_matches('s') == noun.trim_end_matches('s');
            let &(_, counter) = COUNTERS.iter().find(|(name, _)| is_it(name))?;
            Some(Self::Count(count.parse().ok()?, counter))
        })
    }
}
