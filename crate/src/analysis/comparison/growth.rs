//! What became of each series that grew, and which began to.
//!
//! That the growth rule finds nothing in the later run proves no fix: the run may be too short, or
//! have stopped at a ceiling. So the two floors are also compared over the same stretch of time.

use super::course::Course;
use super::pairing::stem;
use super::{Change, Fate, Gap, Runs, Topic};
use crate::analysis::Trend;
use crate::analysis::summary::{FindingSummary, RunSummary, SeriesSummary};
use crate::base::Unit;
use rustc_hash::{FxHashMap, FxHashSet};

/// A run that lasts through this share of the earlier growth is as long as the earlier one.
const FULL_COVER: f64 = 0.8;
/// A floor that gains no more than this share of what the earlier one did has stopped.
const STOPPED_SHARE: f64 = 0.25;
/// The later floor must stay behind the earlier one by this share of the earlier gain.
const MIN_LAG: f64 = 0.25;
/// A new swing of this share of the earlier gain may be lives that each climb and are killed.
const RESTART_SWING: f64 = 1.0 / 3.0;
/// A suspected gain below this share of the level is slight.
const SLIGHT_SHARE: f64 = 0.05;
/// Start-up takes this share of a run, and says nothing of a leak.
const START_UP: f64 = 1.0 / 16.0;

/// A series with a growth finding.
struct Rising<'a> {
    course: Course<'a>,
    finding: &'a FindingSummary,
}

fn rising(run: &RunSummary) -> Vec<Rising<'_>> {
    let by_id: FxHashMap<&str, &SeriesSummary> =
        run.series.iter().map(|series| (series.id.as_str(), series)).collect();
    let findings = run.findings.iter().filter(|found| found.is_growth);
    let rising = findings.filter_map(|finding| {
        let series = by_id.get(finding.series.as_deref()?).filter(|series| series.rises())?;
        Some(Rising { course: Course::of(series, run, finding.evidence)?, finding })
    });
    rising.collect()
}

/// In the order of the findings, those of the earlier run first.
pub fn changes<'a>(runs: &Runs<'a>) -> Vec<Change<'a>> {
    let (earlier, later) = (rising(runs.before), rising(runs.after));
    let still: FxHashMap<&str, &Rising> =
        later.iter().map(|new| (new.course.series.id.as_str(), new)).collect();
    let replicas = replicas_that_all_rose(runs);
    let families: FxHashSet<&str> =
        runs.after.series.iter().filter_map(SeriesSummary::family_of_parts).collect();
    let (mut changes, mut told) = (Vec::new(), FxHashSet::default());
    for Rising { course: old, .. } in &earlier {
        let new = runs.pairing.later(&old.series.id);
        if new.is_some_and(|new| was_slight(old, new, runs)) {
            continue;
        }
        told.extend(new.map(|new| new.id.as_str()));
        let fate = match new.map(|new| (new, still.get(new.id.as_str()))) {
            Some((_, Some(new))) if new.finding.is_warning => by_rate(old, &new.course),
            Some((new, Some(_))) if has_nearly_stopped(old, new, runs) => Fate::Smaller,
            Some((new, Some(_))) => Fate::Unknown(doubt(new)),
            // Its leak is told by itself.
            Some((new, None)) if new.is(Trend::Leaking) => continue,
            Some((new, None)) => {
                has_stopped(old, new, runs).map_or_else(Fate::Unknown, |()| Fate::Gone)
            }
            None if is_spoken_for(old.series, &replicas, runs) => continue,
            // A part that was never above zero has no series.
            None if old.series.family_of_parts().is_some_and(|it| families.contains(it)) => {
                let is_long = runs.after.duration_ns.is_some_and(|ns| is_full(old, ns));
                if is_long { Fate::Gone } else { Fate::Unknown(too_short(old, runs)) }
            }
            None => Fate::Unknown(Gap::NotRecorded),
        };
        changes.push(change(Some(old.series), new, fate));
    }
    for Rising { course: new, finding } in
        later.iter().filter(|it| !told.contains(&*it.course.series.id))
    {
        let old = runs.pairing.earlier(&new.series.id);
        let earlier = old.and_then(|old| Course::of(old, runs.before, None));
        let fate = match earlier {
            Some(old) if finding.is_warning && old.judged.has_reached_limit => Fate::Unchanged,
            _ if finding.is_warning => Fate::New,
            Some(old) if is_within_swing(new, &old) => continue,
            _ => Fate::Unknown(doubt(new.series)),
        };
        changes.push(change(old, Some(new.series), fate));
    }
    changes
}

