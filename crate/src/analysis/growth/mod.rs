//! The growth rule: does the floor of a series keep rising? docs/growth.md explains it and gives
//! its limits.

mod climb;
mod floor;
#[cfg(test)]
mod tests;

use super::{Trend, Verdict};
use crate::base::TimeRange;
use crate::model::Series;
use climb::{Climb, jumps};
use floor::{Floor, Line, Samples, changes, greatest};

const MIN_SAMPLES: usize = 6;
const MIN_TEETH: usize = 4;
const MIN_TO_MEND: usize = 24;

/// `None` for a series that is not judged. `run_end` is the time of the trace's last record.
pub fn judge(series: &Series, run_end: i64, warm_up_ns: Option<i64>) -> Option<Verdict> {
    let (sign, least) = series.harm().direction()?;
    let points = series.comparable.as_ref().unwrap_or(&series.points);
    let holds = series.comparable.is_none() && series.metric.sampling.holds();
    let samples = Samples { points, sign, holds };
    let begin = points.times().first().unwrap_or(0).max(warm_up_ns.unwrap_or(0));
    let end = points.times().last().unwrap_or(0).max(if holds { run_end } else { 0 });
    let whole = TimeRange { begin: begin.min(end), end };
    let last_level = series.points.value(series.points.len().checked_sub(1)?);

    // Something that lived for a small part of the run has shown only its warm-up.
    let is_brief = end <= begin || end - points.times().first().unwrap_or(0) < run_end / 8;
    let floor = Floor::of(samples, if is_brief { TimeRange { begin: 0, end: -1 } } else { whole });
    let (outcome, end) = if floor.len() < MIN_SAMPLES {
        let line = Line { origin: whole.begin, level: sign * last_level, per_ns: 0.0 };
        (Outcome { trend: Trend::TooShort, line, warm_up_ns: 0, settled: line.level }, end)
    } else {
        let (floor, end) = before_shutdown(samples, floor, whole, least);
        (
            growth(&floor, least, end, warm_up_ns.is_some()).unwrap_or_else(|| rest(floor, least)),
            end,
        )
    };
    let Outcome { trend, line, settled, .. } = outcome;
    // A straight line overshoots where growth slows or falls back, and the floor was never above
    // the series.
    let highest_since = |begin| samples.highest(TimeRange { begin, end }).unwrap_or(f64::INFINITY);
    let (mut top, mut settled) = ((end, line.at(end)), settled);
    if trend == Trend::Growing {
        let highest = highest_since(line.origin);
        if line.level < highest && highest < top.1 {
            top = (line.origin + ((highest - line.level) / line.per_ns) as i64, highest);
        }
        settled = settled.min(highest_since(end - (end - whole.begin) / 16));
    }
    // Adding zero turns a mirrored -0 into 0.
    let true_level = |level: f64| sign * level + 0.0;
    Some(Verdict {
        trend,
        rate_per_s: true_level(line.per_ns * 1e9),
        from: (line.origin, true_level(line.level)),
        to: (top.0, true_level(top.1)),
        warm_up_ns: warm_up_ns.unwrap_or(outcome.warm_up_ns),
        settled: true_level(settled),
        released: trend == Trend::Growing
            && sign * last_level <= line.level + 0.1 * (line.at(end) - line.level),
        limit: None,
        has_reached_limit: false,
        restarts: 0,
    })
}

#[derive(Clone, Copy)]
struct Outcome {
    trend: Trend,
    line: Line,
    warm_up_ns: i64,
    settled: f64,
}

/// Leaves out a fall in the last quarter from which the floor does not recover. Gives the new end
/// too.
fn before_shutdown(
    samples: Samples<'_>,
    floor: Floor,
    whole: TimeRange,
    least: f64,
) -> (Floor, i64) {
    let count = floor.len();
    let quarter = count * 3 / 4 - 1;
    let top = floor.levels[quarter + greatest(&floor.levels[quarter..])];
    let noise =
        Floor { levels: floor.levels[..=quarter].to_vec(), ..Floor::default() }.noise(count / 4);
    let last_level = samples.sign * samples.points.value(samples.points.len() - 1);
    let rise = top - floor.levels[count / 2];
    let fall = top - last_level.min(floor.levels[count - 1]);
    if fall <= (least / 4.0).max(4.0 * noise).max(rise / 10.0) {
        return (floor, whole.end);
    }
    let last_high = (quarter..count - 1)
        .rfind(|&index| floor.levels[index] >= top - 2.0 * noise)
        .unwrap_or(count - 2);
    if starts_over(&floor.levels, last_high, rise) {
        return (floor, whole.end);
    }
    let end = floor.times[last_high + 1] - 1;
    let trimmed = Floor::of(samples, TimeRange { end: end.max(whole.begin), ..whole });
    if trimmed.len() < MIN_SAMPLES - 1 { (floor, whole.end) } else { (trimmed, end) }
}

