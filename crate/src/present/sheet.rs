//! A table's first rows, worded for people. Text, Markdown, wikitext and HTML all start from this.

use crate::base::{Clock, TimeRange, Unit, counted, shorten};
use crate::model::{Rows, Table};

const CELL_CHARACTERS: usize = 160;

/// `1 s to 2.5 s`, with the digits that it takes to tell a short range's ends apart.
pub fn range_words(range: TimeRange, clock: Clock) -> String {
    if clock.is_counter() {
        return format!("{} to {}", clock.words(range.begin), clock.words(range.end));
    }
    let length = (range.end - range.begin).max(1) as f64;
    let [begin, end] = [range.begin, range.end].map(|time| {
        let scale = if time == 0 { (1e9, "s") } else { Unit::Time.scale(time as f64) };
        let decimals = ((scale.0 / length).log10().ceil() + 1.0).clamp(3.0, 12.0) as usize;
        Unit::Time.format_scaled(time as f64, scale, decimals)
    });
    format!("{begin} to {end}")
}

pub struct Sheet {
    pub title: String,
    pub about: String,
    /// Each column's label, and whether it holds figures.
    pub headings: Vec<(String, bool)>,
    pub rows: Vec<Vec<String>>,
    /// For ranked bars: each row's name, worded figure, and signed share of the longest bar.
    pub bars: Vec<(String, String, f64)>,
    /// Says how many rows were left out, if any.
    pub footer: Option<String>,
}

impl Sheet {
    /// `order` gives the rows to show, of `row_count` in all.
    pub fn new(
        table: &Table,
        rows: &dyn Rows,
        order: impl Iterator<Item = usize>,
        row_count: usize,
    ) -> Self {
        let order: Vec<usize> = order.collect();
        let longest = if table.is_listing { usize::MAX } else { CELL_CHARACTERS };
        let word = |row, column: usize| {
            shorten(&rows.cell(row, column).format(table.headings[column].2), longest).into_owned()
        };
        let columns = 0..table.headings.len();
        let mut bars = Vec::new();
        if let Some(column) = table.bars {
            let figure = |row: usize| rows.cell(row, column).number().unwrap_or(0.0);
            let longest =
                order.iter().map(|&row| figure(row).abs()).fold(f64::MIN_POSITIVE, f64::max);
            let name = |row| {
                let parts = (1..table.name_columns).map(|part| word(row, part));
                match parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(":") {
                    place if place.is_empty() => word(row, 0),
                    place => format!("{} ({place})", word(row, 0)),
                }
            };
            bars.extend(
                order.iter().map(|&row| (name(row), word(row, column), figure(row) / longest)),
            );
        }
        Self {
            title: table.title.clone(),
            about: table.about.clone(),
            headings: table
                .headings
                .iter()
                .map(|heading| (heading.1.to_owned(), heading.2 != Unit::Text))
                .collect(),
            rows: order
                .iter()
                .map(|&row| columns.clone().map(|column| word(row, column)).collect())
                .collect(),
            bars,
            footer: (order.len() < row_count)
                .then(|| format!("and {}", counted(row_count - order.len(), "more row"))),
        }
    }

    /// The first `most` rows in their default order.
    pub fn top(table: &Table, rows: &dyn Rows, most: usize) -> Self {
        Self::new(table, rows, 0..rows.count().min(most), rows.count())
    }

    /// Says in the title which range its figures are of, unless they are of the whole trace.
    pub fn covering(self, range: Option<TimeRange>, clock: Clock) -> Self {
        let Some(range) = range else { return self };
        Self { title: format!("{}, {}", self.title, range_words(range, clock)), ..self }
    }
}
