//! A line as it was meant to be read, and places in it.

use crate::base::decode_name;
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

const ESCAPE: char = '\x1b';
const NO_BREAK_SPACE: char = '\u{a0}';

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
        // The second byte is that of a no-break space.
        Ok(text) if memchr::memchr2(ESCAPE as u8, 0xa0, line).is_none() => text.into(),
        _ => without_escapes(&with_plain_blanks(&decode_name(line))).into(),
    }
}

/// Text from a web page is padded with no-break spaces. One that groups digits stays.
fn with_plain_blanks(text: &str) -> String {
    let mut pieces = text.split(NO_BREAK_SPACE);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |mut plain, piece| {
        let groups = plain.ends_with(|last: char| last.is_ascii_digit())
            && piece.bytes().take_while(u8::is_ascii_digit).count() == 3;
        plain.push(if groups { NO_BREAK_SPACE } else { ' ' });
        plain + piece
    })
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
