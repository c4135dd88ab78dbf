//! The lines of a lesson file.

use super::{Anchor, Field, Lesson, MAX_LESSON, Page, VIEWS};
use crate::ir::{Diagnostic, Span};
use crate::read::LESSON_MAGIC as MAGIC;

const VERSION: &str = "1";
const FENCE: &str = "```";

struct Parser<'a> {
    text: &'a str,
    lines: std::iter::Peekable<std::str::Lines<'a>>,
}

impl Lesson {
    /// Reads the file alone, and so does not notice a name that its input lacks.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        if text.len() > MAX_LESSON {
            return Err(Diagnostic::new(
                "this lesson is larger than 64 kB, which is the limit",
                "split it in two",
            ));
        }
        let mut parser =
            Parser { text, lines: text.trim_start_matches('\u{feff}').lines().peekable() };
        parser.version()?;
        let title = parser.next_line();
        let Some(title) = title.text.strip_prefix("# ") else {
            return Err(
                title.fault("the lesson's title must come here".into(), "write it as `# Title`")
            );
        };
        let summary = parser.paragraphs()?.join(" ");
        let (file_name, input) = parser.input()?;
        let mut pages = Vec::new();
        let mut page = Page::default();
        page.shows[1] = true;
        while pages.is_empty() || parser.lines.peek().is_some() {
            page = parser.page(&page)?;
            pages.push(page.clone());
        }
        Ok(Self { title: title.trim().into(), summary, file_name, input, pages })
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
        match line.text.get(MAGIC.len()..).filter(|_| Lesson::is_one(&line.text)).map(str::trim) {
            Some(VERSION) => Ok(()),
            Some(other) if !other.is_empty() => Err(line.part(other).fault(
                format!("this lesson is of version {other}, and this Structurizer reads version {VERSION}"),
                "open it in a newer one",
            )),
            _ => Err(line.fault("a lesson starts with its version".into(), format!("write `{MAGIC} {VERSION}`"))),
        }
    }

    /// The prose up to the next heading or fence.
    fn paragraphs(&mut self) -> Result<Vec<String>, Diagnostic> {
        let is_prose =
            |line: &&str| !line.trim().starts_with("##") && !line.trim().starts_with(FENCE);
        let mut paragraphs = vec![String::new()];
        while let Some(line) = self.lines.next_if(is_prose).map(str::trim) {
            if setting(line).is_some_and(|(key, _)| KEYS.contains(&key)) {
                let help = "move it up, right under its page's heading";
                return Err(self
                    .field(line)
                    .fault("this setting stands among the prose".into(), help));
            }
            match paragraphs.last_mut().filter(|_| !line.is_empty()) {
                Some(open) => open.extend([if open.is_empty() { "" } else { " " }, line]),
                None => paragraphs.push(String::new()),
            }
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Ok(paragraphs)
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

    /// A page stays where the one before it ended, with the same views, unless it says otherwise.
    fn page(&mut self, before: &Page) -> Result<Page, Diagnostic> {
        let heading = self.next_line();
        let Some(title) = heading.text.strip_prefix("## ") else {
            let help = "start each with `## Heading`; a lesson has one graph and at least one page";
            return Err(heading.fault("a page must come here".into(), help));
        };
        let at = before.until.clone().unwrap_or(before.at.clone());
        let mut page =
            Page { title: title.trim().into(), shows: before.shows, at, ..Page::default() };
        self.skip_blanks();
        while let Some((key, value)) = self.lines.peek().and_then(|&line| setting(line.trim())) {
            self.lines.next();
            set(&mut page, &self.field(key), self.field(value))?;
        }
        page.paragraphs = self.paragraphs()?;
        Ok(page)
    }
}

const KEYS: [&str; 6] = ["at", "until", "show", "point", "select", "ask"];

/// The key and value of a line that starts with a lower-case word and a colon.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    (!key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase()))
        .then(|| (key, value.trim()))
}

fn set(page: &mut Page, key: &Field, value: Field) -> Result<(), Diagnostic> {
    match &*key.text {
        "at" => page.at = Anchor::parse(&value)?,
        "until" => page.until = Some(Anchor::parse(&value)?),
        "point" => page.point = value.text.split(',').map(|part| value.part(part.trim())).collect(),
        "select" => page.select = Some(value),
        "ask" => page.ask = Some(value),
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
