//! Reads the rows into columns, in the file's order.

use super::columns::Measure;
use super::fields::{BLANKS, text};
use super::layout::{Layout, Measured};
use super::{numbers, survey, trace};
use crate::input::{BadRow, IsRecord, LineFault, LineFormat};
use crate::limits;
use crate::model::{Column, Log, Names, Place, Points, Trace, Unit, counted, shorten};
use crate::refusal::{Refusal, Result, refuse};

/// No finite float is stored as this.
pub const MISSING: i64 = i64::MIN;

/// The rows of one key, such as one GPU.
pub struct Track {
    pub stamps: Column,
    /// For each measured column: encoded floats, or [`MISSING`].
    pub values: Vec<Column>,
}

pub struct Rows {
    layout: Layout,
    lines_seen: usize,
    keys: Names,
    /// By key.
    tracks: Vec<Track>,
}

impl Rows {
    pub fn new(layout: Layout) -> Self {
        Self { layout, lines_seen: 0, keys: Names::new("things to split rows by", limits::SERIES), tracks: Vec::new() }
    }

    /// A line that is no row may be the header again. With other columns, the rows below it would be misread.
    fn is_header(&mut self, line: &[u8], place: Place) -> Result<bool> {
        let Layout { fields, names, has_header, .. } = &mut self.layout;
        let found = fields.names(line);
        let headers = || names.iter().map(|name| &name.header);
        let is_same = found.len() == names.len()
            && found
                .iter()
                .zip(headers())
                .all(|(found, header)| found.is_empty() || found.eq_ignore_ascii_case(header));
        let shares_names =
            || found.len() > 1 && found.iter().take(8).any(|found| headers().any(|header| header == found));
        if let (false, true, Place::Line(line)) = (is_same, *has_header, place)
            && survey::is_header(&found)
            && shares_names()
        {
            refuse!("line {line} starts a table with other columns. Split the file there");
        }
        Ok(is_same)
    }

    #[inline(never)]
    fn row(&mut self, line: &[u8], place: Place, log: &mut Log) -> std::result::Result<(), LineFault> {
        let Layout { fields, names, time, date, key, times, measured, .. } = &mut self.layout;
        let (width, is_aligned_by_blanks) = (names.len(), fields.separator() == BLANKS);
        let (cells, written) = fields.split(line, width);
        let written = written.unwrap_or(width);
        let miscount = |found| format!("expected {}, found {found}", counted(width, "cell"));
        if cells.len() > width || written < if is_aligned_by_blanks { width } else { width.div_ceil(2) } {
            return Err(BadRow(miscount(if cells.len() > width { cells.len() } else { written })).into());
        }
        let cell = |column: Option<usize>| column.and_then(|column| cells.get(column).copied()).unwrap_or_default();
        let is_value = |each: &Measured| {
            numbers::is_missing(&text(cell(Some(each.column)))) || each.read(cell(Some(each.column))).is_some()
        };
        if time.is_none() && !measured.iter().any(is_value) {
            return Err(BadRow("expected numbers, found none".into()).into());
        }
        // A line that is no row must not add a key.
        let timed = if time.is_some() { Some(times.stamp(&text(cell(*date)), &text(cell(*time)), 0)??) } else { None };
        let index = if key.is_some() { self.keys.intern(cell(*key))? as usize } else { 0 };
        if index == self.tracks.len() {
            if (index + 1) * measured.len() > limits::SERIES {
                let limit = Unit::Count.format(limits::SERIES as f64);
                return Err(Refusal::new(format_args!(
                    "it has more than {limit} series, which is the limit. Keep fewer columns"
                ))
                .into());
            }
            self.tracks.push(Track { stamps: Column::default(), values: vec![Column::default(); measured.len()] });
        }
        let track = &mut self.tracks[index];
        track.stamps.push(match timed {
            Some(stamp) => stamp,
            None => times.stamp("", "", track.stamps.len())??,
        });
        if written < width {
            log.warn("short row", place, format_args!("{}; the rest count as missing", miscount(written)));
        }
        for (each, values) in measured.iter().zip(&mut track.values) {
            let cell = cell(Some(each.column));
            let value = each.read(cell);
            if value.is_none() && !numbers::is_missing(&text(cell)) {
                let (name, found) = (shorten(&names[each.column].header, 60), text(cell));
                let message =
                    format_args!("expected a value for {name}, found {:?}; it counts as missing", shorten(&found, 60));
                log.warn("bad value", place, message);
            }
            values.push(value.map_or(MISSING, Points::encode_float));
        }
        Ok(())
    }
}

impl Measured {
    #[inline]
    fn read(&self, cell: &[u8]) -> Option<f64> {
        let cell = text(cell);
        let (number, unit) = numbers::parse(&cell, self.mark)?;
        // A plain number among sizes, or a size among plain numbers, is on an unknown scale.
        let is_size = || !unit.is_empty() && Measure::written(unit).is_some_and(|written| written.unit == Unit::Bytes);
        if self.has_unit_in_cells && number != 0.0 && is_size() != (self.measure.unit == Unit::Bytes) {
            return None;
        }
        if unit.is_empty() || self.is_typed || self.measure == Measure::NUMBER {
            return Some(number * self.measure.factor);
        }
        Measure::written(unit)
            .filter(|written| written.unit == self.measure.unit)
            .map(|written| number * written.factor)
    }
}

impl LineFormat for Rows {
    const KEEPS_UNENDED_LINE: bool = true;

    fn line(&mut self, line: &[u8], place: Place, log: &mut Log) -> std::result::Result<IsRecord, LineFault> {
        self.lines_seen = self.lines_seen.saturating_add(1);
        if self.lines_seen <= self.layout.title_lines {
            return Err(BadRow("the line lies above the table".into()).into());
        }
        match self.row(line, place, log) {
            Err(LineFault::Bad(_)) if self.is_header(line, place)? || line.starts_with(b"#") => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    fn finish(self, log: &mut Log) -> Result<Trace> {
        trace::describe(self.layout, self.keys.all(), self.tracks, log)
    }
}
