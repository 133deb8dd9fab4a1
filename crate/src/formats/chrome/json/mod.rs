//! The Trace Event format: `{"traceEvents": [event, ...], "metadata": {...}}`, or a bare `[event,
//! ...` that may lack its closing bracket. No text of `metadata` is kept, because it holds the
//! browser's command line.
//!
//! Text is read in batches, and an event that a batch cuts short is read again with the next. That
//! costs less than a pass to find where events end.

mod cursor;
mod dump;
mod event;
mod metadata;
#[cfg(test)]
mod tests;

use super::capture::Capture;
use super::describe::describe;
use super::{OPTIONS, RECORD_BYTES, Request, proto, start_tracing};
use crate::base::{Log, Position, Result, limits, refuse};
use crate::formats::{Format, Input, Signature};
use crate::input::Reader;
use crate::model::RecordingBuilder;
use cursor::Cursor;
use dump::DumpReader;
use event::{Event, Fault};
use memchr::memmem;

/// Small in tests, so that small files cross many batches.
const BATCH_BYTES: usize = if cfg!(test) { 64 } else { 4 << 20 };

pub static FORMAT: Format = Format {
    id: "chrome-json",
    name: "Chrome trace (JSON)",
    recording: (
        "Start tracing over the DevTools protocol, or save a profile with Memory ticked in the Performance panel.",
        start_tracing!("json"),
    ),
    example: ("leak.json.gz", "A page keeps buffers and DOM nodes"),
    options: OPTIONS,
    finds: &[],
    input: Input::Stream {
        signature: Signature::Start(fits),
        open: |options| Ok(Box::new(JsonReader::new(Request::parse(options)?))),
        parts: None,
    },
};

/// Other JSON files are left alone, since they lie beside traces in folders.
fn fits(head: &[u8]) -> bool {
    let mut cursor = Cursor::new(head, 0);
    let Some(is_bare) = find_opening(&mut cursor) else { return false };
    let (before, after) = head.split_at(cursor.at);
    let is_first = before.trim_ascii().len() == 1;
    let key: &[u8] = if is_bare { b"\"ph\"" } else { b"\"traceEvents\"" };
    let may_come_later = is_first && head.len() >= limits::HEAD_BYTES;
    (may_come_later || memmem::find(after, key).is_some() || head.trim_ascii() == b"[]")
        && !proto::fits(head)
}

