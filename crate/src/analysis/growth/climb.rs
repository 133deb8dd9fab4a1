//! The test at the heart of the rule: does this floor rise surely, by enough, and up to the end?

use super::floor::{Floor, Line, OUTLIER, WINDOWS};
use super::stats::{
    MEDIAN_TO_DEVIATION, Regression, greatest, jitter, median, root_mean_square, z_of_order,
};
use super::teeth::teeth;
use super::threshold::Threshold;
use crate::analysis::Doubt;

/// How clearly a stretch must rise.
#[derive(Clone, Copy)]
struct Confidence {
    /// For growth and for a doubt: one-sided, in standard deviations.
    sure: f64,
    likely: f64,
    /// A sure rise is also this many times the scatter, however many points there are.
    scatters: f64,
}

/// 99.5% and 97.5%.
const OF_THE_RUN: Confidence = Confidence { sure: 2.58, likely: 1.96, scatters: 3.0 };
/// 99.9% and 99%: each further look is a further chance to be wrong.
const OF_ITS_END: Confidence = Confidence { sure: 3.09, likely: 2.33, scatters: 4.0 };
/// A rise that is not plain to see must follow its line this closely.
const CLEAN_SCATTERS: f64 = 8.0;
/// A stretch that follows its line this closely speaks for itself, whatever came before.
const STRAIGHT_SCATTERS: f64 = 16.0;
/// Two paces that differ by less than this share are one, and the climb keeps its start.
const SAME_PACE: f64 = 0.1;
/// Three points can suggest a line, but not prove one.
const MIN_SURE_POINTS: usize = 4;
/// The first part of the run that proves nothing, as programs warm up in it.
pub const WARM_UP_PART: usize = 8;
/// A pace that halves within this share of the run is that of a cache nearing its size.
const MIN_HALF_LIFE: f64 = 1.0 / 3.0;
/// A rise for less than this share of the run may be a burst.
const MIN_RISE_SHARE: f64 = 1.0 / 8.0;
/// A rise of which the first half holds less than this share began late in its stretch.
const MIN_EARLY_SHARE: f64 = 0.1;
/// A rest of the first share of the run casts doubt on growth; one of the second ends it.
pub const DOUBTFUL_REST: f64 = 1.0 / 6.0;
const SETTLED_REST: f64 = 1.0 / 4.0;
/// Stairs rest too, so a rest counts only if it is this many times the longest on the way up.
const REST_TIMES: f64 = 1.5;
/// A floor rests while it gains less than this share of its rise.
pub const REST_TOLERANCE: f64 = 0.03;
/// A rise that has stopped is worth a doubt only if it was this many thresholds high.
const STEEP_THRESHOLDS: f64 = 5.0;
/// A climb was given back if this share of it was.
pub const GIVEN_BACK: f64 = 0.75;

/// Growth, or with a doubt, the sign of it.
#[derive(Clone, Copy)]
pub struct Climb {
    pub line: Line,
    pub doubt: Option<Doubt>,
}

impl Climb {
    /// The first that is sure, or else the first.
    pub fn best(climbs: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut doubted = None;
        let mut climbs = climbs.into_iter().inspect(|climb| doubted = doubted.or(Some(*climb)));
        climbs.find(|climb| climb.doubt.is_none()).or(doubted)
    }

    pub fn doubting(self, doubt: Option<Doubt>) -> Self {
        Self { doubt: self.doubt.or(doubt), ..self }
    }
}

/// The number of points at the start of a floor that count as warm-up.
pub fn warm_up_of(floor: &Floor) -> usize {
    if floor.len() > MIN_SURE_POINTS { floor.len().div_ceil(WARM_UP_PART) } else { 0 }
}

/// A floor made ready for the test.
pub struct Trial {
    floor: Floor,
    /// Where earlier bursts are looked for.
    with_bursts: Floor,
    threshold: Threshold,
    /// The length of the run in nanoseconds.
    run: f64,
}

impl Trial {
    pub fn new(floor: &Floor, threshold: Threshold, run: f64) -> Self {
        Self { floor: floor.smoothed(), with_bursts: floor.without_dips(), threshold, run }
    }

    /// Tries what follows the warm-up, then for later starts the last half and the last quarter.
    pub fn climb(&self, warm_up: usize) -> Option<Climb> {
        let count = self.floor.len();
        let stretches = [
            Some((self.after_fall(warm_up), OF_THE_RUN)),
            // Of a handful of samples, none can be spared.
            (count < WARM_UP_PART && warm_up > 0).then_some((0, OF_THE_RUN)),
            (count >= WINDOWS / 4).then_some((count / 2, OF_ITS_END)),
            (count >= WINDOWS / 2).then_some((count * 3 / 4, OF_ITS_END)),
        ];
        let stretches = stretches.into_iter().flatten();
        let climbs = stretches.filter_map(|(start, confidence)| self.climb_from(start, confidence));
        Climb::best(climbs).map(|climb| self.at_present_pace(climb))
    }

