//! The JSON report. Its keys and meanings are fixed once released; docs/report.md lists them.

use crate::analysis::Verdict;
use crate::analysis::stacks::StackAnalysis;
use crate::base::options::Settings;
use crate::base::{Cell, TimeRange};
use crate::model::Finding;
use crate::model::{Rows, Table};
use crate::present::Line;
use crate::present::Presentation;
use serde_json::{Map, Value, json};

pub const SCHEMA: u64 = 1;
const TABLE_ROWS: usize = 10_000;

/// Wraps the entries that [`trace`] gives.
pub fn report(traces: Vec<Value>) -> Value {
    json!({ "schema": SCHEMA, "traces": traces })
}

pub fn trace(presentation: &Presentation) -> Value {
    let Presentation { recording, settings, totals, .. } = presentation;
    let (tables, row_counts) = tables_by_id(&presentation.tables, settings);
    let mut entry = json!({
        "name": recording.name,
        "format": recording.format,
        "records": recording.log.records,
        "skipped": recording.log.skipped,
        "answer": presentation.answer(),
    });
    if recording.completeness.is_cut {
        entry["cut_off"] = true.into();
    }
    if recording.completeness.losses.any() {
        entry["lost_events"] = true.into();
    }
    if let Some(dates) = recording.clock.dates(recording.duration_ns) {
        [entry["begin_utc"], entry["end_utc"]] = dates.map(Value::from);
    }
    entry["totals"] = totals.iter().map(|total| (total.id, json!(total.value))).collect();
    let figures = |line: &Line| series_figures(line, presentation.verdict(&line.id));
    entry["series"] = presentation.lines().map(|line| (line.id.as_str(), figures(line))).collect();
    if let Some(analysis) = &presentation.assessment.stacks {
        entry["stacks"] = stacks(analysis, settings);
    }
    entry["tables"] = tables.into();
    entry["row_counts"] = row_counts.into();
    if let Some(asked) = settings.range {
        let TimeRange { begin, end } = recording.within_run(asked);
        let (tables, row_counts) = tables_by_id(&presentation.tables_of_range(asked), settings);
        entry["range"] =
            json!({ "begin_ns": begin, "end_ns": end, "tables": tables, "row_counts": row_counts });
    }
    entry["findings"] =
        presentation.findings.iter().map(|each| finding(each, presentation)).collect();
    entry["warnings"] = json!(recording.log.warnings);
    entry["notes"] = json!(presentation.notes());
    entry
}

fn stacks(analysis: &StackAnalysis, settings: &Settings) -> Value {
    let total = analysis.weigh(analysis.selection, settings.range.unwrap_or(TimeRange::ALL)).total;
    let mut entry = json!({ "selection": analysis.selection });
    if analysis.profile.measures.has_bytes {
        entry["bytes"] = total.bytes.into();
    }
    if analysis.profile.measures.counted.is_some() {
        entry["count"] = total.count.into();
    }
    entry["sampled"] = analysis.profile.is_sampled.into();
    entry
}

fn finding(finding: &Finding, presentation: &Presentation) -> Value {
    let Finding { kind, severity, statement, series, pid, bytes, .. } = finding;
    let mut entry = json!({ "kind": kind, "severity": severity, "message": statement.to_string() });
    entry["headline"] = statement.headline.as_str().into();
    if let Some(id) = series {
        entry["series"] = id.as_str().into();
    }
    if let Some(pid) = pid {
        entry["pid"] = json!(pid);
    }
    entry["bytes"] = json!(bytes);
    if let Some(site) = &finding.site {
        entry["site"] = json!(site);
    }
    let grown = series.as_ref().filter(|_| finding.is_growth);
    if let Some(verdict) = grown.and_then(|id| presentation.verdict(id)) {
        entry["rate_per_s"] = verdict.rate_per_s.into();
        entry["from_ns"] = verdict.from.0.into();
        entry["to_ns"] = verdict.to.0.into();
        entry["released"] = verdict.released.into();
    }
    entry
}

/// The rows of each table, and their true number.
fn tables_by_id(tables: &[Table], settings: &Settings) -> (Map<String, Value>, Map<String, Value>) {
    let (mut all_rows, mut row_counts) = (Map::new(), Map::new());
    for table in tables {
        let rows = table.rows(settings.range);
        let ranked = if table.is_ranking { settings.top } else { usize::MAX };
        let most =
            if settings.all_rows || table.is_listing { ranked } else { ranked.min(TABLE_ROWS) };
        all_rows.insert(table.id.to_owned(), table_rows(table, &*rows, most));
        row_counts.insert(table.id.to_owned(), rows.count().into());
    }
    (all_rows, row_counts)
}

fn series_figures(series: &Line, verdict: Option<&Verdict>) -> Value {
    let points = &series.points;
    let (min, max) = points.exact_extremes(0..points.len()).unzip();
    let mut figures = json!({ "unit": series.unit(), "min": min, "max": max, "last": points.exact(points.len() - 1) });
    figures["subject"] = series.phrase.as_str().into();
    if let Some(key) = &series.match_key {
        figures["match_key"] = key.as_str().into();
    }
    if let Some((verdict, (sign, least))) = verdict.zip(series.harm().direction()) {
        figures["judged"] = if sign < 0.0 { "falling" } else { "rising" }.into();
        figures["least_change"] = least.into();
        figures["verdict"] = json!(verdict.trend);
        figures["rate_per_s"] = verdict.rate_per_s.into();
        figures["settled"] = verdict.settled.into();
        figures["warm_up_ns"] = verdict.warm_up_ns.into();
        if let Some(ns) = verdict.until_limit_ns() {
            figures["until_limit_ns"] = ns.into();
        }
    }
    figures
}

pub fn table_rows(table: &Table, rows: &dyn Rows, most: usize) -> Value {
    let object = |row| -> Value {
        let cells = table
            .headings
            .iter()
            .enumerate()
            .map(|(column, heading)| (heading.0, rows.cell(row, column)));
        cells
            .filter(|(_, cell)| *cell != Cell::Missing)
            .map(|(id, cell)| (id, json!(cell)))
            .collect()
    };
    (0..rows.count().min(most)).map(object).collect()
}
