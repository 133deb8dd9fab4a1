//! Exact figures for a selected range of time.

use crate::base::{Cell, TimeRange};
use crate::model::Series;

/// One series in a range.
pub struct Figures {
    pub first: Cell,
    pub last: Cell,
    pub change: Cell,
    pub min: Cell,
    pub max: Cell,
    pub mean: f64,
    /// The change over the time that it took.
    pub rate_per_s: Option<f64>,
}

impl Figures {
    /// `None` where the series has no value in the range.
    pub fn of(series: &Series, range: TimeRange) -> Option<Self> {
        let (points, holds) = (&series.points, series.metric.sampling.holds());
        let range = TimeRange { end: range.end.min(series.ends_at.unwrap_or(range.end)), ..range };
        let mut inside = points.indexes(range);
        let opens_with_point = !inside.is_empty() && points.time(inside.start) <= range.begin;
        if holds && inside.start > 0 && !opens_with_point {
            inside.start -= 1;
        }
        let (min, max) =
            points.exact_extremes(inside.clone()).filter(|_| range.begin <= range.end)?;
        let (first, last) = (inside.start, inside.end - 1);
        let begin = points.time(first).max(range.begin);
        let end = if holds { range.end } else { points.time(last) };
        let exact_change = match (points.exact(first), points.exact(last)) {
            (Cell::Int(first), Cell::Int(last)) => last.checked_sub(first).map(Cell::Int),
            _ => None,
        };
        let change = exact_change.unwrap_or(Cell::Float(points.value(last) - points.value(first)));
        let per_second = |change: f64| change * 1e9 / (end - begin) as f64;
        Some(Self {
            first: points.exact(first),
            last: points.exact(last),
            rate_per_s: change.number().filter(|_| end > begin).map(per_second),
            change,
            min,
            max,
            mean: mean(series, first, last, TimeRange { begin, end }).unwrap_or(points.value(last)),
        })
    }
}

/// Weighted by time over `span`, less the stretches in which samples are missing. `None` if no time
/// is left.
fn mean(series: &Series, first: usize, last: usize, span: TimeRange) -> Option<f64> {
    let points = &series.points;
    if series.metric.sampling.holds() {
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

#[cfg(test)]
mod tests;
