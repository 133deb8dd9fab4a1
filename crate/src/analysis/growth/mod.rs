//! The growth rule: does the floor of a series keep rising? docs/growth.md explains it and gives
//! its limits.

mod calm;
mod climb;
mod falls;
mod floor;
mod hints;
mod life;
mod lives;
mod samples;
mod stats;
mod teeth;
#[cfg(test)]
mod tests;
mod threshold;

use super::limits::{Limit, NEAR_SHARE};
use super::{Doubt, Trend, Verdict};
use crate::base::TimeRange;
use crate::model::{AtLimit, Restart, Series};
use climb::WARM_UP_PART;
use floor::Line;
use life::Life;
use lives::{Birth, Lives, kills_at};
use samples::Samples;
use threshold::PLAIN_SHARE;

/// What is known of a series beside its points.
#[derive(Clone, Copy, Default)]
pub struct Circumstances<'a> {
    /// The time of the trace's last record.
    pub run_end: i64,
    /// The user's.
    pub warm_up_ns: Option<i64>,
    /// Those of its process.
    pub restarts: &'a [&'a Restart],
    /// The limit that the file states, and the one that the user typed.
    pub stated_limit: Option<f64>,
    pub typed_limit: Option<f64>,
}

/// `None` for a series that is not judged.
pub fn judge(series: &Series, known: Circumstances<'_>) -> Option<Verdict> {
    let (sign, min_change) = series.harm().direction()?;
    let points = series.comparable.as_ref().unwrap_or(&series.points);
    let holds = series.comparable.is_none() && series.metric.sampling.holds();
    let samples = Samples { points, sign, holds };
    let first = points.times().first()?;
    let end = points.times().last()?.max(if holds { known.run_end } else { 0 });
    let whole = TimeRange { begin: first.max(known.warm_up_ns.unwrap_or(0)).min(end), end };

    let judge_life = |range: TimeRange| {
        let is_warm = known.warm_up_ns.is_some() && range.begin == whole.begin;
        Life::judge(samples, range, (min_change, series.metric.unit), is_warm)
    };
    // Something that lived for a small part of the run has shown only its warm-up.
    let is_brief = end - first < known.run_end / WARM_UP_PART as i64;
    let births = births(series, samples, whole, known);
    let lives = (!births.is_empty() && !is_brief)
        .then(|| Lives::of(samples, whole, &births, judge_life))
        .flatten();
    let (life, climbing_lives) = lives.as_ref().and_then(Lives::verdict).unwrap_or_else(|| {
        (if is_brief { Life::too_short(samples, whole) } else { judge_life(whole) }, 0)
    });

    let climbed_to = |limit: f64| {
        let near = sign * limit - NEAR_SHARE * limit.abs();
        let climbed = |life: &Life| {
            let is_plain = life.first.min(samples.level_at(life.range.begin))
                < life.settled - PLAIN_SHARE * limit.abs();
            life.settled >= near && (life.climbs() || is_plain)
        };
        series.metric.at_limit != AtLimit::Waits
            && (climbed(&life) || lives.iter().flat_map(Lives::all).any(climbed))
    };
    let limit = match known.stated_limit.filter(|limit| climbed_to(*limit)) {
        Some(level) => Some(Limit { level, is_typed: false }),
        None => Limit::of(known.typed_limit, known.stated_limit),
    };
    let mut verdict = Verdict {
        limit: limit.map(|limit| limit.level),
        is_limit_typed: limit.is_some_and(|limit| limit.is_typed),
        has_reached_limit: limit.is_some_and(|limit| climbed_to(limit.level)),
        restarts: births.len(),
        climbing_lives,
        ..verdict_on(&life, samples, known.warm_up_ns)
    };
    if verdict.is_limit_typed && verdict.has_reached_limit && !life.climbs() {
        let begin = life.range.begin;
        doubt_ceiling(&mut verdict, (begin, sign * samples.level_at(begin)));
    }
    Some(verdict)
}

/// A floor that climbed from `start` and rests at the user's limit may be held there. One that went
/// past it shows that the limit was a mere budget.
fn doubt_ceiling(verdict: &mut Verdict, start: (i64, f64)) {
    let is_held = |limit: f64| (verdict.settled - limit).abs() <= NEAR_SHARE * limit.abs();
    verdict.has_reached_limit = verdict.limit.is_some_and(is_held);
    if verdict.has_reached_limit {
        (verdict.trend, verdict.doubt) = (Trend::PossiblyGrowing, Some(Doubt::Ceiling));
        (verdict.from, verdict.to) = (start, (verdict.from.0.max(start.0), verdict.settled));
        verdict.rate_per_s = Line::through(start, verdict.to).per_ns * 1e9;
    }
}

/// From the file's restarts; or where it has none, from sudden falls off its limit.
fn births(
    series: &Series,
    samples: Samples<'_>,
    whole: TimeRange,
    known: Circumstances<'_>,
) -> Vec<Birth> {
    let inside = known.restarts.iter().filter(|it| whole.begin < it.time && it.time <= whole.end);
    let stated = inside.map(|it| Birth { time: it.time, follows_kill: it.was_killed });
    let mut births: Vec<Birth> = stated.collect();
    let can_be_killed = series.metric.at_limit == AtLimit::Fails && samples.sign > 0.0;
    if let Some(limit) = known.stated_limit.filter(|_| can_be_killed) {
        let near = (1.0 - NEAR_SHARE) * limit;
        births.iter_mut().for_each(|it| it.follows_kill |= samples.level_at(it.time - 1) >= near);
        if births.is_empty() {
            births = kills_at(limit, samples, whole);
        }
    }
    births.sort_by_key(|birth| birth.time);
    births.dedup_by_key(|birth| birth.time);
    births
}

fn verdict_on(life: &Life, samples: Samples<'_>, warm_up_ns: Option<i64>) -> Verdict {
    let Life { line, range: TimeRange { end, .. }, .. } = *life;
    let mut top = (end, line.at(end));
    // The floor was never above the series.
    if let Some(highest) = samples.highest(TimeRange { begin: line.origin, end })
        && life.climbs()
        && (line.level..top.1).contains(&highest)
    {
        top = (line.origin + ((highest - line.level) / line.per_ns) as i64, highest);
    }
    // Adding zero turns a mirrored -0 into 0.
    let true_level = |level: f64| samples.sign * level + 0.0;
    Verdict {
        trend: life.trend,
        doubt: life.doubt,
        rate_per_s: true_level(line.per_ns * 1e9),
        from: (line.origin, true_level(line.level)),
        to: (top.0, true_level(top.1)),
        judged_ns: life.duration(),
        warm_up_ns: warm_up_ns.or(life.warm_up_ns).unwrap_or(0),
        settled: true_level(life.settled),
        released: life.released,
        limit: None,
        is_limit_typed: false,
        has_reached_limit: false,
        restarts: 0,
        climbing_lives: 0,
    }
}
