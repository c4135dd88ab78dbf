//! The text in a label: plain, a record, or HTML.

use super::tokens::{Kind, Token};

#[derive(Default)]
pub struct Label {
    pub lines: Vec<String>,
    /// The fields from which LLVM draws edges, as port and text.
    pub ports: Vec<(String, String)>,
    line: String,
    port: String,
}

impl Label {
    pub fn new(token: Option<&Token>, shape: &str) -> Self {
        let mut label = Self::default();
        match token {
            Some(token) if token.kind == Kind::Html => label.add_html(&token.value),
            Some(token) => label.add_escaped(&token.value, shape.ends_with("record")),
            None => {}
        }
        label.end_line();
        label
    }

    fn add_escaped(&mut self, mut text: &str, is_record: bool) {
        let is_special = |byte| match byte {
            b'\\' | b'\n' | b'\r' => true,
            b'{' | b'}' | b'|' | b'<' => is_record,
            _ => false,
        };
        while let Some(at) = text.bytes().position(is_special) {
            self.line.push_str(&text[..at]);
            let (special, rest) = (text.as_bytes()[at], &text[at + 1..]);
            let mut chars = rest.chars();
            text = match (special, chars.next()) {
                // LLVM wraps long instructions so.
                (b'\\', _) if rest.starts_with("l...") => &rest[4..],
                (b'\\', Some(escaped)) => {
                    match escaped {
                        'l' | 'n' | 'r' => self.end_line(),
                        'N' | 'G' | 'E' => {}
                        _ => self.line.push(escaped),
                    }
                    chars.as_str()
                }
                (b'<', _) => {
                    let (port, rest) = rest.split_once('>').unwrap_or((rest, ""));
                    self.port = port.trim().into();
                    rest
                }
                _ => {
                    self.end_line();
                    rest
                }
            };
        }
        self.line.push_str(text);
    }

    fn add_html(&mut self, text: &str) {
        let entities = [
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&quot;", "\""),
            ("&nbsp;", " "),
            ("&#39;", "'"),
            ("&amp;", "&"),
        ];
        for piece in text.split('<') {
            let (tag, mut words) = piece.split_once('>').unwrap_or(("", piece));
            if tag
                .get(..2)
                .is_some_and(|name| ["br", "td"].iter().any(|tag| tag.eq_ignore_ascii_case(name)))
            {
                self.end_line();
            }
            while let Some(at) = words.find('&') {
                let known = entities.iter().find(|(entity, _)| words[at..].starts_with(entity));
                let (entity, meaning) = known.unwrap_or(&("&", "&"));
                self.line.extend([&words[..at], meaning]);
                words = &words[at + entity.len()..];
            }
            self.line.extend(words.split(['\n', '\r']));
        }
    }

    fn end_line(&mut self) {
        let (port, line) = (std::mem::take(&mut self.port), self.line.trim());
        if port_number(&port).is_some() {
            self.ports.push((port, line.into()));
        } else if !line.is_empty() {
            self.lines.push(line.into());
        }
        self.line.clear();
    }
}

/// Which successor an LLVM port such as `s1` stands for.
pub fn port_number(port: &str) -> Option<u32> {
    port.strip_prefix('s')?.parse().ok()
}
