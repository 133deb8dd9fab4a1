//! Reads the rows into columns, in the file's order.

use super::fields::{BLANKS, comment, text};
use super::layout::Layout;
use super::measured::Measured;
use super::track::{KEY_END, MISSING, Track};
use super::{heading, trace};
use crate::base::{Log, Position, Result, counted, limits, refuse};
use crate::model::RecordingBuilder;
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat};
use crate::store::{Column, Names, Points};

pub struct Rows {
    layout: Layout,
    lines_seen: usize,
    /// The cells of the key columns, each ended by [`KEY_END`].
    keys: Names,
    key: Vec<u8>,
    turns: Turns,
    /// By key.
    tracks: Vec<Track>,
}

/// Counts off the rows of GPUs that no column tells apart.
#[derive(Default)]
struct Turns {
    rows: usize,
    stamp: i64,
    gap: i64,
}

impl Turns {
    fn next(&mut self, gpus: usize, stamp: i64, place: Position, log: &mut Log) -> usize {
        let (gpu, gap) = (self.rows % gpus, if self.rows > 0 { stamp - self.stamp } else { 0 });
        if gpu == 0 && gap < self.gap {
            log.warn(
                "turns",
                place,
                "the GPUs' rows are out of step here, and may be mixed up. Record their index too",
            );
        }
        *self = Self { rows: self.rows + 1, stamp, gap };
        gpu
    }
}

impl Rows {
    pub fn new(layout: Layout) -> Self {
        let keys = Names::new("things to split rows by", limits::SERIES);
        Self {
            layout,
            lines_seen: 0,
            keys,
            key: Vec::new(),
            turns: Turns::default(),
            tracks: Vec::new(),
        }
    }

    /// A line that is no row may be the header again. With other columns, the rows below it would
    /// be misread.
    fn is_header(&mut self, line: &[u8], place: Position) -> Result<bool> {
        let Layout { fields, names, has_header, .. } = &mut self.layout;
        let found = fields.names(line);
        let headers = || names.iter().map(|name| &name.header);
        let is_same = found.len() == names.len()
            && found
                .iter()
                .zip(headers())
                .all(|(found, header)| found.is_empty() || found.eq_ignore_ascii_case(header));
        let shares_names = || {
            found.len() > 1
                && found.iter().take(8).any(|found| headers().any(|header| header == found))
        };
        if let (false, true, Position::Line(line)) = (is_same, *has_header, place)
            && heading::is_header(&found)
            && shares_names()
        {
            refuse!("line {line} starts a table with other columns. Split the file there");
        }
        Ok(is_same)
    }

    #[inline(never)]
    fn row(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<(), LineFault> {
        let Layout { fields, names, time, date, keys, unnumbered_gpus, times, measured, .. } =
            &mut self.layout;
        let (width, is_aligned_by_blanks) = (names.len(), fields.separator() == BLANKS);
        let (cells, written) = fields.split(line, width);
        let written = written.unwrap_or(width);
        let miscount = |found| format!("expected {}, found {found}", counted(width, "cell"));
        if cells.len() > width
            || written < if is_aligned_by_blanks { width } else { width.div_ceil(2) }
        {
            return Err(
                BadRow(miscount(if cells.len() > width { cells.len() } else { written })).into()
            );
        }
        let cell = |column: Option<usize>| {
            column.and_then(|column| cells.get(column).copied()).unwrap_or_default()
        };
        let is_value = |each: &Measured| {
            let cell = text(cell(Some(each.column)));
            each.is_missing(&cell) || each.value(&cell).is_some()
        };
        if time.is_none() && !measured.iter().any(is_value) {
            return Err(BadRow("expected numbers, found none".into()).into());
        }
        // A line that is no row must not add a key.
        let timed = if time.is_some() {
            Some(times.stamp(&text(cell(*date)), &text(cell(*time)), 0)??)
        } else {
            None
        };
        self.key.clear();
        for &column in keys.iter() {
            self.key.extend_from_slice(cell(Some(column)));
            self.key.push(KEY_END as u8);
        }
        if let Some(gpus) = *unnumbered_gpus {
            self.key.extend_from_slice(
                self.turns.next(gpus, timed.unwrap_or(0), place, log).to_string().as_bytes(),
            );
        }
        let index = self.keys.intern(&self.key)? as usize;
        if index == self.tracks.len() {
            limits::check_count(
                (index + 1) * measured.len(),
                limits::SERIES,
                "series",
                "Keep fewer columns",
            )?;
            self.tracks.push(Track {
                stamps: Column::default(),
                values: vec![Column::default(); measured.len()],
            });
        }
        let track = &mut self.tracks[index];
        track.stamps.push(match timed {
            Some(stamp) => stamp,
            None => times.stamp("", "", track.stamps.len())??,
        });
        if written < width {
            log.warn(
                "short row",
                place,
                format_args!("{}; the rest count as missing", miscount(written)),
            );
        }
        for (each, values) in measured.iter_mut().zip(&mut track.values) {
            let value = each.read(cell(Some(each.column)), &names[each.column].header, place, log);
            values.push(value.map_or(MISSING, Points::encode_float));
        }
        Ok(())
    }
}

impl LineFormat for Rows {
    const KEEPS_UNENDED_LINE: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        self.lines_seen = self.lines_seen.saturating_add(1);
        if self.lines_seen <= self.layout.title_lines {
            return Err(BadRow("the line lies above the table".into()).into());
        }
        let place_in_table = self.lines_seen - self.layout.title_lines;
        let is_heading = place_in_table == 1
            || (place_in_table == 2 && heading::is_units(&self.layout.fields.names(line)));
        if self.layout.has_header && is_heading {
            return Ok(false);
        }
        match self.row(line, place, log) {
            Err(LineFault::Bad(_)) if self.is_header(line, place)? || comment(line).is_some() => {
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }

    fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        trace::describe(self.layout, self.keys.all(), self.tracks, log)
    }
}
