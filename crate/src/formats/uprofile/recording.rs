//! Collects the rows of a log, and puts the trace together.

use super::rotation::Files;
use super::samples::{Sample, Samples};
use super::tasks::TasksBuilder;
use crate::base::{Clock, Log, Result};
use crate::model::Trace;

pub enum Record<'a> {
    /// A finished task. The row's time is its end.
    Span {
        start: i64,
        name: &'a [u8],
    },
    Marker {
        name: &'a [u8],
    },
    Sample(Sample),
}

#[derive(Default)]
pub struct Recording {
    pub files: Files,
    tasks: TasksBuilder,
    samples: Samples,
}

impl Recording {
    #[inline(always)]
    pub fn add(&mut self, time: i64, record: Record<'_>) -> Result<()> {
        match record {
            Record::Span { start, name } => self.tasks.add_span(start, time, name)?,
            Record::Marker { name } => self.tasks.add_marker(time, name)?,
            Record::Sample(sample) => self.samples.add(time, sample)?,
        }
        self.files.note(time);
        Ok(())
    }

    /// If `may_be_padded`, a `;` at the end of every name is taken for a spreadsheet's empty cell.
    pub fn describe(self, may_be_padded: bool, log: &mut Log) -> Result<Trace> {
        let (first, last) = self.files.extent();
        let origin = self.tasks.earliest_start().map_or(first, |start| start.min(first));
        let mut trace = Trace {
            duration_ns: Some(last - origin),
            clock: Clock::dated(origin).unwrap_or_default(),
            ..Trace::default()
        };
        self.tasks.describe(origin, may_be_padded, &mut trace)?;
        self.samples.describe(origin, &mut trace);
        if let Some(restart) = self.files.check(log) {
            for series in trace.panels.iter_mut().flat_map(|panel| &mut panel.series) {
                let point = series.points.times().count_below(restart - origin);
                series
                    .gaps
                    .extend(Some(point).filter(|point| (1..series.points.len()).contains(point)));
            }
        }
        Ok(trace)
    }
}
