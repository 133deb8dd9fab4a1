//! CSV, with every digit and in base units.

use crate::base::{Cell, TimeRange};
use crate::model::{Rows, Table};
use crate::present::Line;
use std::io::{self, Write};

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

pub fn table(
    table: &Table,
    rows: &dyn Rows,
    order: impl Iterator<Item = usize>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(table.headings.iter().map(|heading| heading.0))?;
    for row in order {
        writer
            .write_record((0..table.headings.len()).map(|column| field(&rows.cell(row, column))))?;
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
