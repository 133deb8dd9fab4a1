//! The tables of dumps, processes and allocators.

use super::dumps::Dumps;
use super::process::Process;
use crate::base::{Cell, Result, Unit, limits, row};
use crate::model::{Heading, Rows, Table};
use std::rc::Rc;

const PID: Heading = Heading("pid", "Pid", Unit::Id);
const PATH: Heading = Heading("path", "Allocator", Unit::Text);
const TIME: Heading = Heading("time_ns", "Time", Unit::Time);
pub const SIZE: Heading = Heading("size_bytes", "Size", Unit::Bytes);
pub const EFFECTIVE: Heading = Heading("effective_bytes", "Effective size", Unit::Bytes);
pub const OBJECTS: Heading = Heading("objects", "Objects", Unit::Count);

pub fn dumps(dumps: &Dumps) -> Table {
    let headings = [
        Heading("index", "Dump", Unit::Id),
        TIME,
        Heading("level", "Detail", Unit::Text),
        Heading("has_mmaps", "Memory maps", Unit::Text),
        Heading("processes", "Processes", Unit::Count),
    ];
    let rows = dumps.list.iter().zip(1_usize..);
    let rows = rows.map(|(dump, index)| {
        row![index, dump.time, dump.level.name(), dump.has_maps(), dump.members.len()]
    });
    Table::new("dumps", "Dumps", &headings, rows.collect::<Vec<_>>())
}

pub fn processes(processes: &[Process<'_>]) -> Table {
    let headings = [
        PID,
        Heading("name", "Name", Unit::Text),
        Heading("labels", "Pages", Unit::Text),
        Heading("dumps", "Dumps", Unit::Count),
    ];
    let rows = processes
        .iter()
        .map(|it| row![it.pid, it.name.as_str(), it.labels.as_str(), it.appearances.len()]);
    Table::new("processes", "Processes", &headings, rows.collect::<Vec<_>>())
}

/// A path of a process, with some figures. There can be millions, so they are no cells yet.
struct PathRow<const N: usize> {
    path: Rc<str>,
    pid: i64,
    figures: [i64; N],
}

impl<const N: usize> Rows for Vec<PathRow<N>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        match column {
            0 => self[row].path.clone().into(),
            1 => self[row].pid.into(),
            _ => self[row].figures[column - 2].into(),
        }
    }
}

/// By the last figure, descending.
fn ranked<const N: usize>(mut rows: Vec<PathRow<N>>) -> Vec<PathRow<N>> {
    rows.sort_unstable_by(|left, right| {
        let by_figure = right.figures[N - 1].cmp(&left.figures[N - 1]);
        by_figure.then_with(|| (&left.path, left.pid).cmp(&(&right.path, right.pid)))
    });
    rows
}

pub fn allocators(processes: &[Process<'_>], dumps: &Dumps) -> Result<Table> {
    let mut rows = Vec::new();
    for process in processes {
        limits::check_memory()?;
        let Some(last) = process.with_allocators().next_back() else { continue };
        let used = dumps.allocators(&last.member.rows).filter(|it| it.size > 0);
        rows.extend(used.map(|it| PathRow {
            path: dumps.paths.text(it.path).clone(),
            pid: process.pid,
            figures: [it.size, it.effective],
        }));
    }
    let about = "Each process's last dump. Size counts shared bytes under every path that describes them; \
                 effective size counts them once. A path includes its children.";
    let headings = [PATH, PID, SIZE, EFFECTIVE];
    Ok(Table::new("allocators", "Largest allocators", &headings, ranked(rows)).about(about))
}

pub fn growth(processes: &[Process<'_>], dumps: &Dumps) -> Result<Table> {
    let mut rows = Vec::new();
    for process in processes {
        limits::check_memory()?;
        let Some([first, last]) = process.widest_pair() else { continue };
        for (path, [before, after]) in dumps.compare(first.member, last.member) {
            if before != after {
                let (path, figures) =
                    (dumps.paths.text(path).clone(), [before, after, after - before]);
                rows.push(PathRow { path, pid: process.pid, figures });
            }
        }
    }
    let headings = [
        PATH,
        PID,
        Heading("first_bytes", "First", Unit::Bytes),
        Heading("last_bytes", "Last", Unit::Bytes),
        Heading("growth_bytes", "Growth", Unit::Bytes),
    ];
    let about = "Effective sizes in each process's two dumps of one level of detail that lie farthest apart. \
                 A path includes its children.";
    let mut table = Table::new("growth", "Growth by allocator", &headings, ranked(rows));
    table.name_columns = 2;
    Ok(table.about(about).bars("growth_bytes"))
}

/// Every path of every dump and process. Only the order is stored; cells are made when they are
/// asked for.
struct Listing {
    dumps: Rc<Dumps>,
    /// For each process in each dump: its first place in `order`, the dump's index, and the pid
    /// unless it is shared.
    sections: Vec<(usize, usize, Option<i64>)>,
    /// Rows of `dumps`.
    order: Vec<usize>,
}

impl Rows for Listing {
    fn count(&self) -> usize {
        self.order.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        let (_, dump, pid) =
            self.sections[self.sections.partition_point(|section| section.0 <= row) - 1];
        let allocator = self.dumps.allocator(self.order[row]);
        match column {
            0 => (dump + 1).into(),
            1 => self.dumps.list[dump].time.into(),
            2 => pid.into(),
            3 => self.dumps.paths.text(allocator.path).clone().into(),
            4 => allocator.size.into(),
            5 => allocator.effective.into(),
            _ => allocator.objects.into(),
        }
    }
}

pub fn listing(dumps: &Rc<Dumps>) -> Table {
    let (mut sections, mut order) = (Vec::new(), Vec::new());
    for (index, dump) in dumps.list.iter().enumerate() {
        let members = dump.members.iter().map(|(&pid, member)| (Some(pid), &member.rows));
        for (pid, rows) in members.chain([(None, &dump.shared_rows)]) {
            let start = order.len();
            sections.push((start, index, pid));
            order.extend(rows.clone());
            order[start..].sort_unstable_by_key(|&row| dumps.paths.text(dumps.path(row)));
        }
    }
    let headings = [Heading("dump", "Dump", Unit::Id), TIME, PID, PATH, SIZE, EFFECTIVE, OBJECTS];
    let rows = Listing { dumps: dumps.clone(), sections, order };
    let mut table = Table::new("dump_allocators", "Every allocator in every dump", &headings, rows);
    table.is_listing = true;
    table.about("Paths with no pid are shared between processes.")
}
