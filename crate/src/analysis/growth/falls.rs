//! Great falls that say nothing of a leak: a shutdown, or a runtime that shrinks its heap once.

use super::climb::{Climb, DOUBTFUL_REST, GIVEN_BACK, REST_TOLERANCE, Trial, warm_up_of};
use super::floor::{Floor, OUTLIER, WINDOWS};
use super::stats::{changes, greatest, index_of_greatest, jitter, least, median};
use super::teeth::{nth_fall, teeth, tooth_height};
use super::threshold::Threshold;
use crate::analysis::Doubt;

/// A shutdown falls this many times as far as anything before it.
const SHUTDOWN_TIMES: f64 = 1.5;
/// It is half done within this share of the run. A load that ebbs takes longer.
const MAX_SHUTDOWN_SHARE: f64 = 0.1;
/// A move by less than this share of another is nothing beside it.
const SLIGHT: f64 = 0.1;
/// A sudden fall takes at most this many windows.
const MAX_FALL_WINDOWS: usize = 3;

/// The number of slices before a sudden fall in the last quarter from which the floor does not
/// recover.
pub fn before_shutdown(slices: &Floor, threshold: Threshold) -> Option<usize> {
    let windows = slices.windows();
    let (levels, count) = (&windows.levels, windows.len());
    let (quarter, noise) = (count * 3 / 4 - 1, jitter(levels));
    let top = greatest(&levels[quarter..]);
    let fall = top - slices.last().1;
    let least_fall = (threshold.least(0.0) / 4.0).max(SLIGHT * (top - levels[count / 2]));
    if fall <= least_fall.max(OUTLIER * noise) {
        return None;
    }
    let earlier = nth_fall(&windows.without_dips().part(count / 8..quarter + 1), 0);
    let is_high = |level: f64, top: f64| level >= top - 2.0 * noise;
    let last_high = levels.iter().rposition(|level| is_high(*level, top))?;
    let was_falling = last_high == quarter && !is_high(top, greatest(&levels[count / 2..]));
    if was_falling || fall <= SHUTDOWN_TIMES * earlier.max(tooth_height(slices)) {
        return None;
    }
    let begin = slices.times.partition_point(|time| *time < windows.times[last_high]);
    let halfway = (begin + 1..slices.len()).find(|&it| slices.levels[it] < top - fall / 2.0)?;
    let taken = (slices.times[halfway - 1] - slices.times[begin]) as f64;
    let regained = slices.last().1 - least(&slices.levels[halfway..]);
    let is_shutdown = taken <= MAX_SHUTDOWN_SHARE * slices.duration()
        && regained <= (SLIGHT * fall).max(OUTLIER * noise);
    is_shutdown.then(|| begin + index_of_greatest(&slices.levels[begin..halfway]) + 1)
}

/// A floor that climbs all the way but for one or two sudden falls. That is growth if it keeps some
/// of its gain through them, and else it may be the first teeth of a sawtooth.
pub fn across_falls(windows: &Floor, threshold: Threshold) -> Option<Climb> {
    if windows.len() < WINDOWS / 2 {
        return None;
    }
    let (levels, warm, run) = (&windows.levels, warm_up_of(windows), windows.duration());
    let usual = [tooth_height(windows), threshold.least(levels[warm]), 2.0 * jitter(levels)];
    let mut falls = teeth(windows, OUTLIER * greatest(&usual));
    falls.retain(|fall| fall.trough - fall.peak <= MAX_FALL_WINDOWS && fall.peak >= warm);
    let first = *falls.first()?;

    let mut moves = changes(levels);
    let usual_move = median(moves.iter().copied());
    falls.iter().for_each(|fall| moves[fall.peak..fall.trough].fill(usual_move));
    let mended = [levels[0]].into_iter().chain(moves).scan(0.0, |level, change| {
        *level += change;
        Some(*level)
    });
    let mended = windows.with_levels(mended);
    let tolerance = (2.0 * jitter(&mended.levels)).max(REST_TOLERANCE * mended.rise());
    let never_rests = greatest(&mended.lasting().pauses(tolerance)) < DOUBTFUL_REST * run;
    let climb = Trial::new(&mended, threshold, run).climb(warm);
    let climb = climb.filter(|climb| climb.doubt.is_none())?;

    let top = greatest(&falls.iter().map(|fall| levels[fall.peak]).collect::<Vec<_>>());
    let ends_higher = levels[levels.len() - 2] > top + threshold.ample(top);
    if !ends_higher && !never_rests {
        return None;
    }
    let kept = top - GIVEN_BACK * (top - levels[warm]);
    let keeps_gain = falls.iter().all(|fall| levels[fall.trough] > kept);
    // A fit through the mended floor would be drawn above the real one.
    let onset = windows.times.partition_point(|time| *time < climb.line.origin);
    let line = windows.since(onset).chord();
    Some(if (ends_higher || keeps_gain) && line.per_ns > 0.0 {
        Climb { line, doubt: None }
    } else {
        let line = windows.part(first.foot..first.peak + 1).fit();
        Climb { line, doubt: Some(Doubt::FewTeeth) }
    })
}
