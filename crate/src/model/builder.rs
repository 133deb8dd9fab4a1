//! Gathers the facts that a reader states.

use super::{
    Allocations, Completeness, Events, Finding, Guess, Leftovers, Mark, Profile, Recording,
    Restart, Series, Snapshots, Subject, Table, Timeline, TimelineBuilder, Total,
};
use crate::base::{Clock, Log, Result, limits};
use crate::store::PointsBuilder;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A series that takes its samples one by one.
#[derive(Clone, Copy)]
pub struct SeriesHandle(usize);

/// A reader can hand over samples and spans as it meets them, in any order and on the file's own clock; time zero is then the earliest of them. Or it calls [`RecordingBuilder::set_time`], and adds finished parts that count from its own time zero.
#[derive(Default)]
pub struct RecordingBuilder {
    recording: Recording,
    sampled: Vec<(Series, PointsBuilder)>,
    spans: Option<TimelineBuilder>,
    /// The earliest and the latest time of a sample or span.
    extent: Option<(i64, i64)>,
}

impl RecordingBuilder {
    /// The series' own points are replaced by the samples that follow.
    pub fn open_series(&mut self, series: Series) -> Result<SeriesHandle> {
        let count = self.sampled.len() + 1;
        limits::check_count(count, limits::SERIES, "series", "Record fewer, or split the file")?;
        self.sampled.push((series, PointsBuilder::default()));
        Ok(SeriesHandle(count - 1))
    }

    #[inline]
    pub fn sample(&mut self, series: SeriesHandle, time: i64, value: i64) {
        self.reach(time);
        self.sampled[series.0].1.push(time, value);
    }

    pub fn span(&mut self, start: i64, end: i64, name: &[u8]) -> Result<()> {
        self.reach(start);
        self.reach(end);
        self.spans.get_or_insert_with(|| TimelineBuilder::new(1)).add_span(start, end, name)
    }

    #[inline]
    fn reach(&mut self, time: i64) {
        let (first, last) = self.extent.unwrap_or((time, time));
        self.extent = Some((first.min(time), last.max(time)));
    }

    pub fn set_time(&mut self, clock: Clock, duration_ns: Option<i64>) {
        (self.recording.clock, self.recording.duration_ns) = (clock, duration_ns);
    }

    pub fn add_series(&mut self, series: impl IntoIterator<Item = Series>) {
        self.recording.series.extend(series);
    }

    pub fn set_processes(&mut self, processes: Vec<Rc<Subject>>) {
        self.recording.processes = processes;
    }

    pub fn set_allocations(&mut self, allocations: Allocations) {
        self.recording.events = Some(allocations.ledger.clone());
        self.recording.allocations = Some(Rc::new(allocations));
    }

    pub fn set_leftovers(&mut self, leftovers: Leftovers) {
        self.recording.leftovers = Some(leftovers);
    }

    /// Its times count from time zero, whichever way that is set.
    pub fn set_profile(&mut self, profile: Profile) {
        self.completeness().has_leak_check |=
            matches!(&*profile.source, super::Weighing::LeakCheck(check) if check.is_final);
        self.recording.profile = Some(profile);
    }

    pub fn set_snapshots(&mut self, snapshots: Rc<dyn Snapshots>) {
        self.recording.snapshots = Some(snapshots);
    }

    pub fn set_timeline(&mut self, timeline: Timeline) {
        self.add_marks(timeline.marks());
        self.recording.timeline = Some(timeline);
    }

    pub fn set_events(&mut self, events: Rc<dyn Events>) {
        self.recording.events = Some(events);
    }

    pub fn add_marks(&mut self, marks: impl IntoIterator<Item = Mark>) {
        self.recording.marks.extend(marks);
    }

    /// On the clock of the samples, in any order.
    pub fn restart(&mut self, restart: Restart) {
        self.recording.restarts.push(restart);
    }

    /// What the loader saw, a cut or a damaged record, is added to this at the end.
    pub fn completeness(&mut self) -> &mut Completeness {
        &mut self.recording.completeness
    }

    pub fn add_totals(&mut self, totals: impl IntoIterator<Item = Total>) {
        self.recording.particulars.totals.extend(totals);
    }

    pub fn add_tables(&mut self, tables: impl IntoIterator<Item = Table>) {
        self.recording.particulars.tables.extend(tables);
    }

    pub fn add_anomalies(&mut self, anomalies: impl IntoIterator<Item = Finding>) {
        self.recording.particulars.anomalies.extend(anomalies);
    }

    pub fn add_guesses(&mut self, guesses: impl IntoIterator<Item = Guess>) {
        self.recording.particulars.guesses.extend(guesses);
    }

    pub fn set_excerpt(&mut self, lines: Vec<super::SourceLine>) {
        self.recording.particulars.excerpt = lines;
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.recording.particulars.notes.push(note.into());
    }

    pub fn finish(mut self, name: String, format: &'static str, log: Log) -> Result<Recording> {
        if let Some((origin, end)) = self.extent {
            self.set_time(Clock::dated(origin).unwrap_or_default(), Some(end - origin));
            for (series, samples) in std::mem::take(&mut self.sampled) {
                self.add_series([Series { points: samples.finish(origin), ..series }]);
            }
            for restart in &mut self.recording.restarts {
                restart.time = restart.time.saturating_sub(origin);
            }
            if let Some(spans) = self.spans.take() {
                self.set_timeline(spans.finish(origin)?);
            }
        }
        let mut recording = self.recording;
        recording.completeness.is_cut |= log.is_cut;
        recording.completeness.lacks_records |= log.has_losses;
        recording.restarts.sort_by_key(|restart| restart.time);
        recording.series.retain(|series| !series.points.is_empty());
        number_repeated_ids(&mut recording.series);
        Ok(Recording { name, format, log, ..recording })
    }
}

/// Names come from the file, so one may be "total", or stand over two columns.
fn number_repeated_ids(all: &mut [Series]) {
    let (mut taken, mut copies) = (FxHashSet::default(), FxHashMap::<String, usize>::default());
    for series in all {
        let id = series.id.clone();
        while !taken.insert(series.id.clone()) {
            let copy = copies.entry(id.clone()).or_insert(1);
            *copy += 1;
            series.id = format!("{id} ({copy})");
        }
    }
}
