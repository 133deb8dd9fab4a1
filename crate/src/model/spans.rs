//! Named stretches of time, such as tasks, and named moments.

use super::Mark;
use crate::base::{Result, TimeRange, limits};
use crate::store::{Column, Names, SortedRows};
use std::ops::Range;
use std::rc::Rc;

/// Some programs put a frame number in each name.
const MAX_NAMES: usize = 2_000_000;

pub struct Timeline {
    pub spans: Spans,
    /// Spans that take no time.
    pub markers: Spans,
    /// How spans and markers come to be logged, a sentence each, or nothing.
    pub about: [&'static str; 2],
}

impl Timeline {
    pub fn marks(&self) -> Vec<Mark> {
        let markers = &self.markers;
        let mark =
            |row| Mark { time: markers.starts.get(row), label: markers.name(row), is_loss: false };
        (0..markers.len()).map(mark).collect()
    }
}

pub struct TimelineBuilder {
    /// Durations are kept in steps of this many nanoseconds, which packs tighter.
    resolution_ns: i64,
    names: Names,
    /// Start, name and duration.
    spans: SortedRows<3>,
    markers: SortedRows<3>,
    /// The sum of all durations. While it fits, so does that of any task.
    total_ns: Option<i64>,
    padding: Option<char>,
}

impl TimelineBuilder {
    pub fn new(resolution_ns: i64) -> Self {
        Self {
            resolution_ns,
            names: Names::new("different tasks and markers", MAX_NAMES),
            spans: SortedRows::default(),
            markers: SortedRows::default(),
            total_ns: Some(0),
            padding: None,
        }
    }

    #[inline(always)]
    pub fn add_span(&mut self, start: i64, end: i64, name: &[u8]) -> Result<()> {
        let steps = (end - start) / self.resolution_ns;
        self.spans.push([start, self.names.intern(name)?.into(), steps]);
        self.total_ns = self.total_ns.and_then(|total| total.checked_add(end - start));
        Ok(())
    }

    pub fn add_marker(&mut self, time: i64, name: &[u8]) -> Result<()> {
        self.markers.push([time, self.names.intern(name)?.into(), 0]);
        Ok(())
    }

    pub fn earliest_start(&self) -> Option<i64> {
        self.spans.earliest()
    }

    /// If every name ends in `padding`, it is no part of them.
    pub fn allow_padding(&mut self, padding: char) {
        self.padding = Some(padding);
    }

    pub fn finish(self, origin: i64) -> Result<Timeline> {
        limits::checked(self.total_ns, "task durations")?;
        let (names, ranks) = in_byte_order(self.names, self.padding);
        let [spans, markers] = [self.spans, self.markers]
            .map(|rows| Spans::new(rows.finish(origin), &names, &ranks, self.resolution_ns));
        Ok(Timeline { spans, markers, about: [""; 2] })
    }
}

/// The distinct names in byte order, and each id's place among them.
fn in_byte_order(interned: Names, padding: Option<char>) -> (Rc<[Rc<str>]>, Vec<u32>) {
    let mut names = interned.all().to_vec();
    drop(interned);
    if let Some(padding) =
        padding.filter(|padding| names.iter().all(|name| name.ends_with(*padding)))
    {
        names.iter_mut().for_each(|name| *name = name.trim_end_matches(padding).into());
    }
    let mut ids: Vec<u32> = (0..names.len() as u32).collect();
    ids.sort_unstable_by_key(|&id| &names[id as usize]);
    let (mut sorted, mut ranks) = (Vec::with_capacity(names.len()), vec![0; names.len()]);
    for id in ids.into_iter().map(|id| id as usize) {
        if sorted.last() != Some(&names[id]) {
            sorted.push(names[id].clone());
        }
        ranks[id] = sorted.len() as u32 - 1;
    }
    (sorted.into(), ranks)
}

/// By start, then name, then duration. Cheap to clone.
#[derive(Clone)]
pub struct Spans {
    /// In byte order.
    pub names: Rc<[Rc<str>]>,
    pub starts: Rc<Column>,
    /// Indexes into `names`.
    pub name_ranks: Rc<Column>,
    durations: Rc<Column>,
    resolution_ns: i64,
}

impl Spans {
    fn new(rows: [Column; 3], names: &Rc<[Rc<str>]>, ranks: &[u32], resolution_ns: i64) -> Self {
        let [starts, ids, unsorted] = rows;
        let (mut name_ranks, mut durations) = (Column::default(), Column::default());
        let mut tied: Vec<(u32, i64)> = Vec::new();
        let (mut ids, mut unsorted, mut times) = (ids.iter(), unsorted.iter(), starts.iter());
        let mut start = times.next();
        while let (Some(id), Some(duration)) = (ids.next(), unsorted.next()) {
            tied.push((ranks[id as usize], duration));
            if std::mem::replace(&mut start, times.next()) != start {
                tied.sort_unstable();
                for &(rank, duration) in &tied {
                    name_ranks.push(rank.into());
                    durations.push(duration);
                }
                tied.clear();
            }
        }
        let [starts, name_ranks, durations] = [starts, name_ranks, durations].map(Rc::new);
        Self { names: names.clone(), starts, name_ranks, durations, resolution_ns }
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn name(&self, row: usize) -> Rc<str> {
        self.names[self.name_ranks.get(row) as usize].clone()
    }

    pub fn duration_ns(&self, row: usize) -> i64 {
        self.durations.get(row) * self.resolution_ns
    }

    /// Gives each row's start, name rank and duration.
    #[inline(always)]
    pub fn visit(&self, rows: Range<usize>, mut visit: impl FnMut(i64, usize, i64)) {
        let [mut starts, mut ranks, mut steps] =
            [&self.starts, &self.name_ranks, &self.durations].map(|it| it.values(rows.clone()));
        while let (Some(start), Some(rank), Some(steps)) =
            (starts.next(), ranks.next(), steps.next())
        {
            visit(start, rank as usize, steps * self.resolution_ns);
        }
    }

    pub fn distinct_names(&self) -> usize {
        let mut is_used = vec![false; self.names.len()];
        self.name_ranks.iter().for_each(|rank| is_used[rank as usize] = true);
        is_used.into_iter().filter(|is_used| *is_used).count()
    }

    /// The rows that can touch `range`: none starts earlier than the longest span reaches back.
    pub fn near(&self, range: TimeRange) -> Range<usize> {
        let longest = self.durations.extremes(0..self.len()).map_or(0, |(_, max)| max);
        let earliest = range.begin.saturating_sub(longest * self.resolution_ns);
        self.starts.count_below(earliest)..self.starts.count_through(range.end)
    }
}
