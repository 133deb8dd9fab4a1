//! Splits lines at a known separator. Lines without quotes, which are nearly all, are not copied.

use crate::input::Splitter;
use std::borrow::Cow;

/// Stands for any run of blanks.
pub const BLANKS: u8 = b' ';
pub const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', BLANKS];

pub struct Fields {
    separator: u8,
    quoted: Splitter,
}

impl Fields {
    pub fn new(separator: u8) -> Self {
        Self { separator, quoted: Splitter::default() }
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// Unquoted and trimmed. `None` stands for a line with quotes, which does not tell how many empty cells end it.
    pub fn split<'a>(&'a mut self, line: &'a [u8], width: usize) -> (Vec<&'a [u8]>, Option<usize>) {
        let (separator, mut cells) = (self.separator, Vec::with_capacity(width));
        if separator == BLANKS {
            cells.extend(line.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty()));
        } else if line.contains(&b'"') {
            cells
                .extend(self.quoted.split(line, |cells| cells.separator() == separator).iter().map(<[u8]>::trim_ascii));
            return (cells, None);
        } else {
            cells.extend(line.split(|byte| *byte == separator).map(<[u8]>::trim_ascii));
        }
        let written = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        (cells, Some(written))
    }

    pub fn texts(&mut self, line: &[u8]) -> Vec<String> {
        let line = String::from_utf8_lossy(line).replace('\u{a0}', " ");
        self.split(line.as_bytes(), 0).0.into_iter().map(|cell| text(cell).into_owned()).collect()
    }

    /// The cells of a header, which may start with `#`.
    pub fn names(&mut self, line: &[u8]) -> Vec<String> {
        let words = self.texts(line.trim_ascii_start().strip_prefix(b"#").unwrap_or(line));
        if self.separator != BLANKS {
            return words;
        }
        // psrecord's names hold blanks: `Elapsed time   CPU (%)   Read bytes`.
        let mut names: Vec<String> = Vec::new();
        for word in words {
            let awaits_noun =
                |name: &str| ["elapsed", "read", "write"].iter().any(|first| name.eq_ignore_ascii_case(first));
            let is_noun = ["time", "count", "bytes"].iter().any(|noun| word.eq_ignore_ascii_case(noun));
            match names.last_mut() {
                Some(name) if word.starts_with(['(', '[']) || (is_noun && awaits_noun(name)) => {
                    *name += &format!(" {word}")
                }
                _ => names.push(word),
            }
        }
        names
    }
}

/// Without the padding that is not ASCII, too.
#[inline]
pub fn text(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell).map_or_else(|_| String::from_utf8_lossy(cell), |text| text.trim().into())
}
