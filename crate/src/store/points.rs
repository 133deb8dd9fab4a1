//! The samples of one series, in time order.

use super::{Column, SortedRows};
use crate::base::{Cell, TimeRange, flip_negative};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

const AREA_BLOCK: usize = 2048;

/// Cheap to clone. Series that are sampled together share one time column.
#[derive(Clone, Default)]
pub struct Points {
    times: Rc<Column>,
    values: Rc<Column>,
    holds_floats: bool,
    /// The areas of each `AREA_BLOCK` intervals, worked out when first asked for.
    areas: Rc<OnceCell<Vec<OnceCell<Area>>>>,
}

/// The area under some points, in value times nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct Area {
    /// With each value held until the next point.
    pub held: f64,
    /// With straight lines between the points.
    pub sloped: f64,
}

impl Points {
    /// `times` must ascend and be as long as `values`.
    pub fn integers(times: impl Into<Rc<Column>>, values: impl Into<Rc<Column>>) -> Self {
        Self {
            times: times.into(),
            values: values.into(),
            holds_floats: false,
            areas: Rc::default(),
        }
    }

    /// As [`Points::integers`], for values that went through [`Points::encode_float`].
    pub fn floats(times: impl Into<Rc<Column>>, values: impl Into<Rc<Column>>) -> Self {
        Self { holds_floats: true, ..Self::integers(times, values) }
    }

    pub fn encode_float(finite: f64) -> i64 {
        flip_negative(finite.to_bits() as i64)
    }

    pub fn decode_float(stored: i64) -> f64 {
        f64::from_bits(flip_negative(stored) as u64)
    }

    /// The same samples, `delay` nanoseconds later.
    pub fn delayed(&self, delay: i64) -> Self {
        let mut points = self.clone();
        if delay != 0 {
            Rc::make_mut(&mut points.times).rebase(-delay);
        }
        points
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn times(&self) -> &Column {
        &self.times
    }

    #[inline]
    pub fn time(&self, index: usize) -> i64 {
        self.times.get(index)
    }

    #[inline]
    pub fn value(&self, index: usize) -> f64 {
        self.decode(self.values.get(index))
    }

    /// The value with every digit, which an `f64` lacks past 2^53.
    pub fn exact(&self, index: usize) -> Cell {
        self.cell(self.values.get(index))
    }

    #[inline]
    fn decode(&self, stored: i64) -> f64 {
        if self.holds_floats { Self::decode_float(stored) } else { stored as f64 }
    }

    fn cell(&self, stored: i64) -> Cell {
        if self.holds_floats { Cell::Float(self.decode(stored)) } else { Cell::Int(stored) }
    }

    pub fn indexes(&self, range: TimeRange) -> Range<usize> {
        self.times.count_below(range.begin)..self.times.count_through(range.end)
    }

    /// The least and the greatest value, in time that grows with the logarithm of the range.
    pub fn extremes(&self, indexes: Range<usize>) -> Option<(f64, f64)> {
        self.values.extremes(indexes).map(|(min, max)| (self.decode(min), self.decode(max)))
    }

    pub fn exact_extremes(&self, indexes: Range<usize>) -> Option<(Cell, Cell)> {
        self.values.extremes(indexes).map(|(min, max)| (self.cell(min), self.cell(max)))
    }

    /// Where the greatest value is first reached.
    pub fn peak(&self, indexes: Range<usize>) -> Option<usize> {
        let (_, max) = self.values.extremes(indexes.clone())?;
        self.values.first_at_least(indexes, max)
    }

    /// From the point `first` to the point `last`.
    pub fn area(&self, first: usize, last: usize) -> Area {
        let cached = self.areas.get_or_init(|| vec![OnceCell::new(); self.len() / AREA_BLOCK]);
        let (mut sum, mut start, mut buffers) = (Area::default(), first, Default::default());
        while start < last {
            let end = (start + 1).next_multiple_of(AREA_BLOCK).min(last);
            let mut scan = || self.scan_area(start..end + 1, &mut buffers);
            let area = if end - start == AREA_BLOCK {
                *cached[start / AREA_BLOCK].get_or_init(scan)
            } else {
                scan()
            };
            (sum.held, sum.sloped, start) = (sum.held + area.held, sum.sloped + area.sloped, end);
        }
        sum
    }

    #[inline(never)]
    fn scan_area(&self, indexes: Range<usize>, [times, values]: &mut [Vec<i64>; 2]) -> Area {
        self.times.read(indexes.clone(), times);
        self.values.read(indexes, values);
        let (mut by_start, mut by_end) = (0.0, 0.0);
        let (mut then, mut before) = (times[0], self.decode(values[0]));
        for (&time, &stored) in times.iter().zip(values.iter()) {
            let (width, value) = ((time - then) as f64, self.decode(stored));
            by_start += before * width;
            by_end += value * width;
            (then, before) = (time, value);
        }
        Area { held: by_start, sloped: by_start.midpoint(by_end) }
    }
}

/// Collects samples in any order, on the file's own clock.
#[derive(Default)]
pub struct PointsBuilder {
    rows: SortedRows<2>,
    holds_floats: bool,
}

impl PointsBuilder {
    /// A builder takes integers or floats, never both.
    #[inline(always)]
    pub fn push(&mut self, time: i64, value: i64) {
        self.rows.push([time, value]);
    }

    #[inline(always)]
    pub fn push_float(&mut self, time: i64, finite: f64) {
        self.holds_floats = true;
        self.rows.push([time, Points::encode_float(finite)]);
    }

    pub fn finish(self, origin: i64) -> Points {
        let [times, values] = self.rows.finish(origin);
        if self.holds_floats {
            Points::floats(times, values)
        } else {
            Points::integers(times, values)
        }
    }
}

#[cfg(test)]
mod tests;
