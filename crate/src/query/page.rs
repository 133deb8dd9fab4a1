//! The rows of a table or tree that are scrolled into view.

use crate::base::{Cell, Unit, shorten};
use serde::Serialize;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Page {
    /// Each column's label, and whether it holds figures.
    pub headings: Vec<(String, bool)>,
    /// How many rows there are, after filtering.
    pub count: usize,
    pub first: usize,
    pub rows: Vec<Row>,
    /// The column that has bars.
    pub bars: Option<usize>,
    /// Something that the reader should know about these rows.
    pub notice: Option<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    /// Rounded for reading, and with every digit.
    pub cells: Vec<(String, String)>,
    /// The signed share of the longest bar.
    pub bar: f64,
    /// What a click on the row selects.
    pub range: Option<(i64, i64)>,
    pub branch: Option<Branch>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Branch {
    pub node: usize,
    pub depth: usize,
    /// `None` for a leaf.
    pub is_open: Option<bool>,
}

pub fn worded(cell: &Cell, unit: Unit) -> (String, String) {
    (
        shorten(&cell.format(unit), 300).into_owned(),
        shorten(&cell.format_exact(unit), 2_000).into_owned(),
    )
}
