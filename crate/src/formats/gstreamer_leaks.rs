//! GStreamer's `leaks` tracer: the objects that are alive, in the debug log.

mod frames;
mod lists;
mod records;
#[cfg(test)]
mod tests;

use super::{Format, Input, Signature};
use crate::base::{Log, Position, Result, Unit, row};
use crate::model::{
    Frame, Heading, LIVE_AT_END, LeakCheck, LeakKind, LeakRecord, Measures, Profile,
    RecordingBuilder, StacksBuilder, Table, UNFREED, Weighing, Weight,
};
use crate::parse::{IsRecord, LineFault, LineFormat, LineReader, plain_line};
use lists::{Lists, Object};
use memchr::memmem;
use records::{Entry, Message};
use std::collections::BTreeMap;

pub static FORMATS: &[&Format] = &[&Format {
    id: "gstreamer-leaks",
    name: "GStreamer leaks tracer",
    recording: (
        "Every stock install has this tracer. The program must call gst_deinit() before it exits.",
        "GST_TRACERS='leaks(stack-traces-flags=full)' GST_DEBUG=GST_TRACER:7,leaks:7 ./program 2> leaks.log",
    ),
    example: ("stacks.log.gz", "A player leaks thumbnails, caps and a pad"),
    options: &[],
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Stream {
        signature: Signature::Line(|line, _| {
            let holds = |words: &str| memmem::find(line, words.as_bytes()).is_some();
            holds("object-alive") && (holds("GST_TRACER") || holds(records::ALIVE))
        }),
        open: |_| Ok(LineReader::boxed(LeaksLog::default())),
        parts: None,
    },
}];

const ADVICE: &str = "Record with GST_TRACERS='leaks(stack-traces-flags=full)' and \
    GST_DEBUG=GST_TRACER:7,leaks:7, and let the program call gst_deinit().";

#[derive(Default)]
struct LeaksLog {
    /// By pid. The plug-in scanner and the program's children write to the same log.
    processes: BTreeMap<Option<u32>, Lists>,
    /// The record whose `;` has not come yet.
    open: Option<OpenRecord>,
    /// GLib has warned that the final list was not empty.
    has_final_warning: bool,
    stacks: StacksBuilder,
}

struct OpenRecord {
    pid: Option<u32>,
    subject: Subject,
    frames: Vec<Frame>,
}

enum Subject {
    Object(Object),
    Reference { address: u64, change: i32 },
}

impl LeaksLog {
    fn open(&mut self, pid: Option<u32>, subject: Subject, trace: &str) -> Result<()> {
        self.open = Some(OpenRecord { pid, subject, frames: Vec::new() });
        self.trace_line(trace)
    }

    fn trace_line(&mut self, text: &str) -> Result<()> {
        let Some(open) = &mut self.open else { return Ok(()) };
        open.frames.extend(frames::parse(text.trim_end_matches(';'), &mut self.stacks)?);
        if text.ends_with(';') { self.close() } else { Ok(()) }
    }

    fn close(&mut self) -> Result<()> {
        let Some(OpenRecord { pid, subject, frames }) = self.open.take() else { return Ok(()) };
        let stack = self.stacks.stack(&frames)?;
        let lists = self.processes.entry(pid).or_default();
        match subject {
            Subject::Object(object) => lists.add(Object { stack, ..object }),
            Subject::Reference { address, change } => lists.add_reference(address, stack, change),
        }
        Ok(())
    }

    /// A log with nothing but the tracer's start-up lines has no list, and proves nothing.
    fn is_final(&self) -> bool {
        let mut listing = self.processes.values().filter(|lists| lists.has_list()).peekable();
        listing.peek().is_some() && listing.all(|lists| lists.is_final(self.has_final_warning))
    }
}

impl LineFormat for LeaksLog {
    // A record ends with `;`, which may be alone on its line.
    const KEEPS_UNENDED_LINE: bool = true;
    const KEEPS_SEPARATOR_LINES: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let line = plain_line(line);
        self.has_final_warning |= line.contains(records::FINAL_WARNING);
        let Some(Entry { time, pid, text }) = Entry::parse(&line) else {
            self.trace_line(&line)?;
            return Ok(false);
        };
        self.close()?;
        let message = Message::parse(text).inspect_err(|_| log.has_losses = true)?;
        let is_record = !matches!(message, Message::Other | Message::Mark(_));
        match message {
            Message::Alive(fields) => {
                self.open(pid, Subject::Object(Object::new(&fields, time)), fields.trace)?;
            }
            Message::Reference(fields) => {
                let change = if fields.description == "reffed" { 1 } else { -1 };
                self.open(
                    pid,
                    Subject::Reference { address: fields.address, change },
                    fields.trace,
                )?;
            }
            Message::Mark(mark) => self.processes.entry(pid).or_default().mark(mark),
            Message::Declaration | Message::Other => {}
        }
        Ok(is_record)
    }

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        if self.open.is_some() || self.processes.values().any(Lists::is_unfinished) {
            log.is_cut = true;
            log.warn("cut", Position::Trace, "the log ends in the middle of a list of objects");
        }
        self.close()?;
        let is_final = self.is_final();
        let unlisted: i64 = self.processes.values().map(Lists::unlisted).sum();
        let objects: Vec<Object> =
            self.processes.into_values().flat_map(Lists::into_last).collect();
        let mut builder = RecordingBuilder::default();
        builder.add_tables([table(&objects)]);
        let check = LeakCheck {
            records: objects.into_iter().map(record).collect(),
            is_final,
            unlisted: (unlisted > 0).then_some(Weight { bytes: 0, count: unlisted }),
            advice: Some(ADVICE),
        };
        let (weighing, measures) = (Weighing::LeakCheck(check), Measures::only_counts("object"));
        builder.set_profile(Profile::new(self.stacks.finish(), weighing, measures)?);
        Ok(builder)
    }
}

fn record(object: Object) -> LeakRecord {
    LeakRecord {
        type_name: Some(object.type_name),
        references: object.references,
        ..LeakRecord::new(object.stack, Weight { bytes: 0, count: 1 }, LeakKind::Definite)
    }
}

fn table(objects: &[Object]) -> Table {
    let headings = [
        Heading("type", "Type", Unit::Text),
        Heading("address", "Address", Unit::Text),
        Heading("ref_count", "References", Unit::Count),
        Heading("description", "Description", Unit::Text),
    ];
    let rows = objects.iter().map(|it| {
        row![&*it.type_name, format!("{:#x}", it.address), it.ref_count, &*it.description]
    });
    Table::new("objects", "Objects alive", &headings, Table::rank(rows.collect(), 2, &[0, 1]))
}
