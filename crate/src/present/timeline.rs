//! The panel and the tables of spans and markers.

use super::Panel;
use crate::base::{Cell, TimeRange, Unit, counted};
use crate::model::{Heading, Rows, Spans, Table, Timeline};
use crate::store::Column;
use std::rc::Rc;

/// Released, as a value of `--metric`.
const PANEL_ID: &str = "time_exec";
const LANES: usize = 32;
const TASK: Heading = Heading("name", "Task", Unit::Text);

type NameList = Rc<[Rc<str>]>;

/// One row of a timeline. Spans ascend by start and may overlap.
#[derive(Clone)]
pub struct Lane {
    pub name: Rc<str>,
    pub starts: Rc<Column>,
    pub ends: Rc<Column>,
    /// Where a lane gathers several tasks: each span's index into the list of their names.
    pub span_names: Option<(Rc<Column>, NameList)>,
}

/// The panel goes right under the leading memory, to show what ran while that rose.
pub fn add(timeline: &Timeline, panels: &mut Vec<Panel>, tables: &mut Vec<Table>) {
    let Timeline { spans, markers, about: [about_spans, about_markers] } = timeline;
    let tasks = Rc::new(Tasks::of(spans, TimeRange::ALL));
    if tasks.count() > 0 {
        let panel = Panel::new(PANEL_ID.to_owned(), "Tasks".to_owned(), Unit::Ns);
        let place = usize::from(panels.first().is_some_and(Panel::is_judged));
        panels.insert(place, Panel { lanes: lanes(spans, &tasks), ..panel });
    }
    let span_headings = [
        TASK,
        Heading("start_ns", "Start", Unit::Time),
        Heading("duration_ns", "Duration", Unit::Ns),
    ];
    let marker_headings =
        [Heading("name", "Marker", Unit::Text), Heading("time_ns", "Time", Unit::Time)];
    tables.extend([
        task_table(spans.clone(), tasks),
        Table::new("spans", "Task runs", &span_headings, spans.clone()).about(*about_spans),
        Table::new("markers", "Markers", &marker_headings, markers.clone()).about(*about_markers),
    ]);
}

impl Rows for Spans {
    fn count(&self) -> usize {
        self.starts.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        match column {
            0 => self.name(row).into(),
            1 => self.starts.get(row).into(),
            _ => self.duration_ns(row).into(),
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
        spans.visit(spans.near(range), |start, rank, duration| {
            if start + duration >= range.begin {
                let task = &mut tasks[rank];
                task.count += 1;
                task.total_ns += duration;
                task.max_ns = task.max_ns.max(duration);
            }
        });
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

fn task_table(spans: Spans, all: Rc<Tasks>) -> Table {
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
    spans.visit(0..spans.len(), |start, rank, duration| {
        let lane = usize::from(lane_of[rank]);
        columns[lane].0.push(start);
        columns[lane].1.push(start + duration);
        if lane == named {
            gathered_names.push(rank as i64);
        }
    });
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
