//! The checks of `highwater check`. One that could not fail, since it matches nothing, is a refusal.

use super::comparison::{Comparison, Leak, Level, Measure, Pair, Topic};
use super::summary::{FindingSummary, RunSummary, SeriesSummary};
use super::{Answer, Trend, TypedLevel};
use crate::base::{Result, Unit, descending, refuse, sorted_by};
use crate::formats;
use crate::model::{GROWTH, LIMIT_PASSED, LIMIT_REACHED, POSSIBLE_GROWTH};
use serde::Serialize;
use std::collections::BTreeSet;

pub const ANY_WARNING: &str = "warning";
/// Any format can give these.
const GENERAL_KINDS: [&str; 5] =
    [ANY_WARNING, GROWTH, POSSIBLE_GROWTH, LIMIT_REACHED, LIMIT_PASSED];

/// One rule, applied to one run.
pub struct Check<'a> {
    pub run: &'a RunSummary,
    pub rule: Rule<'a>,
    pub breaches: Vec<Breach<'a>>,
}

pub enum Rule<'a> {
    /// Of this kind, or of [`ANY_WARNING`].
    NoFinding(&'a str),
    Clean,
    /// `typed` is the user's text.
    Budget {
        typed: &'a str,
        most: f64,
        highest: &'a SeriesSummary,
    },
    /// `unrecorded` are its judged series that this run lacks.
    Baseline {
        tolerance: f64,
        series: usize,
        unrecorded: Vec<&'a SeriesSummary>,
    },
}

