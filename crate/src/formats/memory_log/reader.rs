//! Hands each line of a log to the mechanism that understands it.

use super::clock::Kind;
use super::collectors::Collectors;
use super::figure::Figure;
use super::labelled::Labelled;
use super::objects::{self, Walker};
use super::pattern::Pattern;
use super::phrase::{Phrase, clauses};
use super::quantity::{Origin, Overrules, Quantity};
use super::records::Records;
use super::samples::{MIN_SAMPLES, MIN_SAMPLES_IN_PASTE, Samples, Voice};
use super::source::{self, Line, Spot};
use super::stamps::{self, Found, Stamp};
use super::tables::Tables;
use super::{describe, sieve};
use crate::base::options::Options;
use crate::base::{Log, Position, Result, counted, tail};
use crate::model::RecordingBuilder;
use crate::parse::dates::DAY;
use crate::parse::times::{DATE_ORDER, ORDERS};
use crate::parse::vocabulary::Meaning;
use crate::parse::{CUT_LINE, IsRecord, LineFault, LineFormat};
use std::rc::Rc;

/// A line as short as this may be a lone number or a label of the time, and is always read.
const SHORT_LINE_BYTES: usize = 24;
/// One as long as this is a piece of a document.
pub const LONG_LINE_BYTES: usize = 32 << 10;
const MAX_SKIPPED_BYTES: usize = 32 << 10;
const PAGE_BYTES: f64 = 4096.0;

pub struct Lines {
    pub samples: Samples,
    pub tables: Tables,
    options: Options,
    pattern: Option<Pattern>,
    labelled: Labelled,
    collectors: Collectors,
    walker: Walker,
    records: Records,
    bare: Rc<Quantity>,
    /// Those that gave no sample, and were neither a header nor a lone stamp.
    other_lines: u64,
    pub lone_stamps: u64,
    is_unended: bool,
    last_record: Vec<u8>,
    /// The latest lines that the sieve held back. Only their last stamp matters, so none is parsed
    /// until that is needed.
    skipped: String,
}

