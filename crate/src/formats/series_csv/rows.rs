//! Reads the rows into columns, in the file's order.

use super::excerpt;
use super::fields::{BLANKS, comment, is_prose, is_rule, text};
use super::layout::Layout;
use super::measured::Measured;
use super::quick::QuickRow;
use super::track::{KEY_END, MISSING, Track};
use super::{heading, trace};
use crate::base::{Log, Position, Result, counted, limits, refuse};
use crate::model::{RecordingBuilder, SourceLine};
use crate::parse::{BadRow, CUT_LINE, IsRecord, LineFault, LineFormat, Scanner};
use crate::store::{Column, Names, Points};

pub struct Rows {
    layout: Layout,
    lines_seen: usize,
    /// The next line is the last, and has no line end.
    is_unended: bool,
    latest_stamp: i64,
    /// The cells of the key columns, each ended by [`KEY_END`].
    keys: Names,
    key: Vec<u8>,
    turns: Turns,
    /// `None` until the first rows have gone the plain way.
    quick: Option<QuickRow>,
    /// After so many lines, it is worked out again.
    next_plan: usize,
    excerpt: Vec<SourceLine>,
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
            is_unended: false,
            latest_stamp: i64::MIN,
            keys,
            key: Vec::new(),
            turns: Turns::default(),
            quick: None,
            next_plan: 0,
            excerpt: Vec::new(),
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
    ) -> std::result::Result<IsRecord, LineFault> {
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
        // What is left of `1700000600,90000` may be `17000`, which is a time too.
        let ends_in_early_time =
            time.map(|time| time + 1) == Some(written) && timed < Some(self.latest_stamp);
        if ends_in_early_time && written < width && !self.is_unended {
            return Err(BadRow(miscount(written)).into());
        }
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
        if self.is_unended && !self.tracks.is_empty() {
            let track = self.tracks.get(index);
            let ends_in_cut_value =
                measured.last().filter(|last| last.column == width - 1).is_some_and(|last| {
                    let before = track.and_then(|track| track.values.last()?.last());
                    let before =
                        before.filter(|stored| *stored != MISSING).map(Points::decode_float);
                    last.is_cut(&text(cell(Some(last.column))), before)
                });
            let ends_in_new_key = track.is_none() && keys.contains(&(width - 1));
            if cells.len() < width || ends_in_early_time || ends_in_cut_value || ends_in_new_key {
                log.cut(place, CUT_LINE);
                return Ok(false);
            }
        }
        self.latest_stamp = timed.unwrap_or(0);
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
        Ok(true)
    }
}

impl LineFormat for Rows {
    const KEEPS_UNENDED_LINE: bool = true;

    #[inline(always)]
    fn scan(&mut self, line: &mut Scanner<'_>) -> Option<()> {
        let quick = self.quick.as_mut()?;
        quick.scan(line, &self.layout.times)?;
        let index = if quick.key.is_empty() { 0 } else { self.keys.intern(&quick.key).ok()? };
        let track = self.tracks.get_mut(index as usize)?;
        track.stamps.push(quick.stamp);
        track.values.iter_mut().zip(&quick.values).for_each(|(column, value)| column.push(*value));
        self.latest_stamp = quick.stamp;
        Some(())
    }

    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        if is_rule(line) {
            return Ok(false);
        }
        self.lines_seen = self.lines_seen.saturating_add(1);
        if is_prose(line, self.layout.fields.separator()) {
            return Ok(false);
        }
        if self.lines_seen <= self.layout.title_lines {
            return Err(BadRow("the line lies above the table".into()).into());
        }
        let place_in_table = self.lines_seen - self.layout.title_lines;
        let is_heading = place_in_table == 1
            || (place_in_table == 2 && heading::is_units(&self.layout.fields.names(line)));
        if self.layout.has_header && is_heading {
            self.excerpt.push(excerpt::unmarked(line, place));
            return Ok(false);
        }
        match self.row(line, place, log) {
            Err(LineFault::Bad(_)) if self.is_header(line, place)? || comment(line).is_some() => {
                Ok(false)
            }
            Ok(true) if self.excerpt.len() < excerpt::LINES => {
                self.excerpt.push(excerpt::marked(line, place, &mut self.layout));
                Ok(true)
            }
            // Now and then, since a column may have had its first fraction.
            Ok(true) if self.lines_seen >= self.next_plan => {
                self.next_plan = self.lines_seen.saturating_mul(2);
                self.quick = QuickRow::of(&self.layout);
                Ok(true)
            }
            outcome => outcome,
        }
    }

    fn expect_unended_line(&mut self) {
        self.is_unended = true;
    }

    fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        let keys = &self.keys.all()[..self.tracks.len()];
        let mut recording = trace::describe(self.layout, keys, self.tracks, log)?;
        recording.set_excerpt(self.excerpt);
        Ok(recording)
    }
}
