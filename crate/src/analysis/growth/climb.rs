//! Whether a floor keeps rising over its last windows. docs/growth.md gives these tests in words.

use super::floor::{Floor, changes, greatest, median, nth_greatest};
use std::ops::Range;

/// A rise must pass these shares of the level and of the swing above it, and this many times the
/// noise.
const LEVEL_SHARE: f64 = 0.01;
/// Of a level that is huge beside the format's least change, a smaller share is still a lot of
/// memory.
const HUGE_LEVEL_SHARE: f64 = 0.002;
const AMPLE_CHANGES: f64 = 32.0;
const SWING_SHARE: f64 = 0.15;
const NOISE_TIMES: f64 = 4.0;

/// A floor made ready for the tests.
pub struct Climb {
    pub floor: Floor,
    /// The level that each window's floor never goes below again.
    pub kept: Vec<f64>,
    pub noise: f64,
    /// The least rise that counts.
    pub threshold: f64,
}

/// The windows from `start` to the end, and what is asked of them.
#[derive(Clone, Copy)]
struct Trial {
    start: usize,
    /// Multiplies the threshold.
    strictness: f64,
    /// The least ratio of the second step between thirds to the first.
    pace: f64,
}

impl Climb {
    pub fn new(floor: Floor, least: f64) -> Self {
        let (kept, noise) = (floor.kept(), floor.noise(floor.len() / 4));
        let level = kept[kept.len() / 2].abs();
        let ample = if least > 0.0 {
            (AMPLE_CHANGES * least).max(HUGE_LEVEL_SHARE * level)
        } else {
            f64::INFINITY
        };
        let threshold = least
            .max(ample.min(LEVEL_SHARE * level))
            .max(SWING_SHARE * floor.swing)
            .max(NOISE_TIMES * noise);
        Self { floor, kept, noise, threshold }
    }

    /// The level at the end. The last windows may be part of a tooth, unless they stand above the
    /// earlier teeth.
    pub fn settled(&self) -> f64 {
        let (kept, count) = (&self.kept, self.kept.len());
        let (before_last_tooth, last) = (kept[count * 3 / 4], kept[count - 1]);
        let tooth = (count / 4..count)
            .map(|index| self.floor.levels[index] - kept[index])
            .fold(0.0, f64::max);
        if last - before_last_tooth > (NOISE_TIMES * self.noise).max(1.5 * tooth) {
            last
        } else {
            before_last_tooth
        }
    }

    /// The window in which growth starts, if the floor grows. The first `warm_up` windows prove
    /// nothing.
    pub fn growth_start(&self, warm_up: usize) -> Option<usize> {
        let count = self.floor.len();
        let later_half = Trial { start: count / 2, strictness: 1.0, pace: 0.25 };
        // Long stairs and short traces have too few steps in one half.
        let whole = Trial { start: warm_up, strictness: 1.5, pace: 0.5 };
        let last_quarter = Trial { start: count * 3 / 4, strictness: 1.5, pace: 0.7 };
        let trials = [(later_half, 12), (whole, 4), (last_quarter, 24)];
        let mut passed = trials
            .into_iter()
            .filter(|&(trial, least_count)| count >= least_count && self.passes(trial));
        passed.find_map(|(trial, _)| {
            Some(self.onset(trial.start)).filter(|&start| !self.repeats_a_tooth(start))
        })
    }

    fn passes(&self, trial: Trial) -> bool {
        let (levels, jump) = self.steady_levels(trial.start);
        let last = levels.len() - 1;
        let [early, middle, late] = [1.0, 3.0, 5.0].map(|sixths| level_at(&levels, sixths / 6.0));
        let (first_step, second_step) = (middle - early, late - middle);
        let rise = 1.5 * (late - early);
        let reaches = |share: f64| levels.partition_point(|level| *level < share * levels[last]);
        let is_spread = 5 * (reaches(0.9) + 1 - reaches(0.1)) >= 2 * last;
        rise - 2.0 * jump > trial.strictness * self.threshold
            && first_step >= 0.15 * second_step
            && second_step >= trial.pace * first_step
            && is_spread
            && !self.is_slowing(first_step, second_step, trial.start)
            && !self.has_stopped(trial.start)
    }

    /// What is kept from `start` on, counted from there, with the two biggest jumps cut to the size
    /// of the third. So one or two steps vanish, and stairs stay. Gives that size too.
    fn steady_levels(&self, start: usize) -> (Vec<f64>, f64) {
        let mut changes = changes(&self.kept[start..]);
        let usual = median(changes.clone());
        let jumps = jumps(&changes);
        let excess = |jump: &Range<usize>, changes: &[f64]| {
            changes[jump.clone()].iter().map(|each| each - usual).sum()
        };
        let third = nth_greatest(jumps.iter().map(|jump| excess(jump, &changes)).collect(), 2);
        for jump in jumps {
            let share = (third / excess(&jump, &changes)).min(1.0);
            changes[jump].iter_mut().for_each(|change| *change = usual + (*change - usual) * share);
        }
        let mut level = 0.0;
        let sums = changes.iter().map(|change| {
            level += change;
            level
        });
        ([0.0].into_iter().chain(sums).collect(), third)
    }

