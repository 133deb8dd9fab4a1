//! What became of the findings that are neither a leak nor growth.

use super::course::Course;
use super::leaks::is_long_enough;
use super::{Change, Fate, Gap, Runs, Topic};
use crate::analysis::summary::{FindingSummary, RunSummary};
use crate::model::{LIMIT_REACHED, LIVE_AT_END, UNFREED};

/// A series that was at its limit must now settle below this share of that level.
const CLEAR_OF_LIMIT: f64 = 0.75;

fn warnings(run: &RunSummary) -> impl Iterator<Item = &FindingSummary> {
    run.findings
        .iter()
        .filter(|found| found.is_warning && !found.is_growth && found.kind != UNFREED)
}

/// One for each kind.
pub fn changes<'a>(runs: &Runs<'a>) -> Vec<Change<'a>> {
    let (mut kinds, mut changes) = (Vec::<&str>::new(), Vec::new());
    let mut add = |finding, fate| {
        changes.push(Change { topic: Topic::Finding(finding), fate, bytes_per_s: 0.0 });
    };
    for finding in warnings(runs.after).chain(warnings(runs.before)) {
        if kinds.contains(&finding.kind.as_str()) {
            continue;
        }
        kinds.push(&finding.kind);
        let of_kind = |run| warnings(run).filter(|found| found.kind == finding.kind);
        let fate = match [runs.before, runs.after].map(|run| of_kind(run).next().is_some()) {
            [true, true] => Fate::Unchanged,
            [true, false] => of_kind(runs.before)
                .try_for_each(|old| is_gone(old, runs))
                .map_or_else(Fate::Unknown, |()| Fate::Gone),
            [false, _] => Fate::New,
        };
        add(finding, fate);
    }
    let is_doubt = |found: &&FindingSummary| found.kind == LIVE_AT_END && !found.is_growth;
    if let Some(finding) = runs.after.findings.iter().find(is_doubt) {
        add(finding, Fate::Unknown(Gap::Suspected));
    }
    changes
}

fn is_gone(old: &FindingSummary, runs: &Runs<'_>) -> Result<(), Gap> {
    if !runs.has_series_of(old) {
        return Err(Gap::NotRecorded);
    }
    if runs.after.has_lost_events {
        return Err(Gap::LostEvents);
    }
    is_long_enough(old, runs)?;
    if old.kind == LIMIT_REACHED && is_clear_of_limit(old, runs) != Some(true) {
        return Err(Gap::Ceiling);
    }
    Ok(())
}

/// The later file may simply not state the limit.
fn is_clear_of_limit(old: &FindingSummary, runs: &Runs<'_>) -> Option<bool> {
    let new = runs.pairing.later(old.series.as_deref()?)?;
    let old = runs.pairing.earlier(&new.id)?;
    let new = Course::of(new, runs.after, None)?;
    // Lives that are killed at the limit have a low floor.
    let level = if old.judged?.restarts > 0 { new.peak() } else { new.settled() };
    Some(level < CLEAR_OF_LIMIT * old.peak())
}
