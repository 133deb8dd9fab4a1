//! Reads a JSON report of any release back, so that it serves in a comparison as its trace would.

use super::json::SCHEMA;
use crate::analysis::summary::{FindingSummary, Judged, RunSummary, SeriesSummary};
use crate::analysis::{Answer, Trend};
use crate::base::{Refusal, Result, TimeRange, Unit, refuse};
use crate::model::{GROWTH, Severity, UNFREED};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

#[derive(Deserialize)]
struct Entry {
    name: String,
    format: String,
    #[serde(default)]
    cut_off: bool,
    #[serde(default)]
    lost_events: bool,
    axis: Option<IgnoredAny>,
    /// Early reports have none.
    answer: Option<Answer>,
    #[serde(default)]
    totals: Totals,
    /// A map that keeps the report's order.
    series: Map<String, Value>,
    findings: Vec<FindingEntry>,
    #[serde(default)]
    warnings: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct Totals {
    #[serde(alias = "axis_count")]
    duration_ns: Option<f64>,
}

#[derive(Deserialize)]
struct SeriesEntry {
    unit: Unit,
    min: f64,
    max: f64,
    subject: Option<String>,
    match_key: Option<String>,
}

/// The further keys of a series that has a `verdict`.
#[derive(Deserialize)]
struct VerdictEntry {
    verdict: Trend,
    judged: String,
    least_change: f64,
    #[serde(alias = "rate_per_billion")]
    rate_per_s: f64,
    settled: f64,
    #[serde(default)]
    warm_up_ns: i64,
    #[serde(default)]
    restarts: usize,
    #[serde(default)]
    limit_reached: bool,
}

#[derive(Deserialize)]
struct FindingEntry {
    kind: String,
    severity: Severity,
    message: String,
    /// Early reports have only the message.
    headline: Option<String>,
    series: Option<String>,
    #[serde(default)]
    bytes: f64,
    #[serde(alias = "rate_per_billion")]
    rate_per_s: Option<f64>,
    from_ns: Option<i64>,
    to_ns: Option<i64>,
    site: Option<SiteEntry>,
}

#[derive(Deserialize)]
struct SiteEntry {
    function: String,
}

/// One summary for each trace in the report.
pub fn read(text: &[u8]) -> Result<Vec<RunSummary>> {
    let damaged = |error| Refusal::new(format_args!("the report is damaged: {error}"));
    let report: Value = serde_json::from_slice(text).map_err(damaged)?;
    if report["schema"] != SCHEMA {
        refuse!(
            "the report has schema {}, and this version reads schema {SCHEMA}",
            report["schema"]
        );
    }
    let Some(entries) = report["traces"].as_array().filter(|entries| !entries.is_empty()) else {
        refuse!("the report holds no trace. Save one with `highwater report --json`");
    };
    entries.iter().map(read_entry).collect()
}

pub fn read_entry(entry: &Value) -> Result<RunSummary> {
    run(entry).map_err(|error| {
        Refusal::new(format_args!(
            "a trace in the report lacks figures ({error}). Save it again with `highwater report --json`"
        ))
    })
}

fn run(entry: &Value) -> serde_json::Result<RunSummary> {
    let entry = Entry::deserialize(entry)?;
    let mut run = RunSummary {
        name: entry.name,
        format: entry.format,
        answer: Answer::Unknown,
        duration_ns: entry.totals.duration_ns,
        counter: entry.axis.map(|_| "steps"),
        is_cut: entry.cut_off,
        has_lost_events: entry.lost_events,
        has_teardown: false,
        series: entry.series.iter().map(series).collect::<serde_json::Result<_>>()?,
        findings: entry.findings.into_iter().map(finding).collect(),
        warnings: entry.warnings.len(),
        snapshot_sites: Vec::new(),
    };
    run.answer = entry.answer.unwrap_or_else(|| implied_answer(&run));
    Ok(run)
}

fn implied_answer(run: &RunSummary) -> Answer {
    let answers = run.concerns().map(|found| match found.kind.as_str() {
        UNFREED => Answer::Leak,
        GROWTH => Answer::Growth,
        _ => Answer::Suspect,
    });
    let is_judged = run.series.iter().any(SeriesSummary::has_verdict);
    answers.min().unwrap_or(if is_judged { Answer::Clean } else { Answer::Unknown })
}

fn series((id, figures): (&String, &Value)) -> serde_json::Result<SeriesSummary> {
    let SeriesEntry { unit, min, max, subject, match_key } = SeriesEntry::deserialize(figures)?;
    let verdict = figures.get("verdict").map(|_| VerdictEntry::deserialize(figures)).transpose()?;
    let [subject, match_key] = [subject, match_key].map(|name| name.unwrap_or_else(|| id.clone()));
    let judged = verdict.map(|entry| Judged {
        trend: entry.verdict,
        falls: entry.judged == "falling",
        min_change: entry.least_change,
        rate_per_s: entry.rate_per_s,
        settled: entry.settled,
        warm_up_ns: entry.warm_up_ns,
        restarts: entry.restarts,
        has_reached_limit: entry.limit_reached,
    });
    let (id, parent, process_metric, samples) = (id.clone(), None, None, None);
    Ok(SeriesSummary {
        id,
        subject,
        match_key,
        parent,
        process_metric,
        unit,
        min,
        max,
        judged,
        samples,
    })
}

fn finding(entry: FindingEntry) -> FindingSummary {
    FindingSummary {
        kind: entry.kind,
        is_warning: entry.severity == Severity::Warning,
        is_growth: entry.rate_per_s.is_some(),
        headline: entry.headline.unwrap_or_else(|| entry.message.clone()),
        message: entry.message,
        series: entry.series,
        function: entry.site.map(|site| site.function),
        bytes: entry.bytes,
        blocks: None,
        evidence: entry.from_ns.zip(entry.to_ns).map(|(begin, end)| TimeRange { begin, end }),
    }
}
