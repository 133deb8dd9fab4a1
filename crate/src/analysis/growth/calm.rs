//! Tells apart the ways of not growing, and finds the level that a floor has come to.

use super::climb::{REST_TOLERANCE, warm_up_of};
use super::floor::{Floor, Line, OUTLIER};
use super::stats::{jitter, median};
use super::threshold::Threshold;
use crate::analysis::Trend;

/// The last windows are no part of a tooth if they stand this many times as high as any before.
const TOOTH_TIMES: f64 = 1.5;

pub struct Calm {
    floor: Floor,
    /// For each window, the level that the floor never goes below again.
    kept: Vec<f64>,
    noise: f64,
}

impl Calm {
    pub fn new(floor: Floor) -> Self {
        let mut kept = floor.levels.clone();
        (1..kept.len()).rev().for_each(|index| kept[index - 1] = kept[index - 1].min(kept[index]));
        let mut calm = Self { floor, kept, noise: 0.0 };
        let later = &calm.floor.levels[calm.kept.len() / 4..];
        calm.noise = jitter(later).max(median(calm.given_back()) / 2.0);
        calm
    }

    /// By each window after the first quarter.
    fn given_back(&self) -> impl Iterator<Item = f64> {
        let both = self.floor.levels.iter().zip(&self.kept).skip(self.kept.len() / 4);
        both.map(|(level, kept)| level - kept)
    }

    /// The level at the end.
    pub fn settled(&self) -> f64 {
        let (before_last_tooth, last) = (self.kept[self.kept.len() * 3 / 4], self.floor.last().1);
        let tooth = self.given_back().fold(0.0, f64::max);
        let has_risen = last - before_last_tooth > (OUTLIER * self.noise).max(TOOTH_TIMES * tooth);
        if has_risen { last } else { before_last_tooth }
    }

    /// The trend, the line of the last level, and the end of the warm-up.
    pub fn describe(&self, threshold: Threshold) -> (Trend, Line, Option<i64>) {
        let Self { floor, kept, noise } = self;
        let (settled, warm) = (self.settled(), warm_up_of(floor));
        let least = threshold.least(settled).max(OUTLIER * noise);
        let (rise, later_rise) = (settled - floor.levels[0], settled - kept[warm]);
        let (_, steps) = floor.with_levels(kept.iter().copied()).without_steps(warm);
        // One at the very start of the stretch is the end of the warm-up.
        let stepped: f64 = steps.iter().filter(|step| step.index > 0).map(|step| step.size).sum();
        let tolerance = (2.0 * noise).max(REST_TOLERANCE * rise);
        let reaches = |level: f64| kept.partition_point(|kept| *kept < level - tolerance);
        let (trend, start, warm_up) = if later_rise > least && stepped > later_rise / 2.0 {
            (Trend::SteppedUp, reaches(settled), reaches(kept[warm]))
        } else if rise > least {
            (Trend::LevelledOff, reaches(settled), reaches(settled))
        } else {
            (Trend::Flat, 0, 0)
        };
        (trend, floor.since(start).fit(), (warm_up > 0).then(|| floor.times[warm_up]))
    }
}