    /// A cache that fills ever more slowly: the pace drops within the span, and has dropped since
    /// before it.
    fn is_slowing(&self, first_step: f64, second_step: f64, start: usize) -> bool {
        let count = self.kept.len();
        let pace =
            |from: usize, to: usize| (self.kept[to] - self.kept[from]) / (to - from).max(1) as f64;
        let late_pace = 3.0 * second_step / (count - 1 - start) as f64;
        second_step < 0.75 * first_step && late_pace < 0.45 * pace(count / 6, count / 2)
    }

    /// The floor has rested for the last sixth of the run, and for longer than it ever did on the
    /// way up.
    fn has_stopped(&self, start: usize) -> bool {
        let pauses = self.pauses(start.min(self.kept.len() / 4), start);
        let Some((last, earlier)) = pauses.split_last() else { return false };
        6 * last >= self.kept.len()
            && *last > 1
            && 2 * last > 3 * earlier.iter().copied().max().unwrap_or(0)
    }

    /// The lengths in windows of the stretches from `from` on in which the floor rises by next to
    /// nothing, as measured by its rise since `start`. They are cut from the end backwards.
    fn pauses(&self, from: usize, start: usize) -> Vec<usize> {
        let (steady, _) = self.steady_levels(start);
        let tolerance = (2.0 * self.noise).max(0.03 * steady[steady.len() - 1]);
        let (mut pauses, mut end) = (Vec::new(), self.kept.len());
        while end > from {
            let length = self.kept[from..end]
                .iter()
                .filter(|level| **level >= self.kept[end - 1] - tolerance)
                .count();
            pauses.insert(0, length.max(1));
            end -= length.max(1);
        }
        pauses
    }

    /// Moves the start of a span that grows: past a long rest at its head, or back while the floor
    /// follows its line.
    fn onset(&self, start: usize) -> usize {
        if let [rest, later @ ..] = self.pauses(start, start).as_slice()
            && *rest > 2 * later.iter().copied().max().unwrap_or(usize::MAX / 2)
        {
            return start + rest - 1;
        }
        let line = self.floor.fit(start);
        let distance = |index: usize| (self.kept[index] - line.at(self.floor.times[index])).abs();
        let usual = median((start..self.kept.len()).map(distance).collect());
        let rise = line.at(self.floor.times[self.kept.len() - 1]) - line.level;
        let tolerance = (4.0 * usual).max(2.0 * self.noise).max(0.05 * rise);
        (0..start).rev().find(|&index| distance(index) > tolerance).map_or(0, |index| index + 1)
    }

    /// It has climbed about as long and as high before, and gave that back: this may be one more
    /// tooth.
    fn repeats_a_tooth(&self, start: usize) -> bool {
        let last = self.kept.len() - 1;
        let (levels, _) = self.steady_levels(start);
        let rise = levels[last - start];
        let start = start + levels.partition_point(|level| *level <= 0.1 * rise).saturating_sub(1);
        let above: Vec<f64> =
            self.floor.levels.iter().zip(&self.kept).map(|(level, kept)| level - kept).collect();
        let mut teeth = above.split(|height| *height <= 0.1 * rise);
        teeth.any(|tooth| {
            5 * tooth.len() >= 2 * (last - start).max(1) && tooth[greatest(tooth)] >= 0.5 * rise
        })
    }
}

/// The short runs of changes that stand out from the rest. A longer run is a climb.
pub fn jumps(changes: &[f64]) -> Vec<Range<usize>> {
    let mean = changes.iter().sum::<f64>() / changes.len() as f64;
    let stands_out =
        |change: &f64| *change > mean.min(4.0 * median(changes.to_vec())).max(mean / 2.0) * 1.25;
    let marks: Vec<bool> = changes.iter().map(stands_out).collect();
    let (mut jumps, mut start) = (Vec::new(), 0);
    for run in marks.chunk_by(|left, right| left == right && changes.len() >= 8) {
        if run[0] && run.len() <= (changes.len() / 4).clamp(1, 5) {
            jumps.push(start..start + run.len());
        }
        start += run.len();
    }
    jumps
}

/// The mean level in the third of the list whose centre lies at `share` of its length.
fn level_at(levels: &[f64], share: f64) -> f64 {
    let at = |share: f64| {
        let place = share * (levels.len() - 1) as f64;
        let (below, above) =
            (levels[place as usize], levels[(place.ceil() as usize).min(levels.len() - 1)]);
        below + (above - below) * place.fract()
    };
    (-3..=3).map(|part| at(share + f64::from(part) / 21.0)).sum::<f64>() / 7.0
}
