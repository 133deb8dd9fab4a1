//! The table of each series' figures in the selected range.

use super::Line;
use crate::analysis::range::Figures;
use crate::base::{Cell, Clock, TimeRange, Unit, descending, sorted_by};
use crate::model::{Heading, Rows, Table};

const HEADINGS: [Heading; 8] = [
    Heading("series", "Series", Unit::Text),
    Heading("first", "First", Unit::Number),
    Heading("last", "Last", Unit::Number),
    Heading("change", "Change", Unit::Number),
    Heading("min", "Min", Unit::Number),
    Heading("max", "Max", Unit::Number),
    Heading("mean", "Mean", Unit::Number),
    Heading("rate_per_s", "Rate", Unit::Number),
];

struct Row {
    name: Cell,
    unit: Unit,
    figures: Figures,
}

/// Cells are worded on demand, since a trace can have thousands of series.
impl Rows for Vec<Row> {
    fn count(&self) -> usize {
        self.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        let Row { name, unit, figures } = &self[row];
        let level = |level: &Cell| Cell::worded(level.clone(), level.format(*unit));
        let change = || unit.format_change(figures.change.number().unwrap_or(0.0));
        match HEADINGS[column].0 {
            "series" => name.clone(),
            "first" => level(&figures.first),
            "last" => level(&figures.last),
            "change" => Cell::worded(figures.change.clone(), change()),
            "min" => level(&figures.min),
            "max" => level(&figures.max),
            "mean" => level(&figures.mean.into()),
            _ => figures.rate_per_s.map(|rate| Cell::worded(rate, unit.format_rate(rate))).into(),
        }
    }
}

pub fn table<'a>(lines: impl Iterator<Item = &'a Line>, range: TimeRange, clock: Clock) -> Table {
    let in_range = lines.filter_map(|line| Some((line, Figures::of(line, range)?)));
    let ranked = sorted_by(in_range.collect(), |(line, figures): &(&Line, Figures)| {
        let sign = line.harm().direction().map(|(sign, _)| sign);
        let growth = sign.unwrap_or(1.0) * figures.change.number().unwrap_or(0.0);
        let class = 2 * i64::from(sign.is_none()) + i64::from(line.unit() != Unit::Bytes);
        [(growth <= 0.0).into(), class, descending(growth)]
    });
    let row = |(line, figures): (&Line, Figures)| Row {
        name: Cell::worded(line.id.as_str(), line.phrase.as_str()),
        unit: line.unit(),
        figures,
    };
    let rows: Vec<Row> = ranked.into_iter().map(row).collect();
    // The rate is last, and needs time.
    let headings = &HEADINGS[..HEADINGS.len() - usize::from(clock.is_counter())];
    Table::new("range_series", "Series in the range", headings, rows).about(
        "Ranked by growth. The mean is weighted by time; the rate is the change over the time it \
         took.",
    )
}
