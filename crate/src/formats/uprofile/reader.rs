//! Reads `TYPE;TIME;...`, with times in milliseconds and sizes in KiB:
//!
//! ```text
//! time_exec;END;START;NAME    cpu;TIME;CORE;PERCENT      sys_mem;TIME;TOTAL;AVAILABLE;FREE
//! time_event;TIME;NAME        gpu;TIME;[GPU;]PERCENT     gpu_mem;TIME;[GPU;]USED;TOTAL
//! proc_mem;TIME;RSS;SHARED
//! ```

use super::NS_PER_MS;
use super::records::{Record, Records};
use super::samples::Sample;
use crate::base::{Log, Position, Result};
use crate::model::RecordingBuilder;
use crate::parse::{
    BadRow, Cells, IsRecord, LineFault, LineFormat, Scanner, Splitter, lines_of, scaled,
};

const KIB: i64 = 1024;
/// Far above any load, and low enough that no sum of loads overflows.
const GREATEST_LOAD: f64 = 1e12;
const TYPES: [&str; 7] =
    ["time_exec", "time_event", "cpu", "gpu", "proc_mem", "sys_mem", "gpu_mem"];
/// The cells of the widest row, to which a spreadsheet pads all others.
const WIDEST_ROW: usize = 5;

fn row_type(cells: &Cells) -> Option<&'static str> {
    TYPES.into_iter().find(|name| cells.is(0, name))
}

pub fn has_layout(cells: &Cells) -> bool {
    let is_load = |index| cells.float(index, "").is_ok();
    let are_numbers = |counts: std::ops::RangeInclusive<usize>| {
        counts.contains(&cells.len()) && (2..cells.len()).all(|index| cells.is_numeric(index))
    };
    let fits = match row_type(cells) {
        Some("time_exec") => cells.is_numeric(2),
        Some("time_event") => true,
        Some("cpu") => cells.len() == 4 && cells.is_numeric(2) && is_load(3),
        Some("gpu") => matches!(cells.len(), 3 | 4) && (2..cells.len()).all(is_load),
        Some("proc_mem") => are_numbers(4..=4),
        Some("sys_mem") => are_numbers(5..=5),
        Some(_) => are_numbers(4..=5),
        None => false,
    };
    fits && cells.is_numeric(1)
}

/// The time of a file's first row.
pub fn first_time(head: &[u8]) -> i64 {
    let mut splitter = Splitter::default();
    let time = |line| {
        Some(splitter.split(line, has_layout))
            .filter(|cells| has_layout(cells))?
            .integer(1, "")
            .ok()
    };
    lines_of(head).find_map(time).unwrap_or(0)
}

#[derive(Default)]
pub struct Rows {
    splitter: Splitter,
    records: Records,
    /// The fewest cells in any row of samples, empty ones included.
    narrowest_sample: Option<usize>,
}

impl Rows {
    #[inline(always)]
    fn add(&mut self, time: i64, record: Record<'_>, width: usize) -> Result<()> {
        if matches!(record, Record::Sample(_)) {
            self.narrowest_sample =
                Some(self.narrowest_sample.map_or(width, |narrowest| narrowest.min(width)));
        }
        self.records.add(time, record)
    }
}

/// A number and the separator after it.
#[inline(always)]
fn scan_cell(line: &mut Scanner<'_>, factor: i64) -> Option<i64> {
    let value = scaled(line.number()?, factor)?;
    line.expect(b";").map(|()| value)
}

#[inline(always)]
fn scan_load(line: &mut Scanner<'_>) -> Option<f64> {
    if line.skip(b"-nan") { Some(f64::NAN) } else { line.decimal() }
}