    /// A forecast needs the pace of the last half, where that is clean enough to stand alone.
    fn at_present_pace(&self, climb: Climb) -> Climb {
        let middle = self.floor.len() / 2;
        if self.floor.len() < WINDOWS / 4 || climb.line.origin >= self.floor.times[middle] {
            return climb;
        }
        let half = self.floor.since(middle);
        let is_clean = Regression::rising(&half.times, &half.levels)
            .is_some_and(|it| it.slope * half.duration() > STRAIGHT_SCATTERS * it.scatter);
        let lately = is_clean.then(|| self.climb_from(middle, OF_ITS_END)).flatten();
        let tells_more = |lately: &Climb| {
            let change = (lately.line.per_ns / climb.line.per_ns - 1.0).abs();
            lately.doubt.is_none() && (climb.doubt.is_some() || change > SAME_PACE)
        };
        lately.filter(tells_more).unwrap_or(climb)
    }

    /// A runtime gives back what it took to start, and that fall is warm-up too.
    fn after_fall(&self, warm_up: usize) -> usize {
        let (levels, noise) = (&self.floor.levels, jitter(&self.floor.levels));
        let pairs = levels[warm_up..(levels.len() / 2).max(warm_up)].windows(2);
        let end = warm_up + pairs.take_while(|pair| pair[1] < pair[0] - noise).count();
        let fall = greatest(&levels[..=warm_up]) - levels[end];
        if fall > 2.0 * OUTLIER * noise { end } else { warm_up }
    }

    fn climb_from(&self, start: usize, confidence: Confidence) -> Option<Climb> {
        let (stretch, steps) = self.floor.without_steps(start);
        let Regression { slope, scatter, z } = Regression::rising(&stretch.times, &stretch.levels)?;
        let z = if steps.is_empty() { z.max(z_of_order(&stretch.levels)) } else { z };
        let lasting = stretch.lasting();
        let (rise, level) = (lasting.rise().min(slope * stretch.duration()), stretch.levels[0]);
        let (least, ample) = (self.threshold.least(level), self.threshold.ample(level));
        if z < confidence.likely || rise <= least || self.was_given_back_before(&lasting, rise) {
            return None;
        }

        let [early, middle, late] = stretch.thirds();
        let (first_gain, second_gain) = (middle - early, late - middle);
        let kept_pace = 0.5_f64.powf(stretch.duration() / 3.0 / (MIN_HALF_LIFE * self.run));
        let has_some_pace = second_gain > kept_pace * kept_pace * first_gain;
        let tolerance = rest_tolerance(&stretch, &lasting, rise);
        let rest = self.unusual_rest(&lasting, tolerance, slope);
        let is_late = lasting.rise_time() < MIN_RISE_SHARE * self.run
            || first_gain < MIN_EARLY_SHARE * second_gain;
        // What is left beside a great step may be its tail, above all among a few samples.
        let is_swamped = steps.iter().map(|step| step.size).sum::<f64>() > OUTLIER * rise;
        let is_clean = rise > CLEAN_SCATTERS * scatter && !is_swamped;
        let is_straight = rise > STRAIGHT_SCATTERS * scatter;
        let wander = if is_straight { scatter } else { scatter.max(self.scatter_before(start)) };
        let is_sure = z >= confidence.sure
            && rise >= confidence.scatters * wander
            && (is_clean || rise > self.threshold.plain(level))
            && (!is_swamped || stretch.len() >= WINDOWS / 4);

        // Each doubt comes with whether there is enough left to be worth it.
        let doubt = if rest > DOUBTFUL_REST {
            let is_steep = has_some_pace && rise > STEEP_THRESHOLDS * least;
            Some((Doubt::JustStopped, rest < SETTLED_REST && is_steep))
        } else if second_gain < kept_pace * first_gain {
            let still_rises = lasting.since(lasting.len() * 2 / 3).rise() > least;
            Some((Doubt::Slowing, has_some_pace && still_rises))
        } else if is_late {
            Some((Doubt::Late, rise > ample))
        } else if !is_sure || stretch.len() < MIN_SURE_POINTS {
            Some((
                Doubt::Scattered,
                rise > if is_clean { ample } else { self.threshold.notable(level) },
            ))
        } else {
            (rise < ample).then_some((Doubt::Small, is_clean))
        };
        doubt.is_none_or(|(_, is_worth_it)| is_worth_it).then(|| Climb {
            line: self.line(start, &lasting, tolerance),
            doubt: doubt.map(|(doubt, _)| doubt),
        })
    }

