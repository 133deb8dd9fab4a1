//! Line of separate measurements.

use super::decimate::buckets;
use super::drawing::{Rect, Shape};
use super::scale::Plot;
use crate::store::Points;

/// Where a column holds more than `most` points, it shows its extremes and an even sample of the
/// rest.
pub fn dots(points: &Points, plot: &Plot, most: usize) -> Shape {
    let side = plot.px(3.0);
    let cells = plot.time.coarser(side);
    let (mut rects, mut rows): (Vec<Rect>, Vec<i32>) = Default::default();
    for bucket in buckets(points, &cells) {
        let x = match bucket.indexes.len() {
            1 => plot.time.x(points.time(bucket.indexes.start)),
            _ => plot.time.cell_x(&cells, bucket.column) + side / 2,
        };
        let sample = bucket
            .indexes
            .clone()
            .step_by(bucket.indexes.len().div_ceil(most))
            .map(|index| points.value(index));
        rows.clear();
        rows.extend(sample.chain([bucket.min, bucket.max]).map(|value| plot.value.y(value)));
        rows.sort_unstable();
        for run in rows.chunk_by(|upper, lower| lower - upper <= side) {
            rects.push(Rect::new(
                x - side / 2,
                run[0] - side / 2,
                side,
                run[run.len() - 1] - run[0] + side,
            ));
        }
    }
    Shape::Rects(rects)
}

pub fn stems(points: &Points, plot: &Plot) -> Shape {
    let stems = buckets(points, &plot.time)
        .filter(|bucket| bucket.min != 0.0 || bucket.max != 0.0)
        .map(|bucket| {
            let (top, bottom) =
                (plot.value.y(bucket.max.max(0.0)), plot.value.y(bucket.min.min(0.0)));
            Rect::new(plot.time.left + bucket.column, top, plot.px(2.0), bottom - top + 1)
        });
    Shape::Rects(stems.collect())
}
