//! LeakSanitizer's report, alone or as a part of AddressSanitizer.

mod frames;
#[cfg(test)]
mod tests;

use super::{Format, Input, Signature};
use crate::base::{Log, Position, Result, limits};
use crate::model::{
    Frame, LIVE_AT_END, LeakCheck, LeakKind, LeakRecord, Measures, Profile, RecordingBuilder,
    StackId, StacksBuilder, UNFREED, Weighing, Weight,
};
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat, LineReader, plain_line};
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

const HEADING: &str = "ERROR: LeakSanitizer: detected memory leaks";
const RECORD_END: &str = " object(s) allocated from:";
const ADVICE: &str = "Keep the whole report, and leave max_leaks out of LSAN_OPTIONS.";

pub static FORMATS: &[&Format] = &[&Format {
    id: "leak-sanitizer",
    name: "LeakSanitizer",
    recording: (
        "Build with the sanitizer, and keep what the program prints as it exits. A run with no leak prints nothing.",
        "cc -g -fsanitize=address -o program program.c && ./program 2> leaks.txt",
    ),
    example: ("catalog.txt", "A C++ index loses its postings"),
    options: &[],
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Stream {
        signature: Signature::Line(|line, _| {
            [HEADING, RECORD_END].iter().any(|words| memmem::find(line, words.as_bytes()).is_some())
        }),
        open: |_| Ok(LineReader::boxed(Reports::default())),
        parts: None,
    },
}];

#[derive(Default)]
struct Report {
    pid: Option<u32>,
    records: Vec<LeakRecord>,
    summary: Option<Weight>,
}

impl Report {
    /// A process that checks more than once reports its earlier leaks again.
    fn is_repeated_in(&self, later: &Self) -> bool {
        let stacks: FxHashSet<StackId> = later.records.iter().map(|record| record.stack).collect();
        self.records.iter().all(|record| stacks.contains(&record.stack))
    }

    /// What the summary counts and no record lists.
    fn unlisted(&self) -> Weight {
        let mut missing = self.summary.unwrap_or_default();
        missing += -self.records.iter().map(|record| record.weight).sum::<Weight>();
        if missing.count > 0 && missing.bytes >= 0 { missing } else { Weight::default() }
    }
}

/// A test runner's log has a report for each process that leaked.
#[derive(Default)]
struct Reports {
    ended: Vec<Report>,
    /// Into `ended`.
    last_of_pid: FxHashMap<Option<u32>, usize>,
    current: Report,
    /// Of the last record, while its stack is being read.
    frames: Option<Vec<Frame>>,
    stacks: StacksBuilder,
}

/// `7200 byte(s) in 300 …`, with `between` between the two figures.
fn weight(text: &str, between: &str) -> Option<Weight> {
    let number = |text: &str| text.parse().ok().filter(|it| (0..limits::MAGNITUDE).contains(it));
    let (before, after) = text.split_once(between)?;
    let bytes = number(before.rsplit(' ').next()?)?;
    Some(Weight { bytes, count: number(after.split(' ').next()?)? })
}

fn kind_of(line: &str) -> Option<LeakKind> {
    let kinds =
        [("Direct leak of ", LeakKind::Definite), ("Indirect leak of ", LeakKind::Indirect)];
    kinds.into_iter().find(|(words, _)| line.contains(words)).map(|(_, kind)| kind)
}

impl Reports {
    /// Ends the current report, which may take the place of the last one with its pid.
    fn end_report(&mut self) -> Result<()> {
        self.end_stack()?;
        let report = std::mem::take(&mut self.current);
        if report.pid.is_none() && report.records.is_empty() && report.summary.is_none() {
            return Ok(());
        }
        match self.last_of_pid.get(&report.pid) {
            Some(&place) if self.ended[place].is_repeated_in(&report) => self.ended[place] = report,
            _ => {
                self.last_of_pid.insert(report.pid, self.ended.len());
                self.ended.push(report);
            }
        }
        Ok(())
    }

    fn end_stack(&mut self) -> Result<()> {
        let Some(frames) = self.frames.take() else { return Ok(()) };
        let stack = self.stacks.stack(&frames)?;
        if let Some(record) = self.current.records.last_mut() {
            record.stack = stack;
        }
        Ok(())
    }

    fn frame(&mut self, number: usize, text: &str) -> Result<()> {
        match &mut self.frames {
            // The stack of some other error.
            Some(frames) if number == 0 && !frames.is_empty() => return self.end_stack(),
            Some(frames) => frames.push(frames::parse(text, &mut self.stacks)?),
            None => {}
        }
        Ok(())
    }
}

impl LineFormat for Reports {
    // The summary shows whether the report is whole.
    const KEEPS_UNENDED_LINE: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let line = plain_line(line);
        if let Some((number, text)) = frames::numbered(&line) {
            self.frame(number, text)?;
        } else if let Some(kind) = kind_of(&line) {
            self.end_stack()?;
            let Some(weight) = weight(&line, " byte(s) in ").filter(|_| line.contains(RECORD_END))
            else {
                log.has_losses = true;
                return Err(BadRow("expected a leak's bytes and objects".into()).into());
            };
            self.current.records.push(LeakRecord::new(StackId::EMPTY, weight, kind));
            self.frames = Some(Vec::new());
            return Ok(true);
        } else if let Some((prefix, _)) = line.split_once(HEADING) {
            self.end_report()?;
            self.current.pid = prefix.rsplit("==").nth(1).and_then(|pid| pid.parse().ok());
            return Ok(true);
        } else if let Some(summary) = weight(&line, " byte(s) leaked in ") {
            self.end_stack()?;
            self.current.summary = Some(summary);
            self.end_report()?;
        }
        Ok(false)
    }

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        self.end_report()?;
        if self.ended.is_empty() || self.ended.iter().any(|report| report.summary.is_none()) {
            log.is_cut = true;
            let message = "the report ends before its SUMMARY line, so leaks may be missing";
            log.warn("summary", Position::Trace, message);
        }
        let unlisted: Weight = self.ended.iter().map(Report::unlisted).sum();
        let check = LeakCheck {
            records: self.ended.into_iter().flat_map(|report| report.records).collect(),
            is_final: true,
            unlisted: (unlisted.count > 0).then_some(unlisted),
            advice: Some(ADVICE),
        };
        let mut builder = RecordingBuilder::default();
        let weighing = Weighing::LeakCheck(check);
        builder.set_profile(Profile::new(self.stacks.finish(), weighing, Measures::BLOCKS)?);
        Ok(builder)
    }
}