    /// How far the floor wandered between the warm-up and a late stretch.
    fn scatter_before(&self, start: usize) -> f64 {
        let warm = warm_up_of(&self.floor);
        if start < self.floor.len() / 2 || start < warm + MIN_SURE_POINTS {
            return 0.0;
        }
        let earlier = self.floor.part(warm..start);
        let line = earlier.fit();
        let distances = earlier.times.iter().zip(&earlier.levels);
        MEDIAN_TO_DEVIATION * median(distances.map(|(&time, level)| (level - line.at(time)).abs()))
    }

    /// The share of the run for which the floor has now rested; zero if it did so on the way up
    /// too, or if noise could hide a steady rise for that long.
    fn unusual_rest(&self, lasting: &Floor, tolerance: f64, slope: f64) -> f64 {
        let pauses = lasting.pauses(tolerance);
        let on_the_way = pauses.get(1..pauses.len() - 1).unwrap_or_default();
        let usual = greatest(on_the_way).max(tolerance / slope);
        if pauses[0] > REST_TIMES * usual { pauses[0] / self.run } else { 0.0 }
    }

    /// Whether an earlier climb, at least half as high and half as long, was given back. Then this
    /// may be one more of the kind, unless it starts well above all that came before.
    fn was_given_back_before(&self, lasting: &Floor, rise: f64) -> bool {
        let (floor, middle) = (&self.with_bursts, lasting.times[0].midpoint(lasting.last().0));
        let before = &floor.levels[..floor.len() - lasting.len()];
        if !before.is_empty() && lasting.levels[0] > greatest(before) + rise / 2.0 {
            return false;
        }
        let given_back = teeth(floor, rise / 2.0).into_iter().filter_map(|tooth| {
            let climb = floor.part(tooth.foot..tooth.peak + 1).lasting();
            let kept = floor.levels[tooth.trough];
            let given_back = climb.with_levels(climb.levels.iter().map(|level| level.max(kept)));
            let is_alike = floor.times[tooth.peak] <= middle
                && tooth.climb(floor) >= rise / 2.0
                && tooth.fall(floor) >= GIVEN_BACK * tooth.climb(floor).min(rise)
                && given_back.rise_time() >= lasting.rise_time() / 2.0;
            is_alike.then_some(given_back)
        });
        let pace = |climb: &Floor| climb.rise() / climb.rise_time();
        match given_back.collect::<Vec<_>>().as_slice() {
            [] => false,
            // A single burst sets no pattern for a rise at less than half its pace.
            [only] => pace(only) < 2.0 * pace(lasting),
            _ => true,
        }
    }

    /// The fit from where the climb sets in: after a long rest at the head of the stretch, or as
    /// far before the stretch as the floor follows its line.
    fn line(&self, start: usize, lasting: &Floor, tolerance: f64) -> Line {
        let floor = &self.floor;
        let fit_since = |start: usize| {
            let stretch = floor.since(start.min(floor.len() - 2));
            Some(stretch.fit())
                .filter(|line| line.per_ns > 0.0)
                .unwrap_or(stretch.lasting().chord())
        };
        let bottom = lasting.levels[0] + tolerance;
        let resting = lasting.levels.partition_point(|level| *level <= bottom).saturating_sub(1);
        let first_rest = (lasting.times[resting] - lasting.times[0]) as f64;
        let later_pauses = lasting.since((resting + 1).min(lasting.len() - 1)).pauses(tolerance);
        let after_rest = fit_since(start + resting);
        let holds_rise = after_rest.at(floor.last().0) - after_rest.level > lasting.rise() / 2.0;
        if first_rest > 2.0 * greatest(&later_pauses) && holds_rise {
            return after_rest;
        }
        let line = fit_since(start);
        let distance = |index: usize| (floor.levels[index] - line.at(floor.times[index])).abs();
        let reach = tolerance.max(OUTLIER * median((start..floor.len()).map(distance)));
        fit_since((0..start).rfind(|&index| distance(index) > reach).map_or(0, |index| index + 1))
    }
}

fn rest_tolerance(stretch: &Floor, lasting: &Floor, rise: f64) -> f64 {
    let wander = root_mean_square(stretch.levels.iter().zip(&lasting.levels).map(|(a, b)| a - b));
    (2.0 * wander.max(jitter(&stretch.levels))).max(REST_TOLERANCE * rise)
}
