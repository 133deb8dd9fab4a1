//! Plain text for a terminal.

use super::document::{Part, prefix};
pub use crate::base::printable;
use crate::base::{Refusal, Result, acts_on_terminal};
use crate::present::comparison::ComparisonReport;
use crate::present::sheet::Sheet;
use serde::Serialize;

const ROWS_PER_SERIES: usize = 4;
const BAR_CHARACTERS: f64 = 24.0;

pub fn render(parts: &[Part]) -> String {
    let render_part = |part: &Part| match part {
        Part::Title(text) => format!("{}\n", printable(text)),
        Part::Line(text) => format!("{}\n\n", printable(text)),
        Part::List(title, items) => {
            let items = items
                .iter()
                .map(|(severity, text)| format!("  {}{}\n", prefix(*severity), printable(text)));
            format!("{title}\n{}\n", items.collect::<String>())
        }
        Part::Sheet(table) => sheet(table) + "\n",
        Part::Picture(_) => String::new(),
    };
    parts.iter().map(render_part).collect()
}

pub fn sheet(sheet: &Sheet) -> String {
    let heading_row: Vec<String> =
        sheet.headings.iter().map(|(label, _)| label.to_string()).collect();
    let rows: Vec<Vec<String>> = [&heading_row]
        .into_iter()
        .chain(&sheet.rows)
        .map(|row| row.iter().map(|cell| printable(cell)).collect())
        .collect();
    // One very long name in a listing must not pad every other row.
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(100)
    };
    let widths: Vec<usize> = (0..sheet.headings.len()).map(width).collect();
    let mut text = format!("{}\n", printable(&sheet.title));
    for (index, row) in rows.iter().enumerate() {
        let mut line = String::new();
        for ((cell, width), (_, is_figure)) in row.iter().zip(&widths).zip(&sheet.headings) {
            line +=
                &if *is_figure { format!("  {cell:>width$}") } else { format!("  {cell:<width$}") };
        }
        if let Some((_, _, share)) = index.checked_sub(1).and_then(|row| sheet.bars.get(row)) {
            let length = (share.abs() * BAR_CHARACTERS).ceil() as usize;
            line += &format!("  {}", if *share < 0.0 { "░" } else { "█" }.repeat(length));
        }
        text += line.trim_end();
        text.push('\n');
    }
    text.extend(sheet.footer.iter().map(|footer| format!("  {footer}\n")));
    text
}

/// The table stops after `top` series.
pub fn comparison(report: &ComparisonReport, top: usize) -> String {
    let ComparisonReport { headline, sentences, table, .. } = report;
    let details: String = sentences.iter().map(|it| format!("  {}\n", printable(it))).collect();
    let rows = Sheet::top(table, &*table.rows(None), top.saturating_mul(ROWS_PER_SERIES));
    let table = if rows.rows.is_empty() { String::new() } else { format!("\n{}", sheet(&rows)) };
    format!("{}\n{details}{table}", printable(headline))
}

/// Indented, and with all escaped that could act on a terminal. JSON itself escapes only some of
/// that.
pub fn json(value: &impl Serialize) -> Result<String> {
    let plain = serde_json::to_string_pretty(value).map_err(Refusal::internal)? + "\n";
    let is_unsafe = |character| character != '\n' && acts_on_terminal(character);
    if !plain.contains(is_unsafe) {
        return Ok(plain);
    }
    let mut text = String::new();
    for character in plain.chars() {
        match is_unsafe(character) {
            true => text += &format!("\\u{:04x}", u32::from(character)),
            false => text.push(character),
        }
    }
    Ok(text)
}