/// After `top` the floor gives back nearly all that it gained, and climbs again at much the same
/// pace: a sawtooth. `rise` is its gain from the middle of the run to `top`.
fn starts_over(levels: &[f64], top: usize, rise: f64) -> bool {
    let last = levels.len() - 1;
    let bottom = (top + 1..=last)
        .fold(last, |lowest, index| if levels[index] < levels[lowest] { index } else { lowest });
    let pace_before = rise / top.saturating_sub(levels.len() / 2).max(1) as f64;
    let climbs_again = |share: usize| {
        let windows = (last - bottom) / share;
        levels[bottom + windows] - levels[bottom] > pace_before * windows as f64 / 2.0
    };
    last - bottom >= 3
        && rise > 0.0
        && levels[bottom] <= levels[levels.len() / 8]
        && climbs_again(1)
        && climbs_again(2)
}

fn growth(floor: &Floor, least: f64, end: i64, is_warm: bool) -> Option<Outcome> {
    let troughs = floor.troughs();
    // Teeth speak for the run only if they go on through it.
    let covers_run = |times: &[i64]| {
        let (run, last) = (end - floor.times[0], times[times.len() - 1]);
        last - times[0] >= run / 2 && end - last <= run / 4
    };
    let troughs =
        Some(troughs).filter(|troughs| troughs.len() >= MIN_TEETH && covers_run(&troughs.times));
    let start_of = |climb: &Climb| {
        let count = climb.floor.len();
        climb.growth_start(if is_warm || count == MIN_TEETH { 0 } else { count.div_ceil(8) })
    };
    let fitted = |climb: &Climb| Some(climb.floor.fit(start_of(climb)?));
    let climb = Climb::new(floor.without_dips(), least);
    // A fit through the mended floor would be drawn above the real one.
    let across_fall = || {
        let mended =
            floor.without_fall(climb.threshold).filter(|floor| floor.len() >= MIN_TO_MEND)?;
        Some(floor.chord(start_of(&Climb::new(mended, least))?))
    };
    let line =
        fitted(&climb).or_else(|| fitted(&Climb::new(troughs?, least))).or_else(across_fall)?;
    let settled = line.at(end).max(climb.settled());
    (line.per_ns > 0.0).then_some(Outcome {
        trend: Trend::Growing,
        line,
        warm_up_ns: line.origin,
        settled,
    })
}

/// Tells apart the ways of not growing.
fn rest(floor: Floor, least: f64) -> Outcome {
    let climb = Climb::new(floor.without_dips(), least);
    let (settled, Climb { floor, kept, noise, threshold }) = (climb.settled(), climb);
    let count = kept.len();
    let rise = settled - floor.levels[0];
    let warm = count.div_ceil(8);
    let changes = changes(&kept[warm..]);
    let size = |jump: &std::ops::Range<usize>| changes[jump.clone()].iter().sum::<f64>();
    let steps = jumps(&changes).into_iter().filter(|jump| jump.start > 0 && size(jump) > threshold);
    let stepped: f64 = steps.map(|jump| size(&jump)).sum();
    let reaches =
        |level: f64| kept.partition_point(|kept| *kept < level - (2.0 * noise).max(0.03 * rise));
    let (trend, start, warm_up) =
        if settled - kept[warm] > threshold && stepped > (settled - kept[warm]) / 2.0 {
            (Trend::SteppedUp, reaches(settled), reaches(kept[warm]))
        } else if rise > threshold {
            (Trend::LevelledOff, reaches(settled), reaches(settled))
        } else {
            (Trend::Flat, 0, 0)
        };
    let line = floor.fit(start.min(count - 1));
    Outcome {
        trend,
        line,
        warm_up_ns: if warm_up == 0 { 0 } else { floor.times[warm_up.min(count - 1)] },
        settled,
    }
}
