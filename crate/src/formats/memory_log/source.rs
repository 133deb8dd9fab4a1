//! A line as it was meant to be read, and places in it.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

const ESCAPE: char = '\x1b';

pub struct Line {
    pub number: u64,
    pub text: String,
    /// It is the file's last, and has no line end.
    pub is_unended: bool,
}

#[derive(Clone)]
pub struct Spot {
    pub line: Rc<Line>,
    pub range: Range<usize>,
}

impl Spot {
    pub fn new(line: &Rc<Line>, range: Range<usize>) -> Self {
        Self { line: line.clone(), range }
    }

    pub fn text(&self) -> &str {
        &self.line.text[self.range.clone()]
    }

    /// Nothing shows that it is whole.
    pub fn ends_file(&self) -> bool {
        self.line.is_unended && self.line.text[self.range.end..].len() <= " kB".len()
    }
}

/// Without colour and cursor codes, the `> ` of a quotation, and padding at its end.
#[inline]
pub fn clean(line: &[u8]) -> Cow<'_, str> {
    let mut line = line.trim_ascii_end();
    while let Some(quoted) = line.trim_ascii_start().strip_prefix(b"> ") {
        line = quoted;
    }
    match str::from_utf8(line) {
        Ok(text) if memchr::memchr(ESCAPE as u8, line).is_none() => text.into(),
        _ => without_escapes(&crate::base::decode_name(line)).into(),
    }
}

fn without_escapes(text: &str) -> String {
    let mut pieces = text.split(ESCAPE);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut rest = piece.chars();
        match rest.next() {
            Some('[') => _ = rest.find(|last| ('@'..='~').contains(last)),
            Some(']') => _ = rest.find(|last| *last == '\x07'),
            Some('(' | ')') => _ = rest.next(),
            _ => {}
        }
        plain += rest.as_str();
    }
    plain.truncate(plain.trim_end().len());
    plain
}