/// A suspicion that is no larger than the wandering of the other run, which goes about as high.
fn is_within_swing(suspect: &Course<'_>, other: &Course<'_>) -> bool {
    let is_within =
        suspect.gain() <= other.swing() && suspect.peak() - other.peak() <= other.swing() / 2.0;
    suspect.series.is(Trend::PossiblyGrowing) && other.series.has_verdict() && is_within
}

/// An earlier suspicion too slight for its absence to be called a fix.
fn was_slight(old: &Course<'_>, new: &SeriesSummary, runs: &Runs<'_>) -> bool {
    let Some(new) = Course::of(new, runs.after, None) else { return false };
    let is_small =
        old.series.is(Trend::PossiblyGrowing) && old.gain() < SLIGHT_SHARE * old.settled().abs();
    !new.series.is(Trend::Growing) && (is_small || is_within_swing(old, &new))
}

/// Firm growth has left only a suspicion, at a fraction of its rate.
fn has_nearly_stopped(old: &Course<'_>, new: &SeriesSummary, runs: &Runs<'_>) -> bool {
    let is_trace =
        new.is(Trend::PossiblyGrowing) && new.speed() <= STOPPED_SHARE * old.series.speed();
    old.series.is(Trend::Growing) && is_trace && has_stopped(old, new, runs).is_ok()
}

fn change<'a>(
    before: Option<&'a SeriesSummary>,
    after: Option<&'a SeriesSummary>,
    fate: Fate,
) -> Change<'a> {
    let sizes = before.into_iter().chain(after).filter(|series| series.unit == Unit::Bytes);
    let bytes_per_s = sizes.map(SeriesSummary::speed).fold(0.0, f64::max);
    Change { topic: Topic::Growth { before, after }, fate, bytes_per_s }
}

/// Why a series that rises has no warning.
fn doubt(series: &SeriesSummary) -> Gap {
    if series.is(Trend::Growing) { Gap::LostEvents } else { Gap::Suspected }
}

/// The stems of the earlier series that all rose alike, and of which one at least has a twin.
fn replicas_that_all_rose(runs: &Runs<'_>) -> FxHashSet<String> {
    let paired = runs.pairing.pairs.iter().filter(|(old, _)| old.rises());
    let mut stems: FxHashSet<String> = paired.map(|(old, _)| stem(&old.match_key)).collect();
    if !stems.is_empty() {
        for steady in runs.before.series.iter().filter(|series| !series.rises()) {
            stems.remove(&stem(&steady.match_key));
        }
    }
    stems
}

/// The later run lacks it, but has a replica of it, or the whole that grew with it.
fn is_spoken_for(old: &SeriesSummary, replicas: &FxHashSet<String>, runs: &Runs<'_>) -> bool {
    let whole = old.parent.as_deref().and_then(|id| runs.pairing.later(id));
    let whole = whole.and_then(|new| runs.pairing.earlier(&new.id));
    whole.is_some_and(SeriesSummary::rises) || replicas.contains(&stem(&old.match_key))
}

/// Both grow. A leak can change its pace, so the rates count only if the floors agree with them
/// over the time that both runs cover.
fn by_rate(old: &Course<'_>, new: &Course<'_>) -> Fate {
    let fate = Fate::of_amounts(old.series.speed(), new.series.speed());
    if fate == Fate::Smaller && new.judged.has_reached_limit {
        return Fate::Unchanged;
    }
    let (from, to) = (old.growth.0.max(new.growth.0), old.growth.1.min(new.growth.1));
    // A shorter run can end before the stretch that the earlier rate was fitted to.
    let (from, to) = if from >= to && new.growth.1 <= old.end { new.growth } else { (from, to) };
    let is_one_life = |course: &Course<'_>| course.is_measured() && course.judged.restarts == 0;
    if from >= to || !is_one_life(old) || !is_one_life(new) {
        return fate;
    }
    let [was, is] = [old, new].map(|course| course.rise(from, to).max(0.0));
    if Fate::of_amounts(was, is) == fate { fate } else { Fate::Unchanged }
}

/// The growth rule finds nothing in `new`. Is that evidence?
fn has_stopped(old: &Course<'_>, new: &SeriesSummary, runs: &Runs<'_>) -> Result<(), Gap> {
    let new = Course::of(new, runs.after, None).ok_or(Gap::NotRecorded)?;
    let (is_long, too_short) = (is_full(old, new.end), too_short(old, runs));
    if runs.after.has_lost_events {
        return Err(Gap::LostEvents);
    }
    if new.judged.has_reached_limit {
        return Err(Gap::Ceiling);
    }
    if !new.series.has_verdict() {
        return has_hardly_moved(old, &new, runs);
    }
    if old.judged.restarts > 0 {
        return lives_have_stopped(old, &new, too_short);
    }
    if !is_long && !would_have_shown(old, &new) {
        return Err(too_short);
    }
    if starts_over(old, &new) {
        return Err(Gap::StartsOver);
    }
    if new.judged.trend != Trend::Flat && is_still_rising(old, &new) {
        return Err(Gap::StillRising);
    }
    if !lags_behind(old, &new) || ends_as_high(old, &new) {
        return Err(if is_long { Gap::Ceiling } else { too_short });
    }
    Ok(())
}

