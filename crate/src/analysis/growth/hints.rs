//! Shapes that the test of a climb cannot judge, and that must not pass as clean.

use super::climb::{Climb, warm_up_of};
use super::floor::{Floor, Line, OUTLIER, WINDOWS};
use super::stats::{changes, greatest, jitter, least, median};
use super::teeth::{nth_fall, teeth};
use super::threshold::{PLAIN_SHARE, Threshold};
use crate::analysis::Doubt;

/// The last part of the run, in which a rise is too young for the test.
const LATE_PART: usize = 6;
/// A late rise is unlike the earlier bursts if it is this many times as high.
const BURST_TIMES: f64 = 2.0;
/// Each swing lies higher than the last by this share of the level, so that a few add up to a rise
/// that is plain to see.
const MIN_GAIN_SHARE: f64 = 0.025;
/// The gains from one swing to the next are alike if none is this many times another.
const ALIKE_TIMES: f64 = 3.0;

/// The floor ends well above where it lay before, and no earlier burst was like that. Its last
/// `lasting` points must all be that high.
pub fn late_rise(floor: &Floor, lasting: usize, threshold: Threshold) -> Option<Climb> {
    let (levels, count, warm) = (&floor.levels, floor.len(), warm_up_of(floor));
    let late = count - (count / LATE_PART).max(1);
    let before = levels.get(warm..late).filter(|before| before.len() >= 2)?;
    let base = median(before.iter().rev().take((count / 16).max(1)).copied());
    let rise = least(&levels[count - lasting..]) - base;
    let plain = (PLAIN_SHARE * base.abs()).max(2.0 * threshold.ample(base));
    if rise <= plain.max(2.0 * OUTLIER * jitter(&levels[warm..late])) {
        return None;
    }
    let burst_at = |index: usize| {
        levels[index] - least(&levels[warm / 2..=index]).max(least(&levels[index..]))
    };
    if (warm..late).any(|index| BURST_TIMES * burst_at(index) >= rise) {
        return None;
    }
    let foot = levels.iter().rposition(|level| *level <= base + rise / 20.0)?;
    let line = Line::through(floor.point(foot), floor.last());
    Some(Climb { line, doubt: Some(Doubt::Late) })
}

/// Swings too few or too uneven for a line, whose lows and highs both keep rising: two days of a
/// daily load, say.
pub fn rising_swings(windows: &Floor, threshold: Threshold) -> Option<Climb> {
    if windows.len() < WINDOWS / 4 {
        return None;
    }
    let floor = windows.smoothed().since(warm_up_of(windows));
    let level = floor.levels[0];
    let least_gain =
        threshold.ample(level).max(MIN_GAIN_SHARE * level.abs()).max(2.0 * jitter(&floor.levels));
    let keep_rising = |(lows, highs): &(Floor, Vec<f64>)| {
        let gains = [changes(&lows.levels), changes(highs)].concat();
        lows.len() >= 2 && least(&gains) > least_gain.max(greatest(&gains) / ALIKE_TIMES)
    };
    let (lows, _) =
        [of_thirds(&floor), of_teeth(windows, least_gain)].into_iter().find(keep_rising)?;
    Some(Climb { line: lows.chord(), doubt: Some(Doubt::Scattered) })
}

/// The low and the high of each third.
fn of_thirds(floor: &Floor) -> (Floor, Vec<f64>) {
    let third = |index: usize| floor.part(index * floor.len() / 3..(index + 1) * floor.len() / 3);
    let thirds = [0, 1, 2].map(third);
    let lows = thirds.iter().map(|third| (third.times[0], least(&third.levels)));
    (lows.collect(), thirds.iter().map(|third| greatest(&third.levels)).collect())
}

/// Those of each great swing that lies wholly in the run, if the swings fill much of it.
fn of_teeth(floor: &Floor, least_height: f64) -> (Floor, Vec<f64>) {
    let teeth = teeth(floor, least_height.max(nth_fall(floor, 0) / 2.0));
    let whole = |index: &usize| (1..floor.len() - 1).contains(index);
    let troughs = teeth.iter().map(|tooth| tooth.trough).filter(whole);
    let lows: Floor = troughs.map(|index| floor.point(index)).collect();
    let peaks = teeth.iter().map(|tooth| tooth.peak).filter(whole);
    let highs: Vec<f64> = peaks.map(|index| floor.levels[index]).collect();
    let is_cycle = lows.len() >= 2 && highs.len() >= 2 && lows.duration() >= floor.duration() / 4.0;
    if is_cycle { (lows, highs) } else { Default::default() }
}
