//! What became of each leak, growth and other warning between two runs.

use crate::analysis::Trend;
use crate::analysis::findings::GROWTH;
use crate::analysis::run::{Measured, Pair, Run};
use crate::model::Unit;
use rustc_hash::FxHashMap;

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
    /// A sentence without its full stop.
    pub words: String,
    /// In the run where it is worse; 0 for what is not memory.
    pub bytes_per_s: f64,
}

/// Unfreed memory first, then growth as the findings rank it, then other warnings.
pub fn between(before: &Run, after: &Run, pairs: &[Pair]) -> Vec<Problem> {
    let later: FxHashMap<&str, &Measured> = pairs.iter().map(|(old, new)| (old.id, *new)).collect();
    let earlier: FxHashMap<&str, &Measured> = pairs.iter().map(|(old, new)| (new.id, *old)).collect();
    let mut problems: Vec<Problem> = unfreed(before, after).into_iter().collect();
    problems.extend(growing(before).map(|old| old_growth(old, later.get(old.id).copied())));
    for new in growing(after) {
        let words = match earlier.get(new.id) {
            Some(old) if old.is(Trend::Growing) => continue,
            Some(old) if old.is(Trend::TooShort) => {
                format!("{} {}; the earlier run was too short to tell", new.subject, new.growth())
            }
            _ => format!("{} now {}", new.subject, new.growth()),
        };
        problems.push(Problem { fate: Fate::New, words, bytes_per_s: bytes_per_s(new) });
    }
    problems.extend(other_warnings(before, after));
    problems
}

fn growing<'a>(run: &'a Run) -> impl Iterator<Item = &'a Measured<'a>> {
    let by_id: FxHashMap<&str, &Measured> = run.series.iter().map(|series| (series.id, series)).collect();
    let findings = run.findings.iter().filter(|found| found.kind == GROWTH);
    findings.filter_map(move |found| by_id.get(found.series?).copied())
}

fn bytes_per_s(series: &Measured) -> f64 {
    if series.unit == Unit::Bytes { series.speed() } else { 0.0 }
}

fn fate_of(old: f64, new: f64) -> Fate {
    match () {
        () if new > RATE_TOLERANCE * old => Fate::Greater,
        () if old > RATE_TOLERANCE * new => Fate::Smaller,
        () => Fate::Unchanged,
    }
}

fn old_growth(old: &Measured, new: Option<&Measured>) -> Problem {
    let (verb, past) = if old.falls() { ("falls", "fell") } else { ("grows", "grew") };
    let history = format!("it {past} by {} before", old.pace());
    let (fate, news) = match new {
        None => (Fate::Gone, "is not in the later run".to_owned()),
        Some(new) if new.is(Trend::Growing) => (fate_of(old.speed(), new.speed()), format!("still {}", new.growth())),
        Some(new) if new.is(Trend::TooShort) && new.peak.abs() > old.peak.abs() / 100.0 => {
            (Fate::Unknown, "has too few samples in the later run".to_owned())
        }
        Some(_) => (Fate::Gone, format!("no longer {verb}")),
    };
    let words = format!("{} {news}; {history}", new.unwrap_or(old).subject);
    Problem { fate, words, bytes_per_s: bytes_per_s(old).max(new.map_or(0.0, bytes_per_s)) }
}

fn unfreed(before: &Run, after: &Run) -> Option<Problem> {
    // Handles have no size.
    let amount = |bytes: f64| if bytes > 0.0 { Unit::Bytes.format(bytes) } else { "something".to_owned() };
    let per_second = |bytes: f64, run: &Run| bytes * 1e9 / run.duration_ns.unwrap_or(1e9).max(1.0);
    let (old, new) = (before.bytes_of("unfreed"), after.bytes_of("unfreed"));
    let (fate, words) = match (old, new) {
        (None, None) => return None,
        (None, Some(new)) if before.bytes_of("live_at_end").is_some() => {
            (Fate::Unchanged, format!("The later run leaves {} unfreed; the earlier one is incomplete", amount(new)))
        }
        (None, Some(new)) => {
            (Fate::New, format!("The later run leaves {} unfreed; the earlier one left nothing", amount(new)))
        }
        (Some(old), None) if after.bytes_of("live_at_end").is_some() => {
            let words =
                format!("The later run is incomplete, so it cannot show whether {} is still unfreed", amount(old));
            (Fate::Unknown, words)
        }
        (Some(old), None) => (Fate::Gone, format!("Nothing is left unfreed; {} was before", amount(old))),
        (Some(old), Some(new)) => {
            // A longer run leaks more without being worse.
            let (in_all, by_time) = (fate_of(old, new), fate_of(per_second(old, before), per_second(new, after)));
            let words =
                format!("The later run still leaves {} unfreed; the earlier one left {}", amount(new), amount(old));
            (if in_all == by_time { in_all } else { Fate::Unchanged }, words)
        }
    };
    let bytes_per_s = per_second(old.unwrap_or(0.0), before).max(per_second(new.unwrap_or(0.0), after));
    Some(Problem { fate, words, bytes_per_s })
}

/// The kinds that only some formats have, told apart by kind alone.
fn other_warnings(before: &Run, after: &Run) -> Vec<Problem> {
    let (mut kinds, mut problems) = (vec![GROWTH, "unfreed"], Vec::new());
    let warns = |run: &Run, kind| run.findings.iter().any(|found| found.is_warning && found.kind == kind);
    for found in after.findings.iter().chain(&before.findings).filter(|found| found.is_warning) {
        if kinds.contains(&found.kind) {
            continue;
        }
        kinds.push(found.kind);
        let (fate, opening) = match (warns(before, found.kind), warns(after, found.kind)) {
            (true, true) => (Fate::Unchanged, "A warning remains"),
            (true, false) => (Fate::Gone, "A warning is gone"),
            _ => (Fate::New, "A warning is new"),
        };
        let headline = found.message.split(". ").next().unwrap_or_default().trim_end_matches('.');
        problems.push(Problem { fate, words: format!("{opening} ({headline})"), bytes_per_s: 0.0 });
    }
    problems
}
