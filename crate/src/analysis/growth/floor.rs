//! A series boiled down to the least level in each of a few dozen windows, and robust figures on
//! such lists.

use crate::base::TimeRange;
use crate::store::Points;
use std::ops::Range;

const WINDOWS: usize = 48;

/// A series as the rule sees it: where falling is the danger, `sign` is -1 and levels are mirrored.
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    pub points: &'a Points,
    pub sign: f64,
    /// A level holds until the next point.
    pub holds: bool,
}

impl Samples<'_> {
    pub fn highest(self, range: TimeRange) -> Option<f64> {
        let Range { start, end } = self.points.indexes(range);
        let (min, max) = self.points.extremes(start.saturating_sub(self.holds.into())..end)?;
        Some((self.sign * min).max(self.sign * max))
    }
}

#[derive(Clone, Default)]
pub struct Floor {
    pub times: Vec<i64>,
    pub levels: Vec<f64>,
    /// How far the series typically moves above this floor.
    pub swing: f64,
}

impl Floor {
    pub fn of(samples: Samples<'_>, range: TimeRange) -> Self {
        let Samples { points, sign, holds } = samples;
        let inside = points.indexes(range);
        let count = inside.len().min(WINDOWS);
        let edge = |window: usize| range.begin + share(range.end - range.begin, window, count);
        let by_time = (0..count).map(|window| {
            let end = if window + 1 == count { range.end } else { edge(window + 1) - 1 };
            let Range { start, end } = points.indexes(TimeRange { begin: edge(window), end });
            match holds {
                true => (
                    edge(window),
                    points.times().count_through(edge(window)).saturating_sub(1).min(start)..end,
                ),
                false => (points.time(start.min(points.len() - 1)), start..end),
            }
        });
        let mut windows: Vec<(i64, Range<usize>)> =
            by_time.filter(|(_, indexes)| !indexes.is_empty()).collect();
        // Few or clumped samples would leave most windows empty.
        if !holds && (count < WINDOWS || windows.len() < WINDOWS / 2) {
            let start = |window| inside.start + share(inside.len() as i64, window, count) as usize;
            windows = (0..count)
                .map(|window| (points.time(start(window)), start(window)..start(window + 1)))
                .collect();
        }
        let (mut floor, mut swings) = (Self::default(), Vec::new());
        for (time, indexes) in windows {
            let Some((min, max)) = points.extremes(indexes.clone()) else { continue };
            let level = (sign * min).min(sign * max);
            floor.times.push(time);
            floor.levels.push(level);
            // A sample from the middle is typical, which the greatest is not where there are
            // spikes.
            swings.push(2.0 * (sign * points.value(indexes.start.midpoint(indexes.end)) - level));
        }
        Self { swing: median(swings), ..floor }
    }

    pub fn len(&self) -> usize {
        self.levels.len()
    }

    /// For each window, the level that the floor never goes below again.
    pub fn kept(&self) -> Vec<f64> {
        let mut kept = self.levels.clone();
        (1..kept.len()).rev().for_each(|index| kept[index - 1] = kept[index - 1].min(kept[index]));
        kept
    }

    /// A standard deviation for the windows from `start` on, which steps and bursts do not inflate.
    pub fn noise(&self, start: usize) -> f64 {
        let levels = &self.levels[start..];
        let changes = changes(levels);
        let usual = median(changes.clone());
        let jitter = median(changes.iter().map(|change| (change - usual).abs()).collect());
        let given_back = median(
            levels.iter().zip(&self.kept()[start..]).map(|(level, kept)| level - kept).collect(),
        );
        jitter.max(given_back / 2.0)
    }

    /// Fills the two deepest one-window dips: a failed sample must not undo all the growth before
    /// it.
    pub fn without_dips(&self) -> Self {
        let mut floor = self.clone();
        for _ in 0..floor.len() / 24 {
            let depths: Vec<f64> =
                floor.levels.windows(3).map(|near| near[0].min(near[2]) - near[1]).collect();
            let deepest = greatest(&depths);
            floor.levels[deepest + 1] += depths[deepest].max(0.0);
        }
        floor
    }

