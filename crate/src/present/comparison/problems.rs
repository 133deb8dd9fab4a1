//! What became of each leak, growth and other warning between two runs.

use super::LENGTH_TOLERANCE;
use crate::analysis::Trend;
use crate::analysis::summary::{Pair, RunSummary, SeriesSummary};
use crate::base::Unit;
use crate::model::{GROWTH, UNFREED};
use rustc_hash::{FxHashMap, FxHashSet};

/// Rates differ by this factor between runs of one program.
const RATE_TOLERANCE: f64 = 1.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Gone,
    Smaller,
    Unchanged,
    Greater,
    New,
    /// The later run cannot show it.
    Unknown,
}

pub struct Problem {
    pub fate: Fate,
    pub is_growth: bool,
    /// A sentence without its full stop.
    pub words: String,
    /// In the run where it is worse; 0 for what is not memory.
    pub bytes_per_s: f64,
}

/// Unfreed memory first, then growth as the findings rank it, then other warnings.
pub fn between(before: &RunSummary, after: &RunSummary, pairs: &[Pair]) -> Vec<Problem> {
    let later: FxHashMap<&str, &SeriesSummary> =
        pairs.iter().map(|(old, new)| (old.id.as_str(), *new)).collect();
    let earlier: FxHashMap<&str, &SeriesSummary> =
        pairs.iter().map(|(old, new)| (new.id.as_str(), *old)).collect();
    let mut problems: Vec<Problem> = unfreed(before, after).into_iter().collect();
    let later_growth = growing(after);
    let doubtful: FxHashSet<&str> = later_growth
        .iter()
        .filter(|(_, is_firm)| !is_firm)
        .map(|(series, _)| series.id.as_str())
        .collect();
    let families: FxHashSet<&str> = after.series.iter().map(SeriesSummary::family).collect();
    let is_cut_early = is_cut_early(before, after);
    for (old, _) in growing(before) {
        match later.get(old.id.as_str()) {
            Some(new) if doubtful.contains(new.id.as_str()) => {}
            new => problems.push(old_growth(
                old,
                new.copied(),
                families.contains(old.family()),
                is_cut_early,
            )),
        }
    }
    for (new, is_firm) in later_growth {
        let (subject, growth) = (&new.subject, new.growth());
        let (fate, words) = match earlier.get(new.id.as_str()) {
            _ if !is_firm => (
                Fate::Unknown,
                format!("{subject} {growth}, but the later run lost events that could explain it"),
            ),
            Some(old) if old.is(Trend::Growing) => continue,
            Some(old) if old.is(Trend::TooShort) => {
                (Fate::New, format!("{subject} {growth}; the earlier run was too short to tell"))
            }
            _ => (Fate::New, format!("{subject} now {growth}")),
        };
        problems.push(Problem { fate, is_growth: true, words, bytes_per_s: bytes_per_s(new) });
    }
    problems.extend(other_warnings(before, after));
    problems
}

/// Each series with whether its growth is firm, and not one that lost events could explain.
fn growing(run: &RunSummary) -> Vec<(&SeriesSummary, bool)> {
    let by_id: FxHashMap<&str, &SeriesSummary> =
        run.series.iter().map(|series| (series.id.as_str(), series)).collect();
    let findings = run.findings.iter().filter(|found| found.is_growth);
    findings
        .filter_map(|found| Some((*by_id.get(found.series.as_deref()?)?, found.is_warning)))
        .collect()
}

/// Then what the later run lacks may only be missing from its file.
fn is_cut_early(before: &RunSummary, after: &RunSummary) -> bool {
    after.is_cut && before.duration_ns > after.duration_ns.map(|ns| ns * LENGTH_TOLERANCE)
}

fn bytes_per_s(series: &SeriesSummary) -> f64 {
    if series.unit == Unit::Bytes { series.speed() } else { 0.0 }
}

fn fate_of(old: f64, new: f64) -> Fate {
    match () {
        () if new > RATE_TOLERANCE * old => Fate::Greater,
        () if old > RATE_TOLERANCE * new => Fate::Smaller,
        () => Fate::Unchanged,
    }
}

