//! CSV, with every digit and in base units.

use crate::base::{Cell, TimeRange};
use crate::model::{Rows, Table};
use crate::present::Line;
use std::io::{self, Write};

/// So many rows show which columns have words of their own.
const SAMPLED_ROWS: usize = 100;

/// A spreadsheet would run a text cell that starts like a formula, so such a cell gets a leading
/// apostrophe.
fn field(cell: &Cell) -> String {
    match cell {
        Cell::Missing => String::new(),
        Cell::Int(value) => value.to_string(),
        Cell::Float(value) => value.to_string(),
        Cell::Bool(value) => value.to_string(),
        Cell::Worded(figure, _) => field(figure),
        Cell::Text(text)
            if text.starts_with(['\t', '\r'])
                || text.trim_start().starts_with(['=', '+', '-', '@']) =>
        {
            format!("'{text}")
        }
        Cell::Text(text) => text.to_string(),
    }
}

/// A column of ids, or of figures whose unit differs from row to row, is repeated at the end in
/// words, as `ID_text`.
pub fn table(
    table: &Table,
    rows: &dyn Rows,
    order: impl Iterator<Item = usize>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let (headings, columns) = (&table.headings, 0..table.headings.len());
    let is_worded = |&column: &usize| {
        (0..rows.count().min(SAMPLED_ROWS))
            .any(|row| matches!(rows.cell(row, column), Cell::Worded(..)))
    };
    let worded: Vec<usize> = columns.clone().filter(is_worded).collect();
    let ids = headings.iter().map(|heading| heading.0.to_owned());
    let ids = ids.chain(worded.iter().map(|&column| format!("{}_text", headings[column].0)));
    let cells = |row| {
        let words = |&column: &usize| rows.cell(row, column).format(headings[column].2).into();
        columns
            .clone()
            .map(|column| rows.cell(row, column))
            .chain(worded.iter().map(words))
            .collect()
    };
    records(ids, order.map(cells), output)
}

pub fn records(
    ids: impl Iterator<Item = String>,
    rows: impl Iterator<Item = Vec<Cell>>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(ids)?;
    for row in rows {
        writer.write_record(row.iter().map(field))?;
    }
    writer.flush()
}

/// One row for each point in `range`.
pub fn series(shown: &[&Line], range: TimeRange, output: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(["series", "unit", "time_ns", "value"])?;
    for series in shown {
        let (id, unit) =
            (field(&series.id.as_str().into()), format!("{:?}", series.unit()).to_lowercase());
        for index in series.points.indexes(range) {
            writer.write_record([
                &id,
                &unit,
                &series.points.time(index).to_string(),
                &field(&series.points.exact(index)),
            ])?;
        }
    }
    writer.flush()
}
