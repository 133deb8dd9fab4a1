//! A comparison as JSON, and for a terminal.

use super::json::{SCHEMA, table_rows};
use crate::analysis::comparison::Conclusion;
use crate::present::comparison::ComparisonReport;
use serde_json::{Value, json};

/// What `highwater compare --json` prints.
pub fn json(report: &ComparisonReport) -> Value {
    let ComparisonReport { conclusion, answers, headline, sentences, table, pairs } = report;
    let outcome = match conclusion {
        Conclusion::Fixed | Conclusion::Improved => "better",
        Conclusion::Unchanged | Conclusion::Inconclusive => "same",
        Conclusion::Worse => "worse",
    };
    json!({
        "schema": SCHEMA,
        "verdict": conclusion.id(),
        "outcome": outcome,
        "answers": answers,
        "headline": headline,
        "sentences": sentences,
        "changes": table_rows(table, &*table.rows(None), usize::MAX),
        "pairs": pairs,
    })
}

/// The same, with the entries of the JSON report.
pub fn json_with_traces(report: &ComparisonReport, traces: Vec<Value>) -> Value {
    let mut whole = json(report);
    whole["traces"] = traces.into();
    whole
}

/// The table stops after `top` series.
#[cfg(not(target_arch = "wasm32"))]
pub fn text(report: &ComparisonReport, top: usize) -> String {
    use super::text::{printable, sheet};
    use crate::present::sheet::Sheet;

    const ROWS_PER_SERIES: usize = 4;
    let ComparisonReport { headline, sentences, table, .. } = report;
    let details: String = sentences.iter().map(|it| format!("  {}\n", printable(it))).collect();
    let rows = Sheet::top(table, &*table.rows(None), top.saturating_mul(ROWS_PER_SERIES));
    let table = if rows.rows.is_empty() { String::new() } else { format!("\n{}", sheet(&rows)) };
    format!("{}\n{details}{table}", printable(headline))
}
