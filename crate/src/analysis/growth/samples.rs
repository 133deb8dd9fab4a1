//! Boils a series of any length down to a few hundred levels.

use super::floor::{Floor, WINDOWS};
use super::stats::median;
use crate::base::TimeRange;
use crate::store::Points;
use std::ops::Range;

/// Enough to show each of a few dozen teeth.
const SLICES: usize = 8 * WINDOWS;
/// The median of this many samples stands for a window.
const SAMPLES_FOR_MEDIAN: usize = 9;
/// A median of fewer would be a dip as often as not.
const MIN_FOR_MEDIAN: usize = 4;
/// A series hangs from its top if it reaches this many times as far below its median as above.
const DIP_TIMES: f64 = 2.0;

/// A series as the rule sees it: where falling is the danger, `sign` is -1 and levels are mirrored.
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    pub points: &'a Points,
    pub sign: f64,
    /// A level holds until the next point.
    pub holds: bool,
}

impl Samples<'_> {
    pub fn level(self, index: usize) -> f64 {
        self.sign * self.points.value(index)
    }

    /// The level in force at a time, or the first if that is later.
    pub fn level_at(self, time: i64) -> f64 {
        self.level(self.points.times().count_through(time).saturating_sub(1))
    }

    fn extremes(self, indexes: Range<usize>) -> Option<(f64, f64)> {
        let (min, max) = self.points.extremes(indexes)?;
        Some(if self.sign < 0.0 { (-max, -min) } else { (min, max) })
    }

    /// With the level that holds as the range begins.
    fn indexes(self, range: TimeRange) -> Range<usize> {
        let Range { start, end } = self.points.indexes(range);
        let in_force = || self.points.times().count_through(range.begin).saturating_sub(1);
        (if self.holds { start.min(in_force()) } else { start })..end
    }

    pub fn highest(self, range: TimeRange) -> Option<f64> {
        Some(self.extremes(self.indexes(range))?.1)
    }

    /// The least level in each of a few hundred slices of time; or each sample, if there are fewer.
    pub fn slices(self, range: TimeRange) -> Floor {
        let inside = self.points.indexes(range);
        if !self.holds && inside.len() <= SLICES {
            return inside.map(|index| (self.points.time(index), self.level(index))).collect();
        }
        let count = inside.len().min(SLICES);
        let edge = |slice: usize| range.begin + share(range.end - range.begin, slice, count);
        let least_of = |slice: usize| {
            let end = if slice + 1 == count { range.end } else { edge(slice + 1) - 1 };
            let indexes = self.indexes(TimeRange { begin: edge(slice), end });
            let (least, _) = self.extremes(indexes.clone())?;
            Some((if self.holds { edge(slice) } else { self.points.time(indexes.start) }, least))
        };
        let slices: Floor = (0..count).filter_map(least_of).collect();
        if self.holds || slices.len() >= WINDOWS / 2 {
            return slices;
        }
        // The samples come in a few clumps, which leave most slices of time empty.
        let least_of =
            |part: Range<usize>| Some((self.points.time(part.start), self.extremes(part)?.0));
        parts(inside, count).filter_map(least_of).collect()
    }

    /// The median of each window, for a series that keeps to a level and dips below it. Dips of
    /// uneven depth make a floor too ragged to judge.
    pub fn above_dips(self, range: TimeRange) -> Option<Floor> {
        let inside = self.points.indexes(range);
        let count = (inside.len() / MIN_FOR_MEDIAN).min(WINDOWS);
        if self.holds || count < WINDOWS / 2 {
            return None;
        }
        let (mut medians, mut below, mut above) = (Vec::new(), 0.0, 0.0);
        for window in parts(inside, count) {
            let stride = (window.len() / SAMPLES_FOR_MEDIAN).max(1);
            let level = median(window.clone().step_by(stride).map(|index| self.level(index)));
            let (least, greatest) = self.extremes(window.clone())?;
            (below, above) = (below + level - least, above + greatest - level);
            medians.push((self.points.time(window.start.midpoint(window.end - 1)), level));
        }
        (below > DIP_TIMES * above).then(|| medians.into_iter().collect())
    }
}

fn share(whole: i64, part: usize, parts: usize) -> i64 {
    (i128::from(whole) * part as i128 / parts as i128) as i64
}

fn parts(whole: Range<usize>, count: usize) -> impl Iterator<Item = Range<usize>> {
    let start = move |part| whole.start + share(whole.len() as i64, part, count) as usize;
    (0..count).map(move |part| start(part)..start(part + 1))
}
