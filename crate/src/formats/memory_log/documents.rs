//! Breaks JSON that is written on one line into several, so that a document of any length is read
//! as a stream.

use super::reader::LONG_LINE_BYTES;
use crate::base::{Log, Result};
use crate::input::Reader;
use crate::model::RecordingBuilder;

pub struct Breaker {
    lines: Box<dyn Reader>,
    /// Whether the file starts as JSON does. `None` until it has started.
    is_json: Option<bool>,
    line_bytes: usize,
    previous: u8,
}

impl Breaker {
    pub fn around(lines: Box<dyn Reader>) -> Box<dyn Reader> {
        Box::new(Self { lines, is_json: None, line_bytes: 0, previous: 0 })
    }
}

impl Reader for Breaker {
    fn feed(&mut self, mut bytes: &[u8], log: &mut Log) -> Result<()> {
        let first = || bytes.trim_ascii_start().first().map(|first| matches!(first, b'{' | b'['));
        self.is_json = self.is_json.or_else(first);
        while self.is_json != Some(false) && !bytes.is_empty() {
            let room = LONG_LINE_BYTES.saturating_sub(self.line_bytes).min(bytes.len());
            // Past the length of a long line, it is broken after the next element.
            let length = if room > 0 {
                room
            } else {
                memchr::memchr3(b',', b'\n', b'\r', bytes).map_or(bytes.len(), |at| at + 1)
            };
            let piece;
            (piece, bytes) = bytes.split_at(length);
            self.lines.feed(piece, log)?;
            self.line_bytes = memchr::memrchr2(b'\n', b'\r', piece)
                .map_or(self.line_bytes + length, |at| length - at - 1);
            let before_last = length.checked_sub(2).map_or(self.previous, |at| piece[at]);
            self.previous = piece[length - 1];
            if room == 0 && self.previous == b',' && matches!(before_last, b'}' | b']') {
                self.lines.feed(b"\n ", log)?;
                self.line_bytes = 0;
            }
        }
        self.lines.feed(bytes, log)
    }

    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        self.lines.end_source(log)
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        self.lines.finish(log)
    }
}
