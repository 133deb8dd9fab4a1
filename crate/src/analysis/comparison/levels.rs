//! Whether the later run needs more or less, apart from any growth.

use super::course::Course;
use super::pairing::Pair;
use super::{Change, Fate, Gap, Runs, Topic};
use crate::analysis::Trend;
use crate::base::Unit;

/// Levels differ by this share between runs of one program.
const LEVEL_TOLERANCE: f64 = 0.1;
/// A small process counts beside a large one if it changes by this share of its own level.
const OWN_TOLERANCE: f64 = 0.5;
/// Without the earlier run's samples, only a run of this share of its length can be called lower.
const SAME_LENGTH: f64 = 0.9;
/// Floors are compared only where the runs' numbers of samples lie within this factor.
const MAX_SAMPLE_RATIO: usize = 8;
/// The units in which levels are compared: the first that has a judged series.
const UNITS: [Unit; 5] = [Unit::Bytes, Unit::Pages, Unit::Count, Unit::Number, Unit::Percent];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Peak,
    Settled,
}

#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub pair: Pair<'a>,
    pub measure: Measure,
    pub before: f64,
    pub after: f64,
}

/// The greatest clear change in a level, or else the greatest peak, as unchanged.
pub fn change<'a>(runs: &Runs<'a>) -> Option<Change<'a>> {
    let pairs = &runs.pairing.pairs;
    let in_unit = |unit| pairs.iter().filter(move |(old, _)| old.is_judged_in(unit));
    let unit = UNITS.into_iter().find(|unit| in_unit(*unit).next().is_some())?;
    let largest = *in_unit(unit).next()?;
    let size = |level: &Level| (level.after - level.before).abs();
    let changed = in_unit(unit).filter_map(|pair| clear_change(*pair, largest.0.peak(), runs));
    let greatest = changed.reduce(|most, next| if size(&next) > size(&most) { next } else { most });
    let fate = match greatest {
        None => Fate::Unchanged,
        Some(level) if level.after > level.before => Fate::Greater,
        Some(level) => is_lower_by_age(level, runs).map_or(Fate::Smaller, Fate::Unknown),
    };
    let (before, after) = (largest.0.peak(), largest.1.peak());
    let level = greatest.unwrap_or(Level { pair: largest, measure: Measure::Peak, before, after });
    Some(Change { topic: Topic::Level(level), fate, bytes_per_s: 0.0 })
}

fn clear_change<'a>(pair: Pair<'a>, largest_peak: f64, runs: &Runs<'_>) -> Option<Level<'a>> {
    let (old, new) =
        (Course::of(pair.0, runs.before, None)?, Course::of(pair.1, runs.after, None)?);
    let level = |measure, before, after| Level { pair, measure, before, after };
    let own_share = if pair.0.parent.is_none() { OWN_TOLERANCE } else { f64::INFINITY };
    let tolerance = (LEVEL_TOLERANCE * largest_peak.abs()).min(own_share * old.peak().abs());
    let is_clear = |change: f64| change > tolerance.max(old.judged.min_change);
    // A series that wanders has its highs and lows by chance. A new spike is a swing too, so peaks
    // are held to the calmer run.
    let exceeds_chance = |level: &Level| {
        let pick = if level.measure == Measure::Peak { f64::min } else { f64::max };
        (level.after - level.before).abs() > pick(old.swing(), new.swing()) / 2.0
    };
    let peak = level(Measure::Peak, old.peak(), new.peak());
    match (pair.0.rises() || pair.0.is(Trend::Leaking), pair.1.rises()) {
        _ if pair.1.is(Trend::Leaking) => None,
        (false, false) => {
            let settled = level(Measure::Settled, old.usual_floor(), new.usual_floor());
            let have_settled =
                pair.0.has_verdict() && pair.1.has_verdict() && are_sampled_alike(pair);
            let levels = [Some(peak), have_settled.then_some(settled)].into_iter().flatten();
            let mut clear =
                levels.filter(|it| is_clear((it.after - it.before).abs()) && exceeds_chance(it));
            clear.clone().find(|level| level.after > level.before).or(clear.next())
        }
        // To stay below a leak is no merit.
        (true, false) => is_clear(new.peak() - old.peak()).then_some(peak).filter(exceeds_chance),
        // A longer run of the same leak goes higher, so only its start counts.
        (_, true) => is_clear(new.settled() - new.gain() - old.peak()).then_some(peak),
    }
}

/// Sparse samples miss the troughs, and so give a higher floor.
fn are_sampled_alike((old, new): Pair<'_>) -> bool {
    let both = old.samples.as_ref().zip(new.samples.as_ref()).filter(|(old, _)| !old.holds);
    both.is_none_or(|(old, new)| {
        let (old, new) = (old.points.len(), new.points.len());
        old.max(new) <= MAX_SAMPLE_RATIO * old.min(new)
    })
}

/// The gap, if the later run ended before the earlier one had gone much higher than it.
fn is_lower_by_age(level: Level<'_>, runs: &Runs<'_>) -> Option<Gap> {
    let old = Course::of(level.pair.0, runs.before, None)?;
    let end = Course::of(level.pair.1, runs.after, None)?.end;
    let (needed_ns, is_measured) = (old.end, old.is_measured());
    let by_then = Course { end, ..old };
    let was_higher = match level.measure {
        _ if end >= needed_ns => true,
        _ if !is_measured => end >= SAME_LENGTH * needed_ns,
        Measure::Peak => by_then.highest() > level.before.midpoint(level.after),
        Measure::Settled => by_then.usual_floor() > level.before.midpoint(level.after),
    };
    (!was_higher).then_some(Gap::TooShort { needed_ns })
}