/// A run of this length is as good as the earlier one.
fn is_full(old: &Course<'_>, length: f64) -> bool {
    let (from, to) = old.growth;
    length >= from + FULL_COVER * (to - from)
}

fn too_short(old: &Course<'_>, runs: &Runs<'_>) -> Gap {
    if runs.after.is_cut { Gap::CutOff } else { Gap::TooShort { needed_ns: old.growth.1 } }
}

/// Too few points to judge are evidence only where every change has a point.
fn has_hardly_moved(old: &Course<'_>, new: &Course<'_>, runs: &Runs<'_>) -> Result<(), Gap> {
    let is_held = new.series.samples.as_ref().is_some_and(|samples| samples.holds);
    let is_tiny = !new.judged.falls && new.peak() <= old.gain() / 10.0;
    match runs.after.duration_ns.is_some_and(|ns| is_full(old, ns)) {
        false => Err(too_short(old, runs)),
        true if is_held && is_tiny => Ok(()),
        true => Err(Gap::FewSamples),
    }
}

/// Where a floor would be seen to rise at the end of a run of this length.
fn second_half(old: &Course<'_>, length: f64) -> (f64, f64) {
    (old.growth.0.max(length / 2.0), length)
}

/// In the second half of so short a run, the earlier floor rose without a pause, and by far more
/// than the later one wanders.
fn would_have_shown(old: &Course<'_>, new: &Course<'_>) -> bool {
    let (from, to) = second_half(old, new.end);
    if from >= to || !old.is_measured() || !new.is_measured() {
        return false;
    }
    let [first, middle, last] = old.floors(from, to);
    let sure_gain = 2.0 * (middle - first).min(last - middle);
    let floors = new.floors::<3>(from, to).into_iter();
    let wander = floors.clone().fold(f64::MIN, f64::max) - floors.fold(f64::MAX, f64::min);
    let has_mattered = old.rise(old.growth.0, to) > old.judged.min_change;
    has_mattered && sure_gain > 0.0 && wander <= STOPPED_SHARE * sure_gain
}

/// A restart loop that logs no pid has a flat floor, like a collector's sawtooth. But the earlier
/// run had no such teeth.
fn starts_over(old: &Course<'_>, new: &Course<'_>) -> bool {
    let (was, is) = (old.swing(), new.swing());
    let gain = old.gain().min(old.gain_in(new.end));
    is > 2.0 * was && is - was > RESTART_SWING * gain
}

fn is_still_rising(old: &Course<'_>, new: &Course<'_>) -> bool {
    let (from, to) = second_half(old, new.end);
    new.rise(from, to) > (STOPPED_SHARE * old.gain_in(to - from)).max(new.judged.min_change)
}

/// Since the earlier growth began, the later floor has gained clearly less than the earlier had in
/// the same time. No part of one run passes this against the whole.
fn lags_behind(old: &Course<'_>, new: &Course<'_>) -> bool {
    let to = old.growth.1.min(new.end);
    let from = old.growth.0.max(START_UP * to);
    from < to && old.rise(from, to) - new.rise(from, new.end) > MIN_LAG * old.gain_in(to - from)
}

/// A fast leak can hit a ceiling during start-up. A small one moves the level less than chance does.
fn ends_as_high(old: &Course<'_>, new: &Course<'_>) -> bool {
    let lag = MIN_LAG * old.gain();
    !old.judged.falls && lag > old.settled() / 10.0 && new.settled() > old.settled() - lag
}

/// The earlier run restarted, so its floor says nothing: compare how far each run climbs at a time.
fn lives_have_stopped(old: &Course<'_>, new: &Course<'_>, too_short: Gap) -> Result<(), Gap> {
    let life = old.end / (old.judged.restarts + 1) as f64;
    if new.end < (2.0 * life).min(FULL_COVER * old.end) {
        return Err(too_short);
    }
    let common = old.end.min(new.end);
    let was = match old.is_measured() {
        true => old.greatest_climb(common / 2.0, common),
        false => old.gain_in(life),
    };
    let is = match new.is_measured() {
        true => new.greatest_climb(new.end / 2.0, new.end),
        false => new.swing(),
    };
    if is >= STOPPED_SHARE * was {
        Err(Gap::StartsOver)
    } else if new.settled() > old.peak() - MIN_LAG * was {
        Err(Gap::Ceiling)
    } else {
        Ok(())
    }
}
