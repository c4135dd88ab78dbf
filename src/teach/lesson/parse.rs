//! The lines of a lesson file.

use super::{Anchor, Claim, Edit, Field, Lesson, MAX_LESSON, Page, VIEWS};
use crate::ir::{Diagnostic, Span};
use crate::read::LESSON_MAGIC as MAGIC;
use crate::strategy::{Irreducible, Strategy};
use crate::teach::exercise::Kind;

const VERSION: &str = "1";
const FENCE: &str = "```";
const KEYS: [&str; 10] =
    ["at", "until", "show", "point", "select", "ask", "strategy", "irreducible", "edit", "expect"];
/// The most edits of a page. Each takes a run to check.
const MAX_EDITS: usize = 8;
/// The most words between two commas of a line that is taken for a setting when in doubt.
const MAX_VALUE_WORDS: usize = 5;

struct Parser<'a> {
    text: &'a str,
    lines: std::iter::Peekable<std::str::Lines<'a>>,
    in_doubt: InDoubt,
}

/// What to make of a line such as `Point: be careful`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InDoubt {
    Setting,
    Prose,
}

impl Lesson {
    /// Reads the file alone, and so does not notice a name that its input lacks.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Self::parse_with(text, InDoubt::Setting)
    }

    pub(super) fn parse_with(text: &str, in_doubt: InDoubt) -> Result<Self, Diagnostic> {
        if text.len() > MAX_LESSON {
            return Err(Diagnostic::new(
                "this lesson is larger than 64 kB, which is the limit",
                "split it in two",
            ));
        }
        let mut parser = Parser {
            text,
            lines: text.trim_start_matches('\u{feff}').lines().peekable(),
            in_doubt,
        };
        parser.version()?;
        let title = parser.next_line();
        let Some(title) = title.text.strip_prefix("# ") else {
            return Err(
                title.fault("the lesson's title must come here".into(), "write it as `# Title`")
            );
        };
        let (strays, summary) = parser.body(false);
        if let Some((key, _)) = strays.first() {
            let help = "move it down, under its page's heading";
            return Err(key.fault("this setting stands before the first page".into(), help));
        }
        let (file_name, input) = parser.input()?;
        let mut pages = Vec::new();
        let mut page = Page::default();
        page.shows[1] = true;
        while pages.is_empty() || parser.lines.peek().is_some() {
            page = parser.page(&page)?;
            pages.push(page.clone());
        }
        Ok(Self { title: title.trim().into(), summary: summary.join(" "), file_name, input, pages })
    }
}

impl Parser<'_> {
    fn field(&self, part: &str) -> Field {
        Field { text: part.into(), span: Span::of(part, self.text) }
    }

    fn skip_blanks(&mut self) {
        while self.lines.next_if(|line| line.trim().is_empty()).is_some() {}
    }

    /// The next line that is not blank, or else the empty end of the file.
    fn next_line(&mut self) -> Field {
        self.skip_blanks();
        let line = self.lines.next().unwrap_or(&self.text[self.text.len()..]);
        self.field(line.trim())
    }

    fn version(&mut self) -> Result<(), Diagnostic> {
        let line = self.next_line();
        let parts = line.text.split_at_checked(MAGIC.len());
        match parts.filter(|(start, _)| start.eq_ignore_ascii_case(MAGIC)).map(|(_, rest)| rest.trim()) {
            Some(VERSION) => Ok(()),
            Some(other) if other.starts_with(|it: char| it.is_ascii_digit()) => Err(line.part(other).fault(
                format!("this lesson is of version {other}, and this Structurizer reads version {VERSION}"),
                "open it in a newer one",
            )),
            _ => Err(line.fault(format!("a lesson's first line must be `{MAGIC} {VERSION}`"), "check its spelling")),
        }
    }

    /// The settings and the paragraphs up to the next heading or fence.
    fn body(&mut self, is_page: bool) -> (Vec<(Field, Field)>, Vec<String>) {
        let is_inside =
            |line: &&str| !line.trim().starts_with("##") && !line.trim().starts_with(FENCE);
        let (mut settings, mut paragraphs) = (Vec::new(), vec![String::new()]);
        let mut is_on_top = is_page;
        self.skip_blanks();
        while let Some(line) = self.lines.next_if(is_inside).map(str::trim) {
            if let Some((key, value)) = setting(line, is_on_top, self.in_doubt) {
                settings.push((self.field(key), self.field(value)));
                continue;
            }
            is_on_top = false;
            match paragraphs.last_mut().filter(|_| !line.is_empty()) {
                Some(open) => open.extend([if open.is_empty() { "" } else { " " }, line]),
                None => paragraphs.push(String::new()),
            }
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        (settings, paragraphs)
    }

    fn input(&mut self) -> Result<(String, Field), Diagnostic> {
        let opener = self.next_line();
        let Some(name) = opener.text.strip_prefix(FENCE).map(str::trim) else {
            let help = format!("put it between two lines of {FENCE}, before the first page");
            return Err(opener.fault("the lesson's graph must come here".into(), help));
        };
        let unclosed = || {
            opener.fault("this graph has no end".into(), format!("close it with a line of {FENCE}"))
        };
        let first = self.lines.peek().copied().ok_or_else(unclosed)?;
        let closer = self.lines.find(|line| line.trim() == FENCE).ok_or_else(unclosed)?;
        let [start, end] = [first, closer].map(|line| Span::of(line, self.text).range().start);
        Ok((
            if name.is_empty() { "lesson" } else { name }.into(),
            self.field(&self.text[start..end]),
        ))
    }

    /// A page stays where the one before it ended, with the same views, strategy and repair, unless it says otherwise.
    fn page(&mut self, before: &Page) -> Result<Page, Diagnostic> {
        let heading = self.next_line();
        let Some(title) = heading.text.strip_prefix("## ") else {
            let help = "start each with `## Heading`; a lesson has one graph and at least one page";
            return Err(heading.fault("a page must come here".into(), help));
        };
        let at = before.until.clone().unwrap_or(before.at.clone());
        let (mut settings, paragraphs) = self.body(true);
        let (title, &Page { shows, strategy, irreducible, .. }) = (title.trim().into(), before);
        let mut page = Page {
            title,
            span: heading.span,
            paragraphs,
            shows,
            strategy,
            irreducible,
            at,
            ..Page::default()
        };
        // The strategy decides which stages there are.
        settings.sort_by_key(|(key, _)| !key.text.eq_ignore_ascii_case("strategy"));
        settings.into_iter().try_for_each(|(key, value)| set(&mut page, &key, value))?;
        Ok(page)
    }
}

