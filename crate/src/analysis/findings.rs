//! Words a growing series as a finding.

use super::Verdict;
use crate::base::{TimeRange, Unit};
use crate::model::{Finding, GROWTH, LIVE_AT_END, Series, Severity};

/// `2.1 MiB/s`, for a sentence whose verb gives the direction.
pub fn pace(unit: Unit, rate_per_s: f64) -> String {
    unit.format_rate(rate_per_s.abs()).replacen('+', "", 1)
}

/// `is_paired` says that the trace pairs allocations with frees, so that it can tell a backlog from
/// a leak; `leaks` that a part of this series was never freed, so that it is no backlog whatever
/// else was given back.
pub fn growth(
    series: &Series,
    verdict: &Verdict,
    limit: Option<f64>,
    is_paired: bool,
    leaks: bool,
) -> Finding {
    let Verdict { rate_per_s, from, to, released, .. } = *verdict;
    let unit = series.unit;
    let (verb, edge) =
        if rate_per_s < 0.0 { ("falls", "ceiling sank") } else { ("grows", "floor rose") };
    let until = if released { " until shutdown" } else { "" };
    let [begin, end] = [from.0, to.0]
        .map(|time| if time == 0 { "0 s".to_owned() } else { Unit::Ns.format(time as f64) });
    // A fitted line can start below a level that is never negative.
    let lowest = series.points.extremes(0..series.points.len()).map_or(f64::MIN, |(min, _)| min);
    let [first, last] = [from.1, to.1].map(|level| {
        unit.format(
            if matches!(unit, Unit::Bytes | Unit::Count | Unit::Pages) {
                level.round()
            } else {
                level
            }
            .max(lowest),
        )
    });
    let message = format!(
        "{} {verb} by {}{until}. Its {edge} from {first} to {last} between {begin} and {end}.",
        series.subject,
        pace(unit, rate_per_s)
    );
    let release = (released && !leaks).then_some(match is_paired {
        true => "It was freed at the end, so it is a backlog: it comes in faster than it is used.",
        false => "It was given back at the end, as a backlog is, or as everything is when a program exits.",
    });
    let forecast = limit.map(|limit| unit.format(limit)).zip(verdict.until_limit_ns).map(
        |(limit, ns)| match ns > 0.0 {
            true => format!("At this rate it reaches {limit} in another {}.", Unit::Ns.format(ns)),
            false => format!("It is already past the limit of {limit}."),
        },
    );
    let sentences = [release, forecast.as_deref(), series.advice.as_deref()].into_iter().flatten();
    let (kind, severity) = if series.is_doubtful && !leaks {
        (LIVE_AT_END, Severity::Info)
    } else {
        (GROWTH, Severity::Warning)
    };
    let mut finding = sentences.fold(Finding::new(kind, severity, message), Finding::adding);
    let figures = [
        ("rate_per_s", rate_per_s.into()),
        ("from_ns", from.0.into()),
        ("to_ns", to.0.into()),
        ("released", released.into()),
    ];
    finding.figures.extend(figures.map(|(key, figure)| (key.to_owned(), figure)));
    let bytes_each = match unit {
        Unit::Bytes => 1.0,
        // Only for ranking, so the commonest page size will do.
        Unit::Pages => 4096.0,
        _ => 0.0,
    };
    Finding {
        series: Some(series.id.clone()),
        pid: series.pid,
        bytes: ((to.1 - from.1).abs() * bytes_each) as i64,
        evidence: Some(TimeRange { begin: from.0, end: to.0 }),
        ..finding
    }
}
