//! CSV, with every digit and in base units.

use crate::base::{Cell, TimeRange};
use crate::model::{Rows, Table};
use crate::present::Line;
use std::io::{self, Write};
use std::ops::Range;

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

/// How many rows [`series`] has, below its header.
pub fn series_rows(shown: &[&Line], range: TimeRange) -> usize {
    shown.iter().map(|series| series.points.indexes(range).len()).sum()
}

/// One row for each point in `range`. There can be a hundred million, so only those numbered
/// `rows` are written, with the header before row 0.
pub fn series(
    shown: &[&Line],
    range: TimeRange,
    rows: Range<usize>,
    output: &mut dyn Write,
) -> io::Result<()> {
    if rows.start == 0 {
        output.write_all(b"series,unit,time_ns,value\n")?;
    }
    let (mut to_skip, mut to_write) = (rows.start, rows.len());
    for series in shown {
        let indexes = series.points.indexes(range);
        let skipped = to_skip.min(indexes.len());
        let count = to_write.min(indexes.len() - skipped);
        (to_skip, to_write) = (to_skip - skipped, to_write - count);
        if count > 0 {
            points(series, indexes.start + skipped..indexes.start + skipped + count, output)?;
        }
    }
    Ok(())
}

/// Numbers need no quotes, so only the start of a row, which repeats, goes through a CSV writer.
fn points(series: &Line, indexes: Range<usize>, output: &mut dyn Write) -> io::Result<()> {
    let mut start = Vec::new();
    let unit = format!("{:?}", series.unit()).to_lowercase();
    records([field(&series.id.as_str().into()), unit].into_iter(), [].into_iter(), &mut start)?;
    start.pop();
    start.push(b',');
    let (mut row, mut digits) = (start.clone(), itoa::Buffer::new());
    for index in indexes {
        row.truncate(start.len());
        row.extend_from_slice(digits.format(series.points.time(index)).as_bytes());
        row.push(b',');
        match series.points.exact(index) {
            Cell::Int(value) => row.extend_from_slice(digits.format(value).as_bytes()),
            other => row.extend_from_slice(field(&other).as_bytes()),
        }
        row.push(b'\n');
        output.write_all(&row)?;
    }
    Ok(())
}
