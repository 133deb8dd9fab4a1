//! Collects the rows of a log, and states what they show.

use super::NS_PER_MS;
use super::rotation::Files;
use super::samples::{Sample, Samples};
use crate::base::{Clock, Log, Result, Unit, counted};
use crate::model::{RecordingBuilder, Series, Timeline, TimelineBuilder, Total};

const ABOUT_TASKS: [&str; 2] = [
    "A task is logged when it ends, so one that never ended is missing.",
    "A marker is a timeEnd call with no open timeBegin of its name.",
];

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

pub struct Records {
    pub files: Files,
    tasks: TimelineBuilder,
    samples: Samples,
}

impl Default for Records {
    fn default() -> Self {
        let tasks = TimelineBuilder::new(NS_PER_MS);
        Self { files: Files::default(), tasks, samples: Samples::default() }
    }
}

impl Records {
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
    pub fn describe(mut self, may_be_padded: bool, log: &mut Log) -> Result<RecordingBuilder> {
        let (first, last) = self.files.extent();
        let origin = self.tasks.earliest_start().map_or(first, |start| start.min(first));
        let mut builder = RecordingBuilder::default();
        builder.set_time(Clock::dated(origin).unwrap_or_default(), Some(last - origin));

        if may_be_padded {
            self.tasks.allow_padding(';');
        }
        let timeline = Timeline { about: ABOUT_TASKS, ..self.tasks.finish(origin)? };
        let mut measured = self.samples.finish(origin);
        if let Some(restart) = self.files.check(log) {
            measured.series.iter_mut().for_each(|series| break_at(series, restart - origin));
        }
        builder.add_series(measured.series);
        builder.add_totals(measured.memory_totals);
        builder.add_totals(task_totals(&timeline));
        builder.add_totals(measured.load_totals);
        builder.add_tables([measured.load_table]);
        measured.notes.into_iter().for_each(|note| builder.note(note));
        builder.set_timeline(timeline);
        Ok(builder)
    }
}

fn break_at(series: &mut Series, time: i64) {
    let point = series.points.times().count_below(time);
    if (1..series.points.len()).contains(&point) {
        series.gaps.push(point);
    }
}

fn task_totals(Timeline { spans, markers, .. }: &Timeline) -> [Total; 2] {
    let runs = Total::new("spans", "Task runs", Unit::Count, spans.len());
    let runs = match spans.distinct_names() {
        0 => runs,
        tasks => runs.key(format!("of {}", counted(tasks, "task"))),
    };
    [runs, Total::new("markers", "Markers", Unit::Count, markers.len())]
}