    /// The floor as if its one great fall had not happened, as when a runtime shrinks its heap
    /// once. `None` unless it ends more than `margin` above where it fell from.
    pub fn without_fall(&self, margin: f64) -> Option<Self> {
        let falls: Vec<f64> = changes(&self.levels).iter().map(|change| -change).collect();
        let top = greatest(&falls);
        let fall = falls[top];
        let is_alone = fall > margin && nth_greatest(falls, 1) < fall / 4.0;
        let mut floor = self.clone();
        floor.levels[top + 1..].iter_mut().for_each(|level| *level += fall);
        (is_alone && self.levels[self.len() - 2] > self.levels[top] + margin.max(fall / 8.0))
            .then_some(floor)
    }

    /// The bottom of each tooth, for a sawtooth whose teeth are longer than a window.
    pub fn troughs(&self) -> Self {
        let mut falls = Vec::new();
        let mut top = 0;
        for index in 1..self.len() {
            if self.levels[index] >= self.levels[index - 1] {
                top = index;
            } else if self.levels.get(index + 1).is_none_or(|next| *next >= self.levels[index]) {
                falls.push((index, self.levels[top] - self.levels[index]));
            }
        }
        let tooth = nth_greatest(falls.iter().map(|(_, fall)| *fall).collect(), 2);
        let bottoms = falls.iter().filter(|(_, fall)| *fall >= tooth / 4.0);
        let (times, levels) =
            bottoms.map(|&(index, _)| (self.times[index], self.levels[index])).unzip();
        Self { times, levels, swing: self.swing.max(tooth) }
    }

    /// The line from one window to the last.
    pub fn chord(&self, start: usize) -> Line {
        let (origin, level, last) = (self.times[start], self.levels[start], self.len() - 1);
        Line {
            origin,
            level,
            per_ns: (self.levels[last] - level) / (self.times[last] - origin).max(1) as f64,
        }
    }

    /// The Theil-Sen line through the windows from `start` on.
    pub fn fit(&self, start: usize) -> Line {
        let (times, levels) = (&self.times[start..], &self.levels[start..]);
        let mut slopes = Vec::new();
        for (later, (time, level)) in times.iter().zip(levels).enumerate() {
            let earlier = times[..later].iter().zip(levels).filter(|(earlier, _)| *earlier < time);
            slopes.extend(earlier.map(|(then, before)| (level - before) / (time - then) as f64));
        }
        let through_zero = Line { origin: times[0], level: 0.0, per_ns: median(slopes) };
        let offsets = times.iter().zip(levels).map(|(&time, level)| level - through_zero.at(time));
        Line { level: median(offsets.collect()), ..through_zero }
    }
}

#[derive(Clone, Copy)]
pub struct Line {
    pub origin: i64,
    pub level: f64,
    pub per_ns: f64,
}

impl Line {
    pub fn at(self, time: i64) -> f64 {
        self.level + self.per_ns * (time - self.origin) as f64
    }
}

fn share(whole: i64, part: usize, parts: usize) -> i64 {
    (i128::from(whole) * part as i128 / parts as i128) as i64
}

pub fn changes(levels: &[f64]) -> Vec<f64> {
    levels.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The index of the first greatest value.
pub fn greatest(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// Counting from 0; zero if there are too few.
pub fn nth_greatest(mut values: Vec<f64>, rank: usize) -> f64 {
    if rank >= values.len() {
        return 0.0;
    }
    *values.select_nth_unstable_by(rank, |left, right| right.total_cmp(left)).1
}

pub fn median(values: Vec<f64>) -> f64 {
    let count = values.len();
    nth_greatest(values.clone(), count / 2)
        .midpoint(nth_greatest(values, count.saturating_sub(1) / 2))
}
