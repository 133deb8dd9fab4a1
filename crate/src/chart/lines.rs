//! Line that are drawn as a connected line. A dense one is a band of pixel columns from minimum
//! to maximum.

use super::decimate::buckets;
use super::drawing::{Colour, Drawing, Point, Rect, Shape};
use super::scale::Plot;
use crate::present::{Line, Style};

/// For each pixel column, the top and bottom row that the series touches.
pub type Extents = Vec<Option<(i32, i32)>>;

fn follows_gap(series: &Line, index: usize) -> bool {
    series.gaps.binary_search(&index).is_ok()
}

/// The rows that a series touches when each level holds until the next point, and the last until
/// `end`.
pub fn extents(series: &Line, plot: &Plot, end: i64) -> Extents {
    let (points, time) = (&series.points, &plot.time);
    let mut extents: Extents = vec![None; time.columns as usize];
    let visible = points.indexes(time.range);
    let mut held = visible.start.checked_sub(1).map(|index| plot.value.y(points.value(index)));
    let mut filled = 0;
    for bucket in buckets(points, time) {
        let column = bucket.column as usize;
        held = held.filter(|_| !follows_gap(series, bucket.indexes.start));
        extents[filled..column].fill(held.map(|y| (y, y)));
        let (top, bottom) = (plot.value.y(bucket.max), plot.value.y(bucket.min));
        extents[column] = Some(held.map_or((top, bottom), |y| (top.min(y), bottom.max(y))));
        (held, filled) = (Some(plot.value.y(bucket.last)), column + 1);
    }
    let holds_until = match visible.end < points.len() {
        true => (!follows_gap(series, visible.end)).then_some(time.range.end),
        false => (series.style != Style::Line).then_some(series.ends_at.unwrap_or(end)),
    };
    if let Some(until) = holds_until.filter(|until| *until >= time.range.begin) {
        extents[filled..filled.max(time.column(until) as usize + 1)].fill(held.map(|y| (y, y)));
    }
    extents
}

/// As [`extents`], worked out in columns that are `width` pixels wide. Each still has its true
/// extremes.
pub fn rough_extents(series: &Line, plot: &Plot, end: i64, width: i32) -> Extents {
    let cells = plot.time.coarser(width);
    let rough = extents(series, &Plot { time: cells, ..*plot }, end);
    (0..plot.time.columns)
        .map(|column| rough[(column * cells.columns / plot.time.columns) as usize])
        .collect()
}

/// Whether the series swings so much within its columns that it is an area, and would hide others.
pub fn is_broad(extents: &Extents, plot: &Plot) -> bool {
    let broad = extents
        .iter()
        .flatten()
        .filter(|(top, bottom)| bottom - top > (plot.value.bottom - plot.value.top) / 25);
    2 * broad.count() > extents.len()
}

/// `keeps` may leave columns out, to make dashes.
pub fn band(
    extents: &Extents,
    plot: &Plot,
    thickness: i32,
    keeps: impl Fn(usize) -> bool,
) -> Shape {
    let mut rects = Vec::with_capacity(extents.len());
    for column in 0..extents.len() {
        let (mut top, mut bottom) = (i32::MAX, i32::MIN);
        for neighbour in &extents[(column + 1).saturating_sub(thickness as usize)..column + 1] {
            let (own_top, own_bottom) = neighbour.unwrap_or((top, bottom));
            (top, bottom) = (top.min(own_top), bottom.max(own_bottom));
        }
        if top <= bottom && keeps(column) {
            Rect::new(
                plot.time.left + column as i32,
                top - thickness / 2,
                1,
                bottom - top + thickness,
            )
            .extend(&mut rects);
        }
    }
    Shape::Band(rects)
}

/// The area between a series and the bottom of its plot.
pub fn shade(extents: &Extents, plot: &Plot) -> Shape {
    let mut rects = Vec::new();
    for (column, extent) in (0..).zip(extents) {
        if let Some((_, bottom)) = *extent {
            Rect::new(plot.time.left + column, bottom, 1, plot.value.bottom - bottom)
                .extend(&mut rects);
        }
    }
    Shape::Band(rects)
}

/// Straight lines between samples, for a series with few enough in view.
pub fn add_slopes(drawing: &mut Drawing, series: &Line, plot: &Plot, colour: Colour) {
    let points = &series.points;
    let visible = points.indexes(plot.time.range);
    let sample = |index| (points.time(index), points.value(index));
    let mut path: Vec<Point> = Vec::new();
    for index in visible.start.max(1)..(visible.end + 1).min(points.len()) {
        if follows_gap(series, index) {
            drawing.add(Shape::Stroke(std::mem::take(&mut path), plot.px(1.6) as u32), colour);
        } else if let Some(segment) = plot.clip(sample(index - 1), sample(index)) {
            path.extend(&segment[usize::from(!path.is_empty())..]);
        }
    }
    drawing.add(Shape::Stroke(path, plot.px(1.6) as u32), colour);
}

/// A mark on each point of a sparse series, and on each sample that stands alone between gaps.
pub fn point_marks(series: &Line, plot: &Plot, marks_all: bool) -> Shape {
    let points = &series.points;
    let is_alone = |index: usize| {
        (index == 0 || follows_gap(series, index))
            && (index + 1 == points.len() || follows_gap(series, index + 1))
    };
    let marked = points.indexes(plot.time.range).filter(|&index| marks_all || is_alone(index));
    let mark = |index| {
        Rect::square(
            (plot.time.x(points.time(index)), plot.value.y(points.value(index))),
            plot.px(4.0),
        )
    };
    Shape::Rects(marked.map(mark).collect())
}

/// A cross wherever the level changes, but none on top of another.
pub fn add_crosses(
    drawing: &mut Drawing,
    extents: &Extents,
    series: &Line,
    plot: &Plot,
    colour: Colour,
) {
    let (points, arm) = (&series.points, plot.px(3.5));
    let mut free_from = 0;
    for bucket in buckets(points, &plot.time) {
        let before = bucket.indexes.start.checked_sub(1).map_or(0.0, |index| points.value(index));
        if bucket.last != before
            && bucket.column >= free_from
            && extents[bucket.column as usize].is_some()
        {
            let (x, y) = (plot.time.left + bucket.column, plot.value.y(bucket.last));
            let cross = vec![
                (x - arm, y - arm),
                (x + arm, y + arm),
                (x, y),
                (x - arm, y + arm),
                (x + arm, y - arm),
            ];
            drawing.add(Shape::Stroke(cross, plot.px(1.0) as u32), colour);
            free_from = bucket.column + 2 * arm;
        }
    }
}

pub fn add_dashed(drawing: &mut Drawing, [from, to]: [Point; 2], plot: &Plot, colour: Colour) {
    let steps = (f64::from(to.0 - from.0).hypot(f64::from(to.1 - from.1)) / f64::from(plot.px(6.0)))
        as i32
        | 1;
    let at = |step: i32| {
        (from.0 + (to.0 - from.0) * step / steps, from.1 + (to.1 - from.1) * step / steps)
    };
    for step in (0..steps).step_by(2) {
        drawing.add(Shape::Stroke(vec![at(step), at(step + 1)], plot.px(1.6) as u32), colour);
    }
}