/// Steps over any title or log lines and over the first bracket. Gives whether that opens a bare
/// array.
fn find_opening(cursor: &mut Cursor<'_>) -> Option<bool> {
    loop {
        let first = cursor.peek()?;
        let start = cursor.at;
        cursor.at += 1;
        match (first, cursor.peek()?) {
            (b'{', b'"') => return Some(false),
            (b'[', b'{' | b']') => return Some(true),
            _ => cursor.at = start,
        }
        cursor.seek(b'\n');
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    /// Among the keys of the outer object.
    Keys,
    Events,
    /// After broken JSON, in search of the next whole event.
    Lost,
    End,
    /// The rest of the file is passed over.
    Ignoring,
}

struct JsonReader {
    request: Request,
    capture: Capture,
    dumps: DumpReader,
    stage: Stage,
    is_bare: bool,
    has_events: bool,
    unread: Vec<u8>,
    /// Where `unread` starts in the file.
    offset: u64,
    /// The length of `unread` at which to go on.
    wanted: usize,
}

impl JsonReader {
    fn new(request: Request) -> Self {
        Self {
            request,
            capture: Capture::default(),
            dumps: DumpReader::default(),
            stage: Stage::Start,
            is_bare: false,
            has_events: false,
            unread: Vec::new(),
            offset: 0,
            wanted: BATCH_BYTES,
        }
    }

    fn place(&self, at: usize) -> Position {
        Position::Byte(self.offset + at as u64)
    }

    #[inline(never)]
    fn read_batch(&mut self, log: &mut Log) -> Result<()> {
        let mut text = std::mem::take(&mut self.unread);
        let mut cursor = Cursor::new(&text, 0);
        let done = loop {
            if self.stage == Stage::Lost {
                cursor.seek(b'{');
            }
            if cursor.peek().is_none() || self.stage == Stage::Ignoring {
                break text.len();
            }
            let start = cursor.at;
            if self.step(&mut cursor, log)?.is_none() {
                if cursor.has_run_out() {
                    break start;
                }
                self.recover(&mut cursor, start, log);
            }
        };
        text.drain(..done);
        self.offset += done as u64;
        self.wanted = (3 * text.len()).clamp(BATCH_BYTES, RECORD_BYTES + 1);
        self.unread = text;
        if self.unread.len() > RECORD_BYTES {
            if self.stage != Stage::Keys || !self.has_events {
                let offset = self.offset;
                refuse!(
                    Limit: "the JSON value at byte {offset} is longer than 256 MiB, which is the limit"; "Record lighter dumps"
                );
            }
            self.stage = Stage::Ignoring;
        }
        Ok(())
    }

    /// Reads one bracket, comma, outer key or event.
    fn step(&mut self, cursor: &mut Cursor<'_>, log: &mut Log) -> Result<Option<()>> {
        self.stage = match (self.stage, cursor.peek()) {
            (Stage::Start, _) => return Ok(find_opening(cursor).map(|is_bare| self.open(is_bare))),
            (Stage::Keys | Stage::Events, Some(b',')) => self.stage,
            (Stage::Keys, Some(b'}')) => Stage::End,
            (Stage::Keys, _) => return Ok(self.read_outer_key(cursor)),
            (Stage::Events, Some(b']')) if self.is_bare => Stage::End,
            (Stage::Events, Some(b']')) => Stage::Keys,
            (Stage::Events | Stage::Lost, _) => return self.read_event(cursor, log),
            _ => return Ok(None),
        };
        cursor.at += 1;
        Ok(Some(()))
    }

    fn open(&mut self, is_bare: bool) {
        (self.is_bare, self.has_events) = (is_bare, is_bare);
        self.stage = if is_bare { Stage::Events } else { Stage::Keys };
    }

    fn read_outer_key(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let key = cursor.key()?;
        if key == b"metadata" {
            return cursor
                .value()
                .map(|it| metadata::note_overflow(it, &mut self.capture.overflow));
        }
        if key != b"traceEvents" || cursor.take(b'[').is_none() {
            return cursor.skip();
        }
        (self.stage, self.has_events) = (Stage::Events, true);
        Some(())
    }

    fn read_event(&mut self, cursor: &mut Cursor<'_>, log: &mut Log) -> Result<Option<()>> {
        let place = self.place(cursor.at);
        let event = Event::scan(cursor, &mut self.dumps, &mut self.capture);
        self.dumps.refusal.take().map_or(Ok(()), Err)?;
        let Some(event) = event else { return Ok(None) };
        if self.stage == Stage::Events || event.has_phase() {
            self.stage = Stage::Events;
            match event.record(&self.dumps.part, &mut self.capture, log) {
                Ok(()) => log.records += 1,
                Err(Fault::Lacks(what)) => {
                    log.skip(what, place, format_args!("the event has no {what}"))
                }
                Err(Fault::Refused(refusal)) => return Err(refusal),
            }
        }
        Ok(Some(()))
    }

    /// Goes on after the JSON that begins at `start` broke at the cursor.
    fn recover(&mut self, cursor: &mut Cursor<'_>, start: usize, log: &mut Log) {
        let place = self.place(cursor.at);
        match self.stage {
            Stage::Lost => {}
            Stage::Keys | Stage::End if self.has_events => {
                self.stage = Stage::Ignoring;
                return log.warn(
                    "tail",
                    place,
                    "what follows the events is not part of this trace, and was not read",
                );
            }
            _ => log.skip(
                "syntax",
                place,
                "the JSON is broken or nested too deeply; reading went on at the next event",
            ),
        }
        (self.stage, self.has_events) = (Stage::Lost, true);
        // Chromium starts a line with each event, and a torn event may have swallowed the start of
        // the next.
        let next_line = memmem::find(cursor.since(start), b"\n{").map(|ahead| start + ahead);
        cursor.at = next_line.unwrap_or(cursor.at).max(start + 1);
    }
}

impl Reader for JsonReader {
    fn feed(&mut self, bytes: &[u8], log: &mut Log) -> Result<()> {
        self.unread.extend_from_slice(bytes);
        if self.unread.len() >= self.wanted { self.read_batch(log) } else { Ok(()) }
    }

    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        self.read_batch(log)?;
        match self.stage {
            Stage::Events if !self.unread.is_empty() => {
                log.cut(self.place(0), "the file ends inside this event")
            }
            Stage::Events | Stage::Keys if !self.is_bare => {
                log.is_cut |= self.stage == Stage::Events;
                log.warn(
                    "cut",
                    self.place(0),
                    "the file ends before its JSON does; every whole event was read",
                );
            }
            _ => {}
        }
        self.unread = Vec::new();
        Ok(())
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        if !self.has_events {
            refuse!(
                "it is JSON, but no trace: it has no \"traceEvents\" array. A heap snapshot opens in DevTools"
            );
        }
        describe(self.capture, self.request, log)
    }
}
