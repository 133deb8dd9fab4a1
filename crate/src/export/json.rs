//! The JSON report. Its keys and meanings are fixed once released; docs/report.md lists them.

use crate::analysis::Verdict;
use crate::analysis::comparison::Conclusion;
use crate::analysis::stacks::StackAnalysis;
use crate::base::options::Settings;
use crate::base::{Cell, Clock, TimeRange};
use crate::model::Finding;
use crate::model::{Rows, Table};
use crate::present::Line;
use crate::present::Presentation;
use crate::present::comparison::ComparisonReport;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::rc::Rc;

pub const SCHEMA: u64 = 1;
const TABLE_ROWS: usize = 10_000;

/// Wraps the entries that [`trace`] gives.
pub fn report(traces: Vec<Value>) -> Value {
    json!({ "schema": SCHEMA, "traces": traces })
}

pub fn trace(presentation: &Presentation) -> Value {
    json!(Entry(presentation))
}

/// The same report, to be written out. Series and rows become JSON one at a time, since all of them
/// as values would take ten times the room of their text.
#[derive(Serialize)]
pub struct Report<'a> {
    /// The schema, and any verdict on the traces.
    #[serde(flatten)]
    head: Value,
    traces: Vec<Entry<'a>>,
}

impl<'a> Report<'a> {
    pub fn of(
        traces: impl Iterator<Item = &'a Presentation>,
        compared: Option<&ComparisonReport>,
    ) -> Self {
        let head = compared.map_or_else(|| json!({ "schema": SCHEMA }), comparison);
        Self { head, traces: traces.map(Entry).collect() }
    }
}

struct Entry<'a>(&'a Presentation);

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(presentation) = self;
        let tables = cut_tables(&presentation.tables, &presentation.settings);
        let (small_parts, mut entry) = (small_parts(presentation), serializer.serialize_map(None)?);
        for (key, value) in small_parts.as_object().into_iter().flatten() {
            match key.as_str() {
                "series" => entry.serialize_entry(key, &AllSeries(presentation))?,
                "tables" => entry.serialize_entry(key, &tables)?,
                "row_counts" => entry.serialize_entry(key, &tables.row_counts())?,
                _ => entry.serialize_entry(key, value)?,
            }
        }
        entry.end()
    }
}

struct AllSeries<'a>(&'a Presentation);

impl Serialize for AllSeries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let figures =
            |line: &Line| series_figures(line, self.0.verdict(&line.id), self.0.recording.clock);
        serializer.collect_map(self.0.lines().map(|line| (&line.id, figures(line))))
    }
}

/// A null holds the place of each large part.
fn small_parts(presentation: &Presentation) -> Value {
    let Presentation { recording, settings, totals, .. } = presentation;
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
    if let Clock::Counter(noun) = recording.clock {
        entry["axis"] = noun.into();
    }
    if let Some(dates) = recording.clock.dates(recording.duration_ns) {
        [entry["begin_utc"], entry["end_utc"]] = dates.map(Value::from);
    }
    entry["totals"] = totals.iter().map(|total| (total.id, json!(total.value))).collect();
    entry["series"] = Value::Null;
    if let Some(analysis) = &presentation.assessment.stacks {
        entry["stacks"] = stacks(analysis, settings);
    }
    entry["tables"] = Value::Null;
    entry["row_counts"] = Value::Null;
    if let Some(asked) = settings.range {
        let TimeRange { begin, end } = recording.within_run(asked);
        let of_range = presentation.tables_of_range(asked);
        let tables = cut_tables(&of_range, settings);
        let row_counts = tables.row_counts();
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
        entry[presentation.recording.clock.rate_key()] = verdict.rate_per_s.into();
        entry["from_ns"] = verdict.from.0.into();
        entry["to_ns"] = verdict.to.0.into();
        entry["released"] = verdict.released.into();
        if verdict.restarts > 0 {
            entry["restarts"] = verdict.restarts.into();
        }
        if let Some(ns) = verdict.more_needed_ns() {
            entry["more_needed_ns"] = ns.into();
        }
    }
    entry
}

/// A table's rows, and how many of them the report has.
struct CutTable<'a> {
    table: &'a Table,
    rows: Rc<dyn Rows>,
    most: usize,
}

impl Serialize for CutTable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kept = 0..self.rows.count().min(self.most);
        serializer.collect_seq(kept.map(|row| row_object(self.table, &*self.rows, row)))
    }
}

struct CutTables<'a>(Vec<CutTable<'a>>);

impl CutTables<'_> {
    /// The true ones.
    fn row_counts(&self) -> Value {
        self.0.iter().map(|cut| (cut.table.id, cut.rows.count())).collect()
    }
}

impl Serialize for CutTables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|cut| (cut.table.id, cut)))
    }
}

fn cut_tables<'a>(tables: &'a [Table], settings: &Settings) -> CutTables<'a> {
    let cut = |table: &'a Table| {
        let ranked = if table.is_ranking { settings.top } else { usize::MAX };
        let is_whole = settings.all_rows || table.is_listing;
        let most = if is_whole { ranked } else { ranked.min(TABLE_ROWS) };
        CutTable { table, rows: table.rows(settings.range), most }
    };
    CutTables(tables.iter().map(cut).collect())
}

/// What `highwater compare --json` prints.
pub fn comparison(report: &ComparisonReport) -> Value {
    let ComparisonReport { conclusion, answers, headline, sentences, table, pairs } = report;
    let outcome = match conclusion {
        Conclusion::Fixed | Conclusion::Improved => "better",
        Conclusion::Unchanged | Conclusion::Inconclusive => "same",
        Conclusion::Worse => "worse",
    };
    let rows = table.rows(None);
    json!({
        "schema": SCHEMA,
        "verdict": conclusion.id(),
        "outcome": outcome,
        "answers": answers,
        "headline": headline,
        "sentences": sentences,
        "changes": (0..rows.count()).map(|row| row_object(table, &*rows, row)).collect::<Value>(),
        "pairs": pairs,
    })
}

fn series_figures(series: &Line, verdict: Option<&Verdict>, clock: Clock) -> Value {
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
        figures[clock.rate_key()] = verdict.rate_per_s.into();
        figures["settled"] = verdict.settled.into();
        figures["warm_up_ns"] = verdict.warm_up_ns.into();
        if verdict.restarts > 0 {
            figures["restarts"] = verdict.restarts.into();
        }
        if let Some(limit) = verdict.limit {
            figures["limit"] = limit.into();
            figures["limit_reached"] = verdict.has_reached_limit.into();
        }
        if let Some(ns) = verdict.until_limit_ns() {
            figures["until_limit_ns"] = ns.into();
        }
    }
    figures
}

fn row_object(table: &Table, rows: &dyn Rows, row: usize) -> Value {
    let headings = table.headings.iter().enumerate();
    let cells = headings.map(|(column, heading)| (heading.0, rows.cell(row, column)));
    cells.filter(|(_, cell)| *cell != Cell::Missing).map(|(id, cell)| (id, json!(cell))).collect()
}
