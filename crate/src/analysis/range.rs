//! Exact figures for a selected range of time.

use super::{holds, survivors};
use crate::model::{Cell, Heading, Rows, Series, Table, TimeRange, Trace, Unit, descending, sorted_by};

/// The figures of each series, and where allocations are paired, what was born in the range and survived it.
pub fn tables(trace: &Trace, range: TimeRange) -> Vec<Table> {
    let range = within_run(trace, range);
    let mut tables = vec![series_table(trace, range)];
    tables.extend(trace.ledger.iter().flat_map(|ledger| survivors::tables(ledger, range)));
    tables
}

/// Cuts a range to the run. One that lies wholly after it ends before it begins, and holds nothing.
pub fn within_run(trace: &Trace, range: TimeRange) -> TimeRange {
    let last_point = || trace.series().filter_map(|series| series.points.times().last()).max().unwrap_or(0);
    TimeRange { begin: range.begin.max(0), end: range.end.min(trace.duration_ns.unwrap_or_else(last_point)) }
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
        if holds && inside.start > 0 && (inside.is_empty() || points.time(inside.start) > range.begin) {
            inside.start -= 1;
        }
        let (min, max) = points.exact_extremes(inside.clone()).filter(|_| range.begin <= range.end)?;
        let (first, last) = (inside.start, inside.end - 1);
        let begin = points.time(first).max(range.begin);
        let end = if holds { range.end } else { points.time(last) };
        let change = match (points.exact(first), points.exact(last)) {
            (Cell::Int(first), Cell::Int(last)) => last.checked_sub(first).map(Cell::Int),
            _ => None,
        };
        let change = change.unwrap_or(Cell::Float(points.value(last) - points.value(first)));
        let rate_per_s = change.number().filter(|_| end > begin).map(|change| change * 1e9 / (end - begin) as f64);
        let mean = mean(series, first, last, TimeRange { begin, end }).unwrap_or(points.value(last));
        let levels = [points.exact(first), points.exact(last), change, min, max, mean.into()];
        Some(Self { id: series.id.clone(), subject: series.subject.clone(), unit: series.unit, levels, rate_per_s })
    }
}

/// Weighted by time over `span`, less the stretches in which samples are missing. `None` if no time is left.
fn mean(series: &Series, first: usize, last: usize, span: TimeRange) -> Option<f64> {
    let points = &series.points;
    if holds(series.style) {
        let held = |index: usize, until: i64| points.value(index) * (until - points.time(index).max(span.begin)) as f64;
        let before_last =
            if first < last { held(first, points.time(first + 1)) + points.area(first + 1, last).held } else { 0.0 };
        return (span.end > span.begin).then(|| (before_last + held(last, span.end)) / (span.end - span.begin) as f64);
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
            3 => Cell::worded(levels[2].clone(), unit.format_change(levels[2].number().unwrap_or(0.0))),
            7 => rate_per_s.map(|rate| Cell::worded(rate, unit.format_rate(rate))).into(),
            _ => Cell::worded(levels[column - 1].clone(), levels[column - 1].format(*unit)),
        }
    }
}

