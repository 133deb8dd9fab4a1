//! Turns chunks into numbered lines for a text format, and accounts for those that do not fit.

use super::cells::is_blank;
use super::{BadRow, Scanner};
use crate::base::{Log, Position, Refusal, Result, limits};
use crate::input::Reader;
use crate::model::RecordingBuilder;
use memchr::{memchr2, memrchr2};

/// A line is a record, or is understood without being one, as a header is.
pub type IsRecord = bool;

/// The warning for a last line that ends within its figures.
pub const CUT_LINE: &str =
    "the last line has no line end and seems to be cut off, so it is left out";

/// Whether the last number of a file has lost digits, which makes it a tenth of what it was or less.
pub fn seems_cut(value: f64, before: f64) -> bool {
    value.abs() < before.abs() / 4.0
}

pub enum LineFault {
    /// The line is skipped with a warning.
    Bad(BadRow),
    /// Reading stops.
    Refused(Refusal),
}

impl From<BadRow> for LineFault {
    fn from(fault: BadRow) -> Self {
        Self::Bad(fault)
    }
}

impl From<Refusal> for LineFault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub trait LineFormat {
    /// A tracer ends every row, so a last line with no newline is a cut, and its last number may be
    /// short.
    const KEEPS_UNENDED_LINE: bool = false;

    /// A line of separators alone, such as `;`, means something, and is no spreadsheet's empty row.
    const KEEPS_SEPARATOR_LINES: bool = false;

    /// It can say better than a count of records why nothing was read.
    const REFUSES_EMPTY_FILE: bool = false;

    /// A line that ends the file, and so shows even without a line end that nothing was cut.
    fn is_closing(_line: &[u8]) -> bool {
        false
    }

    /// The quick path: takes one record through its line end, or changes nothing and gives `None`.
    fn scan(&mut self, _line: &mut Scanner<'_>) -> Option<()> {
        None
    }

    /// The plain path, for any line that is not blank and that `scan` left. It has no line end.
    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault>;

    /// Called before a last line that has no line end, if such a line is kept.
    fn expect_unended_line(&mut self) {}

    /// Called after each file of a trace that has several.
    fn end_source(&mut self) {}

    /// Called only if there was a record, unless the format refuses an empty file itself.
    fn finish(self, log: &mut Log) -> Result<RecordingBuilder>;
}

pub struct LineReader<F> {
    pub(super) format: F,
    /// The start of a line that the last chunk did not finish.
    unended: Vec<u8>,
    pub(super) lines_read: u64,
    follows_return: bool,
    /// Lines that do not fit are a loss only between records: above and below them they are titles
    /// or log output.
    records_before_fault: Option<u64>,
}

impl<F: LineFormat + 'static> LineReader<F> {
    pub fn boxed(format: F) -> Box<dyn Reader> {
        Box::new(Self::new(format))
    }

    pub(super) fn new(format: F) -> Self {
        Self {
            format,
            unended: Vec::new(),
            lines_read: 0,
            follows_return: false,
            records_before_fault: None,
        }
    }

    /// `text` ends with a line end.
    fn read_lines(&mut self, text: &[u8], log: &mut Log) -> Result<()> {
        let mut at = 0;
        while at < text.len() {
            let scanned;
            (at, scanned) = self.scan_lines(text, at);
            self.lines_read += scanned;
            log.records += scanned;
            let Some(length) = memchr2(b'\n', b'\r', &text[at..]) else { break };
            self.read_line(&text[at..at + length], log)?;
            at += length + if text[at + length..].starts_with(b"\r\n") { 2 } else { 1 };
        }
        Ok(())
    }

    #[inline(never)]
    fn scan_lines(&mut self, text: &[u8], mut at: usize) -> (usize, u64) {
        #[cfg(test)]
        if crate::testing::PLAIN_PATHS_ONLY.get() {
            return (at, 0);
        }
        let mut count = 0;
        while at < text.len() {
            let mut scanner = Scanner::new(text, at);
            if self.format.scan(&mut scanner).is_none() {
                break;
            }
            at = scanner.position();
            count += 1;
        }
        #[cfg(test)]
        crate::testing::QUICKLY_READ.with(|lines| lines.update(|before| before + count));
        (at, count)
    }

    fn read_line(&mut self, line: &[u8], log: &mut Log) -> Result<()> {
        self.lines_read += 1;
        let place = Position::Line(self.lines_read);
        let outcome = match line.len() {
            length if length > limits::LINE_BYTES => {
                Err(BadRow("the line is longer than the limit of 4 MiB".into()).into())
            }
            _ if is_blank(line) && (!F::KEEPS_SEPARATOR_LINES || line.trim_ascii().is_empty()) => {
                Ok(false)
            }
            _ => self.format.line(line, place, log),
        };
        match outcome {
            Ok(is_record) => log.records += u64::from(is_record),
            Err(LineFault::Refused(refusal)) => return Err(refusal.at(place)),
            Err(LineFault::Bad(BadRow(fault))) => {
                if log.records > 0 {
                    self.records_before_fault.get_or_insert(log.records);
                }
                // A damaged first or last row still begins like one.
                log.has_losses |= log.records > 0
                    && line.trim_ascii_start().first().is_some_and(u8::is_ascii_digit);
                log.skip("bad row", place, fault);
            }
        }
        Ok(())
    }

    /// Keeps one byte past the limit, which is enough to know that the line is too long.
    fn hold(&mut self, bytes: &[u8]) {
        let room = (limits::LINE_BYTES + 1).saturating_sub(self.unended.len());
        self.unended.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }
}

impl<F: LineFormat + 'static> Reader for LineReader<F> {
    fn feed(&mut self, mut bytes: &[u8], log: &mut Log) -> Result<()> {
        let Some(&last) = bytes.last() else { return Ok(()) };
        if std::mem::replace(&mut self.follows_return, last == b'\r') {
            bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
        }
        let (lines, rest) = bytes.split_at(memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1));
        if let Some(first_end) = memchr2(b'\n', b'\r', lines) {
            self.hold(&lines[..first_end]);
            let mut first = std::mem::take(&mut self.unended);
            if first.len() > limits::LINE_BYTES {
                self.read_line(&first, log)?;
            } else {
                first.push(b'\n');
                self.read_lines(&first, log)?;
            }
            let second = first_end + if lines[first_end..].starts_with(b"\r\n") { 2 } else { 1 };
            self.read_lines(&lines[second..], log)?;
        }
        self.hold(rest);
        Ok(())
    }

    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        let unended = std::mem::take(&mut self.unended);
        if F::KEEPS_UNENDED_LINE || F::is_closing(&unended) {
            self.format.expect_unended_line();
            self.read_line(&unended, log)?;
        } else if !is_blank(&unended) {
            let message = "the last line has no line end, so the file was cut off there; the line is left out";
            log.cut(Position::Line(self.lines_read + 1), message);
        }
        (self.lines_read, self.follows_return) = (0, false);
        self.format.end_source();
        Ok(())
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        if log.records == 0 && !F::REFUSES_EMPTY_FILE {
            return Err(log.no_records());
        }
        log.has_losses |= self.records_before_fault.is_some_and(|records| records < log.records);
        self.format.finish(log)
    }
}

/// The lines of a file's head that are not blank.
pub fn lines_of(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !is_blank(line))
}