/// `is_recorded` says that the later run has other series of its family, so that its absence means
/// something.
fn old_growth(
    old: &SeriesSummary,
    new: Option<&SeriesSummary>,
    is_recorded: bool,
    is_cut_early: bool,
) -> Problem {
    let (verb, past) = if old.falls() { ("falls", "fell") } else { ("grows", "grew") };
    let history = format!("it {past} by {} before", old.pace());
    let (fate, news) = match new {
        Some(new) if new.is(Trend::Growing) => {
            (fate_of(old.speed(), new.speed()), format!("still {}", new.growth()))
        }
        _ if is_cut_early => {
            (Fate::Unknown, "cannot be judged, since the later run is cut off early".to_owned())
        }
        None if is_recorded => (Fate::Gone, "is not in the later run".to_owned()),
        None => (Fate::Unknown, "was not recorded in the later run".to_owned()),
        Some(new) if new.is(Trend::TooShort) && new.peak().abs() > old.peak().abs() / 100.0 => {
            (Fate::Unknown, "has too few samples in the later run".to_owned())
        }
        Some(_) => (Fate::Gone, format!("no longer {verb}")),
    };
    let words = format!("{} {news}; {history}", new.unwrap_or(old).subject);
    Problem {
        fate,
        is_growth: true,
        words,
        bytes_per_s: bytes_per_s(old).max(new.map_or(0.0, bytes_per_s)),
    }
}

fn unfreed(before: &RunSummary, after: &RunSummary) -> Option<Problem> {
    // Handles have no size.
    let amount =
        |bytes: f64| if bytes > 0.0 { Unit::Bytes.format(bytes) } else { "something".to_owned() };
    let per_second =
        |bytes: f64, run: &RunSummary| bytes * 1e9 / run.duration_ns.unwrap_or(1e9).max(1.0);
    let (old, new) = (before.bytes_of(UNFREED), after.bytes_of(UNFREED));
    let (fate, words) = match (old, new) {
        (None, None) => return None,
        (None, Some(new)) if before.is_incomplete() => (
            Fate::Unchanged,
            format!("The later run leaves {} unfreed; the earlier one is incomplete", amount(new)),
        ),
        (None, Some(new)) => (
            Fate::New,
            format!("The later run leaves {} unfreed; the earlier one left nothing", amount(new)),
        ),
        (Some(old), None) if after.is_incomplete() || is_cut_early(before, after) => {
            let words = format!(
                "The later run is incomplete, so it cannot show whether {} is still unfreed",
                amount(old)
            );
            (Fate::Unknown, words)
        }
        (Some(old), None) => {
            (Fate::Gone, format!("Nothing is left unfreed; {} was before", amount(old)))
        }
        (Some(old), Some(new)) => {
            // A longer run leaks more without being worse.
            let (in_all, by_time) =
                (fate_of(old, new), fate_of(per_second(old, before), per_second(new, after)));
            let words = format!(
                "The later run still leaves {} unfreed; the earlier one left {}",
                amount(new),
                amount(old)
            );
            (if in_all == by_time { in_all } else { Fate::Unchanged }, words)
        }
    };
    let bytes_per_s =
        per_second(old.unwrap_or(0.0), before).max(per_second(new.unwrap_or(0.0), after));
    Some(Problem { fate, is_growth: false, words, bytes_per_s })
}

/// The kinds that only some formats have, told apart by kind alone.
fn other_warnings(before: &RunSummary, after: &RunSummary) -> Vec<Problem> {
    let (mut kinds, mut problems) = (vec![GROWTH, UNFREED], Vec::new());
    let warns = |run: &RunSummary, kind: &str| {
        run.findings.iter().any(|found| found.is_warning && found.kind == kind)
    };
    for found in after.findings.iter().chain(&before.findings).filter(|found| found.is_warning) {
        if kinds.contains(&found.kind.as_str()) {
            continue;
        }
        kinds.push(&found.kind);
        let (fate, opening) = match (warns(before, &found.kind), warns(after, &found.kind)) {
            (true, true) => (Fate::Unchanged, "A warning remains"),
            (true, false) if is_cut_early(before, after) => {
                (Fate::Unknown, "The later run is cut off before a warning could show")
            }
            (true, false) => (Fate::Gone, "A warning is gone"),
            _ => (Fate::New, "A warning is new"),
        };
        let headline = found.headline.trim_end_matches('.');
        problems.push(Problem {
            fate,
            is_growth: false,
            words: format!("{opening} ({headline})"),
            bytes_per_s: 0.0,
        });
    }
    problems
}