/// The key and value of a line that is a setting, or a misspelt one.
///
/// Right under a heading, any lower-case word with a colon starts one, unless it runs on as a URL
/// does. Elsewhere, or with a capital, it may be prose, so both parts must look right.
fn setting(line: &str, is_on_top: bool, in_doubt: InDoubt) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_known = KEYS.iter().any(|known| known.eq_ignore_ascii_case(key.trim_end()));
    let is_setting = if is_on_top
        && !key.is_empty()
        && key.bytes().all(|it| it.is_ascii_lowercase())
    {
        is_known || value.starts_with(char::is_whitespace)
    } else {
        in_doubt == InDoubt::Setting && is_known && looks_like_value(key.trim_end(), value.trim())
    };
    is_setting.then(|| (key.trim_end(), value.trim()))
}

fn looks_like_value(key: &str, text: &str) -> bool {
    let is_long = |part: &str| part.split_whitespace().count() > MAX_VALUE_WORDS;
    let is_sentence = text.ends_with(['.', '?', '!', ':']) || text.split(',').any(is_long);
    let whole = Field { text: text.into(), ..Field::default() };
    match (&*key.to_ascii_lowercase(), text.split_once(' ')) {
        ("edit", _) => text.contains("=>"),
        _ if text.is_empty() || is_sentence => false,
        ("expect", _) => whole.items().any(|claim| Claim::parse(claim).is_ok()),
        ("strategy", _) => Strategy::named(text).is_some(),
        ("irreducible", _) => Irreducible::named(text).is_some(),
        ("ask", Some((first, _))) => Kind::named(first).is_some(),
        _ => true,
    }
}

fn set(page: &mut Page, key: &Field, value: Field) -> Result<(), Diagnostic> {
    match &*key.text.to_ascii_lowercase() {
        "at" => page.at = Anchor::parse(&value, page.strategy)?,
        "until" => page.until = Some(Anchor::parse(&value, page.strategy)?),
        "point" => page.point = value.items().collect(),
        "select" => page.select = Some(value),
        "ask" => page.ask = Some(value),
        "strategy" => {
            let unknown = || value.unknown("strategy", &Strategy::ALL.map(Strategy::name));
            page.strategy = Strategy::named(&value.text).ok_or_else(unknown)?;
        }
        "irreducible" => {
            let unknown = || value.unknown("repair", &Irreducible::ALL.map(Irreducible::name));
            page.irreducible = Irreducible::named(&value.text).ok_or_else(unknown)?;
        }
        "edit" if page.edits.len() == MAX_EDITS => {
            let message = format!("a page has at most {MAX_EDITS} edits");
            return Err(key.fault(message, "start another page"));
        }
        "edit" => {
            let Some((old, new)) = value.text.split_once("=>") else {
                return Err(value.fault("this edit has no `=>`".into(), "write `OLD => NEW`"));
            };
            let (old, new) = (value.part(old.trim()), new.trim().into());
            page.edits.push(Edit { old, new, claims: Vec::new() });
        }
        "expect" => {
            let claims = page.edits.last_mut().map_or(&mut page.claims, |edit| &mut edit.claims);
            claims.extend(value.items().map(Claim::parse).collect::<Result<Vec<_>, _>>()?);
        }
        "show" => {
            page.shows = Default::default();
            for word in value.text.split([' ', ',']).filter(|word| !word.is_empty()) {
                let view = VIEWS.iter().position(|&view| view == word);
                page.shows[view.ok_or_else(|| value.part(word).unknown("view", &VIEWS))?] = true;
            }
        }
        _ => return Err(key.unknown("setting", &KEYS)),
    }
    Ok(())
}

impl Field {
    pub(super) fn unknown(&self, what: &str, known: &[&str]) -> Diagnostic {
        self.fault(
            format!("there is no {what} `{}`", self.text),
            format!("write one of {}", known.join(", ")),
        )
    }
}