impl Lines {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            samples: Samples::new(
                Overrules::parse(options)?,
                options.choice(&DATE_ORDER, &ORDERS)?,
            ),
            tables: Tables::default(),
            options: options.clone(),
            pattern: Pattern::parse(options)?,
            labelled: Labelled::default(),
            collectors: Collectors::default(),
            walker: Walker::default(),
            records: Records::default(),
            bare: Rc::new(Quantity::new("value", Meaning::Level, Origin::Bare)),
            other_lines: 0,
            lone_stamps: 0,
            is_unended: false,
            last_record: Vec::new(),
            skipped: String::new(),
        })
    }

    /// Whether the lines so far have memory figures from `origin`, often enough to be a log.
    pub fn has_series_from(&self, origins: &[Origin]) -> bool {
        self.samples.longest(|quantity| origins.contains(&quantity.origin)) >= MIN_SAMPLES_IN_PASTE
    }

    /// Whether they are a list of numbers with nothing else to speak of.
    pub fn is_list(&self) -> bool {
        let count = self.samples.longest(|quantity| quantity.origin == Origin::Bare);
        count >= MIN_SAMPLES && 5 * self.other_lines <= count as u64 + 20
    }

    pub fn read(&mut self, line: &[u8], number: u64) -> Result<()> {
        let (text, before) = (source::clean(line), self.samples.count);
        let is_understood = self.understand(&text, number)?;
        self.other_lines += u64::from(!is_understood && self.samples.count == before);
        Ok(())
    }

    /// Gives whether the line has a meaning even if it gave no sample.
    fn understand(&mut self, text: &str, number: u64) -> Result<bool> {
        let is_unended = self.is_unended;
        let keep = || Rc::new(Line { number, text: text.to_owned(), is_unended });
        if self.walker.goes_on_in(text) {
            return self.walk(&keep(), 0).map(|()| true);
        }
        let is_telling = self.pattern.is_some()
            || !(SHORT_LINE_BYTES..LONG_LINE_BYTES).contains(&text.len())
            || objects::opens_at_end(text)
            || (text.starts_with('{') && !text.ends_with('}'))
            || sieve::may_tell_of_memory(text)
            || self.samples.overrules.names_any_in(text);
        if !is_telling && !self.tables.may_take(text, number) && !Labelled::may_be_preamble(text) {
            self.skipped.extend([text, "\n"]);
            return if self.skipped.len() > MAX_SKIPPED_BYTES { self.catch_up() } else { Ok(()) }
                .map(|()| false);
        }
        self.catch_up()?;
        if self.labelled.take_preamble(text, &mut self.samples)? {
            return Ok(true);
        }
        let stamp = stamps::find(text);
        let is_lone_stamp =
            stamp.as_ref().is_some_and(|found| text.len() - found.range.len() < SHORT_LINE_BYTES);
        let line = keep();
        let stamp = stamp.filter(|found| !self.is_size(found, text));
        if self.pattern.is_none()
            && self.tables.read_row(&line, stamp.as_ref(), &mut self.samples)?
        {
            return Ok(true);
        }
        let opening = objects::opening(text).filter(|_| is_telling && self.pattern.is_none());
        let stamp = stamp.filter(|found| opening.is_none_or(|start| found.range.end <= start));
        if let Some(found) = stamp.as_ref().filter(|found| found.is_heading(text)) {
            self.samples.set_time(found.stamp, Some(Spot::new(&line, found.range.clone())))?;
        }
        let before = self.samples.count;
        if let Some(pattern) = &self.pattern {
            pattern.read(&line, &mut self.samples)?;
        } else if let Some(start) = opening {
            self.labelled.read(&line, 0..start, stamp.as_ref(), 0, &mut self.samples)?;
            self.walk(&line, start)?;
        } else if self.tables.read_header(&line, stamp.as_ref(), &mut self.samples) {
            return Ok(true);
        } else if !self.read_bare(&line, stamp.as_ref())?
            && is_telling
            && !self.collectors.read(&line, stamp.as_ref(), &mut self.samples)?
        {
            self.labelled.read(&line, 0..text.len(), stamp.as_ref(), 0, &mut self.samples)?;
        }
        self.lone_stamps += u64::from(is_lone_stamp && self.samples.count == before);
        Ok(is_lone_stamp || self.walker.is_open())
    }

    /// Takes the time from the last of the skipped lines that has one.
    fn catch_up(&mut self) -> Result<()> {
        let mut lines = self.skipped.rsplit('\n');
        if let Some(found) =
            lines.find_map(|line| stamps::find(line).filter(|found| found.is_heading(line)))
        {
            self.samples.set_time(found.stamp, None)?;
        }
        self.skipped.clear();
        Ok(())
    }

    /// A cgroup of 1.7 GB prints what looks like an epoch, but in whole pages.
    fn is_size(&self, found: &Found, text: &str) -> bool {
        let Stamp::Epoch(time) = found.stamp else { return false };
        let is_soon =
            self.samples.clock.now(Kind::Epoch).is_some_and(|now| (0..DAY).contains(&(time - now)));
        !is_soon && text.trim().parse::<f64>().is_ok_and(|number| number % PAGE_BYTES == 0.0)
    }

    /// Gives whether the line is a figure alone, or after a stamp.
    fn read_bare(&mut self, line: &Rc<Line>, stamp: Option<&Found>) -> Result<bool> {
        let rest = line.text[stamp.map_or(0, |found| found.range.end)..]
            .trim_start_matches([' ', '\t', ']', ':', ',', '-']);
        let is_alone = stamp.is_none_or(|found| found.range.start <= 1);
        let Some(figure) = Figure::of(rest).filter(|_| is_alone && rest.len() < SHORT_LINE_BYTES)
        else {
            return Ok(false);
        };
        let spot = Spot::new(line, line.text.len() - rest.len()..line.text.len());
        self.samples.push(None, &self.bare, Voice::default(), figure, spot).map(|()| true)
    }

    fn walk(&mut self, line: &Rc<Line>, start: usize) -> Result<()> {
        let Self { walker, records, labelled, samples, .. } = self;
        // `Memory usage: {` says what the keys below it are about.
        let before = line.text[..start].trim_end_matches([' ', ':', '=']);
        let topic = clauses(tail(before, 80)).pop().map(Phrase::new);
        let root = topic.filter(Phrase::has_noun).map_or(String::new(), |topic| topic.nouns());
        walker.walk(line, start, &root, &mut |record| records.read(&record, labelled, samples))
    }
}

/// Whether `stub` could be the start of `line`, but for its digits and blanks.
fn starts_like(line: &[u8], stub: &[u8]) -> bool {
    let outline = |text: &[u8]| -> Vec<u8> {
        text.iter()
            .copied()
            .filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace())
            .collect()
    };
    outline(line).starts_with(&outline(stub))
}

impl LineFormat for Lines {
    const KEEPS_UNENDED_LINE: bool = true;
    const REFUSES_EMPTY_FILE: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let before = self.samples.count;
        self.read(line, if let Position::Line(number) = place { number } else { 0 })?;
        let is_record = self.samples.count > before;
        let is_stub = || !is_record && starts_like(&self.last_record, line);
        if self.is_unended && !self.walker.is_open() && (self.samples.is_cut || is_stub()) {
            log.cut(place, CUT_LINE);
        }
        if is_record {
            line.clone_into(&mut self.last_record);
        }
        Ok(is_record)
    }

    fn expect_unended_line(&mut self) {
        self.is_unended = true;
    }

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        if self.walker.is_open() && log.records > 0 {
            log.cut(Position::Trace, "the file ends inside an object, which is left out");
        }
        let is_list = self.is_list();
        self.samples.notes.extend(self.collectors.note().map(str::to_owned));
        if self.other_lines > 0 {
            let verb = if self.other_lines == 1 { "holds" } else { "hold" };
            self.samples.note(&format!(
                "{} {verb} no memory figure.",
                counted(self.other_lines, "other line")
            ));
        }
        describe::recording(self.samples, is_list, &self.options, log)
    }
}
