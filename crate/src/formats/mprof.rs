//! The log of `mprof run`, from Python's memory_profiler: `MEM 84.218750 1741079702.1200` is a
//! sample in MiB and its time.

use super::{Format, Input, Signature};
use crate::base::{Log, MIB, Position, Result, shorten};
use crate::model::metrics::RESIDENT;
use crate::model::{RecordingBuilder, Series, SeriesHandle, Subject};
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat, LineReader};
use crate::store::Points;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub static FORMATS: &[&Format] = &[&Format {
    id: "mprof",
    name: "Python mprof",
    recording: (
        "Install memory_profiler. With --multiprocess, each child is a series of its own.",
        "mprof run --multiprocess python job.py",
    ),
    example: ("job-leak.dat", "A Python job grows by half a megabyte a second"),
    options: &[],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Line(|line, _| is_sample(&String::from_utf8_lossy(line))),
        open: |_| Ok(LineReader::boxed(Rows::default())),
        parts: None,
    },
}];

/// `atop` also starts lines with `MEM`, so the time must be an epoch too.
fn is_sample(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_epoch = |time| nanoseconds(time).is_ok_and(|time| time > 100_000_000 * 1_000_000_000);
    matches!(words[..], ["MEM", size, time] if bytes(size).is_ok() && is_epoch(time))
}

/// A number from 0 up to `max`.
fn number(word: &str, max: f64, expected: &str) -> std::result::Result<f64, BadRow> {
    let number = word.parse().ok().filter(|number| (0.0..max).contains(number));
    number.ok_or_else(|| BadRow(format!("expected {expected}, found {:?}", shorten(word, 60))))
}

fn bytes(mebibytes: &str) -> std::result::Result<i64, BadRow> {
    Ok((number(mebibytes, 1e12, "a size in MiB")? * MIB).round() as i64)
}

/// A float holds today's epoch to the microsecond, and no further.
fn nanoseconds(seconds: &str) -> std::result::Result<i64, BadRow> {
    Ok((number(seconds, 4e9, "a time in seconds")? * 1e6).round() as i64 * 1_000)
}

#[derive(Default)]
struct Rows {
    recording: RecordingBuilder,
    /// `mprof run -o` appends, so a file can hold several runs.
    runs: usize,
    /// Of the current run, by child id. The command itself has the empty id.
    series: FxHashMap<String, SeriesHandle>,
}

impl Rows {
    fn series_of(&mut self, child: &str) -> Result<SeriesHandle> {
        if let Some(&series) = self.series.get(child) {
            return Ok(series);
        }
        let name = match (self.runs, child) {
            (..=1, "") => None,
            (..=1, _) => Some(format!("child {child}")),
            (run, "") => Some(format!("run {run}")),
            (run, _) => Some(format!("child {child} of run {run}")),
        };
        let series = self.recording.open_series(match name {
            None => Series::new(RESIDENT, Points::default()),
            Some(name) => Series::of(&Rc::new(Subject::named(&name)), RESIDENT, Points::default()),
        })?;
        self.series.insert(child.to_owned(), series);
        Ok(series)
    }
}

impl LineFormat for Rows {
    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        _: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let line = crate::base::decode_name(line);
        let (child, size, time) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["CMDLINE", ..] => {
                self.runs += 1;
                self.series.clear();
                return Ok(false);
            }
            // What mprof writes when it may not read the children.
            ["CHLD", "0", size, _] if bytes(size) == Ok(0) => return Ok(false),
            ["MEM", size, time] => ("", size, time),
            ["CHLD", child, size, time] => (child, size, time),
            ["FUNC", name, _, start, _, end, ..] => {
                let (start, end) = (nanoseconds(start)?, nanoseconds(end)?);
                if end < start {
                    return Err(BadRow("the call ends before it starts".to_owned()).into());
                }
                self.recording.span(start, end, name.as_bytes())?;
                return Ok(true);
            }
            _ => return Err(BadRow("expected a whole MEM, CHLD or FUNC line".to_owned()).into()),
        };
        let (time, size) = (nanoseconds(time)?, bytes(size)?);
        let series = self.series_of(child)?;
        self.recording.sample(series, time, size);
        Ok(true)
    }

    fn finish(self, _: &mut Log) -> Result<RecordingBuilder> {
        Ok(self.recording)
    }
}

#[cfg(test)]
mod tests;