pub enum Breach<'a> {
    Finding(&'a FindingSummary),
    /// Nothing could be judged, where the run has to be clean.
    NothingJudged,
    OverBudget {
        series: &'a SeriesSummary,
        most: f64,
    },
    NewLeak(Leak<'a>),
    LargerLeak {
        leak: Leak<'a>,
        before: f64,
    },
    NewGrowth(&'a SeriesSummary),
    WorseLevel(Level<'a>),
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Failed,
    /// It did not fail, but the run has nothing that could be judged.
    Skipped,
    Passed,
}

impl Check<'_> {
    pub fn status(&self) -> Status {
        match (self.breaches.is_empty(), self.run.answer) {
            (false, _) => Status::Failed,
            (true, Answer::Unknown) => Status::Skipped,
            (true, _) => Status::Passed,
        }
    }
}

/// A kind of finding that the run's format has no means to give.
pub fn is_foreign(kind: &str, run: &RunSummary) -> bool {
    !GENERAL_KINDS.contains(&kind)
        && formats::by_id(&run.format).is_some_and(|format| !format.finds.contains(&kind))
}

pub fn findings<'a>(runs: &'a [RunSummary], kinds: &[&'a str]) -> Result<Vec<Check<'a>>> {
    let of_formats = formats::all().flat_map(|format| format.finds).copied();
    let known: BTreeSet<&str> = of_formats.chain(GENERAL_KINDS).collect();
    let is_found =
        |kind: &str| runs.iter().flat_map(|run| &run.findings).any(|found| found.kind == kind);
    if let Some(unknown) = kinds.iter().find(|kind| !known.contains(*kind) && !is_found(kind)) {
        refuse!(Usage: "--fail-on takes {}, not {unknown:?}", Vec::from_iter(known).join(", "));
    }
    let mut all_series = runs.iter().flat_map(|run| &run.series);
    if kinds == [GROWTH] && !all_series.any(SeriesSummary::has_verdict) {
        refuse!(
            "--fail-on growth could not fail: no series is long enough to judge, or of a kind that \
             is judged"
        );
    }
    let check = |run: &'a RunSummary, kind: &'a str| {
        let is_named = |found: &&FindingSummary| {
            found.kind == kind || (kind == ANY_WARNING && found.is_warning)
        };
        let breaches = run.findings.iter().filter(is_named).map(Breach::Finding).collect();
        Check { run, rule: Rule::NoFinding(kind), breaches }
    };
    Ok(runs.iter().flat_map(|run| kinds.iter().map(move |kind| check(run, kind))).collect())
}

/// The run's answer must be `clean`.
pub fn clean(run: &RunSummary) -> Check<'_> {
    let breaches = match run.answer {
        Answer::Clean => Vec::new(),
        Answer::Unknown => vec![Breach::NothingJudged],
        _ => run.concerns().map(Breach::Finding).collect(),
    };
    Check { run, rule: Rule::Clean, breaches }
}

/// `typed` is `[SERIES=]SIZE`.
pub fn budget<'a>(runs: &'a [RunSummary], typed: &'a str) -> Result<Vec<Check<'a>>> {
    let budget = TypedLevel::new("max-peak", typed);
    let mut checks = Vec::new();
    for run in runs {
        let covered = match budget.series {
            Some(_) => named(run, &budget),
            None => run.series.iter().filter(|series| series.is_judged_in(Unit::Bytes)).collect(),
        };
        let covered = sorted_by(covered, |series| [descending(series.max), 0, 0]);
        let Some(&highest) = covered.first() else { continue };
        let most = budget.amount(highest.unit)?;
        let over = covered.iter().filter(|series| series.unit == highest.unit && series.max > most);
        let breaches = over.map(|&series| Breach::OverBudget { series, most }).collect();
        checks.push(Check { run, rule: Rule::Budget { typed, most, highest }, breaches });
    }
    if checks.is_empty() {
        let all_series = runs.iter().flat_map(|run| &run.series);
        return Err(budget.matches_nothing(all_series.map(|series| series.id.as_str())));
    }
    Ok(checks)
}

/// The series with this id or key; else those with these words in their name.
fn named<'a>(run: &'a RunSummary, budget: &TypedLevel<'_>) -> Vec<&'a SeriesSummary> {
    let has_id = |series: &&SeriesSummary| {
        [&*series.id, &*series.match_key].map(Some).contains(&budget.series)
    };
    let by_id: Vec<_> = run.series.iter().filter(has_id).collect();
    if !by_id.is_empty() {
        return by_id;
    }
    let by_name =
        budget.select(&Vec::from_iter(&run.series), |series| (&series.id, &series.subject));
    let is_any_judged = by_name.iter().any(|series| series.judged.is_some());
    by_name.into_iter().filter(|series| series.judged.is_some() || !is_any_judged).collect()
}

/// `tolerance` is a share: 0.05 for 5%.
pub fn baseline<'a>(
    run: &'a RunSummary,
    saved: &'a [RunSummary],
    tolerance: f64,
) -> Result<Check<'a>> {
    let alike: Vec<&RunSummary> = saved.iter().filter(|old| old.format == run.format).collect();
    let Some(&old) = alike.iter().find(|old| old.name == run.name || alike.len() == 1) else {
        refuse!("the baseline has no {} trace that goes with {}", run.format, run.name);
    };
    let Comparison { runs, changes, .. } = Comparison::of(old, run)?;
    let pairing = runs.pairing;
    let is_judged = |(old, new): &&Pair| old.judged.is_some() && new.judged.is_some();
    let pairs: Vec<&Pair> = pairing.pairs.iter().filter(is_judged).collect();
    let is_leak_check = old.series.is_empty() && old.answer != Answer::Unknown;
    if pairs.is_empty() && !is_leak_check {
        refuse!("the baseline matches no series of {} that is judged for growth", run.name);
    }
    let leaks = changes.iter().filter_map(|change| worse_leak(&change.topic, tolerance));
    let grew =
        |new: &SeriesSummary| pairing.earlier(&new.id).is_some_and(|old| old.is(Trend::Growing));
    let started = run.series.iter().filter(|new| new.is(Trend::Growing) && !grew(new));
    let levels = pairs.iter().filter_map(|pair| worse_level(**pair, tolerance));
    let breaches = leaks.chain(started.map(Breach::NewGrowth)).chain(levels).collect();
    let is_unrecorded = |old: &&SeriesSummary| {
        old.judged.is_some() && old.parent.is_none() && pairing.later(&old.id).is_none()
    };
    let unrecorded = old.series.iter().filter(is_unrecorded).collect();
    Ok(Check { run, rule: Rule::Baseline { tolerance, series: pairs.len(), unrecorded }, breaches })
}

fn worse_leak<'a>(topic: &Topic<'a>, tolerance: f64) -> Option<Breach<'a>> {
    match *topic {
        Topic::Leak { before: None, after: Some(new) } => Some(Breach::NewLeak(new)),
        Topic::Leak { before: Some(old), after: Some(new) }
            if new.bytes > old.bytes * (1.0 + tolerance) =>
        {
            Some(Breach::LargerLeak { leak: new, before: old.bytes })
        }
        _ => None,
    }
}

/// The peak, or else the settled level. A change too small to count as growth passes at any
/// tolerance.
fn worse_level(pair: Pair<'_>, tolerance: f64) -> Option<Breach<'_>> {
    let (old, new) = pair;
    let (was, is) = old.judged.zip(new.judged)?;
    let sign = if is.falls { -1.0 } else { 1.0 };
    let level = |measure, before, after| Level { pair, measure, before, after };
    let have_settled = old.has_verdict() && new.has_verdict();
    let levels = [
        Some(level(Measure::Peak, old.peak(), new.peak())),
        have_settled.then(|| level(Measure::Settled, was.settled, is.settled)),
    ];
    let is_worse = |level: &Level| {
        sign * (level.after - level.before) > (tolerance * level.before.abs()).max(is.min_change)
    };
    levels.into_iter().flatten().find(is_worse).map(Breach::WorseLevel)
}
