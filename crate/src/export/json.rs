//! The JSON report. Its keys and meanings are fixed once released; docs/report.md lists them.

use crate::analysis::{Analysed, Verdict, range};
use crate::base::options::Settings;
use crate::base::{Cell, TimeRange};
use crate::model::{Rows, Series, Table};
use serde_json::{Map, Value, json};

pub const SCHEMA: u64 = 1;
const TABLE_ROWS: usize = 10_000;

/// Wraps the entries that [`trace`] gives.
pub fn report(traces: Vec<Value>) -> Value {
    json!({ "schema": SCHEMA, "traces": traces })
}

pub fn trace(analysed: &Analysed) -> Value {
    let Analysed { trace, settings, analysis } = analysed;
    let totals = trace.all_totals().filter(|total| total.value != Cell::Missing);
    let (tables, row_counts) = tables_by_id(&trace.tables, settings);
    let mut entry = json!({
        "name": trace.name,
        "format": trace.format,
        "records": trace.log.records,
        "skipped": trace.log.skipped,
    });
    if trace.log.is_cut {
        entry["cut_off"] = true.into();
    }
    if let Some(dates) = trace.dates() {
        [entry["begin_utc"], entry["end_utc"]] = dates.map(Value::from);
    }
    entry["totals"] = totals.map(|total| (total.id, json!(total.value))).collect();
    let figures = |series: &Series| series_figures(series, analysis.verdicts.get(&series.id));
    entry["series"] = trace.series().map(|series| (series.id.as_str(), figures(series))).collect();
    entry["tables"] = tables.into();
    entry["row_counts"] = row_counts.into();
    if let Some(asked) = settings.range {
        let TimeRange { begin, end } = range::within_run(trace, asked);
        let (tables, row_counts) = tables_by_id(&range::tables(trace, asked), settings);
        entry["range"] =
            json!({ "begin_ns": begin, "end_ns": end, "tables": tables, "row_counts": row_counts });
    }
    entry["findings"] = json!(analysis.findings);
    entry["warnings"] = json!(trace.log.warnings);
    entry["notes"] = json!(trace.notes);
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

/// What `highwater compare --json` prints.
#[cfg(not(target_arch = "wasm32"))]
pub fn comparison(comparison: &crate::analysis::compare::Comparison) -> Value {
    let crate::analysis::compare::Comparison { headline, outcome, sentences, table, pairs } =
        comparison;
    let changes = table_rows(table, &*table.rows(None), usize::MAX);
    json!({
        "schema": SCHEMA,
        "outcome": outcome,
        "headline": headline,
        "sentences": sentences,
        "changes": changes,
        "pairs": pairs,
    })
}

fn series_figures(series: &Series, verdict: Option<&Verdict>) -> Value {
    let points = &series.points;
    let (min, max) = points.exact_extremes(0..points.len()).unzip();
    let mut figures = json!({ "unit": series.unit, "min": min, "max": max, "last": points.exact(points.len() - 1) });
    figures["subject"] = series.subject.as_str().into();
    if let Some(key) = &series.match_key {
        figures["match_key"] = key.as_str().into();
    }
    if let Some((verdict, (sign, least))) = verdict.zip(series.role.danger()) {
        figures["judged"] = if sign < 0.0 { "falling" } else { "rising" }.into();
        figures["least_change"] = least.into();
        figures["verdict"] = json!(verdict.trend);
        figures["rate_per_s"] = verdict.rate_per_s.into();
        figures["settled"] = verdict.settled.into();
        figures["warm_up_ns"] = verdict.warm_up_ns.into();
        if let Some(ns) = verdict.until_limit_ns {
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
