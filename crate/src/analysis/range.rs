//! Exact figures for a selected range of time.

use super::{holds, survivors};
use crate::base::{Cell, TimeRange, Unit, descending, sorted_by};
use crate::model::{Heading, Rows, Series, Table, Trace};

/// The figures of each series, and where allocations are paired, what was born in the range and
/// survived it.
pub fn tables(trace: &Trace, range: TimeRange) -> Vec<Table> {
    let range = within_run(trace, range);
    let mut tables = vec![series_table(trace, range)];
    tables.extend(trace.ledger.iter().flat_map(|ledger| survivors::tables(ledger, range)));
    tables
}

/// Cuts a range to the run. One that lies wholly after it ends before it begins, and holds nothing.
pub fn within_run(trace: &Trace, range: TimeRange) -> TimeRange {
    let last_point =
        || trace.series().filter_map(|series| series.points.times().last()).max().unwrap_or(0);
    TimeRange {
        begin: range.begin.max(0),
        end: range.end.min(trace.duration_ns.unwrap_or_else(last_point)),
    }
}

struct Figures {
    id: String,
    subject: String,
    unit: Unit,
    /// First, last, change, min, max and mean.
    levels: [Cell; 6],
    rate_per_s: Option<f64>,
}

impl Figures {
    fn of(series: &Series, range: TimeRange) -> Option<Self> {
        let (points, holds) = (&series.points, holds(series.style));
        let range = TimeRange { end: range.end.min(series.ends_at.unwrap_or(range.end)), ..range };
        let mut inside = points.indexes(range);
        if holds
            && inside.start > 0
            && (inside.is_empty() || points.time(inside.start) > range.begin)
        {
            inside.start -= 1;
        }
        let (min, max) =
            points.exact_extremes(inside.clone()).filter(|_| range.begin <= range.end)?;
        let (first, last) = (inside.start, inside.end - 1);
        let begin = points.time(first).max(range.begin);
        let end = if holds { range.end } else { points.time(last) };
        let change = match (points.exact(first), points.exact(last)) {
            (Cell::Int(first), Cell::Int(last)) => last.checked_sub(first).map(Cell::Int),
            _ => None,
        };
        let change = change.unwrap_or(Cell::Float(points.value(last) - points.value(first)));
        let rate_per_s = change
            .number()
            .filter(|_| end > begin)
            .map(|change| change * 1e9 / (end - begin) as f64);
        let mean =
            mean(series, first, last, TimeRange { begin, end }).unwrap_or(points.value(last));
        let levels = [points.exact(first), points.exact(last), change, min, max, mean.into()];
        Some(Self {
            id: series.id.clone(),
            subject: series.subject.clone(),
            unit: series.unit,
            levels,
            rate_per_s,
        })
    }
}

/// Weighted by time over `span`, less the stretches in which samples are missing. `None` if no time
/// is left.
fn mean(series: &Series, first: usize, last: usize, span: TimeRange) -> Option<f64> {
    let points = &series.points;
    if holds(series.style) {
        let held = |index: usize, until: i64| {
            points.value(index) * (until - points.time(index).max(span.begin)) as f64
        };
        let before_last = if first < last {
            held(first, points.time(first + 1)) + points.area(first + 1, last).held
        } else {
            0.0
        };
        return (span.end > span.begin)
            .then(|| (before_last + held(last, span.end)) / (span.end - span.begin) as f64);
    }
    let gaps = series.gaps.iter().copied().filter(|&gap| first < gap && gap <= last);
    let (mut area, mut width, mut start) = (0.0, 0, first);
    for next in gaps.chain([last + 1]) {
        area += points.area(start, next - 1).sloped;
        width += points.time(next - 1) - points.time(start);
        start = next;
    }
    (width > 0).then(|| area / width as f64)
}

/// Cells are worded on demand, since a trace can have thousands of series.
impl Rows for Vec<Figures> {
    fn count(&self) -> usize {
        self.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        let Figures { id, subject, unit, levels, rate_per_s } = &self[row];
        match column {
            0 => Cell::worded(id.as_str(), subject.as_str()),
            3 => Cell::worded(
                levels[2].clone(),
                unit.format_change(levels[2].number().unwrap_or(0.0)),
            ),
            7 => rate_per_s.map(|rate| Cell::worded(rate, unit.format_rate(rate))).into(),
            _ => Cell::worded(levels[column - 1].clone(), levels[column - 1].format(*unit)),
        }
    }
}

fn series_table(trace: &Trace, range: TimeRange) -> Table {
    let figures = trace
        .series()
        .filter_map(|series| Some((series.role.danger(), Figures::of(series, range)?)));
    let ranked =
        sorted_by(figures.collect(), |(danger, figures): &(Option<(f64, f64)>, Figures)| {
            let growth =
                danger.map_or(1.0, |(sign, _)| sign) * figures.levels[2].number().unwrap_or(0.0);
            let class = 2 * i64::from(danger.is_none()) + i64::from(figures.unit != Unit::Bytes);
            [(growth <= 0.0).into(), class, descending(growth)]
        });
    let headings = [
        Heading("series", "Series", Unit::Text),
        Heading("first", "First", Unit::Number),
        Heading("last", "Last", Unit::Number),
        Heading("change", "Change", Unit::Number),
        Heading("min", "Min", Unit::Number),
        Heading("max", "Max", Unit::Number),
        Heading("mean", "Mean", Unit::Number),
        Heading("rate_per_s", "Rate", Unit::Number),
    ];
    let rows: Vec<Figures> = ranked.into_iter().map(|(_, figures)| figures).collect();
    Table::new("range_series", "Series in the range", &headings, rows)
        .about("Ranked by growth. The mean is weighted by time; the rate is the change over the time it took.")
}

#[cfg(test)]
mod tests;