/// The row's time, its content and its number of cells.
#[inline(always)]
fn scan_row<'a>(line: &mut Scanner<'a>) -> Option<(i64, Record<'a>, usize)> {
    let kind = line.until(b';');
    line.expect(b";")?;
    let time = scan_cell(line, NS_PER_MS)?;
    let last_size = |line: &mut Scanner<'_>| scaled(line.number()?, KIB);
    let (sample, width) = match kind {
        b"time_exec" => {
            let start = scan_cell(line, NS_PER_MS).filter(|start| *start <= time)?;
            return Some((time, Record::Span { start, name: line.until(b'\n') }, 4));
        }
        b"time_event" => return Some((time, Record::Marker { name: line.until(b'\n') }, 3)),
        b"cpu" => (Sample::CpuLoad(scan_cell(line, 1)?, scan_load(line)?), 4),
        b"proc_mem" => (Sample::ProcessMemory([scan_cell(line, KIB)?, last_size(line)?]), 4),
        b"sys_mem" => (
            Sample::SystemMemory([scan_cell(line, KIB)?, scan_cell(line, KIB)?, last_size(line)?]),
            5,
        ),
        b"gpu" => match line.attempt(|line| scan_cell(line, 1)) {
            Some(gpu) => (Sample::GpuLoad(gpu, scan_load(line)?), 4),
            None => (Sample::GpuLoad(0, scan_load(line)?), 3),
        },
        b"gpu_mem" => {
            let first = scan_cell(line, 1)?;
            match line.attempt(|line| scan_cell(line, KIB)) {
                Some(used) => (Sample::GpuMemory(first, [used, last_size(line)?]), 5),
                None => (Sample::GpuMemory(0, [scaled(first, KIB)?, last_size(line)?]), 4),
            }
        }
        _ => return None,
    };
    Some((time, Record::Sample(sample), width))
}

fn parse_sample(kind: &str, cells: &Cells) -> std::result::Result<Sample, BadRow> {
    let size = |index| cells.amount(index, KIB, "a size in KiB");
    let unit = || cells.amount(2, 1, "the index of a core or GPU");
    let load = |index| match cells.float(index, "a load in percent")? {
        load if load.is_finite() && load.abs() > GREATEST_LOAD => {
            Err(cells.unexpected(index, "a load in percent"))
        }
        load => Ok(load),
    };
    Ok(match (kind, cells.len()) {
        ("cpu", 4) => Sample::CpuLoad(unit()?, load(3)?),
        // Before version 1.2.0 there was one GPU, and no index.
        ("gpu", 3) => Sample::GpuLoad(0, load(2)?),
        ("gpu", 4) => Sample::GpuLoad(unit()?, load(3)?),
        ("gpu_mem", 4) => Sample::GpuMemory(0, [size(2)?, size(3)?]),
        ("gpu_mem", 5) => Sample::GpuMemory(unit()?, [size(3)?, size(4)?]),
        ("proc_mem", 4) => Sample::ProcessMemory([size(2)?, size(3)?]),
        ("sys_mem", 5) => Sample::SystemMemory([size(2)?, size(3)?, size(4)?]),
        (_, count) => return Err(BadRow(format!("a {kind} row cannot have {count} cells"))),
    })
}

/// As the library writes it, a name is the rest of the line. Only in a line that was saved again is
/// it a cell.
fn parse_name(line: &[u8], cells: &Cells, index: usize) -> Vec<u8> {
    let parts: Vec<&[u8]> = line.splitn(index + 1, |byte| *byte == b';').collect();
    match parts.split_last() {
        Some((name, before)) if before.iter().copied().eq(cells.iter().take(index)) => {
            name.to_vec()
        }
        _ if cells.len() > index => cells.join(index..cells.len(), b';'),
        _ => Vec::new(),
    }
}

impl LineFormat for Rows {
    #[inline(always)]
    fn scan(&mut self, line: &mut Scanner<'_>) -> Option<()> {
        let (time, record, width) = scan_row(line)?;
        line.end_line()?;
        self.add(time, record, width).ok()
    }

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        _: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let cells = self.splitter.split(line, has_layout);
        let kind = row_type(cells)
            .ok_or_else(|| cells.unexpected(0, "a row type such as cpu or time_exec"))?;
        let time = cells.amount(1, NS_PER_MS, "a time in milliseconds")?;
        let width = memchr::memchr_iter(cells.separator(), line).count() + 1;
        let name;
        let record = match (kind, width) {
            ("time_exec", ..=3) | ("time_event", ..=2) => {
                return Err(cells.unexpected(width, "a name").into());
            }
            ("time_exec", _) => {
                let start = cells.amount(2, NS_PER_MS, "a start time in milliseconds")?;
                if start > time {
                    return Err(BadRow(
                        "the task ends before it starts, as when the clock is set back".into(),
                    )
                    .into());
                }
                name = parse_name(line, cells, 3);
                Record::Span { start, name: &name }
            }
            ("time_event", _) => {
                name = parse_name(line, cells, 2);
                Record::Marker { name: &name }
            }
            _ => Record::Sample(parse_sample(kind, cells)?),
        };
        self.add(time, record, width)?;
        Ok(true)
    }

    fn end_source(&mut self) {
        self.records.files.end_file();
    }

    fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        self.records.describe(self.narrowest_sample >= Some(WIDEST_ROW), log)
    }
}