fn series_table(trace: &Trace, range: TimeRange) -> Table {
    let figures = trace.series().filter_map(|series| Some((series.role.danger(), Figures::of(series, range)?)));
    let ranked = sorted_by(figures.collect(), |(danger, figures): &(Option<(f64, f64)>, Figures)| {
        let growth = danger.map_or(1.0, |(sign, _)| sign) * figures.levels[2].number().unwrap_or(0.0);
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
mod tests {
    use super::*;
    use crate::model::{PointsBuilder, Style};
    use crate::testing::fixture_report;

    /// First, last, change, min, max, mean and rate, by visiting every point and every nanosecond.
    fn scan(points: &[(i64, f64)], gaps: &[usize], holds: bool, range: TimeRange) -> Option<Vec<f64>> {
        let mut inside: Vec<(i64, f64)> = points.iter().copied().filter(|(time, _)| range.contains(*time)).collect();
        let before = points.iter().rfind(|(time, _)| *time < range.begin);
        if let Some(&(_, level)) = before.filter(|_| holds && inside.first().is_none_or(|first| first.0 > range.begin))
        {
            inside.insert(0, (range.begin, level));
        }
        let ((begin, first), (last_time, last)) = (*inside.first()?, *inside.last()?);
        let end = if holds { range.end } else { last_time };
        let moments = (begin..end).filter_map(|moment| {
            let next = points.partition_point(|(time, _)| *time <= moment);
            let (time, level) = points[next - 1];
            let slope = || (points[next].1 - level) / (points[next].0 - time) as f64;
            if holds {
                Some(level)
            } else {
                (!gaps.contains(&next)).then(|| level + slope() * ((moment - time) as f64 + 0.5))
            }
        });
        let moments: Vec<f64> = moments.collect();
        let mean = if moments.is_empty() { last } else { moments.iter().sum::<f64>() / moments.len() as f64 };
        let levels = || inside.iter().map(|(_, level)| *level);
        let mut figures =
            vec![first, last, last - first, levels().fold(first, f64::min), levels().fold(first, f64::max), mean];
        figures.extend((end > begin).then(|| (last - first) * 1e9 / (end - begin) as f64));
        Some(figures)
    }

    #[test]
    fn the_figures_equal_a_plain_scan() {
        let mut random = fastrand::Rng::with_seed(4);
        for (count, style, are_floats) in [
            (1, Style::Steps, false),
            (40, Style::Line, true),
            (9_000, Style::Steps, false),
            (8_193, Style::Line, true),
        ] {
            let (mut time, mut builder, mut plain) = (5, PointsBuilder::default(), Vec::new());
            for _ in 0..count {
                time += random.i64(0..4);
                let level = random.i64(-1_000..1 << 40);
                if are_floats {
                    builder.push_float(time, level as f64 / 8.0)
                } else {
                    builder.push(time, level)
                }
                plain.push((time, level as f64 / if are_floats { 8.0 } else { 1.0 }));
            }
            let gaps: Vec<usize> = (1..count).filter(|index| are_floats && index % 3_000 == 20).collect();
            let series = Series { style, gaps, ..Series::new("memory", "a", Unit::Bytes, builder.finish(0)) };
            for _ in 0..200 {
                let begin = random.i64(0..time + 9);
                let range = TimeRange { begin, end: begin + (random.i64(0..time + 9) >> (4 * random.u32(..4))) };
                let rows: Vec<Figures> = Figures::of(&series, range).into_iter().collect();
                let found: Vec<f64> = (1..8 * rows.len()).filter_map(|column| rows.cell(0, column).number()).collect();
                let expected = scan(&plain, &series.gaps, style == Style::Steps, range).unwrap_or_default();
                assert_eq!(found.len(), expected.len(), "{range:?}");
                for (column, (found, expected)) in found.iter().zip(&expected).enumerate() {
                    let rounding = if column == 5 { 1e-12 * expected.abs() } else { 0.0 };
                    assert!((found - expected).abs() <= rounding, "{range:?}, column {column}: {found} for {expected}");
                }
            }
        }
    }

    #[test]
    fn the_shorter_of_two_runs_is_not_stretched_to_the_longer() {
        let mut builder = PointsBuilder::default();
        [(0, 0), (5_000_000_000, 100)].into_iter().for_each(|(time, level)| builder.push(time, level));
        let series = Series { ends_at: Some(10_000_000_000), ..Series::new("a", "b", Unit::Bytes, builder.finish(0)) };
        let figures = Figures::of(&series, TimeRange { begin: 0, end: 100_000_000_000 }).unwrap();
        assert_eq!((figures.rate_per_s, &figures.levels[5]), (Some(10.0), &Cell::Float(50.0)));
        assert!(Figures::of(&series, TimeRange { begin: 11_000_000_000, end: 100_000_000_000 }).is_none());
    }

    #[test]
    fn an_open_range_ends_with_the_run_and_a_later_one_is_empty() {
        let report = fixture_report("gstreamer-memory/leak.csv", &[("begin", "0")]);
        let range = &report["range"];
        assert_eq!(range["end_ns"], report["totals"]["duration_ns"]);
        assert_eq!(range["tables"]["range_series"][0]["last"], 35 * 115_207);
        assert_eq!(range["tables"]["survivors"][0]["bytes"], 35 * 115_207);
        let late = fixture_report("gstreamer-memory/leak.csv", &[("begin", "99")]);
        assert!(late["range"]["row_counts"].as_object().unwrap().values().all(|count| count == 0));
    }
}
