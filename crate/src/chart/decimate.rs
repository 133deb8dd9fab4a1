//! Reduces a series to what each pixel column must show. The cost follows the width, not the number
//! of points.

use super::scale::TimeScale;
use crate::store::{Column, Points};
use std::ops::Range;

/// Each column that holds any of `times`, with their indexes.
pub fn occupied<'a>(
    times: &'a Column,
    scale: &'a TimeScale,
) -> impl Iterator<Item = (i32, Range<usize>)> + 'a {
    let (mut next, end) =
        (times.count_below(scale.range.begin), times.count_through(scale.range.end));
    std::iter::from_fn(move || {
        let column = (next < end).then(|| scale.column(times.get(next)))?;
        let after = times.count_through_from(next, scale.last_time(column));
        Some((column, std::mem::replace(&mut next, after)..after))
    })
}

#[derive(Debug, PartialEq)]
pub struct Bucket {
    pub column: i32,
    pub indexes: Range<usize>,
    pub min: f64,
    pub max: f64,
    pub last: f64,
}

pub fn buckets<'a>(points: &'a Points, scale: &'a TimeScale) -> impl Iterator<Item = Bucket> + 'a {
    occupied(points.times(), scale).filter_map(|(column, indexes)| {
        let (min, max) = points.extremes(indexes.clone())?;
        Some(Bucket { column, min, max, last: points.value(indexes.end - 1), indexes })
    })
}

#[cfg(test)]
mod tests;
