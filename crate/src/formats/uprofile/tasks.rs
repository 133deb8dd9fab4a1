//! Spans and markers: the timeline and its tables.

use super::NS_PER_MS;
use crate::base::{Cell, Result, TimeRange, Unit, counted, limits};
use crate::model::{Heading, Lane, Mark, Panel, Rows, Table, Total, Trace};
use crate::store::{Column, Names, SortedRows};
use std::ops::Range;
use std::rc::Rc;

/// Some programs put a frame number in each name.
const NAMES: usize = 2_000_000;
const LANES: usize = 32;
const TASK: Heading = Heading("name", "Task", Unit::Text);

pub struct TasksBuilder {
    names: Names,
    /// Start, name, and the duration in milliseconds, which packs tighter. A marker is a span that
    /// takes no time.
    spans: SortedRows<3>,
    markers: SortedRows<3>,
    /// The sum of all durations. While it fits, so does that of any task.
    total_ns: Option<i64>,
}

impl Default for TasksBuilder {
    fn default() -> Self {
        let names = Names::new("different tasks and markers", NAMES);
        Self {
            names,
            spans: SortedRows::default(),
            markers: SortedRows::default(),
            total_ns: Some(0),
        }
    }
}

impl TasksBuilder {
    #[inline(always)]
    pub fn add_span(&mut self, start: i64, end: i64, name: &[u8]) -> Result<()> {
        self.spans.push([start, self.names.intern(name)?.into(), (end - start) / NS_PER_MS]);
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

    pub fn describe(self, origin: i64, may_be_padded: bool, trace: &mut Trace) -> Result<()> {
        limits::checked(self.total_ns, "task durations")?;
        let (names, ranks) = in_byte_order(self.names, may_be_padded);
        let spans = Rc::new(Spans::new(self.spans.finish(origin), &names, &ranks));
        let markers = Spans::new(self.markers.finish(origin), &names, &ranks);
        let tasks = Rc::new(Tasks::of(&spans, TimeRange::ALL));
        let mark =
            |row| Mark { time: markers.starts.get(row), label: markers.name(row), is_loss: false };
        trace.marks = (0..markers.count()).map(mark).collect();
        trace.panels.push(Panel::timeline("time_exec", "Tasks", lanes(&spans, &tasks)));
        let span_count = Total::new("spans", "Task runs", Unit::Count, spans.count());
        trace.totals.extend([
            if tasks.count() > 0 {
                span_count.key(format!("of {}", counted(tasks.count(), "task")))
            } else {
                span_count
            },
            Total::new("markers", "Markers", Unit::Count, markers.count()),
        ]);
        let span_headings = [
            TASK,
            Heading("start_ns", "Start", Unit::Time),
            Heading("duration_ns", "Duration", Unit::Ns),
        ];
        let marker_headings =
            [Heading("name", "Marker", Unit::Text), Heading("time_ns", "Time", Unit::Time)];
        trace.tables.extend([
            task_table(spans.clone(), tasks),
            Table::new("spans", "Task runs", &span_headings, Spans::clone(&spans))
                .about("A task is logged when it ends, so one that never ended is missing."),
            Table::new("markers", "Markers", &marker_headings, markers)
                .about("A marker is a timeEnd call with no open timeBegin of its name."),
        ]);
        Ok(())
    }
}

/// The distinct names in byte order, and each id's place among them.
fn in_byte_order(interned: Names, may_be_padded: bool) -> (Rc<[Rc<str>]>, Vec<u32>) {
    let mut names = interned.all().to_vec();
    drop(interned);
    if may_be_padded && names.iter().all(|name| name.ends_with(';')) {
        names.iter_mut().for_each(|name| *name = name.trim_end_matches(';').into());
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

/// By start, then name, then duration.
#[derive(Clone)]
struct Spans {
    names: Rc<[Rc<str>]>,
    starts: Rc<Column>,
    name_ranks: Rc<Column>,
    durations_ms: Rc<Column>,
}

impl Spans {
    fn new([starts, ids, durations]: [Column; 3], names: &Rc<[Rc<str>]>, ranks: &[u32]) -> Self {
        let (mut name_ranks, mut durations_ms) = (Column::default(), Column::default());
        let mut tied: Vec<(u32, i64)> = Vec::new();
        for (row, start) in starts.iter().enumerate() {
            tied.push((ranks[ids.get(row) as usize], durations.get(row)));
            if row + 1 == starts.len() || starts.get(row + 1) != start {
                tied.sort_unstable();
                for (rank, duration) in tied.drain(..) {
                    name_ranks.push(rank.into());
                    durations_ms.push(duration);
                }
            }
        }
        Self {
            names: names.clone(),
            starts: starts.into(),
            name_ranks: name_ranks.into(),
            durations_ms: durations_ms.into(),
        }
    }

    fn name(&self, row: usize) -> Rc<str> {
        self.names[self.name_ranks.get(row) as usize].clone()
    }

    fn duration(&self, row: usize) -> i64 {
        self.durations_ms.get(row) * NS_PER_MS
    }

    /// The rows that can touch `range`: none starts earlier than the longest span reaches back.
    fn near(&self, range: TimeRange) -> Range<usize> {
        let longest =
            self.durations_ms.extremes(0..self.count()).map_or(0, |(_, max)| max * NS_PER_MS);
        self.starts.count_below(range.begin.saturating_sub(longest))
            ..self.starts.count_through(range.end)
    }
}

impl Rows for Spans {
    fn count(&self) -> usize {
        self.starts.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        match column {
            0 => self.name(row).into(),
            1 => self.starts.get(row).into(),
            _ => self.duration(row).into(),
        }
    }
}

#[derive(Clone, Copy)]
struct Task {
    name_rank: u32,
    count: usize,
    total_ns: i64,
    max_ns: i64,
}

/// By total time, then name.
struct Tasks {
    names: Rc<[Rc<str>]>,
    tasks: Vec<Task>,
}

impl Tasks {
    /// Counts the whole of each span that touches `range`.
    fn of(spans: &Spans, range: TimeRange) -> Self {
        let unseen = |name_rank| Task { name_rank, count: 0, total_ns: 0, max_ns: 0 };
        let mut tasks: Vec<Task> = (0..spans.names.len() as u32).map(unseen).collect();
        for row in spans.near(range) {
            let duration = spans.duration(row);
            if spans.starts.get(row) + duration >= range.begin {
                let task = &mut tasks[spans.name_ranks.get(row) as usize];
                task.count += 1;
                task.total_ns += duration;
                task.max_ns = task.max_ns.max(duration);
            }
        }
        tasks.retain(|task| task.count > 0);
        tasks.sort_unstable_by_key(|task| (-task.total_ns, task.name_rank));
        Self { names: spans.names.clone(), tasks }
    }
}

impl Rows for Tasks {
    fn count(&self) -> usize {
        self.tasks.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        let task = self.tasks[row];
        match column {
            0 => self.names[task.name_rank as usize].clone().into(),
            1 => task.count.into(),
            2 => task.total_ns.into(),
            3 => (task.total_ns as f64 / task.count as f64).into(),
            _ => task.max_ns.into(),
        }
    }
}

fn task_table(spans: Rc<Spans>, all: Rc<Tasks>) -> Table {
    let headings = [
        TASK,
        Heading("count", "Runs", Unit::Count),
        Heading("total_ns", "Total", Unit::Ns),
        Heading("mean_ns", "Mean", Unit::Ns),
        Heading("max_ns", "Longest", Unit::Ns),
    ];
    let rows = move |range| -> Rc<dyn Rows> {
        if range == TimeRange::ALL { all.clone() } else { Rc::new(Tasks::of(&spans, range)) }
    };
    Table::by_range("tasks", "Tasks", &headings, rows)
        .about("Tasks nest and overlap, so their totals do not add up. A run that touches the range counts whole.")
        .bars("total_ns")
}

/// The tasks that take the most time get a lane each. The rest share the last.
fn lanes(spans: &Spans, Tasks { names, tasks }: &Tasks) -> Vec<Lane> {
    let named = if tasks.len() <= LANES { tasks.len() } else { LANES - 1 };
    let mut lane_of = vec![named as u8; names.len()];
    tasks[..named].iter().zip(0..).for_each(|(task, lane)| lane_of[task.name_rank as usize] = lane);
    let mut columns = vec![(Column::default(), Column::default()); tasks.len().min(LANES)];
    let mut gathered_names = Column::default();
    for (row, (start, rank)) in spans.starts.iter().zip(spans.name_ranks.iter()).enumerate() {
        let lane = usize::from(lane_of[rank as usize]);
        columns[lane].0.push(start);
        columns[lane].1.push(start + spans.duration(row));
        if lane == named {
            gathered_names.push(rank);
        }
    }
    let lanes = columns.into_iter().zip(tasks).map(|((starts, ends), task)| {
        let name =
            Some(names[task.name_rank as usize].clone()).filter(|name| !name.trim().is_empty());
        Lane {
            name: name.unwrap_or_else(|| "(no name)".into()),
            starts: starts.into(),
            ends: ends.into(),
            span_names: None,
        }
    });
    let mut lanes: Vec<Lane> = lanes.collect();
    if let Some(rest) = lanes.get_mut(named) {
        rest.name = counted(tasks.len() - named, "other task").into();
        rest.span_names = Some((gathered_names.into(), names.clone()));
    }
    lanes
}
