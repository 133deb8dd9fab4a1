//! Splits lines at a known separator. Lines without quotes, which are nearly all, are not copied.

use crate::base::decode_name;
use crate::parse::Splitter;
use crate::parse::numbers::is_sheet_error;
use std::borrow::Cow;

/// Stands for any run of blanks.
pub const BLANKS: u8 = b' ';
const BAR: u8 = b'|';
pub const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', BLANKS];

pub struct Fields {
    separator: u8,
    /// How many of a row's first separators belong to its time, as in `2026-01-02 03:04:05,123`.
    pub separators_in_time: usize,
    quoted: Splitter,
}

impl Fields {
    pub fn new(separator: u8) -> Self {
        Self { separator, separators_in_time: 0, quoted: Splitter::default() }
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// Where a time with separators in it ends.
    fn time_end(&self, line: &[u8]) -> usize {
        let ends_cell = |&at: &usize| match self.separator {
            BLANKS => line[at].is_ascii_whitespace() && !line[at - 1].is_ascii_whitespace(),
            separator => line[at] == separator,
        };
        (1..line.len()).filter(ends_cell).nth(self.separators_in_time).unwrap_or(line.len())
    }

    /// Unquoted and trimmed. `None` stands for a line with quotes, which does not tell how many
    /// empty cells end it.
    pub fn split<'a>(
        &'a mut self,
        mut line: &'a [u8],
        width: usize,
    ) -> (Vec<&'a [u8]>, Option<usize>) {
        let (separator, mut cells) = (self.separator, Vec::with_capacity(width));
        if separator == BAR && !line.contains(&b'"') {
            return markdown_cells(line);
        }
        if self.separators_in_time > 0 {
            let time;
            (time, line) = line.split_at(self.time_end(line));
            cells.push(time.strip_suffix(b":").unwrap_or(time).trim_ascii());
        }
        // What follows such a time starts with a separator, and so with an empty cell.
        let taken = cells.len();
        if separator == BLANKS {
            cells.extend(line.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty()));
        } else if line.contains(&b'"') {
            let quoted = self.quoted.split(line, |cells| cells.separator() == separator);
            cells.extend(quoted.iter().skip(taken).map(<[u8]>::trim_ascii));
            return (cells, None);
        } else {
            cells.extend(line.split(|byte| *byte == separator).skip(taken).map(<[u8]>::trim_ascii));
        }
        let written = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        (cells, Some(written))
    }

    pub fn texts(&mut self, line: &[u8]) -> Vec<String> {
        let line = decode_name(line).replace('\u{a0}', " ");
        self.split(line.as_bytes(), 0).0.into_iter().map(|cell| text(cell).into_owned()).collect()
    }

    /// The cells of a header, which may start with `#`.
    pub fn names(&mut self, line: &[u8]) -> Vec<String> {
        let separators_in_time = std::mem::take(&mut self.separators_in_time);
        let words = self.texts(comment(line).unwrap_or(line));
        self.separators_in_time = separators_in_time;
        if self.separator != BLANKS {
            return words;
        }
        // psrecord's names hold blanks: `Elapsed time   CPU (%)   Read bytes`.
        let mut names: Vec<String> = Vec::new();
        for word in words {
            let awaits_noun = |name: &str| {
                ["elapsed", "read", "write"].iter().any(|first| name.eq_ignore_ascii_case(first))
            };
            let is_noun =
                ["time", "count", "bytes"].iter().any(|noun| word.eq_ignore_ascii_case(noun));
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

/// Without the outer bars, and without the marks of bold text and code.
fn markdown_cells(line: &[u8]) -> (Vec<&[u8]>, Option<usize>) {
    let line = line.trim_ascii();
    let inner = line.strip_prefix(b"|").and_then(|rest| rest.strip_suffix(b"|")).unwrap_or(line);
    let mut cells: Vec<&[u8]> = inner.split(|byte| *byte == BAR).map(<[u8]>::trim_ascii).collect();
    for cell in &mut cells {
        while let [b'*', inner @ .., b'*'] | [b'`', inner @ .., b'`'] = *cell {
            *cell = inner;
        }
    }
    let written = cells.len();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    (cells, Some(written))
}

/// The dashes below the header of a table in Markdown, or from a database's shell.
pub fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-|:+= \t".contains(byte))
        && line.windows(2).any(|pair| pair == b"--" || pair == b":-" || pair == b"-:")
}

/// The sentences around a table in Markdown.
pub fn is_prose(line: &[u8], separator: u8) -> bool {
    separator == BAR && !line.contains(&BAR) && !line.first().is_some_and(u8::is_ascii_digit)
}

/// What follows the `#` of a comment. A row that starts with a spreadsheet's `#N/A` is none.
pub fn comment(line: &[u8]) -> Option<&[u8]> {
    let rest = line.trim_ascii().strip_prefix(b"#")?;
    let first = line.trim_ascii().split(|byte| SEPARATORS[..4].contains(byte)).next()?;
    let is_rule = rest.iter().all(|byte| *byte == b'#');
    (is_rule || !is_sheet_error(&text(first))).then_some(rest)
}

/// Without the padding that is not ASCII, too.
#[inline]
pub fn text(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell).map_or_else(|_| decode_name(cell), |text| text.trim().into())
}
