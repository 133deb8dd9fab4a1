//! A short list of levels that stands for a series, and the ways to clean it.

use super::stats::{changes, index_of_greatest, isotonic, jitter, median};
use std::ops::Range;

/// Few enough for a window to outlast most peaks, and enough to test a quarter of the run alone.
pub const WINDOWS: usize = 48;
/// A level that lies this many standard deviations off is not noise.
pub const OUTLIER: f64 = 4.0;
/// A burst or a dip is what lasts less than this part of the run.
const BRIEF_PART: usize = 12;
/// A step takes up to this part of the run, and rises this many times as fast as what is next to it.
const STEP_PART: usize = 16;
const STEP_TIMES: f64 = 3.0;
/// A jump that is less than this share of the whole rise is a part of it.
const MIN_STEP_SHARE: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Floor {
    pub times: Vec<i64>,
    pub levels: Vec<f64>,
}

impl FromIterator<(i64, f64)> for Floor {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(points: I) -> Self {
        let (times, levels) = points.into_iter().unzip();
        Self { times, levels }
    }
}

/// A lasting rise that stands out from the rest.
pub struct Step {
    pub index: usize,
    pub size: f64,
}

/// But for `len`, these need a floor that is not empty.
impl Floor {
    pub fn len(&self) -> usize {
        self.levels.len()
    }

    pub fn point(&self, index: usize) -> (i64, f64) {
        (self.times[index], self.levels[index])
    }

    pub fn last(&self) -> (i64, f64) {
        self.point(self.len() - 1)
    }

    pub fn duration(&self) -> f64 {
        (self.last().0 - self.times[0]) as f64
    }

    pub fn rise(&self) -> f64 {
        self.last().1 - self.levels[0]
    }

    pub fn part(&self, indexes: Range<usize>) -> Self {
        indexes.map(|index| self.point(index)).collect()
    }

    pub fn since(&self, start: usize) -> Self {
        self.part(start..self.len())
    }

    pub fn with_levels(&self, levels: impl IntoIterator<Item = f64>) -> Self {
        Self { times: self.times.clone(), levels: levels.into_iter().collect() }
    }

    /// The lowest point in each window.
    pub fn windows(&self) -> Self {
        if self.len() <= WINDOWS {
            return self.clone();
        }
        let lowest_by = |window_of: &dyn Fn(usize) -> usize| -> Self {
            let indexes: Vec<usize> = (0..self.len()).collect();
            let windows = indexes.chunk_by(|&left, &right| window_of(left) == window_of(right));
            let by_level = |a: &&usize, b: &&usize| self.levels[**a].total_cmp(&self.levels[**b]);
            let lowest = windows.filter_map(|window| window.iter().min_by(by_level));
            lowest.map(|&index| self.point(index)).collect()
        };
        let by_time = lowest_by(&|index| {
            let share = (self.times[index] - self.times[0]) as f64 / self.duration();
            ((share * WINDOWS as f64) as usize).min(WINDOWS - 1)
        });
        let is_clumped = by_time.len() < WINDOWS / 2;
        if is_clumped { lowest_by(&|index| index * WINDOWS / self.len()) } else { by_time }
    }

    /// Without brief bursts and dips: a Hampel filter. A rise at the very end stays, since nothing
    /// shows that it is brief.
    pub fn smoothed(&self) -> Self {
        let (levels, last, reach) = (&self.levels, self.len() - 1, self.len() / BRIEF_PART);
        let tolerance = OUTLIER * jitter(levels);
        let closing = median(levels[last - 2 * reach..].iter().copied());
        self.with_levels(levels.iter().enumerate().map(|(index, &level)| {
            let near = reach.min(index).min(last - index);
            let usual = median(levels[index - near..=index + near].iter().copied());
            let level = if (level - usual).abs() > tolerance { usual } else { level };
            let is_last_dip = last - index < reach && level < closing - tolerance;
            if is_last_dip { closing } else { level }
        }))
    }

    /// With its dips filled, and its bursts kept.
    pub fn without_dips(&self) -> Self {
        let both = self.smoothed().levels.into_iter().zip(&self.levels);
        self.with_levels(both.map(|(smooth, &level)| smooth.max(level)))
    }

    /// The closest floor that never falls.
    pub fn lasting(&self) -> Self {
        self.with_levels(isotonic(&self.levels))
    }

    /// The floor from `start` on, with its two biggest steps cut to the size of the third. So one
    /// or two steps vanish, and stairs stay. Gives what was cut too.
    pub fn without_steps(&self, start: usize) -> (Self, Vec<Step>) {
        let mut floor = self.since(start);
        let rises = changes(&isotonic(&floor.levels));
        let width = (self.len() / STEP_PART).max(1);
        if rises.len() < 3 * width {
            return (floor, Vec::new());
        }
        let mut left = rises.clone();
        let [first, second, (_, third)] = [(); 3].map(|()| {
            let sums: Vec<f64> = left.windows(width).map(|span| span.iter().sum()).collect();
            let index = index_of_greatest(&sums);
            let taken = left[index..index + width].iter_mut().map(std::mem::take);
            (index, taken.collect::<Vec<f64>>())
        });
        let third: f64 = third.iter().sum();
        let noise = OUTLIER * jitter(&floor.levels);
        let usual =
            if third > noise { third } else { width as f64 * median(rises.iter().copied()) };
        let rise_in =
            |span: Range<usize>| rises.iter().take(span.end).skip(span.start).sum::<f64>();

        let mut steps = Vec::new();
        for (index, parts) in [first, second] {
            let size: f64 = parts.iter().sum();
            let before = rise_in(index.saturating_sub(width)..index);
            let after = rise_in(index + width..index + 2 * width);
            let stands_out = size > STEP_TIMES * before.max(after) && size > usual.max(noise);
            if stands_out && size > MIN_STEP_SHARE * floor.lasting().rise() {
                for (part, next) in parts.iter().zip(index + 1..) {
                    let cut = part * (1.0 - usual / size);
                    floor.levels[next..].iter_mut().for_each(|level| *level -= cut);
                }
                steps.push(Step { index, size: size - usual });
            }
        }
        (floor, steps)
    }

    /// For a floor that never falls: the last point in the lowest tenth of its rise, and the first
    /// in the highest.
    pub fn main_rise(&self) -> (usize, usize) {
        let (bottom, tenth) = (self.levels[0], self.rise() / 10.0);
        let low = self.levels.partition_point(|level| *level <= bottom + tenth);
        let high = self.levels.partition_point(|level| *level < bottom + 9.0 * tenth);
        (low.saturating_sub(1).min(high), high.min(self.len() - 1))
    }

    /// The time that [`Floor::main_rise`] takes.
    pub fn rise_time(&self) -> f64 {
        let (low, high) = self.main_rise();
        (self.times[high] - self.times[low]) as f64
    }

    /// For a floor that never falls: how long it stays within `tolerance` of each level in turn,
    /// from the end backwards.
    pub fn pauses(&self, tolerance: f64) -> Vec<f64> {
        let (mut pauses, mut count) = (Vec::new(), self.len());
        while let Some(end) = count.checked_sub(1) {
            count = self.levels[..end].partition_point(|it| *it < self.levels[end] - tolerance);
            // The step onto a level belongs to its pause, unless the pause is still going on.
            let begin = if pauses.is_empty() { count } else { count.saturating_sub(1) };
            pauses.push((self.times[end] - self.times[begin]) as f64);
        }
        pauses
    }

    /// The mean level in each third of its time.
    pub fn thirds(&self) -> [f64; 3] {
        const PROBES: u32 = 16;
        let level_at = |share: f64| {
            let offset = |index: usize| (self.times[index] - self.times[0]) as f64;
            let time = share * self.duration();
            let next = (1..self.len()).find(|&index| offset(index) > time);
            let Some(next) = next else { return self.last().1 };
            let along = (time - offset(next - 1)) / (offset(next) - offset(next - 1));
            self.levels[next - 1] + along * (self.levels[next] - self.levels[next - 1])
        };
        [0.0, 1.0, 2.0].map(|third| {
            let shares = (0..PROBES).map(|probe| (f64::from(probe) + 0.5) / f64::from(PROBES));
            shares.map(|share| level_at((third + share) / 3.0)).sum::<f64>() / f64::from(PROBES)
        })
    }

    /// The Theil-Sen line.
    pub fn fit(&self) -> Line {
        let points = || self.times.iter().copied().zip(self.levels.iter().copied());
        let slopes = points().flat_map(|later| {
            let earlier = points().take_while(move |earlier| earlier.0 < later.0);
            earlier.map(move |earlier| Line::through(earlier, later).per_ns)
        });
        let through_zero = Line { origin: self.times[0], level: 0.0, per_ns: median(slopes) };
        let level = median(points().map(|(time, level)| level - through_zero.at(time)));
        Line { level, ..through_zero }
    }

    /// The line from its first point to its last.
    pub fn chord(&self) -> Line {
        Line::through(self.point(0), self.last())
    }
}

#[derive(Clone, Copy)]
pub struct Line {
    pub origin: i64,
    pub level: f64,
    pub per_ns: f64,
}

impl Line {
    pub fn through((origin, level): (i64, f64), to: (i64, f64)) -> Self {
        Self { origin, level, per_ns: (to.1 - level) / (to.0 - origin).max(1) as f64 }
    }

    pub fn at(self, time: i64) -> f64 {
        self.level + self.per_ns * (time - self.origin) as f64
    }
}
